#include "kernel.h"

/* Take the marks in `order`, from left to right, and try each with the last `look` in each of its bands. `recent`, all
   -1, holds those. `nearest`, all -1 too, gets each mark's neighbour on its right and on its left. */
KERNEL void find_neighbours(const Box *boxes, const int64_t *order, const int64_t *bands, int64_t count, int64_t look,
                            double stagger, double ratio, int64_t *recent, int64_t *nearest) {
    int64_t *after = nearest, *before = nearest + count;
    for (int64_t n = 0; n < count; n++) {
        const int64_t right = order[n];
        const Box own = boxes[right];
        for (int64_t band = bands[right]; band <= bands[count + right]; band++) {
            int64_t *last = recent + band * look;
            for (int64_t back = look - 1; back >= 0; back--) {
                const int64_t left = last[back];
                last[back] = back ? last[back - 1] : right;
                if (left < 0) continue;
                const Box other = boxes[left];
                const double shorter = MIN(own.y1 - own.y0, other.y1 - other.y0), taller = MAX(own.y1 - own.y0, other.y1 - other.y0);
                const double apart = __builtin_fabs((own.y0 + own.y1) / 2 - (other.y0 + other.y1) / 2);
                if (!(apart < stagger * shorter && taller < ratio * shorter)) continue;
                if (after[left] < 0) after[left] = right;
                const int64_t rival = before[right];
                if (rival < 0 || other.x1 > boxes[rival].x1 || (other.x1 == boxes[rival].x1 && left > rival)) before[right] = left;
            }
        }
    }
}
