//! Takes statements and expressions apart, until each roll and each choice is a step of its own.

use oddsmith_language::rule::code::{
    Build, Comparison, Expr, ExprKind, ListFunction, Operator, Place, Slot, Statement,
    StatementKind,
};
use oddsmith_language::rule::{Aim, Rule};
use oddsmith_language::trace::Trial;
use oddsmith_model::{Span, Value};

use super::constants::Constants;
use super::{Action, Flow, Label, Site, Step};
use crate::code::{self, NewSlots, read, whole};

struct Lowering<'a> {
    rule: &'a Rule,
    flow: Flow,
    constants: Constants<'a>,
    slots: NewSlots,
    within: Option<usize>,
    calls: Vec<Span>,
}

pub fn lower<'a>(rule: &'a Rule, aim: &Aim, trial: Trial<'a>) -> Flow {
    let flow = Flow {
        steps: Vec::new(),
        sites: Vec::new(),
        slots: 0,
        aim: aim.clone(),
        labels: Default::default(),
        conditions: Default::default(),
        unordered: (0..rule.slots).map(Slot).filter(|it| rule.unordered.has_slot(*it)).collect(),
    };
    let (constants, slots) = (Constants::new(rule, trial), NewSlots(rule.slots));
    let mut lowering = Lowering { rule, flow, constants, slots, within: None, calls: Vec::new() };
    lowering.statements(rule.body.clone());
    lowering.emit(Action::End, &aim.span);
    Flow { slots: lowering.slots.0, ..lowering.flow }
}

impl Lowering<'_> {
    fn here(&self) -> usize {
        self.flow.steps.len()
    }

    fn emit(&mut self, action: Action, span: &Span) -> usize {
        let mut cost = 1;
        action.exprs().into_iter().for_each(|expr| expr.visit(&mut |_| cost += 1));
        let (span, within, needed, weighted) = (span.clone(), self.within, Vec::new(), Vec::new());
        let reads = action.reads();
        self.flow.steps.push(Step { action, span, within, needed, weighted, reads, cost });
        self.here() - 1
    }

    fn set(&mut self, slot: Slot, value: Expr) {
        let span = value.span.clone();
        self.emit(Action::Set(Place::hidden(slot), value), &span);
    }

    fn label(&mut self, slot: Slot, name: Option<&Span>, otherwise: &str, span: &Span) {
        let text = name.map_or(otherwise, Span::text).to_owned();
        self.flow.labels.insert(slot, Label { text, is_name: name.is_some(), line: span.line() });
    }

    fn temporary(&mut self, span: &Span) -> Slot {
        let slot = self.slots.next();
        self.label(slot, None, &span.one_line(), span);
        slot
    }

    /// Starts the steps that are taken if the condition holds.
    fn open(&mut self, condition: Expr) -> usize {
        let span = condition.span.clone();
        let branch = self.emit(Action::Branch { condition, otherwise: 0, end: 0 }, &span);
        self.within = Some(branch);
        branch
    }

    fn close(&mut self, branch: usize, other_side: usize) {
        let (here, step) = (self.here(), &mut self.flow.steps[branch]);
        if let Action::Branch { otherwise, end, .. } = &mut step.action {
            (*otherwise, *end) = (other_side, here);
        }
        self.within = step.within;
    }

    fn either(
        &mut self,
        condition: Expr,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        match condition.kind {
            ExprKind::Constant(Value::Truth(true)) => return then(self),
            ExprKind::Constant(Value::Truth(false)) => return otherwise(self),
            _ => {}
        }
        let span = condition.span.clone();
        let branch = self.open(condition);
        then(self);
        let jump = self.emit(Action::Skip, &span);
        otherwise(self);
        self.flow.steps[jump].action = Action::Jump(self.here());
        self.close(branch, jump + 1);
    }

    fn repeatedly(
        &mut self,
        span: &Span,
        condition: impl FnOnce(&mut Self) -> Expr,
        body: impl FnOnce(&mut Self),
    ) {
        let (head, outer) = (self.here(), self.within);
        let condition = condition(self);
        let branch = self.open(condition);
        // The condition's own steps are taken again only if the loop goes on.
        let own = self.flow.steps[head..branch].iter_mut().filter(|step| step.within == outer);
        own.for_each(|step| step.within = Some(branch));
        body(self);
        self.emit(Action::Jump(head), span);
        self.close(branch, self.here());
    }

    fn statements(&mut self, statements: Vec<Statement>) {
        // Once a block is left, all its later stretches are passed over together. Otherwise a name
        // would seem to be read on a path that never gave it a value.
        let mut stretches: Vec<(Slot, usize)> = Vec::new();
        for Statement { kind, span } in statements {
            let flag =
                if let StatementKind::Unless { left, .. } = kind { Some(left) } else { None };
            while let Some((_, branch)) = stretches.pop_if(|(left, _)| Some(*left) != flag) {
                self.close(branch, self.here());
            }
            if let Some(left) = flag {
                stretches.push((left, self.open(not(read(left, &span)))));
            }
            self.statement(kind, &span);
        }
        stretches.into_iter().rev().for_each(|(_, branch)| self.close(branch, self.here()));
    }

    fn statement(&mut self, kind: StatementKind, span: &Span) {
        match kind {
            StatementKind::Declare { slot, name, value, when: None } => {
                self.label(slot, name.as_ref(), &span.one_line(), span);
                let value = self.named_value(value, name.as_ref());
                self.constants.declare(slot, &value);
                self.set(slot, value);
            }
            StatementKind::Declare { slot, name, value, when: Some(when) } => {
                self.label(slot, name.as_ref(), &span.one_line(), span);
                self.flow.conditions.insert(slot, when);
                let unset = |this: &mut Self| _ = this.emit(Action::Unset(slot), span);
                self.either(read(when, span), |this| this.fill(slot, value), unset);
            }
            StatementKind::Assign { mut place, value } => {
                let value = self.named_value(value, place.name.as_ref());
                place.indices_mut().for_each(|index| *index = self.value(code::take(index)));
                self.emit(Action::Set(place, value), span);
            }
            StatementKind::If { condition, then, otherwise } => {
                let condition = self.value(condition);
                self.either(
                    condition,
                    |this| this.statements(then),
                    |this| this.statements(otherwise),
                );
            }
            StatementKind::While { condition, body } => {
                self.repeatedly(span, |this| this.value(condition), |this| this.statements(body))
            }
            StatementKind::For { counter, name, first, last, until, body } => {
                let counter = counter.unwrap_or_else(|| self.slots.next());
                self.label(counter, name.as_ref(), "pass", span);
                self.fill(counter, first);
                let last = self.value(last);
                let mut goes_on =
                    code::compare(Comparison::AtMost, read(counter, span), self.steady(last));
                if let Some(left) = until {
                    goes_on = ExprKind::And(not(read(left, span)).into(), goes_on.into()).at(span);
                }
                self.repeatedly(
                    span,
                    |_| goes_on,
                    |this| {
                        this.statements(body);
                        this.set(
                            counter,
                            code::apply(Operator::Add, read(counter, span), whole(1, span)),
                        );
                    },
                );
            }
            StatementKind::Leave(flags) => {
                let set = |flag| self.set(flag, ExprKind::Constant(Value::Truth(true)).at(span));
                flags.into_iter().for_each(set);
            }
            StatementKind::Unless { body, .. } => self.statements(body),
            StatementKind::Ensure { condition, fault, shown } => {
                let condition = self.value(condition);
                if !matches!(condition.kind, ExprKind::Constant(Value::Truth(true))) {
                    let shown = shown.into_iter().map(|value| self.value(value)).collect();
                    self.emit(Action::Ensure { condition, fault, shown }, span);
                }
            }
        }
    }

    fn fill(&mut self, slot: Slot, value: Expr) {
        let value = self.value(value);
        self.set(slot, value);
    }

    /// The same value, whatever steps come before it is read.
    fn steady(&mut self, value: Expr) -> Expr {
        match value.kind {
            ExprKind::Constant(_) => value,
            ExprKind::Read(slot) if !self.constants.is_changed(slot) => value,
            _ => {
                let (slot, span) = (self.temporary(&value.span), value.span.clone());
                self.set(slot, value);
                read(slot, &span)
            }
        }
    }

    fn named_value(&mut self, value: Expr, name: Option<&Span>) -> Expr {
        let span = value.span.clone();
        let value = self.value(value);
        if let Some(site) = self.flow.sites.last_mut().filter(|site| site.span == span) {
            site.name = site.name.take().or(name.map(|name| name.text().to_owned()));
        }
        value
    }

    /// Adds the steps of an expression's effects, and gives what is left of it.
    fn value(&mut self, mut expr: Expr) -> Expr {
        if !code::has_effect(&expr) {
            self.constants.fold(&mut expr);
            return expr;
        }
        self.unroll_comprehension(&mut expr);
        let span = expr.span;
        let truth = |truth| ExprKind::Constant(Value::Truth(truth)).at(&span);
        match expr.kind {
            ExprKind::Call { body, .. } => {
                self.calls.push(span);
                let value = self.value(*body);
                self.calls.pop();
                value
            }
            ExprKind::Block(body, value) => {
                self.statements(body);
                self.value(*value)
            }
            ExprKind::If(condition, then, otherwise) => {
                self.selected(*condition, *then, *otherwise, &span)
            }
            ExprKind::And(a, b) => self.selected(*a, *b, truth(false), &span),
            ExprKind::Or(a, b) => self.selected(*a, truth(true), *b, &span),
            kind => self.after_operands(kind.at(&span)),
        }
    }

    fn unroll_comprehension(&mut self, expr: &mut Expr) {
        if let ExprKind::Build(build, list) = &expr.kind
            && let Build::Each { items, has_deals, .. } = &**build
            && code::has_effect(items)
        {
            let is_unordered = self.rule.unordered.has_list(*list) && !has_deals;
            let walk = code::as_loop(expr, &mut self.slots);
            for slot in walk.iter().flat_map(|walk| [walk.rest, walk.made]) {
                self.constants.mark_changed(slot);
                self.flow.unordered.extend(is_unordered.then_some(slot));
            }
        }
    }

    fn selected(&mut self, condition: Expr, then: Expr, otherwise: Expr, span: &Span) -> Expr {
        let (condition, slot) = (self.value(condition), self.temporary(span));
        self.either(condition, |this| this.fill(slot, then), |this| this.fill(slot, otherwise));
        read(slot, span)
    }

    fn after_operands(&mut self, mut expr: Expr) -> Expr {
        let (span, mut operands) = (&expr.span.clone(), code::operands(&mut expr));
        let last_deal = operands.iter().rposition(|operand| code::deals(operand));
        for (position, operand) in operands.iter_mut().enumerate() {
            let value = self.value(code::take(operand));
            **operand = if Some(position) < last_deal { self.steady(value) } else { value };
        }
        let is_unordered = match &expr.kind {
            ExprKind::Build(_, list) => self.rule.unordered.has_list(*list),
            _ => false,
        };
        let (slot, is_open, is_roll) =
            (self.temporary(span), code::is_open_choice(&expr), code::is_roll(&expr));
        match expr.kind {
            ExprKind::Choose(choice) if is_open => {
                let (key, by, calls) = (choice.key, choice.by, self.calls.clone());
                let step = self.emit(Action::Choose { slot, options: choice.options, by }, span);
                self.flow.sites.push(Site { step, key, by, span: span.clone(), name: None, calls });
            }
            ExprKind::Lookup(ref lookup) if !lookup.dice.is_empty() => self.rolled_cell(slot, expr),
            _ if is_roll => _ = self.emit(Action::Roll { slot, source: expr, is_unordered }, span),
            _ => return expr,
        }
        read(slot, span)
    }

    /// A look-up in a table with dice in some cells.
    fn rolled_cell(&mut self, slot: Slot, mut lookup: Expr) {
        let ExprKind::Lookup(inner) = &mut lookup.kind else { return };
        let (rolled, span) = (std::mem::take(&mut inner.dice), &lookup.span.clone());
        let cell = self.temporary(span);
        self.emit(Action::Locate(cell, lookup.clone()), span);
        let indices = rolled.iter().map(|(index, _)| Value::whole(*index as i64)).collect();
        let matches = ListFunction::Count(Comparison::Equal, read(cell, span).into());
        let matches = code::of_list(ExprKind::Constant(Value::List(indices)).at(span), matches);
        let is_plain = code::compare(Comparison::Equal, matches, whole(0, span));
        self.either(is_plain, |this| this.set(slot, lookup), |this| this.set(slot, whole(0, span)));
        for (index, dice) in rolled {
            let is_here =
                code::compare(Comparison::Equal, read(cell, span), whole(index as i64, span));
            self.either(is_here, |this| this.fill(slot, dice), |_| {});
        }
    }
}

fn not(truth: Expr) -> Expr {
    let span = truth.span.clone();
    ExprKind::Not(truth.into()).at(&span)
}
