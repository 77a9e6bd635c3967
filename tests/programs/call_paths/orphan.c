// A plug-in whose only use of OpenMP is a barrier outside any region, which it reaches by a jump.
void run(double ms)
{
    (void)ms;
#pragma omp barrier
}
