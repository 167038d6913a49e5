//! Weights that meet: rows beside rows, and rows times rows.

use std::ops::{Mul, Range};

use dashu_int::UBig;
use dashu_int::ops::DivRem;
use num_integer::Integer;

use super::long::Long;
use super::{Weights, lcm, words_in};
use crate::exact::budget::Budget;

/// What handling one long number costs before its length counts.
const LONG_OVERHEAD: usize = 6;

impl Weights {
    fn short(&self) -> Option<(&[u128], u128)> {
        if let Self::Ways { ways, of } = self { Some((ways, *of)) } else { None }
    }

    pub fn concat(parts: &[&Self], budget: &mut Budget) -> Self {
        let short_lcm = |common: u128, part: &&Self| match part.short()?.1 {
            of if of == common => Some(of),
            of => (common / of.gcd(&(common % of))).checked_mul(of),
        };
        let rows: usize = parts.iter().map(|part| part.len()).sum();
        if let Some(common) = parts.iter().try_fold(1, short_lcm) {
            let mut all = Vec::with_capacity(rows);
            for (ways, of) in parts.iter().filter_map(|part| part.short()) {
                let factor = if of == common { 1 } else { common / of };
                all.extend(ways.iter().map(|ways| ways * factor));
            }
            return Self::Ways { ways: all, of: common };
        }
        let long_lcm = |common: UBig, part: &&Self| {
            let (of, width) = (part.of()?, words_in(&common));
            let cost = (part.len() + 8) * (LONG_OVERHEAD + width * words_in(&of));
            budget.affords_long(cost, rows * width).then(|| lcm(&common, &of))
        };
        if parts.iter().all(|part| part.is_exact())
            && let Some(common) = parts.iter().try_fold(UBig::ONE, long_lcm)
        {
            let mut all = Long::empty(common);
            parts.iter().for_each(|part| all.extend(&part.as_long()));
            return Self::Long(all.into());
        }
        match parts.iter().any(|part| matches!(part, Self::Extended(_))) {
            true => Self::Extended(
                parts.iter().map(|part| part.extended()).collect::<Vec<_>>().concat(),
            ),
            false => {
                Self::Chances(parts.iter().map(|part| part.chances()).collect::<Vec<_>>().concat())
            }
        }
    }

    /// Each row with each row of `other`, the latter varying fastest.
    pub fn product(self, other: Self, budget: &mut Budget) -> Self {
        let (outer, inner) = (self.len(), other.len());
        match (self.short(), other.short()) {
            (Some(([1], 1)), _) => other,
            (_, Some(([1], 1))) => self,
            _ => self.crossed(other, std::iter::repeat_n(0..inner, outer), outer * inner, budget),
        }
    }

    /// Each row with each row of its case. If it `cancels`, a row's ways are likely to be a multiple
    /// of what its case's are out of, as they are when the faces of a pool are taken one by one.
    pub fn mixed(
        self,
        case_of_row: &[u32],
        cases: &[&Self],
        cancels: bool,
        budget: &mut Budget,
    ) -> Self {
        let mut starts = vec![0];
        cases.iter().for_each(|case| starts.push(starts[starts.len() - 1] + case.len()));
        let spans =
            case_of_row.iter().map(|case| starts[*case as usize]..starts[*case as usize + 1]);
        let rows = spans.clone().map(|span| span.len()).sum();
        let cancelled =
            cancels.then(|| self.cancelled(case_of_row, cases, spans.clone(), rows, budget));
        cancelled
            .flatten()
            .unwrap_or_else(|| self.crossed(Self::concat(cases, budget), spans, rows, budget))
    }

    fn cancelled(
        &self,
        case_of_row: &[u32],
        cases: &[&Self],
        spans: impl Iterator<Item = Range<usize>>,
        rows: usize,
        budget: &mut Budget,
    ) -> Option<Self> {
        if let Some((ways, of)) = self.short() {
            let mut product = Vec::with_capacity(rows);
            for (ways, case) in ways.iter().zip(case_of_row) {
                let (within, divisor) = cases[*case as usize].short()?;
                let share = Some(ways / divisor).filter(|share| share * divisor == *ways)?;
                product.extend(within.iter().map(|ways| ways * share));
            }
            return Some(Self::Ways { ways: product, of });
        }
        let Self::Long(long) = self else { return None };
        let divisors: Vec<UBig> = cases.iter().map(|case| case.of()).collect::<Option<_>>()?;
        let divided = |(ways, case): (UBig, &u32)| {
            let (share, rest) = ways.div_rem(&divisors[*case as usize]);
            rest.is_zero().then_some(share)
        };
        let shares: Vec<UBig> =
            long.wholes().zip(case_of_row).map(divided).collect::<Option<_>>()?;
        let width = words_in(&long.of);
        let cost = (rows + 8 * long.len()) * (LONG_OVERHEAD + width + width * width / 4);
        budget.affords_long(cost, rows * width).then(|| {
            let mut within = Long::empty(divisors.into_iter().max().unwrap_or(UBig::ONE));
            cases.iter().for_each(|case| within.extend_by(&case.as_long(), &UBig::ONE));
            let shares = Long::new(&shares, long.of.clone());
            Self::Long(shares.crossed(&within, spans, rows, long.of.clone()).into())
        })
    }

    fn crossed(
        mut self,
        mut other: Self,
        spans: impl Iterator<Item = Range<usize>>,
        rows: usize,
        budget: &mut Budget,
    ) -> Self {
        fn crossed<W: Copy + Mul<Output = W>>(
            a: &[W],
            b: &[W],
            spans: impl Iterator<Item = Range<usize>>,
            rows: usize,
        ) -> Vec<W> {
            let mut product = Vec::with_capacity(rows);
            a.iter()
                .zip(spans)
                .for_each(|(a, span)| product.extend(b[span].iter().map(|b| *a * *b)));
            product
        }
        let overflows = |a: &Self, b: &Self| Some(a.short()?.1.checked_mul(b.short()?.1).is_none());
        if overflows(&self, &other) == Some(true) {
            self.reduce();
            other.reduce();
        }
        if let Some(((a, a_of), (b, b_of))) = self.short().zip(other.short())
            && let Some(of) = a_of.checked_mul(b_of)
        {
            return Self::Ways { ways: crossed(a, b, spans, rows), of };
        }
        if self.is_exact()
            && let Some((a, b)) = other.of().and_then(|b| Some((self.of()?, b)))
        {
            let [a_words, b_words] = [&a, &b].map(words_in);
            let width = a_words + b_words;
            if budget.affords_long(
                rows.saturating_mul(LONG_OVERHEAD + a_words * b_words / 2 + 2 * width),
                rows * width,
            ) {
                return Self::Long(
                    self.as_long().crossed(&other.as_long(), spans, rows, a * b).into(),
                );
            }
        }
        match (&self, &other) {
            (Self::Extended(_), _) | (_, Self::Extended(_)) => {
                Self::Extended(crossed(&self.extended(), &other.extended(), spans, rows))
            }
            _ => Self::Chances(crossed(&self.chances(), &other.chances(), spans, rows)),
        }
    }
}
