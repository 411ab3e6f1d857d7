#include "kernel.h"

KERNEL void connect_pairs(const int64_t *first, const int64_t *second, int64_t pairs, int64_t *label, int64_t count) {
    for (int64_t item = 0; item < count; item++) label[item] = item;
    for (int64_t pair = 0; pair < pairs; pair++) unite(label, first[pair], second[pair]);
    number_sets(label, count);
}

/* Add each of `count` rows to the total of its group. */
KERNEL void sum_rows(const float *rows, const int64_t *group, int64_t count, int64_t width, float *restrict totals) {
    for (int64_t row = 0; row < count; row++)
        for (int64_t x = 0; x < width; x++) totals[group[row] * width + x] += rows[row * width + x];
}
