! Rank 1 waits for rank 0, in a loop of its own and in a statement of several lines.
program late
  use mpi
  implicit none
  integer :: rank, step, i, failure
  double precision :: x, total

  call mpi_init(failure)
  call mpi_comm_rank(mpi_comm_world, rank, failure)
  x = 1
  do step = 1, 20 ! the waiting loop
    do i = 1, 2000000*(1 - rank)
      x = x/(1 + x) + 1d-3
    end do
    call mpi_allreduce(x, total, 1, & ! the start
                       ! A comment may stand between the lines.
                       mpi_double_precision, mpi_sum, &
                       & mpi_comm_world, failure)
  end do
  call mpi_finalize(failure)
end program
