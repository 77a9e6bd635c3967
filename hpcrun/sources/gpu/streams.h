// Each stream is a profile of its own. Its tree repeats the call paths that issued its operations,
// with a label such as <gpu kernel> and the kernel's name below; see hpcrun_gpu_record.
#pragma once

// In a forked child.
void gpu_streams_forget(void);
