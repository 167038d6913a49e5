//! The equations of a Markov chain, `x = b + P x`, and their transpose.
//!
//! They are solved by Gaussian elimination in the form of Grassmann, Taksar and Heyman, which
//! subtracts nothing. If that fills the rows up, Gauss-Seidel iteration takes over.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use oddsmith_model::Cancellation;

use super::Trouble;

/// In terms that are multiplied and added: some seconds.
const MOST_WORK: u64 = 4_000_000_000;
/// Elimination may take so many steps for each term, and these besides.
const STEPS_PER_TERM: usize = 40;
const FREE_STEPS: usize = 3_000_000;
const MOST_FILL: usize = 20_000_000;

pub struct Effort<'a> {
    left: u64,
    stop: &'a Cancellation,
}

impl<'a> Effort<'a> {
    pub fn new(stop: &'a Cancellation) -> Self {
        Self { left: MOST_WORK, stop }
    }

    pub fn spend(&mut self, work: usize) -> Result<(), Trouble> {
        self.left = self.left.checked_sub(work as u64).ok_or(Trouble::TooLarge)?;
        Ok(self.stop.check()?)
    }
}

#[derive(Default)]
pub struct Rows {
    ends: Vec<u32>,
    terms: Vec<(u32, f64)>,
}

impl Rows {
    pub fn add(&mut self, column: u32, factor: f64) {
        self.terms.push((column, factor));
    }

    pub fn end_row(&mut self) {
        self.ends.push(self.terms.len() as u32);
    }

    fn row(&self, row: usize) -> &[(u32, f64)] {
        let start = row.checked_sub(1).map_or(0, |earlier| self.ends[earlier]);
        &self.terms[start as usize..self.ends[row] as usize]
    }

    fn times(&self, row: usize, x: &[f64]) -> f64 {
        self.row(row).iter().map(|(column, factor)| factor * x[*column as usize]).sum()
    }

    fn spread(&self, row: usize, amount: f64, x: &mut [f64]) {
        self.row(row).iter().for_each(|(column, factor)| x[*column as usize] += factor * amount);
    }
}

pub enum Chain {
    /// `I - P` is `(pivots - lower) (I - upper)`.
    Eliminated {
        lower: Rows,
        pivots: Vec<f64>,
        upper: Rows,
    },
    Iterated(Rows),
}

impl Chain {
    /// `leaks` are the chances of leaving from each row. Every row must lead to one.
    pub fn new(rows: Rows, mut leaks: Vec<f64>, effort: &mut Effort<'_>) -> Result<Self, Trouble> {
        let (mut lower, mut pivots, mut upper) = (Rows::default(), Vec::new(), Rows::default());
        let (mut sums, mut is_held) = (vec![0.0; leaks.len()], vec![false; leaks.len()]);
        let (mut held, mut steps) = (BinaryHeap::new(), 0);
        for row in 0..leaks.len() {
            let (mut terms, mut factor) = (rows.row(row), 1.0);
            loop {
                steps += 1 + terms.len();
                for (column, chance) in terms.iter().filter(|(column, _)| *column as usize != row) {
                    sums[*column as usize] += factor * chance;
                    if !std::mem::replace(&mut is_held[*column as usize], true) {
                        held.push(Reverse(*column as usize));
                    }
                }
                let Some(&Reverse(earlier)) = held.peek().filter(|column| column.0 < row) else {
                    break;
                };
                held.pop();
                (factor, is_held[earlier]) = (std::mem::take(&mut sums[earlier]), false);
                lower.add(earlier as u32, factor);
                leaks[row] += factor * leaks[earlier];
                terms = upper.row(earlier);
            }
            let pivot =
                held.iter().fold(leaks[row], |sum, column| sum + sums[column.0]).max(1e-250);
            for Reverse(later) in held.drain() {
                upper.add(later as u32, std::mem::take(&mut sums[later]) / pivot);
                is_held[later] = false;
            }
            leaks[row] /= pivot;
            pivots.push(pivot);
            lower.end_row();
            upper.end_row();
            let fill = lower.terms.len() + upper.terms.len();
            if steps > FREE_STEPS + STEPS_PER_TERM * rows.terms.len() || fill > MOST_FILL {
                return effort.spend(steps).map(|()| Self::Iterated(rows));
            }
        }
        effort.spend(4 * steps).map(|()| Self::Eliminated { lower, pivots, upper })
    }

    /// `x` holds a first guess. Iteration ends once no value moves by this share of the largest.
    pub fn solve(
        &self,
        b: &[f64],
        x: &mut [f64],
        share: f64,
        effort: &mut Effort<'_>,
    ) -> Result<(), Trouble> {
        match self {
            Self::Eliminated { lower, pivots, upper } => {
                (0..x.len()).for_each(|row| x[row] = (b[row] + lower.times(row, x)) / pivots[row]);
                (0..x.len()).rev().for_each(|row| x[row] += upper.times(row, x));
                Ok(())
            }
            Self::Iterated(rows) => loop {
                let (mut moved, mut largest) = (0.0_f64, 0.0_f64);
                for row in 0..x.len() {
                    let value = b[row] + rows.times(row, x);
                    moved = moved.max((value - std::mem::replace(&mut x[row], value)).abs());
                    largest = largest.max(value.abs());
                }
                effort.spend(rows.terms.len() + x.len())?;
                if moved <= share * largest {
                    return Ok(());
                }
            },
        }
    }

    /// How often each row is passed through, given how often the chain is entered there.
    pub fn visits(
        &self,
        mut entering: Vec<f64>,
        effort: &mut Effort<'_>,
    ) -> Result<Vec<f64>, Trouble> {
        let mut visits = vec![0.0; entering.len()];
        match self {
            Self::Eliminated { lower, pivots, upper } => {
                (0..visits.len()).for_each(|row| upper.spread(row, entering[row], &mut entering));
                for row in (0..visits.len()).rev() {
                    visits[row] = entering[row] / pivots[row];
                    lower.spread(row, visits[row], &mut entering);
                }
            }
            Self::Iterated(rows) => {
                let negligible = 1e-13 * entering.iter().sum::<f64>();
                while entering.iter().sum::<f64>() > negligible {
                    for row in (0..visits.len()).rev() {
                        let amount = std::mem::take(&mut entering[row]);
                        visits[row] += amount;
                        rows.spread(row, amount, &mut entering);
                    }
                    effort.spend(rows.terms.len() + visits.len())?;
                }
            }
        }
        Ok(visits)
    }
}
