#include "hpcrun/sources/perf/check/pmu.h"

#include "libcommon/primitives/text.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#define DEVICES "/sys/bus/event_source/devices/"

enum { LINE_SIZE = 256 };

static bool read_line(const char *pmu, const char *folder, const char *name,
                      char line[static LINE_SIZE])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, DEVICES "%s/%s%s", pmu, folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    bool has_line = fgets(line, LINE_SIZE, file);
    fclose(file);
    return has_line;
}

bool pmu_find(const char *name, struct pmu *pmu)
{
    char line[LINE_SIZE];
    if (!read_line(name, "", "type", line))
        return false;
    snprintf(pmu->name, sizeof pmu->name, "%s", name);
    pmu->type = strtoul(line, NULL, 10);
    return true;
}

size_t pmu_list_cores(struct pmu cores[static CORE_TYPES_MAX])
{
    glob_t found = {0};
    glob(DEVICES "cpu{,_*}", GLOB_BRACE, NULL, &found);
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc && count < CORE_TYPES_MAX; i++)
        count += pmu_find(base_name(found.gl_pathv[i]), &cores[count]);
    globfree(&found);
    return count;
}

// A field's place reads like `config:8-15` or `config2:0`.
bool pmu_set_field(const struct pmu *pmu, const char *field, uint64_t value, struct perf_code *code)
{
    char line[LINE_SIZE], *colon;
    if (!read_line(pmu->name, "format/", field, line) || strncmp(line, "config", 6) != 0)
        return false;
    unsigned long word = strtoul(line + 6, &colon, 10);
    unsigned long shift = *colon == ':' ? strtoul(colon + 1, NULL, 10) : ULONG_MAX;
    if (word >= sizeof code->config / sizeof *code->config || shift >= 64)
        return false;
    code->config[word] |= value << shift;
    return true;
}

// An event reads like `event=0xcd,umask=0x1,ldlat=3`.
bool pmu_encode(const struct pmu *pmu, const char *event, struct perf_code *code)
{
    char line[LINE_SIZE], *rest = line;
    if (!read_line(pmu->name, "events/", event, line))
        return false;
    code->type = pmu->type;
    memset(code->config, 0, sizeof code->config);
    for (char *value; (value = strsep(&rest, ","));) {
        const char *field = strsep(&value, "=\n");
        if (!pmu_set_field(pmu, field, value && *value ? strtoull(value, NULL, 0) : 1, code))
            return false;
    }
    return true;
}

void pmu_add_auxiliary(struct perf_code *code)
{
    enum { EVENT_AND_MASK = 0xffff };
    struct pmu cores[CORE_TYPES_MAX];
    for (size_t i = pmu_list_cores(cores); i-- > 0;) {
        struct perf_code loads, auxiliary;
        if (cores[i].type == code->type && pmu_encode(&cores[i], "mem-loads", &loads) &&
            !((loads.config[0] ^ code->config[0]) & EVENT_AND_MASK) &&
            pmu_encode(&cores[i], "mem-loads-aux", &auxiliary))
            code->auxiliary = auxiliary.config[0];
    }
}
