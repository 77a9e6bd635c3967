// Reads stdin by lines, into little room.
#include <stdio.h>

int main(void)
{
    char line[12];
    while (fgets(line, sizeof line, stdin))
        continue;
}
