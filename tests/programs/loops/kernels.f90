! Loops of many kinds, of which compilers vectorise some. kernel.h describes the arguments.
module kernels
  use iso_c_binding
  implicit none
contains
  subroutine whole_arrays(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d = 2*c + 1
  end subroutine

  subroutine sections(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d(2:n) = c(2:n) - c(1:n - 1)
  end subroutine

  subroutine product_sum(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d(1) = dot_product(c, c)
  end subroutine

  subroutine integer_total(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d(1) = sum(at)
  end subroutine

  subroutine masked(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    where (c > 0.55d0) d = c*3
  end subroutine

  subroutine sines(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d = sin(c)
  end subroutine

  subroutine roots(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d = sqrt(c)
  end subroutine

  subroutine reciprocals(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d = 1/c
  end subroutine

  subroutine subscripted(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    d = c(at + 1)*2
  end subroutine

  subroutine recurrence(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i
    do i = 2, n
      d(i) = 0.5d0*d(i - 1) + c(i)
    end do
  end subroutine

  subroutine by_columns(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i, j
    do j = 1, 4
      do i = 1, m
        a(i, j) = b(i, j)*c(i) + 1
      end do
    end do
  end subroutine

  subroutine along_row(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: j
    do j = 1, m
      a(1, j) = b(1, j)*3
    end do
  end subroutine

  subroutine concurrent(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i
    do concurrent(i=1:n)
      d(i) = c(i)*c(i) + 2
    end do
  end subroutine

  subroutine laplace(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i, j
    do j = 2, 5
      do i = 2, m - 1
        a(i, j) = b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1)
      end do
    end do
  end subroutine

  subroutine early_exit(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i
    do i = 1, n
      if (c(i) > 9) exit
      d(i) = c(i)*2
    end do
  end subroutine
end module
