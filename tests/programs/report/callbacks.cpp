// All the time is in lambdas that the standard library calls, and that the compiler inlines there.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <thread>
#include <vector>

int main()
{
    std::vector<double> v(600, 1.0);
    std::for_each(v.begin(), v.end(), [](double &x) {
        for (int i = 1; i < 50000; i++) // for_each's loop
            x = x / (1.0 + 1e-9 * i) + 1e-3;
    });
    std::function<void(double &)> step = [](double &x) {
        for (int i = 1; i < 50000; i++) // function's loop
            x = x / (1.0 + 2e-9 * i) + 1e-3;
    };
    std::for_each(v.begin(), v.end(), step);
    std::sort(v.begin(), v.end(), [](double a, double b) {
        for (int i = 1; i < 10000; i++) // sort's loop
            a = a / (1.0 + 3e-9 * i);
        return a > b + 1e9;
    });
    std::thread([&] {
        for (int i = 1; i < 30000000; i++) // thread's loop
            v[0] = v[0] / (1.0 + 1e-19 * i) + 1e-3;
    }).join();
    for (int round = 0; round < 100000; round++)
        std::for_each(v.begin(), v.end(), [](double &x) { // the body without a loop
            x = x / (1.0 + x) + 1e-3;
        });
    std::printf("%g\n", v[0]);
}
