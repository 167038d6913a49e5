//! Look-ups in small tables of bytes, by shuffles where the instruction set has them.

use super::InstructionSet;
use super::column::Lane;
use super::isa::Level;

/// A table of bytes, repeated so that the low seven bits of an index select from it.
#[derive(Debug)]
pub struct ByteTable {
    by_low_bits: [i8; 128],
    /// From its first index on, which suits shuffles of 16 bytes.
    in_order: [i8; 128],
    first: i8,
    len: usize,
}

impl ByteTable {
    pub const MOST: usize = 128;

    pub fn new(first: i64, values: &[i64]) -> Self {
        let mut table = Self {
            by_low_bits: [0; 128],
            in_order: [0; 128],
            first: first as i8,
            len: values.len(),
        };
        for (offset, &value) in values.iter().enumerate() {
            table.by_low_bits[(first as usize).wrapping_add(offset) % 128] = value as i8;
            table.in_order[offset] = value as i8;
        }
        table
    }

    /// An index outside the table gives 0 or one of its values.
    pub fn apply(&self, set: InstructionSet, out: &mut [i8], indices: &[i8]) {
        match set.level() {
            // SAFETY: an `InstructionSet` of this level exists only if its features were detected.
            #[cfg(target_arch = "x86_64")]
            Level::Avx512 => unsafe { x86::permute(self, out, indices) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Level::Avx2 => unsafe { x86::shuffle(self, out, indices) },
            _ => out
                .iter_mut()
                .zip(indices)
                .for_each(|(out, index)| *out = self.by_low_bits[*index as usize % 128]),
        }
    }
}

/// Any other table. An index outside it gives 0.
pub fn gather<T: Lane>(out: &mut [T], indices: &[i32], first: i64, values: &[i64]) {
    for (out, index) in out.iter_mut().zip(indices) {
        let offset = index.wrapping_sub(first as i32) as u32;
        *out = T::wrap(values.get(offset as usize).copied().unwrap_or(0));
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::ByteTable;

    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    pub fn permute(table: &ByteTable, out: &mut [i8], indices: &[i8]) {
        // SAFETY: both types are 128 bytes, and any bits are valid for either.
        let [low, high] =
            unsafe { std::mem::transmute::<[i8; 128], [__m512i; 2]>(table.by_low_bits) };
        for (out, indices) in
            out.as_chunks_mut::<64>().0.iter_mut().zip(indices.as_chunks::<64>().0)
        {
            // SAFETY: each chunk holds the 64 bytes that are read or written, unaligned.
            unsafe {
                let values =
                    _mm512_permutex2var_epi8(low, _mm512_loadu_epi8(indices.as_ptr()), high);
                _mm512_storeu_epi8(out.as_mut_ptr(), values);
            }
        }
    }

    #[target_feature(enable = "avx2")]
    pub fn shuffle(table: &ByteTable, out: &mut [i8], indices: &[i8]) {
        for (number, part) in
            table.in_order.as_chunks::<16>().0[..table.len.div_ceil(16)].iter().enumerate()
        {
            let part = _mm256_broadcastsi128_si256(cast(*part));
            let start = _mm256_set1_epi8(table.first.wrapping_add(16 * number as i8));
            let earlier = _mm256_set1_epi8(if number == 0 { 0 } else { -1 });
            for (out, indices) in
                out.as_chunks_mut::<32>().0.iter_mut().zip(indices.as_chunks::<32>().0)
            {
                // An offset past 15 gets its top bit set, for which the shuffle gives 0.
                let offsets = _mm256_adds_epu8(
                    _mm256_sub_epi8(cast(*indices), start),
                    _mm256_set1_epi8(0x70),
                );
                *out = cast(_mm256_or_si256(
                    _mm256_and_si256(cast(*out), earlier),
                    _mm256_shuffle_epi8(part, offsets),
                ));
            }
        }
    }
}
