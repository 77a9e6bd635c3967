// A C++ plug-in for a C program.
#include <dlfcn.h>
#include <stdexcept>
#include <unwind.h>

extern "C" int throw_and_catch()
{
    try {
        throw std::runtime_error("caught");
    } catch (const std::exception &error) {
        return error.what()[0] == 'c';
    }
}

extern "C" const char *unwinder_in_use()
{
    Dl_info library;
    dladdr(reinterpret_cast<void *>(_Unwind_RaiseException), &library);
    return library.dli_fname;
}
