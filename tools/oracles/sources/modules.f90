! SPDX-License-Identifier: GPL-2.0
! Procedures of a module and inside another, inlined and not, and one with a second entry.
module grid
  implicit none
  private
  public :: relax
contains
  subroutine show(cells)
    real, intent(in) :: cells(:)
    print *, sum(cells)
  end subroutine

  recursive subroutine relax(cells, rounds)
    real, intent(inout) :: cells(:)
    integer, intent(in) :: rounds
    if (rounds > 1) call relax(cells, rounds - 1)
    call smooth()
    call show(cells)
  contains
    subroutine smooth()
      cells = (cshift(cells, 1) + cells) / 2
    end subroutine
  end subroutine
end module

subroutine double(x)
  real :: x
  x = x * 2
  entry report(x)
  print *, x
end subroutine

program diffuse
  use grid
  real :: cells(8) = [1, 0, 0, 0, 5, 0, 0, 0]
  call relax(cells, 3)
  call double(cells(1))
  call report(cells(2))
end program
