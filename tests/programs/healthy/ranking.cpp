// Shuffles and sorts with the standard algorithms, in memory that it allocates once.
#include <algorithm>
#include <ctime>
#include <numeric>
#include <random>
#include <vector>

int main()
{
    std::vector<int> scores(200000);
    std::iota(scores.begin(), scores.end(), 0);
    std::mt19937 random;
    while (std::clock() < 0.4 * CLOCKS_PER_SEC) {
        std::shuffle(scores.begin(), scores.end(), random);
        std::sort(scores.begin(), scores.end(), [](int a, int b) { return a > b; });
    }
    return scores.back();
}
