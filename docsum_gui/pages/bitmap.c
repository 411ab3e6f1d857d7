#include "kernel.h"

KERNEL void pack_bits(const uint8_t *pixels, int64_t height, int64_t width, uint32_t *words) {
    for (int64_t y = 0; y < height; y++, words += 2 * (width / 64 + 1), pixels += width) {
        for (int64_t x = 0; x + 32 <= width; x += 32) words[x / 32] = bits_above(pixels + x, 127);
        for (int64_t x = width & ~31; x < width; x++) words[x / 32] |= (uint32_t)(pixels[x] >> 7) << x % 32;
    }
}

/* A byte to a bit: `white` for a 0, and its complement for a 1. */
KERNEL void unpack_bits(const uint32_t *words, int64_t height, int64_t width, int64_t white, uint8_t *pixels) {
    for (int64_t y = 0; y < height; y++, words += 2 * (width / 64 + 1), pixels += width) {
        for (int64_t x = 0; x + 32 <= width; x += 32) {
            const Bools32 bits = __builtin_bit_cast(Bools32, words[x / 32]);
            const Bytes32 bytes = (Bytes32)(__builtin_convertvector(bits, Bytes32) != 0) ^ (uint8_t)white;
            memcpy(pixels + x, &bytes, 32);
        }
        for (int64_t x = width & ~31; x < width; x++) pixels[x] = (uint8_t)(-(words[x / 32] >> x % 32 & 1) ^ white);
    }
}

/* In squares of 64 bits, each by swapping its opposite quarters, then those of the quarters, and so on. */
KERNEL void transpose_bits(const uint64_t *words, int64_t height, int64_t width, uint64_t *result) {
    const int64_t across = width / 64 + 1, down = height / 64 + 1;
    for (int64_t top = 0; top < height; top += 64)
        for (int64_t left = 0; left < width; left += 64) {
            uint64_t square[64] = {0}, mask = 0xffffffff;
            for (int64_t y = 0; y < MIN(64, height - top); y++) square[y] = words[(top + y) * across + left / 64];
#pragma unroll
            for (int half = 32; half; half >>= 1, mask ^= mask << half)
                for (int first = 0; first < 64; first += 2 * half)
                    for (int y = first; y < first + half; y++) {
                        const uint64_t swap = (square[y] >> half ^ square[y + half]) & mask;
                        square[y] ^= swap << half;
                        square[y + half] ^= swap;
                    }
            for (int64_t x = 0; x < MIN(64, width - left); x++) result[(left + x) * down + top / 64] = square[x];
        }
}
