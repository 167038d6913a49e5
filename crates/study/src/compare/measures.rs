//! What is compared: the measures that were asked for, or those that the outputs suggest.

use oddsmith_language::rule::{Measure, Output, Rule};
use oddsmith_model::{Error, Kind, Note, Result};

use crate::sweep::Sweep;

/// Each measure as both rules read it.
pub fn measure_pairs(
    sweep: &Sweep,
    other: &Rule,
    notes: &mut Vec<Note>,
) -> Result<Vec<(Measure, Measure)>> {
    let mut pairs = Vec::new();
    for measure in &sweep.measures {
        let twin = Measure::named(other, &measure.name, measure.span.text())
            .map_err(|error| error.note(format!("in `{}`", other.name())))?;
        pairs.push((measure.clone(), twin));
    }
    if !pairs.is_empty() && sweep.chosen_outputs.is_none() {
        return Ok(pairs);
    }
    let left_out = |output: &Output| Note::OutputLeftOut { output: output.name.text().to_owned() };
    for output in sweep.outputs().into_iter().map(|output| &sweep.rule.outputs[output]) {
        if matches!(output.kind, Kind::List(_)) {
            notes.push(Note::ListLeftOut { output: output.name.text().to_owned() });
            continue;
        }
        let twin = other.output_index(output.name.text()).map(|twin| &other.outputs[twin]);
        match twin.ok().and_then(|twin| outcome_measures(output, twin)) {
            Some(measures) => pairs.extend(measures),
            None => notes.push(left_out(output)),
        }
    }
    let is_new = |output: &&Output| sweep.rule.output_index(output.name.text()).is_err();
    notes.extend(other.outputs.iter().filter(is_new).map(left_out));
    if let (Some(list @ Note::ListLeftOut { .. }), true) = (notes.last(), pairs.is_empty()) {
        return Err(Error::input("there is nothing to compare").help(list.to_string()));
    }
    if pairs.is_empty() {
        return Err(Error::input("the two rules have no output in common")
            .help("give the outputs to compare the same name and kind in both"));
    }
    Ok(pairs)
}

/// An output's mean, or the chance of each of its outcomes, unless the two differ in kind.
fn outcome_measures(before: &Output, after: &Output) -> Option<Vec<(Measure, Measure)>> {
    let pair = |label| (Measure::of_output(before, label), Measure::of_output(after, label));
    match (&before.kind, &after.kind) {
        (Kind::Label(old), Kind::Label(new)) => {
            let labels = old.iter().chain(new.iter().filter(|label| !old.contains(label)));
            Some(labels.map(Some).map(pair).collect())
        }
        (old, new) => (old == new).then(|| vec![pair(None)]),
    }
}
