// The structure files at hand, and which of them describes a measured module.
// Once it is filled, any thread may look things up.
#pragma once

#include "libcommon/formats/measurement/measurement.h"
#include "libcommon/formats/structure/structure.h"

// Where a measurement directory keeps its structure files.
#define STRUCTURE_FOLDER "structs"
#define STRUCTURE_SUFFIX ".hpcstruct"

struct structure_catalog *structure_catalog_new(void);
void structure_catalog_free(struct structure_catalog *catalog);
DEFINE_OWNER(structure_catalog, structure_catalog_free)

// Notes what each *.hpcstruct in `folder` describes. The folder need not exist, and may be added
// again after it has changed. A file that cannot be read is passed over with a warning.
void structure_catalog_add_folder(struct structure_catalog *catalog, const char *folder);
// A file that the user named. It comes before any folder's, and if it states no identity it is
// trusted for every module with its path.
bool structure_catalog_add_file(struct structure_catalog *catalog, const char *path,
                                struct error *err);
// The size of all its files.
uint64_t structure_catalog_bytes(const struct structure_catalog *catalog);

// The best structure for `module`: a file's that states the module's identity, or for a module
// without one its path. One that covers `elf_addrs`, which ascend, is preferred; ask
// structure_covers whether it does. NULL if there is none. A damaged file is passed over with a
// warning. Only the lines at `elf_addrs` and in the loops of `loop_files` are sure to be read;
// where that is NULL, so is all of a file of sampled functions.
struct structure *structure_catalog_load(const struct structure_catalog *catalog,
                                         const struct measured_module *module,
                                         const uint64_t *elf_addrs, size_t count,
                                         const GPtrArray *loop_files);

// Appends the struct loop_file beside each of the module's structure files, where there is one that
// is sound and of the same build.
void structure_catalog_load_loops(const struct structure_catalog *catalog,
                                  const struct measured_module *module, GPtrArray *files);

// Whether a file with this header is about `module`, by the same rule.
bool structure_header_matches(const struct structure_header *header,
                              const struct measured_module *module);
