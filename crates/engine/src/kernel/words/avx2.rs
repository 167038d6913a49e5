//! The operations on words in AVX2.

use std::arch::x86_64::{
    __m128i, __m256i as Vector, _mm_movemask_epi8, _mm_packs_epi16, _mm256_add_epi8 as add_bytes,
    _mm256_add_epi16 as add, _mm256_and_si256 as and, _mm256_cmpeq_epi16,
    _mm256_mullo_epi16 as low, _mm256_or_si256 as or, _mm256_setzero_si256,
    _mm256_subs_epu16 as excess,
};

passes!(#[target_feature(enable = "avx2,bmi1")]);
high_halves!("avx2", "vpmulhuw {a}, {a}, {b}", ymm_reg);

#[inline]
#[target_feature(enable = "avx2")]
fn nonzero(words: Vector) -> u16 {
    let [first, second]: [__m128i; 2] = cast(_mm256_cmpeq_epi16(words, _mm256_setzero_si256()));
    !_mm_movemask_epi8(_mm_packs_epi16(first, second)) as u16
}
