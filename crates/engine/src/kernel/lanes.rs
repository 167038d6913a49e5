//! A choice of a batch's lanes, and moving their values together and apart again.

use std::cell::OnceCell;

use super::column::{Column, Lane, Width};
use super::isa::{InstructionSet, SimdLevel};
use super::positions::POSITIONS;

/// With fewer than one lane in so many chosen, it is quicker to take each by itself.
const SPARSE: usize = 32;
/// The same where only eight lanes can be moved at a time.
const SPARSE_FOR_AVX2: usize = 6;

pub struct LaneSet {
    set: InstructionSet,
    /// A bit for each lane.
    bits: Column,
    len: usize,
    count: usize,
    /// The chosen lanes, once something has needed them.
    indices: OnceCell<Column>,
}

impl LaneSet {
    /// A packed column needs room for so many lanes more, as whole vectors are written and read.
    pub const SLACK: usize = 64;

    /// The lanes in which both masks have 1.
    pub fn of(set: InstructionSet, [a, b]: [&[i8]; 2]) -> Self {
        let mut bits = Column::new(Width::I64, a.len() / 64);
        let count = to_bits(set, a, b, bits.lanes_mut());
        Self { set, bits, len: a.len(), count, indices: OnceCell::new() }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn is_sparse(&self) -> bool {
        self.count * SPARSE <= self.len
    }

    fn bits(&self) -> &[u64] {
        &self.bits.lanes()[..self.len / 64]
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> {
        let indices = self.indices.get_or_init(|| {
            let mut indices = Column::new(Width::I16, self.count + Self::SLACK);
            list(self.set, self.bits(), indices.lanes_mut(), self.is_sparse());
            indices
        });
        indices.lanes::<u16>()[..self.count].iter().map(|index| usize::from(*index))
    }

    /// The instruction set to move these lanes with.
    fn mover(&self) -> InstructionSet {
        let sparse = if self.set.level() == SimdLevel::Avx2 { SPARSE_FOR_AVX2 } else { SPARSE };
        if self.count * sparse <= self.len { InstructionSet::BASELINE } else { self.set }
    }

    /// Copies the chosen lanes to the start of `packed`.
    pub fn gather<T: Lane>(&self, whole: &[T], packed: &mut [T]) {
        intrinsics_or!(self.mover(), compress_512, compress_256, (self.bits(), whole, packed), {
            packed.iter_mut().zip(self.indices()).for_each(|(packed, index)| *packed = whole[index])
        })
    }

    /// Copies them back, and leaves the other lanes as they are.
    pub fn scatter<T: Lane>(&self, packed: &[T], whole: &mut [T]) {
        intrinsics_or!(self.mover(), expand_512, expand_256, (self.bits(), packed, whole), {
            packed.iter().zip(self.indices()).for_each(|(packed, index)| whole[index] = *packed)
        })
    }
}

impl Drop for LaneSet {
    fn drop(&mut self) {
        let columns = self.indices.take().into_iter().chain([std::mem::take(&mut self.bits)]);
        columns.for_each(Column::give_back);
    }
}

/// Returns how many are set.
fn to_bits(set: InstructionSet, a: &[i8], b: &[i8], bits: &mut [u64]) -> usize {
    intrinsics_or!(set, to_bits_512, to_bits_256, (a, b, bits), {
        let [a, b] = [a, b].map(bytemuck::cast_slice::<_, [u64; 8]>);
        let mut count = 0;
        for ((word, a), b) in bits.iter_mut().zip(a).zip(b) {
            // The product has each byte's lowest bit in its top byte.
            let byte =
                |at: usize| ((a[at] & b[at]).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            *word = u64::from_le_bytes(std::array::from_fn(byte));
            count += word.count_ones() as usize;
        }
        count
    })
}

vectorised! {
    fn list[](bits: &[u64], indices: &mut [u16], is_sparse: bool) {
        let mut count = 0;
        for (words, start) in bits.chunks(64).zip((0_u32..).step_by(64 * 64)) {
            // A bit for each word that has any spares a mispredicted branch for each word.
            let mut busy = 0_u64;
            for (index, word) in words.iter().enumerate() {
                busy |= u64::from(*word != 0) << index;
            }
            while busy != 0 {
                let index = busy.trailing_zeros();
                let (mut word, start) = (words[index as usize], start + 64 * index);
                busy &= busy - 1;
                while is_sparse && word != 0 {
                    indices[count] = (start + word.trailing_zeros()) as u16;
                    (word, count) = (word & (word - 1), count + 1);
                }
                for byte in (0..8).take_while(|_| !is_sparse) {
                    let (bits, start) = (word.to_le_bytes()[byte], start as u16 + 8 * byte as u16);
                    let lanes = POSITIONS[usize::from(bits)].map(|bit| start + u16::from(bit));
                    indices[count..count + 8].copy_from_slice(&lanes);
                    count += bits.count_ones() as usize;
                }
            }
        }
    }
}
