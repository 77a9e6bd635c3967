#include "hpcstruct-lite/common/findings.h"

#include "hpcstruct-lite/common/outline.h"

struct findings *findings_new(const char *path, struct source_identity times)
{
    struct findings *findings = g_new(struct findings, 1);
    *findings = (struct findings){.strings = g_string_chunk_new(16384),
                                  .awaited = g_hash_table_new(NULL, NULL),
                                  .checksums = g_hash_table_new(NULL, NULL),
                                  .times = times,
                                  .outlines = outlines_new()};
    g_mutex_init(&findings->lock);
    findings->no_file = findings_adopt(findings, g_strdup_printf("[%s]", basename(path)));
    return findings;
}

void findings_free(struct findings *findings)
{
    g_string_chunk_free(findings->strings);
    g_free(findings->trouble);
    g_hash_table_unref(findings->awaited);
    g_hash_table_unref(findings->checksums);
    outlines_free(findings->outlines);
    g_mutex_clear(&findings->lock);
    g_free(findings);
}

const char *findings_intern(struct findings *findings, const char *text)
{
    HOLD(&findings->lock);
    return text ? g_string_chunk_insert_const(findings->strings, text) : NULL;
}

const char *findings_adopt(struct findings *findings, char *text)
{
    const char *interned = findings_intern(findings, text);
    g_free(text);
    return interned;
}

void findings_note_trouble(struct findings *findings, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *trouble = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    HOLD(&findings->lock);
    if (findings->trouble && strcmp(findings->trouble, trouble) <= 0)
        return;
    g_free(findings->trouble);
    findings->trouble = g_steal_pointer(&trouble);
}

void findings_await(struct findings *findings, const char *path)
{
    HOLD(&findings->lock);
    g_hash_table_add(findings->awaited, g_string_chunk_insert_const(findings->strings, path));
}

void findings_note_checksum(struct findings *findings, const char *path, const char *md5)
{
    HOLD(&findings->lock);
    struct source_identity known = {.md5 = g_hash_table_lookup(findings->checksums, path)};
    source_identity_join(&known, source_identity_by_checksum(md5));
    g_hash_table_insert(findings->checksums, (char *)path,
                        g_string_chunk_insert_const(findings->strings, known.md5));
}

struct source_identity findings_source_identity(struct findings *findings, const char *path)
{
    HOLD(&findings->lock);
    const char *md5 = g_hash_table_lookup(findings->checksums, path);
    return md5 ? source_identity_by_checksum(md5) : findings->times;
}

void findings_note_input(struct findings *findings, const char *path)
{
    struct audience readers = {0};
    audience_narrow(&readers, path);
    HOLD(&findings->lock);
    audience_intersect(&findings->audience, readers);
}
