"""Two threads hash large blocks, for which hashlib releases the GIL."""
import hashlib
import os
import time
from concurrent.futures import ThreadPoolExecutor


def digest(cpu: int) -> str:
    os.sched_setaffinity(0, {cpu})
    block, state = bytes(1 << 22), hashlib.sha1()
    while time.thread_time() < 0.3:
        state.update(block)
    return state.hexdigest()


with ThreadPoolExecutor(2) as pool:
    list(pool.map(digest, sorted(os.sched_getaffinity(0))[:2]))
