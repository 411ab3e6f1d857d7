#include "kernel.h"
#ifdef __AVX2__
#include <immintrin.h>
#endif

typedef int32_t Lanes __attribute__((ext_vector_type(8)));
typedef uint16_t Halves __attribute__((ext_vector_type(16))); /* a lane's upper pixel, and its lower */
typedef bool Bools8 __attribute__((ext_vector_type(8)));
typedef uint8_t Bytes8 __attribute__((ext_vector_type(8)));

enum { TERMS = 5, ONE = 1 << 16 };

typedef struct {
    double left, pitch, unit, middle, curve[TERMS];
} Line;

typedef struct {
    const uint8_t *bytes;
    int32_t stride, height, width;
} Shade;

/* A point of the leaf in the shade, in 65,536ths of a pixel from the middle of the first. Far ones are drawn in. */
INLINE void locate(const double *m, double x, double y, int32_t *u, int32_t *v) {
    const double near = 1 / (m[6] * x + m[7] * y + m[8]);
    const double across = (m[0] * x + m[1] * y + m[2]) * near - 0.5, down = (m[3] * x + m[4] * y + m[5]) * near - 0.5;
    *u = (int32_t)(MIN(MAX(across, -300), 32400) * ONE);
    *v = (int32_t)(MIN(MAX(down, -300), 32400) * ONE);
}

/* The four bytes at each offset. */
INLINE void gather(const uint8_t *bytes, const Lanes *offsets, Lanes *found) {
#ifdef __AVX2__
    *found = (Lanes)_mm256_i32gather_epi32((const int *)bytes, (__m256i)*offsets, 1);
#else
    for (int lane = 0; lane < 8; lane++) {
        int32_t four;
        memcpy(&four, bytes + (*offsets)[lane], 4);
        (*found)[lane] = four;
    }
#endif
}

/* Interpolate eight rows of each column bilinearly: from its `first`, at (x, y) and on by (dx, dy). Four bytes are read
   at once, so the last row of the shade is left out. If they are packed bits, they serve for several columns. */
INLINE void read_rows(Shade shade, bool packed, const int32_t *x, const int32_t *y, const int32_t *dx, const int32_t *dy,
                      int count, int first, int64_t rows, uint8_t *restrict pixels) {
    const Lanes steps = first + (Lanes){0, 1, 2, 3, 4, 5, 6, 7};
    Lanes known = -1, upper = 0, lower = 0;
    for (int n = 0; n < count; n++, pixels += rows) {
        const Lanes xs = x[n] + steps * dx[n], ys = y[n] + steps * dy[n], u = xs >> 16, v = ys >> 16;
        const Lanes inside = ((u | v | (shade.width - 2 - u) | (shade.height - 3 - v)) >> 31) ^ -1;
        const Lanes places = (ys & -ONE) | (xs >> 20 & 0xffff) | ~inside;
        if (!packed || __builtin_bit_cast(uint8_t, __builtin_convertvector(places != known, Bools8))) {
            const Lanes offsets = (v * shade.stride + (packed ? u >> 4 << 1 : u)) & inside;
            known = places;
            gather(shade.bytes, &offsets, &upper);
            gather(shade.bytes + shade.stride, &offsets, &lower);
        }
        const Lanes shift = packed ? u & 15 : 0;
        const Halves pairs = (Halves)(((upper >> shift & 0xffff) | lower >> shift << 16) & inside);
        const Halves left = packed ? (pairs & 1) * 255 : pairs & 255, right = packed ? (pairs >> 1 & 1) * 255 : pairs >> 8;
        const Lanes across = xs >> 8 & 255, down = ys >> 8 & 255;
        const Halves share = (Halves)(across | across << 16), level = (left * (256 - share) + right * share + 128) >> 8;
        const Lanes weighed = (Lanes)(level * (Halves)((256 - down) | down << 16));
        const Bytes8 bytes = __builtin_convertvector(((weighed & 0xffff) + (weighed >> 16 & 0xffff) + 128) >> 8, Bytes8);
        memcpy(pixels + first, &bytes, 8);
    }
}

INLINE void read_all(Shade shade, bool packed, const double *m, const Line *lines, const int64_t *columns,
                     int64_t count, double top, int64_t rows, uint8_t *pixels) {
    enum { BATCH = 64 };
    for (const Line *line = lines; line < lines + count; line++)
        for (int64_t done = 0, total = columns[line - lines]; done < total; done += BATCH) {
            int32_t u[BATCH], v[BATCH], du[BATCH], dv[BATCH];
            const int batch = (int)MIN(BATCH, total - done);
            for (int n = 0; n < batch; n++) {
                const double x = line->left + ((int)done + n + 0.5) * line->pitch;
                double y = 0;
                for (int term = TERMS - 1; term >= 0; term--) y = y * (x - line->middle) + line->curve[term];
                y -= top * line->unit;
                locate(m, x, y, u + n, v + n);
                locate(m, x, y + 32 * line->unit, du + n, dv + n);
                du[n] = (du[n] - u[n]) >> 5, dv[n] = (dv[n] - v[n]) >> 5;
            }
            for (int first = 0; first < rows; first += 8)
                read_rows(shade, packed, u, v, du, dv, batch, (int)MIN(first, rows - 8), rows, pixels);
            pixels += batch * rows;
        }
}

/* Read so many `columns` along each line, each of `rows` from `top` above its baseline. `m` leads from the leaf to the
   shade. There are at least eight rows. */
KERNEL void read_lines(const uint8_t *bytes, int64_t stride, int64_t packed, int64_t height, int64_t width,
                       const double *m, const Line *lines, const int64_t *columns, int64_t count, double top,
                       int64_t rows, uint8_t *pixels) {
    const Shade shade = {bytes, (int32_t)stride, (int32_t)height, (int32_t)width};
    if (packed) read_all(shade, true, m, lines, columns, count, top, rows, pixels);
    else read_all(shade, false, m, lines, columns, count, top, rows, pixels);
}
