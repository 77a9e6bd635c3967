// Writes through a C++ stream and through MPI-IO.
#include <fstream>
#include <mpi.h>
#include <string>
#include <vector>

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    std::ofstream("stream-" + std::to_string(rank)) << std::string(30000, 'x');

    std::vector<char> block(4000);
    MPI_File file;
    MPI_File_open(MPI_COMM_WORLD, "shared", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL,
                  &file);
    MPI_File_write_at(file, rank * 4000, block.data(), 4000, MPI_CHAR, MPI_STATUS_IGNORE);
    MPI_File_close(&file);
    return MPI_Finalize();
}
