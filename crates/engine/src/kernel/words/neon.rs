//! The operations on words in NEON.

use std::arch::aarch64::{
    uint16x8_t as Vector, vaddq_u8, vaddq_u16 as add, vaddvq_u16, vandq_u16 as and, vget_low_u16,
    vmull_high_u16, vmull_u16, vmulq_u16 as low, vorrq_u16 as or, vqsubq_u16 as excess, vtstq_u16,
    vuzp2q_u16,
};

passes!(#[target_feature(enable = "neon")]);

#[inline]
#[target_feature(enable = "neon")]
fn high(a: Vector, b: Vector) -> Vector {
    vuzp2q_u16(cast(vmull_u16(vget_low_u16(a), vget_low_u16(b))), cast(vmull_high_u16(a, b)))
}

#[inline]
#[target_feature(enable = "neon")]
fn add_bytes(a: Vector, b: Vector) -> Vector {
    cast(vaddq_u8(cast(a), cast(b)))
}

#[inline]
#[target_feature(enable = "neon")]
fn nonzero(words: Vector) -> u16 {
    vaddvq_u16(and(vtstq_u16(words, words), cast([1_u16, 2, 4, 8, 16, 32, 64, 128])))
}
