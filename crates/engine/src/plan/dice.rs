//! Single dice, with their rerolls and explosions.

use super::Planner;
use super::builder::Int;
use super::loops::LoopShape;
use super::lower::not_fixed;
use super::range::Range;
use super::steps::Op;
use super::values::{Fraction, Scaled, Symbolic};
use oddsmith_language::rule::Fault;
use oddsmith_language::rule::code::{self, Comparison, Explosion, Operator, Reroll, StreamKey};
use oddsmith_model::{Number, Result, Span};

/// Rerolling until clear on a die with at most so many sides is rolling the other faces.
const LISTED_SIDES: i64 = 128;
const UNROLL_EXPLOSIONS: u64 = 4;

/// One kind of die, with its parts evaluated.
pub struct Die<'r> {
    faces: DieFaces,
    /// The faces that explode, if any do.
    exploding: (Comparison, Scaled),
    reroll: Option<Reroll<Scaled>>,
    pub explosion: Option<Explosion<Scaled>>,
    bounds: [Option<Scaled>; 2],
    key: StreamKey,
    pub span: &'r Span,
}

enum DieFaces {
    Sides(Int),
    Listed(Vec<Number>),
}

/// A die that explodes without limit, as one of the faces that do and one of the others.
pub struct ExplodingParts<'r> {
    pub exploding: Die<'r>,
    pub ending: Die<'r>,
    /// How many of how many faces explode.
    pub chance: [i64; 2],
}

impl<'r> Die<'r> {
    /// Its faces, if they are few and fixed.
    fn listed_faces(&self) -> Option<Vec<Number>> {
        match &self.faces {
            DieFaces::Sides(sides) => Some(
                (1..=sides.fixed().filter(|sides| *sides <= LISTED_SIDES)?)
                    .map(Number::whole)
                    .collect(),
            ),
            DieFaces::Listed(faces) => Some(faces.clone()),
        }
    }

    pub fn exploding_parts(&self) -> Option<ExplodingParts<'r>> {
        let is_plain = self.reroll.is_none() && self.bounds.iter().all(Option::is_none);
        self.explosion.as_ref().filter(|it| is_plain && self.adds_dice() && it.limit.is_none())?;
        let (faces, comparison, face) =
            (self.listed_faces()?, self.exploding.0, self.exploding.1.fixed()?);
        let (exploding, ending): (Vec<_>, Vec<_>) =
            faces.iter().partition(|it| comparison.holds((*it).cmp(&face)));
        let chance = [exploding.len(), faces.len()].map(|count| count as i64);
        let part = |faces: Vec<Number>| {
            let spread = faces.iter().max()?.minus(*faces.iter().min()?)?;
            let is_narrow = faces.iter().all(|it| it.denominator() == 1)
                && spread <= Number::whole(LISTED_SIDES);
            is_narrow.then_some(Die {
                faces: DieFaces::Listed(faces),
                reroll: None,
                explosion: None,
                ..*self
            })
        };
        Some(ExplodingParts { exploding: part(exploding)?, ending: part(ending)?, chance })
    }

    /// At least the chance that a roll explodes.
    pub fn chance_to_explode(&self) -> f64 {
        let (comparison, face) = self.exploding;
        let is_top = self.explosion.as_ref().is_some_and(|explosion| explosion.faces.is_none());
        let share = |faces: &[Number], face: Number| {
            faces.iter().filter(|it| comparison.holds((**it).cmp(&face))).count() as f64
                / faces.len() as f64
        };
        match (&self.faces, face.fixed()) {
            _ if self.reroll.is_some() => 1.0,
            (DieFaces::Sides(sides), _) if is_top => 1.0 / sides.range.low as f64,
            (DieFaces::Sides(sides), Some(face))
                if let Some(sides @ ..=LISTED_SIDES) = sides.fixed() =>
            {
                share(&(1..=sides).map(Number::whole).collect::<Vec<_>>(), face)
            }
            (DieFaces::Listed(faces), Some(face)) => share(faces, face),
            _ => 1.0,
        }
    }

    pub fn adds_dice(&self) -> bool {
        Explosion::adds_dice(&self.explosion)
    }
}

impl<'r> Planner<'r> {
    fn keyed(&self, key: StreamKey) -> StreamKey {
        StreamKey(key.0.wrapping_add(self.pass_key))
    }

    pub(super) fn roll(&mut self, sides: Int, key: StreamKey) -> Int {
        let sides = self.builder.current(sides);
        if sides.range.high <= 1 {
            return Int::ONE;
        }
        let operand =
            if sides.fixed().is_some() { sides.operand } else { self.builder.off_path(sides, 1) };
        let op = Op::Roll { sides: operand, key: self.keyed(key) };
        self.builder.emit(op, Range { low: 1, high: sides.range.high })
    }

    pub(super) fn happens(&mut self, Fraction { top, bottom }: Fraction, key: StreamKey) -> Int {
        let (top, bottom) = (self.builder.current(top), self.builder.current(bottom));
        if top.range.high <= 0 || top.range.low >= bottom.range.high {
            return Int::constant((top.range.low > 0).into());
        }
        let op = Op::Happens { hits: top.operand, of: bottom.operand, key: self.keyed(key) };
        self.builder.emit(op, Range::TRUTH)
    }

    pub(super) fn die(&mut self, term: &'r code::Dice, span: &'r Span) -> Result<Die<'r>> {
        let (faces, top) = match &term.faces {
            code::Faces::Sides(sides) => {
                let sides = self.int(sides)?;
                (DieFaces::Sides(sides), Scaled::whole(sides))
            }
            code::Faces::Listed(faces) => {
                let mut listed = Vec::new();
                for face in faces {
                    let face = self.expression(face)?;
                    listed.extend(if face.is_list() {
                        self.item_by_item(&face).numbers()
                    } else {
                        vec![face.scalar()]
                    });
                }
                self.check(Int::constant((!listed.is_empty()).into()), || Fault::NoFaces, &[]);
                listed.resize(listed.len().max(1), Scaled::ZERO);
                let faces: Option<Vec<Number>> = listed.iter().map(|it| it.fixed()).collect();
                let faces = faces.ok_or_else(|| not_fixed(span))?;
                let top = faces.iter().copied().max().map_or(Scaled::ZERO, Scaled::constant);
                (DieFaces::Listed(faces), top)
            }
        };
        let reroll =
            term.reroll.as_ref().map(|reroll| reroll.try_map(|x| self.number(x))).transpose()?;
        let explosion =
            term.explosion.as_ref().map(|it| it.try_map(|x, _| self.number(x))).transpose()?;
        let exploding =
            explosion.as_ref().and_then(|it| it.faces).unwrap_or((Comparison::Equal, top));
        let [least, most] =
            term.bounds.each_ref().map(|it| it.as_ref().map(|it| self.number(it)).transpose());
        let bounds = [least?, most?];
        let mut die = Die { faces, exploding, reroll, explosion, bounds, key: term.key, span };
        if let Some(clear) = clear_faces(&die) {
            (die.faces, die.reroll) = (DieFaces::Listed(clear), None);
        }
        Ok(die)
    }

    fn face(&mut self, die: &Die<'r>, key: StreamKey) -> Scaled {
        match &die.faces {
            DieFaces::Sides(sides) => Scaled::whole(self.roll(*sides, key)),
            DieFaces::Listed(faces) => {
                let side = self.roll(Int::constant(faces.len() as i64), key);
                self.item(&faces.iter().copied().map(Scaled::constant).collect::<Vec<_>>(), side)
            }
        }
    }

    fn rerolled(&mut self, die: &Die<'r>, key: StreamKey) -> Result<Scaled> {
        let face = self.face(die, key);
        let Some(Reroll { until_clear, comparison, threshold }) = die.reroll else {
            return Ok(face);
        };
        let shown = self.slots.temporary(Symbolic::Scalar(face));
        let matches = |planner: &mut Self| {
            Ok(planner.compare(comparison, planner.slots.scalar(shown), threshold))
        };
        let again = |planner: &mut Self| {
            let face = planner.face(die, key.named("reroll"));
            planner.slots.assign(shown, Symbolic::Scalar(face));
            Ok(())
        };
        if until_clear {
            self.while_loop(die.span, &matches, &again)?;
        } else {
            let matched = matches(self)?;
            self.branch_if(matched, again)?;
        }
        Ok(self.slots.scalar(shown))
    }

    /// Rolls one die, and gives `take` each die that this adds to the pool.
    pub(super) fn roll_into(
        &mut self,
        die: &Die<'r>,
        take: &dyn Fn(&mut Self, Scaled),
    ) -> Result<()> {
        let take = &|planner: &mut Self, face| {
            let bounds = [Operator::Max, Operator::Min].into_iter().zip(die.bounds);
            let counted = bounds.fold(face, |face, (operator, bound)| {
                bound.map_or(face, |bound| planner.arithmetic(operator, face, bound))
            });
            take(planner, counted)
        };
        if !die.explosion.as_ref().is_some_and(|explosion| explosion.compounds) {
            return self.chain(die, take);
        }
        let total = self.slots.temporary(Symbolic::NOTHING);
        self.chain(die, &|planner, face| planner.add_to(total, face))?;
        take(self, self.slots.scalar(total));
        Ok(())
    }

    pub(super) fn add_to(&mut self, slot: code::Slot, amount: Scaled) {
        let sum = self.arithmetic(Operator::Add, self.slots.scalar(slot), amount);
        self.slots.assign(slot, Symbolic::Scalar(sum));
    }

    fn chain(&mut self, die: &Die<'r>, take: &dyn Fn(&mut Self, Scaled)) -> Result<()> {
        let face = self.rerolled(die, die.key)?;
        take(self, face);
        let Some(Explosion { limit, .. }) = die.explosion else { return Ok(()) };
        let (comparison, exploding) = die.exploding;
        // A loop with a limit has a flag that ends it, and another one that keeps it going.
        let test = if limit.is_some() { comparison.negated() } else { comparison };
        let flag = Symbolic::whole(self.compare(test, face, exploding));
        let flag = self.slots.temporary(flag);
        let explode = |planner: &mut Self| {
            let face = planner.rerolled(die, die.key.named("explosion"))?;
            take(planner, face);
            let again = planner.compare(test, face, exploding);
            planner.slots.assign(flag, Symbolic::whole(again));
            Ok(())
        };
        match limit {
            None => {
                self.while_loop(die.span, &|planner| Ok(planner.slots.scalar(flag).int), &explode)
            }
            Some(limit) => {
                let shape = LoopShape {
                    until: Some(flag),
                    ..LoopShape::uncounted(die.span, UNROLL_EXPLOSIONS)
                };
                self.for_loop(shape, Int::ONE, limit.int, &|planner, _| explode(planner))
            }
        }
    }
}

/// The faces that a reroll until clear can end on, if they are few, fixed, and not none.
fn clear_faces(die: &Die<'_>) -> Option<Vec<Number>> {
    let reroll = die.reroll.as_ref().filter(|reroll| reroll.until_clear)?;
    let threshold = reroll.threshold.fixed()?;
    let mut faces = die.listed_faces()?;
    faces.retain(|face| !reroll.comparison.holds(face.cmp(&threshold)));
    (!faces.is_empty()).then_some(faces)
}
