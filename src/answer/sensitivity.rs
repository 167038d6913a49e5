//! A sensitivity study.

use super::columns::{difference_columns, table_of, texts};
use super::plots::{bar, chart_of, one_panel, quantity};
use super::{Answer, Heading, basis, sobol, wording};
use crate::chart::{self, Chart, Plot, Swing, SwingEnd};
use crate::figure::Section;
use crate::rule::Measure;
use crate::study::{Effect, Influence, Sensitivity, Widest, Worth};
use crate::sweep::Options;
use crate::table::Column;
use crate::terminal::TextTable;

/// Parameters are shown apart from what the game's text leaves open.
const GROUPS: [(bool, &str); 2] = [(true, "parameter"), (false, "reading or assumption")];
/// So many exchange rates are put into sentences.
const QUOTED_RATES: usize = 6;

struct Study<'a> {
    found: &'a Influence,
    measure: &'a Measure,
    unit: Option<&'a str>,
    basis: Vec<String>,
}

pub fn sensitivity(
    asked: &Sensitivity,
    found: &Influence,
    options: &Options,
    heading: &Heading,
) -> Answer {
    let (sweep, measure) = (&asked.sweep, &asked.sweep.measures[0]);
    let unit = asked.unit.map(|unit| sweep.rule().params[unit].name());
    let study = Study { found, measure, unit, basis: basis(sweep, options, found.trials) };
    let title = heading.title.clone().unwrap_or_else(|| format!("What moves {}", measure.name));
    let settings = sweep.grid.settings(found.cell);
    let baseline = format!("At {}", wording::cell_name(&settings));
    let mut findings = vec![format!(
        "{baseline}, `{}` is {}.",
        measure.name,
        wording::with_margin(measure, &found.baseline)
    )];
    let (mut texts, mut charts) = (Vec::new(), Vec::new());
    for (is_param, group) in GROUPS {
        let effects: Vec<&Effect> =
            found.effects.iter().filter(|effect| (effect.kind == "param") == is_param).collect();
        if !effects.is_empty() {
            texts.push(study.steps_text(group, &effects));
            findings.extend(study.findings(group, &effects));
            charts.extend(study.tornado(
                &title,
                format!("{baseline}, one {group} at a time"),
                &effects,
            ));
        }
    }
    if let Some((effect, Widest { settings, found })) = study.widest().first() {
        let (step, change) = (step(effect), wording::change_phrase(measure, found));
        findings.push(format!(
            "Over the sweep, the ruling that matters most is {step}: {change} at {settings}."
        ));
        texts.push(study.widest_text());
        charts.push(study.widest_chart(&title));
    }
    findings.extend(study.rates());
    let table = table_of(study.steps_columns());
    let mut sections =
        vec![Section { name: heading.name.clone(), title: title.clone(), findings, table, charts }];
    if !found.indices.is_empty() {
        texts.push(sobol::text(&found.indices));
        let name = format!("{}-sobol", heading.name);
        sections.push(sobol::section(&found.indices, name, &title, &study.basis));
    }
    Answer { sections, text: texts.join("\n"), notes: [study.basis, found.notes.clone()].concat() }
}

fn step(effect: &Effect) -> String {
    format!("`{}` {} → {}", effect.parameter, effect.from, effect.to)
}

fn amount(worth: Worth) -> String {
    let decimals = if worth.amount != 0.0 && worth.amount.abs() < 0.95 {
        (1.0 - worth.amount.abs().log10().floor()) as usize
    } else {
        1
    };
    format!("{}{:.decimals$}", if worth.extrapolated { "≈" } else { "" }, worth.amount)
}

impl Study<'_> {
    fn steps_text(&self, group: &str, effects: &[&Effect]) -> String {
        let text = TextTable::default()
            .left(group)
            .left("step")
            .right(&self.measure.name)
            .right("difference");
        let mut text =
            text.left("").right(&format!("in {}", self.unit.unwrap_or_default())).left("");
        for effect in effects {
            let [change, margin] = wording::change(self.measure, &effect.found);
            text.add([
                effect.parameter.clone(),
                format!("{} → {}", effect.from, effect.to),
                wording::value(self.measure, &effect.found.after),
                change,
                margin,
                effect.worth.filter(|worth| worth.amount != 0.0).map(amount).unwrap_or_default(),
                wording::remark(&effect.found),
            ]);
        }
        text.to_string()
    }

    fn steps_columns(&self) -> Vec<(&'static str, Column)> {
        let effects = || self.found.effects.iter();
        let mut columns = vec![
            ("kind", texts(effects().map(|effect| effect.kind))),
            ("parameter", texts(effects().map(|effect| &effect.parameter))),
            ("from", texts(effects().map(|effect| &effect.from))),
            ("to", texts(effects().map(|effect| &effect.to))),
        ];
        columns.extend(difference_columns(effects().map(|effect| &effect.found)));
        let extrapolated =
            effects().map(|effect| effect.worth.is_some_and(|worth| worth.extrapolated));
        columns.push(("worth", Column::floats(effects().map(|effect| Some(effect.worth?.amount)))));
        columns.push(("extrapolated", Column::Truth(extrapolated.collect())));
        let widest = || effects().map(|effect| effect.widest.as_ref());
        columns.push((
            "widest",
            Column::floats(widest().map(|widest| widest?.found.difference.value)),
        ));
        columns.push((
            "widest_at",
            Column::Text(widest().map(|widest| Some(widest?.settings.as_str().into())).collect()),
        ));
        columns
    }

    fn findings(&self, group: &str, effects: &[&Effect]) -> Vec<String> {
        let clear = effects.iter().filter(|effect| wording::is_clear(&effect.found));
        let Some(largest) = clear.min_by(|a, b| b.found.size().total_cmp(&a.found.size())) else {
            let is_noisy = effects.iter().any(|effect| effect.found.is_within_noise());
            return vec![format!(
                "No {group} moves it there{}.",
                if is_noisy { " beyond the noise" } else { "" }
            )];
        };
        let change = wording::change_phrase(self.measure, &largest.found);
        vec![format!("The {group} that moves it most is {}, by {change}.", step(largest))]
    }

    fn rates(&self) -> Vec<String> {
        let Some(unit) = self.unit else { return Vec::new() };
        let effects = self
            .found
            .effects
            .iter()
            .filter(|effect| effect.kind == "param" && effect.parameter != unit);
        let rates = effects.filter_map(|effect| {
            let worth = effect.worth.filter(|worth| worth.amount != 0.0)?;
            let what =
                if effect.to == "true" { format!("`{}`", effect.parameter) } else { step(effect) };
            Some(format!("{what} is worth {} `{unit}`.", amount(worth)))
        });
        let mut rates: Vec<String> = rates.take(QUOTED_RATES).collect();
        if self
            .found
            .effects
            .iter()
            .any(|effect| effect.worth.is_some_and(|worth| worth.extrapolated))
        {
            rates.push(format!("≈: beyond the reach of `{unit}`, so only a rough price."));
        }
        rates
    }

    fn tornado(&self, title: &str, subtitle: String, effects: &[&Effect]) -> Option<Chart> {
        let end = |effect: &&Effect| {
            Some(SwingEnd { caption: effect.to.clone(), value: effect.found.after.best()? })
        };
        let (mut rows, mut idle) = (Vec::new(), Vec::new());
        for own in effects.chunk_by(|a, b| a.parameter == b.parameter) {
            let label = format!("{} ({})", own[0].parameter, own[0].from);
            if !own.iter().any(|effect| wording::is_clear(&effect.found)) {
                idle.push(own[0].parameter.as_str());
            } else if own[0].rises.is_some() {
                let low = own.first().filter(|effect| effect.rises == Some(false)).and_then(end);
                let high = own.last().filter(|effect| effect.rises == Some(true)).and_then(end);
                rows.push(Swing { label, low, high });
            } else {
                rows.extend(own.iter().map(|effect| Swing {
                    label: label.clone(),
                    low: None,
                    high: end(effect),
                }));
            }
        }
        let mut footer = self.basis.clone();
        footer.extend(
            (!idle.is_empty()).then(|| format!("No clear effect here: {}", idle.join(", "))),
        );
        let baseline = self.found.baseline.best().filter(|_| !rows.is_empty())?;
        let panels = one_panel(chart::Swings { baseline, rows });
        Some(chart_of(
            title,
            subtitle,
            &footer,
            Plot::Tornado(chart::Tornado { measure: quantity(self.measure), panels }),
        ))
    }

    /// Each reading and assumption in the cell where it does most, the largest first.
    fn widest(&self) -> Vec<(&Effect, &Widest)> {
        let all =
            self.found.effects.iter().filter_map(|effect| Some((effect, effect.widest.as_ref()?)));
        let mut clear: Vec<_> =
            all.filter(|(_, widest)| wording::is_clear(&widest.found)).collect();
        clear.sort_by(|a, b| b.1.found.size().total_cmp(&a.1.found.size()));
        clear
    }

    fn widest_text(&self) -> String {
        let text = TextTable::default().left("widest over the sweep").left("step");
        let mut text = text.right("difference").left("").left("at");
        for (effect, Widest { settings, found }) in self.widest() {
            let [change, margin] = wording::change(self.measure, found);
            let step = format!("{} → {}", effect.from, effect.to);
            text.add([effect.parameter.clone(), step, change, margin, settings.clone()]);
        }
        text.to_string()
    }

    fn widest_chart(&self, title: &str) -> Chart {
        let bars = self
            .widest()
            .into_iter()
            .map(|(effect, widest)| bar(step(effect).replace('`', ""), &widest.found));
        let name = format!("Change in {}", self.measure.name);
        let measure = chart::Measure { name, ..quantity(self.measure) };
        let plot =
            Plot::Difference(chart::Difference { measure, panels: one_panel(bars.collect()) });
        let subtitle = "Each reading or assumption, in the swept cell where it does most";
        chart_of(title, subtitle.into(), &self.basis, plot)
    }
}
