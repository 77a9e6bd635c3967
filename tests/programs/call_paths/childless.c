// Is killed as soon as hpcrun has begun to copy it into m/binaries, unless it finds a child.
#include <errno.h>
#include <glob.h>
#include <signal.h>
#include <sys/wait.h>

int main(void)
{
    for (glob_t found; glob("m/binaries/*-childless*", 0, NULL, &found) != 0;)
        ;
    if (waitpid(-1, NULL, WNOHANG | __WALL) != -1 || errno != ECHILD)
        return 1;
    return raise(SIGKILL);
}
