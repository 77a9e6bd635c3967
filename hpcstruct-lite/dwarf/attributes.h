// Reads attributes of a DIE where libdw needs a little help.
#pragma once

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>
#include <string.h>

// A constant attribute, or 0. Accepts NULL.
static inline uint64_t attribute_number(Dwarf_Attribute *attribute)
{
    Dwarf_Word value;
    return dwarf_formudata(attribute, &value) == 0 ? value : 0;
}

// Moves `die` to the one that its attribute `name` refers to. False if it has none.
static inline bool attribute_follow(Dwarf_Die *die, int name)
{
    Dwarf_Attribute attribute;
    Dwarf_Die target;
    if (!dwarf_attr(die, name, &attribute))
        return false;
    // Some releases of libdw look for the target of this form in the wrong file.
    uint32_t offset;
    bool found = attribute.form == DW_FORM_ref_sup4
                     ? memcpy(&offset, attribute.valp, sizeof offset) &&
                           dwarf_offdie(dwarf_getalt(dwarf_cu_getdwarf(die->cu)), offset, &target)
                     : dwarf_formref_die(&attribute, &target) != NULL;
    if (found)
        *die = target;
    return found;
}
