#include "libcommon/base/io/mapped_file.h"

#include "libcommon/base/cli/memory.h"
#include "tests/unit/unit.h"

#include <glib.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

static void read_after_cutting(const char *path)
{
    memory_guard();
    struct mapped_file file;
    struct error err;
    if (mapped_file_open(&file, path, &err) && truncate(path, 0) == 0)
        _exit(*(const volatile uint8_t *)file.bytes);
    _exit(2);
}

TEST(a_file_that_is_cut_while_mapped_ends_the_tool_with_its_name)
{
    g_autofree char *path = NULL;
    int fd = g_file_open_tmp("cut XXXXXX", &path, NULL), messages[2], status;
    assert_int_equal(write(fd, "text", 4), 4);
    assert_int_equal(pipe(messages), 0);
    fflush(stdout);
    if (fork() == 0) {
        dup2(messages[1], STDERR_FILENO);
        read_after_cutting(path);
    }
    close(messages[1]);
    wait(&status);
    unlink(path);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) == 1);
    char said[1024] = "";
    assert_true(read(messages[0], said, sizeof said - 1) > 0);
    g_autofree char *expected = g_strconcat(basename(path), " was cut short", NULL);
    assert_non_null(strstr(said, expected));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_that_is_cut_while_mapped_ends_the_tool_with_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
