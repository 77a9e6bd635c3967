// What a tool does when memory is limited.
#pragma once

// Call first in main. Running out then ends the tool with a message and status 1, not with a core.
void memory_guard(void);
