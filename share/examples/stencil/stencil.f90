! Heat on a plate, with MPI between strips and OpenMP within each.
! The strips are cut badly: rank 0 gets six times the columns of any other rank.
module plate
    use mpi
    implicit none
    integer, parameter :: rows = 1000
contains
    subroutine relax(old, new, columns)
        integer, intent(in) :: columns
        real(8), intent(in) :: old(rows, 0:columns + 1)
        real(8), intent(inout) :: new(rows, 0:columns + 1)
        integer :: i, j
        !$omp parallel do
        do j = 1, columns
            do i = 2, rows - 1
                new(i, j) = log(exp(old(i - 1, j) + old(i + 1, j) + old(i, j - 1) + old(i, j + 1))) / 4
            end do
        end do
    end subroutine relax

    subroutine exchange_edges(heat, columns, left, right)
        integer, intent(in) :: columns, left, right
        real(8), intent(inout) :: heat(rows, 0:columns + 1)
        integer :: error
        call mpi_sendrecv(heat(:, 1), rows, mpi_double_precision, left, 0, &
                          heat(:, columns + 1), rows, mpi_double_precision, right, 0, &
                          mpi_comm_world, mpi_status_ignore, error)
        call mpi_sendrecv(heat(:, columns), rows, mpi_double_precision, right, 1, &
                          heat(:, 0), rows, mpi_double_precision, left, 1, &
                          mpi_comm_world, mpi_status_ignore, error)
    end subroutine exchange_edges
end module plate

program stencil
    use plate
    implicit none
    real(8), allocatable :: even(:, :), odd(:, :)
    integer :: rank, ranks, left, right, columns, step, provided, error

    call mpi_init_thread(mpi_thread_funneled, provided, error)
    call mpi_comm_rank(mpi_comm_world, rank, error)
    call mpi_comm_size(mpi_comm_world, ranks, error)
    left = merge(mpi_proc_null, rank - 1, rank == 0)
    right = merge(mpi_proc_null, rank + 1, rank == ranks - 1)
    columns = merge(6000, 1000, rank == 0)

    allocate (even(rows, 0:columns + 1), source=0.5d0)
    even(1, :) = 1
    odd = even
    do step = 1, 20
        call relax(even, odd, columns)
        call exchange_edges(odd, columns, left, right)
        call relax(odd, even, columns)
        call exchange_edges(even, columns, left, right)
    end do
    if (rank == 0) print '(a, f8.5)', 'heat near the edge:', even(2, columns / 2)
    call mpi_finalize(error)
end program stencil
