// Writes and reads a data set through HDF5: each rank a file of its own, and all one by MPI-IO.
#include "known.h"

#include <hdf5.h>

enum { ROWS = 16, COLUMNS = 512 };

static double row[COLUMNS];

static void write_and_read(const char *path, hid_t access, hid_t transfer, int rank, int size)
{
    hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t whole = H5Screate_simple(2, (hsize_t[]){(hsize_t)ROWS * size, COLUMNS}, NULL);
    hid_t part = H5Screate_simple(1, (hsize_t[]){COLUMNS}, NULL);
    hid_t set =
        H5Dcreate2(file, "field", H5T_NATIVE_DOUBLE, whole, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    for (int i = 0; i < 2 * ROWS; i++) {
        hsize_t start[] = {i % ROWS * size + rank, 0};
        H5Sselect_hyperslab(whole, H5S_SELECT_SET, start, NULL, (hsize_t[]){1, COLUMNS}, NULL);
        CHECK((i < ROWS ? H5Dwrite(set, H5T_NATIVE_DOUBLE, part, whole, transfer, row)
                        : H5Dread(set, H5T_NATIVE_DOUBLE, part, whole, transfer, row)) >= 0);
    }
    CHECK(H5Fflush(file, H5F_SCOPE_GLOBAL) >= 0 && H5Dclose(set) >= 0 && H5Fclose(file) >= 0);
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    write_and_read(rank ? "second.h5" : "first.h5", H5P_DEFAULT, H5P_DEFAULT, 0, 1);

    hid_t access = H5Pcreate(H5P_FILE_ACCESS), transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    write_and_read("shared.h5", access, transfer, rank, size);
    MPI_Finalize();
}
