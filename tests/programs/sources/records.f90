! Writes and reads a formatted file.
program records
  implicit none
  integer :: unit, i, value
  open (newunit=unit, file='records.txt')
  do i = 1, 5000
    write (unit, *) i
  end do
  rewind (unit)
  do i = 1, 5000
    read (unit, *) value
  end do
  close (unit)
end program
