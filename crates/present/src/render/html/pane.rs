//! Results as a part of the workbench's page.

use oddsmith_model::{
    Distribution, Kind, Note, OutputInfo, Response, Result, Subject, SweepResults, Value,
};
use serde_json::{Value as Json, json};

use super::figures::Gallery;
use super::page::{guesses, prose, study};
use super::{explorer, template};
use crate::document::Section;
use crate::hints::certainty;
use crate::numbers::{self, PLAIN};
use crate::{answer, arrange, captions, method};

/// An output with more values than this is left to its chart.
const MOST_OUTCOMES: usize = 60;

/// With its charts laid out for so many pixels. Users' text is escaped, as in a report.
pub fn pane(response: &Response, width: f64) -> Result<String> {
    let (document, sweep) = (arrange(response), response.sweep.as_deref());
    let (of_sweep, studies) = document.sections.split_at(usize::from(sweep.is_some()));
    let mut gallery = Gallery::of_width(width);
    let charts: Json = of_sweep
        .iter()
        .flat_map(Section::figures)
        .filter_map(|it| gallery.add(it, &response.title))
        .collect();
    let tables = if studies.is_empty() { Vec::new() } else { response.lazy_tables() };
    let sections: Json = studies.iter().map(|it| study(it, 0, &tables, &mut gallery)).collect();
    let notes = sweep.iter().flat_map(|it| [it.design.conditions(), it.warnings()].concat());
    let notes: Vec<String> =
        notes.map(|note: Note| format!("{note}.")).chain(gallery.left_out).collect();
    template::render(
        "pane.html",
        json!({
            "title": sweep.map(|_| &response.title),
            "answer": prose(&Vec::from_iter(answer(response))),
            "guesses": sweep.and_then(|it| guesses(&it.design)),
            "charts": charts,
            "cell": sweep.and_then(one_cell),
            "sections": sections,
            "notes": prose(&notes),
            "method": sweep.map(method::of_sweep),
        }),
    )
}

/// The figures of the cell nearest to the defaults.
fn one_cell(results: &SweepResults) -> Option<Json> {
    let (design, index) = (&results.design, explorer::first_shown(results));
    let cell = results.cells.get(index)?;
    let measures =
        design.measures.iter().zip(&cell.measures).enumerate().map(|(at, (measure, estimate))| {
            json!({
                "title": captions::quantity(design, Subject::Measure(at)).name,
                "value": numbers::measure(measure, &numbers::best(estimate)).to_string(),
                "certainty": certainty(estimate, measure.unit),
            })
        });
    let outputs = design.recorded().zip(&cell.outputs).enumerate().map(|(at, (output, found))| {
        let mean = found.summary.as_ref().map(|summary| numbers::best(&summary.mean)).filter(|it| it.value.is_some());
        json!({
            "title": captions::output_title(design, at),
            "mean": mean.map(|mean| format!("{} {}", PLAIN.value(&mean), PLAIN.margin(&mean)).trim_end().to_owned()),
            "outcomes": outcomes(output, found),
        })
    });
    Some(json!({
        "index": index,
        "settings": captions::joined(captions::of_cell(&design.grid, index)),
        "measures": measures.collect::<Json>(),
        "outputs": outputs.collect::<Json>(),
    }))
}

fn outcomes(output: &OutputInfo, found: &Distribution) -> Json {
    let all = if found.outcomes.len() <= MOST_OUTCOMES { &found.outcomes[..] } else { &[] };
    let chances: Vec<_> = all.iter().map(|outcome| found.chance(outcome)).collect();
    let longest = chances.iter().filter_map(|it| it.best()).fold(f64::MIN_POSITIVE, f64::max);
    let longest = if output.kind == Kind::Number { longest } else { 1.0 };
    let labels = captions::all_spoken(&all.iter().map(|it| it.value.clone()).collect::<Vec<_>>());
    let row = |((outcome, chance), label): (
        (&oddsmith_model::Outcome, &oddsmith_model::Estimate),
        String,
    )| {
        let (name, share) = (&output.name, chance.best().unwrap_or(0.0));
        let condition = match &outcome.value {
            Value::Label(label) => Some(format!("{name} == \"{label}\"")),
            Value::Number(number) => Some(
                format!("{name} == {}/{}", number.numerator(), number.denominator())
                    .trim_end_matches("/1")
                    .to_owned(),
            ),
            Value::Truth(truth) => Some(format!("{name} == {truth}")),
            _ => None,
        };
        json!({
            "label": label,
            "chance": numbers::chance(&numbers::best(chance)).to_string(),
            "certainty": certainty(chance, oddsmith_model::Unit::Chance),
            "length": format!("{:.1}", 100.0 * share / longest),
            "condition": condition.filter(|_| share > 0.0),
        })
    };
    all.iter().zip(&chances).zip(labels).map(row).collect()
}
