// Two OpenMP threads meet at barriers, in a reduction and briefly in a critical section.
#include "healthy.h"

#include <omp.h>

int main(void)
{
    double sum = 0, last = 0;
#pragma omp parallel num_threads(2)
    take_cpu(omp_get_thread_num());
    for (int step = 0; step < 10; step++) {
#pragma omp parallel for num_threads(2) reduction(+ : sum)
        for (int block = 0; block < 2; block++) {
            double value = relax_for(40);
            sum += value;
#pragma omp critical
            last = value;
        }
    }
    return !(sum > last);
}
