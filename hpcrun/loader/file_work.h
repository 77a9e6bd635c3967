// Opens files in the middle of a run without the program noticing.
// Signal-safe.
#pragma once

// Runs `work`, which opens two files at most and closes them again, so that it takes no number that
// another thread is about to get, and succeeds even if the program has used up its descriptors.
// The limits of descriptors_run_apart apply.
void file_work_run(void (*work)(void *), void *argument);
