#include "kernel.h"

enum { ROWS = 28, CORE_TOP = 11, CORE_ROWS = 8, SEEN_TOP = 1, SEEN_ROWS = 26 };

/* For each word (start, stop): the ink in its core, and how much that changes from each column to the next. */
KERNEL void measure_strokes(const uint8_t *pixels, const int64_t *words, int64_t count, float *area, float *outline) {
    for (int64_t word = 0; word < count; word++) {
        int32_t ink = 0, change = 0;
        for (int64_t x = words[word]; x < words[count + word]; x++) {
            const uint8_t *core = pixels + x * ROWS + CORE_TOP;
            for (int row = 0; row < CORE_ROWS; row++) ink += core[row], change += __builtin_abs(core[row] - core[row + ROWS]);
        }
        area[word] = (float)ink, outline[word] = (float)change;
    }
}

/* The ink of so many columns for each word, from 0 to 1, after the `skipped` first numbers of its row of features. */
KERNEL void gather_columns(const uint8_t *pixels, const int64_t *columns, int64_t count, int64_t each, int64_t skipped,
                           float *restrict features) {
    for (int64_t word = 0; word < count; word++) {
        features += skipped;
        for (int64_t n = 0; n < each; n++, features += SEEN_ROWS) {
            const uint8_t *column = pixels + *columns++ * ROWS + SEEN_TOP;
#pragma clang loop vectorize_width(8) interleave(disable)
            for (int row = 0; row < SEEN_ROWS; row++) features[row] = column[row] * (float)(1.0 / 255);
        }
    }
}
