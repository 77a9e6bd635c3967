// Makes a large job of a small one's measurement files, which its ranks repeat in turn. Each
// copy of the small job sends its messages within itself.
//
//   many_ranks FOLDER RANKS RANKS_PER_HOST FILE...
#include "libcommon/messages/message.h"
#include "libcommon/recording/layout/measurement_format.h"

#include <glib.h>
#include <stdio.h>
#include <stdlib.h>

// A later chunk of names replaces those texts that it has: here only the fourth, the host.
struct host_chunk {
    struct stored_chunk chunk;
    char program, command, run, host[21];
};

static void shift_peers(struct stored_header *header, int by)
{
    char *bytes = (char *)header;
    for (size_t at = header->header_size; at < header->size;) {
        const struct stored_chunk *chunk = (const void *)(bytes + at);
        struct stored_keyed_value *values = (void *)(bytes + at + sizeof *chunk);
        for (size_t i = 0; chunk->kind == CHUNK_KEYED && i < chunk->size / sizeof *values; i++)
            values[i].value += values[i].kind == KEY_PEER ? by : 0;
        at += sizeof *chunk + chunk->size;
    }
}

static bool copy_as(const char *from, const char *folder, int rank, int host)
{
    g_autofree char *bytes = NULL,
                    *path = g_strdup_printf("%s/rank-%06d" MEASUREMENT_SUFFIX, folder, rank);
    if (!g_file_get_contents(from, &bytes, NULL, NULL))
        return false;
    struct host_chunk names = {.chunk = {sizeof names - sizeof names.chunk, CHUNK_NAMES, 0}};
    snprintf(names.host, sizeof names.host, "host%d", host);
    struct stored_header *header = (struct stored_header *)bytes;
    size_t size = header->size;
    shift_peers(header, rank - header->rank);
    header->size += sizeof names;
    header->pid = header->rank = rank;
    header->host_id = host;
    FILE *out = fopen(path, "w");
    bool is_written = out && fwrite(bytes, size, 1, out) && fwrite(&names, sizeof names, 1, out);
    return out && fclose(out) == 0 && is_written;
}

int main(int argc, char **argv)
{
    if (argc < 5)
        return message_usage("name a folder, the ranks in all and on a host, and the files");
    int ranks = (int)strtol(argv[2], NULL, 10), per_host = (int)strtol(argv[3], NULL, 10);
    for (int rank = 0; rank < ranks; rank++)
        if (!copy_as(argv[4 + rank % (argc - 4)], argv[1], rank, rank / per_host))
            return EXIT_FAILURE;
    return EXIT_SUCCESS;
}
