// Loops of many kinds, of which compilers vectorise some. Each kernel has one, in its own code or
// inlined from the standard library.
#include "tests/programs/loops/kernel.h"

#include <algorithm>
#include <list>
#include <numeric>
#include <vector>

struct Particle {
    double x, y, vx, vy;
    void move(double step)
    {
        x += step * vx;
        y += step * vy;
    }
};

struct Shape {
    virtual double area(double side) = 0;
};

struct Square : Shape {
    double area(double side) override
    {
        return side * side;
    }
};

KERNEL(transform)
{
    std::transform(b, b + n, c, a, [](double x, double y) { return x * y + 1; });
}

KERNEL(accumulate)
{
    *a = std::accumulate(at, at + n, 0);
}

KERNEL(inner_product)
{
    *a = std::inner_product(b, b + n, c, 0.0);
}

KERNEL(partial_sum)
{
    std::partial_sum(b, b + n, a);
}

KERNEL(count)
{
    *a = std::count_if(at, at + n, [](int x) { return x > 100; });
}

KERNEL(least)
{
    *a = *std::min_element(b, b + n);
}

KERNEL(iota)
{
    std::iota(reinterpret_cast<int *>(d), reinterpret_cast<int *>(d) + n, m);
}

KERNEL(vectors)
{
    static std::vector<double> x(LENGTH, 1), y(LENGTH, 2);
    for (size_t i = 0; i < x.size(); i++)
        x[i] = y[i] * 2 + b[i];
}

KERNEL(range)
{
    static std::vector<float> x(LENGTH, 1);
    for (float &value : x)
        value = value * 0.5F + 1;
}

KERNEL(list)
{
    static std::list<double> x(LENGTH, 1);
    for (double &value : x)
        value = value * 0.5 + 1;
}

KERNEL(particles)
{
    auto *all = reinterpret_cast<Particle *>(a);
    for (int i = 0; i < n; i++)
        all[i].move(1e-9);
}

KERNEL(virtual_calls)
{
    static Square square;
    Shape *volatile shape = &square;
    for (int i = 0; i < n; i++)
        a[i] = shape->area(b[i]);
}

KERNEL(clamp)
{
    for (int i = 0; i < n; i++)
        a[i] = std::max(std::min(b[i], 0.5), 0.4);
}

KERNEL(checked)
{
    static std::vector<double> x(LENGTH, 1);
    for (int i = 0; i < n; i++)
        a[i] = x.at(at[i]) * 2;
}
