//! For what is no measure, the measure that was likely meant.

use super::functions::BUILT_IN;
use super::types::Type;
use crate::rule::checked::Rule;
use crate::syntax::lexer::{self, TokenKind};
use crate::syntax::tree::{self, ExprKind as Ast};
use oddsmith_model::{Error, Kind, Span, words};

/// The words that start a term.
pub const TERMS: [&str; 4] = ["chance", "mean", "median", "quantile"];

/// For a part of a formula that is no term, number or arithmetic, unless it is a value of one trial.
pub fn for_formula(expr: &tree::Expr) -> Option<Error> {
    if let Some((term, _)) = first_term(&expr.span) {
        let message = "a measure can only add, subtract, multiply and divide its terms";
        let help = format!("measure `{}` itself; a target can then bound it", term.one_line());
        return Some(Error::at(&expr.span, message).help(help));
    }
    let Ast::Call(name, arguments) = &expr.kind else { return None };
    let is_extreme = matches!(name.text(), "min" | "max") && arguments.len() == 1;
    if !is_extreme && BUILT_IN.iter().any(|(known, _)| *known == name.text()) {
        return None;
    }
    let error = Error::at(name, format!("a measure cannot start with `{}`", name.text()));
    let Some(first) = arguments.first() else {
        return Some(error.suggest(name.text(), TERMS));
    };
    let value = first.value.span.one_line();
    let operand = if lexer::is_name(&value) { value.clone() } else { format!("({value})") };
    let folded = name.text().to_lowercase();
    Some(error.help(match words::nearest(&folded, &["chance", "median", "quantile"]).unwrap_or(&folded) {
        "chance" | "p" | "pr" | "prob" | "probability" | "odds" => format!("write `chance({value})`"),
        "sd" | "std" | "stdev" | "stddev" | "deviation" | "variance" => format!(
            "every output's summary has its deviation; the variance is `mean({operand} * {operand}) - mean({value}) * mean({value})`"
        ),
        "median" => format!("write `median({value})`"),
        "quantile" | "percentile" => format!("write `quantile({value}, 90%)`, with the share that you want"),
        "mode" | "min" | "max" => format!(
            "every output's summary has its median, quantiles and extremes; a measure can ask how often a value is reached, as `chance({operand} >= 4)` does"
        ),
        _ => format!("write `mean({value})` for the average, or use `chance`"),
    }))
}

/// For a term whose value has another term in it.
pub fn for_term(term: &Span, value: &Span) -> Option<Error> {
    let (inner, argument) = first_term(value)?;
    let is_bare = inner.range == value.range || lexer::is_name(argument.text());
    let argument =
        if is_bare { argument.text().to_owned() } else { format!("({})", argument.text()) };
    let [before, after] = [term.range.start..inner.range.start, inner.range.end..term.range.end]
        .map(|range| term.at(range));
    let meant = words::one_line(&format!("{}{argument}{}", before.text(), after.text()));
    let error = Error::at(&inner, "a term looks at one trial at a time, so it cannot hold another");
    Some(error.help(format!("write `{meant}`")))
}

pub fn for_one_trial(rule: &Rule, span: &Span, ty: &Type) -> Error {
    let text = span.one_line();
    let outputs = rule.outputs.iter().map(|output| (output.name.text(), &output.kind));
    let mut kinds = outputs.chain(rule.params.iter().map(|param| (param.name(), &param.kind)));
    let label = match kinds.find(|(name, _)| *name == text) {
        Some((_, Kind::Label(labels))) => labels.first(),
        _ => None,
    };
    Error::at(span, "this is a value of one trial, not of all").help(match (ty, label) {
        (Type::Truth, _) => format!("write `chance({text})`"),
        (Type::Label(_), Some(label)) => format!("write `chance({text} == \"{label}\")`"),
        (Type::Label(_), None) => "compare it with a label, inside `chance`".into(),
        (Type::List(_), _) => format!("take a number of it, as in `mean(len({text}))`"),
        _ => format!("write `mean({text})`"),
    })
}

/// The first term in a text, and what stands in its brackets.
fn first_term(text: &Span) -> Option<(Span, Span)> {
    let tokens = lexer::tokenize(text).tokens;
    let start = tokens.windows(2).position(|pair| {
        TERMS.contains(&pair[0].span.text()) && pair[1].kind == TokenKind::Symbol("(")
    })?;
    let mut depth = 0;
    let closing = tokens[start + 1..].iter().find(|token| {
        depth += i32::from(token.kind == TokenKind::Symbol("("));
        depth -= i32::from(token.kind == TokenKind::Symbol(")"));
        depth == 0
    })?;
    let inside = tokens[start + 1].span.range.end..closing.span.range.start;
    Some((tokens[start].span.to(&closing.span), text.at(inside)))
}
