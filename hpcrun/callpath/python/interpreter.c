// Signal-safe.
#include "hpcrun/callpath/python/interpreter.h"

#include "hpcrun/loader/linkage.h"
#include "hpcrun/state/messages.h"
#include "libcommon/primitives/text.h"
#include "libcommon/recording/storage/storage.h"

#include "libcommon/primitives/signal_safe.h"

static struct interpreter *_Atomic interpreters;
static struct masked_lock lock; // for adding to them
static struct arena arena;

static struct window extent_of(const struct linkage *module, const Elf64_Sym *symbol)
{
    return symbol ? (struct window){module->map->l_addr + symbol->st_value, symbol->st_size}
                  : (struct window){0};
}

// A program that names a library's variable has its own copy, which is then the one in use.
static struct window find_variable(const struct linkage *module, const char *name)
{
    struct linkage program = linkage_of(_r_debug.r_map);
    const Elf64_Sym *copy =
        linkage_find(&program, PYTHON_MARK) ? NULL : linkage_find_variable(&program, name);
    return copy ? extent_of(&program, copy)
                : extent_of(module, linkage_find_variable(module, name));
}

// Before 3.11 only its functions tell.
static uint64_t find_version(const struct linkage *module)
{
    uintptr_t published = find_variable(module, "Py_Version").low;
    return published                                 ? load_word(published)
           : linkage_find(module, "Py_NewRef")       ? 0x030a00f0
           : linkage_find(module, "PyFrame_GetBack") ? 0x030900f0
                                                     : 0;
}

static void verify(struct interpreter *interpreter)
{
    struct link_map map = {.l_addr = interpreter->bias,
                           .l_ld = (void *)(interpreter->bias + interpreter->binary->dynamic)};
    struct linkage module = linkage_of(&map);
    if (!linkage_find(&module, PYTHON_MARK)) // a program that only starts libpython
        return;
    interpreter->runtime = find_variable(&module, "_PyRuntime");
    interpreter->code_type = find_variable(&module, "PyCode_Type").low;
    interpreter->evaluator = extent_of(&module, linkage_find(&module, "_PyEval_EvalFrameDefault"));
    interpreter->is_verified =
        interpreter->evaluator.size &&
        python_layout_find(find_version(&module), (const void *)interpreter->runtime.low,
                           (const void *)interpreter->code_type, &interpreter->layout);
    if (!interpreter->is_verified && !storage_header()->numbers.is_child &&
        storage_header()->rank <= 0)
        PROCESS_SAY("warning: this Python is no known build of CPython 3.9 to 3.15, so call paths "
                    "show its C functions");
}

static struct interpreter *find_known(const struct mapping *mapping)
{
    struct interpreter *known = interpreters;
    while (known && (known->binary != mapping->binary || known->bias != mapping->bias))
        known = known->next;
    return known;
}

static void add(void *argument)
{
    const struct mapping *mapping = argument;
    masked_lock_take(&lock);
    struct interpreter *new = find_known(mapping) ? NULL : arena_allocate(&arena, sizeof *new);
    if (new) {
        *new = (struct interpreter){interpreters, mapping->binary, mapping->bias,
                                    .is_permanent = mapping->confirmed == CONFIRMED_FOR_GOOD};
        verify(new);
        interpreters = new;
    }
    masked_lock_release(&lock);
}

struct interpreter *interpreter_of_walk(struct unwinder *unwinder)
{
    uint32_t number = 0;
    while (number < unwinder->frame_count && !role_holds_python(frame_site(unwinder, number)->role))
        number++;
    const struct mapping *mapping =
        number < unwinder->frame_count
            ? unwinder_mapping(unwinder, unwinder->frames[number].address)
            : NULL;
    if (!mapping || !mapping->binary)
        return NULL;
    struct interpreter *found = find_known(mapping);
    if (!found) {
        thread_run_on_own_stack(unwinder->thread, add, (void *)mapping);
        found = find_known(mapping);
    }
    return found && found->is_verified ? found : NULL;
}

void interpreters_after_fork(void)
{
    lock = (struct masked_lock){0};
    arena = (struct arena){0}; // Another thread may have been using it.
}
