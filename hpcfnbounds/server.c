#include "hpcfnbounds/server.h"

#include "hpcfnbounds/table.h"
#include "libcommon/binary/variables.h"
#include "libcommon/messages/fnbounds_wire.h"
#include "libcommon/messages/message.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/resource.h>

enum { DEFAULT_MIN_VARIABLE_SIZE = 1024 };

struct server {
    const struct server_options *options;
    FILE *in, *out;
};

static void send_message(struct server *server, enum syserv_type type, int64_t length)
{
    struct syserv_mesg message = {SYSERV_MAGIC, type, length};
    fwrite(&message, sizeof message, 1, server->out);
}

static struct binary *open_binary(const char *path, struct error *err)
{
    const Elf64_Ehdr *vdso = (const Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);
    if (!vdso || strcmp(path, "[vdso]") != 0)
        return binary_open(path, err);
    return binary_from_memory(path, vdso, vdso->e_shoff + vdso->e_shnum * sizeof(Elf64_Shdr), err);
}

static GArray *function_words(const struct binary *binary, unsigned sources)
{
    OWNED(bounds) bounds = bounds_load(binary, sources);
    return table_cut_points(bounds);
}

static GArray *variable_words(const struct binary *binary)
{
    const char *setting = getenv("DATACENTRIC_MIN_BYTES");
    long long min_size = setting ? strtoll(setting, NULL, 10) : 0;
    if (min_size < 2)
        min_size = DEFAULT_MIN_VARIABLE_SIZE;
    OWNED(variables) variables = variables_load(binary);
    GArray *words = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    for (size_t i = 0; i < variables->count; i++) {
        uint64_t pair[] = {variables->items[i].elf_addr, variables->items[i].size};
        if (pair[1] >= (uint64_t)min_size)
            g_array_append_vals(words, pair, G_N_ELEMENTS(pair));
    }
    return words;
}

static void answer(struct server *server, enum syserv_type type, const char *path)
{
    struct error err;
    OWNED(binary) binary = open_binary(path, &err);
    if (!binary) {
        if (server->options->verbose)
            message_warn("%s", err.text);
        send_message(server, SYSERV_ERR, 0);
        return;
    }
    g_autoptr(GArray) words = type == SYSERV_QUERY
                                  ? function_words(binary, server->options->sources)
                                  : variable_words(binary);
    struct rusage usage;
    struct syserv_fnbounds_info info = {
        .magic = FNBOUNDS_MAGIC,
        .status = SYSERV_OK,
        .memsize = getrusage(RUSAGE_SELF, &usage) == 0 ? usage.ru_maxrss : -1,
        .num_entries = words->len,
        .reference_offset = binary->text_start,
        .is_relocatable = binary->type == ET_DYN,
    };
    g_array_append_vals(words, &(uint64_t){0}, 1);
    send_message(server, SYSERV_OK, words->len);
    fwrite(words->data, sizeof(uint64_t), words->len, server->out);
    fwrite(&info, sizeof info, 1, server->out);
}

static bool serve_query(struct server *server, const struct syserv_mesg *query, struct error *err)
{
    char path[PATH_MAX + 1];
    if (query->len < 0 || query->len > PATH_MAX)
        return error_set(err, "the client announced a path of %lld bytes; the limit is %d",
                         (long long)query->len, PATH_MAX);
    send_message(server, SYSERV_ACK, 0);
    fflush(server->out);
    if (fread(path, 1, query->len, server->in) != (size_t)query->len)
        return error_set(err, "the client stopped in the middle of a path");
    path[query->len] = '\0';
    answer(server, query->type, path);
    return true;
}

static bool serve(struct server *server, struct error *err)
{
    struct syserv_mesg message;
    for (size_t size; (size = fread(&message, 1, sizeof message, server->in));) {
        if (size < sizeof message || message.magic != SYSERV_MAGIC)
            return error_set(err, "the client sent something that is not a message");
        if (message.type == SYSERV_EXIT)
            return true;
        if (message.type == SYSERV_ACK)
            send_message(server, SYSERV_ACK, 0);
        else if (message.type != SYSERV_QUERY && message.type != SYSERV_QUERY_VAR)
            return error_set(err, "the client sent a message of unknown type %d", message.type);
        else if (!serve_query(server, &message, err))
            return false;
        if (fflush(server->out) != 0)
            return errno == EPIPE || error_from_errno(err, "cannot answer the client");
    }
    return !ferror(server->in) || error_from_errno(err, "cannot read from the client");
}

static void close_stream(FILE **stream)
{
    if (*stream)
        fclose(*stream);
}

bool server_run(const struct server_options *options, struct error *err)
{
    signal(SIGPIPE, SIG_IGN);
    AUTO(close_stream) FILE *in = fdopen(options->input_fd, "r");
    if (!in)
        return error_from_errno(err, "cannot read descriptor %d", options->input_fd);
    // A socket is both descriptors at once.
    AUTO(close_stream) FILE *out = fdopen(dup(options->output_fd), "w");
    if (!out)
        return error_from_errno(err, "cannot write to descriptor %d", options->output_fd);
    return serve(&(struct server){options, in, out}, err);
}
