// "main;solve;dot 1234": one line for each call path that has a cost of its own.
#pragma once

#include "hpcmerge/report/common/report.h"

format_write_fn folded_write;
