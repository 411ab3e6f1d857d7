#include "kernel.h"

/* `full` times one minus the grey over the paper's, in bytes. `inverse` holds one over the paper's in a few rows, and
   each row of the page lies a `share` of the way from one of those, `above`, to the next. */
KERNEL void divide_by_paper(const uint8_t *grey, int64_t height, int64_t width, const float *inverse,
                            const int64_t *above, const float *share, double full, uint8_t *restrict shade) {
    for (int64_t y = 0; y < height; y++, grey += width, shade += width) {
        const float *upper = inverse + above[y] * width, *lower = upper + width;
        const float black = (float)full, late = share[y] * black, early = black - late;
        for (int64_t x = 0; x < width; x++) {
            const int32_t ink = (int32_t)(black - grey[x] * (upper[x] * early + lower[x] * late));
            shade[x] = (uint8_t)MIN(MAX(ink, 0), 255);
        }
    }
}
