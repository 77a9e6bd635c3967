#include "libcommon/mpi/transport.h"

#include "libcommon/base/cli/installation.h"

#include <dlfcn.h>
#include <stdlib.h>

#define OWN_PLUGIN "lib/hpclite/libhpclite_mpi.so"
#define OPEN_MPI_PLUGIN "lib/hpclite/libhpclite_openmpi.so"
#define MPICH_PLUGIN "lib/hpclite/libhpclite_mpich.so"

// The libraries that the portable tree's plug-ins work with. Intel MPI and MVAPICH share MPICH's
// ABI.
static const struct site_mpi {
    const char *library, *plugin;
    bool speaks_pmi;
} site_mpis[] = {
    {"libmpi.so.40", OPEN_MPI_PLUGIN, false},
    {"libmpi.so.12", MPICH_PLUGIN, true},
    {"libmpich.so.12", MPICH_PLUGIN, true},
};

// Open MPI's own plug-ins look for its symbols in the global scope, and so do the portable ones.
static void *open_global(const char *library)
{
    return dlopen(library, RTLD_NOW | RTLD_GLOBAL);
}

// Where both families are installed, the launcher's goes first.
static const char *load_site_mpi(void)
{
    bool launcher_speaks_pmi = getenv("PMI_RANK");
    for (int is_last_resort = 0; is_last_resort < 2; is_last_resort++)
        for (const struct site_mpi *mpi = site_mpis; mpi < site_mpis + G_N_ELEMENTS(site_mpis);
             mpi++)
            if ((is_last_resort || mpi->speaks_pmi == launcher_speaks_pmi) &&
                open_global(mpi->library))
                return mpi->plugin;
    return NULL;
}

static bool find_plugin(char path[static PATH_MAX], struct error *err)
{
    if (installation_find(OWN_PLUGIN, path, err))
        return true;
    if (!installation_find(OPEN_MPI_PLUGIN, path, err))
        return error_set(err, "this hpclite was built without MPI");
    const char *plugin = load_site_mpi();
    return plugin ? installation_find(plugin, path, err)
                  : error_set(err, "cannot load MPI; put the folder of Open MPI's libmpi.so.40 or "
                                   "of MPICH's libmpi.so.12 on LD_LIBRARY_PATH");
}

const struct transport *transport_load(struct error *err)
{
    char path[PATH_MAX];
    if (!find_plugin(path, err))
        return NULL;
    void *library = open_global(path);
    const struct transport *transport = library ? dlsym(library, "hpclite_transport") : NULL;
    if (!transport)
        error_set(err, "cannot load MPI (%s); load the MPI that hpclite was built with", dlerror());
    return transport;
}
