//! A sensitivity study.

use oddsmith_chart::{Plot, Swing, SwingEnd, Tornado};
use oddsmith_model::studies::{SensitivityAnswer, StepEffect, StudyResults, Widest, Worth};
use oddsmith_model::{Grid, MeasureInfo, Role, Value};

use super::context::Context;
use super::plots::{change_in, differences, quantity};
use super::{sobol, wording};
use crate::captions;
use crate::document::{Block, Document, Listing};
use crate::voice::{Voice, capitalised, some_names};

/// Parameters are shown apart from what the game's text leaves open.
const GROUPS: [(bool, &str); 2] = [(true, "parameter"), (false, "reading or assumption")];
/// So many exchange rates are put into sentences.
const QUOTED_RATES: usize = 6;

struct Arranger<'a> {
    found: &'a SensitivityAnswer,
    measure: &'a MeasureInfo,
    grid: &'a Grid,
    voice: Voice,
    context: Context,
}

pub fn arrange(found: &SensitivityAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let measure = &found.design.measures[0];
    let (grid, name) = (&found.design.grid, voice.measure(measure));
    let context =
        Context::new(study, &found.design, format!("What moves {}", name.replace('`', "")));
    let arranger = Arranger { found, measure, grid, voice, context };
    let baseline = capitalised(&voice.baseline(grid, found.cell));
    let value = wording::with_margin(measure, &found.baseline);
    let (mut findings, mut blocks) = (vec![format!("{baseline}, {name} is {value}.")], Vec::new());
    for (is_param, group) in GROUPS {
        let in_group = |effect: &&StepEffect| (effect.role == Role::Param) == is_param;
        let effects: Vec<_> = found.effects.iter().filter(in_group).collect();
        if !effects.is_empty() {
            blocks.extend([Block::Gap, arranger.steps_table(group, &effects)]);
            blocks.extend(arranger.tornado(
                captions::without_backticks(&format!("{baseline}, changing one {group} at a time")),
                &effects,
            ));
            findings.push(arranger.finding(group, &effects));
        }
    }
    let widest = widest(&found.effects);
    if let Some((effect, Widest { settings, found, .. })) = widest.first() {
        let (step, change) =
            (arranger.step(effect), voice.amount(wording::change_phrase(measure, found)));
        let (at, settings) = (voice.at(), voice.settings(grid, settings));
        findings.push(format!(
            "Over the sweep, the ruling that matters most is {step}: {change} {at} {settings}."
        ));
        blocks.extend(arranger.widest_blocks(&widest));
    }
    findings.extend(arranger.rates());
    let shares = (!found.indices.is_empty())
        .then(|| sobol::section(&found.indices, arranger.context.clone(), grid, voice));
    let mut document =
        arranger.context.document(study, findings, blocks.into_iter().skip(1).collect());
    document.sections.extend(shares);
    document
}

/// Each reading and assumption in the cell where it does most, the largest first.
fn widest(effects: &[StepEffect]) -> Vec<(&StepEffect, &Widest)> {
    let all = effects.iter().filter_map(|effect| Some((effect, effect.widest.as_ref()?)));
    let mut clear: Vec<_> = all.filter(|(_, widest)| wording::is_clear(&widest.found)).collect();
    clear.sort_by(|a, b| b.1.found.size().total_cmp(&a.1.found.size()));
    clear
}

/// What a step is worth, unless that is nothing.
fn amount(effect: &StepEffect) -> Option<String> {
    let Worth { amount, extrapolated, .. } = effect.worth.filter(|worth| worth.amount != 0.0)?;
    let decimals =
        if amount.abs() < 0.95 { (1.0 - amount.abs().log10().floor()) as usize } else { 1 };
    Some(format!("{}{amount:.decimals$}", if extrapolated { "≈" } else { "" }))
}

impl Arranger<'_> {
    /// The values before and after.
    fn ends(&self, effect: &StepEffect) -> [String; 2] {
        [&effect.from, &effect.to]
            .map(|value| self.voice.value(self.grid, &effect.parameter, value))
    }

    fn step(&self, effect: &StepEffect) -> String {
        let (name, [from, to]) = (self.voice.name(self.grid, &effect.parameter), self.ends(effect));
        match self.voice {
            Voice::Typed => format!("{name} {from} → {to}"),
            Voice::Spoken => format!("{name} going from {from} to {to}"),
        }
    }

    fn title(&self, parameter: &str) -> String {
        captions::title_of(&self.grid.rule, parameter)
    }

    fn step_label(&self, effect: &StepEffect) -> String {
        format!("{} ({})", self.title(&effect.parameter), self.ends(effect).join(" → "))
    }

    fn steps_table(&self, group: &str, effects: &[&StepEffect]) -> Block<'static> {
        let in_unit = format!("in {}", self.found.unit.as_deref().unwrap_or_default());
        let table = Listing::default().of_names(group).left("step").measure(&self.measure.name);
        let mut table = table.right("difference").left("").right(&in_unit).left("");
        for effect in effects {
            let [after, _] = wording::value(self.measure, &effect.found.after);
            let [change, margin] = wording::change(self.measure, &effect.found);
            table.add([
                effect.parameter.clone(),
                self.ends(effect).join(" → "),
                after,
                change,
                margin,
                amount(effect).unwrap_or_default(),
                wording::remark(&effect.found),
            ]);
        }
        Block::Table(table)
    }

    fn finding(&self, group: &str, effects: &[&StepEffect]) -> String {
        let clear = effects.iter().filter(|effect| wording::is_clear(&effect.found));
        let Some(largest) = clear.min_by(|a, b| b.found.size().total_cmp(&a.found.size())) else {
            let is_noisy = effects.iter().any(|effect| effect.found.is_within_noise());
            let is_unknown = effects.iter().any(|effect| effect.found.difference.best().is_none());
            let doubt = match (is_unknown, is_noisy) {
                (true, _) => ", of those that give it a value",
                (false, true) => " beyond the noise",
                (false, false) => "",
            };
            return format!("No {group} moves it there{doubt}.");
        };
        let change = self.voice.amount(wording::change_phrase(self.measure, &largest.found));
        let is_level = |other: &&&StepEffect| {
            other.parameter != largest.parameter
                && other.found.size() >= largest.found.size() * (1.0 - 1e-9)
        };
        let mut level: Vec<String> = effects
            .iter()
            .filter(is_level)
            .map(|it| self.voice.name(self.grid, &it.parameter))
            .collect();
        level.dedup();
        let level = if level.is_empty() {
            String::new()
        } else {
            format!(" It is matched by {}.", some_names(&level, 3))
        };
        format!("The {group} that moves it most is {}, by {change}.{level}", self.step(largest))
    }

    fn rates(&self) -> Vec<String> {
        let Some(unit) = &self.found.unit else { return Vec::new() };
        let effects = || self.found.effects.iter();
        let priced =
            effects().filter(|effect| effect.role == Role::Param && effect.parameter != *unit);
        let unit = self.voice.name(self.grid, unit);
        let of = if self.voice == Voice::Spoken { "of " } else { "" };
        let rates = priced.filter_map(|effect| {
            let what = if effect.to == Value::Truth(true) {
                self.voice.name(self.grid, &effect.parameter)
            } else {
                self.step(effect)
            };
            Some(format!("{what} is worth {} {of}{unit}.", amount(effect)?))
        });
        let mut rates: Vec<String> = rates.take(QUOTED_RATES).collect();
        if effects().any(|effect| effect.worth.is_some_and(|worth| worth.extrapolated)) {
            rates.push(format!("≈: beyond the reach of {unit}, so only a rough price."));
        }
        rates
    }

    fn tornado(&self, subtitle: String, effects: &[&StepEffect]) -> Option<Block<'static>> {
        let end = |effect: &&StepEffect, caption: String| {
            effect.found.after.best().map(|_| SwingEnd { caption, value: effect.found.after })
        };
        let numbered = |effect: &&StepEffect| end(effect, self.ends(effect)[1].clone());
        let (mut rows, mut idle) = (Vec::new(), Vec::new());
        for own in effects.chunk_by(|a, b| a.parameter == b.parameter) {
            if !own.iter().any(|effect| wording::is_clear(&effect.found)) {
                idle.push(self.title(&own[0].parameter));
            } else if own[0].to.as_number().is_some() {
                let label =
                    format!("{} (now {})", self.title(&own[0].parameter), self.ends(own[0])[0]);
                let low = own.first().filter(|effect| effect.to < effect.from).and_then(numbered);
                let high = own.last().filter(|effect| effect.to > effect.from).and_then(numbered);
                rows.push(Swing { label, low, high });
            } else {
                let swing = |it: &&StepEffect| Swing {
                    label: self.step_label(it),
                    low: None,
                    high: end(it, String::new()),
                };
                rows.extend(own.iter().map(swing));
            }
        }
        let remark =
            (!idle.is_empty()).then(|| format!("No clear effect here: {}", captions::joined(idle)));
        let baseline = self.found.baseline.best().filter(|_| !rows.is_empty())?;
        let plot = Plot::Tornado(Tornado { measure: quantity(self.measure), baseline, rows });
        Some(self.context.chart(subtitle, plot, remark))
    }

    fn widest_blocks(&self, widest: &[(&StepEffect, &Widest)]) -> [Block<'static>; 3] {
        let table = Listing::default().of_names("widest over the sweep").left("step");
        let (mut table, mut bars) = (table.right("difference").left("").left("at"), Vec::new());
        for (effect, Widest { settings, found, .. }) in widest {
            let [change, margin] = wording::change(self.measure, found);
            let (step, settings) =
                (self.ends(effect).join(" → "), self.voice.settings(self.grid, settings));
            bars.push((self.step_label(effect), found));
            table.add([effect.parameter.clone(), step, change, margin, settings]);
        }
        let plot = differences(change_in(self.measure), bars.into_iter());
        let subtitle = "Each reading or assumption, in the swept cell where it does most";
        [Block::Gap, Block::Table(table), self.context.chart(subtitle.into(), plot, None)]
    }
}
