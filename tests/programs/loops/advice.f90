! Slow loops and their cures, as in advice.c.
module advice
  use iso_c_binding
  implicit none
contains
  subroutine consume(values, total)
    real(c_double) :: values(:), total(*)
    total(1) = values(size(values))
  end subroutine

  subroutine sweep(to, from)
    real(c_double) :: to(:, :), from(:, :)
    integer :: i, j
    do j = 1, size(to, 2)
      do i = 1, size(to, 1)
        to(i, j) = from(i, j)*2 + 1
      end do
    end do
  end subroutine

  subroutine temporary(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: j, k
    k = m/128
    do j = 1, n
      call consume(c(1:k)*j, d)
    end do
  end subroutine

  subroutine temporary_mended(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i, j, k
    real(c_double) :: work(16)
    k = m/128
    do j = 1, n
      do i = 1, k
        work(i) = c(i)*j
      end do
      call consume(work(1:k), d)
    end do
  end subroutine

  subroutine by_rows(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i, j
    do i = 1, m
      do j = 1, m
        a(i, j) = b(i, j)*2 + 1
      end do
    end do
  end subroutine

  subroutine by_rows_mended(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i, j
    do j = 1, m
      do i = 1, m
        a(i, j) = b(i, j)*2 + 1
      end do
    end do
  end subroutine

  subroutine shaped(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    call sweep(a(1:m:2, 1:8), b(1:m:2, 1:8))
  end subroutine

  subroutine indexed(a, b, c, d, at, n, m) bind(c)
    integer(c_int), value :: n, m
    real(c_double) :: a(m, m), b(m, m), c(n), d(n)
    integer(c_int) :: at(n)
    integer :: i
    do i = 1, n - 2
      d(i) = c(at(i) + 1)*2 + c(at(i + 1) + 1) + c(at(i + 2) + 1)
    end do
  end subroutine
end module
