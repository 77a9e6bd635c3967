// Times commands against each other, taking turns so that drift touches all alike.
//
//   race [-n RUNS] [-p PREPARE] LABEL COMMAND [LABEL COMMAND...]
//
// PREPARE runs untimed before every run. Ratios are to the first command, which must succeed; any
// other that fails drops out. A command that needs no shell is started directly, so that a
// millisecond can be measured.
#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <wordexp.h>

enum { MAX_RUNS = 1000, MAX_COMMANDS = 16 };

struct runner {
    const char *label;
    double wall_ms[MAX_RUNS], cpu_ms[MAX_RUNS], user_ms[MAX_RUNS];
    long peak_kib;
    bool failed;
};

static double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static double timeval_ms(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

static void run(char *command, struct runner *runner, int turn)
{
    wordexp_t words;
    char *through_shell[] = {"sh", "-c", command, NULL};
    char **argv = wordexp(command, &words, WRDE_NOCMD) == 0 ? words.we_wordv : through_shell;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "race.log",
                                     O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t child;
    int status;
    struct rusage usage = {0};
    double start_ms = now_ms();
    if (posix_spawnp(&child, argv[0], &actions, NULL, argv, environ) != 0 ||
        wait4(child, &status, 0, &usage) < 0 || status != 0) {
        fprintf(stderr, "race: this failed: %s\n", command);
        runner->failed = true;
    }
    runner->wall_ms[turn] = now_ms() - start_ms;
    runner->user_ms[turn] = timeval_ms(usage.ru_utime);
    runner->cpu_ms[turn] = runner->user_ms[turn] + timeval_ms(usage.ru_stime);
    if (usage.ru_maxrss > runner->peak_kib)
        runner->peak_kib = usage.ru_maxrss;
    posix_spawn_file_actions_destroy(&actions);
    if (argv != through_shell)
        wordfree(&words);
}

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double sort_for_median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

static void print_results(struct runner *runners, int count, int runs)
{
    double first_ms = sort_for_median(runners[0].wall_ms, runs);
    for (struct runner *runner = runners; runner < runners + count; runner++) {
        if (runner->failed) {
            printf("  %-26s failed\n", runner->label);
            continue;
        }
        double wall_ms = sort_for_median(runner->wall_ms, runs);
        printf("  %-26s %9.1f ms (%.1f to %.1f)  cpu %.1f ms (%.1f user)  peak %.1f MB",
               runner->label, wall_ms, runner->wall_ms[0], runner->wall_ms[runs - 1],
               sort_for_median(runner->cpu_ms, runs), sort_for_median(runner->user_ms, runs),
               (double)runner->peak_kib / 1024);
        if (runner > runners)
            printf("  %.2fx the time, %.2fx the memory", wall_ms / first_ms,
                   (double)runner->peak_kib / (double)runners[0].peak_kib);
        putchar('\n');
    }
}

int main(int argc, char **argv)
{
    static struct runner runners[MAX_COMMANDS], untimed;
    char *prepare = NULL;
    int runs = 5;
    for (int option; (option = getopt(argc, argv, "+n:p:")) != -1;) {
        if (option == 'p')
            prepare = optarg;
        else
            runs = option == 'n' ? atoi(optarg) : 0;
    }
    int count = (argc - optind) / 2;
    if (runs < 1 || runs > MAX_RUNS || count < 1 || count > MAX_COMMANDS || (argc - optind) % 2) {
        fputs("usage: race [-n RUNS] [-p PREPARE] LABEL COMMAND [LABEL COMMAND...]\n", stderr);
        return 2;
    }
    for (int turn = 0; turn < runs; turn++) {
        for (int i = 0; i < count; i++) {
            if (runners[i].failed)
                continue;
            if (prepare)
                run(prepare, &untimed, 0);
            runners[i].label = argv[optind + 2 * i];
            run(argv[optind + 2 * i + 1], &runners[i], turn);
            if (untimed.failed || runners[0].failed)
                return 1;
        }
    }
    print_results(runners, count, runs);
    return 0;
}
