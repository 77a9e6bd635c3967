// The parameters of a request, which anyone who has the token may have made up.
#pragma once

#include "libcommon/analysis/viewer/listing.h"

struct request {
    const char *path;       // after the token, such as "/api/rows"
    GHashTable *parameters; // of strings, already unescaped
};

// Fails if any is not UTF-8, so that they can stand in messages and be matched against names.
bool request_check(const struct request *request, struct error *err);

// NULL if it is absent or empty.
const char *request_text(const struct request *request, const char *name);
bool request_says(const struct request *request, const char *name, const char *text);
bool request_hides_libraries(const struct request *request);

// These leave `value` or `index` as it is if the parameter is absent.
bool request_number(const struct request *request, const char *name, long min, long max,
                    long *value, struct error *err);
bool request_choice(const struct request *request, const char *name, const char *const *choices,
                    size_t count, size_t *index, struct error *err);

// The row that `row` addresses by its position at each level, such as "0.2.1"; else the root.
struct row *request_row(const struct request *request, struct view *view, struct error *err);
