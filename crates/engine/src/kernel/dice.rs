//! From random bits to exactly fair dice, by Lemire's multiply-and-shift with rejection sampling.
//!
//! A draw times the sides has the face in its high half. Of the 2^w draws, `2^w mod sides` too
//! many would fall on some faces: just those whose low half is below that number. They are
//! redrawn, so the bias is 0. Multiplying the low half again gives a second die from one draw,
//! which is the same as rolling one die of `sides²`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use rand_xoshiro::rand_core::Rng;

use super::column::{Column, Lane, Lanes, Splat, granular};
use super::isa::InstructionSet;
use super::random::Stream;
use super::words::{self, Faces};

/// With more unfair draws than this, redrawing them costs more than more bits would.
const MOST_UNFAIR_FOR_PAIRS: u64 = 200;
const MOST_UNFAIR_OF_16_BITS: u64 = 600;
const MOST_SIDES_FOR_32_BITS: u64 = 1 << 22;

/// How dice are dealt to trials.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairing {
    /// Each die's stream runs on through a chunk. This is the fastest.
    Independent,
    /// A draw depends only on seed, trial, die and pass, so that two cells or rules can be compared
    /// trial by trial, however long their loops run.
    Paired,
}

/// How many random bits a die takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scheme {
    TwoFrom16,
    OneFrom16,
    OneFrom32,
    OneFrom64,
}

impl Scheme {
    /// Paired dice all take the same bits, so a high roll stays high when the sides change.
    pub fn for_sides(sides: u64, varying: bool, pairing: Pairing) -> Self {
        let is_frugal = pairing == Pairing::Independent;
        let unfair = |outcomes: u64| (1 << 16) % outcomes;
        match sides {
            ..=127 if is_frugal && varying => Self::OneFrom16,
            ..=127 if is_frugal && unfair(sides * sides) <= MOST_UNFAIR_FOR_PAIRS => {
                Self::TwoFrom16
            }
            ..0x8000 if is_frugal && !varying && unfair(sides) <= MOST_UNFAIR_OF_16_BITS => {
                Self::OneFrom16
            }
            ..=MOST_SIDES_FOR_32_BITS => Self::OneFrom32,
            _ => Self::OneFrom64,
        }
    }

    /// Fills the scratch column with the random words that so many dice take.
    pub fn draw<'a>(
        self,
        set: InstructionSet,
        stream: &'a mut Stream,
        scratch: &'a mut Column,
        dice: usize,
    ) -> Draws<'a> {
        let words = &mut scratch.lanes_mut()[..(dice << self as usize) / 8];
        stream.fill(set, words);
        Draws { set, scheme: self, stream, words }
    }
}

/// The random words for a batch of dice, with the stream that redraws the unfair ones.
pub struct Draws<'a> {
    set: InstructionSet,
    scheme: Scheme,
    stream: &'a Stream,
    words: &'a [u64],
}

trait Draw: Pod + Ord {
    fn cut(word: u64) -> Self;
    fn wide(self) -> u64;
    /// The high and low halves of the product.
    fn times(self, sides: Self) -> (Self, Self);
    /// The rejection threshold, `2^w mod outcomes`: a draw whose low half is below it is redrawn.
    fn unfair(outcomes: Self) -> Self;
}

macro_rules! draws {
    ($($draw:ty => $double:ty),*) => {$(
        impl Draw for $draw {

            #[inline(always)]
            fn cut(word: u64) -> Self { word as Self }
            #[inline(always)]
            fn wide(self) -> u64 { self.into() }
            #[inline(always)]
            fn times(self, sides: Self) -> (Self, Self) {
                (((<$double>::from(self) * <$double>::from(sides)) >> Self::BITS) as Self, self.wrapping_mul(sides))
            }
            fn unfair(outcomes: Self) -> Self { outcomes.wrapping_neg() % outcomes }
        }
    )*};
}
draws!(u16 => u32, u32 => u64, u64 => u128);

/// Most draws show that they are without a division.
fn is_fair<D: Draw>(draw: D, outcomes: D) -> bool {
    let rest = draw.times(outcomes).1;
    rest >= outcomes || rest >= D::unfair(outcomes)
}

/// A fresh draw that is fair for so many outcomes.
fn redraw<D: Draw>(stream: &Stream, index: usize, outcomes: D) -> D {
    let mut spare = stream.spare(index);
    loop {
        let draw = D::cut(spare.next_u64());
        if is_fair(draw, outcomes) {
            return draw;
        }
    }
}

impl Draws<'_> {
    /// Dice of one size. The lowest face is `lowest`.
    pub fn roll<T: Lane>(&self, out: &mut [T], sides: u64, lowest: i64) {
        match self.scheme {
            Scheme::TwoFrom16 => self.roll_pairs(cast_slice_mut(out), sides as u16, lowest as u16),
            Scheme::OneFrom16 if size_of::<T>() == 1 => {
                let (sides, draws) = (sides as u16, self.halves());
                let faces = Faces::Two { draws, sides, unfair: u16::unfair(sides) };
                self.roll_bytes(faces, cast_slice_mut(out), |_| [sides as u8; 2], lowest as u16)
            }
            Scheme::OneFrom16 => {
                let (sides, lowest, draws) = (sides as u16, lowest as u16, cast_slice(self.words));
                let redo = |index| self.fair(index, sides).times(sides).0.wrapping_add(lowest);
                let faces = Faces::One { draws, sides, unfair: u16::unfair(sides) };
                words::roll(self.set, faces, lowest, cast_slice_mut(out), &redo)
            }
            Scheme::OneFrom32 => self.roll_singly::<u32, T>(out, sides, lowest),
            Scheme::OneFrom64 => self.roll_singly::<u64, T>(out, sides, lowest),
        }
    }

    /// A 16-bit draw, or another in its place if it is unfair for so many outcomes.
    fn fair(&self, index: usize, outcomes: u16) -> u16 {
        let draw = cast_slice::<_, u16>(self.words)[index];
        if is_fair(draw, outcomes) { draw } else { redraw(self.stream, index, outcomes) }
    }

    fn roll_pairs(&self, out: &mut [u16], sides: u16, lowest: u16) {
        let redo = |index| {
            let (first, rest) = self.fair(index, sides * sides).times(sides);
            in_bytes([first, rest.times(sides).0], lowest)
        };
        let (draws, unfair) = (cast_slice(self.words), u16::unfair(sides * sides));
        words::roll(self.set, Faces::Paired { draws, sides, unfair }, lowest, out, &redo);
    }

    /// The draws of the even lanes, and those of the odd ones.
    fn halves(&self) -> [&[u16]; 2] {
        let draws = cast_slice(self.words);
        draws.split_at(draws.len() / 2).into()
    }

    fn roll_bytes(
        &self,
        faces: Faces<'_>,
        out: &mut [u16],
        sides: impl Fn(usize) -> [u8; 2],
        lowest: u16,
    ) {
        let half = out.len();
        let redo = |word: usize| {
            let face = |lane: usize| {
                let sides = u16::from(sides(word)[lane].max(1));
                self.fair(word + lane * half, sides).times(sides).0
            };
            in_bytes([face(0), face(1)], lowest)
        };
        words::roll(self.set, faces, lowest, out, &redo);
    }

    fn roll_singly<D: Draw, T: Lane>(&self, out: &mut [T], sides: u64, lowest: i64) {
        let (draws, sides) = (cast_slice(self.words), D::cut(sides));
        faces(self.set, self.stream, draws, out, Splat(sides), Splat(D::unfair(sides)), lowest);
    }

    /// Dice with sides of their own, numbered from 1.
    pub fn roll_varying<T: Lane>(&self, out: &mut [T], sides: &[T]) {
        let Self { set, scheme, stream, words } = *self;
        // The exact threshold takes a division, so all draws below the sides get a second look.
        match scheme {
            Scheme::OneFrom16 => {
                let sides: &[u16] = cast_slice(sides);
                let faces = Faces::Varying { draws: self.halves(), sides };
                self.roll_bytes(faces, cast_slice_mut(out), |word| sides[word].to_le_bytes(), 1)
            }
            Scheme::OneFrom64 => faces(set, stream, words, out, Sides(sides), Sides(sides), 1),
            _ => {
                faces(set, stream, cast_slice::<_, u32>(words), out, Sides(sides), Sides(sides), 1)
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Sides<'a, T>(&'a [T]);

impl<D: Draw, T: Lane> Lanes<D> for Sides<'_, T> {
    #[inline(always)]
    fn cut(self, len: usize) -> Self {
        Self(&self.0[..len])
    }

    #[inline(always)]
    fn at(self, index: usize) -> D {
        D::cut(self.0[index].wide() as u64).max(D::cut(1))
    }
}

vectorised! {
    fn faces[D: Draw, T: Lane](stream: &Stream, draws: &[D], out: &mut [T], sides: impl Lanes<D>, doubtful: impl Lanes<D>, lowest: i64) {
        let len = granular(out.len());
        let (draws, out, sides, doubtful) = (&draws[..len], &mut out[..len], sides.cut(len), doubtful.cut(len));
        let face = |draw: D, sides: D| T::wrap(draw.times(sides).0.wide() as i64).plus(T::wrap(lowest));
        let mut any_doubt = false;
        for index in 0..len {
            out[index] = face(draws[index], sides.at(index));
            any_doubt |= draws[index].times(sides.at(index)).1 < doubtful.at(index);
        }
        if any_doubt {
            for index in 0..len {
                let sides = sides.at(index);
                if draws[index].times(sides).1 < doubtful.at(index) && !is_fair(draws[index], sides) {
                    out[index] = face(redraw(stream, index, sides), sides);
                }
            }
        }
    }
}

/// Two faces, counted from 0, in the bytes of one word.
fn in_bytes(faces: [u16; 2], lowest: u16) -> u16 {
    u16::from_le_bytes(faces.map(|face| face.wrapping_add(lowest) as u8))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rolls all 65,536 draws, and gives the faces of each. Only redrawn dice differ between keys.
    fn faces_of_every_draw(
        set: InstructionSet,
        scheme: Scheme,
        sides: u64,
        key: u64,
    ) -> Vec<Vec<i16>> {
        let (all, mut stream, mut faces) =
            (Vec::from_iter(0..=u16::MAX), Stream::new(key), Vec::new());
        for draws in all.chunks(1_024) {
            let words: Vec<u64> =
                draws.as_chunks::<4>().0.iter().map(|it| bytemuck::cast(*it)).collect();
            stream.fill(set, &mut []);
            let draws = Draws { set, scheme, stream: &stream, words: &words };
            let mut out = [0_i16; 1_024];
            if sides > 127 {
                draws.roll(&mut out, sides, 1);
                faces.extend(out.map(|face| vec![face]));
            } else if scheme == Scheme::TwoFrom16 {
                draws.roll::<i8>(cast_slice_mut(&mut out), sides, 1);
                faces.extend(out.map(|pair| vec![pair & 0xff, pair >> 8]));
            } else {
                draws.roll::<i8>(cast_slice_mut(&mut out[..512]), sides, 1);
                faces.extend(out[..512].iter().map(|pair| vec![pair & 0xff]));
                faces.extend(out[..512].iter().map(|pair| vec![pair >> 8]));
            }
        }
        faces
    }

    #[test]
    fn every_outcome_has_equally_many_draws_and_the_rest_are_redrawn() {
        for set in InstructionSet::available() {
            for sides in (2..=20).chain([30, 100, 127, 128, 360, 1_000]) {
                let scheme = Scheme::for_sides(sides, false, Pairing::Independent);
                let outcomes = if scheme == Scheme::TwoFrom16 { sides * sides } else { sides };
                // Whether a draw is redrawn shows in that another stream gives it other faces.
                let runs: Vec<_> =
                    (0..8).map(|key| faces_of_every_draw(set, scheme, sides, key)).collect();
                let mut counts = std::collections::BTreeMap::<_, u64>::new();
                for draw in
                    (0..1 << 16).filter(|&draw| runs.iter().all(|run| run[draw] == runs[0][draw]))
                {
                    assert!(runs[0][draw].iter().all(|&face| (1..=sides as i16).contains(&face)));
                    *counts.entry(&runs[0][draw]).or_default() += 1;
                }
                assert_eq!(counts.len() as u64, outcomes, "d{sides} on {set}");
                assert!(
                    counts.values().all(|&count| count == (1 << 16) / outcomes),
                    "d{sides} on {set}"
                );
            }
        }
    }

    /// The wider schemes are the same code. Each face's draws are consecutive, so they can be counted.
    #[test]
    fn wide_draws_give_each_face_equally_many() {
        fn fair_draws<D: Draw>(sides: u64, face: u64) -> u128 {
            let first_of =
                |face: u64| (u128::from(face) << (8 * size_of::<D>())).div_ceil(sides.into());
            let (first, end, sides) = (first_of(face), first_of(face + 1), D::cut(sides));
            let [start, second, last] =
                [first, first + 1, end - 1].map(|draw| D::cut(draw as u64).times(sides));
            assert!(
                start.0.wide() == face && last.0.wide() == face && second.1 >= D::unfair(sides)
            );
            end - first - u128::from(start.1 < D::unfair(sides))
        }
        for sides in [3, 1000, 999_983] {
            assert!(
                (0..sides)
                    .all(|face| fair_draws::<u32>(sides, face) == (1 << 32) / u128::from(sides))
            );
            assert!(
                (0..sides)
                    .all(|face| fair_draws::<u64>(sides, face) == (1 << 64) / u128::from(sides))
            );
        }
    }

    #[test]
    fn dice_of_varying_sides_redraw_just_as_fixed_ones_do() {
        let word =
            |index| if index % 3 == 0 { 0 } else { 0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(index) };
        let (words, stream) = ((0..128).map(word).collect::<Vec<_>>(), Stream::new(1));
        for set in InstructionSet::available() {
            let (mut fixed, mut varying) = ([0_i16; 256], [0_i16; 256]);
            let draws = Draws { set, scheme: Scheme::OneFrom32, stream: &stream, words: &words };
            draws.roll(&mut fixed, 1000, 1);
            draws.roll_varying(&mut varying, &[1000; 256]);
            assert_eq!(fixed, varying);
            let draws = Draws { scheme: Scheme::OneFrom16, ..draws };
            for sides in [1, 7, 100, 127] {
                let (mut fixed, mut varying) = ([0_i16; 256], [0_i16; 256]);
                draws.roll::<i8>(cast_slice_mut(&mut fixed), sides as u64, 1);
                draws.roll_varying::<i8>(
                    cast_slice_mut(&mut varying),
                    cast_slice(&[0x0101_i16 * sides; 256]),
                );
                assert_eq!(fixed, varying, "d{sides} on {set}");
            }
            assert!(
                fixed.iter().step_by(6).any(|&face| face > 1),
                "a draw of 0 is unfair, and is redrawn"
            );
        }
    }
}
