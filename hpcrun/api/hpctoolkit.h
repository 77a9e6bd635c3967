/* Lets a program choose what hpcrun measures. Link with -lhpctoolkit; without hpcrun the calls do
 * nothing. The switch is one for the whole process: calls do not nest, and a forked child inherits
 * it. It starts on, or off under `hpcrun -ds`. Fortran calls the first two as subroutines. */
#ifndef HPCTOOLKIT_H
#define HPCTOOLKIT_H

#ifdef __cplusplus
extern "C" {
#endif

void hpctoolkit_sampling_start(void);
void hpctoolkit_sampling_stop(void);
int hpctoolkit_sampling_is_active(void);

#ifdef __cplusplus
}
#endif

#endif
