//! Small questions about checked code, and the pieces from which more is written.

use oddsmith_language::rule::code::{
    Build, Comparison, Decision, Expr, ExprKind, ListFunction, Operator, Place, Slot, Statement,
    StatementKind,
};
use oddsmith_language::syntax::is_name;
use oddsmith_model::{Span, Value};

/// The number of slots so far.
pub struct NewSlots(pub usize);

impl NewSlots {
    pub fn next(&mut self) -> Slot {
        self.0 += 1;
        Slot(self.0 - 1)
    }

    /// Adds the statement that keeps a value, and gives its slot.
    pub fn keep(&mut self, value: Expr, body: &mut Vec<Statement>) -> Slot {
        let (slot, span) = (self.next(), value.span.clone());
        body.push(StatementKind::Declare { slot, name: None, value, when: None }.at(&span));
        slot
    }

    /// The same, and reads the slot where the value stood.
    pub fn set_aside(&mut self, value: &mut Expr, body: &mut Vec<Statement>) {
        let slot = self.keep(take(value), body);
        value.kind = ExprKind::Read(slot);
    }
}

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(&mut expr.kind, ExprKind::List(Vec::new())).at(&expr.span)
}

fn holds_any(expr: &Expr, is_wanted: fn(&Expr) -> bool) -> bool {
    let mut found = false;
    expr.visit(&mut |part| found |= is_wanted(part));
    found
}

pub fn is_open_choice(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Choose(choice) if matches!(choice.decision, Decision::Open { .. }))
}

pub fn chooses(expr: &Expr) -> bool {
    holds_any(expr, is_open_choice)
}

pub fn statement_chooses(statement: &Statement) -> bool {
    let mut found = false;
    statement.visit(&mut |part| found |= is_open_choice(part));
    found
}

/// Whether chance decides it, whatever its parts are.
pub fn is_roll(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Dice(_) | ExprKind::Happens(..) | ExprKind::OfList(_, ListFunction::Pick(_)) => {
            true
        }
        ExprKind::Build(build, _) => {
            matches!(**build, Build::Roll { .. } | Build::Draw { .. } | Build::Deal { .. })
        }
        ExprKind::Choose(choice) => matches!(choice.decision, Decision::Random),
        _ => false,
    }
}

/// The deck that it deals from, if it is a deal.
pub fn deck(expr: &Expr) -> Option<&Place> {
    match &expr.kind {
        ExprKind::Build(build, _) if let Build::Deal { deck, .. } = &**build => Some(deck),
        _ => None,
    }
}

pub fn deals(expr: &Expr) -> bool {
    holds_any(expr, |part| deck(part).is_some())
}

/// Whether it does more than give a function of the slots.
pub fn has_effect(expr: &Expr) -> bool {
    // A used rule's trial leaves its outputs in their slots, and gives a placeholder.
    holds_any(expr, |part| {
        is_roll(part)
            || is_open_choice(part)
            || matches!(part.kind, ExprKind::Constant(Value::Outcome { .. }))
    })
}

/// The parts that are worked out once, before the expression itself.
pub fn operands(expr: &mut Expr) -> Vec<&mut Expr> {
    let later = match &expr.kind {
        ExprKind::Lookup(lookup) => lookup.dice.len(),
        ExprKind::Build(build, _) => usize::from(matches!(**build, Build::Each { .. })),
        _ => 0,
    };
    let mut parts = expr.parts_mut();
    parts.truncate(parts.len() - later);
    parts
}

/// Whether its operands are all worked out, whatever they give.
pub fn is_strict(expr: &Expr) -> bool {
    use ExprKind::{And, Block, Call, If, Or};
    !matches!(expr.kind, Block(..) | Call { .. } | If(..) | And(..) | Or(..))
}

/// Gives slots to the operands that have effects, in the order of the text.
pub fn set_operands_aside(expr: &mut Expr, slots: &mut NewSlots) {
    // The other operands can wait, unless a deal changes what they read.
    let (deals, mut before) = (deals(expr), Vec::new());
    let mut operands = operands(expr);
    operands.sort_by_key(|operand| operand.span.range.start);
    for operand in operands.into_iter().filter(|operand| deals || has_effect(operand)) {
        slots.set_aside(operand, &mut before);
    }
    if !before.is_empty() {
        expr.kind = ExprKind::Block(before, take(expr).into());
    }
}

/// The slots that it reads without filling them itself.
pub fn reads(expr: &Expr) -> Vec<Slot> {
    let (mut read, mut own) = (Vec::new(), Vec::new());
    expr.visit(&mut |part| match &part.kind {
        ExprKind::Read(slot) => read.push(*slot),
        ExprKind::Recorded { slot, when } => read.extend([*slot, *when]),
        ExprKind::Build(build, _) if let Build::Each { slot, .. } = **build => own.push(slot),
        _ => read.extend(deck(part).map(|deck| deck.slot)),
    });
    expr.visit_statements(&mut |statement| match statement.kind {
        StatementKind::Declare { slot, .. } | StatementKind::For { counter: Some(slot), .. } => {
            own.push(slot)
        }
        _ => {}
    });
    own.sort_unstable_by_key(|slot| slot.0);
    read.retain(|slot| own.binary_search_by_key(&slot.0, |own| own.0).is_err());
    read
}

pub fn whole(number: i64, span: &Span) -> Expr {
    ExprKind::Constant(Value::whole(number)).at(span)
}

pub fn read(slot: Slot, span: &Span) -> Expr {
    ExprKind::Read(slot).at(span)
}

pub fn apply(operator: Operator, a: Expr, b: Expr) -> Expr {
    let span = a.span.clone();
    ExprKind::Arithmetic(operator, a.into(), b.into()).at(&span)
}

pub fn compare(comparison: Comparison, a: Expr, b: Expr) -> Expr {
    let span = a.span.clone();
    ExprKind::Compare(comparison, a.into(), b.into()).at(&span)
}

pub fn of_list(list: Expr, function: ListFunction) -> Expr {
    let span = list.span.clone();
    ExprKind::OfList(list.into(), function).at(&span)
}

pub fn item(list: Expr, position: i64) -> Expr {
    let span = list.span.clone();
    ExprKind::Index(list.into(), whole(position, &span).into()).at(&span)
}

/// The slots of a loop through a list.
#[derive(Clone, Copy)]
pub struct Walk {
    pub counter: Slot,
    pub item: Slot,
    /// The items still to come, and those that are made.
    pub rest: Slot,
    pub made: Slot,
}

/// A comprehension as a loop. Items that are done with are dropped, so that they part no situations.
pub fn as_loop(expr: &mut Expr, slots: &mut NewSlots) -> Option<Walk> {
    let ExprKind::Build(build, list) = &mut expr.kind else { return None };
    let Build::Each { slot, source, items, .. } = &mut **build else { return None };
    let (span, mut body) = (&expr.span, Vec::new());
    let called = |name: &str| Span::snippet(&span.source.name, name);
    let mut item_name = called("item");
    items.visit(&mut |part| {
        if matches!(part.kind, ExprKind::Read(read) if read == *slot) && is_name(part.span.text()) {
            item_name = part.span.clone();
        }
    });
    let rest_name = called(&format!("rest of {}", source.span.one_line()));
    let rest = slots.keep(take(source), &mut body);
    let made = slots.keep(ExprKind::List(Vec::new()).at(span), &mut body);
    (body[0].span, body[1].span) = (rest_name, called("made so far"));
    let len = of_list(read(rest, span), ListFunction::Len);
    let tail = of_list(read(rest, span), ListFunction::Slice([whole(2, span), len.clone()].into()));
    let joined = ExprKind::Build(Build::Join(read(made, span), take(items)).into(), *list).at(span);
    let first = item(read(rest, span), 1);
    let pass = vec![
        StatementKind::Declare { slot: *slot, name: None, value: first, when: None }.at(&item_name),
        StatementKind::Assign { place: Place::hidden(rest), value: tail }.at(span),
        StatementKind::Assign { place: Place::hidden(made), value: joined }.at(span),
    ];
    let walk = Walk { counter: slots.next(), item: *slot, rest, made };
    let (counter, first, last) = (Some(walk.counter), whole(1, span), len);
    body.push(
        StatementKind::For { counter, name: None, first, last, until: None, body: pass }.at(span),
    );
    expr.kind = ExprKind::Block(body, read(made, span).into());
    Some(walk)
}
