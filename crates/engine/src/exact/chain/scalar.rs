//! The numbers that a chain is solved in. Solving never subtracts, so floats keep their digits.

use dashu_int::ops::{DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::graph::Graph;
use crate::exact::budget::Budget;
use crate::exact::stop::Stop;
use crate::exact::weights::{Extended, LEAST_CHANCE, Weights, lcm, words_in};

/// The default is 0.
pub trait Scalar: Clone + Default {
    const MAY_UNDERFLOW: bool = false;

    fn of_weights(weights: &Weights) -> Vec<Self>;
    fn to_weights(all: Vec<Self>, budget: &mut Budget) -> Result<Weights, Stop>;
    fn add(&mut self, other: &Self);
    fn times(&self, other: &Self) -> Self;
    fn divided(&self, divisor: &Self) -> Self;
    fn to_f64(&self) -> f64;
    /// Pays for so many products with numbers like this, of which so many are held.
    fn pay(&self, products: usize, held: usize, budget: &mut Budget) -> Result<(), Stop>;

    /// Shortens it, where it would otherwise double in length with each use.
    fn tidy(&mut self, _: &mut Budget) -> Result<(), Stop> {
        Ok(())
    }

    fn of_edges(graph: &Graph) -> Vec<Self> {
        graph.weights.iter().flat_map(Self::of_weights).collect()
    }

    fn afford_edges(graph: &Graph, budget: &mut Budget) -> Result<(), Stop> {
        Self::default().pay(graph.targets.len(), graph.targets.len(), budget)
    }
}

impl Scalar for f64 {
    const MAY_UNDERFLOW: bool = true;

    fn of_weights(weights: &Weights) -> Vec<Self> {
        weights.chances().iter().map(|chance| chance.max(LEAST_CHANCE)).collect()
    }

    fn to_weights(all: Vec<Self>, _: &mut Budget) -> Result<Weights, Stop> {
        Ok(Weights::Chances(all))
    }

    fn add(&mut self, other: &Self) {
        *self += other;
    }

    fn times(&self, other: &Self) -> Self {
        self * other
    }

    fn divided(&self, divisor: &Self) -> Self {
        self / divisor
    }

    fn to_f64(&self) -> f64 {
        *self
    }

    fn pay(&self, products: usize, held: usize, budget: &mut Budget) -> Result<(), Stop> {
        budget.check_table(held, 0).and_then(|_| budget.spend(products))
    }
}

impl Scalar for Extended {
    fn of_weights(weights: &Weights) -> Vec<Self> {
        let possible =
            |chance: &Self| if *chance == Self::default() { LEAST_CHANCE.into() } else { *chance };
        weights.extended().iter().map(possible).collect()
    }

    fn to_weights(all: Vec<Self>, _: &mut Budget) -> Result<Weights, Stop> {
        Ok(Weights::Extended(all))
    }

    fn add(&mut self, other: &Self) {
        *self += *other;
    }

    fn times(&self, other: &Self) -> Self {
        *self * *other
    }

    fn divided(&self, divisor: &Self) -> Self {
        *self / *divisor
    }

    fn to_f64(&self) -> f64 {
        Self::to_f64(*self)
    }

    fn pay(&self, products: usize, held: usize, budget: &mut Budget) -> Result<(), Stop> {
        0.0.pay(4 * products, held, budget)
    }
}

/// Not in lowest terms: the denominators in a chain share most of their factors, so their common
/// multiple is quick to find, where a numerator's common divisor is not.
#[derive(Clone)]
pub struct Ratio {
    top: IBig,
    bottom: UBig,
    /// The work of the common divisors that were found for it, which is paid when it is used.
    debt: usize,
}

impl Default for Ratio {
    fn default() -> Self {
        Self::whole(0)
    }
}

impl Ratio {
    fn new(top: IBig, bottom: UBig) -> Self {
        Self { top, bottom, debt: 0 }
    }

    pub fn whole(top: impl Into<IBig>) -> Self {
        Self::new(top.into(), UBig::ONE)
    }

    pub fn of(fraction: RBig) -> Self {
        let (top, bottom) = fraction.into_parts();
        Self::new(top, bottom)
    }

    pub fn reduced(self) -> RBig {
        RBig::from_parts(self.top, self.bottom)
    }

    fn words(&self) -> usize {
        words_in(&self.bottom)
    }
}

fn afford(work: usize, words: usize, budget: &mut Budget) -> Result<(), Stop> {
    budget.check_cancellation()?;
    budget.affords_long(work, words).then_some(()).ok_or(Stop::NoFraction)
}

impl Scalar for Ratio {
    fn of_weights(weights: &Weights) -> Vec<Self> {
        let (ways, of) = (weights.ways().unwrap_or_default(), weights.of().unwrap_or(UBig::ONE));
        ways.into_iter().map(|ways| Self::new(ways.into(), of.clone())).collect()
    }

    /// Whole numbers, without a common factor within a node.
    fn of_edges(graph: &Graph) -> Vec<Self> {
        let mut ways: Vec<UBig> =
            graph.weights.iter().flat_map(|part| part.ways().unwrap_or_default()).collect();
        for node in 0..graph.nodes() as u32 {
            let own = &mut ways[graph.edges(node)];
            let common = own.iter().try_fold(UBig::ZERO, |common, ways| {
                Some(common.gcd(ways)).filter(|it| !it.is_one())
            });
            common.into_iter().for_each(|common| own.iter_mut().for_each(|ways| *ways /= &common));
        }
        ways.into_iter().map(Self::whole).collect()
    }

    fn afford_edges(graph: &Graph, budget: &mut Budget) -> Result<(), Stop> {
        let words: usize = graph.weights.iter().map(|part| part.size() + 6 * part.len()).sum();
        afford(12 * words, words, budget)
    }

    fn to_weights(all: Vec<Self>, budget: &mut Budget) -> Result<Weights, Stop> {
        let mut of = UBig::ONE;
        for ratio in &all {
            let (own, common) = (ratio.words(), words_in(&of));
            afford(100 + own * common + 20 * common, all.len() * common, budget)?;
            of = lcm(&of, &ratio.bottom);
        }
        let ways: Vec<UBig> =
            all.into_iter().map(|ratio| ratio.top.unsigned_abs() * (&of / ratio.bottom)).collect();
        Ok(Weights::of_ways(&ways, of))
    }

    fn add(&mut self, other: &Self) {
        if self.top.is_zero() {
            return self.clone_from(other);
        }
        self.debt += other.debt;
        if self.bottom == other.bottom {
            self.top += &other.top;
            return;
        }
        let is_finer = self.bottom > other.bottom;
        let (fine, coarse) = if is_finer { (&*self, other) } else { (other, &*self) };
        let (factor, rest) = (&fine.bottom).div_rem(&coarse.bottom);
        let debt = self.debt + words_in(&factor) * coarse.words();
        *self = if rest.is_zero() {
            Self { top: &coarse.top * factor + &fine.top, bottom: fine.bottom.clone(), debt }
        } else {
            let common = (&coarse.bottom).gcd(rest);
            let (for_fine, for_coarse) = (&coarse.bottom / &common, &fine.bottom / common);
            let debt = debt + (200 + 8 * fine.words()) * words_in(&for_coarse);
            Self {
                top: &fine.top * &for_fine + &coarse.top * for_coarse,
                bottom: &fine.bottom * for_fine,
                debt,
            }
        };
    }

    fn times(&self, other: &Self) -> Self {
        let debt = self.words() * other.words() / 2;
        Self { top: &self.top * &other.top, bottom: &self.bottom * &other.bottom, debt }
    }

    /// The divisor is above 0.
    fn divided(&self, divisor: &Self) -> Self {
        let bottom = &self.bottom * (&divisor.top).unsigned_abs();
        Self { top: &self.top * &divisor.bottom, bottom, debt: self.debt }
    }

    fn to_f64(&self) -> f64 {
        (Extended::from(&(&self.top).unsigned_abs()) / Extended::from(&self.bottom)).to_f64()
    }

    fn pay(&self, products: usize, held: usize, budget: &mut Budget) -> Result<(), Stop> {
        let words = self.words();
        afford(self.debt + products * (60 + 5 * words), held * (2 * words + 6), budget)
    }

    fn tidy(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        let words = self.words();
        afford(self.debt + 100 + 200 * words + 3 * words * words, words, budget)?;
        *self = Self::of(std::mem::take(self).reduced());
        Ok(())
    }
}
