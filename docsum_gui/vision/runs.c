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

INLINE void widen(Box *restrict box, Run run, const double *restrict m, bool is_affine) {
    const Pair along = {m[0], m[3]}, row = (Pair){m[1], m[4]} * run.row + (Pair){m[2], m[5]};
    Pair first = along * run.start + row, last = along * (run.stop - 1) + row, *corners = (Pair *)box;
    if (!is_affine) {
        first /= m[6] * run.start + m[7] * run.row + m[8];
        last /= m[6] * (run.stop - 1) + m[7] * run.row + m[8];
    }
    corners[0] = __builtin_elementwise_min(corners[0], __builtin_elementwise_min(first, last));
    corners[1] = __builtin_elementwise_max(corners[1], __builtin_elementwise_max(first, last));
}

/* The box round the first and last pixels of each label's runs, under the 3 x 3 matrix `m`. */
KERNEL void bound_runs(const Run *runs, const int64_t *label, int64_t count, const double *restrict m,
                       Box *restrict boxes, int64_t labels) {
    const double far = __builtin_inf();
    for (int64_t n = 0; n < labels; n++) boxes[n] = (Box){far, far, -far, -far};
    if (m[6] == 0 && m[7] == 0 && m[8] == 1)
        for (int64_t run = 0; run < count; run++) widen(boxes + label[run], runs[run], m, true);
    else
        for (int64_t run = 0; run < count; run++) widen(boxes + label[run], runs[run], m, false);
}
