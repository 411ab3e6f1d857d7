/* The inner loops of vision. kernels.py checks every size before it calls one, and holds a NumPy twin of each. */

#include <stdint.h>
#include <string.h>

#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif

typedef struct {
    int32_t row, start, stop;
} Run;

/* The first place from `x` on where the row of 0s and 1s holds `value`. The row has a sentinel of each at its end. */
static int32_t next(const uint8_t *row, int32_t x, int value) {
    const uint64_t other = value ? 0 : 0x0101010101010101u;
    for (uint64_t eight; memcpy(&eight, row + x, 8), eight == other;) x += 8;
    while (row[x] != value) x++;
    return x;
}

/* The runs darker than `level`, of pixels or, if `pixel` is 2, of squares of four. `height` and `width` count those.
   `mask` has room for width + 16 bytes. Returns how many runs there are, or -1 if that is more than `room`. */
EXPORT int64_t find_runs(const uint8_t *restrict shade, int64_t stride, int64_t height, int64_t width, int64_t pixel,
                         int64_t level, uint8_t *restrict mask, Run *restrict runs, int64_t room) {
    const uint8_t darkest_paper = (uint8_t)level;
    const uint16_t darkest_four = (uint16_t)(4 * level + 1);
    int64_t count = 0;
    memset(mask + width, 1, 16);
    mask[width] = 0;
    for (int32_t y = 0; y < height; y++) {
        const uint8_t *upper = shade + y * pixel * stride;
        if (pixel == 1) {
            for (int64_t x = 0; x < width; x++) mask[x] = upper[x] > darkest_paper;
        } else {
            for (int64_t x = 0; x < width; x++) {
                uint16_t above, below;
                memcpy(&above, upper + 2 * x, 2);
                memcpy(&below, upper + stride + 2 * x, 2);
                mask[x] = (uint16_t)((above & 255) + (above >> 8) + (below & 255) + (below >> 8)) > darkest_four;
            }
        }
        for (int32_t x = 0, start; (start = next(mask, x, 1)) < width;) {
            if (count == room) return -1;
            x = next(mask, start, 0);
            runs[count++] = (Run){y, start, x};
        }
    }
    return count;
}

static int32_t root_of(int32_t *parent, int32_t run) {
    while (parent[run] != run) run = parent[run] = parent[parent[run]];
    return run;
}

/* Label the runs' 8-connected components from 0, in order of appearance, by union-find. */
EXPORT void label_runs(const Run *runs, int64_t count, int32_t *label) {
    for (int32_t run = 0, first = 0; run < count; run++) {
        const Run own = runs[run];
        label[run] = run;
        while (first < run && (runs[first].row < own.row - 1 || (runs[first].row < own.row && runs[first].stop < own.start)))
            first++;
        for (int32_t above = first; above < run && runs[above].row < own.row && runs[above].start <= own.stop; above++) {
            const int32_t one = root_of(label, above), other = root_of(label, run);
            label[one > other ? one : other] = one > other ? other : one;
        }
    }
    /* A parent comes before its children, so it has its label by the time that they ask for it. */
    for (int32_t run = 0, labels = 0; run < count; run++) label[run] = label[run] == run ? labels++ : label[label[run]];
}

/* Widen each label's box (x0, y0, x1, y1) to hold the first and last pixel of its runs, under the 3 x 3 matrix `m`. */
EXPORT void bound_runs(const Run *runs, const int32_t *label, int64_t count, const double *m, double *boxes) {
    const int is_affine = m[6] == 0 && m[7] == 0 && m[8] == 1;
    for (int64_t run = 0; run < count; run++) {
        double *box = boxes + 4 * (int64_t)label[run];
        for (int end = 0; end < 2; end++) {
            const double column = end ? runs[run].stop - 1 : runs[run].start, row = runs[run].row;
            const double near = is_affine ? 1 : 1 / (m[6] * column + m[7] * row + m[8]);
            const double x = (m[0] * column + m[1] * row + m[2]) * near, y = (m[3] * column + m[4] * row + m[5]) * near;
            box[0] = x < box[0] ? x : box[0];
            box[1] = y < box[1] ? y : box[1];
            box[2] = x > box[2] ? x : box[2];
            box[3] = y > box[3] ? y : box[3];
        }
    }
}

/* From each cell of `starts`, go up and down a grid until it is `blocked`, for at most `reach` rows, and count the
   `ends` on the way. A channel with at least `least` is added to `channels`. */
EXPORT void trace_channels(const int64_t *starts, int64_t count, int64_t width, int64_t reach, int64_t least,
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
