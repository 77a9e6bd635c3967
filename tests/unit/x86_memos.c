#include "libcommon/binary/code/architecture.h"
#include "tests/unit/unit.h"

#include <glib.h>

enum { LONGEST = 15 };

static struct instruction decode(const uint8_t *bytes, size_t size)
{
    struct instruction instruction = {.elf_addr = 0x400000};
    architecture_x86_64.decode(bytes, size, NULL, &instruction);
    return instruction;
}

// Near the end of the code, nothing is remembered or recalled.
static void expect_as_afresh(const uint8_t *bytes)
{
    struct instruction recalled = decode(bytes, LONGEST), fresh = decode(bytes, LONGEST - 1);
    if (recalled.length == LONGEST)
        return;
    assert_int_equal(recalled.length, fresh.length);
    assert_int_equal(recalled.flow, fresh.flow);
    assert_int_equal(recalled.role, fresh.role);
    assert_int_equal(recalled.target, fresh.target);
    assert_int_equal(recalled.destination, fresh.destination);
}

TEST(what_is_recalled_of_an_instruction_holds_whatever_its_constants)
{
    static const uint8_t prefixes[] = {0x0f, 0x41, 0x48, 0x4c, 0x66, 0xf2};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t first = 0; first < sizeof prefixes; first++) {
        for (unsigned pair = 0; pair <= UINT16_MAX; pair++) {
            uint8_t bytes[LONGEST + 1] = {prefixes[first], pair >> 8, pair};
            for (size_t i = 3; i < 9; i++) {
                expect_as_afresh(bytes + i % 2);
                bytes[i] = g_rand_int(random);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_recalled_of_an_instruction_holds_whatever_its_constants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
