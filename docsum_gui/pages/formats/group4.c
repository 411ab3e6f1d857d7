#include "kernel.h"

enum { PEEK = 13 }; /* bits; the longest code of a run */

typedef struct {
    const uint8_t *data; /* followed by eight bytes of padding */
    int64_t at, end;     /* in bits */
} Reader;

/* At least the next 57 bits, the first in the highest. Past the end they are 0, which is no code. */
INLINE uint64_t peek(const Reader *in) {
    uint64_t bits;
    memcpy(&bits, in->data + (MIN(in->at, in->end) >> 3), 8);
    return __builtin_bswap64(bits) << (in->at & 7);
}

/* The length of a run, or more than `most` if its codes are bad. `codes` holds 16 × pixels + the code's own length. */
INLINE int32_t read_run(Reader *in, const uint16_t *codes, int32_t most) {
    for (int32_t run = 0; run <= most;) {
        const uint16_t code = codes[peek(in) >> (64 - PEEK)];
        if (!code) break;
        in->at += code & 15;
        run += code >> 4;
        if (code >> 4 < 64) return run;
    }
    return most + 1;
}

/* Read the places where one row changes colour, given those of the row `above`. Returns their count, or -1.
   `modes` holds 16 × mode + the code's length, the mode being 3 + a vertical offset, or 7 for horizontal, 8 for pass. */
INLINE int32_t read_row(Reader *in, const uint16_t *runs, const uint8_t *modes, int32_t width, const int32_t *above,
                        int32_t *changes) {
    int32_t count = 0, x = -1;
    for (const int32_t *next = above; x < width;) { /* the first change above, right of x, to the other colour */
        if (count > width) return -1;
        while (*next <= x) next += 2;
        uint64_t bits = peek(in);
        const int code = modes[bits >> 57], mode = code >> 4;
        if (!code) return -1;
        in->at += code & 15;
        if (mode < 7) {
            const int32_t change = *next + mode - 3;
            if (change < MAX(x, 0) || change > width) return -1;
            changes[count++] = x = change;
            next += next > above && next[-1] > x ? -1 : 1;
        } else if (mode == 7) {
            x = MAX(x, 0);
            for (int twice = 0; twice < 2; twice++) {
                x += read_run(in, runs + ((count & 1) << PEEK), width);
                if (x > width) return -1;
                changes[count++] = x;
            }
        } else {
            x = next[1];
        }
    }
    return count;
}

/* Decode Group 4 (ITU-T T.6) into a white bitmap. `lists` has room for twice width + 8 changes.
   Returns how many rows were flawless. */
KERNEL int64_t decode_group4(const uint8_t *data, int64_t bytes, const uint16_t *runs, const uint8_t *modes,
                             int64_t height, int64_t width, int32_t *lists, uint64_t *words) {
    Reader in = {data, 0, 8 * bytes};
    int32_t *above = lists, *changes = lists + width + 8, count = 0;
    for (int64_t y = 0; y < height; y++, words += width / 64 + 1) {
        for (int end = 0; end < 4; end++) above[count + end] = (int32_t)width;
        count = read_row(&in, runs, modes, (int32_t)width, above, changes);
        if (count < 0 || in.at > in.end) return y;
        for (int32_t n = 0; n < count; n++) words[changes[n] >> 6] ^= ~0ull << (changes[n] & 63);
        uint64_t black = 0; /* whether the word before ended so */
        for (int64_t word = 0; word <= width / 64; word++) black = (uint64_t)((int64_t)(words[word] ^= black) >> 63);
        words[width / 64] &= ~(~0ull << (width & 63));
        int32_t *spare = above;
        above = changes, changes = spare;
    }
    return height;
}
