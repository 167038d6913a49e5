//! A joint distribution of some registers: a column for each, and a weight for each row.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::budget::Budget;
use super::stop::Stop;
use super::weights::{LEAST_CHANCE, Weights, picked};
use crate::plan::{Range, Reg};

#[derive(Debug, Clone)]
pub struct Factor {
    pub columns: Vec<(Reg, Vec<i64>)>,
    pub weights: Weights,
    /// The probability missing from it because a loop was not followed to its end.
    pub unsolved: f64,
    /// It holds only the trials that are still in a running loop, so its total matters.
    pub partial: bool,
    /// Rows may have become equal. They are merged only before that would multiply the work.
    unmerged: bool,
}

/// Rows sorted into classes of equal values.
pub struct Classes {
    pub of_row: Vec<u32>,
    /// The first row of each class.
    pub firsts: Vec<u32>,
}

impl Factor {
    pub fn new(columns: Vec<(Reg, Vec<i64>)>, weights: Weights) -> Self {
        Self { columns, weights, unsolved: 0.0, partial: false, unmerged: false }
    }

    /// One row without values, which is certain.
    pub fn certain() -> Self {
        Self::new(Vec::new(), Weights::uniform(1))
    }

    pub fn rows(&self) -> usize {
        self.weights.len()
    }

    pub fn column(&self, reg: Reg) -> Option<&[i64]> {
        self.columns.iter().rfind(|(present, _)| *present == reg).map(|(_, column)| &column[..])
    }

    /// Its rows in classes of equal values.
    pub fn classes(&self) -> Classes {
        classes(self.columns.iter().map(|(_, column)| &column[..]), self.rows())
    }

    /// Holds a column to the values that are told apart.
    pub fn clamp(&mut self, reg: Reg, to: Range) {
        for (_, column) in self.columns.iter_mut().filter(|(own, _)| *own == reg) {
            column.iter_mut().for_each(|value| *value = (*value).clamp(to.low, to.high));
            self.unmerged = true;
        }
    }

    /// Says whether it had the column.
    pub fn remove(&mut self, reg: Reg) -> bool {
        let position = self.columns.iter().rposition(|(own, _)| *own == reg);
        self.unmerged |= position.is_some();
        position.map(|position| self.columns.swap_remove(position)).is_some()
    }

    pub fn retain(&mut self, keep: impl Fn(Reg) -> bool) {
        let before = self.columns.len();
        self.columns.retain(|(reg, _)| keep(*reg));
        self.unmerged |= self.columns.len() < before;
    }

    /// Its distribution over some of its registers.
    pub fn marginal(&self, keep: impl Fn(Reg) -> bool, budget: &mut Budget) -> Result<Self, Stop> {
        let columns: Vec<_> = self.columns.iter().filter(|(reg, _)| keep(*reg)).cloned().collect();
        let unmerged = self.unmerged || columns.len() < self.columns.len();
        let mut marginal = Self { columns, weights: self.weights.clone(), unmerged, ..*self };
        marginal.merge(budget)?;
        Ok(marginal)
    }

    pub fn of_rows(&self, rows: &[u32]) -> Self {
        let columns =
            self.columns.iter().map(|(reg, column)| (*reg, picked(column, rows))).collect();
        Self { columns, weights: self.weights.of_rows(rows), ..*self }
    }

    pub fn merge(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        if !std::mem::take(&mut self.unmerged) || self.rows() < 2 {
            return Ok(());
        }
        budget.spend(self.rows() * (self.columns.len() + 4))?;
        let Classes { of_row, firsts } = self.classes();
        if firsts.len() < self.rows() {
            self.weights = self.weights.summed(&of_row, firsts.len());
            self.columns.iter_mut().for_each(|(_, column)| *column = picked(column, &firsts));
        }
        Ok(())
    }

    /// Merges rows that may have come out equal from different cases.
    pub fn merge_anew(&mut self, budget: &mut Budget) -> Result<(), Stop> {
        self.unmerged = true;
        self.merge(budget)
    }

    /// The joint distribution of two independent factors.
    pub fn join(mut self, mut other: Self, budget: &mut Budget) -> Result<Self, Stop> {
        self.merge(budget)?;
        other.merge(budget)?;
        let (outer, inner) = (self.rows(), other.rows());
        let columns = self.columns.len() + other.columns.len();
        let afforded = budget.spend_on_table(outer.saturating_mul(inner), columns);
        afforded.map_err(|stop| stop.among(self.columns.iter().chain(&other.columns)))?;
        for (_, column) in self.columns.iter_mut().filter(|_| inner != 1) {
            let mut stretched = Vec::with_capacity(outer * inner);
            column.iter().for_each(|value| stretched.extend(std::iter::repeat_n(*value, inner)));
            *column = stretched;
        }
        self.columns
            .extend(other.columns.into_iter().map(|(reg, column)| (reg, column.repeat(outer))));
        let (unsolved, partial) = (self.unsolved + other.unsolved, self.partial || other.partial);
        Ok(Self {
            columns: self.columns,
            weights: self.weights.product(other.weights, budget),
            unsolved,
            partial,
            unmerged: false,
        })
    }

    /// Each row with each row of the outcomes of its case. They all have the same registers in order.
    pub fn mixed(
        mut self,
        case_of_row: &[u32],
        cases: &[&Self],
        cancels: bool,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let (Some(first), of_rows) =
            (cases.first(), case_of_row.iter().map(|case| cases[*case as usize]))
        else {
            return Ok(self);
        };
        let rows = of_rows.clone().fold(0_usize, |rows, case| rows.saturating_add(case.rows()));
        let afforded = budget.spend_on_table(rows, self.columns.len() + first.columns.len());
        let largest = || cases.iter().max_by_key(|case| case.rows()).unwrap_or(first);
        afforded.map_err(|stop| stop.among(self.columns.iter().chain(&largest().columns)))?;
        if cases.iter().any(|case| case.unsolved > 0.0) {
            let chances = self.weights.chances();
            let unsolved =
                chances.iter().zip(of_rows.clone()).map(|(chance, case)| chance * case.unsolved);
            self.unsolved += unsolved.sum::<f64>().max(LEAST_CHANCE);
        }
        if rows != self.rows() {
            let mut origins = Vec::with_capacity(rows);
            of_rows
                .clone()
                .zip(0..)
                .for_each(|(case, row)| origins.extend(std::iter::repeat_n(row, case.rows())));
            self.columns.iter_mut().for_each(|(_, column)| *column = picked(column, &origins));
        }
        for (position, (reg, _)) in first.columns.iter().enumerate() {
            let mut column = Vec::with_capacity(rows);
            of_rows.clone().for_each(|case| column.extend_from_slice(&case.columns[position].1));
            self.columns.push((*reg, column));
        }
        let weights: Vec<&Weights> = cases.iter().map(|case| &case.weights).collect();
        Ok(Self { weights: self.weights.mixed(case_of_row, &weights, cancels, budget), ..self })
    }

    /// The memory that it takes, in values.
    pub fn size(&self) -> usize {
        self.rows() * self.columns.len() + self.weights.size()
    }

    /// Adds the rows of a factor over the same registers, for other trials.
    pub fn append(&mut self, other: Self, budget: &mut Budget) -> Result<(), Stop> {
        budget.spend(other.rows() * (other.columns.len() + 2))?;
        let afforded = budget.check_table(self.rows() + other.rows(), self.columns.len());
        afforded.map_err(|stop| stop.among(&self.columns))?;
        for (reg, column) in &mut self.columns {
            column.extend_from_slice(other.column(*reg).expect("both have the same registers"));
        }
        self.weights.append(other.weights, budget);
        (self.unsolved, self.unmerged) = (self.unsolved + other.unsolved, true);
        Ok(())
    }
}

/// Packs each row's values into one number, and numbers those in order of first appearance.
pub fn classes<'a>(columns: impl Iterator<Item = &'a [i64]>, rows: usize) -> Classes {
    let (mut keys, mut span) = (vec![0_u64; rows], 1_u64);
    for column in columns {
        let range = Range::spanning(column);
        let (low, size) = (range.low, range.size());
        if let Some(wider) = span.checked_mul(size).filter(|wider| *wider < u64::MAX) {
            keys.iter_mut()
                .zip(column)
                .for_each(|(key, value)| *key = *key * size + value.wrapping_sub(low) as u64);
            span = wider;
        } else {
            let so_far = numbered(&keys, span);
            let values = numbered(bytemuck::cast_slice(column), u64::MAX);
            let size = values.firsts.len() as u64;
            keys = so_far
                .of_row
                .iter()
                .zip(&values.of_row)
                .map(|(a, b)| u64::from(*a) * size + u64::from(*b))
                .collect();
            span = so_far.firsts.len() as u64 * size;
        }
    }
    numbered(&keys, span)
}

fn numbered(keys: &[u64], span: u64) -> Classes {
    let likely = keys.len().min(1_024);
    let mut firsts = Vec::with_capacity(likely);
    let mut class = |number: &mut u32, row: u32| {
        if *number == u32::MAX {
            *number = firsts.len() as u32;
            firsts.push(row);
        }
        *number
    };
    let of_row = if span <= 16 * keys.len() as u64 + 256 {
        let mut numbers = vec![u32::MAX; span as usize];
        keys.iter().zip(0..).map(|(key, row)| class(&mut numbers[*key as usize], row)).collect()
    } else {
        let mut numbers = FxHashMap::with_capacity_and_hasher(likely, FxBuildHasher);
        keys.iter()
            .zip(0..)
            .map(|(key, row)| class(numbers.entry(*key).or_insert(u32::MAX), row))
            .collect()
    };
    Classes { of_row, firsts }
}
