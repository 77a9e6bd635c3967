"""Runs the function that argv[1] names."""
import multiprocessing
import os
import signal
import sys
import threading
import time


def burn(seconds: float = 0.2) -> None:
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        for _ in range(5000):
            pass


def children() -> None:
    for method, target in (("fork", forked), ("spawn", spawned)):
        child = multiprocessing.get_context(method).Process(target=target)  # type: ignore
        child.start()
        child.join()


def forked() -> None:
    burn(0.1)


def spawned() -> None:
    burn(0.1)


def killed() -> None:
    burn(0.1)
    os.kill(os.getpid(), signal.SIGKILL)


def threads() -> None:
    team = [threading.Thread(target=burn, args=(0.3,)) for _ in range(3)]
    for thread in team:
        thread.start()
    for thread in team:
        thread.join()


def ranks() -> None:
    from mpi4py import MPI  # type: ignore
    if MPI.COMM_WORLD.Get_rank() == 0:
        burn()
    MPI.COMM_WORLD.Barrier()


def linger(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def late_rank() -> None:
    """Rank 0 is late by as long as the start took, so that a slow start does not hide it."""
    start = time.monotonic()
    from mpi4py import MPI  # type: ignore
    MPI.COMM_WORLD.Barrier()
    if MPI.COMM_WORLD.Get_rank() == 0:
        linger(0.5 + time.monotonic() - start)
    MPI.COMM_WORLD.Barrier()


def events() -> None:
    sink = os.open("/dev/null", os.O_WRONLY)
    for _ in range(100):
        os.write(sink, b"1")
        os.write(sink, b"123")
    bytearray(12345678)


def churn() -> None:
    """Makes and frees code and frames as fast as it can."""
    def dive(depth: int) -> int:
        return dive(depth - 1) + 1 if depth else sum(x for x in (1, 2))

    end = time.thread_time() + 0.3
    while time.thread_time() < end:
        assert dive(400) == 403
        assert eval("(lambda: sum(x for x in range(9)))()") == 36
    print("ok")


if __name__ == "__main__":
    globals()[sys.argv[1]]()
