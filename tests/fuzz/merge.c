// A whole merge of one measurement file, HPCToolkit's or ours, and what follows it as its trace.
#include "hpcmerge/merge.h"
#include "libcommon/base/io/cleanup.h"
#include "tests/fuzz/fuzz.h"

#include <getopt.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const uint8_t *trace =
        memmem(bytes, size, "HPCRUN-trace", strlen("HPCRUN-trace")) ?: bytes + size;
    mkdir("m", 0777);
    fuzz_file("m/x.hpcrun", bytes, trace - bytes);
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
