// Spends its time inside standard templates, called from one line.
#include <ctime>
#include <string>
#include <unordered_map>
#include <vector>

int main()
{
    std::vector<std::string> words;
    words.reserve(1000);
    for (int i = 0; i < 1000; i++)
        words.push_back(std::string(100, 'w') + std::to_string(i));
    std::unordered_map<std::string, long> counts;
    while (clock() < CLOCKS_PER_SEC * 3 / 10) {
        for (const std::string &word : words)
            counts[word]++; // the lookup
    }
    return counts.empty();
}
