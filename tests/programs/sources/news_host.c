// A C program that runs news.cpp as a plug-in, whose C++ library nothing else can see.
#include <dlfcn.h>

int main(void)
{
    void *plugin = dlopen("./news.so", RTLD_NOW | RTLD_LOCAL);
    int (*run)(void) = plugin ? dlsym(plugin, "run_news") : 0;
    return run ? run() : 2;
}
