// ALL(X) expands X(00) ... X(ff), to stamp out 256 distinct functions and a table of them.
// clang-format off
#define ROW(X, r)                                                                                  \
  X(r##0) X(r##1) X(r##2) X(r##3) X(r##4) X(r##5) X(r##6) X(r##7) X(r##8) X(r##9) X(r##a) X(r##b)  \
  X(r##c) X(r##d) X(r##e) X(r##f)
#define ALL(X)                                                                                     \
  ROW(X, 0) ROW(X, 1) ROW(X, 2) ROW(X, 3) ROW(X, 4) ROW(X, 5) ROW(X, 6) ROW(X, 7) ROW(X, 8)        \
  ROW(X, 9) ROW(X, a) ROW(X, b) ROW(X, c) ROW(X, d) ROW(X, e) ROW(X, f)
// clang-format on
#define NAME(n) step_##n,
