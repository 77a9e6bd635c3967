#include "hpctraceserver/protocol/experiment.h"

#include "hpctraceserver/engine/records.h"
#include "libcommon/base/io/markup.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <zlib.h>

// Modules, files, procedures and the elements of the tree are numbered in one sequence. Each table
// ends with a row for what has no entry in the database.
struct document {
    gzFile out;
    const struct database *db;
    uint32_t first_module, first_file, first_procedure, next_id;
};

static void write_named(struct document *doc, const char *element, uint32_t id, const char *name)
{
    g_autofree char *text = markup_escape(name);
    gzprintf(doc->out, "<%s i=\"%u\" n=\"", element, id);
    gzputs(doc->out, text);
    gzputs(doc->out, "\"/>\n");
}

static void write_tables(struct document *doc)
{
    const struct database *db = doc->db;
    gzputs(doc->out, "<LoadModuleTable>\n");
    doc->first_module = doc->next_id;
    for (uint32_t i = 0; i <= db->module_count; i++)
        write_named(doc, "LoadModule", doc->next_id++,
                    i < db->module_count ? db->modules[i].path : "<unknown load module>");
    gzputs(doc->out, "</LoadModuleTable>\n<FileTable>\n");
    doc->first_file = doc->next_id;
    for (uint32_t i = 0; i <= db->file_count; i++)
        write_named(doc, "File", doc->next_id++,
                    i < db->file_count ? db->files[i].path : "<unknown file>");
    gzputs(doc->out, "</FileTable>\n<ProcedureTable>\n");
    doc->first_procedure = doc->next_id;
    for (uint32_t i = 0; i <= db->function_count; i++)
        write_named(doc, "Procedure", doc->next_id++,
                    i < db->function_count ? db->functions[i]->name : "<no activity>");
    gzputs(doc->out, "</ProcedureTable>\n");
}

// NULL stands for being idle.
static void open_frame(struct document *doc, const struct db_function *function)
{
    const struct database *db = doc->db;
    uint32_t procedure = doc->first_procedure + (function ? function->index : db->function_count);
    uint32_t module = function && function->module ? function->module->index : db->module_count;
    uint32_t file = function && function->file ? function->file->index : db->file_count;
    gzprintf(doc->out, "<PF i=\"%u\" s=\"%u\" n=\"%u\" lm=\"%u\" f=\"%u\" l=\"%u\">\n",
             doc->next_id++, procedure, procedure, doc->first_module + module,
             doc->first_file + file, function ? MIN(function->line, INT32_MAX) : 0);
}

static void write_statement(struct document *doc, uint32_t line, uint32_t call_path_id)
{
    uint32_t id = doc->next_id++;
    gzprintf(doc->out, "<S i=\"%u\" s=\"%u\" l=\"%u\" it=\"%u\"/>\n", id, id, MIN(line, INT32_MAX),
             call_path_id);
}

// A record can name any context, so each gets a statement in its frame. Loops and lines get
// nothing more: a client shows only the chain of procedures.
static void enter(struct document *doc, const struct db_context *context)
{
    if (context_is_frame(context)) {
        uint32_t id = doc->next_id++, line = doc->db->contexts[context->parent].line;
        gzprintf(doc->out, "<C i=\"%u\" s=\"%u\" l=\"%u\">\n", id, id, MIN(line, INT32_MAX));
    }
    bool opens = context_is_frame(context) || context->kind == CONTEXT_ENTRY;
    if (opens)
        open_frame(doc, context->function);
    write_statement(doc, opens ? context->function->line : context->line, context->id);
}

static void leave(struct document *doc, const struct db_context *context)
{
    if (context_is_frame(context))
        gzputs(doc->out, "</PF></C>\n");
    else if (context->kind == CONTEXT_ENTRY)
        gzputs(doc->out, "</PF>\n");
}

static void write_tree(struct document *doc)
{
    const struct db_context *contexts = doc->db->contexts;
    for (uint32_t c = ROOT_CONTEXT + 1; c < doc->db->context_count; c++) {
        enter(doc, &contexts[c]);
        for (uint32_t up = c; up != ROOT_CONTEXT && contexts[up].end == c + 1;
             up = contexts[up].parent)
            leave(doc, &contexts[up]);
    }
    open_frame(doc, NULL);
    write_statement(doc, 0, records_idle_id(doc->db));
    gzputs(doc->out, "</PF>\n");
}

static void write_document(gzFile out, const struct served *served)
{
    g_autofree char *title = markup_escape(served->db->title);
    g_autofree char *head = g_strdup_printf(
        "<?xml version=\"1.0\"?>\n<HPCToolkitExperiment version=\"2.2\">\n<Header n=\"%s\"/>\n"
        "<SecCallPathProfile i=\"0\" n=\"%s\">\n<SecHeader>\n<TraceDBTable>\n"
        "<TraceDB i=\"0\" u=\"1000000000\" db-glob=\"*.hpctrace\" db-min-time=\"%" PRIu64
        "\" db-max-time=\"%" PRIu64 "\" db-header-sz=\"32\"/>\n</TraceDBTable>\n",
        title, title, served->timeline->begin, served->timeline->end);
    gzputs(out, head);
    struct document doc = {.out = out, .db = served->db, .next_id = 1};
    write_tables(&doc);
    gzputs(out, "</SecHeader>\n<SecCallPathProfileData>\n");
    write_tree(&doc);
    gzputs(out, "</SecCallPathProfileData>\n</SecCallPathProfile>\n</HPCToolkitExperiment>\n");
}

GBytes *experiment_compress(const struct served *served, struct error *err)
{
    AUTO_CLOSE int fd = memfd_create("experiment.xml", MFD_CLOEXEC);
    gzFile out = gzdopen(dup(fd), "w1");
    if (out)
        write_document(out, served);
    g_autoptr(GMappedFile) file =
        gzclose(out) == Z_OK ? g_mapped_file_new_from_fd(fd, FALSE, NULL) : NULL;
    if (!file)
        error_from_errno(err, "cannot make experiment.xml");
    else if (g_mapped_file_get_length(file) > INT32_MAX)
        error_set(err, "experiment.xml is larger than the protocol's 2 GiB");
    else
        return g_mapped_file_get_bytes(file);
    return NULL;
}
