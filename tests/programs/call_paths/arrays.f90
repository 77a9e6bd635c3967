! Spends its time in the Fortran library and in libm.
program arrays
  implicit none
  real(8), allocatable :: a(:, :)
  character(40) :: text
  real :: seconds = 0
  allocate (a(60, 60))
  do while (seconds < 0.5)
    call random_number(a)
    a = matmul(sin(a), exp(a))
    write (text, '(es20.10)') sum(a)
    call cpu_time(seconds)
  end do
  print *, text
end program
