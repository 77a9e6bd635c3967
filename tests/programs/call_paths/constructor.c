// Works before main, in a function called NAME.
#include "work.h"

#ifndef NAME
#define NAME set_up
#endif

FRAME __attribute__((constructor)) static void NAME(void)
{
    spin(80);
}
