//! Dice from 16-bit draws, in vectors of each instruction set.
//!
//! The passes are written once, on a few operations that each module supplies. Left to itself, the
//! compiler takes the high half of a product in 32-bit arithmetic, which takes three times as long.

use super::isa::{InstructionSet, SimdLevel};

/// Where the faces of a word come from, and which draws may be unfair.
#[derive(Clone, Copy)]
pub enum Faces<'a> {
    /// One face from each draw.
    One { draws: &'a [u16], sides: u16, unfair: u16 },
    /// Two bytes from each draw.
    Paired { draws: &'a [u16], sides: u16, unfair: u16 },
    /// A byte from each of two draws.
    Two { draws: [&'a [u16]; 2], sides: u16, unfair: u16 },
    /// Likewise, with the sides in the bytes of a word. A draw is in doubt if its rest is below them.
    Varying { draws: [&'a [u16]; 2], sides: &'a [u16] },
}

/// Fills `out`, and has `redo` give each word that an unfair draw may have gone into.
pub fn roll(
    set: InstructionSet,
    faces: Faces<'_>,
    lowest: u16,
    out: &mut [u16],
    redo: &dyn Fn(usize) -> u16,
) {
    match set.level() {
        // SAFETY: an `InstructionSet` of this level exists only if its features were detected.
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx512 => unsafe { avx512::roll_by_table(faces, lowest, out, redo) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Avx2 => unsafe { avx2::roll(faces, lowest, out, redo) },
        // SAFETY: every x86-64 processor has SSE2.
        #[cfg(target_arch = "x86_64")]
        SimdLevel::Baseline => unsafe { sse2::roll(faces, lowest, out, redo) },
        // SAFETY: every 64-bit ARM target has NEON.
        #[cfg(target_arch = "aarch64")]
        SimdLevel::Avx512 | SimdLevel::Avx2 | SimdLevel::Baseline => unsafe {
            neon::roll(faces, lowest, out, redo)
        },
        #[cfg(target_feature = "simd128")]
        SimdLevel::Avx512 | SimdLevel::Avx2 | SimdLevel::Baseline => {
            wasm::roll(faces, lowest, out, redo)
        }
        #[cfg(not(any(
            target_arch = "x86_64",
            target_arch = "aarch64",
            target_feature = "simd128"
        )))]
        SimdLevel::Avx512 | SimdLevel::Avx2 | SimdLevel::Baseline => {
            portable::roll(faces, lowest, out, redo)
        }
    }
}

/// Those of the bits that are set.
#[inline(always)]
fn positions(mut bits: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

macro_rules! passes {
    ($(#[$features:meta])?) => {
        use bytemuck::{cast, cast_slice, cast_slice_mut};

        use super::{Faces, positions};

        const LANES: usize = size_of::<Vector>() / 2;
        /// Words that are searched together for unfair draws.
        type Block = [[u16; LANES]; 128 / LANES];

        $(#[$features])?
        pub fn roll(faces: Faces<'_>, lowest: u16, out: &mut [u16], redo: &dyn Fn(usize) -> u16) {
            let splat = |word: u16| -> Vector { cast([word; LANES]) };
            let blocks = cast_slice::<u16, Block>;
            let (top, lowest_bytes) = (splat(0xff00), splat((lowest & 0xff) * 0x0101));
            // `upper` is the second die's sides times 256, which puts its face in the top byte.
            let bytes = |first, sides, second, upper| {
                add_bytes(or(high(first, sides), and(high(second, upper), top)), lowest_bytes)
            };
            match faces {
                Faces::One { draws, sides, unfair } => {
                    let [sides, unfair, lowest] = [splat(sides), splat(unfair), splat(lowest)];
                    let draws = blocks(draws);
                    fill(out, |index| &draws[index], redo, |draws, row| {
                        let draws = cast(draws[row]);
                        (add(high(draws, sides), lowest), excess(unfair, low(draws, sides)))
                    })
                }
                Faces::Paired { draws, sides, unfair } => {
                    let [upper, sides, unfair] = [splat(sides << 8), splat(sides), splat(unfair)];
                    let draws = blocks(draws);
                    fill(out, |index| &draws[index], redo, |draws, row| {
                        let draws = cast(draws[row]);
                        let rest = low(draws, sides);
                        (bytes(draws, sides, rest, upper), excess(unfair, low(rest, sides)))
                    })
                }
                Faces::Two { draws: [a, b], sides, unfair } => {
                    let [upper, sides, unfair] = [splat(sides << 8), splat(sides), splat(unfair)];
                    let (a, b) = (blocks(a), blocks(b));
                    fill(out, |index| (&a[index], &b[index]), redo, |(a, b), row| {
                        let (a, b) = (cast(a[row]), cast(b[row]));
                        let doubt = or(excess(unfair, low(a, sides)), excess(unfair, low(b, sides)));
                        (bytes(a, sides, b, upper), doubt)
                    })
                }
                Faces::Varying { draws: [a, b], sides } => {
                    let (bottom, shift) = (splat(0xff), splat(0x100));
                    let (a, b, sides) = (blocks(a), blocks(b), blocks(sides));
                    fill(out, |index| (&a[index], &b[index], &sides[index]), redo, |(a, b, sides), row| {
                        let (a, b, sides) = (cast(a[row]), cast(b[row]), cast(sides[row]));
                        let (first, second) = (and(sides, bottom), high(sides, shift));
                        let doubt = or(excess(first, low(a, first)), excess(second, low(b, second)));
                        (bytes(a, first, b, and(sides, top)), doubt)
                    })
                }
            }
        }

        /// `faces` gives a row of a block, and a vector that is not 0 where that is in doubt.
        $(#[$features])?
        #[inline]
        fn fill<Source: Copy>(
            out: &mut [u16],
            sources: impl Fn(usize) -> Source,
            redo: &dyn Fn(usize) -> u16,
            faces: impl Fn(Source, usize) -> (Vector, Vector),
        ) {
            // The blocks in doubt are noted without a branch, which would be mispredicted late.
            let (out, mut in_doubt) = (cast_slice_mut::<u16, Block>(out), 0_u64);
            assert!(out.len() <= 64, "a word has a bit for each block");
            for (index, block) in out.iter_mut().enumerate() {
                let (source, mut doubts) = (sources(index), cast([0_u16; LANES]));
                for (row, words) in block.iter_mut().enumerate() {
                    let (faces, doubt) = faces(source, row);
                    (*words, doubts) = (cast(faces), or(doubts, doubt));
                }
                in_doubt |= u64::from(nonzero(doubts) != 0) << index;
            }
            for index in positions(in_doubt.into()) {
                let (source, mut words) = (sources(index), 0);
                for row in 0..128 / LANES {
                    words |= u128::from(nonzero(faces(source, row).1)) << (row * LANES);
                }
                for word in positions(words) {
                    out[index].as_flattened_mut()[word] = redo(128 * index + word);
                }
            }
        }
    };
}

/// The intrinsic for this is taken apart by the compiler, like any other spelling.
#[cfg(target_arch = "x86_64")]
macro_rules! high_halves {
    ($features:literal, $instruction:literal, $class:ident) => {
        #[inline]
        #[target_feature(enable = $features)]
        fn high(mut a: Vector, b: Vector) -> Vector {
            // SAFETY: one instruction of an enabled feature, on registers only.
            unsafe { std::arch::asm!($instruction, a = inout($class) a, b = in($class) b, options(pure, nomem, nostack, preserves_flags)) };
            a
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128")))]
mod portable;
#[cfg(target_arch = "x86_64")]
mod sse2;
#[cfg(target_feature = "simd128")]
mod wasm;
