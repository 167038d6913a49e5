//! How far a value may lie from those that a simulation saw.
//!
//! A range allows each endless loop a million passes, so `d6!` goes up to six million, like a
//! jackpot. But a loop gets there by ever rarer steps, of which a sample shows the first, and a
//! jackpot in one leap. Plans with shorter loops tell the two apart.

use oddsmith_model::{Result, limits};

use super::Pools;
use super::range::Range;
use super::steps::{Plan, Step};

/// The passes that count as no long run.
pub const FEW_PASSES: u64 = 4;
const SHORT_LOOPS: [u64; 2] = [500, 1_000];
/// An endless loop makes a range at least so wide, even if it only counts a term's dice.
const WIDE: u64 = limits::DICE as u64;
/// A variable that a loop multiplies is widened beyond this, however slowly it grows.
const RUNAWAY: u64 = 1 << 40;

impl Plan {
    /// Sets each record's reach: what a few passes can give, and what takes more passes but does
    /// not grow with them.
    pub fn narrow_reach(&mut self, plan: &dyn Fn(Pools) -> Result<Self>) {
        let has_loop = self.has_step(|step| matches!(step, Step::Loop(_)));
        let wide = if self.has_open_list { limits::LIST_LENGTH as u64 } else { WIDE };
        if !has_loop || self.records.iter().all(|it| it.range.size() < wide || it.list.is_some()) {
            return;
        }
        let [shorter, longer] = SHORT_LOOPS.map(|passes| plan(Pools::ShortLoops(passes)));
        let (Ok(few), Ok(shorter), Ok(longer)) = (plan(Pools::FewPasses), shorter, longer) else {
            return;
        };
        let (runs_away, has_open_list) = (longer.runs_away(&longer.steps), longer.has_open_list);
        for (index, record) in self.records.iter_mut().enumerate() {
            let end = |side: fn(Range) -> i64, further: fn(f64, f64) -> f64| {
                let [few, shorter, longer] = [&few, &shorter, &longer].map(|plan| {
                    let other = plan.records[index];
                    side(other.range) as f64 * (record.scale as f64 / other.scale as f64)
                });
                let slope = (longer - shorter) / (SHORT_LOOPS[1] - SHORT_LOOPS[0]) as f64;
                let steady = shorter - slope * (SHORT_LOOPS[0] - FEW_PASSES) as f64;
                let is_widened = has_open_list || (runs_away && longer.abs() > RUNAWAY as f64);
                let end = if is_widened { few } else { further(few, steady) };
                (end as i64).clamp(record.range.low, record.range.high)
            };
            let (low, high) = (end(|it| it.low, f64::min), end(|it| it.high, f64::max));
            record.reach = Range { low, high };
        }
    }

    fn runs_away(&self, steps: &[Step]) -> bool {
        steps.iter().any(|step| {
            let Step::Loop(inner) = step else { return false };
            inner.carried.iter().any(|carried| self.ranges[carried.reg.index()].size() > RUNAWAY)
                || self.runs_away(&inner.head)
                || self.runs_away(&inner.body)
        })
    }
}
