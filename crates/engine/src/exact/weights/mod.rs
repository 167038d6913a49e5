//! The probabilities of a factor's rows: whole numbers of ways while the budget allows, then floats.

mod extended;
mod long;
mod mixing;

use std::borrow::Cow;

use dashu_int::UBig;
use dashu_int::ops::Gcd;
use num_integer::Integer;

use super::budget::Budget;
use long::Long;

pub use extended::Extended;
pub use long::{lcm, words_in};

/// A possible outcome is held at this chance rather than let vanish.
pub const LEAST_CHANCE: f64 = 1e-295;

#[derive(Debug, Clone)]
pub enum Weights {
    /// The ways add up to at most `of`, so only `of` can overflow.
    Ways {
        ways: Vec<u128>,
        of: u128,
    },
    /// The same past 128 bits.
    Long(Box<Long>),
    Chances(Vec<f64>),
    /// Slower, and only used once floats have underflowed. Whatever meets them becomes extended.
    Extended(Vec<Extended>),
}

impl Weights {
    pub fn uniform(rows: usize) -> Self {
        Self::Ways { ways: vec![1; rows], of: rows as u128 }
    }

    /// For rows that are each certain in a case of their own.
    pub fn ones(rows: usize) -> Self {
        Self::Ways { ways: vec![1; rows], of: 1 }
    }

    /// No row has more ways than `of`.
    pub fn of_ways(ways: &[UBig], of: UBig) -> Self {
        let short = |ways: &UBig| u128::try_from(ways).expect("a part fits where the whole does");
        match u128::try_from(&of) {
            Ok(of) => Self::Ways { ways: ways.iter().map(short).collect(), of },
            Err(_) => Self::Long(Long::new(ways, of).into()),
        }
    }

    /// What the ways are out of, unless it holds floats.
    pub fn of(&self) -> Option<UBig> {
        match self {
            Self::Ways { of, .. } => Some((*of).into()),
            Self::Long(long) => Some(long.of.clone()),
            _ => None,
        }
    }

    pub fn ways(&self) -> Option<Vec<UBig>> {
        match self {
            Self::Ways { ways, .. } => Some(ways.iter().copied().map(UBig::from).collect()),
            Self::Long(long) => Some(long.wholes().collect()),
            _ => None,
        }
    }

    pub fn is_exact(&self) -> bool {
        matches!(self, Self::Ways { .. } | Self::Long(_))
    }

    /// The memory that it takes, in values.
    pub fn size(&self) -> usize {
        self.len() * if let Self::Long(long) = self { words_in(&long.of) } else { 2 }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Long(long) => long.len(),
            Self::Ways { ways, .. } => ways.len(),
            Self::Chances(chances) => chances.len(),
            Self::Extended(chances) => chances.len(),
        }
    }

    pub fn chances(&self) -> Cow<'_, [f64]> {
        match self {
            Self::Ways { ways, of } => ways.iter().map(|ways| *ways as f64 / *of as f64).collect(),
            Self::Chances(chances) => chances.into(),
            _ => self.extended().iter().map(|chance| chance.to_f64()).collect(),
        }
    }

    pub fn extended(&self) -> Cow<'_, [Extended]> {
        match self {
            Self::Extended(chances) => chances.into(),
            Self::Long(long) => {
                let of = Extended::from(&long.of);
                long.wholes().map(|ways| Extended::from(&ways) / of).collect()
            }
            _ => self.chances().iter().copied().map(Extended::from).collect(),
        }
    }

    pub fn total(&self) -> f64 {
        match self {
            Self::Ways { ways, of } => ways.iter().sum::<u128>() as f64 / *of as f64,
            Self::Chances(chances) => chances.iter().sum(),
            Self::Extended(chances) => Extended::sum(chances).to_f64(),
            Self::Long(long) => {
                Self::Long(long.summed(&vec![0; long.len()], 1).into()).chances()[0]
            }
        }
    }

    /// Turns the chances of `cases` that are equally likely into those within each case.
    pub fn within_cases(&mut self, cases: usize) {
        match self {
            _ if cases == 1 => {}
            Self::Ways { ways, of } => {
                let common = Integer::gcd(of, &(cases as u128));
                let factor = cases as u128 / common;
                ways.iter_mut().for_each(|ways| *ways *= factor);
                *of /= common;
            }
            Self::Long(long) => {
                let common = Gcd::gcd(&long.of, &UBig::from(cases));
                **long = long.scaled(&(UBig::from(cases) / &common), &long.of / common);
            }
            Self::Chances(chances) => chances.iter_mut().for_each(|chance| *chance *= cases as f64),
            Self::Extended(chances) => {
                chances.iter_mut().for_each(|it| *it = *it * (cases as f64).into())
            }
        }
    }

    /// Divides out the common factor, which puts off an overflow.
    pub fn reduce(&mut self) {
        if let Self::Long(long) = self
            && let Some(common) = long.common_factor()
        {
            let ways: Vec<UBig> = long.wholes().map(|ways| ways / &common).collect();
            *self = Self::of_ways(&ways, &long.of / common);
            return;
        }
        let Self::Ways { ways, of } = self else { return };
        let common = ways.iter().try_fold(*of, |common, ways| {
            Some(Integer::gcd(&common, &(ways % common))).filter(|common| *common > 1)
        });
        if let Some(common) = common {
            ways.iter_mut().chain([of]).for_each(|ways| *ways /= common);
        }
    }

    /// Adds rows, for other trials.
    pub fn append(&mut self, other: Self, budget: &mut Budget) {
        match (&mut *self, &other) {
            (Self::Ways { ways, of }, Self::Ways { ways: more, of: more_of })
                if *of % more_of == 0 =>
            {
                let factor = *of / more_of;
                ways.extend(more.iter().map(|ways| ways * factor))
            }
            (Self::Long(long), _) if other.of().is_some_and(|of| (&long.of % of).is_zero()) => {
                long.extend(&other.as_long())
            }
            (Self::Extended(chances), _) => chances.extend_from_slice(&other.extended()),
            (Self::Chances(chances), Self::Chances(_) | Self::Ways { .. } | Self::Long(_)) => {
                chances.extend_from_slice(&other.chances())
            }
            _ => *self = Self::concat(&[self, &other], budget),
        }
    }

    /// It must hold ways.
    fn as_long(&self) -> Cow<'_, Long> {
        match self {
            Self::Long(long) => Cow::Borrowed(long),
            Self::Ways { ways, of } => Cow::Owned(Long::of_short(ways, *of)),
            _ => unreachable!("floats have no ways"),
        }
    }

    pub fn of_rows(&self, rows: &[u32]) -> Self {
        match self {
            Self::Ways { ways, of } => Self::Ways { ways: picked(ways, rows), of: *of },
            Self::Long(long) => Self::Long(long.of_rows(rows).into()),
            Self::Chances(chances) => Self::Chances(picked(chances, rows)),
            Self::Extended(chances) => Self::Extended(picked(chances, rows)),
        }
    }

    /// Adds each row into the one of `count` new rows that `targets` names.
    pub fn summed(&self, targets: &[u32], count: usize) -> Self {
        fn sums<W: Copy + Default + std::ops::AddAssign>(
            weights: &[W],
            targets: &[u32],
            count: usize,
        ) -> Vec<W> {
            let mut sums = vec![W::default(); count];
            weights
                .iter()
                .zip(targets)
                .for_each(|(weight, target)| sums[*target as usize] += *weight);
            sums
        }
        match self {
            Self::Ways { ways, of } => Self::Ways { ways: sums(ways, targets, count), of: *of },
            Self::Long(long) => Self::Long(long.summed(targets, count).into()),
            Self::Chances(chances) => Self::Chances(sums(chances, targets, count)),
            Self::Extended(chances) => Self::Extended(sums(chances, targets, count)),
        }
    }
}

pub fn picked<T: Copy>(all: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|row| all[*row as usize]).collect()
}
