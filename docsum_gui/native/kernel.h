/* What all kernels share. They allocate nothing, and trust the sizes that their Python module has checked. */

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef _WIN32
#define KERNEL __declspec(dllexport)
#else
#define KERNEL __attribute__((visibility("default")))
#endif
#define INLINE static inline __attribute__((always_inline))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

typedef uint8_t Bytes32 __attribute__((ext_vector_type(32)));
typedef bool Bools32 __attribute__((ext_vector_type(32)));

typedef struct {
    double x0, y0, x1, y1;
} Box;

/* A bit for each of 32 bytes that is above `level`, the first in the lowest. */
INLINE uint32_t bits_above(const uint8_t *bytes, uint8_t level) {
    Bytes32 values;
    memcpy(&values, bytes, 32);
    return __builtin_bit_cast(uint32_t, __builtin_convertvector(values > level, Bools32));
}

/* Union-find, in which a parent always comes before its children. */
INLINE int64_t root_of(int64_t *parent, int64_t item) {
    while (parent[item] != item) item = parent[item] = parent[parent[item]];
    return item;
}

INLINE void unite(int64_t *parent, int64_t one, int64_t other) {
    one = root_of(parent, one), other = root_of(parent, other);
    parent[MAX(one, other)] = MIN(one, other);
}

/* Replace each parent by the number of its set, from 0 in order of appearance. */
INLINE void number_sets(int64_t *parent, int64_t count) {
    for (int64_t item = 0, sets = 0; item < count; item++)
        parent[item] = parent[item] == item ? sets++ : parent[parent[item]];
}
