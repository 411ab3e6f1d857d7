#include "kernel.h"

INLINE uint8_t bit_at(const uint8_t *row, int64_t x) { return row[x >> 3] >> (x & 7) & 1; }

/* The mean of each square of four bits. `height` and `width` count the squares. */
KERNEL void halve_bits(const uint8_t *bits, int64_t stride, int64_t height, int64_t width, uint8_t *restrict pixels) {
    uint32_t pairs[256]; /* the ones in each of a byte's four pairs of bits */
    for (int byte = 0; byte < 256; byte++) {
        const uint32_t ones = (byte & 0x55) + (byte >> 1 & 0x55);
        pairs[byte] = (ones | ones << 6 | ones << 12 | ones << 18) & 0x03030303;
    }
    for (int64_t y = 0; y < height; y++, bits += 2 * stride, pixels += width) {
        for (int64_t byte = 0; 4 * byte < width; byte++) {
            const uint32_t ones = pairs[bits[byte]] + pairs[bits[stride + byte]];
            if (4 * byte + 4 <= width) memcpy(pixels + 4 * byte, &ones, 4);
            else memcpy(pixels + 4 * byte, &ones, width % 4);
        }
        for (int64_t x = 0; x < width; x++) pixels[x] = (uint8_t)((255 * pixels[x] + 2) >> 2);
    }
}

KERNEL void subsample(const uint8_t *shade, int64_t stride, int64_t packed, const int64_t *rows, int64_t height,
                      const int64_t *columns, int64_t width, uint8_t *restrict pixels) {
    for (int64_t y = 0; y < height; y++, pixels += width) {
        const uint8_t *row = shade + rows[y] * stride;
        uint8_t any = 0;
        for (int64_t byte = 0; packed && byte < stride; byte++) any |= row[byte];
        if (packed && !any) memset(pixels, 0, width);
        else if (packed) for (int64_t x = 0; x < width; x++) pixels[x] = -bit_at(row, columns[x]);
        else for (int64_t x = 0; x < width; x++) pixels[x] = row[columns[x]];
    }
}

typedef struct {
    const uint8_t *image;
    int64_t stride, packed, rows, columns, level, step;
} Samples;

INLINE bool is_dark(const Samples *grid, int64_t y, int64_t x) {
    if (y < 0 || y >= grid->rows || x < 0 || x >= grid->columns) return false;
    const uint8_t *row = grid->image + y * grid->step * grid->stride;
    return grid->packed ? bit_at(row, x * grid->step) : row[x * grid->step] < grid->level;
}

/* Whether a dark block of that size holds the sample (y, x). */
INLINE bool in_block(const Samples *grid, int64_t y, int64_t x, int64_t height, int64_t width) {
    int64_t first = x, last = x;
    while (first > x - width + 1 && is_dark(grid, y, first - 1)) first--;
    while (last < x + width - 1 && is_dark(grid, y, last + 1)) last++;
    for (int64_t left = first; left + width <= last + 1; left++) {
        int64_t rows = 1;
        for (int way = -1; way <= 1; way += 2)
            for (int64_t row = y + way; rows < height; row += way, rows++) {
                int64_t column = left;
                while (column < left + width && is_dark(grid, row, column)) column++;
                if (column < left + width) break;
            }
        if (rows == height) return true;
    }
    return false;
}

/* Every block holds one of the samples that are `across` apart, so only those are tried. */
KERNEL void find_blocks(const uint8_t *image, int64_t stride, int64_t packed, int64_t rows, int64_t columns,
                        int64_t level, int64_t step, int64_t along, int64_t across, bool *found) {
    const Samples grid = {image, stride, packed, rows, columns, level, step};
    for (int64_t y = 0; y < rows; y += across)
        for (int64_t x = 0; x < columns; x += across)
            *found++ = is_dark(&grid, y, x) && (in_block(&grid, y, x, across, along) || in_block(&grid, y, x, along, across));
}
