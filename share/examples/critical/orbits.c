// Adds up the anomalies of many orbits. Only the addition needs the critical section, but the
// whole computation stands in it.
#include <math.h>
#include <stdio.h>

enum { ORBITS = 20 * 1000, ITERATIONS = 1500 };

static double solve_kepler(double mean_anomaly)
{
    double anomaly = mean_anomaly;
    for (int i = 0; i < ITERATIONS; i++)
        anomaly = mean_anomaly + 0.99 * sin(anomaly);
    return anomaly;
}

int main(void)
{
    double sum = 0;
#pragma omp parallel for schedule(dynamic)
    for (int orbit = 0; orbit < ORBITS; orbit++) {
#pragma omp critical
        sum += solve_kepler(3.0 * orbit / ORBITS);
    }
    printf("mean %.3f\n", sum / ORBITS);
    return 0;
}
