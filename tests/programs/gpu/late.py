"""Loads OpenCL late and privately, and finds each function with dlsym."""
import ctypes
from ctypes import byref, c_size_t, c_uint64, c_void_p

cl = ctypes.CDLL("libOpenCL.so.1")
cl.clCreateContext.restype = cl.clCreateCommandQueue.restype = cl.clCreateBuffer.restype = c_void_p
platform, device = c_void_p(), c_void_p()
cl.clGetPlatformIDs(1, byref(platform), None)
cl.clGetDeviceIDs(platform, c_uint64(0xFFFFFFFF), 1, byref(device), None)
context = c_void_p(cl.clCreateContext(None, 1, byref(device), None, None, None))
queue = c_void_p(cl.clCreateCommandQueue(context, device, c_uint64(0), None))
memory = c_void_p(cl.clCreateBuffer(context, c_uint64(0), c_size_t(5), None, None))


def upload() -> int:
    return cl.clEnqueueWriteBuffer(
        queue, memory, 1, c_size_t(0), c_size_t(5), b"hello", 0, None, None
    )


print(upload())
