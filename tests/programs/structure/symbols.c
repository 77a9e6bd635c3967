// Symbols of each kind, and code without any.
#define KEPT __attribute__((noinline))

char large_table[4096];
static volatile int small_counter;

KEPT int __internal_name(int value)
{
    return value * small_counter;
}
extern int public_name(int value) __attribute__((weak, alias("__internal_name")));

KEPT static int private_helper(int value)
{
    while (small_counter < value)
        large_table[small_counter++ % sizeof large_table]++;
    return value;
}

__attribute__((used)) static int (*choose(void))(int)
{
    return private_helper;
}
int dispatched(int value) __attribute__((ifunc("choose")));

int puts(const char *text);

int last_export(int value)
{
    return private_helper(value) + puts("");
}
