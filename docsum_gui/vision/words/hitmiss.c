#include "kernel.h"

INLINE uint32_t tall(uint32_t column) { return column | column << 1 | column >> 1; }

/* An image stretched to `width`, between two white columns on either side. */
INLINE void stretch(const uint32_t *image, int64_t own, int64_t width, uint32_t *restrict columns) {
    const uint64_t step = ((uint64_t)own << 32) / (uint64_t)width;
    for (int64_t x = 0; x < width; x++) columns[x] = image[(step * x + step / 2) >> 32];
    columns[-2] = columns[-1] = columns[width] = columns[width + 1] = 0;
}

/* The pixels of `ink` outside the small and the large dilation of `cover`. */
INLINE void count_outside(const uint32_t *ink, const uint32_t *cover, int64_t width, uint32_t compared, int64_t *near,
                          int64_t *far) {
    int32_t small = 0, large = 0;
    for (int64_t x = 0; x < width; x++) {
        const uint32_t three = cover[x - 1] | cover[x] | cover[x + 1], five = three | cover[x - 2] | cover[x + 2];
        small += __builtin_popcount(ink[x] & ~tall(three) & compared);
        large += __builtin_popcount(ink[x] & ~tall(tall(five)) & compared);
    }
    *near = MAX(*near, small), *far = MAX(*far, large);
}

/* `starts` and `widths` hold the first images of all pairs, then the second. `spare` has room for two images and eight
   columns. `near` and `far` begin as 0. */
KERNEL void count_outliers(const uint32_t *bits, const int64_t *starts, const int64_t *widths, int64_t count,
                           int64_t compared, uint32_t *spare, int64_t *near, int64_t *far) {
    for (int64_t pair = 0; pair < count; pair++) {
        const int64_t width = MAX(widths[pair], widths[count + pair]);
        uint32_t *one = spare + 2, *other = one + width + 4;
        stretch(bits + starts[pair], widths[pair], width, one);
        stretch(bits + starts[count + pair], widths[count + pair], width, other);
        count_outside(one, other, width, (uint32_t)compared, near + pair, far + pair);
        count_outside(other, one, width, (uint32_t)compared, near + pair, far + pair);
    }
}
