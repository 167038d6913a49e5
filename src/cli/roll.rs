//! `oddsmith roll`: a sweep of a rule that is one expression.

use clap::Args;
use oddsmith_language::syntax::tree::ExprKind;
use oddsmith_language::{dialect, syntax};
use oddsmith_model::{Dialect, Method, Result, Span, Value};

use super::console;
use super::status::Status;
use super::sweep::Sweeping;

/// Show the distribution of a dice expression, or of several side by side
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith roll \"4d6kh3 + drm\" drm=0..2 --view at-least\n  oddsmith roll 3d6 2d10 d20"
)]
pub struct Arguments {
    /// An expression of the rule language, recorded as the output `result`. More may follow
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
    /// Read EXPR as this table top does, and show the same roll in the rule language
    #[arg(long, value_enum, value_name = "D")]
    dialect: Option<Dialect>,
    #[command(flatten)]
    sweeping: Sweeping,
}

impl Arguments {
    pub fn run(mut self) -> Result<Status> {
        let beside = self.sweeping.cells.take_others(is_roll);
        let mut request = self.sweeping.request()?;
        let all = [&self.expression].into_iter().chain(&beside);
        let rolls: Vec<String> = all.map(|it| self.translated(it)).collect::<Result<_>>()?;
        if beside.is_empty() {
            request.roll = Some(rolls[0].clone());
        } else {
            // Each is called as it was written.
            (request.roll, request.dialect) = (Some(self.expression.clone()), self.dialect);
            request.beside = beside;
        }
        request.method.get_or_insert(Method::Auto);
        let status = self.sweeping.run(&request, true)?;
        for count in rolls.iter().filter_map(|roll| counting_form(roll)) {
            console::note(format!(
                "This compares the total of the dice. To count the dice that pass, write `{count}`."
            ));
        }
        Ok(status)
    }

    /// The translation is shown before it runs, since later messages quote it.
    fn translated(&self, expression: &str) -> Result<String> {
        let Some(from) = self.dialect else { return Ok(expression.to_owned()) };
        let translation = dialect::translate(from, expression)?;
        console::note(format!("In the rule language, this {from} roll is `{translation}`."));
        Ok(translation)
    }
}

/// It has a die in it, and is no setting. The pieces of `3d6 + 2` without quotes are left to be refused.
fn is_roll(word: &str) -> bool {
    let is_setting = word
        .split_once('=')
        .is_some_and(|(name, rest)| syntax::is_name(name.trim()) && !rest.starts_with('='));
    let starts_a_die = |(at, _): (usize, &str)| {
        word[at + 1..].starts_with(|c: char| c.is_ascii_digit() || "%F([{".contains(c))
    };
    !is_setting
        && !word.starts_with(['+', '*', '/'])
        && (word.contains('(') || word.match_indices(['d', 'D']).any(starts_a_die))
}

/// Other dice rollers read `5d10 >= 8` as counting the dice that pass.
fn counting_form(expression: &str) -> Option<String> {
    let expression = syntax::parse_expression(&Span::snippet("roll", expression)).ok()?;
    let ExprKind::Compare(_, left, _) = &expression.kind else { return None };
    let ExprKind::Dice(dice) = &left.kind else { return None };
    let is_one =
        matches!(&dice.count.as_ref()?.kind, ExprKind::Literal(count) if *count == Value::whole(1));
    (!is_one).then(|| format!("count({})", expression.span.one_line()))
}
