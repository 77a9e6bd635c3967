// The static variable at an address, from the bounds server.
// Signal-safe. Called inside hpcrun, like call_path.h.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct thread;

struct static_variable {
    uint32_t module;
    uint64_t elf_addr, size;
};

// The first call for a module waits for the server: first touches come in a burst, and would all be
// charged to no variable.
// Call it after finding the sample's path. False outside any module's data, and between the
// variables that are large enough for the server to list.
bool static_variable_at(struct thread *thread, uintptr_t address, struct static_variable *variable);
