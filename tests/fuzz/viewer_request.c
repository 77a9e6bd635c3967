// A request to the viewer's server, against the database "db" that the seeds leave here. The lines
// are the Host header, the path, and then a NAME=VALUE each.
#include "hpctraceserver/http/guard.h"
#include "hpctraceserver/http/site.h"
#include "tests/fuzz/fuzz.h"

static const struct guard guard = {"0123456789abcdef0123456789abcdef"};

static struct site *open_site(void)
{
    struct error err;
    struct engine *engine = engine_start(1);
    if (!engine_open(engine, "db", &err))
        abort();
    return site_new(engine, g_hash_table_new(g_str_hash, g_str_equal));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static struct site *site;
    site = site ? site : open_site();
    g_autofree char *text = g_strndup((const char *)bytes, size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    if (g_strv_length(lines) < 2 || !guard_accepts_host(lines[0]))
        return 0;
    const char *path = guard_strip_token(&guard, lines[1]);
    if (!path || !*path)
        return 0;

    g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **line = lines + 2; *line; line++) {
        char *value = *line;
        char *name = strsep(&value, "=");
        g_hash_table_insert(parameters, name, value);
    }
    g_bytes_unref(site_answer(site, &(struct request){path, parameters}).body);
    return 0;
}
