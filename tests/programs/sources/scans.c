// Reads standard input with a mixture of scanf and other calls, and prints all that it can observe.
// With an argument, the stream has no buffer.
#include <errno.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    (void)argv;
    if (argc > 1)
        setvbuf(stdin, NULL, _IONBF, 0);
    for (unsigned round = 0; !feof(stdin); round++) {
        char word[300] = "";
        double number = 0;
        int used = 0, result;
        errno = 0;
        if (round % 3 == 0)
            result = scanf("%lf%n", &number, &used);
        else if (round % 3 == 1)
            result = scanf(" %299[^ \n]%n", word, &used);
        else
            result = round % 2 ? ungetc(getchar(), stdin) : getchar();
        printf("%d %d %g %s %d %d\n", result, used, number, word, errno, ferror(stdin));
    }
    return 0;
}
