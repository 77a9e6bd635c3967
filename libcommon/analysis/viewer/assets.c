#include "libcommon/analysis/viewer/assets.h"

#include "libcommon/base/cli/installation.h"

static const struct {
    const char *suffix, *type;
} media_types[] = {
    {".html", "text/html;charset=utf-8"},
    {".js", "text/javascript;charset=utf-8"},
    {".css", "text/css;charset=utf-8"},
    {".svg", "image/svg+xml"},
};

const char *asset_media_type(const char *path)
{
    for (size_t i = 0; i < G_N_ELEMENTS(media_types); i++) {
        if (g_str_has_suffix(path, media_types[i].suffix))
            return media_types[i].type;
    }
    return NULL;
}

// `folder` is "" or ends with a slash.
static bool load_folder(GHashTable *assets, const char *top, const char *folder, GError **failure)
{
    g_autofree char *folder_path = g_build_filename(top, folder, NULL);
    g_autoptr(GDir) entries = g_dir_open(folder_path, 0, failure);
    for (const char *name; !*failure && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder_path, name, NULL);
        g_autofree char *subfolder = g_strconcat(folder, name, "/", NULL);
        char *text;
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            load_folder(assets, top, subfolder, failure);
        else if (asset_media_type(name) && g_file_get_contents(path, &text, NULL, failure))
            g_hash_table_insert(assets, g_strconcat(folder, name, NULL), text);
    }
    return !*failure;
}

GHashTable *assets_load(struct error *err)
{
    char page[PATH_MAX];
    if (!installation_find("share/hpclite/viewer/" ASSET_PAGE, page, err))
        return NULL;
    g_autofree char *top = g_path_get_dirname(page);
    g_autoptr(GHashTable) assets = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GError) failure = NULL;
    if (load_folder(assets, top, "", &failure))
        return g_steal_pointer(&assets);
    error_set(err, "cannot read the viewer: %s", failure->message);
    return NULL;
}
