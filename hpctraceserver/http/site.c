#include "hpctraceserver/http/site.h"

#include "hpctraceserver/http/routes.h"
#include "libcommon/analysis/viewer/assets.h"
#include "libcommon/analysis/viewer/packing.h"

#include <microhttpd.h>

enum { KEPT_ANALYSES = 3 }; // for each database, so that going back and forth costs nothing

struct kept_analysis {
    char *scope;
    struct analysis *analysis;
};

struct database_cache {
    struct run_model *model;
    GMutex lock;                              // over the analyses, while any is in use
    struct kept_analysis kept[KEPT_ANALYSES]; // the latest first
};

struct site {
    struct engine *engine;
    GHashTable *assets;
    struct database_cache *caches; // by database
};

struct site *site_new(struct engine *engine, GHashTable *assets)
{
    struct site *site = g_new(struct site, 1);
    *site =
        (struct site){engine, assets, g_new0(struct database_cache, engine_database_count(engine))};
    for (size_t i = 0; i < engine_database_count(engine); i++) {
        const struct served *served = engine_database(engine, i);
        site->caches[i].model = run_model_new(served->db, served->timeline);
        g_mutex_init(&site->caches[i].lock);
    }
    return site;
}

static void forget(struct kept_analysis *kept)
{
    g_clear_pointer(&kept->scope, g_free);
    g_clear_pointer(&kept->analysis, analysis_free);
}

void site_free(struct site *site)
{
    if (!site)
        return;
    for (size_t i = 0; i < engine_database_count(site->engine); i++) {
        for (size_t k = 0; k < KEPT_ANALYSES; k++)
            forget(&site->caches[i].kept[k]);
        run_model_free(site->caches[i].model);
        g_mutex_clear(&site->caches[i].lock);
    }
    g_hash_table_unref(site->assets);
    g_free(site->caches);
    g_free(site);
}

static char *scope_key(const struct request *request)
{
    static const char *const names[] = {"metric", "ranks", "threads", "idle", "time", "libraries"};
    GString *key = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const char *text = request_text(request, names[i]);
        g_string_append_printf(key, "%s\xff", text ? text : ""); // UTF-8 has no such byte.
    }
    return g_string_free(key, false);
}

static struct analysis *analyse(const struct run_model *model, const struct request *request,
                                struct error *err)
{
    struct query_text text = {.ranks = request_text(request, "ranks"),
                              .threads = request_text(request, "threads"),
                              .time = request_text(request, "time"),
                              .all_threads = request_says(request, "idle", "show")};
    const char *metrics[] = {request_text(request, "metric"), NULL};
    text.metrics = metrics;
    return analysis_new(model, &text,
                        request_hides_libraries(request) ? HIDE_LIBRARIES : SHOW_LIBRARIES, err);
}

static struct analysis *find_analysis(struct database_cache *cache, const struct request *request,
                                      struct error *err)
{
    g_autofree char *scope = scope_key(request);
    size_t place = 0;
    while (place < KEPT_ANALYSES - 1 && g_strcmp0(cache->kept[place].scope, scope) != 0)
        place++;
    if (g_strcmp0(cache->kept[place].scope, scope) != 0) {
        struct analysis *analysis = analyse(cache->model, request, err);
        if (!analysis)
            return NULL;
        forget(&cache->kept[place]);
        cache->kept[place] = (struct kept_analysis){g_steal_pointer(&scope), analysis};
    }
    struct kept_analysis found = cache->kept[place];
    memmove(cache->kept + 1, cache->kept, place * sizeof found);
    cache->kept[0] = found;
    return found.analysis;
}

static GBytes *call_route(struct site *site, const struct route *route,
                          const struct request *request, struct error *err)
{
    long database = 0, last = (long)engine_database_count(site->engine) - 1;
    if (!request_check(request, err) ||
        !request_number(request, "database", 0, last, &database, err))
        return NULL;
    struct database_cache *cache = &site->caches[database];
    struct call call = {request, site->engine, database, cache->model};
    if (route->about_database)
        return route->about_database(&call, err);

    HOLD(&cache->lock);
    struct analysis *analysis = find_analysis(cache, request, err);
    json_t *answer = analysis ? route->about_profile(request, analysis, err) : NULL;
    return answer ? pack_json(answer) : NULL;
}

struct reply reply_with_text(unsigned status, const char *text)
{
    return (struct reply){status, "text/plain;charset=utf-8", g_bytes_new(text, strlen(text))};
}

struct reply site_answer(struct site *site, const struct request *request)
{
    const char *name = g_str_equal(request->path, "/") ? ASSET_PAGE : request->path + 1;
    const char *asset = g_hash_table_lookup(site->assets, name);
    if (asset)
        return (struct reply){MHD_HTTP_OK, asset_media_type(name),
                              g_bytes_new_static(asset, strlen(asset))};

    const struct route *route = route_find(request->path);
    if (!route)
        return reply_with_text(MHD_HTTP_NOT_FOUND, "there is no such page");
    struct error err;
    GBytes *body = call_route(site, route, request, &err);
    return body ? (struct reply){MHD_HTTP_OK, route->media_type, body}
                : reply_with_text(MHD_HTTP_BAD_REQUEST, err.text);
}
