// A library whose work is in a function called NAME. All builds have the same layout.
#include "work.h"

#ifndef NAME
#define NAME first
#endif

FRAME void NAME(double ms)
{
    spin(ms);
}

FRAME void run(double ms)
{
    NAME(ms);
}
