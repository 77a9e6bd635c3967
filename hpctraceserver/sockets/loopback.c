#include "hpctraceserver/sockets/loopback.h"

#include "libcommon/base/io/cleanup.h"

#include <arpa/inet.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

static struct sockaddr_in address_of(uint16_t port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
}

int loopback_listen(uint16_t *port, struct error *err)
{
    struct sockaddr_in address = address_of(*port);
    socklen_t size = sizeof address;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), on = 1;
    if (fd < 0 || setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(fd, (struct sockaddr *)&address, size) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&address, &size) != 0) {
        error_from_errno(err, "cannot listen on port %u (port 0 takes any free one)", *port);
        close_if_open(&fd);
        return -1;
    }
    *port = ntohs(address.sin_port);
    return fd;
}

// `prefix` is what the table puts before an IPv4 address.
static bool table_lists_us(const char *path, const char *prefix, const struct sockaddr_in *from,
                           const struct sockaddr_in *to)
{
    char endpoints[128], line[512];
    snprintf(endpoints, sizeof endpoints, " %s%08X:%04X %s%08X:%04X ", prefix,
             from->sin_addr.s_addr, ntohs(from->sin_port), prefix, to->sin_addr.s_addr,
             ntohs(to->sin_port));
    FILE *table = fopen(path, "re");
    bool ours = false;
    while (table && !ours && fgets(line, sizeof line, table)) {
        const char *rest = strstr(line, endpoints);
        unsigned long user, inode;
        // A closed socket has no inode, and may be listed as root's whoever made it.
        ours = rest && sscanf(rest, "%*s %*s %*s %*s %*s %*s %lu %*s %lu", &user, &inode) == 2 &&
               inode != 0 && user == geteuid();
    }
    if (table)
        fclose(table);
    return ours;
}

bool loopback_peer_is_us(const struct sockaddr *peer, uint16_t port)
{
    const struct sockaddr_in *from = (const struct sockaddr_in *)peer, to = address_of(port);
    // Java reaches IPv4 addresses through IPv6 sockets.
    return table_lists_us("/proc/net/tcp", "", from, &to) ||
           table_lists_us("/proc/net/tcp6", "0000000000000000FFFF0000", from, &to);
}
