#include "kernel.h"

typedef double Pair __attribute__((ext_vector_type(2), aligned(8)));

typedef struct {
    int32_t row, start, stop;
} Run;

/* Pack a row of bytes, or of squares of four, into bits. `mask` has room for 64 bytes past `width`, which are 0. */
INLINE void pack_row(const uint8_t *upper, int64_t stride, int64_t width, int64_t pixel, uint8_t level,
                     uint8_t *restrict mask, uint32_t *restrict bits) {
    if (pixel == 1) memcpy(mask, upper, width);
    else
        for (int64_t x = 0; x < width; x++) {
            uint16_t above, below;
            memcpy(&above, upper + 2 * x, 2);
            memcpy(&below, upper + stride + 2 * x, 2);
            mask[x] = (uint16_t)((above & 255) + (above >> 8) + (below & 255) + (below >> 8) + 2) >> 2;
        }
    for (int64_t half = 0; half < 2 * (width / 64 + 1); half++) bits[half] = bits_above(mask + 32 * half, level);
}

/* Both bits of each pair are set where at least two of a square of four are. */
INLINE void join_rows(const uint64_t *upper, const uint64_t *lower, int64_t width, uint64_t *restrict bits) {
    for (int64_t word = 0; word <= width / 32; word++) {
        const uint64_t either = upper[word] | lower[word], both = upper[word] & lower[word];
        bits[word] = 3 * ((both | both >> 1 | (either & either >> 1)) & 0x5555555555555555);
    }
    bits[width / 32] &= ~(~0ull << 2 * (width % 32));
}

/* The runs darker than `level`, of pixels or, if `pixel` is 2, of squares of four. `height` and `width` count those.
   `runs` has room for a row more than `room`. Returns how many there are, or -1 if that is more than `room`. */
KERNEL int64_t find_runs(const uint8_t *shade, int64_t stride, int64_t packed, int64_t height, int64_t width,
                         int64_t pixel, int64_t level, uint8_t *mask, uint64_t *spare, int32_t *restrict edges,
                         Run *restrict runs, int64_t room) {
    const int doubled = packed && pixel == 2;
    int64_t count = 0;
    for (int32_t y = 0; y < height && count <= room; y++) {
        const uint8_t *row = shade + y * pixel * stride;
        const uint64_t *bits = packed && !doubled ? (const uint64_t *)row : spare;
        if (doubled) join_rows((const uint64_t *)row, (const uint64_t *)(row + stride), width, spare);
        if (!packed) pack_row(row, stride, width, pixel, (uint8_t)level, mask, (uint32_t *)spare);
        int32_t found = 0;
        uint64_t before = 0;
        for (int32_t word = 0; word <= (width << doubled) / 64; before = bits[word++] >> 63)
            for (uint64_t changes = bits[word] ^ (bits[word] << 1 | before); changes; changes &= changes - 1)
                edges[found++] = (64 * word + __builtin_ctzll(changes)) >> doubled;
        for (int32_t edge = 0; edge + 1 < found; edge += 2) runs[count++] = (Run){y, edges[edge], edges[edge + 1]};
    }
    return count <= room ? count : -1;
}

/* Label the runs' 8-connected components from 0, in order of appearance. */
KERNEL void label_runs(const Run *runs, int64_t count, int64_t *label) {
    for (int64_t run = 0, first = 0; run < count; run++) {
        const Run own = runs[run];
        label[run] = run;
        while (first < run && (runs[first].row < own.row - 1 || (runs[first].row < own.row && runs[first].stop < own.start)))
            first++;
        for (int64_t above = first; above < run && runs[above].row < own.row && runs[above].start <= own.stop; above++)
            if (above == first) label[run] = label[above];
            else unite(label, above, run);
    }
    number_sets(label, count);
}

INLINE Pair least(Pair a, Pair b) { return (Pair){MIN(a[0], b[0]), MIN(a[1], b[1])}; }
INLINE Pair most(Pair a, Pair b) { return (Pair){MAX(a[0], b[0]), MAX(a[1], b[1])}; }

/* The box round the first and last pixels of each label's runs, under the 3 x 3 matrix `m`. */
KERNEL void bound_runs(const Run *runs, const int64_t *label, int64_t count, const double *restrict m, Box *restrict boxes,
                       int64_t labels) {
    const bool is_affine = m[6] == 0 && m[7] == 0 && m[8] == 1;
    for (int64_t n = 0; n < labels; n++) boxes[n] = (Box){__builtin_inf(), __builtin_inf(), -__builtin_inf(), -__builtin_inf()};
    for (int64_t run = 0; run < count; run++) {
        const Pair columns = {runs[run].start, runs[run].stop - 1};
        const double row = runs[run].row;
        Pair x = m[0] * columns + m[1] * row + m[2], y = m[3] * columns + m[4] * row + m[5];
        if (!is_affine) {
            const Pair depth = m[6] * columns + m[7] * row + m[8];
            x /= depth, y /= depth;
        }
        const Pair first = {x[0], y[0]}, last = {x[1], y[1]}, low = least(first, last), high = most(first, last);
        Pair *box = (Pair *)(boxes + label[run]);
        box[0] = least(low, box[0]), box[1] = most(high, box[1]);
    }
}
