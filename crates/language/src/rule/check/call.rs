//! Calls. A user's function is checked anew for each call, with that call's kinds of argument.

use super::Checker;
use super::exits::{is_a_plain_choice, may_return, no_value};
use super::expression::{after, written_labels};
use super::functions::BUILT_IN;
use super::pitfalls::statistic_in_trial;
use super::scope::Frame;
use super::statement::dice_target;
use super::types::{Stage, Typed, label_set};
use crate::rule::code::ExprKind;
use crate::syntax::tree::{self, Argument, Item, StatementKind as Ast};
use oddsmith_model::{Error, Result, Span, words};

/// The statements after an `if`, and how many local names they see.
type Continuation<'t> = (&'t [tree::Statement], usize);

impl Checker<'_> {
    /// Users' functions come first, so that a built-in one added later breaks no rule.
    pub(super) fn call(
        &mut self,
        name: &Span,
        arguments: &[Argument],
        span: &Span,
    ) -> Result<Typed> {
        if let Some(when) = arguments.iter().find_map(|argument| argument.when.as_ref()) {
            return Err(Error::at(&when.span, "`when` cannot stand here")
                .help("it follows an output, or stands in a measure's `chance` or `mean`"));
        }
        let parsed = self.module.parsed;
        let earlier =
            &self.module.functions[..self.frame.function.unwrap_or(self.module.functions.len())];
        if let Some(index) =
            earlier.iter().position(|(function, _)| function.name.text() == name.text())
        {
            self.call_function(index, &positional(name, arguments)?, span)
        } else if let Some((_, rule)) = parsed.uses.iter().find(|(used, _)| used == name.text()) {
            self.call_rule(name, rule, arguments, span)
        } else if let Some(error) = self.function_out_of_sight(name).or(self.lost(name)) {
            Err(error)
        } else if name.text() == "choose" {
            self.choose(arguments, span)
        } else if let Some((_, example)) = BUILT_IN.iter().find(|(known, _)| *known == name.text())
        {
            self.built_in(name, example, &positional(name, arguments)?, span)
        } else {
            let functions = earlier.iter().map(|(function, _)| function.name.text());
            let rules = parsed.uses.iter().map(|(used, _)| used.as_str());
            let names = functions.chain(rules).chain(BUILT_IN.map(|(known, _)| known));
            let error = Error::at(name, format!("no function is called `{}`", name.text()));
            Err(match statistic_in_trial(name, arguments) {
                Some(help) => error.help(help),
                None => error.suggest(name.text(), names),
            })
        }
    }

    fn function_out_of_sight(&self, name: &Span) -> Option<Error> {
        let named = |item: &Item| matches!(item, Item::Function(function) if function.name.text() == name.text());
        let in_this_file = std::sync::Arc::ptr_eq(&name.source, &self.module.parsed.source);
        if !in_this_file || !self.module.parsed.file.items.iter().any(named) {
            return None;
        }
        let current = self.frame.function.map(|index| self.module.functions[index].0.name.text());
        Some(if current == Some(name.text()) {
            Error::at(name, "a function cannot call itself").help("use a `while` loop")
        } else {
            Error::at(name, format!("`{}` is called before it is written", name.text()))
                .help("move the function above this call")
        })
    }

    fn call_function(
        &mut self,
        index: usize,
        arguments: &[&tree::Expr],
        span: &Span,
    ) -> Result<Typed> {
        let function = self.module.functions[index].0;
        if arguments.len() != function.arguments.len() {
            let names: Vec<&str> = function.arguments.iter().map(Span::text).collect();
            let (name, wanted) = (function.name.text(), words::counted(names.len(), "value"));
            return Err(Error::at(
                span,
                format!("`{name}` takes {wanted}, but is given {}", arguments.len()),
            )
            .help(format!("write `{name}({})`", names.join(", "))));
        }
        let values =
            arguments.iter().map(|argument| self.expression(argument)).collect::<Result<_>>()?;
        self.inline_function(index, values, span)
    }

    fn inline_function(&mut self, index: usize, values: Vec<Typed>, span: &Span) -> Result<Typed> {
        let function = self.module.functions[index].0;
        self.module.functions[index].1 = true;
        let call_path = self.next_stream_key(function.name.text());
        let frame = Frame { function: Some(index), call_path, ..Frame::default() };
        let caller = std::mem::replace(&mut self.frame, frame);
        let stage = values.iter().fold(Stage::Fixed, |stage, value| stage.max(value.stage));
        let outer_influence = std::mem::replace(&mut self.influence, stage);
        let result = self.function_body(function, values);
        let stage = self.influence;
        (self.frame, self.influence) = (caller, outer_influence.max(stage));
        let call = Typed { stage, ..result? };
        Ok(call.wrapped(span, |body| ExprKind::Call { body, fixed: stage < Stage::Varying }))
    }

    fn function_body(&mut self, function: &tree::Function, values: Vec<Typed>) -> Result<Typed> {
        let mut body = Vec::new();
        for (name, value) in function.arguments.iter().zip(values) {
            if let Some(set) =
                label_set(&value.ty).filter(|_| !written_labels(&value.code).is_empty())
            {
                self.labels.mark_as_sample(set);
            }
            let at = value.code.span.clone();
            body.push(self.fixed_name(name, value)?.at(&at));
        }
        let result = match is_a_plain_choice(&function.body) {
            true => self.returned(&function.body, &[], &function.name)?,
            false => self.flagged_body(function)?,
        };
        Ok(after(body, result))
    }

    /// The value of statements that end in `return`. If they do not, `rest` follows them.
    fn returned(
        &mut self,
        statements: &[tree::Statement],
        rest: &[Continuation<'_>],
        function: &Span,
    ) -> Result<Typed> {
        self.check_reached(statements)?;
        let mut body = Vec::new();
        for (position, statement) in statements.iter().enumerate() {
            let later = &statements[position + 1..];
            self.set_dice_target(&dice_target(statement));
            let value = match &statement.kind {
                Ast::Return(value) => self.or_unknown(value, Self::expression)?,
                Ast::If { condition, then, otherwise } if may_return(statement) => {
                    self.nested(&statement.span, |checker| {
                        let rest = [&[(later, checker.frame.locals.len())], rest].concat();
                        let condition = checker.or_unknown(condition, Self::truth)?;
                        let mut arm =
                            |arm| checker.scoped(|checker| checker.returned(arm, &rest, function));
                        let (then, otherwise) = (arm(then)?, arm(otherwise)?);
                        checker.choice(condition, then, otherwise, &statement.span)
                    })?
                }
                _ => {
                    self.statement(statement, &mut body)?;
                    continue;
                }
            };
            return Ok(after(body, value));
        }
        let [(next, locals), rest @ ..] = rest else {
            return Err(no_value(function));
        };
        let outer = self.frame.locals.clone();
        self.frame.locals.truncate(*locals);
        let value = self.nested(function, |checker| checker.returned(next, rest, function))?;
        self.frame.locals = outer;
        Ok(after(body, value))
    }

    /// Finds the mistakes in functions that nothing calls yet, and keeps none of their code.
    pub(super) fn check_uncalled_functions(&mut self) -> Result<()> {
        let (params, requirements) = (self.params.len(), self.requirements.len());
        for index in (0..self.module.functions.len()).rev() {
            if let (function, false) = self.module.functions[index] {
                let values = function.arguments.iter().map(Typed::unknown).collect();
                let checked = self.inline_function(index, values, &function.name);
                self.noted(checked)?;
            }
        }
        self.params.truncate(params);
        self.requirements.truncate(requirements);
        Ok(())
    }
}

fn positional<'t>(function: &Span, arguments: &'t [Argument]) -> Result<Vec<&'t tree::Expr>> {
    match arguments.iter().find_map(|argument| argument.name.as_ref()) {
        Some(name) => Err(Error::at(
            name,
            format!("`{}` takes its values in order, without names", function.text()),
        )
        .help("remove the name, or write `==` to compare")),
        None => Ok(arguments.iter().map(|argument| &argument.value).collect()),
    }
}
