//! The operations on words in AVX-512.

use std::arch::x86_64::{
    __m512i as Vector, _mm512_add_epi8 as add_bytes, _mm512_add_epi16 as add,
    _mm512_and_si512 as and, _mm512_mullo_epi16 as low, _mm512_or_si512 as or,
    _mm512_permutex2var_epi16, _mm512_subs_epu16 as excess, _mm512_test_epi16_mask,
};

passes!(#[target_feature(enable = "avx512f,avx512bw,bmi1")]);
high_halves!("avx512f,avx512bw", "vpmulhuw {a}, {a}, {b}", zmm_reg);

/// For each number of sides up to 8, and each outcome of two such dice, their faces from 0.
static PAIRS: [[u16; 64]; 9] = {
    let (mut pairs, mut entry) = ([[0; 64]; 9], 64);
    while entry < 9 * 64 {
        let (sides, both) = (entry / 64, entry % 64);
        pairs[sides][both] = ((both / sides) | ((both % sides) << 8)) as u16;
        entry += 1;
    }
    pairs
};

/// Gives the same faces as `roll`. Two small dice take half its products, and one look-up.
#[target_feature(enable = "avx512f,avx512bw,bmi1")]
pub fn roll_by_table(faces: Faces<'_>, lowest: u16, out: &mut [u16], redo: &dyn Fn(usize) -> u16) {
    let Faces::Paired { draws, sides: sides @ ..=8, unfair } = faces else {
        return roll(faces, lowest, out, redo);
    };
    let words = [sides * sides, unfair, (lowest & 0xff) * 0x0101];
    let [outcomes, unfair, lowest]: [Vector; 3] = words.map(|word| cast([word; LANES]));
    let [first, second]: [Vector; 2] = cast(PAIRS[usize::from(sides)]);
    let (first, second, draws) =
        (add_bytes(first, lowest), add_bytes(second, lowest), cast_slice::<_, Block>(draws));
    fill(
        out,
        |index| &draws[index],
        redo,
        |draws, row| {
            let draws = cast(draws[row]);
            let faces = _mm512_permutex2var_epi16(first, high(draws, outcomes), second);
            (faces, excess(unfair, low(draws, outcomes)))
        },
    )
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
fn nonzero(words: Vector) -> u32 {
    _mm512_test_epi16_mask(words, words)
}
