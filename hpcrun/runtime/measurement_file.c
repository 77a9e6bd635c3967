#include "hpcrun/runtime/measurement_file.h"

#include "hpcrun/loader/image.h"
#include "hpcrun/runtime/process.h"
#include "libcommon/primitives/clock.h"
#include "libcommon/primitives/hash.h"
#include "libcommon/primitives/raw_syscall.h"
#include "libcommon/primitives/text.h"
#include "libcommon/recording/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/utsname.h>

#include "libcommon/primitives/signal_safe.h"

enum { COMMAND_SIZE = 4096, PROGRAM_SIZE = 128, GENERATIONS_MAX = 1000000 };

static char program_name[PROGRAM_SIZE], command[COMMAND_SIZE + sizeof " ..."], path[PATH_MAX];
static char folder[PATH_MAX];
static struct utsname host;
static bool ends_unseen;

static void read_command(void)
{
    char words[COMMAND_SIZE + 1];
    long fd = RAW_SYSCALL(openat, AT_FDCWD, "/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    long size = fd < 0 ? 0 : RAW_SYSCALL(read, fd, words, COMMAND_SIZE);
    RAW_SYSCALL(close, fd);
    words[size > 0 ? size : 0] = '\0';

    struct text text = text_over(command, COMMAND_SIZE);
    for (long at = 0; at < size; at += strlen(words + at) + 1) {
        TEXT_ADD(&text, at ? " " : "");
        text_add_quoted(&text, words + at);
    }
    if (text.overflowed)
        memcpy(command + text.length, " ...", sizeof " ...");
}

void measurement_file_prepare(const char *program)
{
    ends_unseen = images_program_is_go(); // Its runtime makes the last system call by itself.
    struct text name = text_over(program_name, sizeof program_name);
    TEXT_ADD(&name, *program ? program : "program");
    read_command();
    RAW_SYSCALL(uname, &host);
    RAW_SYSCALL(getcwd, folder, sizeof folder);
}

static bool make_path(const struct stored_header *header, unsigned generation)
{
    struct text text = text_over(path, sizeof path);
    TEXT_ADD(&text, settings.directory, "/", program_name, "-");
    if (header->rank != NO_RANK) {
        text_add_number(&text, header->rank, 10, 6);
        TEXT_ADD(&text, "-");
    }
    text_add_number(&text, header->host_id, 16, 8);
    TEXT_ADD(&text, "-");
    text_add_number(&text, header->pid, 10, 1);
    TEXT_ADD(&text, "-");
    text_add_number(&text, generation, 10, 1);
    TEXT_ADD(&text, MEASUREMENT_SUFFIX);
    return !text.overflowed;
}

static void on_storage_failure(int error, bool in_background)
{
    process_stop_measuring_silently("cannot write the measurement file", error);
    if (!in_background)
        process_say_why_stopped();
}

// Processes share the instants of their samples only if they agree on the distance of these clocks,
// so a reading that was interrupted is taken again.
static void read_clocks(struct stored_header *header)
{
    enum { TRIES = 8, CLOSE_NS = 2 * NS_PER_US };
    int64_t spread_ns = INT64_MAX;
    for (int i = 0; i < TRIES && spread_ns > CLOSE_NS; i++) {
        header->start_clock_ns = clock_now_ns();
        header->start_ns = clock_read_ns(CLOCK_REALTIME);
        spread_ns = clock_now_ns() - header->start_clock_ns;
    }
}

bool measurement_file_open(int32_t rank)
{
    struct stored_header header = {
        .flags = (settings.trace ? STORED_TRACED : 0) | (ends_unseen ? STORED_ENDS_UNSEEN : 0),
        .host_id = hash_string(0, host.nodename),
        .pid = RAW_SYSCALL(getpid),
        .rank = rank,
    };
    read_clocks(&header);
    int error = EEXIST; // as after exec, or once process ids repeat
    for (unsigned generation = 0; error == EEXIST && generation < GENERATIONS_MAX; generation++)
        error = make_path(&header, generation)
                    ? storage_open(path, settings.storage, &header, on_storage_failure)
                    : ENAMETOOLONG;
    if (error)
        on_storage_failure(error, false);
    else
        recording_begin(&(struct recording_names){.program = program_name,
                                                  .command = command,
                                                  .run = settings.run,
                                                  .host = host.nodename,
                                                  .folder = folder});
    return !error;
}
