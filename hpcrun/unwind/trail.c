// Signal-safe.
#include "hpcrun/unwind/trail.h"

#include "hpcrun/state/thread.h"

#include "libcommon/primitives/signal_safe.h"

enum { START_FRAMES = 2 }; // the entry point and __libc_start_main

static bool extend(struct word_series *series, uintptr_t slot, uintptr_t value)
{
    uintptr_t distance = slot - series->first_slot;
    if (value != series->first_value + (series->is_frame_pointer ? distance : 0))
        return false;
    if (series->count == 1)
        series->stride = distance;
    if (distance != (uintptr_t)series->count * series->stride)
        return false;
    series->count++;
    return true;
}

// `word` is a series of one, whose value is still to be read.
static bool add_word(struct trail *trail, const struct unwinder *unwinder, struct word_series word)
{
    if (!window_holds_word(unwinder->memory.own, word.first_slot))
        return false;
    word.first_value = load_word(word.first_slot);
    word.count = 1;
    for (struct word_series *series = trail->series; series < trail->series + trail->count;
         series++)
        if (series->is_frame_pointer == word.is_frame_pointer &&
            extend(series, word.first_slot, word.first_value))
            return trail->has_repeats = true;
    if (trail->count == TRAIL_SERIES_MAX)
        return false;
    trail->series[trail->count++] = word;
    return true;
}

static bool add_frame_pointer(struct trail *trail, const struct unwinder *unwinder, uintptr_t slot)
{
    return !slot || add_word(trail, unwinder,
                             (struct word_series){.first_slot = slot, .is_frame_pointer = true});
}

// Most code keeps other values in the frame pointer's register, so a saved one counts only once a
// frame is found by it, or the trail ends with it.
bool trail_record(struct trail *trail, struct unwinder *unwinder, bool is_for_path)
{
    // Above the frame of libc's that calls main, a stack is always the same.
    uint32_t frame_count = unwinder->frame_count;
    if (is_for_path && unwinder->thread->is_main && frame_count > START_FRAMES &&
        unwinder_frame_site(unwinder, frame_count - 1 - START_FRAMES).role == ROLE_LIBC)
        frame_count -= START_FRAMES;
    trail->count = 0;
    trail->has_repeats = false;
    uintptr_t fp_slot = 0;
    for (uint32_t caller = 1; caller < frame_count; caller++) {
        struct site site = unwinder_frame_site(unwinder, caller - 1);
        uintptr_t cfa = unwinder->frames[caller].sp;
        struct word_series return_address = {
            .first_slot = cfa + site.rule.return_offset,
            .is_unloadable = unwinder_frame_site(unwinder, caller).is_unloadable};
        if (!site.is_plain || !add_word(trail, unwinder, return_address))
            return false;
        if (site.rule.cfa_base == DWARF_FP) {
            if (!add_frame_pointer(trail, unwinder, fp_slot))
                return false;
            fp_slot = 0;
        }
        if (site.rule.flags & FP_SAVED)
            fp_slot = cfa + site.rule.fp_offset;
    }
    return is_for_path || add_frame_pointer(trail, unwinder, fp_slot);
}

// No load waits for another, and there is no branch but the loop's.
static inline uintptr_t changed_bits(const struct word_series *series, uintptr_t value_step)
{
    uintptr_t slot = series->first_slot, value = series->first_value, changed = 0;
#pragma GCC unroll 8
    for (uint32_t left = series->count; left > 0; left--) {
        changed |= load_word(slot) ^ value;
        slot += series->stride;
        value += value_step;
    }
    return changed;
}

bool trail_repeats_are_unchanged(const struct trail *trail)
{
    for (const struct word_series *series = trail->series; series < trail->series + trail->count;
         series++) {
        if (series->count > 1 && (series->is_frame_pointer ? changed_bits(series, series->stride)
                                                           : changed_bits(series, 0)))
            return false;
    }
    return true;
}

bool trail_is_intact(const struct trail *trail, struct unwinder *unwinder)
{
    if (!trail_is_unchanged(trail))
        return false;
    for (uint32_t i = 0; i < trail->count; i++)
        if (trail->series[i].is_unloadable)
            unwinder_mapping(unwinder, code_address(trail->series[i].first_value) - 1);
    return true;
}
