// run.json: whatever is read can be written, and read again.
#include "libcommon/formats/database/run.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error err;
    OWNED(run) run = run_parse((const char *)bytes, size, &err);
    OWNED(run) again = run && run_write(run, ".", &err) ? run_load(".", &err) : NULL;
    if (run && (!again || again->profile_count != run->profile_count))
        abort();
    return 0;
}
