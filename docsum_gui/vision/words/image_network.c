#include "kernel.h"
#ifdef __AVX2__
#include <immintrin.h>

enum { ROWS = 6, UNITS = 16 }; /* of a tile, which fills the registers */

/* A tile's inputs as whole numbers, and a list of the pairs of them that are not 0 in all its rows: most are paper. */
INLINE int64_t quantize(const float *inputs, int64_t rows, int64_t width, int64_t pairs, float scale,
                        int16_t *restrict whole, int32_t *restrict inked) {
    memset(whole, 0, ROWS * pairs * 2 * sizeof *whole);
    for (int64_t row = 0; row < rows; row++)
        for (int64_t n = 0; n < width; n++) {
            const float value = inputs[row * width + n] * scale;
            whole[2 * row * pairs + n] = (int16_t)__builtin_rintf(MIN(MAX(value, -32767), 32767));
        }
    for (int64_t pair = 0; pair < pairs; pair++) {
        int32_t any = 0, two;
        for (int row = 0; row < ROWS; row++) memcpy(&two, whole + 2 * (row * pairs + pair), 4), any |= two;
        inked[pair] = any;
    }
    int64_t count = 0;
    for (int32_t pair = 0; pair < pairs; pair++) {
        const bool any = inked[pair];
        inked[count] = pair, count += any;
    }
    return count;
}

/* A dense layer with its ReLU. `weights` are (units / UNITS, pairs of inputs, UNITS, 2), in `steps` of each unit.
   `spare` has room for ROWS + 1 numbers to a pair. Returns whether this build has the kernel. */
KERNEL int64_t dense_layer(const float *inputs, int64_t count, int64_t width, double scale, const int16_t *weights,
                           const float *steps, const float *biases, int64_t units, int32_t *spare, float *outputs) {
    const int64_t pairs = (width + 1) / 2;
    int32_t *inked = spare + ROWS * pairs;
    for (int64_t first = 0; first < count; first += ROWS) {
        const int64_t rows = MIN(ROWS, count - first);
        const int64_t used = quantize(inputs + first * width, rows, width, pairs, (float)scale, (int16_t *)spare, inked);
        for (int64_t unit = 0; unit < units; unit += UNITS) {
            __m256i sums[ROWS][2] = {0};
            for (int64_t n = 0; n < used; n++) {
                const __m256i *own = (const __m256i *)(weights + 2 * (unit * pairs + inked[n] * UNITS));
                const __m256i low = _mm256_loadu_si256(own), high = _mm256_loadu_si256(own + 1);
#pragma unroll
                for (int row = 0; row < ROWS; row++) {
                    int32_t two;
                    memcpy(&two, spare + row * pairs + inked[n], 4);
                    sums[row][0] = _mm256_add_epi32(sums[row][0], _mm256_madd_epi16(low, _mm256_set1_epi32(two)));
                    sums[row][1] = _mm256_add_epi32(sums[row][1], _mm256_madd_epi16(high, _mm256_set1_epi32(two)));
                }
            }
            int32_t tile[ROWS][UNITS];
            memcpy(tile, sums, sizeof tile);
            for (int64_t row = 0; row < rows; row++)
                for (int64_t n = unit; n < unit + UNITS; n++) {
                    const float value = (float)tile[row][n - unit] * steps[n] + biases[n];
                    outputs[(first + row) * units + n] = MAX(value, 0);
                }
        }
    }
    return true;
}
#else
KERNEL int64_t dense_layer(void) { return false; }
#endif
