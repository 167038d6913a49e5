//! Columns: one value for each trial of a batch, in the narrowest integers that hold it.

use std::cell::RefCell;

use bytemuck::Pod;

use crate::plan::Range;

/// Trials that each instruction takes at a time. A few columns of them fit the first-level cache.
pub const STRIP: usize = 4_096;
// Passes count a strip's rows in bytes, with at least 32 lanes in a row.
const _: () = assert!(STRIP / 32 <= 255 && STRIP.is_multiple_of(GRANULE));
/// The most trials that go through a loop or a branch together.
pub const LARGEST_BATCH: usize = 65_536;
/// Columns are padded to a multiple of this, so that no pass needs a scalar tail.
pub const GRANULE: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Width {
    I8,
    I16,
    I32,
    I64,
}

impl Width {
    pub fn of(range: Range) -> Self {
        [Self::I8, Self::I16, Self::I32, Self::I64][range.bytes().ilog2() as usize]
    }

    pub fn bytes(self) -> usize {
        1 << self as usize
    }
}

/// Runs `$body` with `$lane` as the integer type of a width.
macro_rules! with_lane {
    ($width:expr, $lane:ident => $body:expr) => {
        match $width {
            Width::I8 => {
                type $lane = i8;
                $body
            }
            Width::I16 => {
                type $lane = i16;
                $body
            }
            Width::I32 => {
                type $lane = i32;
                $body
            }
            Width::I64 => {
                type $lane = i64;
                $body
            }
        }
    };
}
pub(super) use with_lane;

/// The integer type of a column. Its arithmetic wraps, since junk may overflow.
pub trait Lane: Pod + Ord {
    const LOWEST: Self;
    const HIGHEST: Self;
    fn wrap(value: i64) -> Self;
    fn wide(self) -> i64;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            const LOWEST: Self = Self::MIN;
            const HIGHEST: Self = Self::MAX;
            #[inline(always)]
            fn wrap(value: i64) -> Self { value as Self }
            #[inline(always)]
            fn wide(self) -> i64 { self.into() }
            #[inline(always)]
            fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
            #[inline(always)]
            fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
            #[inline(always)]
            fn times(self, other: Self) -> Self { self.wrapping_mul(other) }
        }
    )*};
}
lanes!(i8, i16, i32, i64);

/// Either a column, or one value that stands for a whole column.
pub trait Lanes<T>: Copy {
    /// Its first `len` values. Cutting first lets the compiler drop the bounds checks.
    fn cut(self, len: usize) -> Self;
    fn at(self, index: usize) -> T;
}

#[derive(Clone, Copy)]
pub struct Splat<T>(pub T);

impl<T: Copy> Lanes<T> for Splat<T> {
    #[inline(always)]
    fn cut(self, _: usize) -> Self {
        self
    }

    #[inline(always)]
    fn at(self, _: usize) -> T {
        self.0
    }
}

impl<T: Copy> Lanes<T> for &[T] {
    #[inline(always)]
    fn cut(self, len: usize) -> Self {
        &self[..len]
    }

    #[inline(always)]
    fn at(self, index: usize) -> T {
        self[index]
    }
}

/// A length that is a multiple of the granule, written so that the compiler can see that it is.
#[inline(always)]
pub fn granular(len: usize) -> usize {
    len & !(GRANULE - 1)
}

/// A cache line, so that no vector load straddles two.
#[derive(Clone, Copy, Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

#[derive(Default)]
pub struct Column(Box<[CacheLine]>);

thread_local! {
    /// Columns that this thread has finished with, by the logarithm of their size.
    static SPARES: RefCell<[Vec<Column>; 16]> = RefCell::default();
}

impl Column {
    /// With room for at least so many lanes. A recycled column still holds its earlier values.
    pub fn new(width: Width, lanes: usize) -> Self {
        let lines = (lanes * width.bytes()).div_ceil(size_of::<CacheLine>()).next_power_of_two();
        let spare = SPARES.with_borrow_mut(|spares| spares[lines.ilog2() as usize].pop());
        spare.unwrap_or_else(|| Self(vec![CacheLine([0; 64]); lines].into()))
    }

    /// Keeps it for the thread's next use: aligned memory is slow to get, and uses are many.
    pub fn give_back(self) {
        if let Some(size) = self.0.len().checked_ilog2() {
            SPARES.with_borrow_mut(|spares| spares[size as usize].push(self));
        }
    }

    #[inline(always)]
    pub fn lanes<T: Pod>(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    pub fn lanes_mut<T: Pod>(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
