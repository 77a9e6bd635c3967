! Modules, contained procedures and OpenMP. A test finds a line by the word in its comment.
module fluid
  implicit none
  real, volatile :: sink
contains
  subroutine advect(field)
    real, intent(inout) :: field(:, :)
    integer :: i, j
    do j = 1, size(field, 2) ! columns
      do i = 1, size(field, 1) ! rows
        field(i, j) = field(i, j) * sink ! cell
      end do
    end do
  end subroutine

  subroutine diffuse(field)
    real, intent(inout) :: field(:, :)
    integer :: j
    !$omp parallel do ! region
    do j = 1, size(field, 2)
      field(1, j) = field(1, j) + sink
    end do
  end subroutine
end module

subroutine legacy(value)
  real :: value
  value = sqrt(value)
end subroutine

program weather
  use fluid
  implicit none
  real, allocatable :: field(:, :)
  allocate(field(command_argument_count() + 50, command_argument_count() + 50), source=1.0)
  call advect(field)
  call diffuse(field)
  call legacy(field(1, 1))
  call show()
contains
  subroutine show()
    print *, sum(field)
  end subroutine
end program
