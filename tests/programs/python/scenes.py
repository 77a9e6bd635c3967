"""Calls `spin` in many ways, and writes the interpreter's own traceback of each to argv[1].

Each traceback is a line of "name:line" from the outermost frame in, for this file's frames.
"""
import asyncio
import sys
import threading
import time
from typing import Any, Callable, Dict, Generator, Iterator, Optional

SECONDS = 0.02
log = open(sys.argv[1], "w", buffering=1, encoding="utf-8")


def spin() -> None:
    steps = []
    frame: Optional[Any] = sys._getframe(1)
    while frame:
        if frame.f_code.co_filename in (__file__, "<string>"):
            steps.append(f"{frame.f_code.co_name}:{frame.f_lineno}")
        frame = frame.f_back
    log.write(" ".join(reversed(steps)) + "\n")
    burn()


def burn() -> None:
    end = time.thread_time() + SECONDS
    while time.thread_time() < end:
        sum(i * i for i in range(300))


def decorated(function: Callable[..., None]) -> Callable[..., None]:
    return function


class Solver:
    """A string that only looks like the end of the class:
def step():
    """

    def __init__(self) -> None:
        spin()

    @decorated
    def step(self) -> None:
        def größe() -> None:
            spin()

        größe()
        spin()


def numbers() -> Iterator[int]:
    spin()
    yield 1
    spin()


def catcher() -> Generator[int, None, None]:
    try:
        yield 1
    except KeyError:
        spin()
        yield 2


def relay() -> Generator[int, None, None]:
    yield from catcher()


async def fetch() -> None:
    await asyncio.sleep(0)
    spin()


async def serve() -> None:
    await fetch()


def recurse(depth: int) -> None:
    if depth:
        recurse(depth - 1)
    else:
        spin()


def key(value: int) -> int:
    spin()
    return value


Solver().step()
list(numbers())
thrown = relay()
next(thrown)
thrown.throw(KeyError())
asyncio.run(serve())
recurse(300)
sorted([1], key=key)
# Each of these functions is freed before the next is made, at the same addresses.
for number in range(3):
    scope: Dict[str, Any] = {"spin": spin}
    exec("\n" * number + f"def made{number}():\n    spin()\nmade{number}()", scope)
    scope.clear()
thread = threading.Thread(target=key, args=(1,))
thread.start()
thread.join()
