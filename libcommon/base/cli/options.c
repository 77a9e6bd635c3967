#include "libcommon/base/cli/options.h"

#include "libcommon/messages/message.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int options_print_version(void)
{
    printf("%s (hpclite) %s\n", program_invocation_short_name, HPCLITE_VERSION);
    return EXIT_SUCCESS;
}

int options_print_help(const char *help)
{
    fputs(help, stdout);
    return EXIT_SUCCESS;
}

int options_reject(int code, char **argv)
{
    const char *word = argv[optind - 1];
    if (code == ':')
        return message_usage("%s needs a value", word);
    if (optopt && strncmp(word, "--", 2) != 0)
        return message_usage("unknown option -%c", optopt);
    return message_usage("unknown option %s", word);
}

bool options_parse_integer(const char *option, const char *text, long min, long max, long *value,
                           struct error *err)
{
    char *end;
    errno = 0;
    *value = strtol(text, &end, 10);
    if (errno || end == text || *end || *value < min || *value > max)
        return error_set(err, "%s takes a whole number from %ld to %ld, not '%s'", option, min, max,
                         text);
    return true;
}
