//! The verdicts on an analysis's targets.

use oddsmith_model::studies::{Aim, CheckAnswer, JudgedTarget, Judgement, StudyResults, Verdict};
use oddsmith_model::words::{counted, thousands};
use oddsmith_model::{Design, Note};

use super::context::Context;
use super::plots::against_bounds;
use super::wording;
use crate::document::{Block, Document, Section};
use crate::voice::Voice;

/// So many offending cells of a target are named, and so many of its cells are charted.
const LISTED: usize = 10;

pub fn arrange(found: &CheckAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let mut section =
        Section { name: study.name.clone(), title: "Balance targets".into(), ..Section::default() };
    let mut notes = study.found.notes.clone();
    for target in found.targets.iter().map(|target| Ranked::new(target, voice)) {
        let (headline, details) =
            (format!("{}: {}", target.outcome(), target.claim), target.details());
        section.findings.push(format!("{headline}. Found: {}.", details.join("; ")));
        section.blocks.push(Block::Prose(format!("  {headline}")));
        section.blocks.extend(details.iter().map(|detail| Block::Prose(format!("      {detail}"))));
        // One cell that meets its target makes a dull chart, which is drawn only if it is the only target.
        if found.targets.len() == 1
            || !matches!(target.cells[..], [cell] if cell.verdict == Verdict::Met)
        {
            section.blocks.push(target.chart(study));
        }
        if let cells @ 1.. = target.design.grid.len() - target.cells.len() {
            notes.push(Note::TargetSkipped { cells, claim: target.claim });
        }
    }
    Document { sections: vec![section], method: None, notes }
}

/// One target with its cells, the worst first.
struct Ranked<'a> {
    design: &'a Design,
    voice: Voice,
    aim: Aim,
    claim: String,
    cells: Vec<&'a Judgement>,
}

impl<'a> Ranked<'a> {
    fn new(
        &JudgedTarget { ref title, ref design, aim, ref cells }: &'a JudgedTarget,
        voice: Voice,
    ) -> Self {
        let measure = &design.measures[0];
        let claim = format!("{} should be {}", voice.measure(measure), wording::aim(measure, aim));
        let claim = title.iter().fold(claim, |claim, title| format!("{title} ({claim})"));
        let mut cells: Vec<&Judgement> = cells.iter().collect();
        cells.sort_by(|a, b| b.verdict.cmp(&a.verdict).then(room(aim, a).total_cmp(&room(aim, b))));
        Self { design, voice, aim, claim, cells }
    }

    /// `MISSED in 2 of 351 cells`.
    fn outcome(&self) -> String {
        let worst = self.cells[0].verdict;
        let alike = self.cells.iter().filter(|cell| cell.verdict == worst).count();
        let verdict = match worst {
            Verdict::Met => "Met",
            Verdict::Missed => "MISSED",
            Verdict::NoValue => "No value to judge",
            _ => "Too close to call",
        };
        match self.cells.len() {
            1 => verdict.into(),
            all if alike == all => format!("{verdict} in all {}", counted(all, "cell")),
            all => format!("{verdict} in {} of {}", thousands(alike), counted(all, "cell")),
        }
    }

    /// The offending cells, or else the one that comes nearest to offending.
    fn details(&self) -> Vec<String> {
        let offending = self.cells.iter().take_while(|cell| cell.verdict != Verdict::Met).count();
        // A report's chart lists them, and each takes many words.
        let most = if self.voice == Voice::Spoken { 1 } else { LISTED };
        let listed = self.cells[..offending.clamp(1, most)].iter();
        let more = (offending > most).then(|| format!("and {} more", thousands(offending - most)));
        listed.map(|cell| self.describe(cell)).chain(more).collect()
    }

    fn describe(&self, cell: &Judgement) -> String {
        let measure = &self.design.measures[0];
        let value = wording::with_margin(measure, &cell.estimate);
        let value = if cell.estimate.best().is_some() { &value } else { "no value" };
        let remark = match (cell.verdict, -room(self.aim, cell)) {
            (Verdict::TooClose, _) => ", too close to call".into(),
            (Verdict::Met, _) if self.cells.len() > 1 => ", the nearest to a bound".into(),
            // The rounded value may look as if it were on the bound.
            (Verdict::Missed, by @ ..1e-3) => format!(", out by {by:.1e}"),
            _ => String::new(),
        };
        format!("{value} {}{remark}", self.voice.cell(&self.design.grid, cell.cell))
    }

    fn chart(&self, study: &StudyResults) -> Block<'static> {
        let (grid, measure) = (&self.design.grid, &self.design.measures[0]);
        let trials = self.cells.iter().map(|cell| u128::from(cell.trials)).sum();
        let shown = self.cells.iter().take(LISTED).map(|cell| (cell.cell, cell.estimate));
        let order = if shown.len() > 1 { "; the worst from the top" } else { "" };
        let subtitle = wording::with_held(&(self.outcome() + order), grid);
        let context = Context::of_part(study, self.design, self.claim.clone(), trials);
        context.chart(subtitle, against_bounds(measure, self.aim, grid, shown), None)
    }
}

/// How far inside its bounds a cell is; negative outside.
fn room(aim: Aim, cell: &Judgement) -> f64 {
    match (aim, cell.estimate.best()) {
        (Aim::Between(low, high), Some(value)) => (value - low).min(high - value),
        _ => 0.0,
    }
}
