// One compilation unit with much debug information. It exports nothing, so it can be linked many
// times into a large program, of which a run uses one copy in every few.
#include <map>
#include <regex>
#include <string>

namespace
{

long work()
{
    std::map<std::string, long> counts;
    std::regex word("[0-4]+");
    for (int i = 0; i < 20000; i++)
        counts[std::regex_replace(std::to_string(i * 7919), word, "-")]++;
    return static_cast<long>(counts.size());
}

[[gnu::used, gnu::section("copies")]] long (*const entry)() = work;

} // namespace
