#include "libcommon/messages/progress.h"

#include "libcommon/messages/message.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

// From one tool to the next: when the wait began on the monotonic clock, or MUTED.
#define START_VARIABLE "HPCLITE_WAITING_SINCE"

enum { FIRST_DRAW_US = 300 * 1000, REDRAW_US = 100 * 1000, BAR_WIDTH = 20, USUAL_WIDTH = 80 };
enum { MUTED = -1 };

struct work {
    const char *label; // NULL if there is none
    _Atomic uint64_t done;
    uint64_t total;
};

static struct {
    GMutex lock;
    struct work current, interruption;
    int64_t start_us; // 0 before the first work
    bool is_drawn, is_handed_over;
} line;

static void erase(void)
{
    if (line.is_drawn)
        fputs("\r\033[K", stderr);
    line.is_drawn = false;
    message_set_bar_shown(false);
}

static void draw(const struct work *work, int64_t waited_us)
{
    char bar[2 * BAR_WIDTH] = "", text[4 * USUAL_WIDTH];
    if (work->total) {
        double share = MIN(1.0, (double)work->done / (double)work->total);
        char cells[BAR_WIDTH + 1] = "";
        memset(cells, '#', (size_t)(share * BAR_WIDTH));
        g_snprintf(bar, sizeof bar, " [%-*s] %3.0f%%", BAR_WIDTH, cells, share * 100);
    }
    g_snprintf(text, sizeof text, "%s%s (%ld s)", work->label, bar, waited_us / G_USEC_PER_SEC);
    for (char *c = text; *c; c++)
        *c = g_ascii_isprint(*c) ? *c : '?'; // A label may hold the name of a file.
    // A line that wraps cannot be drawn over.
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    line.is_drawn = true;
    message_set_bar_shown(true);
    fprintf(stderr, "\r%.*s\033[K", (size.ws_col ?: USUAL_WIDTH) - 1, text);
}

static void *keep_drawing(void *unused)
{
    for (;; g_usleep(REDRAW_US)) {
        g_mutex_lock(&line.lock);
        const struct work *work = line.interruption.label ? &line.interruption : &line.current;
        int64_t waited_us = g_get_monotonic_time() - line.start_us;
        if (work->label && !line.is_handed_over && waited_us >= FIRST_DRAW_US)
            draw(work, waited_us);
        g_mutex_unlock(&line.lock);
    }
    return unused;
}

static void start(void)
{
    line.start_us = g_ascii_strtoll(g_getenv(START_VARIABLE) ?: "", NULL, 10);
    line.start_us = isatty(STDERR_FILENO) ? line.start_us ?: g_get_monotonic_time() : MUTED;
    if (line.start_us == MUTED)
        return;
    atexit(progress_end);
    sigset_t all, before; // Signals are for the threads that work.
    sigfillset(&all);
    sigdelset(&all, SIGTTOU);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_t thread;
    if (pthread_create(&thread, NULL, keep_drawing, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static void set_work(struct work *work, const char *label, uint64_t done, uint64_t total)
{
    g_mutex_lock(&line.lock);
    if (label && !line.start_us)
        start();
    if (!label)
        erase();
    *work = (struct work){label, done, total};
    g_mutex_unlock(&line.lock);
}

void progress_begin(const char *label, uint64_t total)
{
    set_work(&line.current, label, 0, total);
}

void progress_advance(uint64_t amount)
{
    if (line.start_us != MUTED)
        line.current.done += amount;
}

void progress_end(void)
{
    set_work(&line.current, NULL, 0, 0);
}

void progress_mute(void)
{
    line.start_us = MUTED;
}

bool progress_interrupt(const char *label, uint64_t done, uint64_t total)
{
    set_work(&line.interruption, label, done, total);
    return line.start_us != MUTED;
}

char **progress_hand_over(void)
{
    g_mutex_lock(&line.lock);
    erase();
    line.is_handed_over = true;
    g_mutex_unlock(&line.lock);
    g_autofree char *start_us = g_strdup_printf("%ld", line.start_us);
    return g_environ_setenv(g_get_environ(), START_VARIABLE, start_us, TRUE);
}

void progress_take_back(void)
{
    g_mutex_lock(&line.lock);
    line.is_handed_over = false;
    g_mutex_unlock(&line.lock);
}

static ssize_t end_and_write(void *out, const char *bytes, size_t size)
{
    progress_end();
    return (ssize_t)fwrite(bytes, 1, size, out);
}

FILE *progress_ending_stream(FILE *out)
{
    struct stat status;
    if (line.start_us == MUTED || (fstat(fileno(out), &status) == 0 && S_ISREG(status.st_mode)))
        return NULL;
    return fopencookie(out, "w", (cookie_io_functions_t){.write = end_and_write});
}
