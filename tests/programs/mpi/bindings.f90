! On two ranks, through the binding that -DBINDING=1, 2 or 3 chooses. A comment "= CALLS SENT
! RECEIVED" gives its line's totals.
program bindings
#if BINDING == 3
  use mpi_f08
  implicit none
  type(MPI_Request) :: requests(2)
#elif BINDING == 2
  use mpi
  implicit none
  integer :: requests(2)
#else
  implicit none
  include 'mpif.h'
  integer :: requests(2)
#endif
  integer :: rank, error, i, total(2)
  integer, volatile :: mine(8), theirs(8)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  mine = rank + 1
  theirs = 0
  do i = 1, 5
    call MPI_Irecv(theirs, 8, MPI_INTEGER, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, requests(1), error) ! = 10 0 120
    call MPI_Isend(mine, 3, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, requests(2), error) ! = 10 120 0
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error) ! = 10 0 0
    call MPI_Barrier(MPI_COMM_WORLD, error) ! = 10 0 0
    if (i > 3) call MPI_Barrier(MPI_COMM_WORLD, error) ! = 4 0 0
  end do
  call MPI_Allreduce(theirs, total, 2, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, error) ! = 2 16 16
  if (rank == 0) print '(a, i0)', 'total ', sum(total)
  call MPI_Finalize(error)
end program
