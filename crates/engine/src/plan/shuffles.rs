//! Shuffles that are read card by card, for the solver: each card is dealt only when it is read.
//!
//! That is right as long as no card is read again after a later one. A check holds the rule to it.

use rustc_hash::FxHashMap;

use super::binary::Binary;
use super::builder::Int;
use super::values::Symbolic;
use super::{Planner, Pools};
use oddsmith_language::rule::code::{Build, Expr, ExprKind, Slot, Statement, StreamKey};
use oddsmith_language::rule::{Fault, Rule};
use oddsmith_model::{Result, Span};

/// How a rule reads its shuffles. Each way costs more than the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Reading {
    #[default]
    Onwards,
    /// The latest card may be read again.
    Lingering,
    Anyhow,
}

/// The variables behind a shuffle. Its own slot holds only its length.
#[derive(Clone, Copy)]
struct Pile {
    unread: Slot,
    position: Slot,
    card: Slot,
}

pub struct Shuffles {
    piles: FxHashMap<Slot, Option<Pile>>,
    reading: Reading,
}

impl Reading {
    pub fn looser(self) -> Self {
        if self == Self::Onwards { Self::Lingering } else { Self::Anyhow }
    }
}

impl Shuffles {
    pub fn of(rule: &Rule, pools: Pools) -> Self {
        let reading =
            if let Pools::Whole(guesses) = pools { guesses.shuffles } else { Reading::Anyhow };
        let slots = rule.shuffles_read_by_card.iter().filter(|_| reading != Reading::Anyhow);
        Self { piles: slots.map(|slot| (*slot, None)).collect(), reading }
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.piles.contains_key(&slot)
    }

    pub fn has_any(&self) -> bool {
        !self.piles.is_empty()
    }

    fn pile(&self, slot: Slot) -> Pile {
        self.piles[&slot].expect("a name is declared before it is used")
    }
}

impl<'r> Planner<'r> {
    pub(super) fn declare_shuffle(&mut self, slot: Slot, shuffle: &'r Expr) -> Result<()> {
        let [unread, position, card] = [true, false, false].map(|is_list| match is_list {
            true => self.slots.temporary_list(true),
            false => self.slots.temporary(Symbolic::NOTHING),
        });
        if let Some(name) = self.builder.origins.name_of(slot) {
            [unread, card].into_iter().for_each(|part| self.builder.origins.name(part, &name));
        }
        self.shuffles.piles.insert(slot, Some(Pile { unread, position, card }));
        self.slots.declare(slot, Symbolic::NOTHING);
        self.reshuffle(slot, shuffle)
    }

    pub(super) fn reshuffle(&mut self, slot: Slot, shuffle: &'r Expr) -> Result<()> {
        let ExprKind::Build(build, _) = &shuffle.kind else {
            unreachable!("it holds only shuffles")
        };
        let Build::Draw { cup, count, .. } = &**build else {
            unreachable!("it holds only shuffles")
        };
        self.site = &shuffle.span;
        let (count, cup) = self.cup(cup, count.as_ref())?;
        let Pile { unread, position, card } = self.shuffles.pile(slot);
        // Before any is read, any card will do that has the right shape.
        let any = self.runs(&cup).into_iter().next().map_or(Symbolic::NOTHING, |run| run.item);
        self.slots.assign_all(vec![
            (slot, Symbolic::whole(count)),
            (unread, cup),
            (position, Symbolic::NOTHING),
            (card, any),
        ]);
        Ok(())
    }

    pub(super) fn read_card(&mut self, slot: Slot, index: &'r Expr) -> Result<Symbolic> {
        let wanted = self.int(index)?;
        self.check_position(wanted, self.slots.scalar(slot).int, &index.span);
        let (pile, site) = (self.shuffles.pile(slot), self.site);
        let latest = self.slots.scalar(pile.position).int;
        let lingers = self.shuffles.reading == Reading::Lingering;
        let is_in_turn = self.builder.binary(
            if lingers { Binary::AtMost } else { Binary::Less },
            latest,
            wanted,
        );
        self.check(is_in_turn, || Fault::ReadOutOfTurn, &[]);
        let is_new =
            if lingers { self.builder.binary(Binary::Less, latest, wanted) } else { Int::TRUE };
        self.branch_if(is_new, |planner| {
            let unread = planner.slots.get(pile.unread).clone();
            let (dealt, unread) =
                planner.draw(Int::ONE, &unread, StreamKey::default(), false, site)?;
            let card = dealt.items().first().cloned().unwrap_or(Symbolic::NOTHING);
            planner.slots.assign_all(vec![(pile.unread, unread), (pile.card, card)]);
            Ok(())
        })?;
        self.slots.assign(pile.position, Symbolic::whole(wanted));
        Ok(self.slots.get(pile.card).clone())
    }

    /// A loop's condition may change nothing, so one that might read a card is worked out beforehand.
    pub(super) fn while_reading(
        &mut self,
        span: &'r Span,
        condition: &'r Expr,
        body: &'r [Statement],
    ) -> Result<()> {
        let first = self.expression(condition)?;
        let goes_on = self.slots.temporary(first);
        self.while_loop(span, &|planner| Ok(planner.slots.scalar(goes_on).int), &|planner| {
            planner.statements(body)?;
            planner.expression(condition).map(|again| planner.slots.assign(goes_on, again))
        })
    }
}
