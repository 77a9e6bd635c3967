#include "hpctraceserver/serve.h"

#include "hpctraceserver/http/front.h"
#include "libcommon/base/optional.h"
#include "libcommon/messages/message.h"

#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum { GRACE_SECONDS = 5 };

static sem_t time_to_end;

static void request_end(void)
{
    sem_post(&time_to_end);
}

static void end_at_once(G_GNUC_UNUSED int number)
{
    _exit(EXIT_SUCCESS);
}

static void on_signal(G_GNUC_UNUSED int number)
{
    // A view may be waiting for a slow disk, or for ranks that the same signal has ended.
    signal(SIGALRM, end_at_once);
    alarm(GRACE_SECONDS);
    request_end();
}

static void catch_signals(void)
{
    sem_init(&time_to_end, 0, 0);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART | SA_RESETHAND};
    struct sigaction hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) // as under nohup
        sigaction(SIGHUP, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
}

static void add_tunnel(GString *command, uint16_t port)
{
    g_string_append_printf(command, " -L %u:127.0.0.1:%u", port, port);
}

// Either `url` or `protocol` may be NULL.
static void announce(const char *url, uint16_t http_port, const struct protocol_settings *protocol)
{
    g_autoptr(GString) tunnels = g_string_new(NULL);
    if (url) {
        add_tunnel(tunnels, http_port);
        puts(url);
    }
    if (protocol) {
        printf("Waiting for connection on port %u\n", protocol->port);
        add_tunnel(tunnels, protocol->port);
        if (protocol->xml_port != protocol->port)
            add_tunnel(tunnels, protocol->xml_port);
    }
    fflush(stdout);
    message_note("from another computer, first run: ssh%s -N %s@%s", tunnels->str,
                 g_get_user_name(), g_get_host_name());
    message_note("Ctrl-C stops the server");
}

bool serve(struct engine *engine, const struct options *options, struct error *err)
{
    catch_signals();
    struct protocol_settings settings = options->protocol;
    settings.on_done = request_end;
    OWNED(protocol_front)
    protocol = options->speaks_protocol ? protocol_front_start(engine, &settings, err) : NULL;
    if (options->speaks_protocol && !protocol)
        return false;
#if HAVE_MICROHTTPD
    OWNED(http_front) http = http_front_start(engine, options->http_port, err);
    if (!http)
        return false;
    announce(http_front_url(http), http_front_port(http), protocol ? &settings : NULL);
#else
    announce(NULL, 0, &settings);
#endif
    while (sem_wait(&time_to_end) != 0)
        continue;
    return true;
}
