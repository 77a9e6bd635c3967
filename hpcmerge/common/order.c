#include "hpcmerge/common/order.h"

#include "libcommon/base/containers/radix_sort.h"

struct ordering {
    const char *items;
    size_t item_size;
    GCompareDataFunc compare;
    const void *context;
};

static int compare_indexed(const void *a, const void *b, void *context)
{
    const struct ordering *by = context;
    return by->compare(by->items + *(const uint32_t *)a * by->item_size,
                       by->items + *(const uint32_t *)b * by->item_size, (void *)by->context);
}

uint32_t *order_of(const GArray *items, GCompareDataFunc compare, const void *context)
{
    uint32_t *order = g_new(uint32_t, items->len);
    for (uint32_t i = 0; i < items->len; i++)
        order[i] = i;
    struct ordering by = {items->data, g_array_get_element_size((GArray *)items), compare, context};
    g_qsort_with_data(order, (int)items->len, sizeof *order, compare_indexed, &by);
    return order;
}

void order_pairs(uint64_t *pairs, size_t count)
{
    radix_sort(pairs, count, sizeof *pairs, 32);
}
