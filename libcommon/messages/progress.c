#include "libcommon/messages/progress.h"

#include "libcommon/messages/message.h"

#include <glib.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DRAW_US = 300 * 1000, REDRAW_US = 100 * 1000, BAR_WIDTH = 30 };

static struct {
    GMutex lock;
    const char *label; // NULL when there is nothing to draw
    uint64_t done, total;
    int64_t next_draw_us;
    bool drawn;
} bar;

void progress_begin(const char *label, uint64_t total)
{
    bar.label = total && isatty(STDERR_FILENO) ? label : NULL;
    bar.done = 0;
    bar.total = total;
    bar.next_draw_us = g_get_monotonic_time() + FIRST_DRAW_US;
}

static void draw(void)
{
    double share = MIN(1.0, (double)bar.done / (double)bar.total);
    char cells[BAR_WIDTH + 1] = "";
    memset(cells, '#', (size_t)(share * BAR_WIDTH));
    fprintf(stderr, "\r%s [%-*s] %3.0f%%\033[K", bar.label, BAR_WIDTH, cells, share * 100);
    bar.drawn = true;
    message_set_bar_shown(true);
}

void progress_advance(uint64_t amount)
{
    if (!bar.label)
        return;
    g_mutex_lock(&bar.lock);
    bar.done += amount;
    int64_t now_us = g_get_monotonic_time();
    if (now_us >= bar.next_draw_us) {
        bar.next_draw_us = now_us + REDRAW_US;
        draw();
    }
    g_mutex_unlock(&bar.lock);
}

void progress_end(void)
{
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    bar.drawn = false;
    bar.label = NULL;
    message_set_bar_shown(false);
}
