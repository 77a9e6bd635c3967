! Turns sampling on for one of two equal pieces of work.
program switched
  implicit none
  call while_off()
  call hpctoolkit_sampling_start()
  call while_on()
  call hpctoolkit_sampling_stop()
end program

subroutine while_off()
  call spin()
end subroutine

subroutine while_on()
  call spin()
end subroutine

subroutine spin()
  real :: start, now
  integer, volatile :: turn
  call cpu_time(start)
  now = start
  do while (now < start + 0.15)
    do turn = 1, 5000000
    end do
    call cpu_time(now)
  end do
end subroutine
