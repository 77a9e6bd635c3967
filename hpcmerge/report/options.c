#include "hpcmerge/report/options.h"

#include "hpcmerge/report/views.h"
#include "libcommon/base/cli/choice.h"
#include "libcommon/base/cli/operands.h"
#include "libcommon/base/cli/options.h"
#include "libcommon/messages/message.h"

#include <getopt.h>

static const char help_start[] =
    "Usage: hpcreport [OPTION...] DATABASE\n"
    "       hpcreport [OPTION...] MEASUREMENTS...\n"
    "Says where a run's time went. Without an operand it reads paths from stdin.\n"
    "\n"
    "What to show\n"
    "  -v, --view VIEW        one of the views below\n"
    "      --by KIND          what the view's rows stand for, where it has a choice\n"
    "  -m, --metric NAME      the metric; or NAME=FORMULA, such as CPI=cycles/instructions;\n"
    "                         may be repeated\n"
    "      --rank LIST        only these ranks, such as 0,4-7\n"
    "      --thread LIST      only these threads\n"
    "      --all-threads      count idle threads too, such as MPI's sleeping helpers\n"
    "      --time FROM:TO     only this part of the run, in seconds from its start;\n"
    "                         -5: is the last five seconds\n"
    "      --focus PATTERN    only the call paths through a function that matches\n"
    "      --hide PATTERN     charge the functions that match to their callers\n"
    "      --expand           look inside MPI, OpenMP, libc and standard templates\n"
    "      --depth N          at most N levels\n"
    "      --min-percent P    leave out the rows below P percent of the total\n"
    "      --full-names       do not shorten long names\n"
    "\n"
    "Two runs\n"
    "      --diff BASE        what changed since the run BASE\n"
    "      --scaling BASE     what scales badly since BASE, a run on fewer ranks or threads\n"
    "      --weak             with --scaling: the problem grew with the run\n"
    "      --fail-above P     exit with 3 if the wall time or the total grew by over P percent\n"
    "\n"
    "Output\n"
    "  -f, --format FORMAT    text (the default), csv, json, folded, pprof, svg, perfetto\n"
    "                         or html\n"
    "  -o, --output FILE      write to FILE; a suffix such as .svg implies the format\n"
    "  -h, --help             print this help\n"
    "  -V, --version          print the version\n"
    "\n"
    "Views\n";
static const char help_end[] = "\n"
                               "Examples\n"
                               "  hpcrun --pipe ./app | hpcreport\n"
                               "  hpcreport --view bottom-up --focus MPI_Wait --rank 3 db\n"
                               "  hpcreport --diff before --fail-above 5 after\n";

enum long_option {
    BY = 256,
    RANK,
    THREAD,
    ALL_THREADS,
    TIME,
    FOCUS,
    HIDE,
    EXPAND,
    DEPTH,
    MIN_PERCENT,
    FULL_NAMES,
    DIFF,
    SCALING,
    WEAK,
    FAIL_ABOVE,
};

static const struct option long_options[] = {
    {"view", required_argument, NULL, 'v'},
    {"by", required_argument, NULL, BY},
    {"metric", required_argument, NULL, 'm'},
    {"rank", required_argument, NULL, RANK},
    {"thread", required_argument, NULL, THREAD},
    {"all-threads", no_argument, NULL, ALL_THREADS},
    {"time", required_argument, NULL, TIME},
    {"focus", required_argument, NULL, FOCUS},
    {"hide", required_argument, NULL, HIDE},
    {"expand", no_argument, NULL, EXPAND},
    {"depth", required_argument, NULL, DEPTH},
    {"min-percent", required_argument, NULL, MIN_PERCENT},
    {"full-names", no_argument, NULL, FULL_NAMES},
    {"diff", required_argument, NULL, DIFF},
    {"scaling", required_argument, NULL, SCALING},
    {"weak", no_argument, NULL, WEAK},
    {"fail-above", required_argument, NULL, FAIL_ABOVE},
    {"format", required_argument, NULL, 'f'},
    {"output", required_argument, NULL, 'o'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static size_t count_groupings(const struct report_view *view)
{
    size_t count = 0;
    while (count < MAX_GROUPINGS && view->groupings[count])
        count++;
    return count;
}

// The shell's completion reads the views and their groupings from this.
static char *compose_help(void)
{
    GString *help = g_string_new(help_start);
    for (size_t i = 0; i < views_count(); i++) {
        struct report_view view = views_at(i);
        g_string_append_printf(help, "  %-22s %s", view.name, view.help);
        for (size_t g = 0; g < count_groupings(&view); g++)
            g_string_append_printf(help, "%s%s", g ? "|" : "; --by ", view.groupings[g]);
        g_string_append_c(help, '\n');
    }
    return g_string_free(g_string_append(help, help_end), false);
}

static bool parse_view(const char *text, struct report *report, struct error *err)
{
    g_autofree const char **names = g_new(const char *, views_count());
    for (size_t i = 0; i < views_count(); i++)
        names[i] = views_at(i).name;
    size_t index;
    if (!choice_find("view", text, names, views_count(), &index, err))
        return false;
    report->view = views_at(index);
    return true;
}

// Without --view, it groups the flat view.
static bool parse_grouping(const char *text, struct report *report, struct error *err)
{
    if (report->view.layout == LAYOUT_SUMMARY && !parse_view("flat", report, err))
        return false;
    size_t count = count_groupings(&report->view);
    if (count == 0)
        return error_set(err, "the %s view takes no --by", report->view.name);
    return choice_find("grouping", text, report->view.groupings, count, &report->grouping, err);
}

static bool parse_format(const char *text, const struct format **format, struct error *err)
{
    g_autofree const char **names = g_new(const char *, format_count);
    for (size_t i = 0; i < format_count; i++)
        names[i] = formats[i].name;
    size_t index;
    if (!choice_find("format", text, names, format_count, &index, err))
        return false;
    *format = &formats[index];
    return true;
}

// Text, unless the output's name ends in that of a format.
static const struct format *implied_format(const char *output)
{
    const char *dot = output ? strrchr(output, '.') : NULL;
    for (size_t i = 0; dot && i < format_count; i++) {
        if (g_ascii_strcasecmp(dot + 1, formats[i].name) == 0)
            return &formats[i];
    }
    return formats;
}

static bool parse_percent(const char *option, const char *text, double most, double *percent,
                          struct error *err)
{
    g_autofree char *number = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    *percent = g_ascii_strtod(number, &end);
    if (end == number || end[*end == '%'] || !(*percent >= 0 && *percent <= most))
        return error_set(err, "%s takes a percentage from 0 to %.0f, not '%s'", option, most, text);
    return true;
}

static bool parse_depth(const char *text, uint32_t *depth, struct error *err)
{
    long value;
    bool parsed = options_parse_integer("--depth", text, 1, INT32_MAX, &value, err);
    *depth = (uint32_t)value;
    return parsed;
}

static bool set_base(struct options *options, enum comparison_kind kind, struct error *err)
{
    if (options->base)
        return error_set(err, "a report has one base: give --diff or --scaling, once");
    options->base = optarg;
    options->comparison = kind;
    return true;
}

static const char *extend_list(GString *list, const char *items)
{
    g_string_append_printf(list, "%s%s", list->len ? "," : "", items);
    return list->str;
}

static void take_plain_option(struct options *options, int code)
{
    switch (code) {
    case 'm':
        g_ptr_array_add(options->metrics, optarg);
        break;
    case FOCUS:
    case HIDE:
        g_ptr_array_add(code == FOCUS ? options->focus : options->hide, optarg);
        break;
    case RANK:
        options->query.ranks = extend_list(options->ranks, optarg);
        break;
    case THREAD:
        options->query.threads = extend_list(options->threads, optarg);
        break;
    case BY:
        options->grouping = optarg;
        break;
    case TIME:
        options->query.time = optarg;
        break;
    case 'o':
        options->output = optarg;
        break;
    default:
        options->query.all_threads |= code == ALL_THREADS;
        options->query.expand |= code == EXPAND;
        options->report.full_names |= code == FULL_NAMES;
    }
}

static bool take_option(struct options *options, int code, struct error *err)
{
    switch (code) {
    case 'v':
        return parse_view(optarg, &options->report, err);
    case 'f':
        return parse_format(optarg, &options->format, err);
    case DEPTH:
        return parse_depth(optarg, &options->report.depth, err);
    case MIN_PERCENT:
        return parse_percent("--min-percent", optarg, 100, &options->report.min_percent, err);
    case FAIL_ABOVE:
        return parse_percent("--fail-above", optarg, 1e6, &options->fail_above, err);
    case DIFF:
    case SCALING:
        return set_base(options, code == DIFF ? COMPARE_DIFFERENCE : COMPARE_STRONG_SCALING, err);
    default:
        take_plain_option(options, code);
        return true;
    }
}

static bool check_together(struct options *options, bool weak, struct error *err)
{
    if (weak && options->comparison != COMPARE_STRONG_SCALING)
        return error_set(err, "--weak goes with --scaling BASE");
    if (weak)
        options->comparison = COMPARE_WEAK_SCALING;
    if (options->grouping && !parse_grouping(options->grouping, &options->report, err))
        return false;
    if (!options->base)
        return options->fail_above < 0 || error_set(err, "--fail-above goes with --diff BASE");
    if (!options->format->compares)
        return error_set(err,
                         "the %s format shows one run; compare as text, csv, json, folded or svg",
                         options->format->name);
    if (options->report.view.layout == LAYOUT_NONE)
        return error_set(err,
                         "the %s view shows one run; compare in summary, top-down, bottom-up, "
                         "flat, loops or hot-path",
                         options->report.view.name);
    return true;
}

static const char *const *finish_list(GPtrArray *list)
{
    g_ptr_array_add(list, NULL);
    return (const char *const *)list->pdata;
}

int options_read(struct options *options, int argc, char **argv)
{
    *options = (struct options){
        .report = {.query_text = &options->query, .view = views_at(0), .min_percent = -1},
        .fail_above = -1,
        .metrics = g_ptr_array_new(),
        .focus = g_ptr_array_new(),
        .hide = g_ptr_array_new(),
        .ranks = g_string_new(NULL),
        .threads = g_string_new(NULL),
    };
    g_autofree char *help = compose_help();
    struct error err;
    bool weak = false;
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, ":v:m:f:o:hV", long_options, NULL)) != -1;) {
        if (code == 'h' || code == 'V')
            return code == 'h' ? options_print_help(help) : options_print_version();
        if (code == '?' || code == ':')
            return options_reject(code, argv);
        weak |= code == WEAK;
        if (!take_option(options, code, &err))
            return message_usage("%s", err.text);
    }
    if (!options->format)
        options->format = implied_format(options->output);
    if (options->format->left_out) {
        message_note("%s", options->format->left_out);
        return EXIT_FAILURE;
    }
    if (!check_together(options, weak, &err))
        return message_usage("%s", err.text);

    options->query.metrics = finish_list(options->metrics);
    options->query.focus = finish_list(options->focus);
    options->query.hide = finish_list(options->hide);
    options->operands = argv + optind;
    options->operand_count = argc - optind;
    if (operands_are_missing(options->operand_count)) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    return OPTIONS_GO_ON;
}

void options_clear(struct options *options)
{
    if (!options->metrics)
        return;
    g_ptr_array_unref(options->metrics);
    g_ptr_array_unref(options->focus);
    g_ptr_array_unref(options->hide);
    g_string_free(options->ranks, true);
    g_string_free(options->threads, true);
}
