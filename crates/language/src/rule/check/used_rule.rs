//! Calls of used rules, and the fields of their trials.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::Checker;
use super::expression::{contains, written_labels};
use super::outputs::{by_name, output_value};
use super::scope::{Frame, HandedTrial, Module};
use super::statement::{for_positions, item_at};
use super::types::{Stage, Type, Typed, UsedTrial};
use crate::rule::checked::{Param, Rule};
use crate::rule::code::{Comparison, Expr, ExprKind, Operator, Statement, StatementKind};
use crate::rule::fault::Fault;
use crate::syntax::tree::Argument;
use oddsmith_model::{Domain, Error, Kind, Number, Result, Span, Value, index_among};

impl<'a> Checker<'a> {
    #[inline(never)]
    pub(super) fn call_rule(
        &mut self,
        name: &Span,
        rule: &'a Arc<Rule>,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Typed> {
        self.rolls += 1;
        self.influence = Stage::Varying;
        if let Some(handed) =
            self.module.handed.iter().find(|handed| Arc::ptr_eq(&handed.trial.rule, rule))
        {
            // A call in a loop stands for many.
            handed
                .taken
                .set(handed.taken.get() + if self.loop_depth > handed.loop_depth { 2 } else { 1 });
            return Ok(trial_value(handed.trial.clone(), Vec::new(), span));
        }
        let mut module = Module { is_used: true, ..Module::new(&rule.parsed) };
        let mut body = Vec::new();
        let handed_here = self.arguments(rule, arguments, &mut module, &mut body)?;
        module.handed.extend(self.module.handed.iter().cloned());
        for name in arguments.iter().filter_map(|argument| argument.name.as_ref()) {
            let mut rolled = module.handed.iter().map(|handed| &handed.trial.rule);
            if let Some(used) = rolled.find(|used| takes_over(rule, used, name.text())) {
                return Err(Error::at(
                    name,
                    format!("`{}` cannot be set for a trial that is already rolled", name.text()),
                )
                .help(format!("set it where `{}` is called", used.name())));
            }
        }
        let handed_settings = module.handed.iter().flat_map(|handed| {
            let UsedTrial { rule: used, settings, .. } = &*handed.trial;
            settings.iter().filter(|(name, _)| takes_over(rule, used, name))
        });
        for (param, value) in handed_settings.chain(&self.module.settings) {
            if rule.param_index(param).is_ok() {
                module.settings.entry(param.clone()).or_insert_with(|| value.clone());
            }
        }
        let frame = Frame { call_path: self.next_stream_key(name.text()), ..Frame::default() };
        let outer_module = std::mem::replace(&mut self.module, module);
        let outer_frame = std::mem::replace(&mut self.frame, frame);
        let (known, inner) = (self.mistakes.len(), self.items());
        self.frame = outer_frame;
        let module = std::mem::replace(&mut self.module, outer_module);
        let in_call = |error: Error| error.note(format!("in the call at {span:?}"));
        self.mistakes[known..].iter_mut().for_each(|mistake| *mistake = in_call(mistake.clone()));
        body.extend(inner.map_err(in_call)?);
        if let Some((name, handed)) = handed_here.iter().find(|(_, handed)| handed.taken.get() != 1)
        {
            let how_often = if handed.taken.get() == 0 { "never" } else { "more than once" };
            return Err(Error::at(
                name,
                format!("`{}` rolls `{}` {how_often}", rule.name(), name.text()),
            )
            .help("a trial can be handed only to a rule that would roll exactly one"));
        }
        let fields = rule.outputs.iter().map(|checked| {
            let name = checked.name.text();
            let declared = module.outputs.iter().find(|it| it.output.name.text() == name);
            let value =
                declared.map(|it| output_value(&it.output, self.type_of_kind(&checked.kind)));
            (name.to_owned(), value.unwrap_or_else(|| Typed::unknown(span)))
        });
        let fields = by_name(fields.collect());
        let trial = UsedTrial { rule: rule.clone(), fields, settings: module.settings };
        let value = trial_value(trial.into(), body, span);
        Ok(value.wrapped(span, |body| ExprKind::Call { body, fixed: false }))
    }

    /// Puts a call's settings and trials into the callee's module, and returns the trials.
    fn arguments(
        &mut self,
        rule: &Rule,
        arguments: &[Argument],
        module: &mut Module<'a>,
        body: &mut Vec<Statement>,
    ) -> Result<Vec<(Span, Rc<HandedTrial>)>> {
        let mut handed_here = Vec::new();
        for (position, argument) in arguments.iter().enumerate() {
            let name = argument.name.as_ref().ok_or_else(|| {
                Error::at(&argument.value.span, "a used rule takes its values by name")
                    .help("write `parameter = value`")
            })?;
            if arguments[..position]
                .iter()
                .flat_map(|earlier| &earlier.name)
                .any(|earlier| earlier.text() == name.text())
            {
                return Err(
                    Error::at(name, format!("`{}` is set twice", name.text())).help("remove one")
                );
            }
            let mut manners = rule.aim.iter().flat_map(|aim| &aim.manners);
            if manners.any(|(chooser, _)| chooser.key() == name.text()) {
                return Err(Error::at(
                    name,
                    format!("`{}` cannot be set for one call", name.text()),
                )
                .help("remove it here, and set it for the whole run"));
            }
            let value = self.expression(&argument.value)?;
            match (&value.ty, rule.param_index(name.text())) {
                (Type::Trial(trial), _) => {
                    let file = trial.rule.name().rsplit(['/', '\\']).next().unwrap_or_default();
                    let called = file.trim_end_matches(".rule");
                    if called != name.text() {
                        return Err(Error::at(name, format!("this is a trial of `{called}`"))
                            .help(format!("hand it over as `{called} = ...`")));
                    }
                    let handed = Rc::new(HandedTrial {
                        trial: trial.clone(),
                        loop_depth: self.loop_depth,
                        taken: Cell::new(0),
                    });
                    handed_here.push((name.clone(), handed.clone()));
                    module.handed.push(handed);
                    self.temporary(value, body);
                }
                (Type::Unknown, Err(_)) => {}
                (_, index) => {
                    let param = &rule.params[index.map_err(|error| error.or_at(name))?];
                    module
                        .settings
                        .insert(name.text().to_owned(), self.setting(param, name, value, body)?);
                }
            }
        }
        Ok(handed_here)
    }

    fn setting(
        &mut self,
        param: &Param,
        name: &Span,
        value: Typed,
        body: &mut Vec<Statement>,
    ) -> Result<Typed> {
        let ty = self.type_of_param(param);
        self.unify(&ty, &value).map_err(|error| {
            error.help(format!("`{}` takes {}", param.name(), param.accepted()))
        })?;
        let misfit = |(_, label): &(&Span, &Arc<str>)| {
            !param.domain.contains(&Value::Label((*label).clone()))
        };
        if let Some((span, label)) = written_labels(&value.code).into_iter().find(misfit) {
            return Err(param.refusal(label).or_at(span));
        }
        // A setting is no constant of the cell: breaking a requirement with it is an error.
        let value = Typed { stage: value.stage.max(Stage::Passed), ty, ..value };
        let (declaration, read) = self.store(Some(name), value);
        let span = &read.code.span;
        body.push(declaration.at(span));
        let fault = Fault::OutsideDomain {
            param: param.name().into(),
            domain: param.accepted().into(),
            labels: matches!(param.kind, Kind::Label(_)),
        };
        let ensure = |value: Expr| {
            let condition = within(&param.domain, &value);
            StatementKind::Ensure { condition, fault, shown: vec![value] }.at(span)
        };
        body.push(if param.is_list() {
            let counter = self.new_slot();
            let check = ensure(item_at(&read.code, counter, span));
            for_positions(read.code.clone(), counter, None, vec![check], span).at(span)
        } else {
            ensure(read.code.clone())
        });
        Ok(read)
    }

    /// `value` is that of `trial`.
    pub(super) fn output_of(
        &mut self,
        value: Typed,
        trial: &UsedTrial,
        name: &Span,
        span: &Span,
    ) -> Result<Typed> {
        let names = trial.fields.iter().map(|(name, _)| name.as_str());
        let index = index_among(trial.rule.name(), "output", names, name.text());
        let field = trial.fields[index.map_err(|error| error.or_at(name))?].1.clone();
        let mut body = Vec::new();
        self.temporary(value, &mut body);
        Ok(Typed { code: ExprKind::Block(body, field.code.kind.at(span).into()).at(span), ..field })
    }
}

/// Whether a rule has a parameter only because it took it over from `used`.
fn takes_over(rule: &Rule, used: &Rule, name: &str) -> bool {
    let declaration =
        |rule: &Rule| rule.param_index(name).ok().map(|index| rule.params[index].span.clone());
    declaration(rule).is_some_and(|own| Some(own) == declaration(used))
}

/// A trial's outputs stay in their slots, so its own value is only a placeholder.
fn trial_value(trial: Rc<UsedTrial>, body: Vec<Statement>, span: &Span) -> Typed {
    let placeholder = ExprKind::Constant(Value::Outcome { items: [].into() }).at(span);
    ExprKind::Block(body, placeholder.into()).typed(span, Type::Trial(trial), Stage::Varying)
}

/// The condition that a value lies in a domain.
fn within(domain: &Domain, value: &Expr) -> Expr {
    let span = &value.span;
    let constant = |value: Value| ExprKind::Constant(value).at(span);
    let number = |number| Box::new(constant(Value::Number(number)));
    let compare =
        |comparison, a: Expr, b| ExprKind::Compare(comparison, a.into(), number(b)).at(span);
    let apply = |operator, a: Expr, b| ExprKind::Arithmetic(operator, a.into(), number(b)).at(span);
    let both = |a: Expr, b: Expr| ExprKind::And(a.into(), b.into()).at(span);
    match domain {
        Domain::Open => constant(Value::Truth(true)),
        Domain::List(values) => {
            contains(constant(Value::List(values.as_slice().into())), value.clone(), span).at(span)
        }
        Domain::Range { low, high, step } => {
            let from_low = compare(Comparison::AtLeast, value.clone(), *low);
            let between = both(from_low, compare(Comparison::AtMost, value.clone(), *high));
            let Some(step) = step else { return between };
            let off_step =
                apply(Operator::Modulo, apply(Operator::Subtract, value.clone(), *low), *step);
            both(between, compare(Comparison::Equal, off_step, Number::ZERO))
        }
    }
}
