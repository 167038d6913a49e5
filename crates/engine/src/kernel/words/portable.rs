//! The operations on words in plain arrays, for any other platform.

type Vector = [u16; 8];

passes!();

macro_rules! lane_by_lane {
    ($($name:ident: $apply:expr),*) => {$(
        #[inline(always)]
        fn $name(a: Vector, b: Vector) -> Vector {
            std::array::from_fn(|lane| $apply(a[lane], b[lane]))
        }
    )*};
}
lane_by_lane!(
    add: u16::wrapping_add,
    low: u16::wrapping_mul,
    high: |a, b| ((u32::from(a) * u32::from(b)) >> 16) as u16,
    excess: u16::saturating_sub,
    and: |a: u16, b: u16| a & b,
    or: |a: u16, b: u16| a | b
);

#[inline(always)]
fn add_bytes(a: Vector, b: Vector) -> Vector {
    let [a, b]: [[u8; 16]; 2] = [cast(a), cast(b)];
    cast(std::array::from_fn::<u8, 16, _>(|lane| a[lane].wrapping_add(b[lane])))
}

#[inline(always)]
fn nonzero(words: Vector) -> u8 {
    (0..LANES).fold(0, |bits, lane| bits | u8::from(words[lane] != 0) << lane)
}
