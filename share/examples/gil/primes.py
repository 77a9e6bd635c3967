"""Counts primes on two threads, of which only one at a time can run Python code."""
import concurrent.futures
import math


def count_primes(numbers: range) -> int:
    count = 0
    for number in numbers:
        for divisor in range(3, math.isqrt(number) + 1, 2):
            if number % divisor == 0:
                break
        else:
            count += 1
    return count


if __name__ == "__main__":
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        print(1 + sum(pool.map(count_primes, [range(3, 1_200_000, 4), range(5, 1_200_000, 4)])))
