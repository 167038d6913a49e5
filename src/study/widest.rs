//! Where in a sweep a reading or assumption matters most. One that is idle at the baseline may
//! still decide the game in a corner of it.

use super::climb::scatter;
use super::paired::Difference;
use super::sensitivity::Sensitivity;
use super::setup;
use crate::base::{ErrorKind, Result, Value};
use crate::sweep::engines::Run;
use crate::sweep::{Method, Options};

/// A larger sweep is sampled.
pub const MOST_CELLS: usize = 400;
/// Enough to find a cell in which the effect is large, which is then measured properly.
const SCREENING_TRIALS: u64 = 4_096;

/// The cell of a sweep in which a change was found to do most.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Widest {
    /// As in `roman_lh=3 territory=border`.
    pub settings: String,
    /// The measure there, without and with the change.
    pub found: Difference,
}

impl Sensitivity {
    /// For each parameter and new value. Cells in which the rule refuses it are passed over.
    pub(super) fn widest(
        &self,
        changes: &[(usize, Value)],
        is_solvable: bool,
        options: &Options,
    ) -> Result<Vec<Option<Widest>>> {
        let grid = &self.sweep.grid;
        let baseline = grid.index(&setup::default_coordinates(grid));
        let cells: Vec<usize> = match grid.len() {
            count @ ..=MOST_CELLS => [baseline].into_iter().chain(0..count).collect(),
            _ => scatter(grid, MOST_CELLS, options.seed),
        };
        let try_in = |cell: usize, (param, value): &(usize, Value), run: &Run<'_>| {
            let values = grid.values(cell)?;
            if setup::objection(&grid.rule, &values)?.is_some() {
                return Ok(None);
            }
            match self.try_value(&values, *param, value, run) {
                Err(error) if error.kind() != ErrorKind::Input => Err(error),
                outcome => Ok(outcome.ok().map(|(found, _)| found)),
            }
        };
        let method = if is_solvable { Method::Auto } else { Method::Simulate };
        let trials = setup::trials_of(options.effort).min(SCREENING_TRIALS);
        let (quick, fresh) =
            (setup::with_trials(options, method, trials), setup::with_fresh_dice(options));
        let (quick, fresh) = (Run::new(&quick)?, Run::new(&fresh)?);
        let widest = |change| {
            let screened = quick.each(&cells, |cell| try_in(*cell, change, &quick))?;
            let sizes = screened.iter().map(|found| Some(found.as_ref()?.size()));
            let sizes = cells.iter().zip(sizes).filter_map(|(cell, size)| Some((*cell, size?)));
            let Some((cell, _)) = sizes.min_by(|a, b| b.1.total_cmp(&a.1)) else { return Ok(None) };
            let found = fresh.each(&[cell], |cell| try_in(*cell, change, &fresh))?[0];
            Ok(found.map(|found| Widest { settings: grid.settings(cell), found }))
        };
        changes.iter().map(widest).collect()
    }
}
