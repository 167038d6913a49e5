//! Which faces of a pool, and which kinds in a deck, the rule never tells apart.
//!
//! Counts are mostly added up, and then compared or dealt from. Two kinds are alike if moving an item
//! from one to the other changes none of those sums. So each use of a sum gets a random number, and
//! these are carried back through the additions, modulo a prime, as reverse-mode differentiation
//! does. Kinds that end up with the same number are alike, but for a chance of about 1 in 10¹⁸.

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::needs::Needs;
use crate::plan::{Binary, Loop, Op, Operand, Plan, PoolResult, Reg, Step};

const PRIME: u64 = (1 << 61) - 1;
/// Past so many steps, as in deeply nested loops, all kinds stay apart.
const MOST_WORK: u64 = 5_000_000;

pub struct Classes {
    /// By a step's first result: a mark for each kind, which is the same for those that are alike.
    marks: FxHashMap<Reg, Vec<u64>>,
    /// The registers that may leave their ranges once a class is counted as one of its members.
    pub loose: Vec<Reg>,
}

/// For each kind or face of a step, the register that counts it, if that is read.
fn counts(step: &Step) -> Option<Vec<Option<Reg>>> {
    match step {
        Step::Deal(deal) => {
            let mut regs = vec![None; deal.sizes.len()];
            deal.taken.iter().for_each(|(kind, reg)| regs[*kind] = Some(*reg));
            Some(regs)
        }
        Step::Pool(pool)
            if let PoolResult::Sorted(ranking) = &pool.result
                && ranking.ranks.is_empty() =>
        {
            Some(ranking.counts.iter().map(|(_, reg)| Some(*reg)).collect())
        }
        _ => None,
    }
}

/// A pool stays for its checks even if nothing reads it.
fn key(step: &Step) -> Option<Reg> {
    step.results().first().copied()
}

impl Classes {
    pub fn of(plan: &Plan, needs: &Needs<'_>) -> Self {
        let classes = Self { marks: marks_by_items(plan, needs), loose: Vec::new() };
        if classes.marks.is_empty() {
            return classes;
        }
        let mut sums = Sums { classes, values: Vec::new(), draws: 0, round: 0, work: 0 };
        let mut count = 0;
        while sums.work <= MOST_WORK && std::mem::replace(&mut count, sums.classes.count()) != count
        {
            sums.values = vec![0; plan.ranges.len()];
            plan.live_out().for_each(|operand| sums.is_used(operand));
            sums.backwards(&plan.steps);
        }
        sums.values.fill(0);
        sums.forwards(&plan.steps);
        if sums.work > MOST_WORK {
            sums.classes.loose.clear();
            sums.classes
                .marks
                .values_mut()
                .for_each(|marks| *marks = (0..marks.len() as u64).collect());
        }
        sums.classes
    }

    fn count(&self) -> usize {
        self.marks.values().map(|marks| marks.iter().collect::<FxHashSet<_>>().len()).sum()
    }

    /// The positions of the kinds or faces in each class, if the step is read by those.
    pub fn of_step(&self, step: &Step) -> Option<Vec<Vec<usize>>> {
        let (mut classes, mut numbers) = (Vec::<Vec<usize>>::new(), FxHashMap::default());
        for (member, mark) in self.marks.get(&key(step)?)?.iter().enumerate() {
            let class = *numbers.entry(mark).or_insert(classes.len());
            classes.resize(classes.len().max(class + 1), Vec::new());
            classes[class].push(member);
        }
        Some(classes)
    }
}

fn mixed(words: [u64; 3]) -> u64 {
    xxh3_64(bytemuck::cast_slice(&words.map(u64::to_le))) % PRIME
}

fn product(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

/// The first marks: what is read of a single item that is dealt, as far as the rule tells it apart.
fn marks_by_items(plan: &Plan, needs: &Needs<'_>) -> FxHashMap<Reg, Vec<u64>> {
    let mut marks: FxHashMap<Reg, Vec<u64>> = FxHashMap::default();
    // The registers that follow from one item's kind alone, with their values for each kind.
    let mut traits: FxHashMap<Reg, (Reg, Vec<i64>)> = FxHashMap::default();
    let mut read: Vec<Operand> = plan.live_out().collect();
    plan.for_each_step(&mut |step| {
        if let Some((counts, key)) = counts(step).and_then(|counts| Some((counts, key(step)?))) {
            let kind = if let Step::Deal(deal) = step { deal.kind } else { None };
            traits.extend(kind.map(|kind| (kind, (key, (1..=counts.len() as i64).collect()))));
            marks.insert(key, vec![0; counts.len()]);
        }
        match step {
            Step::Set(reg, op) if let Some(values) = by_kind(op, &traits) => {
                _ = traits.insert(*reg, values)
            }
            _ => read.extend(step.operands()),
        }
    });
    for reg in read.into_iter().filter_map(Operand::reg) {
        let Some((key, values)) = traits.remove(&reg) else { continue };
        let told = needs.told(reg);
        for (mark, value) in marks.entry(key).or_default().iter_mut().zip(values) {
            *mark = mixed([*mark, value.clamp(told.low, told.high) as u64, 0]);
        }
    }
    marks
}

fn by_kind(op: &Op, traits: &FxHashMap<Reg, (Reg, Vec<i64>)>) -> Option<(Reg, Vec<i64>)> {
    let regs = || op.operands().filter_map(Operand::reg);
    let (key, first) = traits.get(&regs().next()?)?;
    regs().all(|reg| traits.get(&reg).is_some_and(|(own, _)| own == key)).then_some(())?;
    let value = |kind: usize| {
        op.value(|operand| match operand {
            Operand::Const(value) => value,
            Operand::Reg(reg) => traits[&reg].1[kind],
        })
    };
    Some((*key, (0..first.len()).map(value).collect::<Option<_>>()?))
}

/// A random number for each register, carried through the steps that only add.
struct Sums {
    classes: Classes,
    values: Vec<u64>,
    draws: u64,
    /// Tells the passes of loops apart, since a condition need not be the same in two.
    round: u64,
    work: u64,
}

impl Sums {
    fn random(&mut self) -> u64 {
        self.draws += 1;
        mixed([self.draws, 0, 1])
    }

    fn value(&self, operand: Operand) -> u64 {
        operand.reg().map_or(0, |reg| self.values[reg.index()])
    }

    fn take(&mut self, reg: Reg) -> u64 {
        std::mem::take(&mut self.values[reg.index()])
    }

    fn add(&mut self, operand: Operand, amount: u64) {
        if let Operand::Reg(reg) = operand {
            self.values[reg.index()] = (self.values[reg.index()] + amount) % PRIME;
        }
    }

    fn is_used(&mut self, operand: Operand) {
        let random = self.random();
        self.add(operand, random);
    }

    /// Two operands with their factors, if it is their sum.
    fn terms(&self, op: &Op) -> Option<[(Operand, u64); 2]> {
        match *op {
            Op::Binary(Binary::Add, a, b) => Some([(a, 1), (b, 1)]),
            Op::Binary(Binary::Subtract, a, b) => Some([(a, 1), (b, PRIME - 1)]),
            Op::Binary(Binary::Multiply, a, Operand::Const(factor))
                if factor.unsigned_abs() < 1 << 30 =>
            {
                Some([(a, factor.rem_euclid(PRIME as i64) as u64), (a, 0)])
            }
            Op::Select(Operand::Reg(condition), a, b) => {
                let share = mixed([condition.0.into(), self.round, 2]);
                Some([(a, share), (b, (1 + PRIME - share) % PRIME)])
            }
            _ => None,
        }
    }

    /// A difference that shows after any number of passes shows within one for each carried value.
    fn for_each_round(&mut self, inner: &Loop, mut pass: impl FnMut(&mut Self)) {
        let outer = self.round;
        for _ in 0..inner.carried.len() + 2 {
            self.work += (inner.head.len() + inner.body.len() + 1) as u64;
            if self.work <= MOST_WORK {
                self.round = self.random();
                pass(self);
            }
        }
        self.round = outer;
    }

    fn backwards(&mut self, steps: &[Step]) {
        for step in steps.iter().rev() {
            match step {
                Step::Set(reg, op) if let Some(terms) = self.terms(op) => {
                    let own = self.take(*reg);
                    terms
                        .into_iter()
                        .for_each(|(term, factor)| self.add(term, product(own, factor)));
                    if let Op::Select(condition, ..) = op {
                        self.is_used(*condition);
                    }
                }
                Step::Loop(inner) => self.back_through(inner),
                Step::Deal(deal) => {
                    let (marks, random) = (self.refine(step), self.random());
                    deal.sizes
                        .iter()
                        .zip(marks)
                        .for_each(|(size, mark)| self.add(*size, mixed([mark, random, 3])));
                    deal.of
                        .into_iter()
                        .chain([deal.count])
                        .for_each(|operand| self.is_used(operand));
                }
                _ => {
                    step.operands().into_iter().for_each(|operand| self.is_used(operand));
                    if let Step::Pool(pool) = step {
                        self.refine(step);
                        self.backwards(&pool.die);
                    }
                }
            }
        }
    }

    fn back_through(&mut self, inner: &Loop) {
        let after: Vec<u64> = inner.carried.iter().map(|carried| self.take(carried.reg)).collect();
        let mut at_start = vec![0; after.len()];
        self.for_each_round(inner, |sums| {
            inner
                .carried
                .iter()
                .zip(&at_start)
                .for_each(|(carried, value)| sums.add(carried.next, *value));
            sums.backwards(&inner.body);
            sums.is_used(inner.condition);
            sums.backwards(&inner.head);
            let leaving = sums.random();
            for ((carried, after), value) in inner.carried.iter().zip(&after).zip(&mut at_start) {
                *value = (sums.take(carried.reg) + product(*after, leaving)) % PRIME;
            }
        });
        inner
            .carried
            .iter()
            .zip(at_start)
            .for_each(|(carried, value)| self.add(carried.first, value));
        self.is_used(inner.live);
    }

    /// Parts the kinds whose counts have different numbers, and gives the new marks.
    fn refine(&mut self, step: &Step) -> Vec<u64> {
        let counts = counts(step).unwrap_or_default();
        let values: Vec<u64> =
            counts.into_iter().map(|reg| reg.map_or(0, |reg| self.take(reg))).collect();
        let Some(marks) = key(step).and_then(|key| self.classes.marks.get_mut(&key)) else {
            return Vec::new();
        };
        marks.iter_mut().zip(values).for_each(|(mark, value)| *mark = mixed([*mark, value, 4]));
        marks.clone()
    }

    fn shift(&mut self, reg: Reg, value: u64) {
        if std::mem::replace(&mut self.values[reg.index()], value) == 0 && value != 0 {
            self.classes.loose.push(reg);
        }
    }

    /// Moves items at random within each class, and notes the registers that this changes.
    fn forwards(&mut self, steps: &[Step]) {
        for step in steps {
            match step {
                Step::Set(reg, op) if let Some(terms) = self.terms(op) => {
                    let sum: u64 = terms
                        .iter()
                        .map(|(term, factor)| product(self.value(*term), *factor))
                        .sum();
                    self.shift(*reg, sum % PRIME);
                }
                Step::Loop(inner) => {
                    let mut values: Vec<u64> =
                        inner.carried.iter().map(|it| self.value(it.first)).collect();
                    self.for_each_round(inner, |sums| {
                        inner
                            .carried
                            .iter()
                            .zip(&values)
                            .for_each(|(it, value)| sums.shift(it.reg, *value));
                        sums.forwards(&inner.head);
                        sums.forwards(&inner.body);
                        let going_on = sums.random();
                        for (carried, value) in inner.carried.iter().zip(&mut values) {
                            *value = (*value + product(going_on, sums.value(carried.next))) % PRIME;
                        }
                    });
                }
                Step::Pool(_) | Step::Deal(_) => {
                    if let Step::Pool(pool) = step {
                        self.forwards(&pool.die);
                    }
                    self.move_items(step);
                }
                _ => {}
            }
        }
    }

    fn move_items(&mut self, step: &Step) {
        let counts = counts(step).unwrap_or_default();
        for class in self.classes.of_step(step).unwrap_or_default() {
            let mut moved = 0;
            for (member, position) in class.iter().zip(1..) {
                let value =
                    if position < class.len() { self.random() } else { (PRIME - moved) % PRIME };
                moved = (moved + value) % PRIME;
                counts[*member].into_iter().for_each(|reg| self.shift(reg, value));
            }
        }
    }
}
