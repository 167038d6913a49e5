//! Trials that are rolled ahead of a sweep, by workers that share no memory with it.
//!
//! A chunk's dice depend only on the seed and its number, so its counts are the same wherever it is rolled.

use std::collections::BTreeMap;
use std::ops::Range;

use oddsmith_engine::kernel::{CHUNK, Joint, Pairing, Tallies};
use oddsmith_model::Result;
use serde::{Deserialize, Serialize};

use super::cell::plan_records;
use super::definition::Sweep;
use crate::run::Run;

/// For some cells, the counts of their first trials: whole chunks, or all that there will be.
pub type Ahead = BTreeMap<usize, Tallies>;

/// Some trials of one cell, in a form that can be sent.
#[derive(Serialize, Deserialize)]
pub struct Rolled {
    cell: usize,
    trials: u64,
    counts: Vec<Vec<(i64, u64)>>,
    joints: Vec<Option<[i128; 4]>>,
}

impl Rolled {
    fn of(cell: usize, Tallies { trials, counts, joints, .. }: Tallies) -> Self {
        let sums =
            |joint: Option<Joint>| joint.map(|it| [it.products, it.firsts, it.seconds, it.trials]);
        let counts = counts.iter().map(|counts| counts.sorted()).collect();
        Self { cell, trials, counts, joints: joints.into_iter().map(sums).collect() }
    }

    pub fn add_to(self, ahead: &mut Ahead) {
        let joint = |[products, firsts, seconds, trials]: [i128; 4]| Joint {
            products,
            firsts,
            seconds,
            trials,
        };
        let joints = self.joints.into_iter().map(|sums| sums.map(joint)).collect();
        let tallies = Tallies::of(self.trials, &self.counts, joints);
        ahead
            .entry(self.cell)
            .and_modify(|known| known.merge(&tallies))
            .or_insert_with(|| tallies.clone());
    }
}

impl Sweep {
    /// One of so many equal shares of these trials of these cells. The trials start with a chunk.
    pub(crate) fn roll_ahead(
        &self,
        cells: &[usize],
        trials: Range<u64>,
        (share, shares): (u64, u64),
        run: Run<'_>,
    ) -> Result<Vec<Rolled>> {
        let chunks = (trials.end - trials.start).div_ceil(CHUNK);
        let [start, end] = [share, share + 1].map(|it| chunks * cells.len() as u64 * it / shares);
        let (outputs, mut rolled) = (self.outputs(), Vec::new());
        for (position, &cell) in (0..).zip(cells) {
            let within = |chunk: u64| {
                trials
                    .end
                    .min(trials.start + chunk.saturating_sub(position * chunks).min(chunks) * CHUNK)
            };
            let own = within(start)..within(end);
            if own.is_empty() {
                continue;
            }
            let visit = self.visit(cell, run, |values, run| {
                let rule = run.played(&self.rule, values)?;
                let plan = |pools| plan_records(&rule, &outputs, &self.measures, values, pools);
                run.tally(&run.compile(&plan, Pairing::Independent)?.1, own, None)
            })?;
            rolled.extend(visit.found().map(|tallies| Rolled::of(cell, tallies)));
        }
        Ok(rolled)
    }
}
