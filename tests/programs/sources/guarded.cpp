// Three threads take turns with a std::mutex, which only Ledger::audit keeps for long.
#include <chrono>
#include <mutex>
#include <thread>

struct Ledger {
    std::mutex mutex;
    long sum = 0;

    void audit()
    {
        std::lock_guard<std::mutex> guard(mutex);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }

    void post()
    {
        std::lock_guard<std::mutex> guard(mutex);
        sum++;
    }
};

static Ledger ledger;

int main()
{
    auto work = [] {
        for (int i = 0; i < 4; i++) {
            ledger.audit();
            ledger.post();
        }
    };
    std::thread second(work), third(work);
    work();
    second.join();
    third.join();
}
