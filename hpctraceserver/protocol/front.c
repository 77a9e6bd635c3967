#include "hpctraceserver/protocol/front.h"

#include "hpctraceserver/protocol/session.h"
#include "hpctraceserver/protocol/wire.h"
#include "hpctraceserver/sockets/loopback.h"
#include "libcommon/messages/message.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdatomic.h>

enum { MAX_CLIENTS = 128, STALL_SECONDS = 30, XML_FETCH_SECONDS = 3, REPLY_BUFFER_BYTES = 1 << 16 };

struct listener {
    struct protocol_front *front;
    int fd;
    uint16_t port;
    GThread *thread;
    void (*serve)(struct protocol_front *front, FILE *in, FILE *out);
};

struct client {
    const struct listener *listener;
    FILE *in, *out;
    char reply_buffer[REPLY_BUFFER_BYTES];
};

struct protocol_front {
    struct session_setup setup;
    void (*on_done)(void);
    struct listener main, xml;
    GThreadPool *threads;
    atomic_bool stopping, refusal_reported;

    GMutex lock; // for what follows
    GQueue clients;
    // A connection to the XML port does not say who makes it, so it gets the latest offer.
    GBytes *offer;
    size_t offered_database;
    unsigned offers_open; // of that database, not yet fetched
    int64_t offer_reserved_until;
    GCond offer_taken;
};

static void offer_experiment(size_t database, GBytes *experiment, void *closure)
{
    struct protocol_front *front = closure;
    HOLD(&front->lock);
    while (front->offered_database != database &&
           g_get_monotonic_time() < front->offer_reserved_until)
        g_cond_wait_until(&front->offer_taken, &front->lock, front->offer_reserved_until);
    g_bytes_unref(front->offer);
    front->offer = g_bytes_ref(experiment);
    front->offers_open = front->offered_database == database ? front->offers_open + 1 : 1;
    front->offered_database = database;
    front->offer_reserved_until = g_get_monotonic_time() + XML_FETCH_SECONDS * G_TIME_SPAN_SECOND;
}

static GBytes *take_offer(struct protocol_front *front)
{
    HOLD(&front->lock);
    if (front->offers_open > 0 && --front->offers_open == 0) {
        front->offer_reserved_until = 0;
        g_cond_broadcast(&front->offer_taken);
    }
    return front->offer ? g_bytes_ref(front->offer) : NULL;
}

static void serve_experiment(struct protocol_front *front, G_GNUC_UNUSED FILE *in, FILE *out)
{
    g_autoptr(GBytes) experiment = take_offer(front);
    if (experiment)
        wire_put_experiment(out, experiment);
    fflush(out);
}

static void serve_session(struct protocol_front *front, FILE *in, FILE *out)
{
    struct error err;
    enum session_end end = session_run(&front->setup, in, out, &err);
    if (end == SESSION_DONE)
        front->on_done();
    else if (end == SESSION_DROPPED && !front->stopping)
        message_warn("dropped a client: %s", err.text);
}

static void hang_up(void *item, G_GNUC_UNUSED void *closure)
{
    struct client *client = item;
    shutdown(fileno(client->in), SHUT_RDWR);
}

static void run_client(void *item, void *closure)
{
    struct client *client = item;
    struct protocol_front *front = closure;
    client->listener->serve(front, client->in, client->out);
    HOLD(&front->lock);
    g_queue_remove(&front->clients, client);
    hang_up(client, NULL); // so that fclose does not wait to send the rest of a reply
    fclose(client->in);
    fclose(client->out);
    g_free(client);
}

static FILE *stream_on_copy(int fd, const char *mode)
{
    int copy = dup(fd);
    FILE *stream = fdopen(copy, mode);
    if (!stream)
        close_if_open(&copy);
    return stream;
}

static void admit(const struct listener *listener, int fd)
{
    struct timeval patience = {.tv_sec = STALL_SECONDS};
    setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));

    struct protocol_front *front = listener->front;
    HOLD(&front->lock);
    FILE *in = front->clients.length < MAX_CLIENTS ? stream_on_copy(fd, "r") : NULL;
    FILE *out = in ? stream_on_copy(fd, "w") : NULL;
    if (!out) {
        message_warn("refused a client: %u are connected already", front->clients.length);
        if (in)
            fclose(in);
        return;
    }
    struct client *client = g_new(struct client, 1);
    *client = (struct client){.listener = listener, .in = in, .out = out};
    setvbuf(out, client->reply_buffer, _IOFBF, sizeof client->reply_buffer);
    g_queue_push_tail(&front->clients, client);
    g_thread_pool_push(front->threads, client, NULL);
}

static void *accept_clients(void *closure)
{
    const struct listener *listener = closure;
    struct protocol_front *front = listener->front;
    while (!front->stopping) {
        struct sockaddr peer;
        AUTO_CLOSE int fd = accept4(listener->fd, &peer, &(socklen_t){sizeof peer}, SOCK_CLOEXEC);
        if (fd < 0) {
            if (errno == EMFILE || errno == ENFILE)
                g_usleep(G_TIME_SPAN_SECOND / 10);
        } else if (loopback_peer_is_us(&peer, listener->port)) {
            admit(listener, fd);
        } else if (!atomic_exchange(&front->refusal_reported, true)) {
            message_warn("refused a connection that is another user's, or already closed");
        }
    }
    return NULL;
}

struct protocol_front *protocol_front_start(struct engine *engine,
                                            struct protocol_settings *settings, struct error *err)
{
    OWNED(protocol_front) front = g_new0(struct protocol_front, 1);
    g_mutex_init(&front->lock);
    g_cond_init(&front->offer_taken);
    front->on_done = settings->on_done;
    front->threads = g_thread_pool_new(run_client, front, -1, FALSE, NULL);
    front->xml = (struct listener){.front = front, .fd = -1, .serve = serve_experiment};
    front->main = (struct listener){.front = front, .serve = serve_session};
    front->main.fd = loopback_listen(&settings->port, err);
    if (front->main.fd < 0)
        return NULL;
    if (settings->xml_port == XML_ON_MAIN_PORT)
        settings->xml_port = settings->port;
    bool apart = settings->xml_port != settings->port;
    if (apart)
        front->xml.fd = loopback_listen(&settings->xml_port, err);
    if (apart && front->xml.fd < 0)
        return NULL;

    front->main.port = settings->port;
    front->xml.port = settings->xml_port;
    front->setup = (struct session_setup){engine, settings->compress, settings->xml_port,
                                          apart ? offer_experiment : NULL, front};
    front->main.thread = g_thread_new("hpcserver", accept_clients, &front->main);
    if (apart)
        front->xml.thread = g_thread_new("hpcserver-xml", accept_clients, &front->xml);
    return g_steal_pointer(&front);
}

static void listener_stop(struct listener *listener)
{
    if (listener->thread) {
        shutdown(listener->fd, SHUT_RDWR);
        g_thread_join(listener->thread);
    }
    close_if_open(&listener->fd);
}

void protocol_front_stop(struct protocol_front *front)
{
    if (!front)
        return;
    front->stopping = true;
    listener_stop(&front->main);
    listener_stop(&front->xml);
    g_mutex_lock(&front->lock);
    g_queue_foreach(&front->clients, hang_up, NULL);
    g_mutex_unlock(&front->lock);
    g_thread_pool_free(front->threads, FALSE, TRUE);
    g_bytes_unref(front->offer);
    g_cond_clear(&front->offer_taken);
    g_mutex_clear(&front->lock);
    g_free(front);
}
