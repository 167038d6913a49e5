//! Which parameters can have a bearing on which values, going by the rule's text alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::checked::{Output, Requirement, Rule};
use super::code::{Build, Expr, ExprKind, Statement, StatementKind};
use super::formula::Term;
use super::table_cells::CellParams;
use oddsmith_model::{Interface, OutputInfo};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Param(usize),
    Slot(usize),
    /// A control dependence: the conditions and ranges of the blocks around a statement.
    Heading(usize),
}

/// The data-flow graph of a rule.
#[derive(Default)]
pub struct Dependence {
    sources: FxHashMap<Node, Vec<Node>>,
    headings: usize,
    /// The variables that have been dealt from, in the order read.
    decks: Vec<Node>,
    cell_params: CellParams,
    /// What every choice goes by: the aim, and how each side plays.
    motives: Vec<Node>,
    skips_habits: bool,
}

impl Rule {
    pub fn interface(&self) -> Interface {
        let dependence = Dependence::of(self);
        let output = |output: &Output| OutputInfo {
            name: output.name.text().to_owned(),
            doc: output.doc.clone(),
            kind: output.kind.clone(),
            when: output.when.as_ref().map(|when| when.span.one_line()),
            depends_on: dependence.of_output(output),
        };
        let requirement =
            |Requirement { condition, reason }: &_| (condition.span.one_line(), reason.to_string());
        Interface {
            name: self.name().to_owned(),
            description: self.description().to_owned(),
            params: self.params.iter().map(|param| param.declared.clone()).collect(),
            outputs: self.outputs.iter().map(output).collect(),
            requirements: self.requirements.iter().map(requirement).collect(),
            remarks: self.remarks.clone(),
        }
    }

    /// The parameters that bear on an output only through a `habit`.
    pub fn params_of_habits(&self) -> Vec<usize> {
        let [mut all, without] = [false, true].map(|skips_habits| {
            let outputs = self.outputs.iter().map(|output| Node::Slot(output.slot.0));
            Dependence::new(self, skips_habits).params_behind(outputs.collect())
        });
        all.retain(|param| !without.contains(param));
        all
    }
}

impl Dependence {
    pub fn of(rule: &Rule) -> Self {
        Self::new(rule, false)
    }

    fn new(rule: &Rule, skips_habits: bool) -> Self {
        let cell_params = rule.cell_params.clone();
        let mut graph = Self { cell_params, skips_habits, ..Self::default() };
        if let Some(aim) = &rule.aim {
            graph.motives.push(Node::Slot(rule.outputs[aim.output].slot.0));
            graph.motives.extend(aim.manners.iter().map(|(_, param)| Node::Param(*param)));
        }
        graph.statements(&rule.body, None);
        graph
    }

    pub fn of_output(&self, output: &Output) -> Vec<usize> {
        self.params_behind(vec![Node::Slot(output.slot.0)])
    }

    pub fn of_terms(mut self, terms: &[Term]) -> Vec<usize> {
        let mut read = Vec::new();
        let exprs = terms.iter().flat_map(|term| term.when.iter().chain([&term.value]));
        exprs.for_each(|expr| self.read(expr, &mut read));
        self.params_behind(read)
    }

    /// The parameters that can be reached from these nodes, by index and in order.
    fn params_behind(&self, mut pending: Vec<Node>) -> Vec<usize> {
        let (mut reached, mut params) = (FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            match node {
                _ if !reached.insert(node) => {}
                Node::Param(index) => params.push(index),
                _ => pending.extend(self.sources.get(&node).into_iter().flatten()),
            }
        }
        params.sort_unstable();
        params
    }

    fn feed<'a>(
        &mut self,
        target: Node,
        exprs: impl IntoIterator<Item = &'a Expr>,
        also: impl IntoIterator<Item = Node>,
    ) {
        let mut sources: Vec<Node> = also.into_iter().collect();
        let earlier = self.decks.len();
        exprs.into_iter().for_each(|expr| self.read(expr, &mut sources));
        // Whether a card is dealt may hang on anything in the statement.
        for deck in &self.decks[earlier..] {
            self.sources.entry(*deck).or_default().push(target);
        }
        self.sources.entry(target).or_default().extend(sources);
    }

    fn heading<'a>(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
        outer: impl IntoIterator<Item = Node>,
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
                    let earlier = self.decks.len();
                    self.feed(Node::Slot(slot.0), [value], when.map(|when| Node::Slot(when.0)));
                    for deck in &self.decks[earlier..] {
                        self.sources.entry(*deck).or_default().extend(within);
                    }
                }
                StatementKind::Assign { place, value } => {
                    self.feed(Node::Slot(place.slot.0), place.indices().chain([value]), within)
                }
                StatementKind::Leave(flags) => {
                    flags.iter().for_each(|flag| self.feed(Node::Slot(flag.0), [], within))
                }
                StatementKind::Unless { left, body } => {
                    let heading = self.heading([], within.into_iter().chain([Node::Slot(left.0)]));
                    self.statements(body, heading);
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
                StatementKind::For { counter, first, last, until, body, .. } => {
                    let left = until.map(|until| Node::Slot(until.0));
                    let heading = self.heading([first, last], within.into_iter().chain(left));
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
            ExprKind::Lookup(lookup) => {
                let cells = self.cell_params.within(&lookup.table);
                let read = cells.filter(|(index, _)| lookup.reaches(*index));
                sources.extend(read.map(|(_, param)| Node::Param(param)));
            }
            ExprKind::Choose(choice) => {
                sources.extend(&self.motives);
                if self.skips_habits {
                    return self.read(&choice.options, sources);
                }
            }
            ExprKind::Block(body, _) => self.statements(body, None),
            ExprKind::Build(build, _) if let Build::Deal { deck, .. } = &**build => {
                sources.push(Node::Slot(deck.slot.0));
                self.decks.push(Node::Slot(deck.slot.0));
            }
            _ => {}
        }
        expr.parts().into_iter().for_each(|part| self.read(part, sources));
    }
}
