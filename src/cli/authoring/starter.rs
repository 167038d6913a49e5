//! The texts that `oddsmith new` writes.

use crate::base::{Error, Result, Value};
use crate::rule::{Domain, Kind, Param, Role, Rule, builtin};

/// Of a number's values, a first sweep takes so many around its default.
const VALUES_SWEPT: usize = 5;

pub struct Starter {
    pub rule: String,
    pub analysis: String,
    /// For the user.
    pub remark: Option<String>,
}

impl Starter {
    pub fn plain(rule_file: &str) -> Self {
        Self {
            rule: include_str!("starter.rule").into(),
            analysis: pointed_at(include_str!("starter.toml"), rule_file),
            remark: None,
        }
    }

    /// A built-in analysis with its rule, or a built-in rule with a first analysis.
    pub fn copy_of(name: &str, rule_file: &str) -> Result<Self> {
        let analyses = builtin::analyses();
        let analysis = analyses.iter().find(|(known, _)| known == name).map(|(_, text)| *text);
        let rule_name = analysis.and_then(|text| {
            Some(text.parse::<toml::Table>().ok()?.get("rule")?.as_str()?.to_owned())
        });
        let rules = builtin::rules();
        let Some((rule_name, text)) =
            rules.iter().find(|(known, _)| known == rule_name.as_deref().unwrap_or(name))
        else {
            let mut names: Vec<&String> =
                rules.iter().chain(&analyses).map(|(name, _)| name).collect();
            names.sort();
            names.dedup();
            return Err(Error::input(format!("there is no built-in rule or analysis `{name}`"))
                .suggest(name, names));
        };
        let rule = Rule::parse(rule_name, text)?;
        let used: Vec<String> =
            rule.unit.uses.iter().map(|(_, used)| format!("`{}`", used.name())).collect();
        let remark = format!(
            "It uses the built-in {}. To edit such a rule too, copy it likewise and name the copy in the `use` line",
            used.join(" and ")
        );
        Ok(Self {
            rule: (*text).into(),
            analysis: pointed_at(
                &analysis.map_or_else(|| first_analysis(&rule), str::to_owned),
                rule_file,
            ),
            remark: (!used.is_empty()).then_some(remark),
        })
    }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// The analysis with another rule, and its comments and layout as they were.
fn pointed_at(analysis: &str, rule_file: &str) -> String {
    let line = analysis.lines().find(|line| line.starts_with("rule =")).unwrap_or_default();
    analysis.replacen(line, &format!("rule = {}", quoted(rule_file)), 1)
}

fn first_analysis(rule: &Rule) -> String {
    let plain = rule.params.iter().filter(|param| param.role == Role::Param && !param.is_list());
    let swept = plain.filter_map(|param| Some(format!("{} = {}\n", param.name(), values(param)?)));
    format!(
        "title = {}\nrule = \"\"\n\n# `oddsmith rules {}` lists what else can be swept.\n[sweep]\n{}",
        quoted(rule.description().split(". ").next().unwrap_or_default().trim_end_matches('.')),
        rule.name(),
        swept.take(2).collect::<String>()
    )
}

/// A few values that are safe to try, in TOML.
fn values(param: &Param) -> Option<String> {
    let (Domain::Range { .. }, Value::Number(default)) = (&param.domain, &param.default) else {
        return (param.domain != Domain::Open || param.kind != Kind::Number).then(|| quoted("all"));
    };
    let away = |steps: i64| default.plus(param.step().times(crate::base::Number::whole(steps))?);
    let near = [0, 1, -1, 2, -2, 3, -3, 4, -4].into_iter().filter_map(away).map(Value::Number);
    let mut near: Vec<Value> =
        near.filter(|value| param.domain.contains(value)).take(VALUES_SWEPT).collect();
    near.sort();
    (near.len() > 1)
        .then(|| quoted(&near.iter().map(Value::to_string).collect::<Vec<_>>().join(",")))
}
