//! The few passes that the compiler does not vectorise well, in AVX2 and AVX-512 intrinsics.
//!
//! Each has a portable twin beside its caller, which the tests hold it to. Every length here is a
//! multiple of the granule.

use std::arch::x86_64::*;

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};

use super::lookup::ByteTable;
use super::positions::{POSITIONS, RANKS};

#[inline(always)]
fn load(bytes: &[i8; 64]) -> __m512i {
    cast(*bytes)
}

#[inline(always)]
fn store(bytes: &mut [i8; 64], vector: __m512i) {
    *bytes = cast(vector);
}

/// The counts of `N` values from `first` on, in 16 bits each.
#[target_feature(enable = "avx512f,avx512bw")]
pub fn count_equal_512<const N: usize>(bytes: &[[i8; 256]], first: i8) -> [u16; N] {
    let values: [_; N] =
        std::array::from_fn(|offset| _mm512_set1_epi8(first.wrapping_add(offset as i8)));
    let (zero, one) = (_mm512_setzero_si512(), _mm512_set1_epi8(1));
    // Two sums of each keep the additions independent.
    let mut sums = [[zero; N]; 2];
    for rows in cast_slice::<_, [[i8; 64]; 2]>(bytes) {
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum =
                    _mm512_mask_add_epi8(*sum, _mm512_cmpeq_epi8_mask(load(row), value), *sum, one);
            }
        }
    }
    let all = (0..N).rev().fold(zero, |all, value| {
        let sum = _mm512_sad_epu8(_mm512_add_epi8(sums[0][value], sums[1][value]), zero);
        _mm512_or_si512(_mm512_slli_epi64::<16>(all), sum)
    });
    let all = _mm512_reduce_add_epi64(all);
    std::array::from_fn(|value| (all >> (16 * value)) as u16)
}

#[target_feature(enable = "avx2")]
pub fn count_equal_256<const N: usize>(bytes: &[[i8; 256]], first: i8) -> [u16; N] {
    let values: [_; N] =
        std::array::from_fn(|offset| _mm256_set1_epi8(first.wrapping_add(offset as i8)));
    let zero = _mm256_setzero_si256();
    let mut sums = [[zero; N]; 2];
    for rows in cast_slice::<_, [[i8; 32]; 2]>(bytes) {
        for (sums, row) in sums.iter_mut().zip(rows) {
            for (sum, value) in sums.iter_mut().zip(values) {
                *sum = _mm256_sub_epi8(*sum, _mm256_cmpeq_epi8(cast(*row), value));
            }
        }
    }
    let all = (0..N).rev().fold(zero, |all, value| {
        let sum = _mm256_sad_epu8(_mm256_add_epi8(sums[0][value], sums[1][value]), zero);
        _mm256_or_si256(_mm256_slli_epi64::<16>(all), sum)
    });
    let all: u64 = cast::<_, [u64; 4]>(all).into_iter().sum();
    std::array::from_fn(|value| (all >> (16 * value)) as u16)
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
pub fn look_up_512(table: &ByteTable, out: &mut [i8], indices: &[i8]) {
    let halves = table.by_low_bits.as_chunks().0;
    let (low, high) = (load(&halves[0]), load(&halves[1]));
    if table.len <= 64 {
        // The entries do not overlap in their low six bits, and the others are 0.
        let both = _mm512_or_si512(low, high);
        for (out, indices) in out.as_chunks_mut().0.iter_mut().zip(indices.as_chunks().0) {
            store(out, _mm512_permutexvar_epi8(load(indices), both));
        }
        return;
    }
    for (out, indices) in out.as_chunks_mut().0.iter_mut().zip(indices.as_chunks().0) {
        store(out, _mm512_permutex2var_epi8(low, load(indices), high));
    }
}

#[target_feature(enable = "avx2")]
pub fn look_up_256(table: &ByteTable, out: &mut [i8], indices: &[i8]) {
    let parts = &table.in_order.as_chunks::<16>().0[..table.len.div_ceil(16)];
    let first = _mm256_set1_epi8(table.first);
    for (out, indices) in out.as_chunks_mut::<128>().0.iter_mut().zip(indices.as_chunks::<128>().0)
    {
        let mut offsets =
            cast::<_, [__m256i; 4]>(*indices).map(|indices| _mm256_sub_epi8(indices, first));
        let mut values = [_mm256_setzero_si256(); 4];
        for part in parts {
            let part = _mm256_broadcastsi128_si256(cast(*part));
            for (value, offset) in values.iter_mut().zip(&mut offsets) {
                // An offset past 15 gets its top bit set, for which the shuffle gives 0.
                *value = _mm256_or_si256(
                    *value,
                    _mm256_shuffle_epi8(part, _mm256_adds_epu8(*offset, _mm256_set1_epi8(0x70))),
                );
                *offset = _mm256_sub_epi8(*offset, _mm256_set1_epi8(16));
            }
        }
        *out = cast(values);
    }
}

#[target_feature(enable = "avx512f,avx512bw,popcnt")]
pub fn to_bits_512(a: &[i8], b: &[i8], bits: &mut [u64]) -> usize {
    let mut count = 0;
    for ((word, a), b) in bits.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0) {
        *word = _mm512_test_epi8_mask(load(a), load(b));
        count += word.count_ones() as usize;
    }
    count
}

#[target_feature(enable = "avx2,popcnt")]
pub fn to_bits_256(a: &[i8], b: &[i8], bits: &mut [u64]) -> usize {
    let ([a, b], mut count) = ([a, b].map(|mask| mask.as_chunks::<32>().0), 0);
    for ((word, a), b) in cast_slice_mut::<_, u32>(bits).iter_mut().zip(a).zip(b) {
        let both = _mm256_and_si256(cast(*a), cast(*b));
        *word = _mm256_movemask_epi8(_mm256_slli_epi16::<7>(both)) as u32;
        count += word.count_ones() as usize;
    }
    count
}

/// Each vector of `T` as its part of a word of bits.
#[inline(always)]
fn parts<T>(word: u64) -> impl Iterator<Item = u64> {
    let lanes = 64 / size_of::<T>();
    (0..size_of::<T>()).map(move |part| (word >> (part * lanes)) & (u64::MAX >> (64 - lanes)))
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,popcnt")]
pub fn compress_512<T: Pod>(bits: &[u64], whole: &[T], packed: &mut [T]) {
    let (packed, mut end) = (cast_slice_mut::<_, i8>(packed), 0);
    for (word, vectors) in bits.iter().zip(cast_slice(whole).chunks_exact(size_of::<T>())) {
        for (bits, vector) in parts::<T>(*word).zip(vectors) {
            let vector = load(vector);
            let chosen = match size_of::<T>() {
                1 => _mm512_mask_compress_epi8(vector, bits, vector),
                2 => _mm512_mask_compress_epi16(vector, bits as u32, vector),
                4 => _mm512_mask_compress_epi32(vector, bits as u16, vector),
                _ => _mm512_mask_compress_epi64(vector, bits as u8, vector),
            };
            store(packed[end..].first_chunk_mut().expect("it has slack"), chosen);
            end += bits.count_ones() as usize * size_of::<T>();
        }
    }
}

#[target_feature(enable = "avx512f,avx512bw,avx512vbmi2,popcnt")]
pub fn expand_512<T: Pod>(bits: &[u64], packed: &[T], whole: &mut [T]) {
    let (packed, mut end) = (cast_slice::<_, i8>(packed), 0);
    for (word, vectors) in bits.iter().zip(cast_slice_mut(whole).chunks_exact_mut(size_of::<T>())) {
        for (bits, vector) in parts::<T>(*word).zip(vectors) {
            let (old, new) =
                (load(vector), load(packed[end..].first_chunk().expect("it has slack")));
            let merged = match size_of::<T>() {
                1 => _mm512_mask_expand_epi8(old, bits, new),
                2 => _mm512_mask_expand_epi16(old, bits as u32, new),
                4 => _mm512_mask_expand_epi32(old, bits as u16, new),
                _ => _mm512_mask_expand_epi64(old, bits as u8, new),
            };
            store(vector, merged);
            end += bits.count_ones() as usize * size_of::<T>();
        }
    }
}

/// The lanes of `new` in this order, and that of `old` where the order has its top bit set.
#[inline]
#[target_feature(enable = "avx2")]
fn shuffled<T: Pod>(new: &[T; 8], order: [u8; 8], old: Option<&[T; 8]>) -> [T; 8] {
    let half = |bytes: u64| _mm_cvtsi64_si128(bytes as i64);
    let control = half(cast(order));
    match size_of::<T>() {
        1 => {
            let moved = _mm_shuffle_epi8(half(cast(*new)), control);
            cast(_mm_cvtsi128_si64(
                old.map_or(moved, |old| _mm_blendv_epi8(moved, half(cast(*old)), control)),
            ))
        }
        2 => {
            let twice = _mm_unpacklo_epi8(control, control);
            let bytes = _mm_or_si128(_mm_add_epi8(twice, twice), _mm_set1_epi16(0x0100));
            let moved = _mm_shuffle_epi8(cast(*new), bytes);
            cast(old.map_or(moved, |old| _mm_blendv_epi8(moved, cast(*old), twice)))
        }
        4 => {
            let control = _mm256_cvtepi8_epi32(control);
            let moved = _mm256_permutevar8x32_epi32(cast(*new), control);
            cast(old.map_or(moved, |old| _mm256_blendv_epi8(moved, cast(*old), control)))
        }
        _ => std::array::from_fn(|lane| {
            *old.map(|old| &old[lane])
                .filter(|_| order[lane] > 7)
                .unwrap_or(&new[usize::from(order[lane] % 8)])
        }),
    }
}

#[target_feature(enable = "avx2,popcnt")]
pub fn compress_256<T: Pod>(bits: &[u64], whole: &[T], packed: &mut [T]) {
    let mut end = 0;
    for (byte, lanes) in cast_slice::<_, u8>(bits).iter().zip(whole.as_chunks().0) {
        packed[end..end + 8].copy_from_slice(&shuffled(lanes, POSITIONS[usize::from(*byte)], None));
        end += byte.count_ones() as usize;
    }
}

#[target_feature(enable = "avx2,popcnt")]
pub fn expand_256<T: Pod>(bits: &[u64], packed: &[T], whole: &mut [T]) {
    let mut end = 0;
    for (byte, lanes) in cast_slice::<_, u8>(bits).iter().zip(whole.as_chunks_mut().0) {
        let new = packed[end..end + 8].as_array().expect("it has eight");
        *lanes = shuffled(new, RANKS[usize::from(*byte)], Some(lanes));
        end += byte.count_ones() as usize;
    }
}
