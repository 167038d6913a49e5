//! A `Loop` step: its pass is planned again and again, until what it carries has found its shape
//! and its ranges.

use super::builder::{Definition, HURRY_AFTER, Int};
use super::invariant::{Invariant, PassEffect, Revision, total_drift};
use super::layout::Layout;
use super::loops::RolledLoop;
use super::range::Range;
use super::steps::{Carried, Loop, Operand, Step};
use super::values::{Scaled, Symbolic};
use super::{Guesses, Planner, Pools};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::Slot;
use oddsmith_model::{Error, ErrorCode, Result, Span, limits};

const NARROWINGS: usize = 3;
/// The solver plans a long loop for so many passes, or for fewer if a counter would go further than
/// this, which keeps it clear of an overflow.
const LONG_LOOP: u64 = 1 << 44;
const LONG_DRIFT: u64 = 1 << 58;

/// A slot that the loop changes.
struct LoopVariable {
    slot: Slot,
    layout: Layout,
    /// One for each part of the layout, once a pass has been planned with it.
    invariants: Vec<Invariant>,
}

/// One planned pass.
struct PlannedPass {
    step: Loop,
    /// For each variable, what became of each part.
    effects: Vec<Vec<PassEffect>>,
    /// The carried slots as the steps after the loop see them.
    results: Vec<(Slot, Symbolic)>,
}

/// One part of a variable as a pass begins.
#[derive(Clone, Copy)]
struct Entered {
    current: Scaled,
    /// Its value before the loop, and that over the loop's denominator.
    first: Scaled,
    start: Int,
}

impl<'r> Planner<'r> {
    pub(super) fn plan_loop(&mut self, rolled: &RolledLoop<'_, 'r>) -> Result<()> {
        let live = self.builder.mask();
        let (mut variables, mut narrowings) = (Vec::new(), 0);
        loop {
            let checkpoint = self.builder.checkpoint();
            let pass = self.plan_pass(rolled, &mut variables)?;
            let hurry = self.builder.work > HURRY_AFTER;
            let is_fixed_point = match revise(&mut variables, &pass.effects, hurry, rolled.span)? {
                Some(narrowed) if !hurry && narrowings < NARROWINGS => {
                    narrowings += 1;
                    !narrow(&mut variables, narrowed)
                }
                narrowed => narrowed.is_some(),
            };
            // Its ranges show that it cannot end, so its passes need not be rolled to find that out.
            let never_ends = rolled.most_passes == u64::MAX
                && pass.step.condition == Operand::Const(1)
                && !matches!(self.pools, Pools::ShortLoops(_));
            if is_fixed_point && never_ends {
                self.builder.undo(checkpoint);
                self.site = rolled.span;
                self.check(Int::ZERO, || Fault::TooManyPasses, &[]);
                return Ok(());
            }
            if is_fixed_point
                && !hurry
                && let Some(most_passes) = self.tighter_bound(rolled, &variables, &pass.effects)
            {
                self.builder.undo(checkpoint);
                return self.plan_loop(&RolledLoop { most_passes, ..*rolled });
            }
            if is_fixed_point {
                let mut step = Loop { live, ..pass.step };
                if self.pools == Pools::Rolled {
                    step.cost = self.builder.cost_of_pass(&step);
                }
                self.builder.steps.push(Step::Loop(step.into()));
                self.has_open_list |= pass.results.iter().any(|(_, value)| holds_open_list(value));
                self.slots.assign_all(pass.results);
                return Ok(());
            }
            self.builder.undo(checkpoint);
        }
    }

    /// The most passes of a loop such as `while turn < 10`, if the kernel's columns can then be narrower.
    fn tighter_bound(
        &self,
        rolled: &RolledLoop<'_, 'r>,
        variables: &[LoopVariable],
        effects: &[Vec<PassEffect>],
    ) -> Option<u64> {
        let parts = || {
            variables
                .iter()
                .zip(effects)
                .flat_map(|(it, effects)| it.invariants.iter().zip(effects))
        };
        let has_wide_part = parts().any(|(invariant, _)| invariant.range.bytes() > 2);
        let counters = parts().filter(|(_, effect)| effect.ends_loop);
        let most = counters.map(|(invariant, _)| invariant.range.size() - 1).min()?;
        (self.pools == Pools::Rolled && rolled.most_passes == u64::MAX && has_wide_part)
            .then_some(most)
    }

    fn plan_pass(
        &mut self,
        rolled: &RolledLoop<'_, 'r>,
        variables: &mut Vec<LoopVariable>,
    ) -> Result<PlannedPass> {
        let RolledLoop { span, counted, most_passes, fixed, condition, body } = *rolled;
        let (slots, stride) = (self.slots.checkpoint(), self.stride());
        self.site = span;
        let (entered, results) = self.enter_loop(variables, span);
        let start = self.builder.checkpoint();
        let guards = std::mem::take(&mut self.builder.guards);
        let outer_passes = std::mem::take(&mut self.unrolled_passes);

        let goes_on = self.in_pass(0, condition)?;
        let goes_on = self.builder.current(goes_on);
        let head = self.builder.steps.split_off(start.steps);
        let mut weight = u64::from(counted);
        self.unrolled_passes = 0;
        if goes_on != Int::ZERO {
            self.builder.assume(goes_on, true);
            self.in_pass(0, body)?;
            weight += self.unrolled_passes;
        }
        self.site = span;
        let most = match most_passes {
            most if !counted || most <= limits::PASSES => most,
            _ if let Pools::ShortLoops(passes) = self.pools => passes,
            _ if matches!(self.pools, Pools::Whole(guesses) if guesses.long_loops & Guesses::mark(span) != 0) => {
                LONG_LOOP
            }
            _ => limits::PASSES + 1,
        };
        let (mut effects, mut carried) = (Vec::new(), Vec::new());
        effects.resize_with(variables.len(), Vec::new);
        for (slot, value) in self.slots.roll_back(slots) {
            let index =
                variables.iter().position(|known| known.slot == slot).unwrap_or_else(|| {
                    variables.push(LoopVariable {
                        slot,
                        layout: Layout::default(),
                        invariants: Vec::new(),
                    });
                    effects.push(Vec::new());
                    variables.len() - 1
                });
            let entered = entered.get(index).map_or(&[][..], Vec::as_slice);
            effects[index] = self.carry(&mut variables[index], &value, entered, most, &mut carried);
        }
        self.within_limits()?;

        let body = self.builder.steps.split_off(start.steps);
        self.builder.leave(start);
        (self.builder.guards, self.unrolled_passes) = (guards, outer_passes);
        let bounded = most <= limits::PASSES || effects.iter().flatten().any(|part| part.ends_loop);
        let step = Loop {
            live: Operand::Const(1),
            passes: fixed.then_some(most_passes),
            bounded,
            sure_passes: effects
                .iter()
                .flatten()
                .map(|part| part.sure_passes)
                .min()
                .unwrap_or(u64::MAX),
            head,
            condition: goes_on.operand,
            body,
            carried,
            stride,
            weight,
            cost: None,
            span: span.clone(),
        };
        Ok(PlannedPass { step, effects, results })
    }

    /// Gives each carried number a register. Returns those, and the slots' new values.
    fn enter_loop(
        &mut self,
        variables: &mut [LoopVariable],
        span: &Span,
    ) -> (Vec<Vec<Entered>>, Vec<(Slot, Symbolic)>) {
        let (mut all, mut results) = (Vec::new(), Vec::new());
        for LoopVariable { slot, layout, invariants } in variables {
            let before = self.slots.get(*slot).clone();
            self.fit(layout, &before, None, self.is_unordered(*slot));
            let firsts: Vec<Scaled> = self
                .parts(&before, layout)
                .into_iter()
                .map(|it| it.unwrap_or(Scaled::ZERO))
                .collect();
            invariants.extend(firsts.iter().skip(invariants.len()).copied().map(Invariant::of));
            let enter = |(first, invariant): (Scaled, &Invariant)| {
                let Invariant { range, scale, .. } = *invariant;
                let start = self.times(first.int, scale / first.scale);
                let int = range
                    .as_constant()
                    .map_or_else(|| self.builder.new_register(range).1, Int::constant);
                Entered { current: Scaled { int, scale }, first, start }
            };
            let entered: Vec<Entered> = firsts.into_iter().zip(&*invariants).map(enter).collect();
            let value = layout.value(&entered.iter().map(|part| part.current).collect::<Vec<_>>());
            self.claim_registers(span, self.builder.origins.name_of(*slot).as_ref());
            self.slots.assign(*slot, value.clone());
            results.push((*slot, value));
            all.push(entered);
        }
        (all, results)
    }

    /// Leads the parts of a variable's value at the end of a pass back to those it `entered` with.
    fn carry(
        &mut self,
        variable: &mut LoopVariable,
        value: &Symbolic,
        entered: &[Entered],
        most: u64,
        carried: &mut Vec<Carried>,
    ) -> Vec<PassEffect> {
        let (before, value) = (self.slots.get(variable.slot).clone(), self.refined(value));
        let is_unordered = self.is_unordered(variable.slot);
        if entered.is_empty() {
            self.fit(&mut variable.layout, &before, None, is_unordered);
        }
        self.fit(&mut variable.layout, &value, Some(&variable.invariants), is_unordered);
        let nexts = self.parts(&value, &variable.layout);
        // With new parts the pass is planned again, so their first values are only a guess.
        let is_new = nexts.len() > entered.len();
        let firsts = if is_new { self.parts(&before, &variable.layout) } else { Vec::new() };
        let lasting = variable.layout.lasting_parts();
        let effect = |(part, next): (usize, Option<Scaled>)| {
            let entered = entered.get(part);
            let first = entered.map_or_else(|| firsts[part].unwrap_or(Scaled::ZERO), |it| it.first);
            // An item past the end of a shorter list is junk, and may stay as it was.
            let mut next = next.or(entered.map(|it| it.current)).unwrap_or(first);
            let (mut drift, mut ends_loop, mut sure_passes) = (Range::ALL, false, u64::MAX);
            if let Some(&Entered { current, start, .. }) =
                entered.filter(|it| it.current.scale % next.scale == 0)
                && let Operand::Reg(reg) = current.int.operand
            {
                next = Scaled {
                    int: self.times(next.int, current.scale / next.scale),
                    scale: current.scale,
                };
                let step = self.builder.drift(next.int, reg);
                let stride = step.low.unsigned_abs().max(step.high.unsigned_abs()).max(1);
                let longest = (LONG_DRIFT / stride).clamp(limits::PASSES + 1, LONG_LOOP);
                let passes = if most == LONG_LOOP { longest } else { most };
                if stride < Range::ALL.high as u64 && current.int.range.size() > limits::PASSES {
                    sure_passes = longest;
                }
                drift = total_drift(step, passes);
                // The solver's plans blank their junk, so there any part will do.
                ends_loop = (self.is_for_solver() || lasting.contains(&part))
                    && (step.low > 0 || step.high < 0)
                    && current.int.range.size() < limits::PASSES;
                self.builder.registers[reg.index()].definition = Definition::Drifted(start, drift);
                carried.push(Carried { reg, first: start.operand, next: next.int.operand });
            }
            PassEffect { first, next, drift, ends_loop, sure_passes }
        };
        nexts.into_iter().enumerate().map(effect).collect()
    }
}

/// The narrowest ranges known to hold, part by part, or `None` if an invariant had to be widened.
fn revise(
    variables: &mut [LoopVariable],
    effects: &[Vec<PassEffect>],
    hurry: bool,
    span: &Span,
) -> Result<Option<Vec<Range>>> {
    let (mut holds, mut tightest) = (true, Vec::new());
    for (LoopVariable { invariants, .. }, effects) in variables.iter_mut().zip(effects) {
        holds &= effects.len() <= invariants.len();
        invariants.extend(
            effects.iter().skip(invariants.len()).map(|effect| Invariant::of(effect.first)),
        );
        for (invariant, effect) in invariants.iter_mut().zip(effects) {
            match invariant.revise(effect, hurry) {
                Revision::Holds(range) => tightest.push(range),
                Revision::Widened => holds = false,
                Revision::ScaleDiverges => {
                    return Err(Error::at(span, "a variable in this loop is divided more finely with every pass")
                        .help("round it to the precision that the game uses, as in `x = round(x * 0.9 * 10) / 10`")
                        .coded(ErrorCode::OverCapacity));
                }
            }
        }
    }
    Ok(holds.then_some(tightest))
}

/// Adopts the tighter ranges, and says whether any differs.
fn narrow(variables: &mut [LoopVariable], tightest: Vec<Range>) -> bool {
    let parts = variables.iter_mut().flat_map(|variable| &mut variable.invariants);
    parts.zip(tightest).fold(false, |changed, (invariant, range)| {
        changed | (std::mem::replace(&mut invariant.range, range) != range)
    })
}

fn holds_open_list(value: &Symbolic) -> bool {
    let len = value.len();
    (len.fixed().is_none()
        && [limits::LIST_LENGTH, limits::LIST_ITEMS].contains(&(len.range.high as usize)))
        || value.fields().iter().any(|(_, field)| holds_open_list(field))
}
