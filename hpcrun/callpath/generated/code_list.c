// Signal-safe.
#include "hpcrun/callpath/generated/code_list.h"

#include <sys/param.h>

#include "libcommon/primitives/signal_safe.h"

static bool is_blank(uint8_t byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

// With or without 0x, and ended by blanks, which are skipped. Anything else is an overrun.
static uint64_t hexadecimal(struct cursor *line)
{
    static const char digits[] = "0123456789abcdef";
    uint64_t value = 0;
    for (uint8_t byte; !is_blank(byte = cursor_u8(line)) && !line->overrun;) {
        const char *digit = memchr(digits, byte | ' ', sizeof digits - 1);
        line->overrun = value >> 60 || (!digit && (value || (byte | ' ') != 'x'));
        value = digit ? value << 4 | (digit - digits) : 0;
    }
    while (cursor_left(line) && is_blank(line->bytes[line->offset]))
        cursor_u8(line);
    return value;
}

// "START SIZE NAME". Each of these returns the entry's size in the file, or 0.
static size_t next_line(struct code_list *list, struct cursor in, struct listed_code *code)
{
    const uint8_t *end = memchr(in.bytes, '\n', in.size);
    if (!end && in.size < CODE_LIST_WINDOW)
        return 0;
    struct cursor line = cursor_over(in.bytes, end ? (size_t)(end - in.bytes) : in.size);
    code->start = hexadecimal(&line);
    code->size = hexadecimal(&line);
    code->name = (const char *)line.bytes + line.offset;
    code->name_length = list->is_within_line ? 0 : cursor_left(&line);
    while (code->name_length && is_blank(code->name[code->name_length - 1]))
        code->name_length--;
    list->is_within_line = !end;
    return line.size + !!end;
}

static size_t jitdump_header(struct code_list *list, struct cursor in)
{
    enum { MAGIC = 0x4a695444, COUNTS_CYCLES = 1, SIZE = 40, FLAGS_AT = 32 };
    uint32_t magic = cursor_u32(&in);
    cursor_u32(&in); // the version
    uint32_t size = cursor_u32(&in);
    cursor_seek(&in, FLAGS_AT);
    list->has_times = !(cursor_u64(&in) & COUNTS_CYCLES);
    list->is_broken = !in.overrun && (magic != MAGIC || size < SIZE);
    return in.overrun || list->is_broken ? 0 : size;
}

static size_t jitdump_record(struct code_list *list, struct cursor in, struct listed_code *code)
{
    enum { LOAD, MOVE, HEAD_SIZE = 16, LOAD_SIZE = 56 };
    uint32_t kind = cursor_u32(&in), size = cursor_u32(&in);
    uint64_t time_ns = cursor_u64(&in);
    list->is_broken = !in.overrun && size < HEAD_SIZE;
    if (in.overrun || list->is_broken || in.size < MIN(size, LOAD_SIZE + CODE_NAME_MAX))
        return 0;
    in.size = MIN(in.size, size);
    cursor_take(&in, 16); // the process, the thread, and the address as a tool is to show it
    code->moved_from = kind == MOVE ? cursor_u64(&in) : 0;
    code->start = cursor_u64(&in);
    code->size = cursor_u64(&in);
    cursor_u64(&in); // a serial number
    code->time_ns = list->has_times ? (int64_t)time_ns : 0;
    code->name = (const char *)in.bytes + in.offset;
    code->name_length = kind == LOAD ? strnlen(code->name, cursor_left(&in)) : 0;
    return size;
}

bool code_list_next(struct code_list *list, struct cursor *in, struct listed_code *code)
{
    *code = (struct listed_code){0};
    if (list->is_broken || !cursor_left(in))
        return false;
    struct cursor rest = cursor_over(in->bytes + in->offset, cursor_left(in));
    size_t size = list->format == PERF_MAP ? next_line(list, rest, code)
                  : list->offset           ? jitdump_record(list, rest, code)
                                           : jitdump_header(list, rest);
    code->name_length = MIN(code->name_length, CODE_NAME_MAX);
    if ((!code->name_length && !code->moved_from) || code->size > CODE_SIZE_MAX ||
        code->start + code->size < code->start)
        code->size = 0;
    list->offset += size;
    cursor_take(in, MIN(size, rest.size));
    return size;
}
