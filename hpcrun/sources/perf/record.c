#include "hpcrun/sources/perf/record.h"

#include "libcommon/primitives/cursor.h"

#include "libcommon/primitives/signal_safe.h"

static void parse_sample(struct cursor *in, uint64_t sample_type, struct perf_record *record)
{
    record->ip = cursor_u64(in);
    if (sample_type & PERF_SAMPLE_TIME)
        record->time_ns = cursor_u64(in);
    if (sample_type & PERF_SAMPLE_ADDR)
        record->data_address = cursor_u64(in);
    record->count_count = cursor_u64(in);
    record->enabled_ns = cursor_u64(in);
    record->running_ns = cursor_u64(in);
    record->counts = (const uint64_t *)cursor_take_array(in, record->count_count, 8);
    if (sample_type & PERF_SAMPLE_CALLCHAIN) {
        record->frame_count = cursor_u64(in);
        record->frames = (const uint64_t *)cursor_take_array(in, record->frame_count, 8);
    }
    if (sample_type & PERF_SAMPLE_DATA_SRC)
        record->data_source = cursor_u64(in);
}

struct perf_record perf_record_parse(const uint64_t *bytes, uint64_t sample_type)
{
    struct perf_event_header header;
    memcpy(&header, bytes, sizeof header);
    struct cursor in = cursor_over(bytes, header.size);
    cursor_take(&in, sizeof header);
    struct perf_record record = {0};
    if (header.type == PERF_RECORD_SAMPLE) {
        record.kind = RECORD_SAMPLE;
        record.has_exact_user_ip =
            header.misc & PERF_RECORD_MISC_EXACT_IP &&
            (header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_USER;
        parse_sample(&in, sample_type, &record);
    } else if (header.type == PERF_RECORD_LOST) {
        record.kind = RECORD_LOST;
    } else if (header.type == PERF_RECORD_THROTTLE) {
        record.kind = RECORD_THROTTLED;
    } else if (header.type == PERF_RECORD_SWITCH) {
        if (!(header.misc & PERF_RECORD_MISC_SWITCH_OUT))
            record.kind = RECORD_RESUMED;
        else if (!(header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT))
            record.kind = RECORD_BLOCKED;
        record.time_ns = cursor_u64(&in);
    }
    return in.overrun ? (struct perf_record){0} : record;
}

bool perf_record_is_access(const struct perf_record *record)
{
    return record->data_address ||
           record->data_source & (PERF_MEM_S(OP, LOAD) | PERF_MEM_S(OP, STORE));
}

double perf_record_scale(const struct perf_record *record, uint64_t enabled_ns, uint64_t running_ns)
{
    int64_t enabled = (int64_t)(record->enabled_ns - enabled_ns);
    int64_t running = (int64_t)(record->running_ns - running_ns);
    return running > 0 && running < enabled ? (double)enabled / (double)running : 1;
}

// Each class's name, and when a sample belongs to it.
#define EACH_CLASS(DO)                                                                             \
    DO("MEM-Load", load)                                                                           \
    DO("MEM-Load-FBhit", load_hit &&AT(LFB))                                                       \
    DO("MEM-Load-L1hit", load_hit &&AT(L1))                                                        \
    DO("MEM-Load-L2hit", load_hit &&AT(L2))                                                        \
    DO("MEM-LLC-hit", load_hit &&AT(L3) && !SNOOP(HITM))                                           \
    DO("MEM-hitm-local", load_hit &&AT(L3) && SNOOP(HITM))                                         \
    DO("MEM-hitm-rmt", load &&remote_cache &&SNOOP(HITM))                                          \
    DO("MEM-rmt-hit", load &&remote_cache && !SNOOP(HITM))                                         \
    DO("DRAM-miss-to-lcl", load_hit &&AT(LOC_RAM))                                                 \
    DO("DRAM-miss-to-rmt", load_hit &&remote_memory)                                               \
    DO("MEM-Load-miss", load &&AT(MISS))                                                           \
    DO("MEM-Store", store)                                                                         \
    DO("MEM-Store-L1hit", store &&AT(L1) && AT(HIT))                                               \
    DO("MEM-Store-L1miss", store &&AT(L1) && AT(MISS))                                             \
    DO("MEM-Store-Uncache", store &&AT(UNC))                                                       \
    DO("MEM-Load I/O Address", load_hit &&AT(IO))                                                  \
    DO("MEM-Load MESI State Shared", load_hit &&memory &&SNOOP(HIT))                               \
    DO("MEM-Load Uncache", load_hit &&AT(UNC))                                                     \
    DO("MEM-Load Exclusive", load_hit &&memory && !SNOOP(HIT))

#define NAME(name, condition) name,
const char data_source_names[DATA_SOURCE_COUNT][32] = {EACH_CLASS(NAME)};

uint32_t data_source_classify(uint64_t data_source)
{
#define AT(level) (source.mem_lvl & PERF_MEM_LVL_##level)
#define SNOOP(result) (source.mem_snoop & PERF_MEM_SNOOP_##result)
    union perf_mem_data_src source = {.val = data_source};
    bool load = source.mem_op & PERF_MEM_OP_LOAD, store = source.mem_op & PERF_MEM_OP_STORE;
    bool load_hit = load && AT(HIT);
    bool remote_memory = AT(REM_RAM1) || AT(REM_RAM2) ||
                         (source.mem_remote && source.mem_lvl_num == PERF_MEM_LVLNUM_RAM);
    // Zen 2 and 3 mark a hit in any cache of the own node as both L3 and remote.
    bool remote_cache =
        ((AT(REM_CCE1) || AT(REM_CCE2)) && !AT(L3)) || (source.mem_remote && !remote_memory);
    bool memory = remote_memory || AT(LOC_RAM);
    uint32_t classes = 0, next = 0;
#define CLASSIFY(name, condition) classes |= (uint32_t)(condition) << next++;
    EACH_CLASS(CLASSIFY)
    return classes;
}
