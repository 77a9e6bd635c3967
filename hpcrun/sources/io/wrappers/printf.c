// Counts the bytes of formatted output.
#include "hpcrun/sources/common/wrapper.h"
#include "hpcrun/sources/io/io.h"

#include <stdarg.h>
#include <stdio.h>

int __vfprintf_chk(FILE *file, int checks, const char *format, va_list values);
int __vdprintf_chk(int fd, int checks, const char *format, va_list values);

// Defines the form with `...` and the one with a va_list. Both make `call`, and the rest of the
// arguments are their parameters.
#define PRINT(name, list_name, stream, call, ...)                                                  \
    WRAPPER(int, list_name, (__VA_ARGS__, va_list values))                                         \
    {                                                                                              \
        int bytes = call;                                                                          \
        hpcrun_io_count(IO_WRITE, stream, bytes > 0 ? bytes : 0);                                  \
        return bytes;                                                                              \
    }                                                                                              \
    WRAPPER(int, name, (__VA_ARGS__, ...))                                                         \
    {                                                                                              \
        va_list values;                                                                            \
        va_start(values, format);                                                                  \
        int bytes = call;                                                                          \
        va_end(values);                                                                            \
        hpcrun_io_count(IO_WRITE, stream, bytes > 0 ? bytes : 0);                                  \
        return bytes;                                                                              \
    }

PRINT(printf, vprintf, stdout, NEXT(vfprintf)(stdout, format, values), const char *format)
PRINT(fprintf, vfprintf, file, NEXT(vfprintf)(file, format, values), FILE *file, const char *format)
PRINT(dprintf, vdprintf, NULL, NEXT(vdprintf)(fd, format, values), int fd, const char *format)
PRINT(__printf_chk, __vprintf_chk, stdout, NEXT(__vfprintf_chk)(stdout, checks, format, values),
      int checks, const char *format)
PRINT(__fprintf_chk, __vfprintf_chk, file, NEXT(__vfprintf_chk)(file, checks, format, values),
      FILE *file, int checks, const char *format)
PRINT(__dprintf_chk, __vdprintf_chk, NULL, NEXT(__vdprintf_chk)(fd, checks, format, values), int fd,
      int checks, const char *format)
