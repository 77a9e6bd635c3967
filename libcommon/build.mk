# libcommon/mpi/plugin/ is the one part that links MPI, so it is a library of its own.
LIBCOMMON_SOURCES := $(filter-out libcommon/mpi/plugin/%,$(call sources_in,libcommon))

$(LIBCOMMON): $(call objects_of,$(LIBCOMMON_SOURCES))
	$(ARCHIVE)

MPI_PACKAGE := $(call found,$(MPI))
MPI_PLUGIN_SOURCES := libcommon/mpi/plugin/transport.c $(wildcard libcommon/mpi/*.h)
# $(call mpi_plugin,COMPILER,PACKAGE) is its recipe.
mpi_plugin = mkdir -p $(@D) && $1 $(BASE_CFLAGS) $(GLIB_API) $(call package_cflags,$2 glib-2.0) \
    $(CPPFLAGS) $(CFLAGS) -fPIC -shared $(LDFLAGS) -o $@ $< $(call package_libs,$2 glib-2.0)

OFFLINE += $(if $(MPI),$(PRIVATE_LIB)/libhpclite_mpi.so)
$(PRIVATE_LIB)/libhpclite_mpi.so: $(MPI_PLUGIN_SOURCES)
	$(call mpi_plugin,$(if $(MPI_PACKAGE),$(CC),$(MPI)),$(MPI_PACKAGE))

# The portable tree has one for each family in MPI_HEADERS, which links no MPI: ranks.c finds the site's.
OFFLINE += $(if $(MPI_HEADERS),$(PRIVATE_LIB)/libhpclite_openmpi.so $(PRIVATE_LIB)/libhpclite_mpich.so)
$(PRIVATE_LIB)/libhpclite_%.so: $(MPI_PLUGIN_SOURCES)
	$(call mpi_plugin,$(CC) -isystem $(MPI_HEADERS)/$*/include)
