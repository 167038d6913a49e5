//! Reads an analysis file, and checks all that can be checked before rolling.

use std::sync::Arc;

use super::node::{self, Fields, Node};
use super::{Analysis, Located, charts, read_studies};
use crate::base::{Error, Result, Source, Span, Value};
use crate::rule::{Measure, Origin, Param, Rule};
use crate::sweep::{Effort, Options, Sweep};
use crate::syntax::typography;

const KEYS: [&str; 17] = [
    "title",
    "description",
    "rule",
    "trials",
    "precision",
    "seed",
    "method",
    "view",
    "outputs",
    "cases",
    "sweep",
    "measures",
    "chart",
    "compare",
    "sensitivity",
    "tune",
    "target",
];

impl Located {
    pub fn read(&self) -> Result<Analysis> {
        Analysis::parse(&self.name, &self.source()?, &self.origin())
    }
}

impl Analysis {
    pub fn parse(name: &str, source: &Arc<Source>, origin: &Origin) -> Result<Self> {
        let file = Span::whole(&Source::new(&*source.name, typography::straightened(&source.text)));
        let document = node::parse(&file)?;
        let fields = Node::root(&file, &document).fields(&KEYS)?;
        let rule = fields.required("rule", "\"dba/intelligence\"")?;
        let sweep =
            sweep(Sweep::new(rule.blame(Rule::load_from(origin, rule.text()?))?), &fields, origin)?;
        let options = options(&fields)?;
        Ok(Self {
            name: name.to_owned(),
            title: fields.text("title")?.unwrap_or_else(|| name.to_owned()),
            description: fields.text("description")?.unwrap_or_default(),
            figures: fields
                .list("chart")
                .iter()
                .map(|chart| charts::figure(chart, &sweep, options.view))
                .collect::<Result<_>>()?,
            studies: read_studies::studies(&fields, &sweep, origin)?,
            source: Some(source.clone()),
            sweep,
            options,
        })
    }
}

fn sweep(mut sweep: Sweep, fields: &Fields<'_>, origin: &Origin) -> Result<Sweep> {
    if let Some(cases) = fields.get("cases") {
        cases.blame(origin.sheet(cases.text()?).and_then(|file| sweep.grid.add_cases(&file)))?;
    }
    for setting in fields.entries("sweep")? {
        let param = sweep.rule().param_index(setting.key).map_err(|error| {
            match KEYS.contains(&setting.key) {
                true => error.help(format!("move `{}` above `[sweep]`", setting.key)),
                false => error,
            }
            .or_at(&setting.key_span)
        })?;
        let values = values_text(&setting, &sweep.rule().params[param])?;
        setting.blame(sweep.grid.vary(setting.key, &values))?;
    }
    fields.get("sweep").map(|table| table.blame(sweep.grid.checked_len())).transpose()?;
    sweep.chosen_outputs = fields.get("outputs").map(|_| Vec::new());
    for output in fields.list("outputs") {
        sweep = output.blame(sweep.output(output.text()?))?;
    }
    for entry in fields.entries("measures")? {
        let measure = entry.blame(Measure::named(sweep.rule(), entry.key, entry.text()?))?;
        sweep = entry.blame(sweep.with_measure(measure))?;
    }
    Ok(sweep)
}

/// A list is several values, except that a flat one is the one value of a parameter that takes lists.
pub fn values_text(node: &Node<'_>, param: &Param) -> Result<String> {
    let items = node.list();
    let is_whole_value =
        |item: &Node<'_>| item.is_list() || item.text().is_ok_and(|text| text.starts_with('['));
    if param.is_list() && !items.iter().any(is_whole_value) {
        return node.spelling();
    }
    // An item of a list is one label, even if it holds a comma or is the word `all`.
    let quoted = |item: &Node<'_>| {
        item.text()
            .ok()
            .filter(|text| {
                node.is_list()
                    && param.parse(text).is_ok()
                    && matches!(param.default, Value::Label(_))
            })
            .map(|text| format!("\"{text}\""))
    };
    Ok(items
        .iter()
        .map(|item| quoted(item).map_or_else(|| item.spelling(), Ok))
        .collect::<Result<Vec<_>>>()?
        .join(","))
}

fn options(fields: &Fields<'_>) -> Result<Options> {
    let mut options = Options::default();
    match (fields.get("trials"), fields.get("precision")) {
        (Some(_), Some(precision)) => {
            return Err(Error::at(&precision.key_span, "both `trials` and `precision` are given")
                .help("keep one of them"));
        }
        (Some(trials), None) => {
            options.effort = trials.blame(Effort::parse_trials(&trials.spelling()?))?
        }
        (None, Some(precision)) => {
            options.effort = precision.blame(Effort::parse_precision(&precision.spelling()?))?
        }
        (None, None) => {}
    }
    if let Some(seed) = fields.get("seed") {
        options.seed = seed
            .spelling()?
            .parse()
            .map_err(|_| Error::at(&seed.span, "`seed` takes a whole number, 0 or more"))?;
    }
    options.method = fields.get("method").map_or(Ok(options.method), Node::choice)?;
    options.view = fields.get("view").map_or(Ok(options.view), Node::choice)?;
    Ok(options)
}
