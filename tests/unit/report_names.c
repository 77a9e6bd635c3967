#include "libcommon/analysis/views/names.h"
#include "libcommon/formats/database/public_name.h"
#include "tests/unit/unit.h"

#include <glib.h>

static const char vector_method[] =
    "std::vector<std::pair<int, double>, std::allocator<std::pair<int, double> > >::push_back(int "
    "const&)";

static void assert_made(char *made, const char *expected)
{
    assert_string_equal(made, expected);
    g_free(made);
}

TEST(a_name_loses_only_as_much_as_it_must)
{
    assert_made(name_fold(vector_method, 200), vector_method);
    assert_made(name_fold(vector_method, 70),
                "std::vector<std::pair<...>, std::allocator<...> >::push_back(...)");
    assert_made(name_fold(vector_method, 40), "std::vector<...>::push_back(...)");
    assert_made(name_fold(vector_method, 25), "std::vector::push_back");
    assert_made(name_fold(vector_method, 18), "vector::push_back");
    assert_made(name_fold(vector_method, 15), "...::push_back");
    assert_made(name_fold("f::{lambda at sort.cpp:12}::g(int) const", 20), "f::{lambda}::g");
    assert_made(name_fold("ééééééééééààààààààààüüüüüüüüüü", 12), "ééé...üüüüüü");
}

TEST(operators_and_unnamed_scopes_are_no_brackets)
{
    assert_made(name_stem("std::map<int, int>::operator[](int&&)"), "std::map::operator[]");
    assert_made(name_stem("Less<int>::operator()(int, int) const"), "Less::operator()");
    assert_made(name_stem("bool operator< <int>(A<int>, A<int>)"), "operator<");
    assert_made(name_stem("Handle<T>::operator->()"), "Handle::operator->");
    assert_made(name_stem("operator new(unsigned long)"), "operator new");
    assert_made(name_stem("(anonymous namespace)::step(int)"), "(anonymous namespace)::step");
    assert_made(name_stem("main::{lambda at a.cpp:12}"), "main::{lambda at a.cpp:12}");
    assert_made(name_stem("<omp barrier wait>"), "<omp barrier wait>");
}

TEST(a_return_type_is_not_the_name)
{
    assert_made(name_stem("std::vector<int> solve<double>(double) [clone .isra.0]"), "solve");
    assert_made(name_brief("MPI_Send [libmpi.so.40]"), "MPI_Send");
}

TEST(what_tells_a_path_or_an_address_is_kept)
{
    assert_made(name_fold("/usr/lib/x86_64-linux-gnu/blas/libblas.so.3", 24),
                ".../blas/libblas.so.3");
    assert_made(name_fold("loop at libgromacs.so.7.0.0+0x39fac0", 30),
                "loop at libgromacs+0x39fac0");
    assert_made(public_name("__memset_avx512_unaligned_erms", "libc.so.6"), "memset");
    assert_made(public_name("__ieee754_log_fma", "libm.so.6"), "log");
    assert_made(public_name("__strcasecmp_l_evex [libc.so.6]", "libc.so.6"),
                "strcasecmp_l [libc.so.6]");
    assert_made(public_name("__pthread_clockjoin_ex", "libc.so.6"), "pthread_join");
    assert_made(public_name("__GI___libc_write", "libc.so.6"), "write");
    assert_made(public_name("__GI__exit", "libc.so.6"), "_exit");
    assert_made(public_name("PMPI_Send", NULL), "MPI_Send");
    assert_made(public_name("ompi_mpi_finalize", "libmpi.so.40"), "MPI_Finalize");
    assert_null(public_name("__libc_start_main", "libc.so.6"));
    assert_null(public_name("__solve_avx2", "app"));
    assert_made(name_brief("__libc_start_main"), "__libc_start_main");
}

TEST(folded_names_stay_apart)
{
    const char *names[] = {"Grid<Layout<double, Rows, Padded>, 3>::fill(int)",
                           "Grid<Layout<float, Rows, Padded>, 3>::fill(int)",
                           "Grid<Layout<float, Rows, Padded>, 2>::fill(int)",
                           "Grid<Layout<double, Rows, Padded>, 3>::fill(int)"};
    g_auto(GStrv) folded = names_fold_apart(names, (const size_t[]){24, 24, 24, 24}, 4);
    assert_string_equal(folded[0], "Grid::fill [double]");
    assert_string_equal(folded[1], "Grid::fill [float]");
    assert_string_not_equal(folded[2], folded[1]);
    assert_string_equal(folded[3], folded[0]);
    assert_in_range(strlen(folded[2]), 10, 24);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_loses_only_as_much_as_it_must),
        cmocka_unit_test(operators_and_unnamed_scopes_are_no_brackets),
        cmocka_unit_test(a_return_type_is_not_the_name),
        cmocka_unit_test(what_tells_a_path_or_an_address_is_kept),
        cmocka_unit_test(folded_names_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
