//! `oddsmith roll`: a sweep of a rule that is one expression.

use clap::Args;

use super::sweep::Sweeping;
use super::{Status, console};
use crate::base::{Error, Number, Result, Source, Span, Value};
use crate::rule::Rule;
use crate::sweep::{Method, split_setting, split_values};
use crate::syntax::tree::{Expr, ExprKind};
use crate::syntax::{self, is_name};

/// Show the distribution of one dice expression
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith roll \"4d6kh3 + drm\" drm=0..2 --view at-least")]
pub struct Arguments {
    /// An expression of the rule language, recorded as the output `result`
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    #[command(flatten)]
    sweeping: Sweeping,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let expression =
            syntax::parse_expression(&Span::whole(&Source::new("roll", self.expression.as_str())))?;
        let settings: Vec<(&str, &str)> = self
            .sweeping
            .settings
            .iter()
            .map(|setting| split_setting(setting))
            .collect::<Result<_>>()?;
        let mut text = format!("output result = {}\n", self.expression);
        for (index, (name, _)) in settings.iter().enumerate().filter(|(index, (name, _))| {
            settings[..*index].iter().all(|(earlier, _)| earlier != name)
        }) {
            text += &format!("param {name} = {}\n", declaration(&settings, index)?);
        }
        let status = self.sweeping.run(Rule::parse("roll", &text)?, Method::Auto, true)?;
        if let Some(count) = counting_form(&expression) {
            console::note(format!(
                "This compares the total of the dice. To count the dice that pass, write `{count}`."
            ));
        }
        Ok(status)
    }
}

/// A default and domain that suit the values given for a name.
fn declaration(settings: &[(&str, &str)], index: usize) -> Result<String> {
    let (name, mut values) = settings[index];
    if !is_name(name) || name == "result" {
        return Err(Error::input(format!("`{name}` cannot be a name here"))
            .help("use a word such as `bonus`"));
    }
    for _ in settings {
        values = settings
            .iter()
            .find(|(other, _)| values.strip_prefix('@') == Some(other))
            .map_or(values, |(_, followed)| followed);
    }
    let is_list = values.starts_with('[');
    let bare = values.replace(['[', ']'], "");
    let items = split_values(&bare);
    let is_numeric = |item: &&str| {
        item.starts_with('@')
            || Number::parse(item.split(['.', '/']).next().unwrap_or(item))
                .or(Number::parse(item))
                .is_some()
    };
    let mut labels: Vec<String> =
        items.iter().map(|item| format!("\"{}\"", item.trim_matches('"'))).collect();
    labels.sort();
    labels.dedup();
    let (default, domain) = match items[0] {
        "true" | "false" | "all" => ("false".into(), String::new()),
        _ if items.iter().any(is_numeric) || bare.trim().is_empty() => ("0".into(), String::new()),
        _ => (labels[0].clone(), format!(" in [{}]", labels.join(", "))),
    };
    Ok(if is_list { format!("[{default}]{domain}") } else { format!("{default}{domain}") })
}

/// Other dice rollers read `5d10 >= 8` as counting the dice that pass.
fn counting_form(expression: &Expr) -> Option<String> {
    let ExprKind::Compare(_, left, _) = &expression.kind else { return None };
    let ExprKind::Dice(dice) = &left.kind else { return None };
    let is_one =
        matches!(&dice.count.as_ref()?.kind, ExprKind::Literal(count) if *count == Value::whole(1));
    (!is_one).then(|| format!("count({})", expression.span.one_line()))
}
