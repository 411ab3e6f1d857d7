#include "kernel.h"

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
