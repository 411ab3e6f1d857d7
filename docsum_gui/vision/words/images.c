#include "kernel.h"

enum { SOFT_ROWS = 14, CANVAS_TOP = 1, CANVAS_ROWS = 12, CANVAS_COLUMNS = 48, CANVAS = CANVAS_ROWS * CANVAS_COLUMNS };

/* Stretch each word over a canvas. Its `width` columns run from `start`, and `leap` ahead once `break_at` are done.
   A number is left free after each canvas. */
KERNEL void stretch_words(const uint8_t *soft, const int64_t *start, const int64_t *width, const int64_t *break_at,
                          const int64_t *leap, int64_t count, float *restrict canvas) {
    for (int64_t word = 0; word < count; word++, canvas += CANVAS + 1) {
        for (int x = 0; x < CANVAS_COLUMNS; x++) {
            const double place = (x + 0.5) / CANVAS_COLUMNS * (width[word] - 1);
            const int64_t left = (int64_t)place, right = left + 1;
            const float blend = (float)(place - left) / 255, rest = (float)(1.0 / 255) - blend;
            const uint8_t *near = soft + (start[word] + left + leap[word] * (left >= break_at[word])) * SOFT_ROWS + CANVAS_TOP;
            const uint8_t *far = soft + (start[word] + right + leap[word] * (right >= break_at[word])) * SOFT_ROWS + CANVAS_TOP;
            for (int row = 0; row < CANVAS_ROWS; row++) canvas[x * CANVAS_ROWS + row] = near[row] * rest + far[row] * blend;
        }
    }
}

/* Lay runs of packed columns end to end. */
KERNEL void copy_runs(const uint32_t *bits, const int64_t *start, const int64_t *width, int64_t count, uint32_t *copy) {
    for (int64_t run = 0; run < count; copy += width[run++]) memcpy(copy, bits + start[run], width[run] * sizeof *bits);
}
