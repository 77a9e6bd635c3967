#include "hpcfnbounds/listing.h"
#include "hpcfnbounds/server.h"
#include "libcommon/base/cli/memory.h"
#include "libcommon/base/cli/operands.h"
#include "libcommon/base/cli/options.h"
#include "libcommon/base/io/output.h"
#include "libcommon/binary/bounds/bounds.h"
#include "libcommon/messages/message.h"

#include <getopt.h>
#include <stdlib.h>

static const char help[] =
    "Usage: hpcfnbounds [OPTION]... FILE...\n"
    "       hpcfnbounds -s IN OUT\n"
    "List the functions of ELF programs and libraries, stripped or not, one a line:\n"
    "start, end, source (symbol, plt, eh_frame or discovered) and name, between tabs.\n"
    "Without a FILE, paths are read from stdin.\n"
    "\n"
    "      --variables     list static variables instead\n"
    "  -C, --demangle      print names as their authors wrote them\n"
    "  -t, --text          print cut points, as HPCToolkit's hpcfnbounds does\n"
    "  -d, --no-discovery  do not look for functions in the instructions\n"
    "  -n LETTERS          leave out sources: s symbols, p PLT, e .eh_frame, t discovery\n"
    "  -s, --server        answer queries on descriptors IN and OUT; hpcrun uses this\n"
    "  -v, --verbose       as a server, say why a file is refused\n"
    "  -h, --help          print this help\n"
    "  -V, --version       print the version\n"
    "\n"
    "Example:\n"
    "  hpcfnbounds -C ./app | grep solve\n";

typedef void listing_fn(const struct binary *, const struct listing_options *);

static bool leave_out(const char *letters, unsigned *sources)
{
    static const char *const letters_of[SOURCE_COUNT] = {
        [FROM_PLT] = "pq", [FROM_SYMBOL] = "sd", [FROM_EH_FRAME] = "e", [FROM_DISCOVERY] = "itfa"};
    for (int source = 0; source < SOURCE_COUNT; source++)
        if (strpbrk(letters, letters_of[source]))
            *sources &= ~(1U << source);
    return letters[strspn(letters, "pqsdeitfa")] == '\0';
}

static int serve(int count, char **arguments, struct server_options options)
{
    if (count != 2)
        return message_usage("-s takes two descriptors, IN and OUT");
    struct error err;
    long input_fd, output_fd;
    if (!options_parse_integer("IN", arguments[0], 0, INT_MAX, &input_fd, &err) ||
        !options_parse_integer("OUT", arguments[1], 0, INT_MAX, &output_fd, &err))
        return message_usage("%s", err.text);
    options.input_fd = (int)input_fd;
    options.output_fd = (int)output_fd;
    return server_run(&options, &err) ? EXIT_SUCCESS : message_fail(&err);
}

static int list(int count, char **arguments, listing_fn *print,
                const struct listing_options *options)
{
    struct error err;
    AUTO(output_close) struct output out = {0};
    g_autoptr(GPtrArray) paths = operands_collect(count, arguments, &err);
    if (!paths || !output_open(&out, NULL, &err))
        return message_fail(&err);
    int status = EXIT_SUCCESS;
    for (guint i = 0; i < paths->len; i++) {
        OWNED(binary) binary = binary_open(paths->pdata[i], &err);
        if (binary)
            print(binary, options);
        else
            status = message_fail(&err);
    }
    return output_commit(&out, &err) ? status : message_fail(&err);
}

int main(int argc, char **argv)
{
    static const struct option long_options[] = {{"variables", no_argument, NULL, 'm'},
                                                 {"demangle", no_argument, NULL, 'C'},
                                                 {"text", no_argument, NULL, 't'},
                                                 {"no-discovery", no_argument, NULL, 'd'},
                                                 {"server", no_argument, NULL, 's'},
                                                 {"verbose", no_argument, NULL, 'v'},
                                                 {"help", no_argument, NULL, 'h'},
                                                 {"version", no_argument, NULL, 'V'},
                                                 {0}};
    memory_guard();
    struct listing_options options = {.sources = ALL_SOURCES};
    listing_fn *print = listing_print_functions;
    bool is_server = false, verbose = false;
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":mCtdn:sv::hV", long_options, NULL)) != -1;) {
        switch (code) {
        case 'm':
            print = listing_print_variables;
            break;
        case 'C':
            options.demangle = true;
            break;
        case 't':
            print = print == listing_print_variables ? print : listing_print_cut_points;
            break;
        case 'd':
        case 'n':
            if (!leave_out(code == 'd' ? "t" : optarg, &options.sources))
                return message_usage("-n takes letters from s, p, e and t, not '%s'", optarg);
            break;
        case 's':
            is_server = true;
            break;
        case 'v':
            verbose = true;
            break;
        case 'h':
            return options_print_help(help);
        case 'V':
            return options_print_version();
        default:
            return options_reject(code, argv);
        }
    }
    if (is_server)
        return serve(argc - optind, argv + optind,
                     (struct server_options){.sources = options.sources, .verbose = verbose});
    if (operands_are_missing(argc - optind)) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    return list(argc - optind, argv + optind, print, &options);
}
