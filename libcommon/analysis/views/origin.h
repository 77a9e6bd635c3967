// Whose code a function is. A user can change only their own, so the summary charges the rest to
// the line that called it.
#pragma once

#include "libcommon/formats/database/database.h"

enum origin {
    ORIGIN_USER,
    ORIGIN_SYSTEM,    // the kernel, the language's runtime and templates, TBB, Kokkos and RAJA
    ORIGIN_TEMPLATES, // any other C++ library of headers, such as Eigen
    ORIGIN_MPI,
    ORIGIN_OPENMP,
    ORIGIN_GPU, // a GPU's runtime or driver, and labels such as <gpu kernel>
};

// Whether a file is a header of the system or of a library installed there.
bool origin_is_system_file(const struct db_file *file);

// Whether a function is one of MPI's calls, but lies in none of its shared libraries.
bool origin_is_static_mpi(const struct db_function *function);

// An `enum origin` for each function. It is worked out once, and belongs to the database.
const uint8_t *origin_classify(const struct database *db);
