//! Which parameters can have a bearing on which values, going by the rule's text alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{
    Expr, ExprKind, Faces, Gather, ListFunction, Quotient, Statement, StatementKind,
};
use super::{Output, Rule, Term};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Param(usize),
    Slot(usize),
    /// The headings of the blocks around a statement.
    Heading(usize),
}

#[derive(Default)]
struct Graph {
    sources: FxHashMap<Node, Vec<Node>>,
    headings: usize,
}

impl Rule {
    /// The parameters, by index, that these outputs and terms may depend on.
    pub(crate) fn params_behind<'a>(
        &self,
        outputs: impl Iterator<Item = &'a Output>,
        terms: impl Iterator<Item = &'a Term>,
    ) -> Vec<usize> {
        let mut graph = Graph::default();
        graph.statements(&self.body, None);
        let mut pending: Vec<Node> = outputs.map(|output| Node::Slot(output.slot.0)).collect();
        terms
            .flat_map(|term| term.when.iter().chain([&term.value]))
            .for_each(|expr| graph.read(expr, &mut pending));
        let mut reached = FxHashSet::default();
        while let Some(node) = pending.pop() {
            if reached.insert(node) {
                pending.extend(graph.sources.get(&node).into_iter().flatten());
            }
        }
        (0..self.params.len()).filter(|index| reached.contains(&Node::Param(*index))).collect()
    }
}

impl Graph {
    fn feed<'a>(
        &mut self,
        target: Node,
        exprs: impl IntoIterator<Item = &'a Expr>,
        also: impl IntoIterator<Item = Node>,
    ) {
        let mut sources: Vec<Node> = also.into_iter().collect();
        exprs.into_iter().for_each(|expr| self.read(expr, &mut sources));
        self.sources.entry(target).or_default().extend(sources);
    }

    fn heading<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
        outer: Option<Node>,
    ) -> Option<Node> {
        self.headings += 1;
        let heading = Node::Heading(self.headings);
        self.feed(heading, exprs, outer);
        Some(heading)
    }

    fn statements(&mut self, statements: &[Statement], within: Option<Node>) {
        for statement in statements {
            match &statement.kind {
                StatementKind::Declare { slot, value, when, .. } => {
                    self.feed(Node::Slot(slot.0), [value], when.map(|when| Node::Slot(when.0)))
                }
                StatementKind::Assign { slot, index, value, .. } => {
                    self.feed(Node::Slot(slot.0), index.iter().chain([value]), within)
                }
                StatementKind::If { condition, then, otherwise } => {
                    let heading = self.heading([condition], within);
                    self.statements(then, heading);
                    self.statements(otherwise, heading);
                }
                StatementKind::While { condition, body } => {
                    let heading = self.heading([condition], within);
                    self.statements(body, heading);
                }
                StatementKind::For { counter, first, last, body, .. } => {
                    let heading = self.heading([first, last], within);
                    counter
                        .iter()
                        .for_each(|counter| self.feed(Node::Slot(counter.0), [], heading));
                    self.statements(body, heading);
                }
                StatementKind::Ensure { .. } => {}
            }
        }
    }

    fn read(&mut self, expr: &Expr, sources: &mut Vec<Node>) {
        match &expr.kind {
            ExprKind::Param(index) => sources.push(Node::Param(*index)),
            ExprKind::Read(slot) | ExprKind::Recorded { slot, .. } => {
                sources.push(Node::Slot(slot.0))
            }
            ExprKind::Block(body, _) => self.statements(body, None),
            _ => {}
        }
        parts(expr).into_iter().for_each(|part| self.read(part, sources));
    }
}

/// The expressions directly inside one.
fn parts(expr: &Expr) -> Vec<&Expr> {
    fn sides(quotient: &Quotient) -> impl Iterator<Item = &Expr> {
        quotient.bottom.iter().chain([&quotient.top])
    }
    use ExprKind::*;
    match &expr.kind {
        Constant(_) | Param(_) | Read(_) | Recorded { .. } => Vec::new(),
        Call { body: x, .. } | Block(_, x) | Not(x) | Abs(x) | Whole(x, _) => vec![x],
        And(a, b) | Or(a, b) | Compare(_, a, b) | Arithmetic(_, a, b) | Index(a, b) => vec![a, b],
        OfList(
            list,
            ListFunction::Count(_, x) | ListFunction::Position(x) | ListFunction::Draw(Some(x), _),
        ) => vec![list, x],
        OfList(list, _) => vec![list],
        If(condition, then, otherwise) => vec![condition, then, otherwise],
        Clamp(parts) => parts.iter().collect(),
        List(items) => items.iter().collect(),
        Round(_, quotient) | Happens(quotient, _) => sides(quotient).collect(),
        Lookup(lookup) => {
            let keys = sides(&lookup.row).chain(lookup.column.iter().flat_map(sides));
            keys.chain(&lookup.shift).chain(lookup.dice.iter().map(|(_, dice)| dice)).collect()
        }
        Dice(dice) => {
            let faces = match &dice.faces {
                Faces::Sides(sides) => std::slice::from_ref(sides),
                Faces::Listed(faces) => faces,
            };
            let target =
                if let Gather::Count(_, target) = &dice.gather { Some(target) } else { None };
            let suffixes = dice
                .reroll
                .iter()
                .map(|reroll| &reroll.threshold)
                .chain(dice.selection.iter().map(|selection| &selection.count));
            faces.iter().chain([&dice.count]).chain(target).chain(suffixes).collect()
        }
    }
}
