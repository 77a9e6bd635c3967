// Spends its time in the C++ library and the allocator, and throws now and then.
#include <ctime>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>

int main()
{
    std::map<std::string, int> counts;
    for (int i = 0; std::clock() < CLOCKS_PER_SEC / 2; i++) {
        std::ostringstream key;
        key << i % 300 * 0.37;
        try {
            counts.at(key.str())++;
        } catch (const std::out_of_range &) {
            counts[key.str()] = 1;
        }
    }
}
