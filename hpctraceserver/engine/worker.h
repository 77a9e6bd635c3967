// The life of every rank but the first.
#pragma once

// Carries out rank 0's commands until it says that it is done.
void worker_run(void);
