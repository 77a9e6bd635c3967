// Signal-safe.
#include "hpcrun/callpath/python/places.h"

#include "hpcrun/callpath/python/line_table.h"
#include "hpcrun/callpath/python/source_files.h"
#include "hpcrun/state/guarded_read.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/recording/recording.h"

#include <limits.h>
#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

enum { NAME_SIZE = 1024, HASHED_MAX = 64, REFERENCE_TAGS = 3 };

// A frame's code object, and where it stands in that.
struct code {
    uintptr_t frame, object, name, file, line_table, instruction;
    uint32_t first_line, serial;
};

// Freeing an object leaves a count of 0 or a pointer there. From 3.12 on, the count has flags.
static bool is_live(const struct python_layout *layout, uintptr_t object)
{
    return layout->serial || load_word(object) - 1 < UINT32_MAX;
}

static bool read_code(struct reader *reader, uintptr_t frame, struct code *code)
{
    const struct python_layout *layout = reader->layout;
    uintptr_t object = load_word(frame + layout->code) & ~(uintptr_t)REFERENCE_TAGS;
    if (!reader_reaches(reader, object, layout->bytecode) ||
        load_word(object + layout->type) != reader->interpreter->code_type ||
        !is_live(layout, object))
        return false;
    uintptr_t at = frame + layout->instruction;
    *code = (struct code){frame,
                          object,
                          load_word(object + layout->name),
                          load_word(object + layout->file),
                          load_word(object + layout->line_table),
                          layout->version < 11 ? (uintptr_t)load_int(at) : load_word(at),
                          load_int(object + layout->first_line),
                          layout->serial ? load_int(object + layout->serial) : 0};
    return true;
}

struct string {
    uintptr_t text;
    size_t length;
    unsigned width;
};

static struct string string_at(const struct python_layout *layout, uintptr_t object)
{
    enum { WIDTH = 7, IS_COMPACT = 8, IS_ASCII = 16 };
    uint32_t state = (uint32_t)load_int(object + layout->contents) >> layout->kind_bit;
    uintptr_t text = object + (state & IS_ASCII ? layout->ascii_text : layout->other_text);
    return (struct string){state & IS_COMPACT ? text : 0,
                           state & IS_COMPACT ? load_word(object + layout->size) : 0,
                           MIN(state & WIDTH, sizeof(uint32_t))};
}

// Python keeps a byte of a path that is not UTF-8 as a surrogate.
static char *add_utf8(char *out, uint32_t character)
{
    if (character < 0x80 || character >> 7 == 0xdc80 >> 7) {
        *out++ = (char)character;
        return out;
    }
    unsigned following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    *out++ = (char)(0xff80 >> following | character >> 6 * following);
    while (following--)
        *out++ = (char)(0x80 | (character >> 6 * following & 0x3f));
    return out;
}

// What does not fit is left off.
static void copy_string(struct reader *reader, uintptr_t object, char *out, size_t size)
{
    struct string string = {0};
    if (reader_reaches(reader, object, reader->layout->ascii_text))
        string = string_at(reader->layout, object);
    string.length = MIN(string.length, size);
    reader->has_failed |= !is_readable(string.text, string.length * string.width);
    const char *end = out + size - sizeof(uint32_t);
    for (size_t i = 0; i < string.length && out < end && !reader->has_failed; i++) {
        uint32_t character = 0;
        memcpy(&character, (const char *)string.text + i * string.width, string.width);
        out = add_utf8(out, character);
    }
    *out = '\0';
}

// Whole words, of which the first may begin in the object's header.
static uint64_t hash_ending(uint64_t seed, uintptr_t bytes, size_t size)
{
    uint64_t sum = hash_mix(seed, size);
    for (size_t done = 0; done < MIN(size, HASHED_MAX); done += sizeof sum)
        sum += hash_mix(seed + done, load_word(bytes + size - done - sizeof sum));
    return sum;
}

// New code takes the addresses of freed code, and so do its name and its table. Without a serial
// number only their contents tell the two apart. They must have been reached through this code.
static uint64_t hash_contents(const struct python_layout *layout, const struct code *code)
{
    if (layout->serial)
        return 0;
    struct string name = string_at(layout, code->name), file = string_at(layout, code->file);
    return hash_ending(0, name.text, name.length * name.width) ^
           hash_ending(1, file.text, file.length * file.width) ^
           hash_ending(2, code->line_table + layout->contents,
                       load_word(code->line_table + layout->size));
}

// In bytes; negative before the first instruction.
static int64_t offset_of(struct reader *reader, const struct code *code)
{
    const struct python_layout *layout = reader->layout;
    if (layout->version < 11)
        return (int64_t)code->instruction * (layout->version == 10 ? 2 : 1);
    uintptr_t start = code->object + layout->bytecode;
    if (layout->copies) {
        uintptr_t copies = load_word(code->object + layout->copies) + sizeof copies;
        start = reader_word(reader,
                            copies + load_int(code->frame + layout->copy_number) * sizeof copies);
    }
    // A frame that is being made still has the instruction of an earlier one.
    uintptr_t size = 2 * load_word(code->object + layout->size);
    return code->instruction - start < size ? (int64_t)(code->instruction - start) : -1;
}

static uint32_t find_line(struct reader *reader, const struct code *code)
{
    const struct python_layout *layout = reader->layout;
    int64_t offset = offset_of(reader, code);
    uintptr_t table = code->line_table + layout->contents;
    size_t size = reader_word(reader, code->line_table + layout->size);
    reader->has_failed |= !is_readable(table, MIN(size, LINE_TABLE_MAX));
    return reader->has_failed || offset < 0
               ? code->first_line
               : line_table_find(layout->version, cursor_over((const void *)table, size),
                                 code->first_line, offset);
}

struct lesson {
    struct reader *reader;
    const struct code *code;
    char *name, *file;
    struct place place;
};

static void read_place(void *argument)
{
    struct lesson *lesson = argument;
    copy_string(lesson->reader, lesson->code->name, lesson->name, NAME_SIZE);
    copy_string(lesson->reader, lesson->code->file, lesson->file, PATH_MAX);
    lesson->place.line = find_line(lesson->reader, lesson->code);
}

static void learn_place(void *argument)
{
    struct lesson *lesson = argument;
    struct reader *reader = lesson->reader;
    const struct code *code = lesson->code;
    char name[NAME_SIZE], file[PATH_MAX];
    struct lesson copy = {reader, code, name, file, {0}};
    if (!guarded_read(read_place, &copy))
        reader->has_failed = true;
    lesson->place = copy.place;
    // The interpreter's own frame around a call of __init__ has that for its file too.
    if (reader->has_failed || strcmp(file, "__init__") == 0)
        return;
    lesson->place.function = recording_add_function(
        &(struct logical_function){name, MODULE_OF_PYTHON, file, source_file_time(file),
                                   code->first_line, .is_mangled = reader->layout->version < 11});
}

struct place place_of_frame(struct place_cache *cache, struct reader *reader, uintptr_t frame)
{
    struct code code;
    if (!read_code(reader, frame, &code)) {
        reader->has_failed = true;
        return (struct place){0};
    }
    uint64_t key =
        hash_mix(hash_mix(hash_mix(code.object, code.name << 1), code.file), code.line_table) ^
        hash_mix(hash_mix(0, code.instruction), (uint64_t)code.serial << 32 | code.first_line);
    struct known_place *set = cache->sets[key % PLACE_SETS];
    unsigned way = 0;
    while (way < PLACE_WAYS - 1 && set[way].by_address != key)
        way++;
    if (set[way].by_address == key && set[way].by_content == hash_contents(reader->layout, &code))
        return set[way].place;

    struct lesson lesson = {.reader = reader, .code = &code};
    thread_run_on_own_stack(current_thread, learn_place, &lesson);
    if (!reader->has_failed) {
        memmove(set + 1, set, way * sizeof *set);
        set[0] = (struct known_place){key, hash_contents(reader->layout, &code), lesson.place};
    }
    return lesson.place;
}
