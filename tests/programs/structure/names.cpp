// Templates, lambdas, exceptions and OpenMP. A test finds a line by the word in its comment.
#include <algorithm>
#include <map>
#include <numeric>
#include <stdexcept>
#include <string>
#include <vector>

#define KEPT __attribute__((noinline))

volatile int sink;

namespace physics
{
namespace
{
inline __attribute__((always_inline)) int hidden(int value)
{
    return value * sink; // hidden_body
}
} // namespace

template <typename Number> struct grid {
    std::vector<Number> cells; // NOLINT(misc-non-private-member-variables-in-classes)

    KEPT void relax(int rounds)
    {
#pragma omp parallel for // region
        for (size_t i = 0; i < cells.size(); i++)
            cells[i] += hidden(rounds);
    }
};
} // namespace physics

KEPT void check(int value)
{
    if (value == sink)
        throw std::runtime_error(std::to_string(value));
}

KEPT void retry(int count)
{
    for (int i = 0; i < count; i++) { // retrying
        try {
            check(i);
        } catch (const std::runtime_error &) {
            sink = 77; // handler
        }
    }
}

int main(int argc, char **argv)
{
    physics::grid<double> grid{std::vector<double>(argc * 1000)};
    grid.relax(argc);
    retry(argc);
    std::sort(grid.cells.begin(), grid.cells.end(), [](double a, double b) { // inlined_lambda
        return a * sink < b;
    });
    auto tally = [&](const std::string &word) KEPT { // kept_lambda
        return word.size() + sink;
    };
    std::map<std::string, size_t> sizes;
    for (int i = 0; i < argc; i++)
        sizes[argv[i]] += tally(argv[i]);
    return std::accumulate(grid.cells.begin(), grid.cells.end(), 0.0) < sizes.size();
}
