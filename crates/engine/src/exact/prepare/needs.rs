//! Which values of each register the rule tells apart, worked out backwards from its records.
//!
//! If all that is asked is `d6! >= 12`, every total from 12 up may as well be 12. The explosions then
//! have few states, and their chances are fractions.

use rustc_hash::FxHashSet;

use crate::plan::{Binary, Loop, Op, Operand, Plan, Pool, PoolResult, Range, Reg, Step};

/// An end that still moves after so many rounds of a loop is taken to move for ever.
const PATIENCE: usize = 3;
/// Far enough out that no sum with a register's value comes back from it.
const FAR: i128 = 1 << 66;

/// A range whose ends may be `FAR`.
type Ends = [i128; 2];

pub struct Needs<'p> {
    ranges: &'p [Range],
    /// Holding a register within this changes nothing that is read. `None` until something reads it.
    told: Vec<Option<Range>>,
    loose: FxHashSet<Reg>,
    /// The tests of a list's room, which exploding dice would fail if they were followed to the end.
    rooms: FxHashSet<Reg>,
}

fn ends(range: Range) -> Ends {
    [range.low, range.high].map(|end| {
        if end.abs_diff(0) >= i64::MAX as u64 { FAR * i128::from(end.signum()) } else { end.into() }
    })
}

impl<'p> Needs<'p> {
    /// The `loose` registers do not keep to their ranges.
    pub fn of(plan: &'p Plan, loose: &[Reg]) -> Self {
        let (told, loose) = (vec![None; plan.ranges.len()], loose.iter().copied().collect());
        let mut needs = Self { ranges: &plan.ranges, told, loose, rooms: FxHashSet::default() };
        needs.all_of(plan.live_out());
        needs.block(&plan.steps);
        needs
    }

    pub fn told(&self, reg: Reg) -> Range {
        self.told[reg.index()].unwrap_or(Range::ALL)
    }

    /// For each register, its need if that is any narrower than its range.
    pub fn clamps(self) -> Vec<Option<Range>> {
        self.told
            .iter()
            .zip(self.ranges)
            .map(|(told, range)| told.filter(|told| !told.covers(*range)))
            .collect()
    }

    /// What a loop itself tells apart of a carried register, from which `derived` follow by addition.
    pub fn within_loop(
        &mut self,
        inner: &Loop,
        reg: Reg,
        derived: &FxHashSet<Reg>,
    ) -> Option<Range> {
        let saved: Vec<_> =
            derived.iter().map(|reg| (*reg, self.told[reg.index()].take())).collect();
        self.passes(inner);
        let told = self.told[reg.index()];
        saved.into_iter().for_each(|(reg, told)| self.told[reg.index()] = told);
        told
    }

    fn range(&self, operand: Operand) -> Ends {
        let is_loose = operand.reg().is_some_and(|reg| self.loose.contains(&reg));
        ends(if is_loose { Range::ALL } else { operand.range(self.ranges) })
    }

    /// A register that is held within its need must stay in its range, on which other needs rest.
    fn add(&mut self, operand: Operand, [low, high]: Ends) {
        let Operand::Reg(reg) = operand else { return };
        let [least, most] = self.range(operand);
        let [low, high] = if self.loose.contains(&reg) {
            [-FAR, FAR]
        } else {
            [low.min(high).min(most), high.max(low).max(least)]
        };
        let fitted = |end: i128| end.clamp(Range::ALL.low.into(), Range::ALL.high.into()) as i64;
        let (need, told) =
            (Range { low: fitted(low), high: fitted(high) }, &mut self.told[reg.index()]);
        *told = Some(told.map_or(need, |told| told.join(need)));
    }

    fn all_of(&mut self, operands: impl IntoIterator<Item = Operand>) {
        operands.into_iter().for_each(|operand| self.add(operand, [-FAR, FAR]));
    }

    fn block(&mut self, steps: &[Step]) {
        for step in steps.iter().rev() {
            match step {
                Step::Set(reg, op) if self.rooms.contains(reg) => self.all_of(op.operands()),
                Step::Set(reg, op) => self.told[reg.index()]
                    .into_iter()
                    .for_each(|told| self.operation(op, ends(told))),
                Step::Loop(inner) => {
                    self.passes(inner);
                    inner
                        .carried
                        .iter()
                        .for_each(|carried| self.pass_on(carried.reg, carried.first));
                }
                Step::Pool(pool) => self.pool(pool),
                Step::Check(check) => {
                    self.rooms.extend(check.ok.reg().filter(|_| check.fault.is_about_room()));
                    self.all_of(check.operands());
                }
                _ => self.all_of(step.operands()),
            }
        }
    }

    fn pass_on(&mut self, from: Reg, to: Operand) {
        self.told[from.index()].into_iter().for_each(|told| self.add(to, ends(told)));
    }

    fn passes(&mut self, inner: &Loop) {
        self.all_of([inner.live, inner.condition]);
        for round in 0.. {
            let before: Vec<_> = inner.carried.iter().map(|it| self.told[it.reg.index()]).collect();
            inner.carried.iter().for_each(|carried| self.pass_on(carried.reg, carried.next));
            self.block(&inner.body);
            self.block(&inner.head);
            let mut grew = false;
            for (carried, before) in inner.carried.iter().zip(before) {
                let now = &mut self.told[carried.reg.index()];
                grew |= *now != before;
                if let (Some(now), Some(before), true) = (now, before, round >= PATIENCE) {
                    now.low = if now.low < before.low { Range::ALL.low } else { now.low };
                    now.high = if now.high > before.high { Range::ALL.high } else { now.high };
                }
            }
            if !grew {
                break;
            }
        }
    }

    fn operation(&mut self, op: &Op, [low, high]: Ends) {
        match *op {
            Op::Binary(binary, a, b)
                if let Some([of_a, of_b]) =
                    of_operands(binary, [low, high], self.range(a), self.range(b)) =>
            {
                self.add(a, of_a);
                self.add(b, of_b);
            }
            Op::Select(condition, a, b) => {
                self.all_of([condition]);
                [a, b].into_iter().for_each(|side| self.add(side, [low, high]));
            }
            _ => self.all_of(op.operands()),
        }
    }

    fn pool(&mut self, pool: &Pool) {
        let least = self.range(pool.face)[0];
        match &pool.result {
            PoolResult::Total(reg) if least >= 0 => {
                let most = ends(self.told(*reg))[1].max(0);
                self.add(pool.face, [-FAR, most]);
                match pool.kept == pool.count && least > 0 && most < FAR {
                    true => self.add(pool.count, [-FAR, most / least + 1]),
                    false => self.all_of(pool.operands()),
                }
            }
            PoolResult::Sorted(ranking) if ranking.counts.is_empty() => {
                ranking.ranks.iter().for_each(|(_, reg)| self.pass_on(*reg, pool.face));
                self.all_of(pool.operands());
            }
            // The next rank reads this one as it is.
            _ => self.all_of(pool.operands().into_iter().chain([pool.face])),
        }
        self.block(&pool.die);
    }
}

/// What an operation needs of operands with these ranges, unless that is everything.
fn of_operands(binary: Binary, [low, high]: Ends, a: Ends, b: Ends) -> Option<[Ends; 2]> {
    // An open end stays open, whatever it is combined with.
    let below = |terms: [i128; 2]| {
        if terms.iter().any(|it| it.abs() == FAR) { -FAR } else { terms[0] + terms[1] }
    };
    let above = |terms: [i128; 2]| -below(terms.map(|term| -term));
    let scaled =
        |end: i128, by: &dyn Fn(i128) -> i128| if end.abs() == FAR { end } else { by(end) };
    let (all, constant) = ([-FAR, FAR], Some(b[0]).filter(|_| b[0] == b[1] && b[0].abs() < FAR));
    Some(match (binary, constant) {
        (Binary::Add, _) => [b, a].map(|other| [below([low, -other[1]]), above([high, -other[0]])]),
        (Binary::Subtract, _) => {
            [[below([low, b[0]]), above([high, b[1]])], [below([a[0], -high]), above([a[1], -low])]]
        }
        (Binary::Multiply, Some(factor)) if factor != 0 => {
            let (size, [low, high]) =
                (factor.abs(), if factor > 0 { [low, high] } else { [-high, -low] });
            [
                [
                    scaled(low, &|end| end.div_euclid(size)),
                    scaled(high, &|end| -(-end).div_euclid(size)),
                ],
                all,
            ]
        }
        (Binary::Multiply, _) if a[0] >= 0 && b[0] >= 0 => [[-FAR, high.max(1)]; 2],
        (Binary::Divide, Some(divisor @ 1..)) => {
            [[low, high].map(|end| scaled(end, &|end| end * divisor)), all]
        }
        (Binary::Min, _) => [b, a].map(|other| [low.min(other[1]), high.min(other[1])]),
        (Binary::Max, _) => [b, a].map(|other| [low.max(other[0]), high.max(other[0])]),
        (Binary::Less, _) => [[b[0] - 1, b[1]], [a[0], a[1] + 1]],
        (Binary::AtMost, _) => [[b[0], b[1] + 1], [a[0] - 1, a[1]]],
        (Binary::Equal | Binary::NotEqual, _) => [b, a].map(|other| [other[0] - 1, other[1] + 1]),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_operand_held_within_its_need_gives_the_same_result_within_that_one() {
        use Binary::*;
        let ranges = [[-4, -4], [-3, 2], [0, 1], [0, 5], [2, 2], [3, 6]];
        let needs = [[-FAR, FAR], [-FAR, 3], [-2, FAR], [1, 4], [-9, -7], [8, 8]];
        for binary in [Add, Subtract, Multiply, Divide, Min, Max, Less, AtMost, Equal, NotEqual] {
            for (a, b) in ranges.iter().flat_map(|a| ranges.iter().map(move |b| (*a, *b))) {
                for need in needs {
                    let Some([of_a, of_b]) = of_operands(binary, need, a, b) else { continue };
                    let held = |value: i128, [low, high]: Ends, range: Ends| {
                        value.clamp(low.min(range[1]), high.max(range[0]))
                    };
                    let result = |x: i128, y: i128| {
                        i128::from(binary.apply(x as i64, y as i64)).clamp(need[0], need[1])
                    };
                    for (x, y) in (a[0]..=a[1]).flat_map(|x| (b[0]..=b[1]).map(move |y| (x, y))) {
                        assert_eq!(
                            result(held(x, of_a, a), held(y, of_b, b)),
                            result(x, y),
                            "{binary:?} {x} {y} {need:?}"
                        );
                    }
                }
            }
        }
    }
}
