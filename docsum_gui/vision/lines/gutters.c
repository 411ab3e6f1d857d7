#include "kernel.h"

/* From each cell of `starts`, go up and down a grid until it is `blocked`, for at most `reach` rows, and count the
   `ends` on the way. A channel with at least `least` is added to `channels`. */
KERNEL void trace_channels(const int64_t *starts, int64_t count, int64_t width, int64_t reach, int64_t least,
                           const uint8_t *blocked, const uint8_t *ends, int16_t *channels, int64_t *support) {
    for (int64_t n = 0; n < count; n++) {
        int64_t top = starts[n], bottom = top, found = 1;
        for (int64_t step = 0; step < reach && !blocked[top - width]; step++) found += ends[top -= width];
        for (int64_t step = 0; step < reach && !blocked[bottom + width]; step++) found += ends[bottom += width];
        support[n] = found;
        if (found >= least)
            for (int64_t cell = top; cell <= bottom; cell += width) channels[cell]++;
    }
}

/* The sum of the cells after each of `firsts`, up to its `lasts`. */
KERNEL void sum_cells(const int16_t *grid, const int64_t *firsts, const int64_t *lasts, int64_t count, int64_t *sums) {
    for (int64_t n = 0; n < count; n++) {
        int64_t sum = 0;
        for (int64_t cell = firsts[n] + 1; cell <= lasts[n]; cell++) sum += grid[cell];
        sums[n] = sum;
    }
}
