// An OpenCL layer. The ICD loader puts it between the program and every driver, however the program
// found the loader, so nothing is preloaded.
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS

#include "hpcrun/sources/gpu/gpu.h"

#include <CL/cl_layer.h>

// What lies below this layer.
extern cl_icd_dispatch driver;

// Each puts its functions into the layer's table.
void queues_install(cl_icd_dispatch *layer);
void commands_install(cl_icd_dispatch *layer);

// Answers one of OpenCL's queries with `bytes`.
cl_int answer_query(const void *bytes, size_t size, size_t room, void *value, size_t *size_out);
