// The ranks share the integration, but each of them builds the whole table first.
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { TABLE_SIZE = 1 << 14, TERMS = 24000, POINTS = 150 * 1000 * 1000 };

static double table[TABLE_SIZE];

static void build_table(void)
{
    for (int i = 0; i < TABLE_SIZE; i++) {
        double x = (double)i / TABLE_SIZE, sum = 0;
        for (int term = 1; term <= TERMS; term++)
            sum += 1 / (term * (term + x));
        table[i] = sum;
    }
}

static double integrate(long first, long end)
{
    double sum = 0;
    for (long point = first; point < end; point++)
        sum += table[point % TABLE_SIZE] / (POINTS + sqrt((double)point));
    return sum;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    build_table();
    double total, part = integrate((long)POINTS * rank / ranks, (long)POINTS * (rank + 1) / ranks);
    MPI_Reduce(&part, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("integral %.6f\n", total);
    MPI_Finalize();
    return 0;
}
