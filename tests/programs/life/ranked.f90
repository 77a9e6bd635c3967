! Prints its rank, as MPI's Fortran interface gives it.
program ranked
  use mpi
  implicit none
  integer :: rank, status
  call MPI_Init(status)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, status)
  print '(a, i0)', 'rank ', rank
  call MPI_Finalize(status)
end program
