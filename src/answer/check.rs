//! The verdicts on an analysis's targets.

use super::columns::{estimate_columns, table_of, texts};
use super::plots::{against_bounds, chart_of};
use super::{Answer, basis, wording};
use crate::base::words::{counted, printable, thousands};
use crate::figure::Section;
use crate::study::{Aim, Check, Judgement, Verdict};
use crate::sweep::Options;
use crate::table::{Column, Table};

/// So many offending cells of a target are named, and so many of its cells are charted.
const LISTED: usize = 10;

/// `titles` has an entry for each target.
pub fn check(
    study: &Check,
    titles: &[Option<String>],
    found: &[Judgement],
    options: &Options,
    analysis: &str,
) -> Answer {
    let (mut findings, mut lines, mut charts, mut notes) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for cells in found.chunk_by(|a, b| a.target == b.target) {
        let target = &study.targets[cells[0].target];
        let (measure, aim) = (&target.sweep.measures[0], target.aim);
        let claim = format!("`{}` is {}", measure.name, wording::aim(measure, aim));
        let title = &titles[cells[0].target];
        let claim = title.iter().fold(claim, |claim, title| format!("{title} ({claim})"));
        let mut cells: Vec<&Judgement> = cells.iter().collect();
        cells.sort_by(|a, b| b.verdict.cmp(&a.verdict).then(room(aim, a).total_cmp(&room(aim, b))));
        let verdict = cells[0].verdict;
        let offending = cells.iter().take_while(|cell| cell.verdict != Verdict::Met).count();
        let described = |cell: &Judgement| {
            let value = cell
                .estimate
                .best()
                .map_or("no value".into(), |_| wording::with_margin(measure, &cell.estimate));
            let doubt = if cell.verdict == Verdict::TooClose { ", too close to call" } else { "" };
            format!("{value} at {}{doubt}", wording::cell_name(&cell.settings))
        };
        let extent =
            match (cells.len(), cells.iter().filter(|cell| cell.verdict == verdict).count()) {
                (1, _) => String::new(),
                (all, alike) if alike == all => format!(" in all {}", counted(all, "cell")),
                (all, alike) => format!(" in {} of {}", thousands(alike), counted(all, "cell")),
            };
        let mut details: Vec<String> =
            cells[..offending.clamp(1, LISTED)].iter().map(|cell| described(cell)).collect();
        if offending == 0 && cells.len() > 1 {
            details[0].insert_str(0, "nearest to a bound: ");
        }
        details.extend(
            (offending > LISTED).then(|| format!("and {} more", thousands(offending - LISTED))),
        );
        let headline = format!("{}{extent}", spelt(verdict)[1]);
        findings.push(format!("{headline}: {claim}. Found {}.", details.join("; ")));
        lines.push(format!("  {headline}: {claim}"));
        lines.extend(details.iter().map(|detail| format!("      {detail}")));

        let basis =
            basis(&target.sweep, options, cells.iter().map(|cell| u128::from(cell.trials)).sum());
        let shown: Vec<_> =
            cells.iter().take(LISTED).map(|cell| (&*cell.settings, cell.estimate)).collect();
        let subtitle = format!(
            "{headline}{}",
            if cells.len() > 1 { "; the worst cells, from the left" } else { "" }
        );
        charts.push(chart_of(
            title.as_ref().unwrap_or(&claim),
            subtitle,
            &basis,
            against_bounds(measure, aim, &shown),
        ));
        if let skipped @ 1.. = target.sweep.grid.len() - cells.len() {
            notes.push(format!(
                "Skipped {} that the rule does not allow: {claim}",
                counted(skipped, "cell")
            ));
        }
    }
    let table = check_table(&[(analysis, study, found)]);
    let text = lines.iter().map(|line| printable(line) + "\n").collect();
    let section = Section {
        name: "targets".into(),
        title: "Balance targets".into(),
        findings,
        table,
        charts,
    };
    Answer { sections: vec![section], text, notes }
}

/// How far inside its bounds a cell is; negative outside.
fn room(aim: Aim, cell: &Judgement) -> f64 {
    match (aim, cell.estimate.best()) {
        (Aim::Between(low, high), Some(value)) => (value - low).min(high - value),
        _ => 0.0,
    }
}

/// For scripts, and for people.
fn spelt(verdict: Verdict) -> [&'static str; 2] {
    match verdict {
        Verdict::Met => ["met", "Met"],
        Verdict::TooClose => ["too_close", "Too close to call"],
        Verdict::NoValue => ["no_value", "No value to judge"],
        Verdict::Missed => ["missed", "MISSED"],
    }
}

/// A row for each cell of each target of each analysis.
pub fn check_table(analyses: &[(&str, &Check, &[Judgement])]) -> Table {
    let rows = || {
        analyses.iter().flat_map(|(name, study, found)| {
            found.iter().map(move |cell| (*name, &study.targets[cell.target], cell))
        })
    };
    let bound = |end: usize| {
        Column::floats(rows().map(|(_, target, _)| match target.aim {
            Aim::Between(low, high) => Some([low, high][end]).filter(|bound| bound.is_finite()),
            _ => None,
        }))
    };
    let mut columns = vec![
        ("analysis", texts(rows().map(|(name, ..)| name))),
        ("target", Column::Whole(rows().map(|(.., cell)| Some(cell.target as i64 + 1)).collect())),
        ("cell", texts(rows().map(|(.., cell)| &cell.settings))),
        ("measure", texts(rows().map(|(_, target, _)| &target.sweep.measures[0].name))),
    ];
    columns.extend(estimate_columns(rows().map(|(.., cell)| cell.estimate)));
    columns.extend([("at_least", bound(0)), ("at_most", bound(1))]);
    columns.push(("verdict", texts(rows().map(|(.., cell)| spelt(cell.verdict)[0]))));
    table_of(columns)
}
