! Loops that gfortran rewrites. A test finds a line by the word in its comment.
module kernels
  implicit none
  real(8) :: field(400, 400)
contains
  subroutine fill()
    integer :: i, j
    do j = 1, 400 ! columns
      inner: DO i = 1, 400 ! rows
! Neither a comment nor the body need be indented.
      field(i, j) = i + j ! cell
      END DO inner
    end do
  end subroutine

  subroutine relax(n, a)
    integer :: n, sweep
    real(8) :: a(n)
    do sweep = 1, n ! sweeps
      a = a * 0.5d0 + sweep ! whole_array
      print *, a(1)
    end do
  end subroutine

  subroutine share(n, a)
    integer :: n, i
    real(8) :: a(n)
    !$omp parallel do &
    !$omp& schedule(dynamic) ! directive
    do i = 1, n ! shared
      a(i) = a(i) * 3 ! shared_body
    end do
  end subroutine
end module

program main
end program
