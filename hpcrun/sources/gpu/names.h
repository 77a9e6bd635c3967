// Remembers the frames of kernels and ranges by their names; see hpcrun_gpu_frame.
#pragma once

// In a forked child.
void gpu_names_forget(void);
