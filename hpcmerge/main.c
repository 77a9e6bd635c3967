// hpcmerge: merges measurements into a database.
#include "hpcmerge/merge.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/cli/operands.h"
#include "libcommon/base/io/cleanup.h"
#include "libcommon/messages/message.h"

#include <getopt.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

// Rank 0 alone reads stdin and prints.
static int run(struct settings *settings, int count, char **arguments)
{
    struct error err;
    settings_choose_jobs(settings);
    bool leads = ranks_self() == 0;
    g_autoptr(GPtrArray) operands = leads ? operands_collect(count, arguments, &err) : NULL;
    g_autofree char *database = NULL;
    if (!ranks_agree(operands || !leads, &err) || !merge(settings, operands, &database, &err))
        return leads ? message_fail(&err) : EXIT_FAILURE;
    if (database && (puts(database) < 0 || fflush(stdout) != 0)) {
        error_from_errno(&err, "cannot print the path of %s", database);
        return message_fail(&err);
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    memory_guard();
    // Left to itself, malloc comes to keep one phase's large arrays through all later phases.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 4 << 20);
    AUTO(settings_clear) struct settings settings;
    int status = settings_parse(&settings, argc, argv);
    if (status != SETTINGS_GO_ON)
        return status;
    struct error err;
    if (!ranks_start(settings.ranks_mode, &err))
        return message_fail(&err);
    status = ranks_is_spare() ? EXIT_SUCCESS : run(&settings, argc - optind, argv + optind);
    ranks_finish();
    return status;
}
