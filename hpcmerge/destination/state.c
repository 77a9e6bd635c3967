#include "hpcmerge/destination/state.h"

#include "libcommon/base/containers/string_order.h"
#include "libcommon/base/io/output.h"
#include "libcommon/binary/binary.h"
#include "libcommon/binary/debuginfod.h"
#include "libcommon/formats/database/escape.h"
#include "libcommon/formats/database/layout.h"
#include "libcommon/formats/structure/catalog.h"

#include <fcntl.h>

enum { MAX_STATE_BYTES = 16 << 20 };

static void add_text(GChecksum *digest, const char *text)
{
    g_checksum_update(digest, (const guchar *)text, (gssize)strlen(text) + 1);
}

static void add_texts(GChecksum *digest, const GPtrArray *texts)
{
    for (guint i = 0; i < texts->len; i++)
        add_text(digest, texts->pdata[i]);
    add_text(digest, "");
}

// Folders are passed over: their times change with whatever is put in them. Of the mode it only
// counts whether we can read the file, so that a database can be shared with chmod.
static void add_file(GChecksum *digest, int folder_fd, const char *name)
{
    struct stat status;
    if (fstatat(folder_fd, name, &status, 0) != 0 || !S_ISREG(status.st_mode))
        return;
    bool is_readable = faccessat(folder_fd, name, R_OK, 0) == 0;
    int64_t facts[] = {status.st_size, file_modified_ns(&status), is_readable};
    add_text(digest, name);
    g_checksum_update(digest, (const guchar *)facts, sizeof facts);
}

// By names within the folder, so that it can be moved along with its database.
static void add_folder(GChecksum *digest, const char *path)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, string_order);
    AUTO_CLOSE int folder_fd = open(path, O_PATH | O_CLOEXEC);
    for (guint i = 0; i < names->len; i++)
        add_file(digest, folder_fd, names->pdata[i]);
}

char *state_of_inputs(const struct settings *settings, const struct inputs *inputs)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    g_autofree char *options =
        g_strdup_printf("%s %d%d%d%d %s", HPCLITE_VERSION, settings->spread, settings->extrema,
                        settings->no_traces, settings->no_source, settings->title ?: "\n");
    add_text(digest, options);
    add_text(digest, g_getenv(DEBUG_PATH_VARIABLE) ?: "");
    add_text(digest, g_getenv(DEBUGINFOD_VARIABLE) ?: "");
    add_texts(digest, settings->replacements);
    add_texts(digest, settings->programs);
    for (guint i = 0; i < settings->structure_files->len; i++)
        add_file(digest, AT_FDCWD, settings->structure_files->pdata[i]);
    for (guint i = 0; i < inputs->operands->len; i++)
        add_text(digest, basename(inputs->operands->pdata[i]));
    for (guint i = 0; i < inputs->folders->len; i++)
        add_folder(digest, inputs->folders->pdata[i]);
    return g_strdup(g_checksum_get_string(digest));
}

// `awaited` are escaped. The database's own files count, so a damaged one is made again.
static char *digest_of(const struct state *state, char **awaited, const char *database)
{
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA1);
    add_text(digest, state->of_inputs);
    for (guint i = 0; i < state->folders->len; i++) {
        g_autofree char *folder =
            g_build_filename(state->folders->pdata[i], STRUCTURE_FOLDER, NULL);
        add_folder(digest, folder);
    }
    for (char **line = awaited; *line; line++) {
        g_autofree char *path = name_unescape(*line);
        add_file(digest, AT_FDCWD, path);
    }
    static const char *const parts[] = {DB_META_FILE,  DB_PROFILE_FILE, DB_CCT_FILE,
                                        DB_TRACE_FILE, DB_COLUMNS_FILE, DB_RUN_FILE,
                                        DB_KEYED_FILE, DB_LOOP_FILE};
    AUTO_CLOSE int database_fd = open(database, O_PATH | O_CLOEXEC);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        add_file(digest, database_fd, parts[i]);
    return g_strdup(g_checksum_get_string(digest));
}

bool state_record(const struct state *state, const GPtrArray *awaited, const char *database,
                  struct error *err)
{
    g_autofree char *path = g_build_filename(database, STATE_FILE, NULL);
    AUTO(output_close) struct output out = {0};
    if (!output_open(&out, path, err))
        return false;
    if (awaited) {
        g_auto(GStrv) lines = g_new0(char *, awaited->len + 1);
        for (guint i = 0; i < awaited->len; i++)
            lines[i] = name_escape(awaited->pdata[i]);
        g_autofree char *digest = digest_of(state, lines, database);
        g_autofree char *paths = g_strjoinv("\n", lines);
        fprintf(out.stream, "%s\n%s\n", digest, paths);
    }
    return output_commit(&out, err);
}

bool state_is_current(const struct state *state, const char *database)
{
    g_autofree char *path = g_build_filename(database, STATE_FILE, NULL);
    AUTO(mapped_file_close) struct mapped_file file = {0};
    struct error ignored;
    if (!mapped_file_open(&file, path, &ignored) || file.size == 0 || file.size > MAX_STATE_BYTES)
        return false;
    g_autofree char *text = g_strndup((const char *)file.bytes, file.size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autofree char *digest = lines[0] ? digest_of(state, lines + 1, database) : NULL;
    return digest && strcmp(digest, lines[0]) == 0;
}
