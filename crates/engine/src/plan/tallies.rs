//! Pools that the kernel need not sort: their dice as they fall, or a count for each face.

use super::Planner;
use super::binary::Binary;
use super::builder::{Definition, Int};
use super::lists::up_to;
use super::pools::{DiceTerm, UNROLL_POOL, most_dice};
use super::range::Range;
use super::values::{Run, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::Comparison;
use oddsmith_model::{Result, limits};

/// Dice with so few faces are counted by them, even if there are fewer dice than that.
const FEW_FACES: u64 = 20;

impl<'r> Planner<'r> {
    /// The dice that are kept, unless it is quicker to sort them as they are rolled.
    pub(super) fn unsorted_pool(
        &mut self,
        term: &DiceTerm<'r>,
        is_unordered: bool,
    ) -> Result<Option<Symbolic>> {
        let (most, face) = (most_dice(term) as u64, self.any_face(&term.die)?);
        let faces = face.int.range.size();
        if let Some(selection) = &term.selection {
            let ranked = most.min(selection.count.range.high as u64);
            if ranked <= UNROLL_POOL.max(faces) {
                return Ok(None);
            }
            let all = self.counted_by_face(term, face)?;
            let (kept, highest) = self.kept(term, all.len());
            return Ok(Some(self.extremes(&all, kept, highest)));
        }
        let is_long = term.count.range.high > limits::LIST_LENGTH as i64;
        if (is_unordered || is_long) && most > UNROLL_POOL && faces <= FEW_FACES.max(most) {
            return self.counted_by_face(term, face).map(Some);
        }
        if !is_unordered || is_long || term.die.adds_dice() {
            return Ok(None);
        }
        let mut dice = Vec::new();
        for pass in 0..most {
            let is_rolled =
                self.builder.binary(Binary::Less, Int::constant(pass as i64), term.count);
            let roll = |planner: &mut Self| planner.single_die(&term.die).map(Symbolic::Scalar);
            dice.push(self.in_pass(pass, |planner| planner.only_when(is_rolled, roll))?);
        }
        Ok(Some(Symbolic::list_of(term.count, dice)))
    }

    /// Counts the dice that reach each face, so that `count(pool >= 7)` needs only one of the counts.
    fn counted_by_face(&mut self, term: &DiceTerm<'r>, face: Scaled) -> Result<Symbolic> {
        let falling = (face.int.range.low..=face.int.range.high).rev();
        let faces: Vec<Scaled> =
            falling.map(|it| Scaled { int: Int::constant(it), ..face }).collect();
        let reaching: Vec<_> =
            faces.iter().map(|_| self.slots.temporary(Symbolic::NOTHING)).collect();
        self.roll_all(term, &|planner, die| {
            for (face, slot) in faces.iter().zip(&reaching) {
                let reaches = planner.compare(Comparison::AtLeast, die, *face);
                planner.add_to(*slot, Scaled::whole(reaches));
            }
        })?;
        let mut reaching: Vec<Int> = reaching.iter().map(|it| self.slots.scalar(*it).int).collect();
        let rolled = reaching.pop().filter(|_| term.die.adds_dice()).unwrap_or(term.count);
        let len = match term.selection {
            Some(_) => rolled,
            None if term.count.range.high > limits::LIST_LENGTH as i64 => {
                self.checked_length(rolled, limits::LIST_ITEMS, Fault::TooManyItems)
            }
            None => self.checked_length(rolled, most_dice(term), Fault::ListTooLong),
        };
        let mut above = Int::ZERO;
        let run = |(face, reaching): (Scaled, Int)| {
            let count = self.builder.binary(
                Binary::Subtract,
                reaching,
                std::mem::replace(&mut above, reaching),
            );
            Run { item: Symbolic::Scalar(face), count: count.within(up_to(len.range.high)) }
        };
        let runs = faces.into_iter().zip(reaching.into_iter().chain([len])).map(run).collect();
        Ok(Symbolic::runs_of(len, runs))
    }

    /// The sum of two counts. In the kernel's plans a sum of differences telescopes.
    pub(super) fn add_counts(&mut self, a: Int, b: Int) -> Int {
        let ends = |int: Int| match self.builder.definition(int) {
            Definition::Binary(Binary::Subtract, to, from) => Some((from, to)),
            _ => None,
        };
        let is = |a: Int, b: Int| a.operand == b.operand && !self.is_for_solver();
        let (from, to) = match (ends(a), ends(b)) {
            (_, Some((from, to))) if is(a, from) => (Int::ZERO, to),
            (Some((start, middle)), Some((from, to))) if is(middle, from) => (start, to),
            _ => return self.builder.binary(Binary::Add, a, b),
        };
        let range = Range::of(Binary::Add, a.range, b.range);
        self.builder.binary(Binary::Subtract, to, from).within(range)
    }
}
