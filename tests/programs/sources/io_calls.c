// Each writes_* and reads_* function moves exactly 10 bytes. Standard input must be 50 digits.
#include "known.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#define TEN "123456789\n"

static int fd;
static FILE *file;
static char bytes[64], *line;
static size_t line_room;
static volatile size_t ten =
    10; // A size that the compiler cannot know makes it use the _chk forms.
static const struct iovec halves[] = {{bytes, 4}, {bytes + 4, 6}};

#define WITH_VALUES(name, call)                                                                    \
    static int name(const char *format, ...)                                                       \
    {                                                                                              \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        int result = call;                                                                         \
        va_end(values);                                                                            \
        return result;                                                                             \
    }
WITH_VALUES(call_vprintf, vprintf(format, values))
WITH_VALUES(call_vfprintf, vfprintf(file, format, values))
WITH_VALUES(call_vdprintf, vdprintf(fd, format, values))
WITH_VALUES(call_vscanf, vscanf(format, values))
WITH_VALUES(call_vfscanf, vfscanf(file, format, values))

#define TEN_TIMES(call)                                                                            \
    ({                                                                                             \
        int good = 0;                                                                              \
        for (int i = 0; i < 10; i++)                                                               \
            good += (call) != EOF;                                                                 \
        good == 10;                                                                                \
    })

#define EACH_WRITE(DO)                                                                             \
    DO(writes_write, write(fd, bytes, ten) == 10)                                                  \
    DO(writes_pwrite, pwrite(fd, bytes, ten, 0) == 10)                                             \
    DO(writes_pwrite64, pwrite64(fd, bytes, ten, 0) == 10)                                         \
    DO(writes_writev, writev(fd, halves, 2) == 10)                                                 \
    DO(writes_pwritev, pwritev(fd, halves, 2, 0) == 10)                                            \
    DO(writes_pwritev2, pwritev2(fd, halves, 2, 0, 0) == 10)                                       \
    DO(writes_dprintf, dprintf(fd, "%d\n", 123456789) == 10)                                       \
    DO(writes_vdprintf, call_vdprintf("%d\n", 123456789) == 10)                                    \
    DO(writes_fwrite, fwrite(bytes, 5, 2, file) == 2)                                              \
    DO(writes_fwrite_unlocked, fwrite_unlocked(bytes, 1, ten, file) == 10)                         \
    DO(writes_fputs, fputs(TEN, file) >= 0)                                                        \
    DO(writes_fputs_unlocked, fputs_unlocked(TEN, file) >= 0)                                      \
    DO(writes_fprintf, fprintf(file, "%d\n", 123456789) == 10)                                     \
    DO(writes_vfprintf, call_vfprintf("%d\n", 123456789) == 10)                                    \
    DO(writes_fputc, TEN_TIMES(fputc(TEN[i], file)))                                               \
    DO(writes_putc, TEN_TIMES(putc(TEN[i], file)))                                                 \
    DO(writes_puts, puts("123456789") >= 0)                                                        \
    DO(writes_printf, printf("%d\n", 123456789) == 10)                                             \
    DO(writes_vprintf, call_vprintf("%d\n", 123456789) == 10)                                      \
    DO(writes_putchar, TEN_TIMES(putchar(TEN[i])))                                                 \
    DO(writes_past_a_failure, write(-1, bytes, ten) == -1 && write(fd, bytes, ten) == 10)

#define EACH_READ(DO)                                                                              \
    DO(reads_read, read(fd, bytes, ten) == 10)                                                     \
    DO(reads_pread, pread(fd, bytes, ten, 0) == 10)                                                \
    DO(reads_pread64, pread64(fd, bytes, ten, 0) == 10)                                            \
    DO(reads_readv, readv(fd, halves, 2) == 10)                                                    \
    DO(reads_preadv, preadv(fd, halves, 2, 0) == 10)                                               \
    DO(reads_preadv2, preadv2(fd, halves, 2, 0, 0) == 10)                                          \
    DO(reads_fread, fread(bytes, ten / 2, 2, file) == 2)                                           \
    DO(reads_fread_unlocked, fread_unlocked(bytes, 1, ten, file) == 10)                            \
    DO(reads_fgets, fgets(bytes, (int)ten + 9, file))                                              \
    DO(reads_fgets_unlocked, fgets_unlocked(bytes, (int)ten + 9, file))                            \
    DO(reads_getline, getline(&line, &line_room, file) == 10)                                      \
    DO(reads_getdelim, getdelim(&line, &line_room, '\n', file) == 10)                              \
    DO(reads_fgetc, TEN_TIMES(fgetc(file)))                                                        \
    DO(reads_after_a_peek, ungetc(getc(file), file) == '1' && TEN_TIMES(getc(file)))               \
    DO(reads_fscanf, fscanf(file, "%9s ", bytes) == 1 && strcmp(bytes, "123456789") == 0)          \
    DO(reads_vfscanf, call_vfscanf("%9s ", bytes) == 1)                                            \
    DO(reads_getchar, TEN_TIMES(getchar()))                                                        \
    DO(reads_scanf, scanf("%10s", bytes) == 1)                                                     \
    DO(reads_vscanf, call_vscanf("%10s", bytes) == 1)                                              \
    DO(reads_a_short_item, fseek(file, -10, SEEK_END) == 0 && fread(bytes, 7, 2, file) == 1)

#define DEFINE(name, works)                                                                        \
    KEPT static void name(void)                                                                    \
    {                                                                                              \
        CHECK(works);                                                                              \
    }
EACH_WRITE(DEFINE)
EACH_READ(DEFINE)

KEPT static void stays_in_memory(void)
{
    FILE *memory = fmemopen(bytes, sizeof bytes, "w");
    CHECK(fputs(TEN, memory) >= 0 && fclose(memory) == 0);
}

int main(void)
{
    memcpy(bytes, TEN, sizeof TEN);
    fd = open("data", O_RDWR | O_CREAT | O_APPEND, 0600);
    file = fdopen(dup(fd), "a+");
#define CALL(name, works) name();
    EACH_WRITE(CALL)
    CHECK(fflush(file) == 0 && lseek(fd, 0, SEEK_SET) == 0);
    EACH_READ(CALL)
    stays_in_memory();
    return 0;
}
