#include "libcommon/analysis/findings/parts/part.h"

// In the order in which they are written and shown.
#define PARTS(ROW)                                                                                 \
    ROW(overview)                                                                                  \
    ROW(efficiency)                                                                                \
    ROW(vectors)                                                                                   \
    ROW(gpu_devices)                                                                               \
    ROW(gpu_kernels)                                                                               \
    ROW(gpu_copies)                                                                                \
    ROW(programs)                                                                                  \
    ROW(python)                                                                                    \
    ROW(variables)                                                                                 \
    ROW(heap)                                                                                      \
    ROW(peak)                                                                                      \
    ROW(hotspots)                                                                                  \
    ROW(ending)                                                                                    \
    ROW(memory)                                                                                    \
    ROW(unmeasured)                                                                                \
    ROW(warnings)

#define DECLARE(name) extern const struct part name##_part;
#define ADDRESS(name) &name##_part,
PARTS(DECLARE)
static const struct part *const parts[] = {PARTS(ADDRESS)};

static void add_section(struct summary *summary, const struct part *part)
{
    const json_t *member = json_object_get(summary->json, part->member);
    if (json_array_size(member) + json_object_size(member) == 0)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    if (part->word)
        part->word(summary->json, line);
    if (!part->word || line->len)
        summary_append(summary, "sections",
                       json_pack("{s:s, s:s, s:o, s:o}", "member", part->member, "title",
                                 part->title, "note", json_form_text(part->note), "text",
                                 json_form_text(part->word ? line->str : NULL)));
}

bool parts_write(struct summary *summary, struct error *err)
{
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        if (!parts[i]->write(summary, err))
            return false;
        if (parts[i]->title)
            add_section(summary, parts[i]);
    }
    return true;
}
