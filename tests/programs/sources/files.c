// files SCENARIO [ARGUMENT]: uses files in the working directory.
#include "known.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

static char bytes[20000];

static void use_descriptors(void)
{
    struct stat status;
    int fd = open("./raw", O_RDWR | O_CREAT, 0600), copy = creat("copy", 0600);
    CHECK(write(fd, bytes, 1000) == 1000 && pwrite(fd, bytes, 500, 1000) == 500);
    CHECK(fdatasync(fd) == 0 && fstat(fd, &status) == 0 && stat("raw", &status) == 0);
    CHECK(lseek(fd, 0, SEEK_SET) == 0 && read(fd, bytes, 100) == 100);
    CHECK(sendfile(copy, fd, NULL, 200) == 200);
    CHECK(copy_file_range(fd, NULL, copy, NULL, 300, 0) == 300);
    CHECK(dup2(copy, fd) == fd && write(fd, bytes, 7) == 7);
    CHECK(close(fd) == 0 && close(copy) == 0 && access("absent", F_OK) != 0);

    int ends[2]; // They take the same numbers.
    CHECK(pipe(ends) == 0 && write(ends[1], bytes, 9) == 9 && read(ends[0], bytes, 9) == 9);
    const char *volatile no_path = (const char *)8;
    CHECK(open(no_path, O_RDONLY) < 0 && stat(no_path, &status) < 0);
}

KEPT static void writes_wide_characters(void)
{
    FILE *file = fopen("wide", "w");
    CHECK(fwprintf(file, L"%ls\n", L"123456789") == 10 && fclose(file) == 0);
}

static void use_streams(void)
{
    FILE *file = fopen("buffered", "w+");
    for (int i = 0; i < 5000; i++)
        fprintf(file, "%d\n", i);
    for (int i = 0; i < 9000; i++)
        putc_unlocked('x', file);
    CHECK(fwrite(bytes, 1, sizeof bytes, file) == sizeof bytes);
    rewind(file);
    while (getc_unlocked(file) != EOF)
        continue;
    CHECK(fclose(file) == 0);
    writes_wide_characters();
    fputs("exit flushes this", fopen("left-open", "w"));
}

static void look_for(const char *format, long count, bool has_letters)
{
    for (long i = 0; i < count; i++) {
        char part[24], path[64];
        snprintf(part, sizeof part, "%ld", i);
        for (char *digit = part; has_letters && *digit; digit++)
            *digit += 'a' - '0';
        snprintf(path, sizeof path, format, part);
        CHECK(open(path, O_RDONLY) < 0);
    }
}

KEPT static void writes_single_bytes(const char *path)
{
    int fd = open(path, O_WRONLY | O_CREAT, 0600);
    for (double end = seconds_on(CLOCK_MONOTONIC) + 0.4; seconds_on(CLOCK_MONOTONIC) < end;)
        CHECK(write(fd, "x", 1) == 1); // the slow line
}

int main(int argc, char **argv)
{
    CHECK(argc > 1);
    if (strcmp(argv[1], "calls") == 0)
        use_descriptors(), use_streams();
    if (strcmp(argv[1], "numbered") == 0)
        look_for("run7/step-%s.dat", atol(argv[2]), false);
    if (strcmp(argv[1], "lettered") == 0)
        look_for("cache/%s", atol(argv[2]), true);
    if (strcmp(argv[1], "folders") == 0)
        look_for("%s/data", atol(argv[2]), true);
    if (strcmp(argv[1], "slow") == 0)
        writes_single_bytes(argv[2]);
    return 0;
}
