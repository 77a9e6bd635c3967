// Signal-safe.
#pragma once

// Closes all of the calling thread's descriptors but `kept`.
void descriptors_close_all_but(int kept);
