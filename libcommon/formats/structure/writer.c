#include "libcommon/formats/structure/writer.h"

#include "libcommon/binary/binary.h"
#include "libcommon/formats/structure/format.h"

#include <inttypes.h>

#define MODULE_TAG_END "\" has-calls=\"0\" v=\"{}\">\n"
#define FILE_END "</LM>\n</HPCToolkitStructure>\n"

enum { FLUSH_SIZE = 1 << 16, NUMBER_SIZE = 20 };

// Indexes that link each scope to its children and its ranges, in their order.
struct links {
    uint32_t first_child, next_sibling, first_range;
};

struct structure_writer {
    const struct scope *scopes; // being added
    const struct scope_range *ranges;
    struct links *links;
    uint32_t *next_range;
    uint64_t last_id;
    const char *open_file;
    GHashTable *escaped; // by the address of the string
    FILE *stream;
    size_t used;
    char buffer[FLUSH_SIZE];
};

static bool is_writable(gunichar character)
{
    return character >= ' ' && character <= 0x10ffff && (character | 1) != 0xffff &&
           character >> 8 != ESCAPED_BYTE_BASE >> 8;
}

static char *escape(const char *text)
{
    GString *out = g_string_sized_new(strlen(text) + 16);
    while (*text) {
        const char *plain = text;
        while (*text >= ' ' && *text <= '~' && *text != '<' && *text != '>' && *text != '&' &&
               *text != '"')
            text++;
        g_string_append_len(out, plain, text - plain);
        if (!*text)
            break;
        gunichar character = (guchar)*text;
        if (character >= 0x80)
            character = g_utf8_get_char_validated(text, -1);
        if (!is_writable(character)) {
            g_string_append_unichar(out, ESCAPED_BYTE_BASE + (guchar)*text++);
            continue;
        }
        if (character == '<' || character == '>')
            g_string_append(out, character == '<' ? "&lt;" : "&gt;");
        else if (character == '&' || character == '"')
            g_string_append(out, character == '&' ? "&amp;" : "&quot;");
        else
            g_string_append_unichar(out, character);
        text = g_utf8_next_char(text);
    }
    return g_string_free(out, FALSE);
}

static void write_head(const struct structure_header *header, FILE *stream)
{
    const struct module_identity *identity = &header->identity;
    g_autofree char *id = build_id_text(identity);
    fprintf(stream,
            "<?xml version=\"1.0\"?>\n<!-- " HEADER_MARK " %d covers=%s debug=%s size=%" PRIu64
            " modified=%" PRId64 " id=%s",
            HEADER_VERSION, header->sampled_only ? "sampled" : "whole",
            debug_gap_words[header->debug_gap], identity->size,
            identity->build_id_size ? 0 : identity->modified_ns, id);
    g_autofree char *path = escape(header->path);
    fprintf(stream,
            " -->\n<HPCToolkitStructure i=\"0\" version=\"4.9\" n=\"\">\n"
            "<LM i=\"1\" n=\"%s" MODULE_TAG_END,
            path);
}

// Elements are many and short: through stdio they would take longer than the analysis.
static inline void put_bytes(struct structure_writer *out, const char *bytes, size_t size)
{
    if (size > FLUSH_SIZE - out->used) {
        fwrite(out->buffer, 1, out->used, out->stream);
        fwrite(bytes, 1, size, out->stream);
        out->used = 0;
        return;
    }
    memcpy(out->buffer + out->used, bytes, size);
    out->used += size;
}

static inline void put(struct structure_writer *out, const char *text)
{
    put_bytes(out, text, strlen(text));
}

static inline void put_number(struct structure_writer *out, uint64_t value, unsigned base)
{
    char digits[NUMBER_SIZE];
    size_t start = sizeof digits;
    do {
        digits[--start] = "0123456789abcdef"[value % base];
        value /= base;
    } while (value);
    put_bytes(out, digits + start, sizeof digits - start);
}

static void put_text(struct structure_writer *out, const char *attribute, const char *text)
{
    char *escaped = g_hash_table_lookup(out->escaped, text);
    if (!escaped) {
        escaped = escape(text);
        g_hash_table_insert(out->escaped, (char *)text, escaped);
    }
    put(out, attribute);
    put(out, "=\"");
    put(out, escaped);
    put(out, "\"");
}

static inline void open_element(struct structure_writer *out, const char *start)
{
    put(out, start);
    put(out, " i=\"");
    put_number(out, ++out->last_id, 10);
    put(out, "\"");
}

static void put_line_number(struct structure_writer *out, uint32_t line)
{
    put(out, " l=\"");
    put_number(out, line, 10);
    put(out, "\"");
}

static void put_range(struct structure_writer *out, uint64_t start, uint64_t end)
{
    put(out, "[0x");
    put_number(out, start, 16);
    put(out, "-0x");
    put_number(out, end, 16);
    put(out, ")");
}

static void open_alien(struct structure_writer *out, const struct scope *place, const char *name)
{
    open_element(out, "<A");
    put_line_number(out, place->line);
    put_text(out, " f", place->file);
    put_text(out, " n", name);
    put(out, " v=\"{}\">\n");
}

static void put_statement(struct structure_writer *out, uint32_t index)
{
    const struct scope *line = &out->scopes[index];
    bool elsewhere = line->file != out->scopes[line->parent].file;
    if (elsewhere)
        open_alien(out, line, "<inline>");
    open_element(out, "<S");
    put_line_number(out, line->line);
    put(out, " v=\"{");
    for (uint32_t i = out->links[index].first_range; i != NO_SCOPE; i = out->next_range[i]) {
        put_range(out, out->ranges[i].start, out->ranges[i].end);
        if (out->next_range[i] != NO_SCOPE)
            put(out, " ");
    }
    put(out, "}\"/>\n");
    if (elsewhere)
        put(out, "</A>\n");
}

static void open_scope(struct structure_writer *out, uint32_t index)
{
    const struct scope *scope = &out->scopes[index];
    switch (scope->kind) {
    case SCOPE_LINE:
        if (out->links[index].first_range != NO_SCOPE)
            put_statement(out, index);
        return;
    case SCOPE_INLINED:
        open_alien(out, &out->scopes[scope->parent], "");
        open_alien(out, scope, scope->name);
        return;
    case SCOPE_FUNCTION:
        open_element(out, "<P");
        put_text(out, " n", scope->name);
        if (scope->link_name)
            put_text(out, " ln", scope->link_name);
        put_line_number(out, scope->line);
        break;
    case SCOPE_LOOP:
        open_element(out, "<L");
        put_line_number(out, scope->line);
        put_text(out, " f", scope->file);
        break;
    }
    put(out, " v=\"{");
    put_range(out, scope->elf_addr, scope->elf_addr + 1);
    put(out, "}\">\n");
}

static void put_function(struct structure_writer *out, uint32_t function)
{
    static const char *const end_tags[] = {[SCOPE_FUNCTION] = "</P>\n",
                                           [SCOPE_LOOP] = "</L>\n",
                                           [SCOPE_LINE] = "",
                                           [SCOPE_INLINED] = "</A>\n</A>\n"};
    uint32_t at = function;
    for (;;) {
        open_scope(out, at);
        uint32_t next = out->links[at].first_child;
        while (next == NO_SCOPE) {
            const struct scope *scope = &out->scopes[at];
            put(out, end_tags[scope->kind]);
            if (at == function)
                return;
            next = out->links[at].next_sibling;
            at = scope->parent;
        }
        at = next;
    }
}

// Returns the first function.
static uint32_t link_scopes(struct structure_writer *out, uint32_t scope_count,
                            uint32_t range_count)
{
    out->links = g_new(struct links, scope_count + 1);
    memset(out->links, 0xff, scope_count * sizeof *out->links);
    out->next_range = g_new(uint32_t, range_count);
    uint32_t first_function = NO_SCOPE;
    for (uint32_t i = scope_count; i--;) {
        uint32_t parent = out->scopes[i].parent;
        uint32_t *first = parent == NO_SCOPE ? &first_function : &out->links[parent].first_child;
        out->links[i].next_sibling = *first;
        *first = i;
    }
    for (uint32_t i = range_count; i--;) {
        struct links *line = &out->links[out->ranges[i].scope];
        out->next_range[i] = line->first_range;
        line->first_range = i;
    }
    return first_function;
}

struct structure_writer *structure_writer_begin(const struct structure_header *header, FILE *stream)
{
    struct structure_writer *out = g_new0(struct structure_writer, 1);
    out->last_id = 1;
    out->escaped = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    out->stream = stream;
    write_head(header, stream);
    return out;
}

void structure_writer_add(struct structure_writer *out, const GArray *scopes, const GArray *ranges)
{
    out->scopes = (const struct scope *)scopes->data;
    out->ranges = (const struct scope_range *)ranges->data;
    uint32_t first_function = link_scopes(out, scopes->len, ranges->len);
    for (uint32_t i = first_function; i != NO_SCOPE; i = out->links[i].next_sibling) {
        if (out->scopes[i].file != out->open_file) {
            open_element(out, out->open_file ? "</F>\n<F" : "<F");
            out->open_file = out->scopes[i].file;
            put_text(out, " n", out->open_file);
            put(out, ">\n");
        }
        put_function(out, i);
    }
    g_free(out->links);
    g_free(out->next_range);
}

static void put_instruction(struct structure_writer *out, const char *mark, const char *value,
                            const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    g_autofree char *text = g_strdup_printf("<?%s %s %s?>\n", mark, value, escaped);
    put(out, text);
}

void structure_writer_await(struct structure_writer *out, const char *path)
{
    g_autofree char *modified = g_strdup_printf("%" PRId64, path_modified_ns(path));
    put_instruction(out, AWAITED_MARK, modified, path);
}

void structure_writer_checksum(struct structure_writer *out, const char *path, const char *md5)
{
    put_instruction(out, CHECKSUM_MARK, md5, path);
}

void structure_writer_end(struct structure_writer *out)
{
    put(out, out->open_file ? "</F>\n" FILE_END : FILE_END);
    fwrite(out->buffer, 1, out->used, out->stream);
    g_hash_table_unref(out->escaped);
    g_free(out);
}

bool structure_write_copy(const struct structure_header *header, const char *text, size_t size,
                          FILE *stream)
{
    size_t end_size = strlen(FILE_END);
    if (size < end_size || memcmp(text + size - end_size, FILE_END, end_size) != 0)
        return false;
    const char *body = memmem(text, size, MODULE_TAG_END, strlen(MODULE_TAG_END));
    if (!body)
        return false;
    body += strlen(MODULE_TAG_END);
    write_head(header, stream);
    fwrite(body, 1, text + size - body, stream);
    return true;
}
