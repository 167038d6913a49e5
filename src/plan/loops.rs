//! Loops: short ones are written out, and the others become `Loop` steps.

use super::builder::Int;
use super::facts::Origin;
use super::flow::Held;
use super::invariant::{Guess, Outcome, Verdict, total_drift};
use super::numbers::Scaled;
use super::{Binary, Carried, Loop, Operand, Planner, Range, Step};
use crate::base::{Error, Result, Span, limits};
use crate::rule::Fault;
use crate::rule::code::{Place, Slot};

/// A loop is not written out into more steps than this.
const WRITTEN_OUT_STEPS: usize = 4_000;
/// Past this much work, as in deeply nested loops, the planner settles for wider columns.
const HURRY_AFTER: u64 = 400_000;
const TIGHTENINGS: usize = 3;

pub type Part<'a, 'r, T> = &'a dyn Fn(&mut Planner<'r>) -> Result<T>;

#[derive(Clone, Copy)]
pub struct Shape<'r> {
    pub span: &'r Span,
    /// Whether its passes count towards the limit; the dice of a pool do not.
    pub counted: bool,
    /// It is written out if it has no more passes than this.
    pub short: u64,
}

#[derive(Clone, Copy)]
enum Passes {
    Exactly(u64),
    AtMost(u64),
}

/// One planned pass.
struct Pass {
    step: Loop,
    /// For each slot that it changes, what became of each part.
    outcomes: Vec<(Slot, Vec<Outcome>)>,
    /// The carried slots as the steps after the loop see them.
    results: Vec<(Slot, Held)>,
}

type Guesses = Vec<(Slot, Vec<Guess>)>;

impl<'r> Planner<'r> {
    pub(super) fn while_loop(
        &mut self,
        span: &'r Span,
        condition: Part<'_, 'r, Int>,
        body: Part<'_, 'r, ()>,
    ) -> Result<()> {
        self.real_loop(
            Shape { span, counted: true, short: 0 },
            Passes::AtMost(u64::MAX),
            condition,
            body,
        )
    }

    /// Runs `body` with each whole number from `first` to `last`.
    pub(super) fn for_loop(
        &mut self,
        shape: Shape<'r>,
        first: Int,
        last: Int,
        body: &dyn Fn(&mut Self, Int) -> Result<()>,
    ) -> Result<()> {
        let (first, last) = (self.builder.current(first), self.builder.current(last));
        if last.range.high < first.range.low {
            return Ok(());
        }
        let most = Range { low: first.range.low, high: last.range.high }.size();
        let worth_trying = most == 1 || (most <= shape.short && self.builder.work < HURRY_AFTER);
        if worth_trying && self.write_out(shape, first, last, most, body)? {
            return Ok(());
        }
        let fixed = first.fixed().and(last.fixed()).is_some() && !self.folding;
        let counter = self.slots.temporary(Held::whole(first));
        let condition = |planner: &mut Self| {
            let index = planner.slots.get(counter).single().int;
            Ok(if fixed { Int::TRUE } else { planner.builder.binary(Binary::AtMost, index, last) })
        };
        self.real_loop(
            shape,
            if fixed { Passes::Exactly(most) } else { Passes::AtMost(most) },
            &condition,
            &|planner| {
                let index = planner.slots.get(counter).single().int;
                body(planner, index.within(Range::at_most(last.range.high)))?;
                let next = planner.checked(Binary::Add, index, Int::ONE);
                planner.slots.assign(counter, Held::whole(next));
                Ok(())
            },
        )
    }

    /// What a pass adds to the places of dice. It is the same whether or not the loop is written
    /// out, so that paired trials stay paired when a parameter changes the number of passes.
    fn stride(&self) -> u64 {
        Place::default().numbered(self.loop_depth).0 | 1
    }

    /// Builds the steps of one pass of a loop that is written out.
    pub(super) fn in_pass<T>(&mut self, pass: u64, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.pass_key;
        if pass > 0 {
            self.pass_key = outer.wrapping_add(pass.wrapping_mul(self.stride()));
        }
        self.loop_depth += 1;
        let built = build(self);
        (self.pass_key, self.loop_depth) = (outer, self.loop_depth - 1);
        built
    }

    /// Says whether it succeeded. If not, it leaves no trace.
    fn write_out(
        &mut self,
        shape: Shape<'r>,
        first: Int,
        last: Int,
        most: u64,
        body: &dyn Fn(&mut Self, Int) -> Result<()>,
    ) -> Result<bool> {
        let (mark, slots, passes_before) =
            (self.builder.mark(), self.slots.mark(), self.written_out_passes);
        let mut too_long = false;
        for pass in 0..most {
            let index = self.checked(Binary::Add, first, Int::constant(pass as i64));
            let reached = self.builder.binary(Binary::AtMost, index, last);
            self.written_out_passes +=
                u64::from(shape.counted && reached == Int::TRUE && self.builder.guards.is_empty());
            self.in_pass(pass, |planner| {
                planner.branch_if(reached, |planner| body(planner, index))
            })?;
            too_long = most > 1 && self.builder.steps.len() - mark.steps > WRITTEN_OUT_STEPS;
            if too_long {
                break;
            }
        }
        let changes = self.slots.take_back(slots);
        // Only a real loop can tell whether a denominator would go on growing.
        let finer = |(slot, value): &(Slot, Held)| {
            self.slots
                .get(*slot)
                .parts()
                .zip(value.parts())
                .any(|(old, new)| old.per % new.per != 0)
        };
        if too_long || (shape.counted && !self.folding && changes.iter().any(finer)) {
            self.builder.undo(mark);
            self.written_out_passes = passes_before;
            return Ok(false);
        }
        changes.into_iter().for_each(|(slot, value)| self.slots.assign(slot, value));
        Ok(true)
    }

    fn real_loop(
        &mut self,
        shape: Shape<'r>,
        passes: Passes,
        condition: Part<'_, 'r, Int>,
        body: Part<'_, 'r, ()>,
    ) -> Result<()> {
        if self.folding {
            return self.run_now(shape.span, condition, body);
        }
        let live = self.builder.mask();
        let (mut guesses, mut tightenings) = (Guesses::new(), 0);
        loop {
            let mark = self.builder.mark();
            let pass = self.plan_pass(shape, passes, &guesses, condition, body)?;
            let hurry = self.builder.work > HURRY_AFTER;
            let settled = match self.revise(&mut guesses, &pass.outcomes, hurry, shape.span)? {
                Some(tightened) if !hurry && tightenings < TIGHTENINGS => {
                    tightenings += 1;
                    !tighten(&mut guesses, tightened)
                }
                held => held.is_some(),
            };
            if settled {
                self.builder.steps.push(Step::Loop(Loop { live, ..pass.step }.into()));
                pass.results.into_iter().for_each(|(slot, value)| self.slots.assign(slot, value));
                return Ok(());
            }
            self.builder.undo(mark);
        }
    }

    fn run_now(
        &mut self,
        span: &'r Span,
        condition: Part<'_, 'r, Int>,
        body: Part<'_, 'r, ()>,
    ) -> Result<()> {
        let (steps, work) = (self.builder.steps.len(), self.builder.work);
        // A step can only be a check that fails, and then the rest is never reached.
        while condition(self)? == Int::TRUE && self.builder.steps.len() == steps {
            self.folded_passes += 1;
            self.site = span;
            self.check(
                Int::constant((self.folded_passes <= limits::PASSES).into()),
                || Fault::TooManyPasses,
                &[],
            );
            let mark = self.slots.mark();
            body(self)?;
            self.slots
                .take_back(mark)
                .into_iter()
                .for_each(|(slot, value)| self.slots.assign(slot, value));
            self.builder.work = work;
        }
        Ok(())
    }

    /// The tightest ranges known to hold, part by part, or `None` if a guess had to be widened.
    fn revise(
        &self,
        guesses: &mut Guesses,
        outcomes: &[(Slot, Vec<Outcome>)],
        hurry: bool,
        span: &Span,
    ) -> Result<Option<Vec<Range>>> {
        let mut holds = true;
        for (slot, _) in outcomes {
            if !guesses.iter().any(|(guessed, _)| guessed == slot) {
                guesses.push((*slot, Vec::new()));
            }
        }
        let mut tightest = Vec::new();
        for (slot, parts) in guesses {
            let outcomes = outcomes
                .iter()
                .find(|(changed, _)| changed == slot)
                .map_or(&[][..], |(_, outcomes)| outcomes);
            holds &= outcomes.len() <= parts.len();
            parts.extend(outcomes.iter().skip(parts.len()).map(|outcome| Guess::of(outcome.first)));
            for (guess, outcome) in parts.iter_mut().zip(outcomes) {
                match guess.revise(outcome, hurry) {
                    Verdict::Holds(range) => tightest.push(range),
                    Verdict::Widened => holds = false,
                    Verdict::EverFiner => {
                        return Err(Error::at(span, "a variable in this loop is divided more finely with every pass")
                            .help("round it to the precision that the game uses, as in `x = round(x * 0.9 * 10) / 10`"));
                    }
                }
            }
        }
        Ok(holds.then_some(tightest))
    }

    fn plan_pass(
        &mut self,
        shape: Shape<'r>,
        passes: Passes,
        guesses: &Guesses,
        condition: Part<'_, 'r, Int>,
        body: Part<'_, 'r, ()>,
    ) -> Result<Pass> {
        let (slots, stride) = (self.slots.mark(), self.stride());
        self.site = shape.span;
        let (starts, results) = self.enter_loop(guesses);
        let start = self.builder.mark();
        let guards = std::mem::take(&mut self.builder.guards);
        let outer_passes = std::mem::take(&mut self.written_out_passes);

        let goes_on = self.in_pass(0, condition)?;
        let goes_on = self.builder.current(goes_on);
        let head = self.builder.steps.split_off(start.steps);
        let mut weight = u64::from(shape.counted);
        self.written_out_passes = 0;
        if goes_on != Int::ZERO {
            self.builder.assume(goes_on, true);
            self.in_pass(0, body)?;
            weight += self.written_out_passes;
        }
        self.site = shape.span;
        let (Passes::Exactly(most) | Passes::AtMost(most)) = passes;
        let most = if shape.counted { most.min(limits::PASSES + 1) } else { most };
        let (mut outcomes, mut carried) = (Vec::new(), Vec::new());
        for (slot, value) in self.slots.take_back(slots) {
            let index = results.iter().position(|(guessed, _)| *guessed == slot);
            let entered: Vec<_> = index.map_or(Vec::new(), |index| {
                results[index].1.parts().zip(starts[index].iter().copied()).collect()
            });
            outcomes.push((slot, self.carry(slot, &value, &entered, most, &mut carried)));
        }

        let body = self.builder.steps.split_off(start.steps);
        self.builder.leave(start);
        (self.builder.guards, self.written_out_passes) = (guards, outer_passes);
        let passes = if let Passes::Exactly(count) = passes { Some(count) } else { None };
        let span = shape.span.clone();
        let bounded = most <= limits::PASSES
            || outcomes.iter().flat_map(|(_, parts)| parts).any(|part| part.counts_down);
        let step = Loop {
            live: Operand::Const(1),
            passes,
            bounded,
            head,
            condition: goes_on.operand,
            body,
            carried,
            stride,
            weight,
            span,
        };
        Ok(Pass { step, outcomes, results })
    }

    /// Gives each guessed number a register. Returns their first values, and the slots' new values.
    fn enter_loop(&mut self, guesses: &Guesses) -> (Vec<Vec<Int>>, Vec<(Slot, Held)>) {
        let (mut starts, mut results) = (Vec::new(), Vec::new());
        for (slot, guesses) in guesses {
            let before = self.slots.get(*slot).clone();
            let padded = before.parts().chain(std::iter::repeat(Scaled::ZERO));
            starts.push(
                padded
                    .zip(guesses)
                    .map(|(first, guess)| self.times(first.int, guess.per / first.per))
                    .collect(),
            );
            let value = before.with_parts(guesses.iter().map(|guess| {
                let in_register = || Int {
                    operand: Operand::Reg(self.builder.new_register(guess.range, Origin::Unknown)),
                    range: guess.range,
                };
                Scaled {
                    int: guess.range.single().map_or_else(in_register, Int::constant),
                    per: guess.per,
                }
            }));
            self.slots.assign(*slot, value.clone());
            results.push((*slot, value));
        }
        (starts, results)
    }

    /// Leads the parts of a slot's value at the end of a pass back to those it `entered` with.
    fn carry(
        &mut self,
        slot: Slot,
        value: &Held,
        entered: &[(Scaled, Int)],
        most: u64,
        carried: &mut Vec<Carried>,
    ) -> Vec<Outcome> {
        let (firsts, nexts): (Vec<_>, Vec<_>) =
            (self.slots.get(slot).parts().collect(), self.settled(value).parts().collect());
        let outcome = |part: usize| {
            let first = firsts.get(part).copied().unwrap_or(Scaled::ZERO);
            // An item past the end of a shorter list is junk, and may stay as it was.
            let mut next = nexts
                .get(part)
                .copied()
                .or(entered.get(part).map(|(held, _)| *held))
                .unwrap_or(first);
            let (mut drift, mut counts_down) = (Range::ALL, false);
            if let Some(&(held, start)) =
                entered.get(part).filter(|(held, _)| held.per % next.per == 0)
                && let Operand::Reg(reg) = held.int.operand
            {
                next = Scaled { int: self.times(next.int, held.per / next.per), per: held.per };
                let step = self.builder.drift(next.int, reg);
                drift = total_drift(step, most);
                counts_down =
                    (step.low > 0 || step.high < 0) && held.int.range.size() < limits::PASSES;
                self.builder.registers[reg.index()].origin = Origin::Drifted(start, drift);
                carried.push(Carried { reg, first: start.operand, next: next.int.operand });
            }
            Outcome { first, next, drift, counts_down }
        };
        (0..firsts.len().max(nexts.len()).max(entered.len())).map(outcome).collect()
    }
}

/// Adopts the tighter ranges, and says whether any differs.
fn tighten(guesses: &mut Guesses, tightest: Vec<Range>) -> bool {
    let parts = guesses.iter_mut().flat_map(|(_, parts)| parts);
    parts.zip(tightest).fold(false, |changed, (guess, range)| {
        changed | (std::mem::replace(&mut guess.range, range) != range)
    })
}
