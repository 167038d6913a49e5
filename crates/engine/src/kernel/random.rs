//! Random streams: sixteen xoshiro256++ generators that step side by side.

use rand_xoshiro::rand_core::SeedableRng;
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};
use xxhash_rust::xxh3::xxh3_64;

use super::isa::InstructionSet;

/// It must be the same on every instruction set, or their dice would differ.
const LANES: usize = 16;
/// What SplitMix64 adds to its state for each word.
const SPLITMIX_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Mixes with a real hash: sums would make neighbouring seeds share their chunks.
pub fn key(parts: [u64; 3]) -> u64 {
    xxh3_64(parts.map(u64::to_le_bytes).as_flattened())
}

pub struct Stream {
    state: [[u64; LANES]; 4],
    key: u64,
    fills: u64,
}

impl Stream {
    pub fn new(key: u64) -> Self {
        let mut state = [[0; LANES]; 4];
        for (lane, generator) in generators(key).enumerate() {
            for (words, bytes) in state.iter_mut().zip(generator.state().as_chunks::<8>().0) {
                words[lane] = u64::from_le_bytes(*bytes);
            }
        }
        Self { state, key, fills: 0 }
    }

    /// Fills whole rounds, of one word from each lane.
    pub fn fill(&mut self, set: InstructionSet, words: &mut [u64]) {
        self.fills += 1;
        step(set, &mut self.state, words.as_chunks_mut().0);
    }

    /// A generator for redrawing one draw of the latest fill, on which no other draw has a bearing.
    pub fn spare(&self, draw: usize) -> SplitMix64 {
        // Each has a stretch of its own of one long stream, in which it will never use up 256 words.
        let stretch = ((self.fills << 16) | draw as u64) << 8;
        SplitMix64::seed_from_u64(stretch.wrapping_mul(SPLITMIX_STEP).wrapping_add(!self.key))
    }
}

fn generators(key: u64) -> impl Iterator<Item = Xoshiro256PlusPlus> {
    let mut seeds = SplitMix64::seed_from_u64(key);
    (0..LANES).map(move |_| Xoshiro256PlusPlus::from_rng(&mut seeds))
}

vectorised! {
    fn step[](state: &mut [[u64; LANES]; 4], rounds: &mut [[u64; LANES]]) {
        let [mut a, mut b, mut c, mut d] = *state;
        for round in rounds {
            for lane in 0..LANES {
                round[lane] = a[lane].wrapping_add(d[lane]).rotate_left(23).wrapping_add(a[lane]);
                let shifted = b[lane] << 17;
                c[lane] ^= a[lane];
                d[lane] ^= b[lane];
                b[lane] ^= c[lane];
                a[lane] ^= d[lane];
                c[lane] ^= shifted;
                d[lane] = d[lane].rotate_left(45);
            }
        }
        *state = [a, b, c, d];
    }
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::rand_core::Rng;

    use super::*;

    #[test]
    fn each_lane_is_rand_xoshiros_generator_on_every_instruction_set() {
        for set in InstructionSet::available() {
            let (mut stream, mut references) = (Stream::new(7), generators(7).collect::<Vec<_>>());
            for _ in 0..3 {
                let mut words = [0; 5 * LANES];
                stream.fill(set, &mut words);
                for (index, word) in words.into_iter().enumerate() {
                    assert_eq!(word, references[index % LANES].next_u64(), "{set}");
                }
            }
        }
    }

    #[test]
    fn neighbouring_seeds_and_chunks_share_no_key() {
        let keys: std::collections::HashSet<u64> =
            (0..100).flat_map(|seed| (0..100).map(move |chunk| key([seed, chunk, 5]))).collect();
        assert_eq!(keys.len(), 100 * 100);
    }
}
