"""Two worker processes share even tasks. Leaving the pool terminates them."""
import hashlib
import multiprocessing
import os
import time

CPUS = sorted(os.sched_getaffinity(0))


def digest(number: int) -> str:
    os.sched_setaffinity(0, {CPUS[number % len(CPUS)]})
    block, state = bytes(1 << 22), hashlib.sha1()
    while time.process_time() < 0.4:
        state.update(block)
    return state.hexdigest()


if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        pool.map(digest, range(2), chunksize=1)
