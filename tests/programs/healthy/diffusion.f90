! A stencil over assumed-shape arrays, whose inner loop runs down columns.
program diffusion
  implicit none
  real(8), allocatable :: old(:, :), new(:, :)
  real :: seconds = 0
  integer :: step
  allocate (old(128, 128), new(128, 128), source=1d0)
  do while (seconds < 0.4)
    do step = 1, 200
      call sweep(old, new)
      call sweep(new, old)
    end do
    call cpu_time(seconds)
  end do
  if (old(64, 64) /= 1) error stop
contains
  subroutine sweep(from, to)
    real(8), intent(in) :: from(:, :)
    real(8), intent(inout) :: to(:, :)
    integer :: i, j
    do j = 2, size(from, 2) - 1
      do i = 2, size(from, 1) - 1
        to(i, j) = 0.25d0*(from(i - 1, j) + from(i + 1, j) + from(i, j - 1) + from(i, j + 1))
      end do
    end do
  end subroutine
end program
