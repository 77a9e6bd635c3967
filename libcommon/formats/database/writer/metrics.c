#include "libcommon/formats/database/writer/metrics.h"

const char *const value_scope_names[] = {
    [VALUE_POINT] = "point",
    [VALUE_FUNCTION] = "function",
    [VALUE_LEX_AWARE] = "lex_aware",
    [VALUE_EXECUTION] = "execution",
};

const struct statistic_definition statistic_definitions[] = {
    [STAT_SUM] = {"$$", "sum", DB_COMBINE_SUM},
    [STAT_THREADS] = {"1", "sum", DB_COMBINE_SUM},
    [STAT_SQUARES] = {"($$^2)", "sum", DB_COMBINE_SUM},
    [STAT_MIN] = {"$$", "min", DB_COMBINE_MIN},
    [STAT_MAX] = {"$$", "max", DB_COMBINE_MAX},
};
