#include "libcommon/analysis/views/loop_costs.h"

#include "libcommon/binary/address_search.h"
#include "libcommon/formats/database/layout.h"

struct record_span {
    uint32_t first, count;
};

static bool is_function(const struct stored_loop *loop)
{
    return loop->facts.flags & LOOP_IS_FUNCTION;
}

static void weigh_records(struct loop_costs *loops)
{
    const struct loop_file *file = loops->file;
    for (uint32_t i = 0; i < file->weight_count; i++)
        if (file->weights[i].metric == loops->costs->columns[0].metric->index)
            loops->weight[file->weights[i].loop] += (double)file->weights[i].weight;
    for (uint32_t first = 0, end; first < file->loop_count; first = end) {
        const struct stored_loop *loop = &file->loops[first];
        double sum = 0;
        for (end = first; end < file->loop_count && file->loops[end].elf_addr == loop->elf_addr &&
                          file->loops[end].module == loop->module &&
                          is_function(&file->loops[end]) == is_function(loop);
             end++)
            sum += loops->weight[end];
        for (uint32_t i = first; i < end; i++) {
            loops->end[i] = end;
            loops->share[i] = sum > 0 ? loops->weight[i] / sum : 1.0 / (end - first);
        }
    }
}

static struct record_span *spans_by_module(const struct database *db, const struct loop_file *file)
{
    struct record_span *spans = g_new0(struct record_span, db->module_count);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0; i < db->module_count; i++)
        g_hash_table_insert(by_path, (char *)db->modules[i].path, &spans[i]);
    for (uint32_t first = 0, end; first < file->loop_count; first = end) {
        uint32_t module = file->loops[first].module;
        for (end = first; end < file->loop_count && file->loops[end].module == module;)
            end++;
        struct record_span *span = g_hash_table_lookup(by_path, file->texts + module);
        if (span)
            *span = (struct record_span){first, end - first};
    }
    return spans;
}

static uint32_t find_record(const struct loop_costs *loops, struct record_span span,
                            const struct db_context *context)
{
    bool is_frame = context->kind == CONTEXT_CALL;
    uint64_t elf_addr = is_frame ? context->function->elf_addr : context->elf_addr;
    const struct stored_loop *all = loops->file->loops;
    if (!all || span.count == 0)
        return NO_RECORD;
    uint32_t at = span.first + ADDRESS_RANK(all + span.first, span.count, elf_addr - 1);
    if (is_frame && at < span.first + span.count && !is_function(&all[at]))
        at = loops->end[at];
    return at < span.first + span.count && all[at].elf_addr == elf_addr &&
                   is_function(&all[at]) == is_frame
               ? at
               : NO_RECORD;
}

static void place_contexts(struct loop_costs *loops)
{
    const struct costs *costs = loops->costs;
    const double *inclusive = costs->columns[0].inclusive;
    g_autofree struct record_span *spans = spans_by_module(costs->db, loops->file);
    g_autofree uint32_t *holder = g_new0(uint32_t, costs->context_count);
    loops->record[ROOT_CONTEXT] = NO_RECORD;
    for (uint32_t c = 1; c < costs->context_count; c++) {
        const struct db_context *context = &costs->contexts[c];
        bool has_code = context->kind == CONTEXT_LOOP || context->kind == CONTEXT_CALL;
        const struct db_module *module = context->function->module;
        holder[c] = has_code ? c : holder[context->parent];
        loops->record[c] = has_code && module && inclusive[c] > 0
                               ? find_record(loops, spans[module->index], context)
                               : NO_RECORD;
        if (has_code)
            loops->own[holder[context->parent]] += inclusive[c];
    }
    for (uint32_t c = 0; c < costs->context_count; c++)
        loops->own[c] = holder[c] == c ? cost_difference(inclusive[c], loops->own[c]) : 0;
}

struct loop_costs *loop_costs_compute(const struct costs *costs)
{
    struct error err;
    g_autofree char *path = g_build_filename(costs->db->path, DB_LOOP_FILE, NULL);
    struct loop_costs *loops = g_new0(struct loop_costs, 1);
    loops->costs = costs;
    loops->file = loop_file_open(path, &err);
    if (!loops->file) {
        loops->fault = g_strdup(err.text);
        loops->file = g_new0(struct loop_file, 1);
    }
    loops->record = g_new(uint32_t, costs->context_count);
    loops->own = g_new0(double, costs->context_count);
    loops->weight = g_new0(double, loops->file->loop_count);
    loops->share = g_new(double, loops->file->loop_count);
    loops->end = g_new(uint32_t, loops->file->loop_count);
    weigh_records(loops);
    place_contexts(loops);
    return loops;
}

void loop_costs_free(struct loop_costs *loops)
{
    if (!loops)
        return;
    loop_file_close(loops->file);
    g_free(loops->fault);
    g_free(loops->record);
    g_free(loops->own);
    g_free(loops->weight);
    g_free(loops->share);
    g_free(loops->end);
    g_free(loops);
}

double loop_vector_share(const struct loop_facts *facts)
{
    double vector = (double)facts->vector + facts->vector_integer;
    if (vector + facts->scalar > 0)
        return vector / (vector + facts->scalar);
    // A loop that only copies or fills is vectorised too, but not one that moves a struct in
    // passing.
    bool only_moves = !(facts->flags & (LOOP_IS_FUNCTION | LOOP_HAS_INNER)) && !facts->calls &&
                      facts->vector_moves > facts->instructions / 8;
    return only_moves ? 1 : NAN;
}

struct work_split loop_costs_split(const struct loop_costs *loops, uint32_t context)
{
    struct work_split split = {0};
    uint32_t first = loops->record[context];
    for (uint32_t i = first; first != NO_RECORD && i < loops->end[first]; i++) {
        double share = loop_vector_share(&loops->file->loops[i].facts);
        if (isnan(share))
            continue;
        split.vector += loops->own[context] * loops->share[i] * share;
        split.scalar += loops->own[context] * loops->share[i] * (1 - share);
    }
    return split;
}

struct copy_cost {
    uint32_t record, context;
    double cost, in_context;
};

static struct copy_cost *find_copy(GArray *copies, uint32_t record)
{
    for (guint i = 0; i < copies->len; i++)
        if (g_array_index(copies, struct copy_cost, i).record == record)
            return &g_array_index(copies, struct copy_cost, i);
    g_array_append_vals(copies, &(struct copy_cost){record, .in_context = -1}, 1);
    return &g_array_index(copies, struct copy_cost, copies->len - 1);
}

// An innermost loop with one call also answers for that function.
static bool explains_cost(const struct loop_facts *facts, double own)
{
    return !(facts->flags & LOOP_IS_TOO_LARGE) &&
           (own > 0 || (facts->calls == 1 && !(facts->flags & LOOP_HAS_INNER)));
}

struct loop_profile loop_costs_of_row(const struct loop_costs *loops, const struct row *row)
{
    enum { MAX_COPIES = 256 };
    struct loop_profile profile = {0};
    if (row->kind != ROW_LOOP)
        return profile;
    g_autoptr(GArray) copies = g_array_new(FALSE, FALSE, sizeof(struct copy_cost));
    double vector = 0, most = -1;
    for (uint32_t m = 0; m < row->member_count; m++) {
        uint32_t context = row->members[m].context, first = loops->record[context];
        profile.own += loops->own[context];
        vector += loop_costs_split(loops, context).vector;
        for (uint32_t i = first; first != NO_RECORD && i < loops->end[first]; i++) {
            if (copies->len == MAX_COPIES)
                break;
            struct copy_cost *copy = find_copy(copies, i);
            double cost = loops->own[context] * loops->share[i];
            copy->cost += cost;
            profile.has_vector_copy |= loop_vector_share(&loops->file->loops[i].facts) >= 0.5;
            if (cost > copy->in_context)
                *copy = (struct copy_cost){i, context, copy->cost, cost};
            if (copy->cost > most) {
                most = copy->cost;
                profile.main = &loops->file->loops[i];
                profile.context = copy->context;
            }
        }
    }
    if (profile.main && !explains_cost(&profile.main->facts, profile.own))
        profile.main = NULL;
    profile.vector_share = profile.main && profile.own > 0 ? vector / profile.own : 0;
    return profile;
}
