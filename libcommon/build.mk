# libcommon/mpi/plugin/ is the one part that links MPI, so it is a library of its own.
LIBCOMMON_SOURCES := $(filter-out libcommon/mpi/plugin/%,$(call sources_in,libcommon))

$(LIBCOMMON): $(call objects_of,$(LIBCOMMON_SOURCES))
	$(ARCHIVE)
