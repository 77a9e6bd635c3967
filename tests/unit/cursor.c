#include "libcommon/primitives/cursor.h"
#include "tests/unit/unit.h"

#define BYTES(...)                                                                                 \
    cursor_over((const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

TEST(an_overrun_sticks_and_keeps_its_offset)
{
    struct cursor in = BYTES(1, 2, 3);
    assert_int_equal(cursor_be16(&in), 0x102);
    assert_int_equal(cursor_u16(&in), 0);
    assert_null(cursor_take(&in, 1));
    assert_int_equal(in.offset, 2);
}

TEST(an_array_whose_size_overflows_is_an_overrun)
{
    struct cursor in = BYTES(1, 2, 3);
    assert_null(cursor_take_array(&in, UINT64_C(1) << 63, 2));
    assert_true(in.overrun);
}

TEST(leb128_keeps_its_sign)
{
    struct cursor in = BYTES(0xe5, 0x8e, 0x26, 0xc0, 0xbb, 0x78);
    assert_int_equal(cursor_uleb(&in), 624485);
    assert_int_equal(cursor_sleb(&in), -123456);
    assert_false(in.overrun);
}

TEST(a_string_without_its_end_is_an_overrun)
{
    struct cursor in = BYTES('a', 0, 'b');
    assert_string_equal(cursor_string(&in), "a");
    assert_string_equal(cursor_string(&in), "");
    assert_true(in.overrun);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_overrun_sticks_and_keeps_its_offset),
        cmocka_unit_test(an_array_whose_size_overflows_is_an_overrun),
        cmocka_unit_test(leb128_keeps_its_sign),
        cmocka_unit_test(a_string_without_its_end_is_an_overrun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
