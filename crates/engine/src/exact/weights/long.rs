//! Ways of any size, all in one array: each row has as many words as the number that they are out of.
//!
//! A `UBig` for each row would spend most of its time in the allocator.

use std::ops::Range;

use dashu_int::ops::{BitTest, Gcd};
use dashu_int::{DoubleWord, UBig, Word};

#[derive(Debug, Clone)]
pub struct Long {
    /// Row after row, each from its lowest word.
    words: Vec<Word>,
    width: usize,
    pub of: UBig,
}

/// In words of 64 bits, so that costs are the same on every machine.
pub fn words_in(number: &UBig) -> usize {
    number.bit_len().div_ceil(64)
}

pub fn lcm(a: &UBig, b: &UBig) -> UBig {
    if a == b { a.clone() } else { a / a.gcd(b) * b }
}

impl Long {
    fn zeros(rows: usize, of: UBig) -> Self {
        let width = of.as_words().len();
        Self { words: vec![0; rows * width], width, of }
    }

    pub fn new(ways: &[UBig], of: UBig) -> Self {
        let mut long = Self::zeros(ways.len(), of);
        for (row, ways) in long.words.chunks_exact_mut(long.width).zip(ways) {
            row[..ways.as_words().len()].copy_from_slice(ways.as_words());
        }
        long
    }

    pub fn of_short(ways: &[u128], of: u128) -> Self {
        let (of, mut words) = (UBig::from(of), Vec::new());
        let width = of.as_words().len() as u32;
        for ways in ways {
            words.extend((0..width).map(|word| (ways >> (word * Word::BITS)) as Word));
        }
        Self { words, width: width as usize, of }
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.width
    }

    fn row(&self, row: usize) -> &[Word] {
        &self.words[row * self.width..][..self.width]
    }

    pub fn wholes(&self) -> impl Iterator<Item = UBig> {
        self.words.chunks_exact(self.width).map(UBig::from_words)
    }

    /// Unless it is 1.
    pub fn common_factor(&self) -> Option<UBig> {
        self.wholes().try_fold(self.of.clone(), |common, ways| {
            Some(common.gcd(ways)).filter(|it| !it.is_one())
        })
    }

    pub fn of_rows(&self, rows: &[u32]) -> Self {
        let mut words = Vec::with_capacity(rows.len() * self.width);
        rows.iter().for_each(|row| words.extend_from_slice(self.row(*row as usize)));
        Self { words, width: self.width, of: self.of.clone() }
    }

    pub fn summed(&self, targets: &[u32], count: usize) -> Self {
        let mut sums = Self::zeros(count, self.of.clone());
        for (row, target) in self.words.chunks_exact(self.width).zip(targets) {
            add_multiple(&mut sums.words[*target as usize * self.width..][..self.width], row, 1);
        }
        sums
    }

    pub fn scaled(&self, factor: &UBig, of: UBig) -> Self {
        let mut scaled = Self::zeros(0, of);
        scaled.extend_by(self, factor);
        scaled
    }

    pub fn empty(of: UBig) -> Self {
        Self::zeros(0, of)
    }

    /// Adds the rows of one whose `of` divides its own.
    pub fn extend(&mut self, other: &Self) {
        self.extend_by(other, &(&self.of / &other.of));
    }

    pub fn extend_by(&mut self, other: &Self, factor: &UBig) {
        let start = self.words.len();
        self.words.resize(start + other.len() * self.width, 0);
        let rows = self.words[start..].chunks_exact_mut(self.width);
        for (row, ways) in rows.zip(other.words.chunks_exact(other.width)) {
            add_product(row, trimmed(ways), factor.as_words());
        }
    }

    /// Each of its rows times each of the other's rows in that row's span.
    pub fn crossed(
        &self,
        other: &Self,
        spans: impl Iterator<Item = Range<usize>>,
        rows: usize,
        of: UBig,
    ) -> Self {
        let mut product = Self::zeros(rows, of);
        let mut rows = product.words.chunks_exact_mut(product.width);
        for (own, span) in self.words.chunks_exact(self.width).map(trimmed).zip(spans) {
            span.zip(&mut rows).for_each(|(at, row)| add_product(row, own, trimmed(other.row(at))));
        }
        product
    }
}

fn trimmed(words: &[Word]) -> &[Word] {
    &words[..words.iter().rposition(|word| *word != 0).map_or(0, |last| last + 1)]
}

/// The sum fits.
#[inline]
fn add_product(sum: &mut [Word], a: &[Word], b: &[Word]) {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    short.iter().enumerate().for_each(|(shift, word)| add_multiple(&mut sum[shift..], long, *word));
}

#[inline]
fn add_multiple(sum: &mut [Word], words: &[Word], factor: Word) {
    let (low, high) = sum.split_at_mut(words.len());
    let mut carry: DoubleWord = 0;
    for (sum, word) in low.iter_mut().zip(words) {
        carry += DoubleWord::from(*sum) + DoubleWord::from(*word) * DoubleWord::from(factor);
        (*sum, carry) = (carry as Word, carry >> Word::BITS);
    }
    for sum in high {
        if carry == 0 {
            break;
        }
        carry += DoubleWord::from(*sum);
        (*sum, carry) = (carry as Word, carry >> Word::BITS);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_products_carry_as_those_of_whole_numbers_do() {
        let ways = [0, 64, 128, 191].map(|bits| (UBig::ONE << bits) - 1_u8);
        let of = UBig::ONE << 192;
        let long = Long::new(&ways, of.clone());
        let products = long.crossed(&long, [0..4, 0..4, 0..4, 0..4].into_iter(), 16, of.sqr());
        let expected: Vec<UBig> =
            ways.iter().flat_map(|a| ways.iter().map(move |b| a * b)).collect();
        assert_eq!(products.wholes().collect::<Vec<_>>(), expected);
        assert_eq!(products.summed(&[0; 16], 1).wholes().next(), Some(expected.iter().sum()));
    }
}
