"""torch_step.py [profiled]: trains a little, and prints the microseconds of a small launch."""
import contextlib
import sys
import time

import torch

LAUNCHES = 20000
model = torch.nn.Linear(1024, 1024).cuda()
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)
batch = torch.randn(1024, 1024, device="cuda")


def step() -> None:
    loss = model(batch).square().mean()  # forward
    loss.backward()
    optimizer.step()


def time_launches() -> float:
    value = torch.zeros(1, device="cuda")
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(LAUNCHES):
        value.add_(1)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / LAUNCHES * 1e6


with torch.profiler.profile(with_stack=True) if sys.argv[1:] else contextlib.nullcontext():
    for _ in range(5):
        step()
    print(min(time_launches() for _ in range(3)))
