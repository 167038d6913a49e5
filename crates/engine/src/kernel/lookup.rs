//! Look-ups in small tables of bytes, by shuffles where the instruction set has them.

use bytemuck::{cast_slice, cast_slice_mut};

use super::column::{Lane, granular};
use super::isa::{InstructionSet, SimdLevel};
use crate::plan::Range;

/// Without shuffles, a table whose values change no more often than this is a sum of steps.
const MOST_STEPS: usize = 20;

/// A table of bytes, repeated so that the low seven bits of an index select from it.
#[derive(Debug)]
#[allow(dead_code, reason = "each platform needs only some of it")]
pub struct ByteTable {
    pub by_low_bits: [i8; 128],
    /// The same values from the first index on, which suits shuffles of 16 bytes.
    pub in_order: [i8; 128],
    pub first: i8,
    pub len: usize,
    /// Each offset after which the value changes, with the bits that do.
    steps: Vec<(i8, i8)>,
}

impl ByteTable {
    pub const MOST: usize = 128;

    pub fn new(first: i64, values: &[i64]) -> Self {
        let changes = values.windows(2).enumerate().filter(|(_, pair)| pair[0] != pair[1]);
        let mut table = Self {
            by_low_bits: [0; 128],
            in_order: [0; 128],
            first: first as i8,
            len: values.len(),
            steps: changes
                .map(|(offset, pair)| (offset as i8, (pair[0] ^ pair[1]) as i8))
                .collect(),
        };
        for (offset, &value) in values.iter().enumerate() {
            table.by_low_bits[(first as usize).wrapping_add(offset) % 128] = value as i8;
            table.in_order[offset] = value as i8;
        }
        table
    }
}

/// What a look-up in so many entries costs, in additions of bytes.
pub fn cost(set: InstructionSet, entries: u64) -> f32 {
    match set.level() {
        _ if entries > ByteTable::MOST as u64 => 40.0,
        SimdLevel::Avx512 => 1.2,
        SimdLevel::Baseline if cfg!(target_arch = "aarch64") => 1.0 + entries as f32 / 32.0,
        SimdLevel::Baseline if !cfg!(target_feature = "simd128") => {
            entries.min(MOST_STEPS as u64) as f32
        }
        _ => 0.5 + 0.8 * entries.div_ceil(16) as f32,
    }
}

/// Looks up bytes. An index outside the table gives 0 or one of its values.
pub fn shuffle(set: InstructionSet, table: &ByteTable, out: &mut [i8], indices: &[i8]) {
    intrinsics_or!(set, look_up_512, look_up_256, (table, out, indices), {
        look_up(table, out, indices)
    });
}

#[cfg(target_arch = "aarch64")]
fn look_up(table: &ByteTable, out: &mut [i8], indices: &[i8]) {
    use bytemuck::cast;
    use std::arch::aarch64::{vdupq_n_u8, vqtbl4q_u8, vqtbx4q_u8, vsubq_u8};

    let [low, high] = cast::<_, [[i8; 64]; 2]>(table.in_order).map(cast);
    for (out, indices) in out.as_chunks_mut::<16>().0.iter_mut().zip(indices.as_chunks::<16>().0) {
        // SAFETY: every 64-bit ARM target has NEON, and these work on registers only.
        *out = cast(unsafe {
            let offsets = vsubq_u8(cast(*indices), vdupq_n_u8(table.first as u8));
            let values = vqtbl4q_u8(low, offsets);
            if table.len > 64 {
                vqtbx4q_u8(values, high, vsubq_u8(offsets, vdupq_n_u8(64)))
            } else {
                values
            }
        });
    }
}

#[cfg(target_feature = "simd128")]
fn look_up(table: &ByteTable, out: &mut [i8], indices: &[i8]) {
    use bytemuck::cast;
    use std::arch::wasm32::{i8x16_splat, i8x16_sub, i8x16_swizzle, v128, v128_or};

    let parts = &table.in_order.as_chunks::<16>().0[..table.len.div_ceil(16)];
    for (out, indices) in out.as_chunks_mut::<64>().0.iter_mut().zip(indices.as_chunks::<64>().0) {
        let mut offsets =
            cast::<_, [v128; 4]>(*indices).map(|it| i8x16_sub(it, i8x16_splat(table.first)));
        let mut values = [i8x16_splat(0); 4];
        for part in parts {
            for (value, offset) in values.iter_mut().zip(&mut offsets) {
                *value = v128_or(*value, i8x16_swizzle(cast(*part), *offset));
                *offset = i8x16_sub(*offset, i8x16_splat(16));
            }
        }
        *out = cast(values);
    }
}

#[cfg(not(any(target_arch = "aarch64", target_feature = "simd128")))]
fn look_up(table: &ByteTable, out: &mut [i8], indices: &[i8]) {
    if table.steps.len() > MOST_STEPS {
        let value = |index: &i8| table.by_low_bits[*index as usize % 128];
        return out.iter_mut().zip(indices).for_each(|(out, index)| *out = value(index));
    }
    out.fill(table.in_order[0]);
    for &(last, change) in &table.steps {
        for (out, index) in out.iter_mut().zip(indices) {
            *out ^= change & -i8::from(index.wrapping_sub(table.first) > last);
        }
    }
}

vectorised! {
    /// Numbers the pairs of bytes from 0. One that is outside its range counts as its highest value.
    pub fn index[](out: &mut [i8], a: &[i8], of_a: Range, b: &[i8], of_b: Range) {
        let len = granular(out.len());
        let offset = |value: i8, range: Range| (value.wrapping_sub(range.low as i8) as u8).min((range.size() - 1) as u8);
        let (a, b) = (&a[..len], &b[..len]);
        let stride = of_b.size() as u16;
        for ((out, a), b) in cast_slice_mut::<_, [u16; 32]>(&mut out[..len]).iter_mut().zip(cast_slice::<_, [i8; 64]>(a)).zip(cast_slice::<_, [i8; 64]>(b)) {
            let (mut firsts, mut seconds) = ([0_u8; 64], [0_u8; 64]);
            for lane in 0..64 {
                (firsts[lane], seconds[lane]) = (offset(a[lane], of_a), offset(b[lane], of_b));
            }
            // No instruction set multiplies bytes, but no product here carries into the next.
            let [firsts, seconds]: [[u16; 32]; 2] = [bytemuck::cast(firsts), bytemuck::cast(seconds)];
            for word in 0..32 {
                out[word] = firsts[word].wrapping_mul(stride).wrapping_add(seconds[word]);
            }
        }
    }
}

/// Looks up in a table too large or too wide for a shuffle. An index outside it gives 0.
pub fn gather<T: Lane>(out: &mut [T], indices: &[i32], first: i64, values: &[i64]) {
    for (out, index) in out.iter_mut().zip(indices) {
        let offset = index.wrapping_sub(first as i32) as u32;
        *out = T::wrap(values.get(offset as usize).copied().unwrap_or(0));
    }
}
