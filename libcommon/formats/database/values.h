// The stored values of a database. All are inclusive: the cost of a context and all below it.
// Each call checks the bytes that it reads, and fails if they are damaged.
#pragma once

#include "libcommon/formats/database/database.h"

#define ALL_PROFILES UINT32_MAX

// Adds a profile's values, or the sum over ALL_PROFILES, to `by_context`.
bool values_add_profile(const struct database *db, const struct db_metric *metric, uint32_t profile,
                        double *by_context, struct error *err);

// Adds the values of the `count` profiles that are `selected` to `by_context`.
bool values_add_selected(const struct database *db, const struct db_metric *metric,
                         const bool *selected, uint32_t count, double *by_context,
                         struct error *err);

// Passes one profile's value at each context to `take`. Zeros are left out.
typedef void context_value_fn(uint32_t context, double value, void *closure);
bool values_visit_profile(const struct database *db, const struct db_metric *metric,
                          uint32_t profile, context_value_fn *take, void *closure,
                          struct error *err);

// Passes each profile's value at one context to `take`. Zeros are left out.
typedef void profile_value_fn(uint32_t profile, double value, void *closure);
bool values_visit_context(const struct database *db, const struct db_metric *metric,
                          uint32_t context, profile_value_fn *take, void *closure,
                          struct error *err);
