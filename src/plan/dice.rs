//! Single dice, with their rerolls and explosions.

use super::builder::Int;
use super::facts::Origin;
use super::flow::Held;
use super::numbers::{Fraction, Scaled};
use super::{Op, Planner, Range};
use crate::base::{Number, Result, Span};
use crate::rule::code::{self, Comparison, Explosion, Operator, Place, Reroll};

/// Rerolling until clear on a die with at most so many sides is rolling the other faces.
const LISTED_SIDES: i64 = 128;

/// One kind of die, with its parts evaluated.
pub struct Die<'r> {
    faces: Faces,
    /// The face that explodes.
    top: Scaled,
    reroll: Option<Reroll<Scaled>>,
    pub explosion: Option<Explosion>,
    place: Place,
    pub span: &'r Span,
}

enum Faces {
    Sides(Int),
    Listed(Vec<Number>),
}

impl Die<'_> {
    /// At least the chance that a roll explodes.
    pub fn chance_to_explode(&self) -> f64 {
        match &self.faces {
            _ if self.reroll.is_some() => 1.0,
            Faces::Sides(sides) => 1.0 / sides.range.low as f64,
            Faces::Listed(faces) => {
                faces.iter().filter(|face| Some(**face) == self.top.fixed()).count() as f64
                    / faces.len() as f64
            }
        }
    }
}

impl<'r> Planner<'r> {
    fn keyed(&self, place: Place) -> Place {
        Place(place.0.wrapping_add(self.pass_key))
    }

    pub(super) fn roll(&mut self, sides: Int, place: Place) -> Int {
        let sides = self.builder.current(sides);
        if sides.range.high <= 1 {
            return Int::ONE;
        }
        let operand =
            if sides.fixed().is_some() { sides.operand } else { self.builder.off_path(sides, 1) };
        self.builder.emit(
            Op::Roll { sides: operand, place: self.keyed(place) },
            Range { low: 1, high: sides.range.high },
            Origin::Unknown,
        )
    }

    pub(super) fn happens(&mut self, Fraction { top, bottom }: Fraction, place: Place) -> Int {
        let (top, bottom) = (self.builder.current(top), self.builder.current(bottom));
        if top.range.high <= 0 || top.range.low >= bottom.range.high {
            return Int::constant((top.range.low > 0).into());
        }
        self.builder.emit(
            Op::Happens { hits: top.operand, of: bottom.operand, place: self.keyed(place) },
            Range::TRUTH,
            Origin::Unknown,
        )
    }

    pub(super) fn die(&mut self, term: &'r code::Dice, span: &'r Span) -> Result<Die<'r>> {
        let (faces, top) = match &term.faces {
            code::Faces::Sides(sides) => {
                let sides = self.int(sides)?;
                (Faces::Sides(sides), Scaled::whole(sides))
            }
            code::Faces::Listed(faces) => {
                // The checker has made sure that they are fixed.
                let faces = faces
                    .iter()
                    .map(|face| Ok(self.number(face)?.fixed().unwrap_or(Number::ZERO)))
                    .collect::<Result<Vec<_>>>()?;
                let top = faces.iter().copied().max().map_or(Scaled::ZERO, Scaled::constant);
                (Faces::Listed(faces), top)
            }
        };
        let reroll = term.reroll.as_ref().map(|Reroll { until_clear, comparison, threshold }| {
            self.number(threshold).map(|threshold| Reroll {
                until_clear: *until_clear,
                comparison: *comparison,
                threshold,
            })
        });
        let mut die = Die {
            faces,
            top,
            reroll: reroll.transpose()?,
            explosion: term.explosion,
            place: term.place,
            span,
        };
        if let Some(clear) = clear_faces(&die) {
            (die.faces, die.reroll) = (Faces::Listed(clear), None);
        }
        Ok(die)
    }

    fn face(&mut self, die: &Die<'r>, place: Place) -> Scaled {
        match &die.faces {
            Faces::Sides(sides) => Scaled::whole(self.roll(*sides, place)),
            Faces::Listed(faces) => {
                let side = self.roll(Int::constant(faces.len() as i64), place);
                self.item(&faces.iter().copied().map(Scaled::constant).collect::<Vec<_>>(), side)
            }
        }
    }

    fn rerolled(&mut self, die: &Die<'r>, place: Place) -> Result<Scaled> {
        let face = self.face(die, place);
        let Some(Reroll { until_clear, comparison, threshold }) = die.reroll else {
            return Ok(face);
        };
        let shown = self.slots.temporary(Held::Single(face));
        let matches = |planner: &mut Self| {
            Ok(planner.compare(comparison, planner.slots.get(shown).single(), threshold))
        };
        let again = |planner: &mut Self| {
            let face = planner.face(die, place.named("reroll"));
            planner.slots.assign(shown, Held::Single(face));
            Ok(())
        };
        if until_clear {
            self.while_loop(die.span, &matches, &again)?;
        } else {
            let matched = matches(self)?;
            self.branch_if(matched, again)?;
        }
        Ok(self.slots.get(shown).single())
    }

    /// Rolls one die, and gives `take` each die that this adds to the pool.
    pub(super) fn roll_into(
        &mut self,
        die: &Die<'r>,
        take: &dyn Fn(&mut Self, Scaled),
    ) -> Result<()> {
        if die.explosion != Some(Explosion::Compound) {
            return self.chain(die, take);
        }
        let total = self.slots.temporary(Held::NOTHING);
        self.chain(die, &|planner, face| planner.add_to(total, face))?;
        take(self, self.slots.get(total).single());
        Ok(())
    }

    pub(super) fn add_to(&mut self, slot: code::Slot, amount: Scaled) {
        let sum = self.arithmetic(Operator::Add, self.slots.get(slot).single(), amount);
        self.slots.assign(slot, Held::Single(sum));
    }

    fn chain(&mut self, die: &Die<'r>, take: &dyn Fn(&mut Self, Scaled)) -> Result<()> {
        let face = self.rerolled(die, die.place)?;
        take(self, face);
        if die.explosion.is_none() {
            return Ok(());
        }
        let explodes = Held::whole(self.compare(Comparison::Equal, face, die.top));
        let explodes = self.slots.temporary(explodes);
        let goes_on = |planner: &mut Self| Ok(planner.slots.get(explodes).single().int);
        self.while_loop(die.span, &goes_on, &|planner| {
            let face = planner.rerolled(die, die.place.named("explosion"))?;
            take(planner, face);
            let again = planner.compare(Comparison::Equal, face, die.top);
            planner.slots.assign(explodes, Held::whole(again));
            Ok(())
        })
    }
}

/// The faces that a reroll until clear can end on, if they are few, fixed, and not none.
fn clear_faces(die: &Die<'_>) -> Option<Vec<Number>> {
    let reroll = die.reroll.as_ref().filter(|reroll| reroll.until_clear)?;
    let threshold = reroll.threshold.fixed()?;
    let mut faces = match &die.faces {
        Faces::Sides(sides) => {
            (1..=sides.fixed().filter(|sides| *sides <= LISTED_SIDES)?).map(Number::whole).collect()
        }
        Faces::Listed(faces) => faces.clone(),
    };
    faces.retain(|face| !reroll.comparison.holds(face.cmp(&threshold)));
    (!faces.is_empty()).then_some(faces)
}
