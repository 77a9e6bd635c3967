#include "hpctraceserver/protocol/session.h"

#include "hpctraceserver/engine/records.h"
#include "hpctraceserver/protocol/experiment.h"
#include "hpctraceserver/protocol/roster.h"
#include "hpctraceserver/protocol/wire.h"
#include "libcommon/messages/message.h"
#include "libcommon/primitives/cursor.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/stat.h>

enum { PROTOCOL_VERSION = 0x00010001 };
// A large view is made in parts. That bounds memory, and a slow client never holds the engine.
enum { RECORDS_PER_BATCH = 1 << 20 };

enum stage { NOTHING_OPEN, DATABASE_OPEN, TIMES_KNOWN };

struct session {
    const struct session_setup *setup;
    FILE *in, *out;
    GByteArray *fields;
    enum stage stage;
    size_t database;
    const struct served *served;
    struct line_id *roster;
    uint32_t *lines, line_count; // those that pass the filter
    int64_t origin;              // what the times in DATA count from
};

// The cursor lives until the next call.
static bool receive(struct session *session, size_t size, struct cursor *fields, struct error *err)
{
    g_byte_array_set_size(session->fields, size + 1);
    session->fields->data[size] = '\0';
    *fields = cursor_over(session->fields->data, size);
    return fread(session->fields->data, 1, size, session->in) == size ||
           error_set(err, feof(session->in) ? "its request is cut short" : "it stalled");
}

static bool is_same_folder(const char *left, const char *right)
{
    struct stat a, b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool find_database(struct session *session, const char *path, struct error *err)
{
    // Java clients send the low byte of each character.
    g_autofree char *widened = g_convert(path, -1, "UTF-8", "ISO-8859-1", NULL, NULL, NULL);
    struct engine *engine = session->setup->engine;
    for (size_t i = 0; i < engine_database_count(engine); i++) {
        const struct served *served = engine_database(engine, i);
        if (is_same_folder(served->path, path) ||
            (widened && is_same_folder(served->path, widened))) {
            session->database = i;
            session->served = served;
            return served->timeline->line_count > 0 || error_set(err, "it has no traces");
        }
    }
    return error_set(err, "only the databases on the command line are served");
}

static void apply_filter(struct session *session, const struct line_filter *filter)
{
    session->line_count = roster_filter(session->roster, session->served->timeline->line_count,
                                        filter, session->lines);
}

static void describe_database(struct session *session, GBytes *experiment)
{
    const struct session_setup *setup = session->setup;
    uint32_t count = session->served->timeline->line_count;
    g_free(session->roster);
    session->roster = roster_new(session->served);
    session->lines = g_renew(uint32_t, session->lines, count);
    if (setup->offer_experiment)
        setup->offer_experiment(session->database, experiment, setup->closure);

    wire_put(session->out, TAG_DBOK, 4);
    wire_put(session->out, setup->xml_port, 4);
    wire_put(session->out, count, 4);
    wire_put(session->out, setup->compress, 4);
    for (uint32_t i = 0; i < count; i++) {
        wire_put(session->out, session->roster[i].process, 4);
        wire_put(session->out, session->roster[i].thread, 2);
    }
    if (!setup->offer_experiment)
        wire_put_experiment(session->out, experiment);
}

static bool answer_open(struct session *session, struct cursor *fields, struct error *err)
{
    uint32_t version = cursor_be32(fields);
    int16_t length = cursor_be16(fields);
    if (length < 0)
        return error_set(err, "the path in its OPEN has a negative length");
    if (!receive(session, length, fields, err))
        return false;
    if (version != PROTOCOL_VERSION)
        message_warn("a client speaks version %#x of the protocol, not %#x", version,
                     PROTOCOL_VERSION);

    const char *path = (const char *)fields->bytes;
    g_autoptr(GBytes) experiment =
        find_database(session, path, err) ? experiment_compress(session->served, err) : NULL;
    session->stage = experiment ? DATABASE_OPEN : NOTHING_OPEN;
    if (experiment) {
        describe_database(session, experiment);
    } else {
        message_warn("a client cannot open '%.1000s': %s", path, err->text);
        wire_put(session->out, TAG_NODB, 4);
        wire_put(session->out, 0, 4);
    }
    return true;
}

static bool answer_info(struct session *session, struct cursor *fields,
                        G_GNUC_UNUSED struct error *err)
{
    session->origin = cursor_be64(fields);
    session->stage = TIMES_KNOWN;
    apply_filter(session, &(struct line_filter){0});
    return true;
}

static struct id_range read_range(struct cursor *fields)
{
    struct id_range range;
    range.min = cursor_be32(fields);
    range.max = cursor_be32(fields);
    range.stride = cursor_be32(fields);
    return range;
}

static bool answer_filter(struct session *session, struct cursor *fields, struct error *err)
{
    cursor_u8(fields);
    bool exclude = cursor_u8(fields);
    uint16_t count = cursor_be16(fields);
    if (count > MAX_FILTER_PATTERNS)
        return error_set(err, "its filter has more than %d patterns", MAX_FILTER_PATTERNS);
    if (!receive(session, count * 6 * sizeof(int32_t), fields, err))
        return false;
    g_autofree struct line_pattern *patterns = g_new(struct line_pattern, count);
    for (uint16_t i = 0; i < count; i++) {
        patterns[i].process = read_range(fields);
        patterns[i].thread = read_range(fields);
    }
    apply_filter(session, &(struct line_filter){patterns, count, exclude});
    return true;
}

static bool send_batch(struct session *session, const struct engine_view *batch, uint32_t first_row,
                       struct error *err)
{
    g_autoptr(GPtrArray) rows =
        engine_encode(session->setup->engine, batch, session->setup->compress);
    for (uint32_t i = 0; i < rows->len && !ferror(session->out); i++) {
        const struct trace_result *row = g_bytes_get_data(rows->pdata[i], NULL);
        if (row->record_count == 0)
            return error_set(err,
                             "a line that it asked for is longer than the run, or than %d days",
                             MAX_LINE_DAYS);
        wire_put(session->out, first_row + i, 4);
        wire_put(session->out, row->record_count, 4);
        wire_put(session->out, row->first_time, 8);
        wire_put(session->out, row->last_time, 8);
        wire_put(session->out, row->payload_size, 4);
        fwrite(row->payload, 1, row->payload_size, session->out);
    }
    return true;
}

static bool send_view(struct session *session, const struct engine_view *view, struct error *err)
{
    const struct served *served = session->served;
    wire_put(session->out, TAG_HERE, 4);
    for (uint32_t row = 0; row < view->row_count && !ferror(session->out);) {
        struct engine_view batch = *view;
        uint32_t first_row = row;
        for (uint64_t records = 0; row < view->row_count && records < RECORDS_PER_BATCH; row++)
            records += records_bound(served->db, served->timeline->lines[view->lines[row]].trace,
                                     view->width);
        batch.lines += first_row;
        batch.row_count = row - first_row;
        if (!send_batch(session, &batch, first_row, err))
            return false;
    }
    return true;
}

static bool answer_data(struct session *session, struct cursor *fields, struct error *err)
{
    int32_t first = cursor_be32(fields), end = cursor_be32(fields);
    int64_t from = cursor_be64(fields), to = cursor_be64(fields);
    int32_t height = cursor_be32(fields), width = cursor_be32(fields);
    if (first < 0 || first > end || (uint32_t)end > session->line_count)
        return error_set(err, "it asked for traces %d to %d of %u", first, end,
                         session->line_count);
    if (__builtin_add_overflow(from, session->origin, &from) ||
        __builtin_add_overflow(to, session->origin, &to) || from < 0 || from > to)
        return error_set(err, "it asked for an impossible range of time");
    if (height < 0 || width < 0 || width > MAX_PROTOCOL_WIDTH)
        return error_set(err, "it asked for %d x %d pixels; the widest view has %d", width, height,
                         MAX_PROTOCOL_WIDTH);

    uint32_t row_count = MIN(end - first, height);
    g_autofree uint32_t *lines = g_new0(uint32_t, row_count);
    for (uint64_t row = 0; row < row_count; row++)
        lines[row] = session->lines[first + row * (end - first) / row_count];
    struct engine_view view = {session->database, lines, row_count, width, from, to};
    return send_view(session, &view, err);
}

static const struct request {
    enum wire_tag tag;
    enum stage earliest;
    size_t field_bytes; // those that every such request has
    bool (*answer)(struct session *session, struct cursor *fields, struct error *err);
} requests[] = {
    {TAG_OPEN, NOTHING_OPEN, 6, answer_open},
    {TAG_INFO, DATABASE_OPEN, 20, answer_info},
    {TAG_FLTR, TIMES_KNOWN, 4, answer_filter},
    {TAG_DATA, TIMES_KNOWN, 32, answer_data},
};

static bool answer(struct session *session, uint32_t tag, struct error *err)
{
    for (const struct request *request = requests; request < requests + G_N_ELEMENTS(requests);
         request++) {
        if (request->tag != tag)
            continue;
        if (session->stage < request->earliest)
            return error_set(err, "it left out %s",
                             session->stage == NOTHING_OPEN ? "OPEN" : "INFO");
        struct cursor fields;
        if (!receive(session, request->field_bytes, &fields, err) ||
            !request->answer(session, &fields, err))
            return false;
        return (!ferror(session->out) && fflush(session->out) == 0) ||
               error_set(err, "it did not take its reply");
    }
    return error_set(err, "it sent the unknown tag 0x%08x", tag);
}

// A user may look at a picture for any length of time.
static bool await_request(struct session *session)
{
    // After a request without a reply, a client may hold the next back until it is acknowledged.
    setsockopt(fileno(session->in), IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
    int byte;
    do {
        clearerr(session->in);
        byte = getc(session->in);
    } while (ferror(session->in) && errno == EAGAIN && session->stage != NOTHING_OPEN);
    return ungetc(byte, session->in) != EOF;
}

static enum session_end converse(struct session *session, struct error *err)
{
    while (await_request(session)) {
        struct cursor fields;
        if (!receive(session, 4, &fields, err))
            return SESSION_DROPPED;
        uint32_t tag = cursor_be32(&fields);
        if (tag == TAG_DONE)
            return SESSION_DONE;
        if (!answer(session, tag, err))
            return SESSION_DROPPED;
    }
    return SESSION_LEFT;
}

enum session_end session_run(const struct session_setup *setup, FILE *in, FILE *out,
                             struct error *err)
{
    struct session session = {.setup = setup, .in = in, .out = out, .fields = g_byte_array_new()};
    enum session_end end = converse(&session, err);
    g_byte_array_unref(session.fields);
    g_free(session.roster);
    g_free(session.lines);
    return end;
}
