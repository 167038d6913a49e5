//! The `[[compare]]`, `[[sensitivity]]`, `[[tune]]` and `[[target]]` entries of an analysis.

use super::node::{Fields, Node};
use super::read::values_text;
use super::studies::{Studies, Study};
use crate::answer::Heading;
use crate::base::{Error, Result};
use crate::rule::{Origin, Rule};
use crate::study::{Check, Compare, Sensitivity, Tune, find_measure, parse_number};
use crate::sweep::Sweep;

/// The files that an analysis writes in any case.
const TAKEN_NAMES: [&str; 6] =
    ["probabilities", "summary", "measures", "targets", "report", "manifest"];
const MEASURE: &str = "'chance(result == \"tie\")'";

pub fn studies(file: &Fields<'_>, sweep: &Sweep, origin: &Origin) -> Result<Studies> {
    let mut studies = Studies { has_method: file.get("method").is_some(), ..Studies::default() };
    let mut taken: Vec<String> = TAKEN_NAMES.map(str::to_owned).into();
    let kinds: [(&str, &[&str]); 3] = [
        ("sensitivity", &["unit"]),
        ("compare", &["change", "against"]),
        ("tune", &["target", "within", "top", "max_cells"]),
    ];
    for (kind, own_keys) in kinds {
        for (position, entry) in file.list(kind).iter().enumerate() {
            let fields = entry.fields(&[&["name", "title", "measure", "at"], own_keys].concat())?;
            let sweep = cells(sweep, &fields)?;
            let study = entry.blame(match kind {
                "sensitivity" => sensitivity(&sweep, &fields).map(Study::Sensitivity),
                "compare" => compare(sweep, &fields, origin).map(Study::Compare),
                _ => tune(sweep, &fields).map(Study::Tune),
            })?;
            let numbered =
                if position == 0 { kind.to_owned() } else { format!("{kind}-{}", position + 1) };
            let name = fields.text("name")?.unwrap_or(numbered);
            fields.get("name").unwrap_or(entry).blame(claim_name(&name, &mut taken))?;
            studies.entries.push((
                study,
                Heading { name, title: fields.text("title")? },
                entry.span.clone(),
            ));
        }
    }
    for entry in file.list("target") {
        let fields = entry.fields(&["title", "measure", "at", "between", "at_least", "at_most"])?;
        studies.check = target(studies.check, &cells(sweep, &fields)?, &entry, &fields)?;
        studies.target_titles.push(fields.text("title")?);
    }
    Ok(studies)
}

fn claim_name(name: &str, taken: &mut Vec<String>) -> Result<()> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !(1..=50).contains(&name.len()) || !name.chars().all(is_plain) {
        return Err(Error::input(format!("`{name}` cannot name a file"))
            .help("use up to 50 of a-z, 0-9, `_` and `-`, and put other words in `title`"));
    }
    let files = [name.to_lowercase(), format!("{}-sobol", name.to_lowercase())];
    if files.iter().any(|file| taken.contains(file)) {
        return Err(Error::input(format!("another table is already called `{name}`"))
            .help("give this entry another `name`"));
    }
    taken.extend(files);
    Ok(())
}

/// The analysis's sweep, with the values under `at` in place of its own or added to them.
fn cells(sweep: &Sweep, fields: &Fields<'_>) -> Result<Sweep> {
    let (mut sweep, rule) = (sweep.clone(), sweep.grid.rule.clone());
    for setting in fields.entries("at")? {
        let param =
            rule.param_index(setting.key).map_err(|error| error.or_at(&setting.key_span))?;
        if let Some(leader) = sweep.grid.followed(param) {
            let message = format!("`{}` follows `{}` in the sweep", setting.key, leader.name());
            return Err(Error::at(&setting.key_span, message)
                .help(format!("set `{}` instead", leader.name())));
        }
        sweep.grid.dimensions.retain(|dimension| dimension.name != setting.key);
        sweep.grid.named.retain(|named| *named != param);
        setting
            .blame(sweep.grid.vary(setting.key, &values_text(&setting, &rule.params[param])?))?;
    }
    Ok(sweep)
}

/// The text of a measure that has been found valid.
fn measure<'a>(sweep: &Sweep, node: &Node<'a>) -> Result<&'a str> {
    node.blame(find_measure(sweep, node.text()?))?;
    node.text()
}

fn sensitivity(sweep: &Sweep, fields: &Fields<'_>) -> Result<Sensitivity> {
    let study = Sensitivity::new(sweep, measure(sweep, fields.required("measure", MEASURE)?)?)?;
    match fields.get("unit") {
        Some(unit) => unit.blame(study.unit(unit.text()?)),
        None => Ok(study),
    }
}

fn compare(mut sweep: Sweep, fields: &Fields<'_>, origin: &Origin) -> Result<Compare> {
    let chosen = fields
        .list("measure")
        .into_iter()
        .map(|node| node.blame(find_measure(&sweep, node.text()?)));
    let chosen: Vec<_> = chosen.collect::<Result<_>>()?;
    if !chosen.is_empty() {
        sweep.measures = chosen;
    }
    if !sweep.measures.is_empty() {
        sweep.chosen_outputs = None;
    }
    let mut study = Compare::new(sweep);
    if let Some(against) = fields.get("against") {
        study = study.against(against.blame(Rule::load_from(origin, against.text()?))?);
    }
    for change in fields.list("change") {
        study = study.change(change.text()?);
        change.blame(study.prepare())?;
    }
    study.prepare()?;
    Ok(study)
}

fn tune(sweep: Sweep, fields: &Fields<'_>) -> Result<Tune> {
    let measures = fields.required("measure", MEASURE)?.list();
    let targets = fields.required("target", "0.5")?;
    if measures.len() != targets.list().len() {
        return Err(Error::at(&targets.span, "each measure needs one target")
            .help("list as many targets as measures, and write a range as \"0.4..0.6\""));
    }
    let mut study = Tune::new(sweep.clone());
    for (name, target) in measures.iter().zip(targets.list()) {
        study = target.blame(study.target(measure(&sweep, name)?, &target.spelling()?))?;
    }
    if let Some(within) = fields.get("within") {
        study = within.blame(study.within(&within.spelling()?))?;
    }
    if let Some(top) = fields.get("top") {
        study = study.top(count(top)?);
    }
    if let Some(cells) = fields.get("max_cells") {
        study = study.max_cells(count(cells)?);
    }
    study.check()?;
    Ok(study)
}

fn count(node: &Node<'_>) -> Result<usize> {
    let count = node.spelling()?.parse().ok().filter(|count| *count > 0);
    count.ok_or_else(|| {
        Error::at(&node.span, format!("`{}` takes a whole number, 1 or more", node.key))
    })
}

fn target(check: Check, sweep: &Sweep, entry: &Node<'_>, fields: &Fields<'_>) -> Result<Check> {
    let measure = measure(sweep, fields.required("measure", MEASURE)?)?;
    let bound = |node: &Node<'_>| {
        parse_number(&node.spelling()?).ok_or_else(|| {
            Error::at(&node.span, "this bound is no number")
                .help("write `0.25`, `\"25%\"` or `\"1/4\"`")
        })
    };
    let within = match ["between", "at_least", "at_most"].map(|key| fields.get(key)) {
        [Some(between), None, None] => match &between.list()[..] {
            [low, high] => bound(low)?..=bound(high)?,
            _ => {
                return Err(Error::at(&between.span, "`between` takes two bounds")
                    .help("write `between = [0.2, 0.3]`"));
            }
        },
        [None, low, high] if low.or(high).is_some() => {
            low.map_or(Ok(f64::NEG_INFINITY), bound)?..=high.map_or(Ok(f64::INFINITY), bound)?
        }
        _ => {
            return Err(Error::at(&entry.span, "a target takes either `between`, or `at_least` and `at_most`")
                .help("give `between = [0.2, 0.3]`, or one or both of `at_least = 0.2` and `at_most = 0.3`"));
        }
    };
    let bounds = ["between", "at_least", "at_most"].into_iter().find_map(|key| fields.get(key));
    bounds.unwrap_or(entry).blame(check.target(sweep, measure, within))
}
