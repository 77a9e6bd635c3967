// Works in a Boost fiber.
#include <boost/context/fiber.hpp>
#include <ctime>

static volatile double sink;

__attribute__((noinline)) void fiber_work()
{
    while (std::clock() < CLOCKS_PER_SEC / 5)
        for (int i = 0; i < 100000; i++)
            sink = sink + i;
}

int main()
{
    namespace context = boost::context;
    context::fiber([](context::fiber &&caller) {
        fiber_work();
        return std::move(caller);
    }).resume();
}
