#include "hpctraceserver/http/front.h"

#include "hpctraceserver/http/guard.h"
#include "hpctraceserver/http/site.h"
#include "hpctraceserver/sockets/loopback.h"
#include "libcommon/analysis/viewer/assets.h"
#include "libcommon/analysis/viewer/packing.h"

#include <microhttpd.h>
#include <stdatomic.h>

#if MHD_VERSION < 0x00097002
typedef int mhd_result;
#else
typedef enum MHD_Result mhd_result;
#endif

enum {
    MAX_CONNECTIONS = 256,
    OPEN_TO_ALL = MAX_CONNECTIONS / 2, // The others are kept for our own user.
    MAX_REQUEST_BYTES = 64 << 10,
    SILENCE_SECONDS = 10, // after which a connection is dropped
    // No answer recurses. The default would let idle connections use up a `ulimit -v`.
    THREAD_STACK_BYTES = 1 << 20,
    MIN_PACKED_BYTES = 1024,
};

static const char *const headers[][2] = {
    {"Content-Security-Policy",
     "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
     "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
     "require-trusted-types-for 'script'"},
    {"Cache-Control", "no-store"},
    {"Cross-Origin-Opener-Policy", "same-origin"},
    {"Cross-Origin-Resource-Policy", "same-origin"},
    {"Referrer-Policy", "no-referrer"},
    {"X-Content-Type-Options", "nosniff"},
};

struct http_front {
    struct MHD_Daemon *daemon;
    struct site *site;
    struct guard guard;
    uint16_t port;
    char *url;
    atomic_int connection_count;
};

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

// `extra` is a header's name and value, or NULL.
static mhd_result send_reply(struct MHD_Connection *connection, struct reply reply,
                             const char *const extra[2])
{
    size_t size;
    void *body = g_bytes_unref_to_data(reply.body, &size);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, body, MHD_RESPMEM_MUST_FREE);
    if (!response) {
        g_free(body);
        return MHD_NO;
    }
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, reply.media_type);
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++)
        MHD_add_response_header(response, headers[i][0], headers[i][1]);
    if (extra)
        MHD_add_response_header(response, extra[0], extra[1]);
    mhd_result queued = MHD_queue_response(connection, reply.status, response);
    MHD_destroy_response(response);
    return queued;
}

static mhd_result send_packed(struct MHD_Connection *connection, struct reply reply)
{
    const char *accepted = header(connection, MHD_HTTP_HEADER_ACCEPT_ENCODING);
    if (!accepted || !strstr(accepted, "deflate") ||
        g_bytes_get_size(reply.body) < MIN_PACKED_BYTES)
        return send_reply(connection, reply, NULL);
    g_autoptr(GBytes) plain = reply.body;
    reply.body = pack_deflate(plain, PACK_FAST);
    return send_reply(connection, reply, (const char *[]){"Content-Encoding", "deflate"});
}

static mhd_result take_parameter(void *parameters, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                 const char *name, const char *value)
{
    g_hash_table_insert(parameters, (void *)name, (void *)value);
    return MHD_YES;
}

static mhd_result answer(struct http_front *front, struct MHD_Connection *connection,
                         const char *path)
{
    g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, take_parameter, parameters);
    // The time that we take is not the client's silence.
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, 0);
    struct reply reply = site_answer(front->site, &(struct request){path, parameters});
    MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, SILENCE_SECONDS);
    return send_packed(connection, reply);
}

static mhd_result refuse(struct MHD_Connection *connection, unsigned status, const char *reason)
{
    return send_reply(connection, reply_with_text(status, reason),
                      (const char *[]){MHD_HTTP_HEADER_ALLOW, "GET, HEAD"});
}

// Called when the headers have come, and again at the end of the request. A reply to the first
// call closes the connection, so a refused body is never read.
static mhd_result handle(void *closure, struct MHD_Connection *connection, const char *url,
                         const char *method, G_GNUC_UNUSED const char *version,
                         G_GNUC_UNUSED const char *upload, size_t *upload_size, void **admitted)
{
    struct http_front *front = closure;
    const char *path = guard_strip_token(&front->guard, url);
    if (*upload_size > 0)
        return MHD_NO;
    if (!guard_accepts_host(header(connection, MHD_HTTP_HEADER_HOST)))
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "hpctraceserver answers only to localhost. Forward its port with ssh -L.\n");
    if (!path)
        return refuse(connection, MHD_HTTP_FORBIDDEN,
                      "Open the whole address that hpctraceserver printed, with its token.\n");
    if (!g_str_equal(method, MHD_HTTP_METHOD_GET) && !g_str_equal(method, MHD_HTTP_METHOD_HEAD))
        return refuse(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Only GET and HEAD are served.\n");
    if (!*admitted) {
        *admitted = front;
        return MHD_YES;
    }
    if (*path)
        return answer(front, connection, path);

    // The page's addresses are relative to a folder.
    g_autofree char *folder = g_strconcat(url, "/", NULL);
    return send_reply(connection, reply_with_text(MHD_HTTP_FOUND, folder),
                      (const char *[]){MHD_HTTP_HEADER_LOCATION, folder});
}

// Anyone on this machine can hold connections open without the token, by sending slowly.
static mhd_result admit(void *closure, const struct sockaddr *peer, G_GNUC_UNUSED socklen_t size)
{
    const struct http_front *front = closure;
    bool admitted = front->connection_count < OPEN_TO_ALL || loopback_peer_is_us(peer, front->port);
    return admitted ? MHD_YES : MHD_NO;
}

static void count_connection(void *closure, G_GNUC_UNUSED struct MHD_Connection *connection,
                             G_GNUC_UNUSED void **context, enum MHD_ConnectionNotificationCode code)
{
    struct http_front *front = closure;
    front->connection_count += code == MHD_CONNECTION_NOTIFY_STARTED ? 1 : -1;
}

struct http_front *http_front_start(struct engine *engine, uint16_t port, struct error *err)
{
    OWNED(http_front) front = g_new0(struct http_front, 1);
    GHashTable *assets = guard_init(&front->guard, err) ? assets_load(err) : NULL;
    if (!assets)
        return NULL;
    front->site = site_new(engine, assets);
    int listener = loopback_listen(&port, err);
    if (listener < 0)
        return NULL;
    front->port = port;
    front->url = g_strdup_printf("http://127.0.0.1:%u/%s/", port, front->guard.token);
    front->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, admit, front,
        handle, front, MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_NOTIFY_CONNECTION,
        count_connection, front, MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)MAX_REQUEST_BYTES,
        MHD_OPTION_CONNECTION_TIMEOUT, SILENCE_SECONDS, MHD_OPTION_THREAD_STACK_SIZE,
        (size_t)THREAD_STACK_BYTES, MHD_OPTION_END);
    if (front->daemon)
        return g_steal_pointer(&front);
    error_from_errno(err, "cannot start the HTTP server");
    return NULL;
}

void http_front_stop(struct http_front *front)
{
    if (!front)
        return;
    if (front->daemon)
        MHD_stop_daemon(front->daemon);
    site_free(front->site);
    g_free(front->url);
    g_free(front);
}

const char *http_front_url(const struct http_front *front)
{
    return front->url;
}

uint16_t http_front_port(const struct http_front *front)
{
    return front->port;
}
