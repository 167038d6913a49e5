//! A log of real play against the rule.

use oddsmith_chart::{PairedBars, Plot, Quantity};
use oddsmith_model::studies::{
    FALSE_PLAYTEST_ALARMS, Fit, Gap, Oddity, OutputFit, PlaytestAnswer, Readings, StudyResults,
    Tally,
};
use oddsmith_model::words::{counted, thousands};
use oddsmith_model::{Estimate, Grid, Unit};

use super::context::Context;
use crate::captions;
use crate::document::{Block, Document, Listing};
use crate::voice::{Voice, some_names};

const ODDITIES_TOLD: usize = 10;
const NAMED: usize = 8;

pub fn arrange(found: &PlaytestAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let log = captions::source_title(&found.log);
    let context = Context::new(study, &found.design, format!("Does {log} fit the rule?"));
    let table = Listing::default().of_names("output").left("value").right("seen").right("expected");
    let mut table = table.right("usual").left("");
    for output in &found.outputs {
        for Tally { value, seen, expected, usual: (low, high) } in &output.tallies {
            let remark = if seen > high {
                "high"
            } else if seen < low {
                "low"
            } else {
                ""
            };
            let usual = if low == high { low.to_string() } else { format!("{low} to {high}") };
            table.add([
                output.name.clone(),
                value.clone(),
                seen.to_string(),
                format!("{expected:.1}"),
                usual,
                remark.into(),
            ]);
        }
    }
    let chart = |output: &OutputFit| {
        let row = |it: &Tally| {
            let expected = Estimate::simulated(
                Some(it.expected),
                Some((it.usual.0 as f64, it.usual.1 as f64)),
            );
            (it.value.clone(), [expected, Estimate::simulated(Some(it.seen as f64), None)])
        };
        let measure = Quantity { name: "Rows of the log".into(), unit: Unit::Number };
        let names = ["Expected, with the range of 95% of honest logs".into(), "Seen".into()];
        let plot = Plot::Pairs(PairedBars {
            measure,
            names,
            baseline: 0.0,
            rows: output.tallies.iter().map(row).collect(),
        });
        context.chart(
            format!(
                "{}: how often each value came up",
                captions::title_of(&found.design.grid.rule, &output.name)
            ),
            plot,
            None,
        )
    };
    let blocks = [Block::Table(table)].into_iter().chain(found.outputs.iter().map(chart)).collect();
    context.document(study, findings(found, voice), blocks)
}

fn findings(found: &PlaytestAnswer, voice: Voice) -> Vec<String> {
    let (grid, mut findings) = (&found.design.grid, vec![verdict(found)]);
    let readings = |it| readings(it, grid, voice);
    findings.extend(found.readings.as_ref().filter(|it| !it.better.is_empty()).map(readings));
    findings.extend(found.oddities.iter().take(ODDITIES_TOLD).map(oddity));
    if let Some(more) = found.oddities.get(ODDITIES_TOLD..).filter(|more| !more.is_empty()) {
        let mut rows: Vec<String> = more.iter().map(|it| it.row.to_string()).collect();
        rows.dedup();
        findings.push(format!("More such results are in rows {}.", some_names(&rows, 100)));
    }
    findings.extend(conditional(found));
    findings.extend(found.outputs.iter().filter_map(|it| misfit(it, grid, voice)));
    findings.extend(found.readings.as_ref().filter(|it| it.better.is_empty()).map(readings));
    findings.push(detectable(found));
    let rate = (1.0 / FALSE_PLAYTEST_ALARMS).round();
    findings.push(format!("Luck alone makes at most 1 honest log in {rate} look wrong."));
    findings
}

fn verdict(found: &PlaytestAnswer) -> String {
    let fit = found.outputs.iter().map(|output| output.fit).max().unwrap_or(Fit::Fits);
    let has_better = found.readings.as_ref().is_some_and(|it| !it.better.is_empty());
    let mut damning: Vec<usize> =
        found.oddities.iter().filter(|it| it.is_damning).map(|it| it.row).collect();
    damning.dedup();
    let rows = counted(found.rows, "row");
    let least_p = found.outputs.iter().map(|output| output.rest_p_value).fold(1.0, f64::min);
    match fit {
        _ if !damning.is_empty() => {
            let has_rest = damning.len() < found.rows && fit == Fit::Fits && !has_better;
            let (count, hold) =
                (thousands(damning.len()), if damning.len() == 1 { "holds" } else { "hold" });
            let rest = if has_rest { " The rest fits." } else { "" };
            format!(
                "The log does not fit the rule: {count} of {rows} {hold} a result that the rule does not give.{rest}"
            )
        }
        Fit::Misfit => {
            format!("The log does not fit the rule: its {rows} differ by more than luck explains.")
        }
        _ if has_better => format!("The log does not fit the rule as it is read here ({rows})."),
        Fit::TooClose => format!(
            "Too close to call: the log is unusual for the rule, but luck may explain it ({rows})."
        ),
        Fit::Fits => {
            let each = if found.outputs.len() > 1 { " or more" } else { "" };
            format!("The log fits the rule: luck explains its {rows} ({}{each}).", p_value(least_p))
        }
    }
}

/// The test draws some thousands of logs, which can show no smaller one.
fn p_value(p_value: f64) -> String {
    match p_value {
        ..0.002 => "p < 0.002".into(),
        ..0.1 => format!("p = {p_value:.3}"),
        _ => format!("p = {p_value:.2}"),
    }
}

fn oddity(oddity: &Oddity) -> String {
    let results: Vec<String> = oddity.results.iter().map(|result| format!("`{result}`")).collect();
    let together = if results.len() > 1 { " together" } else { "" };
    let (row, results) = (oddity.row, some_names(&results, usize::MAX) + together);
    let at = if oddity.circumstances.is_empty() {
        String::new()
    } else {
        format!(" at {}", oddity.circumstances)
    };
    match &oddity.meant {
        Some(meant) => {
            format!("Row {row}: the rule cannot give {results}. Did you mean `{meant}`?")
        }
        None if oddity.is_impossible => format!("Row {row}: the rule cannot give {results}{at}."),
        None => format!(
            "Row {row}: the rule was never found to give {results}{at}, so that is impossible or very rare."
        ),
    }
}

/// People write a damage of 0 for a miss, where the rule records none.
fn conditional(found: &PlaytestAnswer) -> Option<String> {
    let results = || found.oddities.iter().flat_map(|oddity| &oddity.results);
    found.design.recorded().find_map(|output| {
        let (name, when) = (&output.name, output.when.as_ref()?);
        results().any(|result| *result == format!("{name}=0")).then(|| {
            format!("The rule records `{name}` only when `{when}`. In the other rows, leave it empty rather than 0.")
        })
    })
}

fn misfit(output: &OutputFit, grid: &Grid, voice: Voice) -> Option<String> {
    let Gap { value, circumstance, seen, expected } =
        output.largest_gap.as_ref().filter(|_| output.fit != Fit::Fits)?;
    let with = circumstance
        .as_ref()
        .map_or(String::new(), |it| format!(" with {}", voice.settings(grid, it)));
    let (name, seen, p_value) =
        (voice.name(grid, &output.name), counted(*seen, "time"), p_value(output.rest_p_value));
    Some(format!(
        "{name} is furthest off{with} in `{value}`, which came up {seen} where {expected:.1} were expected ({p_value})."
    ))
}

fn readings(Readings { better, rivals }: &Readings, grid: &Grid, voice: Voice) -> String {
    let listed = |changes: &[String]| {
        some_names(&Vec::from_iter(changes.iter().map(|it| voice.code(grid, it))), NAMED)
    };
    match (better.is_empty(), rivals.is_empty()) {
        (false, true) => format!("Another reading fits clearly better: {}.", listed(better)),
        (false, false) => format!(
            "Another reading fits clearly better: {}. The log cannot tell that from {}.",
            listed(better),
            listed(rivals)
        ),
        (true, true) => "No other reading fits better.".into(),
        (true, false) => format!(
            "No other reading fits clearly better, but the log cannot rule out {}.",
            listed(rivals)
        ),
    }
}

fn detectable(found: &PlaytestAnswer) -> String {
    let shifts = found.outputs.iter().filter_map(|output| {
        let (value, shift) = output.detectable.as_ref()?;
        let points = if *shift < 0.0095 {
            format!("{:.1}", (shift * 1e3).ceil() / 10.0)
        } else {
            format!("{:.0}", shift * 100.0)
        };
        Some(format!("`{}={value}` by {points}", output.name))
    });
    match &shifts.collect::<Vec<_>>()[..] {
        [] => "A log this short could not have shown even a large difference.".into(),
        shifts => format!(
            "Four times in five, a log of this size shows a misplay that raises the chance of {} percentage points. A smaller one can hide.",
            shifts.join(", or of ")
        ),
    }
}
