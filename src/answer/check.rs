//! The verdicts on an analysis's targets.

use super::columns::{estimate_columns, table_of, texts};
use super::plots::{against_bounds, chart_of};
use super::{Answer, basis, wording};
use crate::base::words::{counted, printable, thousands};
use crate::chart::Chart;
use crate::figure::Section;
use crate::study::{Aim, Check, Judgement, Verdict};
use crate::sweep::{Options, Sweep};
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
    let judged = found.chunk_by(|a, b| a.target == b.target).map(|cells| {
        let (target, title) = (&study.targets[cells[0].target], &titles[cells[0].target]);
        Judged::new(&target.sweep, target.aim, title.as_deref(), cells)
    });
    let judged: Vec<Judged<'_>> = judged.collect();
    let (mut findings, mut text, mut notes) = (Vec::new(), String::new(), Vec::new());
    for target in &judged {
        let (headline, details) =
            (format!("{}: {}", target.outcome(), target.claim), target.details());
        findings.push(format!("{headline}. Found: {}.", details.join("; ")));
        text += &format!("  {}\n", printable(&headline));
        text.extend(details.iter().map(|detail| format!("      {}\n", printable(detail))));
        if let skipped @ 1.. = target.sweep.grid.len() - target.cells.len() {
            let cells = counted(skipped, "cell");
            notes.push(format!("Skipped {cells} that the rule does not allow: {}", target.claim));
        }
    }
    // One cell that meets its target makes a dull chart, which is drawn only if it is the only target.
    let is_dull =
        |target: &Judged<'_>| matches!(target.cells[..], [cell] if cell.verdict == Verdict::Met);
    let charted = judged.iter().filter(|target| !is_dull(target) || judged.len() == 1);
    let section = Section {
        name: "targets".into(),
        title: "Balance targets".into(),
        findings,
        table: check_table(&[(analysis, study, found)]),
        charts: charted.map(|target| target.chart(options)).collect(),
    };
    Answer { sections: vec![section], text, notes }
}

/// One target with its cells, the worst first.
struct Judged<'a> {
    sweep: &'a Sweep,
    aim: Aim,
    claim: String,
    cells: Vec<&'a Judgement>,
}

impl<'a> Judged<'a> {
    fn new(sweep: &'a Sweep, aim: Aim, title: Option<&str>, cells: &'a [Judgement]) -> Self {
        let measure = &sweep.measures[0];
        let claim = format!("`{}` should be {}", measure.name, wording::aim(measure, aim));
        let claim = title.iter().fold(claim, |claim, title| format!("{title} ({claim})"));
        let mut cells: Vec<&Judgement> = cells.iter().collect();
        cells.sort_by(|a, b| b.verdict.cmp(&a.verdict).then(room(aim, a).total_cmp(&room(aim, b))));
        Self { sweep, aim, claim, cells }
    }

    /// `MISSED in 2 of 351 cells`.
    fn outcome(&self) -> String {
        let worst = self.cells[0].verdict;
        let alike = self.cells.iter().filter(|cell| cell.verdict == worst).count();
        let [_, verdict] = spelt(worst);
        match self.cells.len() {
            1 => verdict.into(),
            all if alike == all => format!("{verdict} in all {}", counted(all, "cell")),
            all => format!("{verdict} in {} of {}", thousands(alike), counted(all, "cell")),
        }
    }

    /// The offending cells, or else the one that comes nearest to offending.
    fn details(&self) -> Vec<String> {
        let offending = self.cells.iter().take_while(|cell| cell.verdict != Verdict::Met).count();
        let listed = self.cells[..offending.clamp(1, LISTED)].iter();
        let more =
            (offending > LISTED).then(|| format!("and {} more", thousands(offending - LISTED)));
        listed.map(|cell| self.describe(cell)).chain(more).collect()
    }

    fn describe(&self, cell: &Judgement) -> String {
        let measure = &self.sweep.measures[0];
        let value = wording::with_margin(measure, &cell.estimate);
        let value = if cell.estimate.best().is_some() { &value } else { "no value" };
        let remark = match (cell.verdict, -room(self.aim, cell)) {
            (Verdict::TooClose, _) => ", too close to call".into(),
            (Verdict::Met, _) if self.cells.len() > 1 => ", the nearest to a bound".into(),
            // The rounded value may look as if it were on the bound.
            (Verdict::Missed, by @ ..1e-3) => format!(", out by {by:.1e}"),
            _ => String::new(),
        };
        format!("{value} at {}{remark}", wording::cell_name(&cell.settings))
    }

    fn chart(&self, options: &Options) -> Chart {
        let (grid, measure) = (&self.sweep.grid, &self.sweep.measures[0]);
        let trials = self.cells.iter().map(|cell| u128::from(cell.trials)).sum();
        let shown: Vec<_> =
            self.cells.iter().take(LISTED).map(|cell| (cell.cell, cell.estimate)).collect();
        let order = if shown.len() > 1 { "; the worst from the top" } else { "" };
        let subtitle = wording::with_held(&self.outcome(), grid) + order;
        let plot = against_bounds(measure, self.aim, grid, &shown);
        chart_of(&self.claim, subtitle, &basis(self.sweep, options, trials), plot)
    }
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
