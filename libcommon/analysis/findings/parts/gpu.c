// How busy each GPU was, and its kernels and copies.
#include "libcommon/analysis/findings/common/gpu_work.h"
#include "libcommon/analysis/findings/parts/part.h"

enum { MAX_NAMED = 4 };

static bool write_devices(struct summary *summary, struct error *err)
{
    g_autoptr(GArray) uses = device_uses_of(summary, err);
    for (unsigned i = 0; uses && i < uses->len; i++) {
        const struct device_use *use = &g_array_index(uses, struct device_use, i);
        const struct process_facts *process = summary->db->profiles[use->profile].process;
        double wall = (double)(process->end_ns - process->start_ns) / 1e9;
        summary_append(
            summary, "devices",
            json_pack("{s:s, s:o, s:o, s:i, s:o, s:o, s:o}", "name", use->name, "host",
                      json_form_text(process->host), "rank",
                      process->rank == NO_RANK ? json_null() : json_integer(process->rank), "pid",
                      process->pid, "operations", json_form_number(use->operations), "busy_seconds",
                      json_form_number(use->busy_seconds), "busy_percent",
                      json_form_number(100 * use->busy_seconds / MAX(wall, use->busy_seconds))));
    }
    return uses;
}

static void append_device(GString *line, const char *lead, const json_t *device)
{
    g_string_append_printf(line, "%s%s", lead, text_in(device, "name"));
    if (json_is_integer(json_object_get(device, "rank")))
        g_string_append_printf(line, " of rank %.0f", number_in(device, "rank"));
    g_string_append_printf(line, " busy %s (%.0f%%)",
                           seconds_text(number_in(device, "busy_seconds")).text,
                           number_in(device, "busy_percent"));
}

static void word_devices(const json_t *document, GString *line)
{
    const json_t *devices = json_object_get(document, "devices"), *device;
    const json_t *least = json_array_get(devices, 0), *most = least;
    size_t i, count = json_array_size(devices);
    double sum = 0;
    json_array_foreach(devices, i, device)
    {
        double percent = number_in(device, "busy_percent");
        sum += percent;
        least = percent < number_in(least, "busy_percent") ? device : least;
        most = percent > number_in(most, "busy_percent") ? device : most;
        if (count <= MAX_NAMED)
            append_device(line, i ? ", " : "", device);
    }
    if (count <= MAX_NAMED)
        return;
    g_string_printf(line, "%zu in use, busy %.0f%% on average", count, sum / (double)count);
    append_device(line, ", from ", least);
    append_device(line, " to ", most);
}

static bool set_list(struct summary *summary, const char *name, json_t *list)
{
    if (json_array_size(list))
        json_object_set(summary->json, name, list);
    json_decref(list);
    return list;
}

static bool write_kernels(struct summary *summary, struct error *err)
{
    return set_list(summary, "kernels", gpu_kernels_list(summary, err));
}

static bool write_copies(struct summary *summary, struct error *err)
{
    return set_list(summary, "copies", gpu_copies_list(summary, err));
}

const struct part gpu_devices_part = {
    .write = write_devices,
    .member = "devices",
    .title = "GPU",
    .word = word_devices,
};

const struct part gpu_kernels_part = {
    .write = write_kernels,
    .member = "kernels",
    .title = "GPU kernels",
    .note = "device time",
};

const struct part gpu_copies_part = {
    .write = write_copies,
    .member = "copies",
    .title = "GPU copies",
    .note = "device time",
};
