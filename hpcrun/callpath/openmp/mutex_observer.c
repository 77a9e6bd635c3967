#include "hpcrun/callpath/openmp/mutex_observer.h"

const struct mutex_observer *mutex_observer;
bool has_tools_interface;
const char unnamed_mutexes[2];
