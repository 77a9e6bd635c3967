// Serves the bytes as a client's side of the pipe protocol of hpcfnbounds.
#include "hpcfnbounds/server.h"
#include "libcommon/binary/bounds/bounds.h"
#include "tests/fuzz/fuzz.h"

#include <fcntl.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    // Without a slash, a query can name only the files that the seeds left in this folder.
    g_autofree uint8_t *queries = g_malloc(size + 1);
    for (size_t i = 0; i < size; i++)
        queries[i] = bytes[i] == '/' ? '.' : bytes[i];
    AUTO_CLOSE int answers = open("/dev/null", O_WRONLY | O_CLOEXEC);
    struct server_options options = {
        .input_fd = open(fuzz_file("queries", queries, size), O_RDONLY | O_CLOEXEC),
        .output_fd = answers,
        .sources = ALL_SOURCES};
    struct error err;
    server_run(&options, &err);
    return 0;
}
