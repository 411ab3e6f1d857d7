#include "kernel.h"

enum { ROWS = 28, SOFT_ROWS = ROWS / 2 };

/* Each column as a number, with a bit for each row above `level`. */
KERNEL void pack_columns(const uint8_t *pixels, int64_t count, int64_t level, uint32_t *bits) {
    uint8_t last[32] = {0}; /* 32 bytes are read for each column */
    memcpy(last, pixels + (count - 1) * ROWS, ROWS);
    for (int64_t x = 0; x < count; x++)
        bits[x] = bits_above(x < count - 1 ? pixels + x * ROWS : last, (uint8_t)level) & ((1u << ROWS) - 1);
}

INLINE uint16_t pair_at(const uint8_t *pixels, int64_t at) {
    uint16_t two;
    memcpy(&two, pixels + 2 * at, 2);
    return (two >> 9) + ((two & 255) >> 1);
}

/* The mean of each two rows, blurred by 1 2 1 along the strip. It has at least two columns, and is mirrored at its ends. */
KERNEL void soften(const uint8_t *pixels, int64_t count, uint8_t *restrict soft) {
    const int64_t last = (count - 1) * SOFT_ROWS;
    for (int64_t at = SOFT_ROWS; at < last; at++)
        soft[at] = (uint16_t)(pair_at(pixels, at - SOFT_ROWS) + 2 * pair_at(pixels, at) + pair_at(pixels, at + SOFT_ROWS) + 2) >> 2;
    for (int64_t at = 0; at < SOFT_ROWS; at++) {
        soft[at] = (pair_at(pixels, at) + pair_at(pixels, at + SOFT_ROWS) + 1) >> 1;
        soft[last + at] = (pair_at(pixels, last + at) + pair_at(pixels, last + at - SOFT_ROWS) + 1) >> 1;
    }
}

/* From each column, go `way` (1 or -1) to the first that has any of the `rows`, or just off the strip. */
KERNEL void seek_ink(const uint32_t *bits, int64_t count, int64_t rows, int64_t way, int64_t *columns, int64_t seekers) {
    for (int64_t *x = columns; x < columns + seekers; x++)
        while (*x >= 0 && *x < count && !(bits[*x] & rows)) *x += way;
}
