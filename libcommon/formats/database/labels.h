// Names of the function contexts that stand for something other than code: hpcmerge writes them,
// and the views know them by these names.
#pragma once

#define LABEL_NO_THREAD "<no thread>"
#define LABEL_OMP_IDLE "<omp idle>"
#define LABEL_OMP_BARRIER "<omp barrier wait>"
#define LABEL_OMP_TASK_WAIT "<omp task wait>"
#define LABEL_OMP_MUTEX "<omp mutex wait>"
#define LABEL_GIL_WAIT "<GIL wait>"
#define LABEL_GPU_PREFIX "<gpu "
#define LABEL_GPU_KERNEL "<gpu kernel>"
#define LABEL_GPU_COPY_PREFIX "<gpu copy"
#define LABEL_GPU_COPY_IN "<gpu copyin>"
#define LABEL_GPU_COPY_OUT "<gpu copyout>"
#define LABEL_GPU_SYNC "<gpu sync>"
#define LABEL_MPI_COUNTING "<counting MPI calls>"
#define LABEL_NO_MODULE "<generated code>"
#define LABEL_DATACENTRIC "<datacentric>"
#define LABEL_HEAP "<heap allocation>"
#define LABEL_STATIC "<static variable>"
#define LABEL_UNKNOWN_DATA "<unknown attribute>"
#define LABEL_ACCESS "<memory access call-path>"
