#include "fuzzer/engine/execute/edge_scan.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

/* A count's bucket follows from its high four bits or, if those are zero, from its low four. */
static const uint8_t low_buckets[16] = {0, 1, 2, 4, 8, 8, 8, 8, 16, 16, 16, 16, 16, 16, 16, 16};
static const uint8_t high_buckets[16] = {0,   32,  64,  64,  64,  64,  64,  64,
                                         128, 128, 128, 128, 128, 128, 128, 128};

uint8_t edge_bucket(uint8_t count) {
    return count < 16 ? low_buckets[count] : high_buckets[count >> 4];
}

static EdgeHit *scan_bytes(uint8_t *counters, const uint8_t *seen, size_t begin, size_t end,
                           EdgeHit *hits) {
    for (size_t i = begin; i < end; i++) {
        uint8_t bucket = edge_bucket(counters[i]);
        if (bucket & ~seen[i]) *hits++ = (EdgeHit){i, bucket};
        counters[i] = 0;
    }
    return hits;
}

size_t edge_scan_portable(uint8_t *counters, const uint8_t *seen, size_t size, EdgeHit *hits) {
    EdgeHit *end = hits;
    size_t at = 0;
    for (uint64_t word; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, counters + at, sizeof word);
        if (word) end = scan_bytes(counters, seen, at, at + sizeof word, end);
    }
    return scan_bytes(counters, seen, at, size, end) - hits;
}

#ifdef __x86_64__

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i load(const uint8_t *block) {
    return _mm256_loadu_si256((const __m256i *)block);
}

AVX2 static inline __m256i look_up(const uint8_t table[16], __m256i indices) {
    __m256i both_halves = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
    return _mm256_shuffle_epi8(both_halves, _mm256_and_si256(indices, _mm256_set1_epi8(0x0f)));
}

/* Does not branch on whether the block is empty: in a target's hot parts that is unpredictable. */
AVX2 static inline EdgeHit *scan_block(uint8_t *counters, const uint8_t *seen, size_t at,
                                       EdgeHit *hits) {
    __m256i counts = load(counters + at);
    __m256i buckets = _mm256_max_epu8(look_up(low_buckets, counts),
                                      look_up(high_buckets, _mm256_srli_epi16(counts, 4)));
    if (__builtin_expect(!_mm256_testc_si256(load(seen + at), buckets), 0))
        return scan_bytes(counters, seen, at, at + EDGE_BLOCK, hits);
    _mm256_storeu_si256((__m256i *)(counters + at), _mm256_setzero_si256());
    return hits;
}

AVX2 static size_t scan_avx2(uint8_t *counters, const uint8_t *seen, size_t size, EdgeHit *hits) {
    enum { STRIDE = 4 * EDGE_BLOCK };
    EdgeHit *end = hits;
    size_t at = 0;
    for (; at + STRIDE <= size; at += STRIDE) {
        __m256i any = _mm256_setzero_si256();
        for (size_t block = 0; block < STRIDE; block += EDGE_BLOCK)
            any = _mm256_or_si256(any, load(counters + at + block));
        if (_mm256_testz_si256(any, any)) continue;
        for (size_t block = 0; block < STRIDE; block += EDGE_BLOCK)
            end = scan_block(counters, seen, at + block, end);
    }
    for (; at + EDGE_BLOCK <= size; at += EDGE_BLOCK) end = scan_block(counters, seen, at, end);
    return scan_bytes(counters, seen, at, size, end) - hits;
}

#endif

EdgeScan *edge_scan_fastest(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2")) return scan_avx2;
#endif
    return edge_scan_portable;
}
