//! The texts that `oddsmith new` writes.

use oddsmith_language::files::read_sheet;
use oddsmith_language::rule::Rule;
use oddsmith_model::{Domain, Error, Kind, Number, Parameter, Result, Role, Value, words};

use crate::built_in;
use crate::disk::Files;

/// Of a number's values, a first sweep takes so many around its default.
const VALUES_SWEPT: usize = 5;

pub struct Starter {
    pub rule: String,
    pub analysis: String,
    /// The spreadsheets that they read, each with its file's name.
    pub sheets: Vec<(String, String)>,
    /// For the user.
    pub remark: Option<String>,
}

impl Starter {
    pub fn plain(stem: &str) -> Self {
        Self {
            rule: include_str!("starter.rule").into(),
            analysis: pointed_at(include_str!("starter.toml"), stem),
            sheets: Vec::new(),
            remark: None,
        }
    }

    /// A built-in analysis with its rule, or a built-in rule with a first analysis.
    pub fn copy_of(name: &str, stem: &str, keeps_answer: bool) -> Result<Self> {
        let analyses = built_in::with_extension("toml");
        let analysis = analyses.iter().find(|(known, _)| known == name).map(|(_, text)| *text);
        let entry =
            |key| Some(analysis?.parse::<toml::Table>().ok()?.get(key)?.as_str()?.to_owned());
        let rule_name = entry("rule");
        let rules = built_in::with_extension("rule");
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
        let rule = Rule::parse(&Files::without_disk(), rule_name, text)?;
        let used: Vec<String> =
            rule.parsed.uses.iter().map(|(_, used)| format!("`{}`", used.name())).collect();
        let remark = format!(
            "It uses the built-in {}. To edit such a rule too, copy it likewise and name the copy in the `use` line",
            used.join(" and ")
        );
        let mut copy = Self {
            rule: (*text).into(),
            analysis: pointed_at(
                &analysis.map_or_else(
                    || first_analysis(&rule),
                    if keeps_answer { str::to_owned } else { without_answer },
                ),
                stem,
            ),
            sheets: Vec::new(),
            remark: (!used.is_empty()).then_some(remark),
        };
        let paths = rule.parsed.sheets.iter().map(|sheet| sheet.name.clone()).chain(entry("cases"));
        paths.for_each(|path| copy.take_sheet(&path, stem));
        Ok(copy)
    }

    /// Gives the copy a spreadsheet of its own, in place of a built-in one.
    fn take_sheet(&mut self, path: &str, stem: &str) {
        let file = format!("{stem}-{}", path.rsplit('/').next().unwrap_or(path));
        let is_new = self.sheets.iter().all(|(known, _)| *known != file);
        let Some(sheet) =
            read_sheet(&Files::without_disk(), None, path.as_ref()).ok().filter(|_| is_new)
        else {
            return;
        };
        for text in [&mut self.rule, &mut self.analysis] {
            *text = text.replace(&quoted(path), &quoted(&file));
        }
        self.sheets.push((file, sheet.text.clone()));
    }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// The analysis with another rule, and its comments and layout as they were.
fn pointed_at(analysis: &str, stem: &str) -> String {
    let line = analysis.lines().find(|line| line.starts_with("rule =")).unwrap_or_default();
    analysis.replacen(line, &format!("rule = {}", quoted(&format!("{stem}.rule"))), 1)
}

/// A copy is there to be changed, and the words of the original's answer would not follow.
fn without_answer(analysis: &str) -> String {
    let parts = analysis.split_once("answer = \"\"\"");
    let parts = parts.and_then(|(before, rest)| Some((before, rest.split_once("\"\"\"")?.1)));
    parts.map_or(analysis.to_owned(), |(before, after)| {
        format!("{before}# The report sums up the results. For words of your own, add an `answer`.{after}")
    })
}

fn first_analysis(rule: &Rule) -> String {
    let manners = rule.aim.as_ref().map_or(0, |aim| aim.manners.len());
    let own = &rule.params[..rule.params.len() - manners];
    let plain = own.iter().filter(|param| param.role == Role::Param && !param.is_list());
    let swept = plain.filter_map(|param| Some(format!("{} = {}\n", param.name(), values(param)?)));
    format!(
        "title = {}\nrule = \"\"\n\n# `oddsmith rules {}` lists what else can be swept.\n[sweep]\n{}{}",
        quoted(words::first_sentence(rule.description())),
        rule.name(),
        swept.take(2).collect::<String>(),
        if rule.aim.is_some() { "\n[[policy]]\n" } else { "" }
    )
}

/// A few values that are safe to try, in TOML.
fn values(param: &Parameter) -> Option<String> {
    let (Domain::Range { .. }, Value::Number(default)) = (&param.domain, &param.default) else {
        return (param.domain != Domain::Open || param.kind != Kind::Number).then(|| quoted("all"));
    };
    let away = |steps: i64| default.plus(param.step().times(Number::whole(steps))?);
    let near = [0, 1, -1, 2, -2, 3, -3, 4, -4].into_iter().filter_map(away).map(Value::Number);
    let mut near: Vec<Value> =
        near.filter(|value| param.domain.contains(value)).take(VALUES_SWEPT).collect();
    near.sort();
    (near.len() > 1)
        .then(|| quoted(&near.iter().map(Value::to_string).collect::<Vec<_>>().join(",")))
}
