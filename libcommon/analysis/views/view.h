// Every table of a profile is one kind of tree, whose rows are computed when their parent is
// opened. Children come costliest first and always in the same order, so a row is addressed by its
// position at each level. One thread at a time may use a view.
#pragma once

#include "libcommon/analysis/views/costs.h"

enum view_kind {
    VIEW_TOP_DOWN,  // entries, calls by call site, loops, and the lines that have a cost of their
                    // own
    VIEW_CALLS,     // frames alone, without <program root>: a flame graph
    VIEW_BOTTOM_UP, // functions, and below each its callers; no call more than twice in a chain
    VIEW_FUNCTIONS, // functions, and below each its lines
    VIEW_FILES,     // files, and below each as VIEW_FUNCTIONS
    VIEW_MODULES,   // modules, likewise
    VIEW_LOOPS,     // loops; here the exclusive cost takes in the calls inlined into a loop
};

enum row_kind {
    ROW_ROOT,
    ROW_ENTRY,
    ROW_FUNCTION,
    ROW_INLINED,
    ROW_LOOP,
    ROW_LINE,
    ROW_FILE,
    ROW_MODULE,
};

// A row's members ascend by `context`.
struct row_member {
    uint32_t context; // whose cost counts
    uint32_t callee;  // the same, except that for a caller it is the frame that the row called
};

struct row {
    enum row_kind kind;
    uint32_t depth; // 0 for the root
    struct row *parent;
    struct row *children;  // while open
    struct row *costliest; // of those, by inclusive cost
    uint32_t child_count;
    bool open, opened_by_walk;
    bool is_own_cost; // it stands for its contexts without what lies below them

    const struct db_function *function; // for a loop or line, the one that holds it
    const struct db_module *module;
    const struct db_file *file;      // where the function, loop or line is, if known
    const struct db_file *call_file; // where it was called; in VIEW_BOTTOM_UP, where it called
    uint32_t line, call_line;
    uint64_t elf_addr; // of a loop

    // By column. A cost is counted once, however often recursion puts the row on its path.
    const double *inclusive, *exclusive;

    const struct row_member *members; // the contexts that it stands for
    uint32_t member_count;
    // Once a chain of callers has joined into one call path: the `callee` of every member.
    uint32_t sole_callee;
};

struct view;
// `costs` must outlive the view.
struct view *view_new(const struct costs *costs, enum view_kind kind);
void view_free(struct view *view);
DEFINE_OWNER(view, view_free)

const struct costs *view_costs(const struct view *view);
enum view_kind view_kind(const struct view *view);
static inline bool view_is_tree(const struct view *view)
{
    return view_kind(view) == VIEW_TOP_DOWN || view_kind(view) == VIEW_CALLS;
}
struct row *view_root(struct view *view);
// Fills in `children`. They live until the row is closed or the view freed.
void view_open(struct view *view, struct row *row);
void view_close(struct row *row);
// Without opening it.
bool view_has_children(const struct view *view, const struct row *row);

// Whether the row is the only caller of its parent, and so has all the same costs.
bool view_repeats_parent(const struct view *view, const struct row *row);

struct view_limits {
    uint32_t depth;     // levels below the start; 0 for all
    double min_percent; // leaves out the rows whose inclusive cost is less
};

// Visits the rows below `start` in preorder, until `visit` returns false. Rows that were not open
// before are closed behind it, so only a row and its ancestors may be used during a visit.
typedef bool row_visit_fn(struct row *row, void *closure);
bool view_walk(struct view *view, struct row *start, struct view_limits limits, row_visit_fn *visit,
               void *closure);

// Whether a walk with this threshold would visit the row.
bool view_shows(const struct view *view, const struct row *row, double min_percent);
// Whether the hot path from the row's parent goes on through it.
bool view_is_hot(const struct row *row);

// These open the rows on their way, and `parent` leads back from the result.

// From `start`, follows the costliest child while that holds a fair part of its parent's cost.
struct row *view_hot_path(struct view *view, struct row *start);
// In VIEW_TOP_DOWN or VIEW_CALLS, the deepest row that stands for the code of `context`, which
// itself need have no cost.
struct row *view_locate(struct view *view, uint32_t context);
// Up to `most` rows whose function's name contains `text` in any letter case, costliest first: at
// any depth in VIEW_TOP_DOWN and VIEW_CALLS, else of the first level. Free with g_ptr_array_unref.
GPtrArray *view_search(struct view *view, const char *text, unsigned most);

// "solve", "loop at a.c:12", "a.c:14", a file's path or a module's. Free with g_free.
char *row_name(const struct row *row);
// "function", "inlined", "loop"...
const char *row_kind_name(enum row_kind kind);
