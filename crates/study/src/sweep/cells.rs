//! Going through a sweep's cells.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use oddsmith_model::{
    Error, ErrorCode, Grid, Keeper, Note, Result, SweepResults, Value, limits, words,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ahead::Ahead;
use super::definition::Sweep;
use crate::run::Run;

/// What came of one cell.
pub enum Visit<T> {
    Found(T),
    /// With the reason.
    Skipped(String),
}

pub struct Visited<T> {
    /// By their index in the grid. `None` for a cell that was skipped.
    pub found: Vec<Option<T>>,
    /// Each reason for skipping, with how many cells it holds for.
    skipped: Vec<(String, usize)>,
}

impl<T> Visited<T> {
    /// Fails with `all_skipped` and the reasons if nothing was found.
    pub fn of(visits: Vec<Visit<T>>, all_skipped: Error) -> Result<Self> {
        let mut skipped: Vec<(String, usize)> = Vec::new();
        let found = visits.into_iter().map(|visit| match visit {
            Visit::Found(found) => Some(found),
            Visit::Skipped(reason) => {
                match skipped.iter_mut().find(|(known, _)| *known == reason) {
                    Some((_, count)) => *count += 1,
                    None => skipped.push((reason, 1)),
                }
                None
            }
        });
        let found: Vec<Option<T>> = found.collect();
        if found.iter().all(Option::is_none) {
            return Err(skipped
                .into_iter()
                .fold(all_skipped, |error, (reason, _)| error.note(reason)));
        }
        Ok(Self { found, skipped })
    }

    pub fn notes(&self) -> Vec<Note> {
        self.skipped
            .iter()
            .cloned()
            .map(|(reason, cells)| Note::Skipped { cells, reason })
            .collect()
    }

    /// What was found, each with its cell's index.
    pub fn into_found(self) -> impl Iterator<Item = (usize, T)> {
        self.found.into_iter().enumerate().filter_map(|(cell, found)| Some((cell, found?)))
    }
}

impl Sweep {
    /// Simulates or solves every cell that meets the rule's requirements.
    pub fn run(&self, run: Run<'_>) -> Result<SweepResults> {
        self.run_after(&Ahead::new(), run)
    }

    pub(crate) fn run_after(&self, ahead: &Ahead, run: Run<'_>) -> Result<SweepResults> {
        let (outputs, rows) = (self.outputs(), AtomicUsize::new(0));
        let design = self.design();
        let keeper = Keeper::of(&design);
        let cells = self.for_each_numbered_cell(run, |index, values, run| {
            let cell = self.evaluate(&outputs, values, run.after(ahead.get(&index)))?;
            let own: usize = cell.outputs.iter().map(|output| output.outcomes.len()).sum();
            if rows.fetch_add(own, Relaxed) + own > limits::RESULT_ROWS {
                let most = words::thousands(limits::RESULT_ROWS);
                return Err(Error::input(format!("the results have more than {most} rows"))
                    .help("sweep fewer cells, or record fewer outputs")
                    .coded(ErrorCode::TooManyRows));
            }
            Ok(keeper.keep(cell))
        })?;
        let remarks = cells.notes().into_iter().chain(run.take_rare_faults()).collect();
        Ok(SweepResults {
            design,
            settings: run.settings,
            cells: keeper.with(cells.found),
            remarks,
        })
    }

    /// Evaluates the cells that the rule allows, in parallel.
    pub(crate) fn for_each_cell<T: Send>(
        &self,
        run: Run<'_>,
        evaluate: impl Fn(&[Value], Run<'_>) -> Result<T> + Sync,
    ) -> Result<Visited<T>> {
        self.for_each_numbered_cell(run, |_, values, run| evaluate(values, run))
    }

    fn for_each_numbered_cell<T: Send>(
        &self,
        run: Run<'_>,
        evaluate: impl Fn(usize, &[Value], Run<'_>) -> Result<T> + Sync,
    ) -> Result<Visited<T>> {
        let visit =
            |cell, run: Run<'_>| self.visit(cell, run, |values, run| evaluate(cell, values, run));
        let visits = run.each(self.grid.checked_len()?, visit)?;
        let error = Error::input("no cell meets the rule's requirements");
        Visited::of(visits, error.help("choose other values"))
    }

    /// Evaluates one cell if the rule allows it. An error names the cell.
    pub(crate) fn visit<T>(
        &self,
        cell: usize,
        run: Run<'_>,
        evaluate: impl FnOnce(&[Value], Run<'_>) -> Result<T>,
    ) -> Result<Visit<T>> {
        self.visit_with(cell, &[], run, evaluate)
    }

    /// The same with some parameters set.
    pub(crate) fn visit_with<T>(
        &self,
        cell: usize,
        settings: &[(usize, Value)],
        run: Run<'_>,
        evaluate: impl FnOnce(&[Value], Run<'_>) -> Result<T>,
    ) -> Result<Visit<T>> {
        let values = self.grid.values_with(cell, settings)?;
        let visit = self.objection(&values).and_then(|objection| match objection {
            Some(reason) => {
                run.count_cell();
                Ok(Visit::Skipped(reason.to_owned()))
            }
            None => evaluate(&values, run).map(Visit::Found),
        });
        visit.map_err(|error| error.note(self.grid.cell_phrase(cell)))
    }
}

impl<T> Visit<T> {
    pub fn found(self) -> Option<T> {
        if let Self::Found(found) = self { Some(found) } else { None }
    }
}

/// The defaults, the middle, and cells at random: so many in all.
pub fn scatter(grid: &Grid, count: usize, seed: u64) -> Vec<usize> {
    let middle: Vec<usize> = grid.dimensions.iter().map(|along| along.values.len() / 2).collect();
    let random =
        (0_u64..).map(|draw| xxh3_64_with_seed(&draw.to_le_bytes(), seed) % grid.len() as u64);
    let fixed = [grid.index(&grid.default_coordinates()), grid.index(&middle)];
    fixed.into_iter().chain(random.map(|cell| cell as usize)).take(count).collect()
}
