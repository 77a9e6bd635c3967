#include "libcommon/analysis/views/loop_words.h"

#include "libcommon/analysis/views/json_forms.h"
#include "libcommon/analysis/views/names.h"
#include "libcommon/analysis/views/quantity.h"
#include "libcommon/binary/code/effect.h"
#include "libcommon/binary/demangle.h"

const char *loop_stride_name(enum stride stride)
{
    static const char *const names[STRIDE_KINDS] = {"no stride", "unit stride", "constant stride",
                                                    "run-time stride", "indirect"};
    return names[stride];
}

char *loop_callee_name(const char *link_name)
{
    g_autofree char *name = demangle(link_name);
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    return name_brief(valid);
}

static void append_width(GString *words, const struct loop_facts *facts)
{
    double share = loop_vector_share(facts);
    if (!(share > 0))
        list_append(words, "scalar");
    else if (facts->vector_bits == SCALABLE_BITS)
        list_append(words, "SVE");
    else
        list_append(words, "%u-bit", facts->vector_bits);
    if (share > 0 && share < 0.75)
        g_string_append_printf(words, " for %.0f%%", 100 * share);
}

char *loop_words(const struct loop_costs *loops, struct loop_profile profile)
{
    if (!profile.main)
        return NULL;
    const struct loop_facts *facts = &profile.main->facts;
    GString *words = g_string_new(NULL);
    append_width(words, facts);
    enum stride worst = facts->gathers ? STRIDE_NONE : STRIDE_INDIRECT;
    while (worst > STRIDE_NONE && !facts->strides[worst])
        worst--;
    if (worst == STRIDE_CONSTANT)
        list_append(words, "stride %u B", facts->stride_bytes);
    else if (worst != STRIDE_NONE)
        list_append(words, "%s", loop_stride_name(worst));
    g_autofree char *callee = loop_callee_name(loops->file->texts + profile.main->callee);
    if (facts->gathers)
        list_append(words, "gathers");
    if (facts->divisions)
        list_append(words, "divides");
    if (facts->square_roots)
        list_append(words, "square roots");
    if (facts->calls)
        list_append(words, "calls%s%s", facts->calls == 1 && *callee ? " " : "",
                    facts->calls == 1 ? callee : "");
    if (facts->flags & LOOP_IS_UNOPTIMISED)
        list_append(words, "unoptimised");
    else if (facts->spills > facts->instructions / 10 && !(facts->flags & LOOP_HAS_INNER))
        list_append(words, "spills");
    return g_string_free(words, FALSE);
}

const char *const loop_form_keys[] = {"code",
                                      "vectorised",
                                      "vector_percent",
                                      "vector_bits",
                                      "instructions",
                                      "divisions",
                                      "square_roots",
                                      "gathers",
                                      "calls",
                                      "spills",
                                      "stride_none",
                                      "stride_unit",
                                      "stride_constant",
                                      "stride_run_time",
                                      "stride_indirect",
                                      "stride_bytes",
                                      NULL};

void loop_form(json_t *object, const struct loop_costs *loops, struct loop_profile profile)
{
    const char *const *key = loop_form_keys;
    if (!profile.main) {
        for (; *key; key++)
            json_object_set_new(object, *key, json_null());
        return;
    }
    const struct loop_facts *facts = &profile.main->facts;
    bool is_vector = loop_vector_share(facts) > 0;
    g_autofree char *words = loop_words(loops, profile);
    json_object_set_new(object, *key++, json_form_text(words));
    json_object_set_new(object, *key++, json_boolean(is_vector));
    double if_known = facts->flags & LOOP_HAS_STRIDES ? 1 : NAN;
    double numbers[] = {
        100 * profile.vector_share,
        is_vector && facts->vector_bits != SCALABLE_BITS ? (double)facts->vector_bits : NAN,
        facts->instructions,
        facts->divisions,
        facts->square_roots,
        facts->gathers,
        facts->calls,
        if_known * facts->spills,
        if_known * facts->strides[STRIDE_NONE],
        if_known * facts->strides[STRIDE_UNIT],
        if_known * facts->strides[STRIDE_CONSTANT],
        if_known * facts->strides[STRIDE_RUN_TIME],
        if_known * facts->strides[STRIDE_INDIRECT],
        facts->stride_bytes ? (double)facts->stride_bytes : NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_object_set_new(object, *key++, json_form_number(numbers[i]));
}
