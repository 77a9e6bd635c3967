// Names functions as their authors think of them:
//
//   solver::step(double)          fluid::advect          main::{lambda at sort.cpp:12}
//   fluid::advect::{OpenMP region at fluid.f90:40}
#pragma once

#include "hpcstruct-lite/dwarf/reader.h"

#define UNKNOWN_PROCEDURE "<unknown procedure>"

struct position {
    const char *file; // NULL if unknown
    uint32_t line, column;
};

struct declaration {
    const char *name; // belongs to the findings; NULL if there is neither symbol nor DIE
    struct position position;
};

// The compilation unit in which a name is wanted.
struct naming {
    struct dwarf_reader *reader;
    struct findings *findings;
    int language;
    GArray *subprograms; // of Dwarf_Die
};

// Either `die` or `symbol` may be NULL. `nearby` stands in where the DIE states no position.
struct declaration names_declare(const struct naming *naming, Dwarf_Die *die, const char *symbol,
                                 struct position nearby);

// Whether the symbol is that of an OpenMP region that does not say whose it is, as from Clang 16
// and earlier.
bool names_is_orphan_region(const char *symbol);
bool names_is_clang_region(Dwarf_Die *die);
bool names_is_fortran(int language);

// The symbol that the compiler gave a function, or NULL.
const char *names_symbol(Dwarf_Die *die);
