// The bytes that each allocating call path has live, and had live at the process's peak.
// Signal-safe. All but heap_site_release are called inside hpcrun.
#pragma once

#include "hpcrun/state/thread.h"

// A site's metrics, from the first.
enum { HEAP_ALLOCATED, HEAP_FREED, HEAP_LEAKED, HEAP_AT_PEAK, HEAP_VALUE_COUNT };

// A mapping counts only towards the peak.
enum memory_kind { MEMORY_BLOCK, MEMORY_MAPPING };

struct heap_site;

// Forgets all sites, and the peak.
void heap_sites_init(uint32_t first_metric);

// It never moves. NULL for CCT_NONE, or if there is no room.
struct heap_site *heap_site_of(struct thread *thread, uint32_t node);

// A block is allocated by the thread that found the site.
void heap_site_allocate(struct thread *thread, struct heap_site *site, enum memory_kind kind,
                        uint64_t size);
// By any thread.
void heap_site_release(struct heap_site *site, enum memory_kind kind, uint64_t size);

// When the calling thread ends.
void heap_sites_flush(struct thread *thread);
