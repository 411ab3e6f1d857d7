#include "kernel.h"

/* Set the cells of each box (x0, y0, x1, y1, inclusive), as far as they lie on the grid. */
KERNEL void paint_cells(const int64_t *cells, int64_t count, uint8_t *grid, int64_t height, int64_t width) {
    for (const int64_t *box = cells; box < cells + 4 * count; box += 4) {
        const int64_t left = MAX(box[0], 0), right = MIN(box[2], width - 1);
        if (left <= right)
            for (int64_t y = MAX(box[1], 0); y <= MIN(box[3], height - 1); y++) memset(grid + y * width + left, 1, right - left + 1);
    }
}

/* How many of the boxes, whose sides are given as four arrays, each probe overlaps. */
KERNEL void count_overlaps(const float *probes, int64_t count, const float *sides, int64_t boxes, int32_t *overlaps) {
    const float *x0 = sides, *y0 = x0 + boxes, *x1 = y0 + boxes, *y1 = x1 + boxes;
    for (int64_t n = 0; n < count; n++, probes += 4) {
        int32_t found = 0;
        for (int64_t box = 0; box < boxes; box++)
            found += (x0[box] < probes[2]) & (x1[box] > probes[0]) & (y0[box] < probes[3]) & (y1[box] > probes[1]);
        overlaps[n] = found;
    }
}
