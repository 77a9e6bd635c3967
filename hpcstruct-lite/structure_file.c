#include "hpcstruct-lite/structure_file.h"

#include "hpcstruct-lite/analysis.h"
#include "hpcstruct-lite/cache.h"
#include "libcommon/io/output.h"
#include "libcommon/messages/message.h"
#include "libcommon/messages/progress.h"
#include "libcommon/structure/writer.h"

static void analyse(const struct structure_order *order, const char *entry, FILE *stream)
{
    g_autofree char *trouble = NULL;
    OWNED(structure)
    structure =
        analysis_run(order->binary, order->filed_under, entry ? NULL : order->elf_addrs, &trouble);
    structure_write(structure, stream);
    struct error err;
    if (trouble)
        message_warn("%s: some debug information is unreadable, so lines or inlined calls are "
                     "missing: %s",
                     order->filed_under, trouble);
    else if (entry && !cache_store(entry, structure, &err))
        message_warn("the cache was not updated: %s", err.text);
}

bool structure_file_make(const struct structure_order *order, struct error *err)
{
    AUTO(output_close) struct output out = {0};
    if (!output_open(&out, order->output, err))
        return false;
    g_autofree char *entry =
        order->cache ? cache_entry(order->cache, order->binary, order->filed_under) : NULL;
    struct structure_subject subject = {(char *)order->filed_under, order->binary->identity, false};
    if (entry && cache_fetch(entry, &subject, out.stream))
        progress_advance(ANALYSIS_PROGRESS);
    else
        analyse(order, entry, out.stream);
    return output_commit(&out, err);
}
