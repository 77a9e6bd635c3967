#include "hpcmerge/common/inputs.h"

#include "hpcmerge/common/pack.h"
#include "libcommon/base/containers/key_table.h"
#include "libcommon/base/containers/string_order.h"
#include "libcommon/binary/binary.h"
#include "libcommon/formats/database/locate.h"
#include "libcommon/formats/measurement/hpctoolkit/hpctoolkit.h"
#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/messages/message.h"
#include "libcommon/mpi/ranks.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { COST_OF_OPENING = 16 << 10 }; // in bytes read

static struct inputs *inputs_new(void)
{
    struct inputs *inputs = g_new0(struct inputs, 1);
    inputs->operands = g_ptr_array_new_with_free_func(g_free);
    inputs->folders = g_ptr_array_new_with_free_func(g_free);
    inputs->files = g_array_new(FALSE, FALSE, sizeof(struct input_file));
    inputs->strings = g_string_chunk_new(1 << 16);
    return inputs;
}

void inputs_free(struct inputs *inputs)
{
    if (!inputs)
        return;
    g_ptr_array_unref(inputs->operands);
    g_ptr_array_unref(inputs->folders);
    g_free(inputs->folder_of_operand);
    g_array_unref(inputs->files);
    g_string_chunk_free(inputs->strings);
    g_free(inputs);
}

static uint32_t folder_of(struct inputs *inputs, const char *operand)
{
    char *folder =
        g_file_test(operand, G_FILE_TEST_IS_DIR) ? g_strdup(operand) : g_path_get_dirname(operand);
    for (uint32_t i = inputs->folders->len; i--;) {
        if (strcmp(folder, inputs->folders->pdata[i]) == 0) {
            g_free(folder);
            return i;
        }
    }
    g_ptr_array_add(inputs->folders, folder);
    return inputs->folders->len - 1;
}

static bool is_new_file(struct key_table *seen, const struct stat *status)
{
    uint32_t known = seen->count;
    struct key key = {(uint32_t)status->st_dev, (uint32_t)(status->st_dev >> 32), status->st_ino};
    return key_table_add(seen, key) == known;
}

// HPCToolkit's databases before version 4 are a folder with this file.
static bool is_older_database(const char *operand)
{
    g_autofree char *inside = g_build_filename(operand, "experiment.xml", NULL);
    return g_file_test(inside, G_FILE_TEST_EXISTS) || g_str_has_suffix(operand, "/experiment.xml");
}

static bool add_operand(struct inputs *inputs, guint number, struct key_table *seen,
                        struct error *err)
{
    const char *operand = inputs->operands->pdata[number];
    g_autoptr(GPtrArray) paths = measurement_list_files(operand, err);
    if (!paths)
        return false;
    if (paths->len == 0 && database_is_at(operand))
        return error_set(err, "%s is a database already; hpcreport prints it", operand);
    if ((paths->len == 0 || g_str_has_suffix(operand, ".xml")) && is_older_database(operand))
        return error_set(
            err,
            "%s is a database in HPCToolkit's older format (experiment.xml), and only version 4 "
            "(meta.db) can be read; give the measurements that it was made from",
            operand);
    if (paths->len == 0 && inputs->operands->len > 1)
        message_warn("%s holds no measurements", operand);
    uint32_t folder = inputs->folder_of_operand[number] = folder_of(inputs, operand);
    audience_narrow(&inputs->audience, inputs->folders->pdata[folder]);
    bool has_trace_files = paths->len && hpctoolkit_trace_size(paths->pdata[0]);
    for (guint i = 0; i < paths->len; i++) {
        struct stat status = {0};
        bool exists = lstat(paths->pdata[i], &status) == 0;
        if (S_ISLNK(status.st_mode)) {
            audience_narrow(&inputs->audience, paths->pdata[i]);
            exists = stat(paths->pdata[i], &status) == 0;
        }
        if (exists && !is_new_file(seen, &status))
            continue;
        if (exists)
            audience_narrow_by_entry(&inputs->audience, paths->pdata[i], &status);
        struct input_file file = {g_string_chunk_insert(inputs->strings, paths->pdata[i]), folder,
                                  (uint64_t)status.st_size};
        file.size += has_trace_files ? hpctoolkit_trace_size(file.path) : 0;
        g_array_append_val(inputs->files, file);
        inputs->last_change_ns = MAX(inputs->last_change_ns, file_modified_ns(&status));
    }
    return true;
}

static bool add_operands(struct inputs *inputs, const GPtrArray *operands, struct error *err)
{
    for (guint i = 0; i < operands->len; i++) {
        char *absolute = realpath(operands->pdata[i], NULL);
        if (!absolute)
            return error_from_errno(err, "cannot open %s", (const char *)operands->pdata[i]);
        g_ptr_array_add(inputs->operands, absolute);
    }
    g_ptr_array_sort(inputs->operands, string_order);
    inputs->folder_of_operand = g_new(uint32_t, operands->len);
    AUTO(key_table_clear) struct key_table seen = {0};
    for (guint i = 0; i < inputs->operands->len; i++)
        if (!add_operand(inputs, i, &seen, err))
            return false;
    return inputs->files->len > 0 ||
           error_set(err, "no measurements in %s; name a directory that hpcrun has written",
                     operands->len == 1 ? (const char *)operands->pdata[0] : "any of the inputs");
}

struct inputs *inputs_list(const GPtrArray *operands, struct error *err)
{
    OWNED(inputs) inputs = inputs_new();
    return add_operands(inputs, operands, err) ? g_steal_pointer(&inputs) : NULL;
}

static void send_share(const struct inputs *inputs, int rank, uint32_t first, uint32_t end)
{
    g_autoptr(GString) message = g_string_new(NULL);
    pack_count(message, first);
    for (uint32_t i = first; i < end; i++) {
        pack_bytes(message, inputs_file(inputs, i), sizeof(struct input_file));
        pack_string(message, inputs_file(inputs, i)->path);
    }
    ranks_send(rank, message->str, message->len);
}

static struct inputs *receive_share(void)
{
    struct inputs *inputs = inputs_new();
    g_autoptr(GBytes) message = ranks_receive(0);
    struct cursor in = unpack_start(message);
    inputs->first_file = (uint32_t)cursor_u64(&in);
    for (struct input_file file; cursor_left(&in); inputs->share++) {
        unpack_bytes(&in, &file, sizeof file);
        file.path = g_string_chunk_insert(inputs->strings, cursor_string(&in));
        g_array_append_val(inputs->files, file);
    }
    return inputs;
}

static void send_shares(struct inputs *inputs)
{
    uint64_t total = 0, given = 0;
    for (uint32_t i = 0; i < inputs->files->len; i++)
        total += inputs_file(inputs, i)->size + COST_OF_OPENING;
    uint32_t end = 0;
    for (int rank = 0; rank < ranks_count(); rank++) {
        uint32_t first = end;
        while (end < inputs->files->len && given < total / ranks_count() * (rank + 1))
            given += inputs_file(inputs, end++)->size + COST_OF_OPENING;
        if (rank == ranks_count() - 1)
            end = inputs->files->len;
        if (rank == 0)
            inputs->share = end;
        else
            send_share(inputs, rank, first, end);
    }
}

void inputs_share_out(struct inputs **inputs)
{
    if (ranks_self() == 0)
        send_shares(*inputs);
    else
        *inputs = receive_share();
}
