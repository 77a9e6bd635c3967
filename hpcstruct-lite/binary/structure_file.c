#include "hpcstruct-lite/binary/structure_file.h"

#include "hpcstruct-lite/binary/analysis.h"
#include "hpcstruct-lite/binary/cache.h"
#include "libcommon/base/io/output.h"
#include "libcommon/formats/structure/loop_facts.h"
#include "libcommon/messages/message.h"
#include "libcommon/messages/progress.h"

static struct structure_header header_of(const struct structure_order *order, bool sampled_only)
{
    return (struct structure_header){(char *)order->filed_under, order->binary->identity,
                                     sampled_only, debug_file_gap(order->binary, NULL)};
}

// False if the result lacks something that a later analysis may find.
static bool analyse(const struct structure_order *order, const GArray *elf_addrs,
                    struct loop_collector *collector, FILE *stream, struct audience *audience)
{
    struct structure_header header = header_of(order, elf_addrs != NULL);
    g_autofree char *trouble =
        analysis_run(order->binary, &header, elf_addrs, collector, stream, audience);
    if (trouble)
        message_warn("%s: some debug information is unreadable, so lines or inlined calls are "
                     "missing: %s",
                     order->filed_under, trouble);
    return !trouble;
}

static bool analyse_for_cache(const struct structure_order *order, const char *entry,
                              struct audience *audience, FILE *stream, struct error *err)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    bool is_complete = memory && analyse(order, NULL, NULL, memory, audience);
    if (!memory || (ferror(memory) | fclose(memory)) != 0)
        return error_set(err, "there is no memory for the structure of %s", order->filed_under);
    fwrite(text, 1, size, stream);
    if (is_complete && !cache_store(entry, text, size, *audience, err))
        message_warn("the cache was not updated: %s", err->text);
    return true;
}

// A cache holds no loop facts, since they follow the samples. Finding them alone takes an analysis
// of the sampled functions, whose structure is dropped.
static bool collect_alone(const struct structure_order *order, struct loop_collector *collector,
                          struct audience *audience, struct error *err)
{
    FILE *nowhere = fopencookie(NULL, "w", (cookie_io_functions_t){0});
    if (!nowhere)
        return error_from_errno(err, "cannot analyse %s", order->filed_under);
    struct structure_header header = header_of(order, true);
    g_free(analysis_run(order->binary, &header, order->sampled, collector, nowhere, audience));
    fclose(nowhere);
    return true;
}

static bool write_loops(const struct structure_order *order, struct loop_collector *collector,
                        struct audience audience, struct error *err)
{
    if (!collector || loop_collector_is_empty(collector))
        return true;
    g_autofree char *path = loop_facts_path(order->output);
    AUTO(output_close) struct output out = {0};
    if (!output_open_for(&out, path, audience, err))
        return false;
    loop_collector_write(collector, out.stream);
    return output_commit(&out, err);
}

bool structure_file_make(const struct structure_order *order, struct error *err)
{
    struct audience audience = {0};
    debug_file_narrow(order->binary, &audience);
    audience_narrow(&audience, order->measurement_file);
    OWNED(loop_collector)
    collector = order->sampled && order->sampled->len
                    ? loop_collector_new(order->binary, order->sampled)
                    : NULL;
    if (order->has_structure)
        return collect_alone(order, collector, &audience, err) &&
               write_loops(order, collector, audience, err);
    AUTO(output_close) struct output out = {0};
    if (!output_open_for(&out, order->output, audience, err))
        return false;
    g_autofree char *entry =
        order->cache ? cache_entry(order->cache, order->binary, order->filed_under) : NULL;
    struct structure_header header = entry ? header_of(order, false) : (struct structure_header){0};
    if (!entry) {
        analyse(order, order->elf_addrs, collector, out.stream, &audience);
    } else if (cache_fetch(entry, &header, out.stream)) {
        audience_narrow(&audience, entry);
        progress_advance(ANALYSIS_PROGRESS);
    } else if (!analyse_for_cache(order, entry, &audience, out.stream, err)) {
        return false;
    }
    if (entry && collector && !collect_alone(order, collector, &audience, err))
        return false;
    audience_restrict(audience, out.scratch_path);
    return write_loops(order, collector, audience, err) && output_commit(&out, err);
}
