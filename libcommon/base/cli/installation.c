#include "libcommon/base/cli/installation.h"

#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

bool installation_find(const char *relative, char path[static PATH_MAX], struct error *err)
{
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        return error_from_errno(err, "cannot read /proc/self/exe");
    snprintf(path, PATH_MAX, "%s/%s", dirname(dirname(self)), relative);
    return access(path, F_OK) == 0 ||
           error_from_errno(err, "this installation of hpclite lacks %s", path);
}
