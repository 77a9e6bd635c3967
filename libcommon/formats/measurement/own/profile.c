// A profile's facts, nodes, values and creation contexts.
#include "libcommon/formats/measurement/own/reading.h"

#include <math.h>

static void read_facts(struct reading *reading, const struct profile_chunks *chunks,
                       struct thread_facts *facts)
{
    const struct stored_profile *stored = chunks->facts;
#define COPY_NUMBER(name) facts->name = chunks->numbers.name;
    THREAD_NUMBERS(COPY_NUMBER)
    uint64_t active_since = stored->active_since_ns, end = reading->header.end_clock_ns;
    facts->thread_count = stored->thread_count;
    facts->wall_ns =
        stored->wall_ns + (active_since && active_since < end ? end - active_since : 0);
    facts->cpu_ns = stored->cpu_ns;
    facts->lost_samples = stored->lost_samples;
    memcpy(facts->partial, stored->partial, sizeof facts->partial);
    for (size_t metric = 0; metric < reading->measurement.metric_count; metric++) {
        uint64_t samples = chunks->samples[metric];
        facts->samples += samples;
        reading->measurement.metrics[metric].facts.samples += samples;
    }
}

struct tree_builder {
    struct reading *reading;
    struct measured_profile *profile;
    size_t value_capacity;
};

static void add_value(struct tree_builder *builder, struct measured_value value)
{
    struct measured_profile *profile = builder->profile;
    const struct measurement *measurement = &builder->reading->measurement;
    if (!isfinite(value.value) || value.metric >= measurement->metric_count ||
        value.node >= profile->node_count) {
        builder->reading->bad_records++;
        return;
    }
    measurement->metrics[value.metric].facts.is_optional = false;
    if (profile->value_count == builder->value_capacity) {
        builder->value_capacity = 2 * builder->value_capacity + 32;
        profile->values = g_renew(struct measured_value, profile->values, builder->value_capacity);
    }
    profile->values[profile->value_count++] = value;
}

static void add_values(struct tree_builder *builder, uint32_t node, uint32_t metric,
                       const void *values, size_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        double value = ((const double *)values)[i];
        if (value != 0)
            add_value(builder, (struct measured_value){node, metric + i, value});
    }
}

static void read_values(struct tree_builder *builder, struct cursor in)
{
    for (const uint8_t *head; (head = cursor_take(&in, sizeof(struct stored_values)));) {
        uint64_t word = stored_word_read(head), count = word >> 48;
        const uint8_t *values = cursor_take_array(&in, count, sizeof(double));
        if (!word || !values)
            return;
        add_values(builder, word, (uint16_t)(word >> 32), values, count);
    }
}

// False at the end of the tree: a node that is not published, or makes no sense.
static bool add_node(struct tree_builder *builder, const uint8_t *bytes)
{
    const struct measurement *measurement = &builder->reading->measurement;
    struct measured_profile *profile = builder->profile;
    struct cursor in = cursor_over(bytes + sizeof(stored_word), sizeof(uint64_t));
    uint64_t word = stored_word_read(bytes);
    uint32_t index = profile->node_count, distance = word, module = word >> 32;
    if (!word)
        return false;
    if (index > 0 && (!distance || distance > index || module >= measurement->module_count)) {
        builder->reading->bad_records++;
        return false;
    }
    if (index > 0)
        profile->nodes[index] = (struct measured_node){index - distance, module, cursor_u64(&in)};
    profile->node_count++;
    add_values(builder, index, 0, bytes + offsetof(struct stored_node, first_value),
               reading_values_in_node(builder->reading));
    return true;
}

static void read_tree(struct reading *reading, const struct profile_chunks *parts,
                      struct measured_profile *profile)
{
    const GArray *chunks = parts->of_kind[CHUNK_NODES], *values = parts->of_kind[CHUNK_VALUES];
    size_t node_size = reading_node_size(reading);
    size_t chunk_count = chunks ? chunks->len : 0, capacity = 1;
    for (size_t i = 0; i < chunk_count; i++)
        capacity += g_array_index(chunks, struct cursor, i).size / node_size;
    profile->nodes = g_new(struct measured_node, capacity);
    profile->nodes[0] = (struct measured_node){.elf_addr = PLACEHOLDER_TOP};

    struct tree_builder builder = {reading, profile, 0};
    bool goes_on = true;
    for (size_t i = 0; i < chunk_count && goes_on; i++) {
        struct cursor in = g_array_index(chunks, struct cursor, i);
        for (const uint8_t *node; goes_on && (node = cursor_take(&in, node_size));)
            goes_on = add_node(&builder, node);
    }
    profile->node_count = MAX(profile->node_count, 1);
    for (size_t i = 0; values && i < values->len; i++)
        read_values(&builder, g_array_index(values, struct cursor, i));
}

static void read_keyed_values(struct reading *reading, const GArray *chunks,
                              struct measured_profile *profile)
{
    if (!chunks)
        return;
    GArray *values = g_array_new(false, false, sizeof *profile->keyed);
    for (size_t i = 0; i < chunks->len; i++) {
        struct cursor in = g_array_index(chunks, struct cursor, i);
        for (const struct stored_keyed_value *stored;
             (stored = (const void *)cursor_take(&in, sizeof *stored)) &&
             stored_word_read(stored);) {
            struct measured_keyed_value value = {stored->node, stored->kind, stored->module,
                                                 stored->value, stored->amounts};
            if (value.node >= profile->node_count ||
                value.module >= reading->measurement.module_count)
                reading->bad_records++;
            else if (value.amounts.count || value.amounts.bytes || value.amounts.time_ns)
                g_array_append_val(values, value);
        }
    }
    profile->keyed_count = values->len;
    profile->keyed = (void *)g_array_free(values, false);
}

void reading_fill_profile(struct reading *reading, size_t index)
{
    const struct profile_chunks *chunks = reading_chunks_of(reading, index);
    struct measured_profile *profile = &reading->measurement.profiles[index];
    profile->kind = chunks->numbers.kind == PROFILE_STREAM ? PROFILE_STREAM : PROFILE_THREAD;
    profile->facts.number =
        profile->kind == PROFILE_STREAM ? chunks->numbers.stream : reading->thread_count++;
    read_facts(reading, chunks, &profile->facts);
    read_tree(reading, chunks, profile);
    read_keyed_values(reading, chunks->of_kind[CHUNK_KEYED], profile);
    reading_measure_trace(reading, index);
}

void reading_fill_creations(struct reading *reading, size_t index)
{
    const struct measurement *measurement = &reading->measurement;
    const GArray *chunks = reading_chunks_of(reading, index)->of_kind[CHUNK_CREATION];
    if (!chunks)
        return;
    struct measured_profile *profile = &measurement->profiles[index];
    profile->creations = g_new(struct creation_facts, chunks->len);
    for (size_t i = 0; i < chunks->len; i++) {
        struct cursor in = g_array_index(chunks, struct cursor, i);
        const struct stored_creation *stored = (const void *)cursor_take(&in, sizeof *stored);
        if (stored && stored->creator < measurement->profile_count &&
            stored->node < measurement->profiles[stored->creator].node_count)
            profile->creations[profile->creation_count++] =
                (struct creation_facts){stored->creator, stored->node, stored->thread_count};
        else
            reading->bad_records++;
    }
}
