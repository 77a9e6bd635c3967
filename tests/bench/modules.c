// Opens the libraries 1.so to COUNT.so of this folder, and then works a little in each.
//
//   modules COUNT
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int count = argc > 1 ? atoi(argv[1]) : 1;
    void (*runs[count])(double ms);
    for (int i = 0; i < count; i++) {
        char path[32];
        snprintf(path, sizeof path, "./%d.so", i + 1);
        void *library = dlopen(path, RTLD_NOW);
        if (!library)
            return 1;
        runs[i] = dlsym(library, "run");
    }
    for (int i = 0; i < count; i++)
        runs[i](0.5);
    return 0;
}
