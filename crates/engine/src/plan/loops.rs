//! Loops: short ones are unrolled, and the others become `Loop` steps.

use rustc_hash::FxHashSet;

use super::binary::Binary;
use super::builder::{HURRY_AFTER, Int};
use super::lower::not_fixed;
use super::range::Range;
use super::reach::FEW_PASSES;
use super::steps::Step;
use super::values::Symbolic;
use super::{Planner, Pools};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{Slot, StreamKey};
use oddsmith_model::{Result, Span, limits};

/// A loop is not unrolled into more steps than this.
const UNROLLED_STEPS: usize = 4_000;

pub type LoopPart<'a, 'r, T> = &'a dyn Fn(&mut Planner<'r>) -> Result<T>;

#[derive(Clone, Copy)]
pub struct LoopShape<'r> {
    pub span: &'r Span,
    /// Whether its passes count towards the limit; the dice of a pool do not.
    pub counted: bool,
    /// It is unrolled if it has no more passes than this.
    pub unroll_limit: u64,
    /// A flag that ends it early.
    pub until: Option<Slot>,
}

impl<'r> LoopShape<'r> {
    /// That of a loop over dice or cards.
    pub fn uncounted(span: &'r Span, unroll_limit: u64) -> Self {
        Self { span, counted: false, unroll_limit, until: None }
    }
}

/// A loop that is not unrolled.
pub struct RolledLoop<'a, 'r> {
    pub span: &'r Span,
    pub counted: bool,
    pub most_passes: u64,
    /// Every trial makes just that many passes.
    pub fixed: bool,
    pub condition: LoopPart<'a, 'r, Int>,
    pub body: LoopPart<'a, 'r, ()>,
}

impl<'r> Planner<'r> {
    pub(super) fn while_loop(
        &mut self,
        span: &'r Span,
        condition: LoopPart<'_, 'r, Int>,
        body: LoopPart<'_, 'r, ()>,
    ) -> Result<()> {
        let (counted, most_passes, fixed) = (true, u64::MAX, false);
        self.emit_loop(&RolledLoop { span, counted, most_passes, fixed, condition, body })
    }

    /// Runs `body` with each whole number from `first` to `last`.
    pub(super) fn for_loop(
        &mut self,
        shape: LoopShape<'r>,
        first: Int,
        last: Int,
        body: &dyn Fn(&mut Self, Int) -> Result<()>,
    ) -> Result<()> {
        let (first, last) = (self.builder.current(first), self.builder.current(last));
        if last.range.high < first.range.low {
            return Ok(());
        }
        let most = Range { low: first.range.low, high: last.range.high }.size();
        let worth_trying =
            most == 1 || (most <= shape.unroll_limit && self.builder.work < HURRY_AFTER);
        if worth_trying && self.unroll(shape, first, last, most, body)? {
            return Ok(());
        }
        let fixed =
            first.fixed().and(last.fixed()).is_some() && !self.folding && shape.until.is_none();
        let counter = self.slots.temporary(Symbolic::whole(first));
        let condition = &|planner: &mut Self| {
            let index = planner.slots.scalar(counter).int;
            Ok(if fixed { Int::TRUE } else { planner.reaches(shape, index, last) })
        };
        let body = &|planner: &mut Self| {
            let index = planner.slots.scalar(counter).int;
            body(planner, index.within(Range::at_most(last.range.high)))?;
            let next = planner.checked(Binary::Add, index, Int::ONE);
            planner.slots.assign(counter, Symbolic::whole(next));
            Ok(())
        };
        let LoopShape { span, counted, .. } = shape;
        self.emit_loop(&RolledLoop { span, counted, most_passes: most, fixed, condition, body })
    }

    fn reaches(&mut self, shape: LoopShape<'r>, index: Int, last: Int) -> Int {
        let (is_within, goes_on) =
            (self.builder.binary(Binary::AtMost, index, last), self.is_clear(shape.until));
        self.builder.and(is_within, goes_on)
    }

    /// What a pass adds to the stream keys of dice. It is the same whether or not the loop is
    /// unrolled, so that paired trials stay paired when a parameter changes the number of passes.
    pub(super) fn stride(&self) -> u64 {
        StreamKey::default().numbered(self.loop_depth).0 | 1
    }

    /// Builds the steps of one pass of an unrolled loop.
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

    /// Unrolls a loop, and says whether that succeeded. If not, it leaves no trace.
    fn unroll(
        &mut self,
        shape: LoopShape<'r>,
        first: Int,
        last: Int,
        most: u64,
        body: &dyn Fn(&mut Self, Int) -> Result<()>,
    ) -> Result<bool> {
        let (checkpoint, slots, passes_before) =
            (self.builder.checkpoint(), self.slots.checkpoint(), self.unrolled_passes);
        let (mut too_long, mut steps) = (false, 0);
        for pass in 0..most {
            let earlier = self.builder.steps.len();
            let index = self.checked(Binary::Add, first, Int::constant(pass as i64));
            let reached = self.reaches(shape, index, last);
            self.unrolled_passes +=
                u64::from(shape.counted && reached == Int::TRUE && self.builder.guards.is_empty());
            self.in_pass(pass, |planner| {
                planner.branch_if(reached, |planner| body(planner, index))
            })?;
            steps += length(&self.builder.steps[earlier..]);
            too_long = most > 1 && steps > UNROLLED_STEPS;
            if too_long {
                break;
            }
        }
        let changes = self.slots.roll_back(slots);
        // Only a loop's invariant can tell whether a denominator would go on growing.
        let finer = |(slot, value): &(Slot, Symbolic)| {
            let old: FxHashSet<i64> =
                self.slots.get(*slot).all_numbers().iter().map(|it| it.scale).collect();
            value.all_numbers().iter().any(|new| old.iter().all(|old| old % new.scale != 0))
        };
        if too_long || (shape.counted && !self.folding && changes.iter().any(finer)) {
            self.builder.undo(checkpoint);
            self.unrolled_passes = passes_before;
            return Ok(false);
        }
        self.slots.assign_all(changes);
        Ok(true)
    }

    fn emit_loop(&mut self, rolled: &RolledLoop<'_, 'r>) -> Result<()> {
        if self.folding {
            return self.fold_loop(rolled);
        }
        if self.pools == Pools::FewPasses {
            return self.first_passes(rolled);
        }
        self.plan_loop(rolled)
    }

    fn first_passes(&mut self, rolled: &RolledLoop<'_, 'r>) -> Result<()> {
        for _ in 0..rolled.most_passes.min(FEW_PASSES) {
            let goes_on = (rolled.condition)(self)?;
            self.branch_if(goes_on, rolled.body)?;
            if self.builder.work > HURRY_AFTER {
                break;
            }
        }
        Ok(())
    }

    fn fold_loop(&mut self, rolled: &RolledLoop<'_, 'r>) -> Result<()> {
        let RolledLoop { span, condition, body, .. } = *rolled;
        let (steps, work) = (self.builder.steps.len(), self.builder.work);
        // A step can only be a check that fails, and then the rest is never reached.
        loop {
            let goes_on = condition(self)?.fixed();
            if self.builder.steps.len() > steps || goes_on.ok_or_else(|| not_fixed(span))? == 0 {
                return Ok(());
            }
            self.folded_passes += 1;
            self.site = span;
            let within_limit = Int::constant((self.folded_passes <= limits::PASSES).into());
            self.check(within_limit, || Fault::TooManyPasses, &[]);
            let checkpoint = self.slots.checkpoint();
            body(self)?;
            let changes = self.slots.roll_back(checkpoint);
            self.slots.assign_all(changes);
            self.builder.work = work;
        }
    }
}

/// With those in branches.
fn length(steps: &[Step]) -> usize {
    steps.iter().map(|step| if let Step::Branch(it) = step { length(&it.steps) } else { 1 }).sum()
}
