#include "libcommon/formats/structure/reader.h"

#include "libcommon/base/io/mapped_file.h"
#include "libcommon/formats/structure/format.h"
#include "libcommon/formats/structure/skim.h"

#include <expat.h>
#include <stdlib.h>

enum { CHUNK_SIZE = 1 << 16, MAX_CHUNK_SIZE = 1 << 28 };

// An open element inside LM.
struct frame {
    uint32_t scope; // the innermost one that it is in, or NO_SCOPE
    const char *file;
    bool is_call_site; // an outer A, whose line becomes a scope only if an inner A follows
    uint32_t line;
};

struct reader {
    XML_Parser parser;
    struct structure *structure;
    GArray *frames;
    bool header_only, done, failed;
    struct error *err;
};

static void stop(struct reader *in)
{
    in->done = true;
    XML_StopParser(in->parser, XML_FALSE);
}

static void refuse(struct reader *in, const char *cause)
{
    if (in->done)
        return;
    in->failed = true;
    G_GNUC_BEGIN_IGNORE_DEPRECATIONS // Only the newest Expat has its successor.
        unsigned long line = XML_GetCurrentLineNumber(in->parser);
    G_GNUC_END_IGNORE_DEPRECATIONS
    error_set(in->err, "line %lu: %s", line, cause);
    stop(in);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (attributes[0][0] == name[0] && strcmp(attributes[0], name) == 0)
            return attributes[1];
    return "";
}

// The attribute with its escaped bytes restored, or `otherwise` if it is empty.
static const char *text_of(struct reader *in, const char **attributes, const char *name,
                           const char *otherwise)
{
    const char *text = attribute(attributes, name);
    if (!strchr(text, '\xef'))
        return *text ? structure_intern(in->structure, text) : otherwise;
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (character > ESCAPED_BYTE_BASE && character <= ESCAPED_BYTE_BASE + 0xff)
            g_string_append_c(bytes, (char)(character - ESCAPED_BYTE_BASE));
        else
            g_string_append_unichar(bytes, character);
    }
    return structure_intern(in->structure, bytes->str);
}

// Reads the next "[0x10-0x18)" and moves past it.
static bool next_range(struct reader *in, const char **text, uint64_t *start, uint64_t *end)
{
    const char *open = strchr(*text, '[');
    if (!open)
        return false;
    char *rest;
    *start = strtoull(open + 1, &rest, 16);
    bool has_dash = *rest == '-';
    *end = has_dash ? strtoull(rest + 1, &rest, 16) : 0;
    *text = rest;
    if (has_dash && *rest == ')')
        return true;
    refuse(in, "an address range is malformed");
    return false;
}

static void read_statement(struct reader *in, const struct frame *frame, const char *ranges)
{
    struct scope line = {
        .kind = SCOPE_LINE, .parent = frame->scope, .line = frame->line, .file = frame->file};
    uint32_t index = structure_add_scope(in->structure, &line);
    for (uint64_t start, end; next_range(in, &ranges, &start, &end);)
        structure_add_range(in->structure, start, end, index);
}

static uint32_t read_scope(struct reader *in, enum scope_kind kind, const struct frame *frame,
                           const char **attributes)
{
    struct scope scope = {
        .kind = kind, .parent = frame->scope, .line = frame->line, .file = frame->file};
    if (kind != SCOPE_LOOP)
        scope.name = text_of(in, attributes, "n", "<unknown procedure>");
    if (kind == SCOPE_FUNCTION)
        scope.link_name = text_of(in, attributes, "ln", NULL);
    const char *ranges = attribute(attributes, "v");
    uint64_t end;
    if (kind != SCOPE_INLINED && !next_range(in, &ranges, &scope.elf_addr, &end))
        refuse(in, "a function or loop has no address");
    return structure_add_scope(in->structure, &scope);
}

static struct frame read_element(struct reader *in, char tag, const struct frame *outer,
                                 const char **attributes)
{
    struct frame frame = {
        .scope = outer->scope,
        .file = text_of(in, attributes, tag == 'F' ? "n" : "f", outer->file),
        .line = (uint32_t)strtoul(attribute(attributes, "l"), NULL, 10),
    };
    if (!frame.file) {
        refuse(in, "code belongs to no source file");
    } else if ((tag == 'F' || tag == 'P') != (outer->scope == NO_SCOPE)) {
        refuse(in, "files hold functions, and only functions hold loops and lines");
    } else if (tag == 'P' || tag == 'L') {
        frame.scope = read_scope(in, tag == 'P' ? SCOPE_FUNCTION : SCOPE_LOOP, &frame, attributes);
    } else if (tag == 'S' || tag == 'C') {
        read_statement(in, &frame, attribute(attributes, "v"));
    } else if (tag == 'A' && outer->is_call_site) {
        struct scope site = {
            .kind = SCOPE_LINE, .parent = outer->scope, .line = outer->line, .file = outer->file};
        frame.scope = structure_add_scope(in->structure, &site);
        frame.scope = read_scope(in, SCOPE_INLINED, &frame, attributes);
    } else {
        frame.is_call_site = tag == 'A';
    }
    return frame;
}

static void on_start(void *context, const char *tag, const char **attributes)
{
    struct reader *in = context;
    struct frame frame = {.scope = NO_SCOPE};
    if (in->done || (in->frames->len == 0 && strcmp(tag, "HPCToolkitStructure") == 0))
        return;
    if (in->frames->len == 0 && strcmp(tag, "LM") == 0) {
        in->structure->header.path = g_strdup(text_of(in, attributes, "n", ""));
        if (in->header_only)
            stop(in);
    } else if (in->frames->len == 0 || tag[1] || !strchr("FPLASC", tag[0])) {
        refuse(in, "this element does not belong in a structure file");
    } else if (in->frames->len > STRUCTURE_MAX_DEPTH) {
        refuse(in, "elements are nested more than 100000 deep");
    } else {
        struct frame *outer = &g_array_index(in->frames, struct frame, in->frames->len - 1);
        frame = read_element(in, tag[0], outer, attributes);
    }
    g_array_append_val(in->frames, frame);
}

static void on_end(void *context, G_GNUC_UNUSED const char *tag)
{
    struct reader *in = context;
    if (in->frames->len > 1)
        g_array_set_size(in->frames, in->frames->len - 1);
    else if (in->frames->len == 1)
        stop(in);
}

static const char *field(const char *comment, const char *key)
{
    const char *found = strstr(comment, key);
    return found ? found + strlen(key) : "";
}

static void on_comment(void *context, const char *comment)
{
    struct reader *in = context;
    if (in->frames->len || !g_str_has_prefix(comment, " " HEADER_MARK " "))
        return;
    if (strtol(field(comment, HEADER_MARK), NULL, 10) > HEADER_VERSION)
        refuse(in, "it was written by a later release of hpclite");
    struct module_identity identity = {
        .size = strtoull(field(comment, " size="), NULL, 10),
        .modified_ns = strtoll(field(comment, " modified="), NULL, 10),
    };
    for (const char *hex = field(comment, " id=");
         identity.build_id_size < BUILD_ID_MAX && g_ascii_isxdigit(hex[0]) &&
         g_ascii_isxdigit(hex[1]);
         hex += 2)
        identity.build_id[identity.build_id_size++] =
            g_ascii_xdigit_value(hex[0]) << 4 | g_ascii_xdigit_value(hex[1]);
    in->structure->header.identity = identity;
    in->structure->header.sampled_only = !g_str_has_prefix(field(comment, " covers="), "whole");
    for (enum debug_gap gap = 0; gap < DEBUG_GAP_COUNT; gap++)
        if (g_str_has_prefix(field(comment, " debug="), debug_gap_words[gap]))
            in->structure->header.debug_gap = gap;
}

static void on_instruction(void *context, const char *target, const char *text)
{
    struct reader *in = context;
    const char *space = strchr(text, ' ');
    g_autofree char *spelled = space ? g_uri_unescape_string(space + 1, NULL) : NULL;
    const char *path = structure_intern(in->structure, spelled);
    if (path && strcmp(target, AWAITED_MARK) == 0) {
        struct awaited_file file = {path, strtoll(text, NULL, 10)};
        g_array_append_val(in->structure->awaited, file);
    } else if (path && strcmp(target, CHECKSUM_MARK) == 0) {
        g_hash_table_insert(in->structure->checksums, (char *)path,
                            g_string_chunk_insert_len(in->structure->strings, text, space - text));
    }
}

// Entities can multiply without bound, and Expat guards against that only since release 2.4.
static void on_other_markup(void *context, const char *text, int length)
{
    if (length == strlen("<!ENTITY") && memcmp(text, "<!ENTITY", length) == 0)
        refuse(context, "it declares an entity");
}

// Expat reads a tag that is not yet whole from its start again, so the chunks grow with it.
static void feed(struct reader *in, const char *bytes, size_t size)
{
    for (size_t offset = 0, chunk = CHUNK_SIZE; !in->done;) {
        size_t count = MIN(size - offset, chunk);
        bool last = offset + count == size;
        guint scope_count = in->structure->scopes->len;
        if (XML_Parse(in->parser, size ? bytes + offset : "", (int)count, last) != XML_STATUS_OK)
            refuse(in, XML_ErrorString(XML_GetErrorCode(in->parser)));
        else if (last)
            refuse(in, "it describes no binary");
        offset += count;
        chunk =
            in->structure->scopes->len > scope_count ? CHUNK_SIZE : MIN(2 * chunk, MAX_CHUNK_SIZE);
    }
}

static struct structure *parse(const char *bytes, size_t size, bool header_only, struct error *err)
{
    OWNED(structure) structure = structure_new(&(struct structure_header){0});
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(struct frame));
    struct reader in = {.parser = XML_ParserCreate(NULL),
                        .structure = structure,
                        .frames = frames,
                        .header_only = header_only,
                        .err = err};
    XML_SetUserData(in.parser, &in);
    XML_SetElementHandler(in.parser, on_start, on_end);
    XML_SetCommentHandler(in.parser, on_comment);
    XML_SetProcessingInstructionHandler(in.parser, on_instruction);
    XML_SetDefaultHandler(in.parser, on_other_markup);
    feed(&in, bytes, size);
    XML_ParserFree(in.parser);
    if (in.failed)
        return NULL;
    structure_finish(structure);
    return g_steal_pointer(&structure);
}

struct structure *structure_parse(const void *bytes, size_t size, struct error *err)
{
    return parse(bytes, size, false, err);
}

static struct structure *parse_file(const char *path, bool header_only, struct error *err)
{
    AUTO(mapped_file_close) struct mapped_file file = {0};
    if (!mapped_file_open(&file, path, err))
        return NULL;
    struct structure *structure = parse((const char *)file.bytes, file.size, header_only, err);
    if (!structure)
        error_add_context(err, "%s is not a valid structure file", path);
    return structure;
}

struct structure *structure_read(const char *path, struct error *err)
{
    return parse_file(path, false, err);
}

struct structure *structure_read_around(const char *path, const uint64_t *elf_addrs, size_t count,
                                        struct error *err)
{
    AUTO(mapped_file_close) struct mapped_file file = {0};
    if (!mapped_file_open(&file, path, err) || file.size == 0)
        return structure_read(path, err);
    g_autoptr(GString) text = structure_skim((const char *)file.bytes, file.size, elf_addrs, count);
    // An error names a line of the whole file.
    return structure_parse(text->str, text->len, err) ?: structure_read(path, err);
}

bool structure_read_header(const char *path, struct structure_header *header, struct error *err)
{
    OWNED(structure) structure = parse_file(path, true, err);
    if (!structure)
        return false;
    *header = structure->header;
    structure->header.path = NULL;
    return true;
}
