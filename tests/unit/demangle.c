#include "libcommon/binary/demangle.h"
#include "tests/unit/unit.h"

#include <glib.h>

static void expect(const char *link_name, const char *name)
{
    g_autofree char *actual = demangle(link_name);
    assert_string_equal(actual, name);
}

TEST(each_language_reads_as_written)
{
    expect("_ZN6solver4stepIdEEvT_", "solver::step<double>(double)");
    expect("_ZN5ocean4wave5depth17h0123456789abcdefE", "ocean::wave::depth");
    expect("_RNvNtCs1234_5ocean4wave5depth", "ocean::wave::depth");
    expect("__fluid_MOD_advect", "fluid::advect");
    expect("_QMfluidPadvect", "fluid::advect");
    expect("fluid_mp_advect_", "fluid::advect");
}

TEST(constraints_and_declared_parameters_are_left_out)
{
    expect("_ZN3sim6smoothITkSt14floating_pointdEEvT_", "sim::smooth<double>(double)");
    expect("_ZN3sim8unrolledITnDaLi4EEEvd", "sim::unrolled<4>(double)");
    expect("_ZN3sim5FieldIdE5scaleEdQsr3stdE14floating_pointIT_E",
           "sim::Field<double>::scale(double)");
    expect("_ZN3sim13restrict_gridIdQgtstT_Li2EEEvS1_", "sim::restrict_grid<double>(...)");
    expect("_ZZN3sim1fIdQgtstT_Li2EEEvvENKUlvE_clEv",
           "sim::f<double>()::{lambda()#1}::operator()() const");
    expect("_Z3TkQITpTkSt14convertible_toIiEJdlEEvv", "TkQ<double, long>()");
}

TEST(fortran_names_have_their_hosts_and_no_submodules)
{
    expect("_QMfluidFadvectPlimiter", "fluid::advect::limiter");
    expect("_QMfluidSimplPhelper", "fluid::helper");
    expect("__fluid.impl_MOD_helper", "fluid::helper");
    expect("_QFsolvePinner", "solve::inner");
    expect("_QFPmix", "mix");
    expect("_QQmain", "{main program}");
    expect("_QFuel", "_QFuel");
}

TEST(suffixes_of_copies_and_versions_go)
{
    expect("solve.constprop.0.isra.0", "solve");
    expect("_Z5solvei.part.0.cold", "solve(int)");
    expect("_ZN5ocean5depth17h0123456789abcdefE.llvm.123", "ocean::depth");
    expect("_Z5solvei.warm", "solve(int)");
    expect("memcpy@@GLIBC_2.14", "memcpy");
}

TEST(other_names_stay)
{
    expect("f", "f");
    expect("_Zebra", "_Zebra");
    expect("main.main", "main.main");
    expect("set_mp_count", "set_mp_count");
    expect(".0", ".0");
}

TEST(a_name_that_doubles_with_each_parameter_stays_mangled)
{
    g_autoptr(GString) name = g_string_new("_Z1f1AIiiE");
    for (const char *last = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *last; last++)
        g_string_append_printf(name, "S_IS%c_S%c_E", *last, *last);
    expect(name->str, name->str);
}

TEST(a_name_of_many_templates_is_read)
{
    g_autoptr(GString) symbol = g_string_new("_Z4evalI");
    g_autoptr(GString) name = g_string_new("eval<");
    for (int i = 100; i < 900; i++) {
        g_string_append_printf(symbol, "7term%dIdE", i);
        g_string_append_printf(name, "term%d<double>%s", i, i < 899 ? ", " : " >()");
    }
    expect(g_string_append(symbol, "Evv")->str, name->str);
}

TEST(a_name_that_is_nested_without_end_stays_mangled)
{
    for (const char *letter = "FPZ"; *letter; letter++) {
        g_autofree char *nest = g_strnfill(16000, *letter);
        g_autofree char *symbol = g_strconcat("_Z1f", nest, "i", NULL);
        expect(symbol, symbol);
    }
}

TEST(a_rust_name_with_countless_lifetimes_stays_mangled)
{
    expect("_RNvMINtC1a1bFGzzzzzzzzzz_EuEu1f", "_RNvMINtC1a1bFGzzzzzzzzzz_EuEu1f");
    expect("_RNvMINtC1a1bDGzzzzzzzzzz_EL_Eu1f", "_RNvMINtC1a1bDGzzzzzzzzzz_EL_Eu1f");
    expect("_RINvC1a1fFG0_EuE", "a::f::<for<'a, 'b> fn()>");
    expect("_RNvNtC1a7CFGNode9add_child", "a::CFGNode::add_child");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_language_reads_as_written),
        cmocka_unit_test(constraints_and_declared_parameters_are_left_out),
        cmocka_unit_test(fortran_names_have_their_hosts_and_no_submodules),
        cmocka_unit_test(suffixes_of_copies_and_versions_go),
        cmocka_unit_test(other_names_stay),
        cmocka_unit_test(a_name_that_doubles_with_each_parameter_stays_mangled),
        cmocka_unit_test(a_name_of_many_templates_is_read),
        cmocka_unit_test(a_name_that_is_nested_without_end_stays_mangled),
        cmocka_unit_test(a_rust_name_with_countless_lifetimes_stays_mangled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
