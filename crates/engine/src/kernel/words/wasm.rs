//! The operations on words in WebAssembly's vectors.

use std::arch::wasm32::{
    u8x16_add as add_bytes, u16x8_add as add, u16x8_bitmask, u16x8_mul as low, u16x8_ne,
    u16x8_shuffle, u16x8_splat, u16x8_sub_sat as excess, u32x4_extmul_high_u16x8,
    u32x4_extmul_low_u16x8, v128 as Vector, v128_and as and, v128_or as or,
};

passes!();

#[inline(always)]
fn high(a: Vector, b: Vector) -> Vector {
    let (first, second) = (u32x4_extmul_low_u16x8(a, b), u32x4_extmul_high_u16x8(a, b));
    u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(first, second)
}

#[inline(always)]
fn nonzero(words: Vector) -> u8 {
    u16x8_bitmask(u16x8_ne(words, u16x8_splat(0)))
}
