//! The operations on words in SSE2.

use std::arch::x86_64::{
    __m128i as Vector, _mm_add_epi8 as add_bytes, _mm_add_epi16 as add, _mm_and_si128 as and,
    _mm_cmpeq_epi16, _mm_movemask_epi8, _mm_mullo_epi16 as low, _mm_or_si128 as or,
    _mm_packs_epi16, _mm_setzero_si128, _mm_subs_epu16 as excess,
};

passes!(#[target_feature(enable = "sse2")]);
high_halves!("sse2", "pmulhuw {a}, {b}", xmm_reg);

#[inline]
#[target_feature(enable = "sse2")]
fn nonzero(words: Vector) -> u8 {
    let zeros = _mm_cmpeq_epi16(words, _mm_setzero_si128());
    !_mm_movemask_epi8(_mm_packs_epi16(zeros, zeros)) as u8
}
