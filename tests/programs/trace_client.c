// A client of the hpcserver protocol that prints what it is told. Link with -lz.
//
//   trace_client PORT STEP...
//
//   open PATH                      also sends INFO, and saves experiment.xml.gz
//   data FIRST END FROM TO H W     prints "ROW TIME:ID..." for each line; TO may be "end"
//   fetch FIRST END FROM TO H W    the same without unpacking or printing
//   lap LABEL                      prints it, and the milliseconds since the last lap or the start
//   filter EXCLUDE COUNT NUMBER... six numbers for each pattern
//   raw HEX, sleep SECONDS, done
//   closed                         fails unless the server hangs up without another byte
#include <arpa/inet.h>
#include <err.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

static FILE *in, *out;
static char **words;
static int main_port;
static bool compressed;
static int64_t min_time, max_time;

static int dial(int port)
{
    struct sockaddr_in address = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {0}};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (struct sockaddr *)&address, sizeof address) != 0)
        err(1, "port %d", port);
    return fd;
}

static const char *word(void)
{
    if (!*words)
        errx(2, "a step lacks an argument");
    return *words++;
}

static int64_t number(void)
{
    const char *text = word();
    return strcmp(text, "end") == 0 ? max_time - min_time : strtoll(text, NULL, 10);
}

static void put(int64_t value, int size)
{
    while (size--)
        putc((int)((uint64_t)value >> 8 * size & 0xff), out);
}

static void *take(FILE *from, size_t size)
{
    char *bytes = calloc(size + 1, 1);
    if (fread(bytes, 1, size, from) != size)
        errx(1, "the server hung up");
    return bytes;
}

static int64_t decode(const uint8_t *bytes, int size)
{
    int64_t value = bytes[0] < 128 ? 0 : -1;
    for (int i = 0; i < size; i++)
        value = value * 256 + bytes[i];
    return value;
}

static int64_t get(FILE *from, int size)
{
    uint8_t *bytes = take(from, size);
    int64_t value = decode(bytes, size);
    free(bytes);
    return value;
}

static bool tag_is(FILE *from, const char *tag)
{
    fflush(out);
    return get(from, 4) == decode((const uint8_t *)tag, 4);
}

static void fetch_experiment(FILE *from)
{
    if (!tag_is(from, "EXML"))
        errx(1, "expected EXML");
    size_t size = get(from, 4);
    // With a current zlib, hpcserver sends an empty file, and the last one then stays.
    FILE *saved = fopen("experiment.xml.gz", size ? "w" : "a");
    if (!saved || fwrite(take(from, size), 1, size, saved) != size || fclose(saved) != 0)
        err(1, "experiment.xml.gz");

    gzFile xml = gzopen("experiment.xml.gz", "r");
    for (char line[1024]; gzgets(xml, line, sizeof line);) {
        const char *times = strstr(line, "db-min-time");
        if (times && sscanf(times, "db-min-time=\"%" SCNd64 "\" db-max-time=\"%" SCNd64, &min_time,
                            &max_time) == 2)
            return;
    }
    errx(1, "experiment.xml has no times");
}

static void open_database(void)
{
    const char *path = word();
    fputs("OPEN", out);
    put(0x00010001, 4);
    put((int64_t)strlen(path), 2);
    fputs(path, out);
    if (!tag_is(in, "DBOK")) {
        printf("NODB %" PRId64 "\n", get(in, 4));
        return;
    }
    int64_t xml_port = get(in, 4), count = get(in, 4);
    compressed = get(in, 4);
    printf("DBOK %s %s", xml_port == main_port ? "inline" : "apart", compressed ? "zlib" : "plain");
    while (count--) {
        printf(" %" PRId64, get(in, 4));
        printf(",%" PRId64, get(in, 2));
    }
    putchar('\n');
    fetch_experiment(xml_port == main_port ? in : fdopen(dial((int)xml_port), "r"));
    fputs("INFO", out);
    put(min_time, 8);
    put(max_time, 8);
    put(32, 4);
}

static void receive_line(bool print)
{
    int64_t row = get(in, 4), count = get(in, 4), time = get(in, 8), last = get(in, 8);
    uLongf size = get(in, 4), plain_size = count * 8;
    uint8_t *payload = take(in, size), *plain = print && compressed ? malloc(plain_size) : payload;
    if (print) {
        if (compressed && uncompress(plain, &plain_size, payload, size) != Z_OK)
            errx(1, "row %" PRId64 " is no zlib stream", row);
        if (size == 0 || (compressed ? plain_size : size) != (uLongf)count * 8)
            errx(1, "row %" PRId64 " has the wrong size", row);
        printf("%" PRId64, row);
        for (int64_t i = 0; i < count; i++) {
            time += decode(plain + 8 * i, 4);
            printf(" %" PRId64 ":%" PRId64, time - min_time, decode(plain + 8 * i + 4, 4));
        }
        putchar('\n');
        if (time != last)
            errx(1, "the differences of row %" PRId64 " do not add up", row);
    }
    if (plain != payload)
        free(plain);
    free(payload);
}

static void request_view(bool print)
{
    static const int sizes[] = {4, 4, 8, 8, 4, 4};
    int64_t fields[6];
    fputs("DATA", out);
    for (int i = 0; i < 6; i++)
        put(fields[i] = number(), sizes[i]);
    if (!tag_is(in, "HERE"))
        errx(1, "expected HERE");
    for (int64_t row = 0; row < fields[1] - fields[0] && row < fields[4]; row++)
        receive_line(print);
}

static double lap(void)
{
    static double last_ms;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double passed = now.tv_sec * 1e3 + now.tv_nsec / 1e6 - last_ms;
    last_ms += passed;
    return passed;
}

static void send_filter(void)
{
    fputs("FLTR", out);
    put(number(), 2);
    int64_t count = number();
    put(count, 2);
    for (int64_t i = 0; i < 6 * count; i++)
        put(number(), 4);
}

static void run_step(const char *step)
{
    if (strcmp(step, "open") == 0) {
        open_database();
    } else if (strcmp(step, "data") == 0 || strcmp(step, "fetch") == 0) {
        request_view(*step == 'd');
    } else if (strcmp(step, "lap") == 0) {
        printf("%s %.1f\n", word(), lap());
    } else if (strcmp(step, "filter") == 0) {
        send_filter();
    } else if (strcmp(step, "raw") == 0) {
        for (const char *hex = word(); hex[0] && hex[1]; hex += 2)
            put(strtol((char[]){hex[0], hex[1], 0}, NULL, 16), 1);
    } else if (strcmp(step, "sleep") == 0) {
        sleep(number());
    } else if (strcmp(step, "done") == 0) {
        fputs("DONE", out);
    } else if (strcmp(step, "closed") != 0) {
        errx(2, "unknown step %s", step);
    } else if (getc(in) != EOF) {
        errx(1, "the server answered");
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    words = argv + 1;
    main_port = (int)number();
    int fd = dial(main_port);
    in = fdopen(fd, "r");
    out = fdopen(dup(fd), "w");
    lap();
    while (*words) {
        run_step(word());
        fflush(out);
        fflush(stdout);
    }
    return 0;
}
