"""On two ranks. A comment "= CALLS SENT RECEIVED" gives its line's totals."""

from array import array

from mpi4py import MPI

world = MPI.COMM_WORLD
mine, theirs = array("i", [world.rank + 1] * 3), array("i", [0] * 8)
for _ in range(5):
    request = world.Irecv(theirs)  # = 10 0 120
    world.Send(mine, 1 - world.rank)  # = 10 120 0
    request.Wait()  # = 10 0 0
    world.Barrier()  # = 10 0 0
world.Allreduce(MPI.IN_PLACE, theirs)  # = 2 64 64
if world.rank == 0:
    print("total", sum(theirs))
