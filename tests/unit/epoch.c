#include "libcommon/cct/epoch.h"
#include "tests/unit/unit.h"

static struct arena arena;
static struct bundle bundle;
static char binaries[100];

static void admit(struct epoch **epochs, int binary, uintptr_t start, uintptr_t end)
{
    struct mapping mapping = {start, end, start, (struct loaded_binary *)&binaries[binary], 0};
    assert_true(epoch_admit(epochs, &mapping, &arena));
}

static int binary_at(const struct epoch *epoch, uintptr_t address)
{
    const struct mapping *mapping = load_map_find(&epoch->load_map, address);
    return mapping ? (char *)mapping->binary - binaries : -1;
}

TEST(modules_at_free_addresses_join_the_epoch)
{
    struct epoch *first = epoch_begin(&bundle, &arena), *epochs = first;
    for (int i = 300; i > 0; i--)
        admit(&epochs, i % 100, i * 10, i * 10 + 5);
    assert_ptr_equal(epochs, first);
    assert_int_equal(binary_at(epochs, 1234), 23);
    assert_int_equal(binary_at(epochs, 1235), -1);
}

TEST(a_module_in_the_place_of_others_starts_an_epoch_with_the_same_bundle)
{
    struct epoch *first = epoch_begin(&bundle, &arena), *epochs = first;
    admit(&epochs, 0, 10, 20);
    admit(&epochs, 1, 30, 40);
    admit(&epochs, 2, 40, 50);
    admit(&epochs, 3, 35, 45);
    assert_ptr_equal(epochs->next, first);
    assert_ptr_equal(epochs->bundle, &bundle);
    assert_int_equal(binary_at(epochs, 15), 0);
    assert_int_equal(binary_at(epochs, 30), -1);
    assert_int_equal(binary_at(epochs, 44), 3);
    assert_int_equal(binary_at(first, 44), 2);
}

TEST(an_epoch_is_used_again_when_its_map_recurs)
{
    struct epoch *first = epoch_begin(&bundle, &arena), *epochs = first;
    admit(&epochs, 0, 10, 20);
    admit(&epochs, 1, 10, 20);
    struct epoch *second = epochs;
    admit(&epochs, 0, 10, 20);
    assert_ptr_equal(epochs, first);
    admit(&epochs, 1, 10, 20);
    assert_ptr_equal(epochs, second);
}

TEST(the_list_of_epochs_stays_short)
{
    struct epoch *epochs = epoch_begin(&bundle, &arena);
    for (int i = 0; i < 10000; i++) {
        admit(&epochs, i * i % 97, 10, 20);
        assert_int_equal(binary_at(epochs, 10), i * i % 97);
    }
    int length = 0;
    for (; epochs; epochs = epochs->next)
        length++;
    assert_in_range(length, 2, EPOCHS_KEPT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(modules_at_free_addresses_join_the_epoch),
        cmocka_unit_test(a_module_in_the_place_of_others_starts_an_epoch_with_the_same_bundle),
        cmocka_unit_test(an_epoch_is_used_again_when_its_map_recurs),
        cmocka_unit_test(the_list_of_epochs_stays_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
