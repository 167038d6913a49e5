//! Whether two plans record the same values in every trial, going by their steps.

use rustc_hash::FxHashMap;

use super::prune::drop_dead_steps;
use super::steps::{Loop, Op, Operand, Plan, PoolResult, Reg, Step};

/// A `false` proves nothing: different steps can still come to the same.
pub fn are_equivalent(a: Plan, b: Plan) -> bool {
    let [mut a, mut b] = [a, b].map(Plan::without_branches);
    [&mut a, &mut b].into_iter().for_each(drop_dead_steps);
    let mut renaming = Renaming::default();
    renaming.steps(&a.steps, &b.steps)
        && all_pairs(&a.records, &b.records, |a, b| {
            a.scale == b.scale
                && renaming.operand(a.value, b.value)
                && renaming.operand(a.when, b.when)
        })
}

/// Whether two rows of steps, each with dice of its own, give their results the same chances.
pub fn are_rolled_alike(a: (&[Step], Operand), b: (&[Step], Operand)) -> bool {
    let shared = a.0.iter().flat_map(Step::inputs).map(|reg| (reg, reg));
    let mut renaming = Renaming { twins: shared.collect(), has_fresh_dice: true };
    renaming.steps(a.0, b.0) && renaming.operand(a.1, b.1)
}

fn all_pairs<T>(a: &[T], b: &[T], mut same: impl FnMut(&T, &T) -> bool) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
}

/// Maps the first plan's registers to the second's, whose numbers dead code may have shifted.
#[derive(Default)]
struct Renaming {
    twins: FxHashMap<Reg, Reg>,
    has_fresh_dice: bool,
}

impl Renaming {
    fn operand(&self, a: Operand, b: Operand) -> bool {
        match a {
            Operand::Reg(reg) => self.twins.get(&reg).is_some_and(|twin| Some(*twin) == b.reg()),
            Operand::Const(_) => a == b,
        }
    }

    fn steps(&mut self, a: &[Step], b: &[Step]) -> bool {
        all_pairs(a, b, |a, b| match (a, b) {
            (Step::Set(own, a), Step::Set(twin, b)) => {
                self.twins.insert(*own, *twin);
                self.is_same_operation(a, b)
                    && a.operands().zip(b.operands()).all(|(a, b)| self.operand(a, b))
            }
            (Step::Loop(a), Step::Loop(b)) => self.loops(a, b),
            (Step::Pool(a), Step::Pool(b))
                if let (PoolResult::Total(own), PoolResult::Total(twin)) =
                    (&a.result, &b.result) =>
            {
                self.twins.insert(*own, *twin);
                let operands = [(a.count, b.count), (a.kept, b.kept), (a.face, b.face)];
                a.highest == b.highest
                    && self.steps(&a.die, &b.die)
                    && operands.into_iter().all(|(a, b)| self.operand(a, b))
            }
            // A check can stop a run, but changes no value.
            (Step::Check(_), Step::Check(_)) => !self.has_fresh_dice,
            _ => false,
        })
    }

    fn loops(&mut self, a: &Loop, b: &Loop) -> bool {
        self.twins.extend(a.carried.iter().zip(&b.carried).map(|(a, b)| (a.reg, b.reg)));
        (a.passes, a.stride) == (b.passes, b.stride)
            && self.steps(&a.head, &b.head)
            && self.steps(&a.body, &b.body)
            && self.operand(a.live, b.live)
            && self.operand(a.condition, b.condition)
            && all_pairs(&a.carried, &b.carried, |a, b| {
                self.operand(a.first, b.first) && self.operand(a.next, b.next)
            })
    }

    fn is_same_operation(&self, a: &Op, b: &Op) -> bool {
        match (a, b) {
            (Op::Binary(a, ..), Op::Binary(b, ..)) => a == b,
            (Op::Select(..), Op::Select(..)) => true,
            (Op::Lookup { first, values, .. }, Op::Lookup { first: start, values: others, .. }) => {
                (first, values) == (start, others)
            }
            (Op::Roll { key: a, .. }, Op::Roll { key: b, .. })
            | (Op::Happens { key: a, .. }, Op::Happens { key: b, .. }) => {
                self.has_fresh_dice || a == b
            }
            _ => false,
        }
    }
}
