// All the time is in the bodies of TBB's loops.
#include <cstdio>
#include <tbb/parallel_for.h>
#include <vector>

int main()
{
    std::vector<double> v(20000, 1.0);
    for (int round = 0; round < 4000; round++) {
        tbb::parallel_for(tbb::blocked_range<size_t>(0, v.size()), [&](const auto &range) {
            for (size_t i = range.begin(); i != range.end(); i++) // the range's loop
                v[i] = v[i] / (1.0 + v[i]) + 1e-3;
        });
        tbb::parallel_for(size_t(0), v.size(), [&](size_t i) { // the body without a loop
            v[i] = v[i] / (2.0 + v[i]) + 1e-3;
        });
    }
    std::printf("%g\n", v[3]);
}
