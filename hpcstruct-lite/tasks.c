#include "hpcstruct-lite/tasks.h"

#include "libcommon/base/io/cleanup.h"

#include <glib.h>

struct queue {
    task_fn *work;
    void *context;
    size_t count, started, finished;
    unsigned depth; // 1 more than that of the task that made it
};

static GMutex lock;
static GCond changed;
static GQueue waiting; // the queues that have tasks to start, the oldest first
static _Thread_local unsigned current_depth;

// Lets go of the lock meanwhile.
static void run_next(struct queue *queue)
{
    size_t index = queue->started++;
    if (queue->started == queue->count)
        g_queue_remove(&waiting, queue);
    unsigned outer_depth = current_depth;
    current_depth = queue->depth;
    g_mutex_unlock(&lock);
    queue->work(index, queue->context);
    g_mutex_lock(&lock);
    current_depth = outer_depth;
    if (++queue->finished == queue->count)
        g_cond_broadcast(&changed);
}

// A task of an outer queue might keep the thread for long, and nest without bound.
static void help_or_wait(void)
{
    const GList *link = waiting.head;
    while (link && ((struct queue *)link->data)->depth <= current_depth)
        link = link->next;
    if (link)
        run_next(link->data);
    else
        g_cond_wait(&changed, &lock);
}

static void *serve(G_GNUC_UNUSED void *unused)
{
    g_mutex_lock(&lock);
    for (;;)
        help_or_wait();
    return NULL;
}

void tasks_hire(unsigned helper_count)
{
    while (helper_count--)
        g_thread_unref(g_thread_new("helper", serve, NULL));
}

void tasks_run(size_t count, task_fn *work, void *context)
{
    struct queue queue = {work, context, count, .depth = current_depth + 1};
    HOLD(&lock);
    if (count)
        g_queue_push_tail(&waiting, &queue);
    if (count > 1)
        g_cond_broadcast(&changed);
    while (queue.started < count)
        run_next(&queue);
    while (queue.finished < count)
        help_or_wait();
}
