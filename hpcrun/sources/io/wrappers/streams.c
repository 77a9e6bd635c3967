// Counts the bytes of stdio's block, line and character calls. The system calls below them are
// followed by stdio_calls.c.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/io/io.h"

#include <stdio.h>
#include <string.h>

size_t __fread_chk(void *items, size_t room, size_t size, size_t count, FILE *file);
size_t __fread_unlocked_chk(void *items, size_t room, size_t size, size_t count, FILE *file);
char *__fgets_chk(char *line, size_t room, int size, FILE *file);
char *__fgets_unlocked_chk(char *line, size_t room, int size, FILE *file);
int _IO_getc(FILE *file);
int _IO_putc(int byte, FILE *file);

// Asks for single bytes, as libc itself does, so that the start of an unfinished item counts too.
#define BLOCK(direction, name, parameters, ...)                                                    \
    WRAPPER(size_t, name, parameters)                                                              \
    {                                                                                              \
        size_t bytes;                                                                              \
        if (__builtin_mul_overflow(size, count, &bytes) || bytes == 0)                             \
            return NEXT(name)(__VA_ARGS__, size, count, file);                                     \
        size_t moved = NEXT(name)(__VA_ARGS__, 1, bytes, file);                                    \
        hpcrun_io_count(direction, file, moved);                                                   \
        return moved / size;                                                                       \
    }
#define PLAIN_BLOCK(direction, name)                                                               \
    BLOCK(direction, name, (void *items, size_t size, size_t count, FILE *file), items)
#define CHECKED_BLOCK(name)                                                                        \
    BLOCK(IO_READ, name, (void *items, size_t room, size_t size, size_t count, FILE *file), items, \
          room)

PLAIN_BLOCK(IO_READ, fread)
PLAIN_BLOCK(IO_READ, fread_unlocked)
CHECKED_BLOCK(__fread_chk)
CHECKED_BLOCK(__fread_unlocked_chk)
PLAIN_BLOCK(IO_WRITE, fwrite)
PLAIN_BLOCK(IO_WRITE, fwrite_unlocked)

// `bytes` is an expression in the call's `result`.
#define COUNTED(direction, type, name, parameters, arguments, stream, bytes)                       \
    WRAPPER(type, name, parameters)                                                                \
    {                                                                                              \
        type result = CALL_NEXT(name, arguments);                                                  \
        hpcrun_io_count(direction, stream, bytes);                                                 \
        return result;                                                                             \
    }

// A line may hold NUL bytes. Unless the input has ended, it goes up to a newline or fills its room.
static size_t line_length(const char *line, int size, FILE *file)
{
    size_t length = strlen(line);
    if ((length && line[length - 1] == '\n') || feof_unlocked(file) || ferror_unlocked(file))
        return length;
    const char *newline = memchr(line + length, '\n', size - 1 - length);
    return newline ? newline + 1 - line : size - 1;
}

#define GET_LINE(name, parameters, arguments)                                                      \
    COUNTED(IO_READ, char *, name, parameters, arguments, file,                                    \
            result ? line_length(result, size, file) : 0)
#define GET_RECORD(name, parameters, arguments)                                                    \
    COUNTED(IO_READ, ssize_t, name, parameters, arguments, file, result > 0 ? result : 0)
#define PUT_TEXT(name)                                                                             \
    COUNTED(IO_WRITE, int, name, (const char *text, FILE *file), (text, file), file,               \
            result < 0 ? 0 : strlen(text))

GET_LINE(fgets, (char *line, int size, FILE *file), (line, size, file))
GET_LINE(fgets_unlocked, (char *line, int size, FILE *file), (line, size, file))
GET_LINE(__fgets_chk, (char *line, size_t room, int size, FILE *file), (line, room, size, file))
GET_LINE(__fgets_unlocked_chk, (char *line, size_t room, int size, FILE *file),
         (line, room, size, file))
GET_RECORD(getline, (char **line, size_t *room, FILE *file), (line, room, file))
GET_RECORD(getdelim, (char **line, size_t *room, int end, FILE *file), (line, room, end, file))
GET_RECORD(__getdelim, (char **line, size_t *room, int end, FILE *file), (line, room, end, file))
PUT_TEXT(fputs)
PUT_TEXT(fputs_unlocked)
COUNTED(IO_WRITE, int, puts, (const char *text), (text), stdout, result < 0 ? 0 : strlen(text) + 1)

#define GET_BYTE(name) COUNTED(IO_READ, int, name, (FILE * file), (file), file, result != EOF)
#define PUT_BYTE(name)                                                                             \
    COUNTED(IO_WRITE, int, name, (int byte, FILE *file), (byte, file), file, result != EOF)

GET_BYTE(getc)
GET_BYTE(getc_unlocked)
GET_BYTE(fgetc)
GET_BYTE(fgetc_unlocked)
GET_BYTE(_IO_getc)
COUNTED(IO_READ, int, getchar, (void), (), stdin, result != EOF)
COUNTED(IO_READ, int, getchar_unlocked, (void), (), stdin, result != EOF)
PUT_BYTE(putc)
PUT_BYTE(putc_unlocked)
PUT_BYTE(fputc)
PUT_BYTE(fputc_unlocked)
PUT_BYTE(_IO_putc)
COUNTED(IO_WRITE, int, putchar, (int byte), (byte), stdout, result != EOF)
COUNTED(IO_WRITE, int, putchar_unlocked, (int byte), (byte), stdout, result != EOF)

WRAPPER(int, ungetc, (int byte, FILE *file))
{
    int result = NEXT(ungetc)(byte, file);
    if (result != EOF)
        hpcrun_io_unread(file);
    return result;
}
