// What hpcfnbounds prints on stdout for one binary.
#pragma once

#include "libcommon/binary/binary.h"

struct listing_options {
    unsigned sources; // as for bounds_load
    bool demangle;
};

void listing_print_functions(const struct binary *binary, const struct listing_options *options);
void listing_print_variables(const struct binary *binary, const struct listing_options *options);
// The text of HPCToolkit's hpcfnbounds.
void listing_print_cut_points(const struct binary *binary, const struct listing_options *options);
