//! A player sees all that has been rolled, and so would see the order of a shuffled list.

use oddsmith_language::rule::Rule;
use oddsmith_language::rule::code::{Build, Expr, ExprKind, ListFunction, Slot, StatementKind};
use oddsmith_model::{Error, Result, Span};
use rustc_hash::FxHashMap;

use crate::code;
use crate::flow::{Action, Flow};

/// Which lists in a value have their order from a shuffle. The lowest bit is for the value itself,
/// the next for its items, and so on. A record counts as one with its fields.
type Depths = u32;

#[derive(Default)]
struct Shuffles {
    slots: FxHashMap<Slot, Depths>,
    /// For each such slot, a shuffle that it goes back to.
    places: FxHashMap<Slot, Span>,
    latest: Option<Span>,
    has_changed: bool,
}

pub fn refuse_unread_shuffles(rule: &Rule, flow: &Flow) -> Result<()> {
    let shuffled = Shuffles::of(rule).places;
    for site in &flow.sites {
        let Action::Choose { slot: chosen, .. } = flow.steps[site.step].action else { continue };
        let later = flow.steps[site.step + 1].needed.iter();
        let mut ordered = later.filter(|slot| **slot != chosen && !flow.is_unordered(**slot));
        if let Some(shuffle) = ordered.find_map(|slot| shuffled.get(slot)) {
            return Err(Error::at(&site.span, "this choice could see cards that are yet to be read")
                .note(format!(
                    "a player knows all that has been rolled, and so the whole order of `{}`, at {shuffle:?}",
                    shuffle.one_line()
                ))
                .help("keep the cards in a `var`, and take each with `deal` when it is turned up"));
        }
    }
    Ok(())
}

impl Shuffles {
    fn of(rule: &Rule) -> Self {
        let mut writes: Vec<(Slot, usize, &Expr)> = Vec::new();
        for statement in &rule.body {
            statement.visit_statements(&mut |statement| match &statement.kind {
                StatementKind::Declare { slot, value, .. } => writes.push((*slot, 0, value)),
                StatementKind::Assign { place, value } => {
                    writes.push((place.slot, place.indices().count(), value))
                }
                _ => {}
            });
        }
        let mut shuffles = Self { has_changed: true, ..Self::default() };
        while std::mem::take(&mut shuffles.has_changed) {
            for (slot, depth, value) in &writes {
                let depths = shuffles.within(value).unbounded_shl(*depth as u32);
                shuffles.add(*slot, depths);
            }
        }
        shuffles
    }

    fn add(&mut self, slot: Slot, depths: Depths) {
        let known = self.slots.entry(slot).or_default();
        if depths & !*known != 0 {
            (*known, self.has_changed) = (*known | depths, true);
            self.places.extend(self.latest.clone().map(|shuffle| (slot, shuffle)));
        }
    }

    fn read(&mut self, slot: Slot) -> Depths {
        self.latest = self.places.get(&slot).cloned().or(self.latest.take());
        self.slots.get(&slot).copied().unwrap_or(0)
    }

    fn within(&mut self, expr: &Expr) -> Depths {
        let parts = expr.parts();
        let all = |this: &mut Self| parts.iter().fold(0, |depths, it| depths | this.within(it));
        match &expr.kind {
            ExprKind::Read(slot) | ExprKind::Recorded { slot, .. } => self.read(*slot),
            ExprKind::Build(build, _) => match &**build {
                Build::Draw { count: None, .. } => {
                    let inner = all(self);
                    self.latest = Some(expr.span.clone());
                    inner | 1
                }
                Build::Draw { .. } | Build::Deal { .. } | Build::Roll { .. } => {
                    let deck = code::deck(expr).map_or(0, |deck| {
                        self.read(deck.slot).unbounded_shr(deck.indices().count() as u32)
                    });
                    (deck | all(self)) & !1
                }
                Build::Each { slot, source, items, .. } => {
                    let source = self.within(source);
                    self.add(*slot, source >> 1);
                    (source & 1) | self.within(items)
                }
                _ => all(self),
            },
            ExprKind::Index(list, _) => self.within(list) >> 1,
            ExprKind::Choose(choice) => self.within(&choice.options) >> 1,
            ExprKind::List(_) => all(self) << 1,
            ExprKind::Field(.., lacking) if lacking.as_number().is_some() => 0,
            ExprKind::OfList(_, ListFunction::Slice(_))
            | ExprKind::Field(..)
            | ExprKind::Record(_)
            | ExprKind::Call { .. }
            | ExprKind::Block(..)
            | ExprKind::If(..) => all(self),
            _ => 0,
        }
    }
}
