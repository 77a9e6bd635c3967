# libcommon/mpi/plugin/ is the one part that links MPI, so it is a library of its own.
LIBCOMMON_SOURCES := $(filter-out libcommon/mpi/plugin/%,$(call sources_in,libcommon))

$(LIBCOMMON): $(call objects_of,$(LIBCOMMON_SOURCES))
	$(ARCHIVE)

MPI_PACKAGE := $(call found,$(MPI))
ifneq ($(MPI),)
OFFLINE += $(PRIVATE_LIB)/libhpclite_mpi.so
$(PRIVATE_LIB)/libhpclite_mpi.so: libcommon/mpi/plugin/transport.c $(wildcard libcommon/mpi/*.h)
	@mkdir -p $(@D)
	$(if $(MPI_PACKAGE),$(CC),$(MPI)) $(BASE_CFLAGS) $(GLIB_API) \
	    $(call package_cflags,$(MPI_PACKAGE) glib-2.0) $(CPPFLAGS) $(CFLAGS) \
	    -fPIC -shared $(LDFLAGS) -o $@ $< $(call package_libs,$(MPI_PACKAGE) glib-2.0)
endif
