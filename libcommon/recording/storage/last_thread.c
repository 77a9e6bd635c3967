// Signal-safe.
#include "libcommon/recording/storage/last_thread.h"

#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "libcommon/primitives/signal_safe.h"

// The fields of /proc/PID/stat, numbered as in proc(5).
enum { FIELD_NAME = 2, FIELD_STATE = 3, FIELD_THREADS = 20, FIELD_EXIT_CODE = 52 };

// "" if it is not there.
static const char *field(const char *line, int number)
{
    const char *at = strrchr(line, ')');
    for (int i = FIELD_NAME; at && i < number; i++)
        at = strchr(at + 1, ' ');
    return at ? at + 1 : "";
}

static uint64_t number_in(const char *line, int number)
{
    return text_read_number(&(const char *){field(line, number)}, 10);
}

bool is_last_thread(int *status)
{
    char line[2048] = "";
    long fd = RAW_SYSCALL(openat, AT_FDCWD, "/proc/self/stat", O_RDONLY | O_CLOEXEC);
    RAW_SYSCALL(read, fd, line, sizeof line - 1);
    RAW_SYSCALL(close, fd);
    *status = WEXITSTATUS(number_in(line, FIELD_EXIT_CODE));
    // The main thread is counted until the process ends.
    return *field(line, FIELD_STATE) == 'Z' && number_in(line, FIELD_THREADS) == 2;
}

bool has_outlived(int parent)
{
    char buffer[32];
    struct text path = text_over(buffer, sizeof buffer);
    TEXT_ADD(&path, "/proc/");
    text_add_number(&path, parent, 10, 1);
    TEXT_ADD(&path, "/exe");
    struct stat theirs = {0}, ours = {0};
    return RAW_SYSCALL(getppid) != parent ||
           (RAW_SYSCALL(newfstatat, AT_FDCWD, buffer, &theirs, 0) == 0 &&
            RAW_SYSCALL(newfstatat, AT_FDCWD, "/proc/self/exe", &ours, 0) == 0 &&
            (theirs.st_ino != ours.st_ino || theirs.st_dev != ours.st_dev));
}
