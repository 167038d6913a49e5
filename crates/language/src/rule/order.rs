//! Which lists never have their order used: a backward data-flow analysis.
//!
//! Such a list is a multiset, and an engine may hold it as a count for each kind of item. A record
//! counts as one with all the lists that it holds.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checked::Output;
use super::code::{
    Build, Expr, ExprKind, ListFunction, ListId, Place, Slot, Statement, StatementKind,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Slot(Slot),
    List(ListId),
    /// Whatever flows here has its order used.
    Used,
    Unused,
}

/// What was never analysed, such as a list in a measure, is not among these.
#[derive(Debug, Clone, Default)]
pub struct Unordered(FxHashSet<Node>);

impl Unordered {
    pub(super) fn of(body: &[Statement], outputs: &[Output]) -> Self {
        let mut flow = Flow::default();
        flow.statements(body);
        outputs.iter().for_each(|output| flow.link(Node::Slot(output.slot), Node::Used));
        let mut pending = vec![Node::Used];
        while let Some(node) = pending.pop() {
            pending.extend(flow.sources.remove(&node).into_iter().flatten());
        }
        Self(flow.sources.into_keys().collect())
    }

    pub fn has_slot(&self, slot: Slot) -> bool {
        self.0.contains(&Node::Slot(slot))
    }

    pub fn has_list(&self, list: ListId) -> bool {
        self.0.contains(&Node::List(list))
    }
}

/// For each node, those that hand their order on to it.
#[derive(Default)]
struct Flow {
    sources: FxHashMap<Node, Vec<Node>>,
}

impl Flow {
    fn link(&mut self, from: Node, to: Node) {
        self.sources.entry(from).or_default();
        self.sources.entry(to).or_default().push(from);
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Declare { slot, value, .. } => {
                    self.link(Node::Slot(*slot), Node::Unused);
                    self.expression(value, Node::Slot(*slot));
                }
                StatementKind::Assign { place, value } => {
                    self.place(place);
                    self.expression(value, Node::Slot(place.slot));
                }
                StatementKind::If { condition, then, otherwise } => {
                    self.expression(condition, Node::Unused);
                    self.statements(then);
                    self.statements(otherwise);
                }
                StatementKind::While { condition, body } => {
                    self.expression(condition, Node::Unused);
                    self.statements(body);
                }
                StatementKind::For { first, last, body, .. } => {
                    [first, last].into_iter().for_each(|end| self.expression(end, Node::Unused));
                    self.statements(body);
                }
                StatementKind::Unless { body, .. } => self.statements(body),
                StatementKind::Ensure { condition, .. } => self.expression(condition, Node::Unused),
                StatementKind::Leave(_) => {}
            }
        }
    }

    fn place(&mut self, place: &Place) {
        if place.indices().next().is_some() {
            self.link(Node::Slot(place.slot), Node::Used);
        }
    }

    /// The expression's value goes to `user`.
    fn expression(&mut self, expr: &Expr, user: Node) {
        let user_of_parts = match &expr.kind {
            ExprKind::Read(slot) | ExprKind::Recorded { slot, .. } => return self.link(Node::Slot(*slot), user),
            ExprKind::Build(build, list) => {
                self.link(Node::List(*list), user);
                return self.build(build, Node::List(*list));
            }
            ExprKind::Block(body, _) => {
                self.statements(body);
                user
            }
            ExprKind::Call { .. } | ExprKind::If(..) | ExprKind::Record(_) => user,
            // A number in a record says nothing of the lists beside it.
            ExprKind::Field(.., lacking) if lacking.as_number().is_some() => Node::Unused,
            ExprKind::Field(..) => user,
            ExprKind::OfList(list, ListFunction::Count(_, item)) => {
                self.expression(item, Node::Used);
                return self.expression(list, Node::Unused);
            }
            ExprKind::OfList(_, ListFunction::Position(_) | ListFunction::Pick(_) | ListFunction::Slice(_))
            | ExprKind::Index(..)
            | ExprKind::Compare(..)
            // Ties go to the first option.
            | ExprKind::Choose(_)
            // The lists within a list's items keep their order.
            | ExprKind::List(_) => Node::Used,
            ExprKind::Dice(dice) => {
                self.link(Node::List(dice.list), user);
                Node::Used
            }
            _ => Node::Unused,
        };
        expr.parts().into_iter().for_each(|part| self.expression(part, user_of_parts));
    }

    fn build(&mut self, build: &Build, list: Node) {
        let parts = match build {
            Build::Join(a, b) => [(a, list), (b, list)],
            Build::Repeat { list: a, times: b } | Build::Without(a, b) => {
                [(a, list), (b, Node::Unused)]
            }
            Build::Range(a, b) | Build::Roll { count: a, faces: b, .. } => {
                [(a, Node::Unused), (b, Node::Unused)]
            }
            Build::Distinct(source) => return self.expression(source, list),
            Build::Each { source, items, has_deals, .. } => {
                [(items, list), (source, if *has_deals { Node::Used } else { list })]
            }
            Build::Draw { cup, count, .. } => {
                return count.iter().chain([cup]).for_each(|it| self.expression(it, Node::Unused));
            }
            Build::Deal { count, deck, .. } => {
                self.place(deck);
                return self.expression(count, Node::Unused);
            }
        };
        parts.into_iter().for_each(|(part, user)| self.expression(part, user));
    }
}
