// A whole merge of one or two measurement files, HPCToolkit's or ours. What follows the first is
// its trace, or else the second.
#include "hpcmerge/merge.h"
#include "libcommon/base/io/cleanup.h"
#include "libcommon/recording/layout/measurement_format.h"
#include "tests/fuzz/fuzz.h"

#include <getopt.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *trace =
        memmem(bytes, size, "HPCRUN-trace", strlen("HPCRUN-trace")) ?: bytes + size;
    const uint8_t *second = (trace > bytes ? memmem(bytes + 1, trace - bytes - 1, MEASUREMENT_MAGIC,
                                                    strlen(MEASUREMENT_MAGIC))
                                           : NULL)
                                ?: trace;
    mkdir("m", 0777);
    fuzz_file("m/x.hpcrun", bytes, second - bytes);
    fuzz_file("m/y.hpcrun", second, trace - second);
    fuzz_file("m/x.hpctrace", trace, bytes + size - trace);

    char *arguments[] = {"hpcmerge", "--dry-run", "--no-source", "-j1", "-Mstats", "m"};
    AUTO(settings_clear) struct settings settings;
    optind = 0;
    settings_parse(&settings, G_N_ELEMENTS(arguments), arguments);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_ptr_array_add(operands, "m");
    struct error err;
    g_autofree char *database = NULL;
    merge(&settings, operands, &database, &err);
    return 0;
}
