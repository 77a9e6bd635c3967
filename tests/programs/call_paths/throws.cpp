// Does nothing but throw, clean up, throw again and catch.
#include <ctime>
#include <stdexcept>
#include <string>

extern "C" {
__attribute__((noinline)) void fail()
{
    std::string reason(40, 'x');
    throw std::runtime_error(reason);
}

__attribute__((noinline)) void pass_on()
{
    try {
        fail();
    } catch (...) {
        throw;
    }
}

__attribute__((noinline)) void recover()
{
    try {
        pass_on();
    } catch (const std::exception &) {
    }
}
}

int main()
{
    while (std::clock() < CLOCKS_PER_SEC)
        for (int i = 0; i < 100; i++)
            recover();
}
