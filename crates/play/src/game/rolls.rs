//! What one roll can give. Terms of dice go to the exact solver, once for each value of their parts.

use std::rc::Rc;

use oddsmith_engine::Findings;
use oddsmith_engine::exact::{self, Budget, Failure};
use oddsmith_engine::plan::plan_outputs;
use oddsmith_language::rule::code::{Aggregate, Build, Expr, ExprKind, Slot, StatementKind};
use oddsmith_language::rule::{Output, Rule};
use oddsmith_language::trace::Trial;
use oddsmith_model::{Cancellation, Fractions, Kind, Number, Value};
use rustc_hash::FxHashMap;

use super::cups::{Cup, Taking};
use crate::code;
use crate::flow::Flow;
use crate::solve::{ROOT, Trouble};

/// The most items in all the outcomes of one roll, and of all that are remembered.
const ROOM: usize = 3_000_000;
/// What the exact solver takes for a small term, in the units of a step's cost.
const SOLVING_COST: u64 = 30_000;

pub struct Outcome {
    pub value: Value,
    pub chance: f64,
    /// What a deal leaves of its deck.
    pub left: Option<Value>,
}

pub struct Rolls<'a> {
    rule: &'a Rule,
    cell: &'a [Value],
    stop: &'a Cancellation,
    /// By the step and the values of its parts.
    known: FxHashMap<(usize, Vec<Value>), Rc<[Outcome]>>,
    key: (usize, Vec<Value>),
    held: usize,
    pub work: u64,
}

impl<'a> Rolls<'a> {
    pub fn new(rule: &'a Rule, cell: &'a [Value], stop: &'a Cancellation) -> Self {
        Self {
            rule,
            cell,
            stop,
            known: FxHashMap::default(),
            key: (0, Vec::new()),
            held: 0,
            work: 0,
        }
    }

    /// It may change the trial's deck.
    pub fn outcomes(
        &mut self,
        flow: &Flow,
        (step, source, is_unordered): (usize, &Expr, bool),
        trial: &mut Trial<'_>,
    ) -> Result<Rc<[Outcome]>, Trouble> {
        let deck = code::deck(source);
        self.key.0 = step;
        self.key.1.clear();
        for part in source.parts() {
            self.key.1.push(trial.value(part)?);
        }
        self.key.1.extend(deck.map(|deck| trial.read_place(deck)).transpose()?);
        if let Some(known) = self.known.get(&self.key) {
            return Ok(known.clone());
        }
        // The tracer knows what is wrong with a roll, such as a deck that is too short.
        trial.value(source)?;
        let parts = &self.key.1;
        let keeps_order = deck.is_some_and(|deck| !flow.is_unordered(deck.slot));
        let outcomes = match &source.kind {
            ExprKind::Dice(dice) => {
                self.work += SOLVING_COST;
                self.solved(source, parts, matches!(dice.aggregate, Aggregate::Sorted))?
            }
            ExprKind::Build(build, _) => taken(build, parts, is_unordered, keeps_order),
            ExprKind::Happens(..) => happening(parts),
            ExprKind::Choose(_) => weighted(parts[0].items().iter().map(|it| (it.clone(), 1.0))),
            _ => weighted((1..).map(Value::whole).zip(parts[0].items().iter().map(float))),
        };
        let outcomes: Rc<[Outcome]> = outcomes.ok_or(Trouble::LargeRoll(step))?.into();
        let items = |it: &Outcome| {
            4 + it.value.items().len() + it.left.as_ref().map_or(0, |it| it.items().len())
        };
        let size: usize = outcomes.iter().map(items).sum();
        (self.held, self.work) = (self.held + size, self.work + 12 * size as u64);
        if self.held > ROOM {
            (self.known, self.held) = (FxHashMap::default(), size);
        }
        self.known.insert(self.key.clone(), outcomes.clone());
        Ok(outcomes)
    }

    fn solved(
        &self,
        dice: &Expr,
        parts: &[Value],
        is_list: bool,
    ) -> Result<Option<Vec<Outcome>>, Trouble> {
        let (mut value, span, slot) = (dice.clone(), &dice.span, Slot(0));
        for (part, known) in value.parts_mut().into_iter().zip(parts) {
            part.kind = ExprKind::Constant(known.clone());
        }
        let kind = if is_list { Kind::List(Kind::Number.into()) } else { Kind::Number };
        let output =
            Output { name: span.clone(), doc: String::new(), kind: kind.clone(), slot, when: None };
        let body = vec![StatementKind::Declare { slot, name: None, value, when: None }.at(span)];
        let term = self.rule.rewritten(body, vec![output], 1);
        let budget = Budget::LARGE.with_fractions(Fractions::Never).stopped_by(self.stop);
        let solved = match exact::solve(&|pools| plan_outputs(&term, self.cell, pools), budget) {
            Ok(solved) => solved,
            Err(Failure::Fault(error)) if !is_list => return Err(Trouble::FaultAt(ROOT, error)),
            // The tracer has rolled it without a fault, so this is a list that is too long to record.
            Err(Failure::OverBudget(_) | Failure::Fault(_)) => {
                return Ok(self.stop.check().map(|()| None)?);
            }
        };
        let outcomes = Findings::of(None, Some(solved)).distribution(0, &kind).outcomes;
        Ok(weighted(outcomes.into_iter().map(|outcome| match outcome.value {
            Value::Outcome { items } => (Value::List(items), outcome.exact),
            number => (number, outcome.exact),
        })))
    }
}

fn float(value: &Value) -> f64 {
    value.as_number().map_or(0.0, Number::to_f64)
}

fn weighted(outcomes: impl Iterator<Item = (Value, f64)>) -> Option<Vec<Outcome>> {
    normalised(outcomes.map(|(value, chance)| Outcome { value, chance, left: None }).collect())
}

fn normalised(mut outcomes: Vec<Outcome>) -> Option<Vec<Outcome>> {
    let total: f64 = outcomes.iter().map(|outcome| outcome.chance).sum();
    outcomes.retain(|outcome| outcome.chance > 0.0);
    outcomes.iter_mut().for_each(|outcome| outcome.chance /= total);
    total.is_normal().then_some(outcomes)
}

/// The parts are a chance, or the two sides of its division.
fn happening(parts: &[Value]) -> Option<Vec<Outcome>> {
    let bottom = parts.get(1).map_or(Some(Number::ONE), Value::as_number)?;
    let chance = parts[0].as_number()?.over(bottom)?;
    let sides = [(true, chance), (false, Number::ONE.minus(chance)?)];
    weighted(sides.into_iter().map(|(truth, chance)| (Value::Truth(truth), chance.to_f64())))
}

fn taken(
    build: &Build,
    parts: &[Value],
    is_unordered: bool,
    keeps_order: bool,
) -> Option<Vec<Outcome>> {
    let (list, count) = match build {
        Build::Draw { .. } => (&parts[0], parts.get(1)),
        _ => (parts.last()?, parts.first()),
    };
    let mut items = list.items().to_vec();
    if !keeps_order {
        items.sort_by(|a, b| b.cmp(a));
    }
    let (cup, is_deal) = (Cup::new(&items), matches!(build, Build::Deal { .. }));
    let count = count.map_or(items.len(), |count| float(count) as usize);
    let room = if is_deal { ROOM / items.len().max(1) * count } else { ROOM };
    let taking = Taking { count, puts_back: matches!(build, Build::Roll { .. }), room };
    let ways = if is_unordered { cup.in_no_order(taking) } else { cup.in_order(taking) };
    let outcome = |(way, chance): (Vec<u32>, f64)| Outcome {
        value: cup.taken(&way),
        chance,
        left: is_deal.then(|| cup.left(&way)),
    };
    normalised(ways?.into_iter().map(outcome).collect())
}
