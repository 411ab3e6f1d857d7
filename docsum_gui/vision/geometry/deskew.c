#include "kernel.h"

/* For each slope, sort the points into `cells` rows along it, and sum the squares of the rows' counts. */
KERNEL void pile_up(const float *x, const float *y, int64_t count, const float *slopes, int64_t tries, int64_t cells,
                    int32_t *restrict rows, int32_t *restrict piles, int64_t *restrict sharpness) {
    const float last = (float)(cells - 1);
    for (int64_t n = 0; n < tries; n++) {
        memset(piles, 0, cells * sizeof *piles);
        for (int64_t point = 0; point < count; point++) {
            const float row = y[point] - slopes[n] * x[point];
            rows[point] = (int32_t)MIN(MAX(row, 0), last);
        }
        for (int64_t point = 0; point < count; point++) piles[rows[point]]++;
        int64_t sum = 0;
        for (int64_t cell = 0; cell < cells; cell++) sum += (int64_t)piles[cell] * piles[cell];
        sharpness[n] = sum;
    }
}
