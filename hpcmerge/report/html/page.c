// Every file of the viewer becomes a data: URL, and the profile is in base 64, so nothing from a
// database is ever parsed as markup.
#include "hpcmerge/report/html/page.h"

#include "hpcmerge/report/html/snapshot.h"
#include "libcommon/analysis/viewer/assets.h"

#define SNAPSHOT_MARK "<!-- snapshot -->"

// A module at a data: URL has no folder for its imports to be relative to. They become bare file
// names, which the import map resolves; so no two modules may have the same.
static char *data_url(const char *path, const char *text)
{
    g_autoptr(GRegex) import = g_regex_new("from \"[.]{1,2}/(?:[\\w.]+/)*", 0, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(import, text, -1, 0, "from \"", 0, NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)bare, strlen(bare));
    return g_strdup_printf("data:%s;base64,%s", asset_media_type(path), encoded);
}

static char *import_map(GHashTable *assets)
{
    g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(assets), (GCompareFunc)strcmp);
    GString *map = g_string_new("{\"imports\":{");
    for (const GList *path = paths; path; path = path->next) {
        if (!g_str_has_suffix(path->data, ".js"))
            continue;
        g_autofree char *name = g_path_get_basename(path->data);
        g_autofree char *url = data_url(path->data, g_hash_table_lookup(assets, path->data));
        g_string_append_printf(map, "\n\"%s\":\"%s\",", name, url);
    }
    g_string_truncate(map, map->len - 1);
    return g_string_free(g_string_append(map, "}}"), false);
}

static void write_policy_and_imports(GHashTable *assets, FILE *out)
{
    g_autofree char *map = import_map(assets);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    uint8_t digest[32];
    g_checksum_update(checksum, (const guchar *)map, -1);
    g_checksum_get_digest(checksum, digest, &(gsize){sizeof digest});
    g_autofree char *hash = g_base64_encode(digest, sizeof digest);
    fprintf(out,
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
            "script-src data: 'sha256-%s'; style-src data:; img-src data:; base-uri 'none'; "
            "form-action 'none'; require-trusted-types-for 'script'\" />\n"
            "<script type=\"importmap\">%s</script>\n",
            hash, map);
}

static void write_part(const struct snapshot_part *part, FILE *out)
{
    g_autofree char *text =
        g_base64_encode(g_bytes_get_data(part->bytes, NULL), g_bytes_get_size(part->bytes));
    fprintf(out, "<script type=\"application/zlib\" id=\"%s\">%s</script>\n", part->id, text);
}

static gboolean embed_asset(const GMatchInfo *match, GString *page, void *assets)
{
    g_autofree char *path = g_match_info_fetch(match, 0);
    const char *text = g_hash_table_lookup(assets, path);
    g_autofree char *url = text ? data_url(path, text) : NULL;
    g_string_append(page, url ? url : path);
    return false;
}

bool html_write(const struct report *report, FILE *out, struct error *err)
{
    g_autoptr(GHashTable) assets = assets_load(err);
    g_autoptr(GArray) parts = assets ? snapshot_take(report, err) : NULL;
    if (!parts)
        return false;
    g_autoptr(GRegex) address = g_regex_new("(?<=href=\"|src=\")[^\"]+", 0, 0, NULL);
    g_autofree char *page = g_regex_replace_eval(address, g_hash_table_lookup(assets, ASSET_PAGE),
                                                 -1, 0, 0, embed_asset, assets, NULL);
    const char *mark = page ? strstr(page, SNAPSHOT_MARK) : NULL;
    if (!mark)
        return error_set(err, "the viewer's " ASSET_PAGE " is damaged; install hpclite again");

    fwrite(page, 1, mark - page, out);
    write_policy_and_imports(assets, out);
    for (unsigned i = 0; i < parts->len; i++)
        write_part(&g_array_index(parts, struct snapshot_part, i), out);
    fputs(mark + strlen(SNAPSHOT_MARK), out);
    return true;
}
