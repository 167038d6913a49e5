//! A cell's results in a tenth of the memory, for sweeps of very many. The bytes are never stored.

use std::sync::Arc;

use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::distribution::{Distribution, Outcome, Solved, Summary, Tail};
use crate::estimate::Estimate;
use crate::fraction::Fraction;
use crate::number::Number;
use crate::results::{CellResults, CrossCheck};
use crate::value::Value;

/// `labels` are those that are written as their position.
pub fn pack(cell: &CellResults, labels: &[Arc<str>]) -> Box<[u8]> {
    let mut writer = Writer { bytes: Vec::with_capacity(256), labels, next_label: 0 };
    cell.write(&mut writer);
    writer.bytes.as_slice().into()
}

pub fn unpack(bytes: &[u8], labels: &[Arc<str>]) -> CellResults {
    CellResults::read(&mut Reader { bytes, labels })
}

struct Writer<'a> {
    bytes: Vec<u8>,
    labels: &'a [Arc<str>],
    /// Labels mostly come in their order.
    next_label: usize,
}

struct Reader<'a> {
    bytes: &'a [u8],
    labels: &'a [Arc<str>],
}

impl Writer<'_> {
    fn slice(&mut self, bytes: &[u8]) {
        bytes.len().write(self);
        self.bytes.extend_from_slice(bytes);
    }
}

impl<'a> Reader<'a> {
    fn byte(&mut self) -> u8 {
        *self.bytes.split_off_first().expect("all that is read was written")
    }

    fn slice(&mut self) -> &'a [u8] {
        let len = usize::read(self);
        self.bytes.split_off(..len).expect("all that is read was written")
    }
}

trait Packed: Sized {
    fn write(&self, to: &mut Writer<'_>);
    fn read(from: &mut Reader<'_>) -> Self;
}

/// Seven bits to a byte, as in LEB128.
impl Packed for u64 {
    fn write(&self, to: &mut Writer<'_>) {
        let mut rest = *self;
        while rest >= 0x80 {
            to.bytes.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        to.bytes.push(rest as u8);
    }

    fn read(from: &mut Reader<'_>) -> Self {
        let (mut value, mut shift) = (0, 0);
        loop {
            let byte = from.byte();
            (value, shift) = (value | Self::from(byte & 0x7f) << shift, shift + 7);
            if byte < 0x80 {
                return value;
            }
        }
    }
}

/// Types that are written as another.
macro_rules! packed_as {
    ($($own:ty as $other:ty: $to:expr, $from:expr;)*) => {$(
        impl Packed for $own {
            fn write(&self, to: &mut Writer<'_>) {
                let other: fn(&$own) -> $other = $to;
                other(self).write(to)
            }

            fn read(from: &mut Reader<'_>) -> Self {
                let own: fn($other) -> $own = $from;
                own(<$other>::read(from))
            }
        }
    )*};
}

packed_as! {
    usize as u64: |it| *it as u64, |it| it as usize;
    bool as u64: |it| u64::from(*it), |it| it != 0;
    i64 as u64: |it| ((it << 1) ^ (it >> 63)) as u64, |it| (it >> 1) as i64 ^ -((it & 1) as i64);
    // Round numbers end in zeros, which this puts where they take no room.
    f64 as u64: |it| it.to_bits().swap_bytes(), |it| f64::from_bits(it.swap_bytes());
    Number as (i64, i64): |it| (it.numerator(), it.denominator()), |(top, bottom)| match bottom {
        1 => Number::whole(top),
        _ => Number::ratio(top.into(), bottom.into()).expect("it was a number"),
    };
    Fraction as ((bool, UBig), UBig): |it| {
        let (sign, top) = it.0.numerator().clone().into_parts();
        ((sign.into(), top), it.0.denominator().clone())
    }, |((sign, top), bottom)| Fraction(RBig::from_parts(IBig::from_parts(sign.into(), top), bottom));
}

impl Packed for UBig {
    fn write(&self, to: &mut Writer<'_>) {
        to.slice(&self.to_le_bytes())
    }

    fn read(from: &mut Reader<'_>) -> Self {
        Self::from_le_bytes(from.slice())
    }
}

impl Packed for String {
    fn write(&self, to: &mut Writer<'_>) {
        to.slice(self.as_bytes())
    }

    fn read(from: &mut Reader<'_>) -> Self {
        Self::from_utf8_lossy(from.slice()).into_owned()
    }
}

impl<T: Packed> Packed for Option<T> {
    fn write(&self, to: &mut Writer<'_>) {
        self.is_some().write(to);
        self.iter().for_each(|value| value.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Self {
        bool::read(from).then(|| T::read(from))
    }
}

impl<T: Packed> Packed for Box<T> {
    fn write(&self, to: &mut Writer<'_>) {
        T::write(self, to)
    }

    fn read(from: &mut Reader<'_>) -> Self {
        Self::new(T::read(from))
    }
}

impl<T: Packed> Packed for Vec<T> {
    fn write(&self, to: &mut Writer<'_>) {
        self.len().write(to);
        self.iter().for_each(|item| item.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Self {
        (0..usize::read(from)).map(|_| T::read(from)).collect()
    }
}

impl<T: Packed, const N: usize> Packed for [T; N] {
    fn write(&self, to: &mut Writer<'_>) {
        self.iter().for_each(|item| item.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Self {
        std::array::from_fn(|_| T::read(from))
    }
}

impl<A: Packed, B: Packed> Packed for (A, B) {
    fn write(&self, to: &mut Writer<'_>) {
        self.0.write(to);
        self.1.write(to);
    }

    fn read(from: &mut Reader<'_>) -> Self {
        (A::read(from), B::read(from))
    }
}

impl Packed for Value {
    fn write(&self, to: &mut Writer<'_>) {
        fn tagged(tag: u64, part: &impl Packed, to: &mut Writer<'_>) {
            tag.write(to);
            part.write(to);
        }
        match self {
            Self::Number(number) => tagged(0, number, to),
            Self::Truth(truth) => tagged(1, truth, to),
            Self::List(items) => tagged(2, &items.to_vec(), to),
            Self::Outcome { items } => tagged(3, &items.to_vec(), to),
            Self::Record(_) => unreachable!("a record lives only within a trial"),
            Self::Label(label) => {
                let mut positions = (to.next_label..to.labels.len()).chain(0..to.next_label);
                match positions.find(|position| to.labels[*position] == *label) {
                    Some(position) => {
                        to.next_label = position + 1;
                        (5 + position).write(to)
                    }
                    None => tagged(4, &label.to_string(), to),
                }
            }
        }
    }

    fn read(from: &mut Reader<'_>) -> Self {
        match usize::read(from) {
            0 => Self::Number(Number::read(from)),
            1 => Self::Truth(bool::read(from)),
            2 => Self::List(Vec::read(from).into()),
            3 => Self::Outcome { items: Vec::read(from).into() },
            4 => Self::Label(String::read(from).into()),
            tag => Self::Label(from.labels[tag - 5].clone()),
        }
    }
}

/// Outcomes are most of a cell, so what they seldom have is left out, with a bit to say so.
impl Packed for Outcome {
    fn write(&self, to: &mut Writer<'_>) {
        let Self { value, count, exact, ways, is_final, ruled_out } = self;
        let whole = if let Value::Number(number) = value { number.to_whole() } else { None };
        let (has_count, has_exact) = (*count > 0, *exact != 0.0);
        let bits = [whole.is_some(), has_count, has_exact, ways.is_some(), *is_final, *ruled_out];
        to.bytes.push(bits.iter().rev().fold(0, |byte, bit| byte << 1 | u8::from(*bit)));
        match whole {
            Some(whole) => whole.write(to),
            None => value.write(to),
        }
        has_count.then(|| count.write(to));
        has_exact.then(|| exact.write(to));
        ways.iter().for_each(|ways| ways.write(to));
    }

    fn read(from: &mut Reader<'_>) -> Self {
        let byte = from.byte();
        let [is_whole, has_count, has_exact, has_ways, is_final, ruled_out] =
            std::array::from_fn(|bit| byte >> bit & 1 == 1);
        Self {
            value: if is_whole { Value::whole(i64::read(from)) } else { Value::read(from) },
            count: if has_count { u64::read(from) } else { 0 },
            exact: if has_exact { f64::read(from) } else { 0.0 },
            ways: has_ways.then(|| UBig::read(from)),
            is_final,
            ruled_out,
        }
    }
}

/// Structs, field by field. One that is left out does not compile.
macro_rules! packed_by_field {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Packed for $name {
            fn write(&self, to: &mut Writer<'_>) {
                $(self.$field.write(to);)*
            }

            fn read(from: &mut Reader<'_>) -> Self {
                Self { $($field: Packed::read(from)),* }
            }
        }
    )*};
}

packed_by_field! {
    CellResults {
        outputs, measures, fractions, lacks_costly_fractions, lacks_endless_fractions, trials, solved,
        imprecise, unsettled, cross_check
    }
    CrossCheck { tests, worst, p_value }
    Distribution { outcomes, trials, solved, summary }
    Solved { recorded, unsolved, floor, ways, tail }
    Tail { is_high, chance, ways, is_cut_off }
    Summary { mean, fraction, deviation, spread }
    Estimate { value, interval, exact, bounds, hangs_on_rare_values }
}
