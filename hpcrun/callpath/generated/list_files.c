// Signal-safe.
#include "hpcrun/callpath/generated/list_files.h"

#include "hpcrun/loader/file_work.h"
#include "hpcrun/loader/memory_map.h"
#include "hpcrun/settings/settings.h"
#include "libcommon/primitives/arena.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"

#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "libcommon/primitives/signal_safe.h"

enum {
    FILE_CLOCK_LAG_NS = 20 * NS_PER_MS,
    FIRST_SEARCH_GAP_NS = 10 * NS_PER_MS,
    ENDING_SIZE = 64,
    PERF_MAP_MAX = 256 << 20, // A longer one counts as broken.
};

struct list_file {
    char path[PATH_MAX]; // empty until it is known
    struct code_list list;
    struct stat seen;
    char ending[ENDING_SIZE]; // of what has been read of a perf map
};

static struct files {
    struct list_file of_format[CODE_LIST_FORMATS];
    int64_t searched_ns, search_gap_ns;
    bool has_given_up;
    struct memory_area area;
    uint8_t window[CODE_LIST_WINDOW];
} * files;

static void name_by_pid(char *path, size_t size, const char *before, const char *after)
{
    struct text text = text_over(path, size);
    TEXT_ADD(&text, before);
    text_add_number(&text, RAW_SYSCALL(getpid), 10, 1);
    TEXT_ADD(&text, after);
}

// A runtime maps the file, which may be anywhere, just so that it can be found.
static void find_jitdump(void *unused)
{
    (void)unused;
    char ending[32];
    name_by_pid(ending, sizeof ending, "/jit-", ".dump");
    if (memory_map_find_named(ending, &files->area))
        strcpy(files->of_format[JITDUMP].path, files->area.path);
}

// Anyone can write to /tmp, and an earlier process may have had our pid.
static bool is_trusted(const struct stat *status)
{
    return S_ISREG(status->st_mode) && status->st_uid == RAW_SYSCALL(geteuid) &&
           timespec_to_ns(&status->st_mtim) >= settings.start_ns - FILE_CLOCK_LAG_NS;
}

static void read_ending(const struct list_file *file, long fd, char *ending)
{
    size_t size = file->list.format == PERF_MAP ? MIN(file->list.offset, ENDING_SIZE) : 0;
    memset(ending, 0, ENDING_SIZE);
    RAW_SYSCALL(pread64, fd, ending, size, file->list.offset - size);
}

struct errand {
    struct list_file *file;
    bool (*take)(const struct listed_code *code);
};

static void read_entries(const struct errand *errand, long fd)
{
    struct list_file *file = errand->file;
    char ending[ENDING_SIZE];
    read_ending(file, fd, ending);
    if (memcmp(ending, file->ending, sizeof ending) != 0) // Java writes its map anew each time.
        file->list = (struct code_list){.format = file->list.format};
    file->list.is_broken = file->list.format == PERF_MAP && file->seen.st_size > PERF_MAP_MAX;
    for (uint64_t start = UINT64_MAX; start != file->list.offset;) {
        start = file->list.offset;
        long size = RAW_SYSCALL(pread64, fd, files->window, sizeof files->window, start);
        struct cursor in = cursor_over(files->window, MAX(size, 0));
        for (struct listed_code code; code_list_next(&file->list, &in, &code);)
            file->list.is_broken = code.size && !errand->take(&code);
    }
    read_ending(file, fd, file->ending);
}

static void read_file(void *argument)
{
    const struct errand *errand = argument;
    struct list_file *file = errand->file;
    long fd =
        RAW_SYSCALL(openat, AT_FDCWD, file->path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return;
    if (RAW_SYSCALL(fstat, fd, &file->seen) == 0 && is_trusted(&file->seen))
        read_entries(errand, fd);
    RAW_SYSCALL(close, fd);
}

static bool has_news(const struct list_file *file)
{
    struct stat now = {0};
    return *file->path &&
           RAW_SYSCALL(newfstatat, AT_FDCWD, file->path, &now, AT_SYMLINK_NOFOLLOW) == 0 &&
           (now.st_size != file->seen.st_size ||
            timespec_to_ns(&now.st_ctim) != timespec_to_ns(&file->seen.st_ctim)) &&
           is_trusted(&now);
}

const char *list_files_read(bool (*take)(const struct listed_code *code), bool is_last)
{
    if (files && files->has_given_up)
        return NULL;
    if (!files) {
        if (!(files = pages_map(sizeof *files)))
            return NULL;
        name_by_pid(files->of_format[PERF_MAP].path, PATH_MAX, "/tmp/perf-", ".map");
        files->of_format[JITDUMP].list.format = JITDUMP;
    }
    int64_t now_ns = clock_now_ns();
    if (!*files->of_format[JITDUMP].path &&
        (is_last || now_ns - files->searched_ns > files->search_gap_ns)) {
        files->searched_ns = now_ns;
        files->search_gap_ns = MIN(4 * files->search_gap_ns + FIRST_SEARCH_GAP_NS, NS_PER_SECOND);
        file_work_run(find_jitdump, NULL);
    }
    for (struct list_file *file = files->of_format; file < files->of_format + CODE_LIST_FORMATS;
         file++) {
        if (has_news(file))
            file_work_run(read_file, &(struct errand){file, take});
        files->has_given_up = file->list.is_broken;
        if (files->has_given_up)
            return file->path;
    }
    return NULL;
}

void list_files_after_fork(void)
{
    pages_unmap(files, sizeof *files);
    files = NULL;
}
