// Instantiates much of the standard library, for deep chains of inlined calls.
#include <algorithm>
#include <deque>
#include <future>
#include <iostream>
#include <map>
#include <numeric>
#include <random>
#include <regex>
#include <unordered_map>
#include <valarray>
#include <variant>

void describe(int seed, const char *path)
{
    std::mt19937 random(seed);
    std::deque<double> numbers(1000);
    std::generate(numbers.begin(), numbers.end(),
                  [&] { return std::gamma_distribution<>()(random); });
    std::stable_sort(numbers.begin(), numbers.end());
    std::valarray<double> field(numbers[1], 1000);
    std::unordered_map<std::string, std::variant<int, double, std::string>> facts;
    facts["norm"] = (std::sqrt(field * field + 1.0) / field).sum();
    facts["sum"] = std::accumulate(numbers.begin(), numbers.end(), 0.0);
    auto name = std::async([&] { return std::regex_replace(path, std::regex(".*/"), ""); });
    facts["name"] = name.get();
    for (const auto &[key, fact] : std::map(facts.begin(), facts.end()))
        std::visit([](const auto &value) { std::cout << value << '\n'; }, fact);
}

int main(int argc, char **argv)
{
    try {
        describe(argc, argv[0]);
    } catch (...) {
        return 1;
    }
}
