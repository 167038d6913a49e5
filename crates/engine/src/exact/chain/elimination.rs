//! The states of one component, eliminated one by one: a sparse LU factorisation.
//!
//! Each pivot is the sum of the ways on from its state, as Grassmann, Taksar and Heyman have it.
//! Nothing is subtracted, so even a way out of 1 in 10¹⁰⁰ keeps its digits.

use super::scalar::Scalar;
use crate::exact::budget::Budget;
use crate::exact::stop::Stop;

/// Positions, each with its number.
type Row<S> = Vec<(u32, S)>;

pub struct Elimination<S> {
    lower: Vec<Row<S>>,
    upper: Vec<Row<S>>,
    pivots: Vec<S>,
    entries: usize,
}

impl<S: Scalar> Elimination<S> {
    /// Each row has a state's edges: to a position in the component, or out of it.
    pub fn new<'s, R>(
        rows: impl ExactSizeIterator<Item = R>,
        budget: &mut Budget,
    ) -> Result<Self, Stop>
    where
        S: 's,
        R: Iterator<Item = (Option<usize>, &'s S)>,
    {
        let mut all = Self { lower: Vec::new(), upper: Vec::new(), pivots: Vec::new(), entries: 0 };
        let (mut row, mut ways_out) = (SparseRow::new(rows.len()), Vec::<S>::new());
        for (own, edges) in rows.enumerate() {
            let (mut lower, mut upper, mut out) = (Vec::new(), Vec::new(), S::default());
            for (target, weight) in edges {
                match target {
                    Some(target) => row.add(target, weight),
                    None => out.add(weight),
                }
            }
            while let Some((position, mut weight)) = row.take_first() {
                if position < own {
                    let mut share = weight.divided(&all.pivots[position]);
                    share.tidy(budget)?;
                    share.pay(all.upper[position].len() + 8, all.entries, budget)?;
                    all.upper[position].iter().for_each(|(onward, weight)| {
                        row.add(*onward as usize, &share.times(weight))
                    });
                    out.add(&share.times(&ways_out[position]));
                    lower.push((position as u32, share));
                } else if position > own {
                    weight.tidy(budget)?;
                    upper.push((position as u32, weight));
                }
            }
            out.tidy(budget)?;
            let mut pivot = out.clone();
            upper.iter().for_each(|(_, weight)| pivot.add(weight));
            pivot.tidy(budget)?;
            all.entries += lower.len() + upper.len() + 4;
            all.lower.push(lower);
            all.upper.push(upper);
            all.pivots.push(pivot);
            ways_out.push(out);
        }
        Ok(all)
    }

    /// Turns what flows into each state into what flows along each unit of its edges' weights.
    pub fn solve(&self, flows: &mut [S], budget: &mut Budget) -> Result<(), Stop> {
        let mut pass_on = |flows: &mut [S], from: usize, row: &Row<S>| {
            flows[from].tidy(budget)?;
            let flow = flows[from].clone();
            row.iter().for_each(|(to, weight)| flows[*to as usize].add(&flow.times(weight)));
            flow.pay(row.len() + 4, flows.len(), budget)
        };
        for (from, (row, pivot)) in self.upper.iter().zip(&self.pivots).enumerate() {
            flows[from] = flows[from].divided(pivot);
            pass_on(flows, from, row)?;
        }
        self.lower.iter().enumerate().rev().try_for_each(|(from, row)| pass_on(flows, from, row))
    }
}

impl Elimination<f64> {
    /// The other way round: turns what each state's edges cost, by their weights, into what a trial
    /// that starts there may expect to pay.
    pub fn expect(&self, costs: &mut [f64]) {
        let sum = |row: &Row<f64>, costs: &[f64]| {
            row.iter().map(|(to, weight)| weight * costs[*to as usize]).sum::<f64>()
        };
        (0..costs.len()).for_each(|own| costs[own] += sum(&self.lower[own], costs));
        for own in (0..costs.len()).rev() {
            costs[own] = (costs[own] + sum(&self.upper[own], costs)) / self.pivots[own];
        }
    }
}

/// A row that is added to at random, and emptied from the left.
struct SparseRow<S> {
    weights: Vec<S>,
    /// A bit for each position that is in use. None is before word `first`, or from word `end` on.
    used: Vec<u64>,
    first: usize,
    end: usize,
}

impl<S: Scalar> SparseRow<S> {
    fn new(len: usize) -> Self {
        Self {
            weights: vec![S::default(); len],
            used: vec![0; len.div_ceil(64)],
            first: usize::MAX,
            end: 0,
        }
    }

    #[inline]
    fn add(&mut self, position: usize, weight: &S) {
        self.weights[position].add(weight);
        self.used[position / 64] |= 1 << (position % 64);
        (self.first, self.end) = (self.first.min(position / 64), self.end.max(position / 64 + 1));
    }

    fn take_first(&mut self) -> Option<(usize, S)> {
        let Some(word) = (self.first..self.end).find(|word| self.used[*word] != 0) else {
            (self.first, self.end) = (usize::MAX, 0);
            return None;
        };
        let position = 64 * word + self.used[word].trailing_zeros() as usize;
        self.used[word] &= self.used[word] - 1;
        self.first = word;
        Some((position, std::mem::take(&mut self.weights[position])))
    }
}
