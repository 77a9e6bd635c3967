#include "libcommon/formats/database/placeholder_names.h"

#include "libcommon/cct/placeholder.h"
#include "libcommon/formats/database/labels.h"

#include <glib.h>

static const struct {
    uint64_t placeholder;
    const char *name;
} ours[] = {
    {PLACEHOLDER_MAIN_ROOT, "<program root>"},
    {PLACEHOLDER_THREAD_ROOT, "<thread root>"},
    {PLACEHOLDER_PARTIAL_ROOT, "<partial call paths>"},
    {PLACEHOLDER_NO_ACTIVITY, "<no activity>"},
    {PLACEHOLDER_NO_THREAD, LABEL_NO_THREAD},
    {PLACEHOLDER_OMP_IDLE, LABEL_OMP_IDLE},
    {PLACEHOLDER_OMP_BARRIER, LABEL_OMP_BARRIER},
    {PLACEHOLDER_OMP_TASK_WAIT, LABEL_OMP_TASK_WAIT},
    {PLACEHOLDER_OMP_MUTEX, LABEL_OMP_MUTEX},
    {PLACEHOLDER_GIL_WAIT, LABEL_GIL_WAIT},
    {PLACEHOLDER_GPU_KERNEL, LABEL_GPU_KERNEL},
    {PLACEHOLDER_GPU_COPY, "<gpu copy>"},
    {PLACEHOLDER_GPU_COPY_IN, LABEL_GPU_COPY_IN},
    {PLACEHOLDER_GPU_COPY_OUT, LABEL_GPU_COPY_OUT},
    {PLACEHOLDER_GPU_MEMSET, "<gpu memset>"},
    {PLACEHOLDER_GPU_SYNC, LABEL_GPU_SYNC},
    {PLACEHOLDER_MPI_COUNTING, LABEL_MPI_COUNTING},
    {PLACEHOLDER_NO_MODULE, LABEL_NO_MODULE},
    {PLACEHOLDER_DATACENTRIC, LABEL_DATACENTRIC},
    {PLACEHOLDER_HEAP, LABEL_HEAP},
    {PLACEHOLDER_STATIC, LABEL_STATIC},
    {PLACEHOLDER_UNKNOWN_DATA, LABEL_UNKNOWN_DATA},
    {PLACEHOLDER_ACCESS, LABEL_ACCESS},
};

static const struct {
    const char *letters, *name;
} hpctoolkits[] = {
    {"OMPOvrHd", "<omp overhead>"},
    {"OMP Work", "<omp work>"},
    {"OMPETask", "<omp expl task>"},
    {"OMPITask", "<omp impl task>"},
    {"OMPUresv", "<omp region unresolved>"},
    {"OMTAlloc", "<omp tgt alloc>"},
    {"OMTDelte", "<omp tgt delete>"},
    {"OMTCpIn ", "<omp tgt copyin>"},
    {"OMTCpOut", "<omp tgt copyout>"},
    {"OMTKernl", "<omp tgt kernel>"},
    {"GPUTrace", LABEL_GPU_KERNEL},
    {"GPUAlloc", "<gpu alloc>"},
    {"GPUDelte", "<gpu delete>"},
};

char *placeholder_name(uint64_t placeholder)
{
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        if (ours[i].placeholder == placeholder)
            return g_strdup(ours[i].name);
    uint64_t letters = GUINT64_TO_BE(placeholder);
    for (size_t i = 0; i < G_N_ELEMENTS(hpctoolkits); i++)
        if (memcmp(hpctoolkits[i].letters, &letters, sizeof letters) == 0)
            return g_strdup(hpctoolkits[i].name);
    return g_strdup_printf("<%.8s>", (const char *)&letters);
}
