//! The passes over columns. Every length here is a multiple of the granule.

use super::column::{Lane, Lanes, granular};
use crate::plan::ByteTest;

vectorised! {
    pub fn map[A: Lane, Out: Lane](out: &mut [Out], a: &[A], apply: impl Fn(A) -> Out) {
        let len = granular(out.len());
        for (out, a) in out[..len].iter_mut().zip(&a[..len]) {
            *out = apply(*a);
        }
    }
}

vectorised! {
    pub fn zip[T: Lane, Out: Lane](out: &mut [Out], a: &[T], b: impl Lanes<T>, apply: impl Fn(T, T) -> Out) {
        let len = granular(out.len());
        let (out, a, b) = (&mut out[..len], &a[..len], b.cut(len));
        for index in 0..len {
            out[index] = apply(a[index], b.at(index));
        }
    }
}

vectorised! {
    pub fn select[T: Lane](out: &mut [T], mask: &[i8], then: impl Lanes<T>, otherwise: impl Lanes<T>) {
        let len = granular(out.len());
        let (out, mask, then, otherwise) = (&mut out[..len], &mask[..len], then.cut(len), otherwise.cut(len));
        for index in 0..len {
            out[index] = choose(mask[index] != 0, then.at(index), otherwise.at(index));
        }
    }
}

/// Whether each byte of a column passes a test.
#[derive(Clone, Copy)]
pub struct Tested<'a> {
    bytes: &'a [i8],
    /// It moves the test's first value to -128, so that one signed comparison does.
    shift: i8,
    end: i8,
}

impl<'a> Tested<'a> {
    pub fn new<Byte>(bytes: &'a [i8], ByteTest { first, more, .. }: ByteTest<Byte>) -> Self {
        Self {
            bytes,
            shift: i8::MIN.wrapping_sub(first),
            end: i8::MIN.wrapping_add_unsigned(more + 1),
        }
    }
}

/// A test that all lanes pass.
#[derive(Clone, Copy)]
pub struct Always;

impl Lanes<bool> for Always {
    #[inline(always)]
    fn cut(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn at(self, _: usize) -> bool {
        true
    }
}

impl Lanes<bool> for Tested<'_> {
    #[inline(always)]
    fn cut(self, len: usize) -> Self {
        Self { bytes: &self.bytes[..len], ..self }
    }

    #[inline(always)]
    fn at(self, index: usize) -> bool {
        self.bytes[index].wrapping_add(self.shift) < self.end
    }
}

vectorised! {
    /// Adds 1 where both hold.
    pub fn count[](out: &mut [i8], base: impl Lanes<i8>, a: impl Lanes<bool>, b: impl Lanes<bool>) {
        let len = granular(out.len());
        let (out, base, a, b) = (&mut out[..len], base.cut(len), a.cut(len), b.cut(len));
        for (index, out) in out.iter_mut().enumerate() {
            *out = base.at(index).wrapping_add((a.at(index) & b.at(index)).into());
        }
    }
}

vectorised! {
    /// Overwrites the lanes of the mask.
    pub fn blend[T: Lane](out: &mut [T], mask: &[i8], new: &[T]) {
        let len = granular(out.len());
        let (out, mask, new) = (&mut out[..len], &mask[..len], &new[..len]);
        for index in 0..len {
            out[index] = choose(mask[index] != 0, new[index], out[index]);
        }
    }
}

vectorised! {
    /// Adds to the lanes of the mask.
    pub fn accumulate[T: Lane, From: Lane](out: &mut [T], mask: impl Lanes<i8>, from: impl Lanes<From>) {
        let len = granular(out.len());
        let (out, mask, from) = (&mut out[..len], mask.cut(len), from.cut(len));
        for (index, out) in out.iter_mut().enumerate() {
            *out = out.plus(T::wrap(choose(mask.at(index) != 0, from.at(index), From::wrap(0)).wide()));
        }
    }
}

vectorised! {
    /// Keeps the lanes of a strip's mask where both hold, and says how many are left.
    pub fn narrow[](mask: &mut [i8], a: impl Lanes<bool>, b: impl Lanes<bool>) -> usize {
        let len = granular(mask.len());
        let (mask, a, b, mut count) = (&mut mask[..len], a.cut(len), b.cut(len), 0_u16);
        for (index, lane) in mask.iter_mut().enumerate() {
            *lane &= i8::from(a.at(index) & b.at(index));
            count = count.wrapping_add(*lane as u8 as u16);
        }
        count.into()
    }
}

vectorised! {
    /// Whether a lane has `active` and `live`, and lacks `ok`.
    pub fn any_fails[](active: &[i8], live: impl Lanes<i8>, ok: impl Lanes<i8>) -> bool {
        let len = granular(active.len());
        let (live, ok) = (live.cut(len), ok.cut(len));
        active[..len].iter().enumerate().fold(0, |any, (index, active)| any | (active & live.at(index) & !ok.at(index))) != 0
    }
}

vectorised! {
    /// Adds `weight` to the passes of each active lane, and returns the most that any has made.
    pub fn count_passes[](passes: &mut [i32], active: &[i8], weight: i32) -> i32 {
        passes.iter_mut().zip(active).fold(0, |most, (passes, active)| {
            *passes += i32::from(*active) * weight;
            most.max(*passes)
        })
    }
}

#[inline(always)]
pub fn choose<T>(condition: bool, then: T, otherwise: T) -> T {
    std::hint::select_unpredictable(condition, then, otherwise)
}

/// Division rounding down. Doubles hold 32-bit quotients exactly enough, and they vectorise.
#[inline(always)]
pub fn divide<T: Lane>(top: T, bottom: T) -> T {
    if size_of::<T>() == 8 {
        return T::wrap(top.wide().div_euclid(bottom.wide().max(1)));
    }
    let (top, bottom) = (top.wide() as i32, (bottom.wide() as i32).max(1));
    // SAFETY: the divisor is at least 1, so the quotient is finite and no larger than the dividend.
    let towards_zero: i32 = unsafe { (f64::from(top) / f64::from(bottom)).to_int_unchecked() };
    T::wrap((towards_zero.wrapping_sub(i32::from(towards_zero.wrapping_mul(bottom) > top))).into())
}
