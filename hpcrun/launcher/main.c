// hpcrun: prepares the measurement, then becomes the program, with libhpcrun.so preloaded.
#include "hpcrun/launcher/environment.h"
#include "hpcrun/launcher/pipe.h"
#include "hpcrun/settings/program.h"
#include "libcommon/messages/message.h"
#include "libcommon/primitives/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_NOT_EXECUTABLE = 126, EXIT_NOT_FOUND = 127 }; // as in a shell

static int execute(char **command)
{
    execvp(command[0], command);
    int error = errno;
    if (error == ENOENT && !strchr(command[0], '/') && access(command[0], X_OK) == 0)
        message_note("cannot run %s: it is not on PATH; try ./%s", command[0], command[0]);
    else
        message_note("cannot run %s: %s", command[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_NOT_EXECUTABLE;
}

static bool prepare(const struct options *options, struct event_list *events,
                    enum preloads preloads, struct error *err)
{
    struct directory directory;
    if (!events_check(&options->events, events, err) ||
        !environment_add_preloads(events, preloads, err) ||
        !events_set_environment(&options->events, events, err) ||
        !directory_prepare(options->output, base_name(options->command[0]), &directory, err))
        return false;
    environment_add_settings(options, events, &directory);
    return !options->pipe || pipe_hand_over(directory.path, err);
}

int main(int argc, char **argv)
{
    struct options options;
    int status = options_parse(argc, argv, &options);
    if (status != OPTIONS_PARSED)
        return status;
    if (options.list_events) {
        events_print_available();
        return EXIT_SUCCESS;
    }
    static struct event_list events;
    struct error err;
    if (!events_parse(&options.events, &events, &err))
        return message_usage("%s", err.text);

    // A program that cannot be run leaves no directory behind.
    char path[PATH_MAX];
    if (events.count && program_find(options.command[0], path)) {
        struct obstacle obstacle = program_obstacle(path);
        if (!prepare(&options, &events, obstacle.preloads, &err))
            return message_fail(&err);
        if (obstacle.words)
            message_warn("%s%s", options.command[0], obstacle.words);
    } else if (options.pipe) {
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return execute(options.command);
}
