//! `oddsmith bench`: how fast the kernel rolls on this machine.

mod speed;

use clap::Args;
use oddsmith_chart::{Axis, AxisValues, Chart, Lines, Panel, Plot, Quantity, Series};
use oddsmith_engine::kernel::InstructionSet;
use oddsmith_language::rule::Rule;
use oddsmith_model::{Column, Effort, Estimate, Result, Table, Unit, words};
use oddsmith_present::numbers::roughly;
use oddsmith_present::{Block, Document, Listing};
use oddsmith_study::Control;

use super::console;
use super::options::{Destination, one_cell};
use super::rules::built_in_rules;
use super::status::Status;
use crate::disk::Files;
use crate::store::{self, Bundle};
use speed::{Speed, measure_speeds};

/// Measure trials and dice a second on this machine, by instruction set and thread count
#[derive(Args)]
#[command(after_help = "Example:\n  oddsmith bench eia/morale checks=24")]
pub struct Arguments {
    /// A rule file or a built-in rule [default: every built-in rule that rolls dice]
    rule: Option<String>,
    /// One value for each parameter that is not to have its default
    #[arg(value_name = "NAME=VALUE")]
    settings: Vec<String>,
    /// Trials in each measurement [default: as many as take about 40 ms]
    #[arg(long, value_name = "N")]
    trials: Option<String>,
    /// The most threads to try [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
    #[command(flatten)]
    destination: Destination,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let effort =
            self.trials.as_deref().map(|trials| Effort::of_trials(&trials.into())).transpose()?;
        let rules = match &self.rule {
            Some(name) => vec![Rule::load(&Files::default(), name)?],
            None => built_in_rules()?,
        };
        let (names, format) = ([NAME.to_owned()], self.destination.format);
        let folder = self
            .destination
            .folder(NAME, |formats| Bundle::names_for(&names, formats, &[], &names))?;
        if self.rule.is_none() {
            console::note(format!(
                "Measuring {}; name one to measure it alone.",
                words::counted(rules.len(), "rule")
            ));
        }
        let mut speeds = Vec::new();
        for rule in rules {
            rule.remarks.iter().for_each(console::note);
            let sweep = one_cell(rule, &self.settings, "a benchmark")?;
            speeds.extend(measure_speeds(&sweep, effort, self.threads)?);
        }
        speeds.retain(|speed| speed.dice_per_trial > 0.0 || self.rule.is_some());
        match (folder, format.for_file()) {
            (None, None) => console::print_document(&listing(&speeds))?,
            (None, Some(format)) => {
                console::print_with(|out| (format.write)(&table(&speeds).into(), out))?
            }
            (Some(folder), _) => {
                let mut bundle = Bundle::default();
                bundle.add_tables(&[(NAME.into(), table(&speeds).into())], &format.for_folder());
                bundle.add_charts(&[(NAME, &chart(&speeds))], &Control::new(self.threads, None)?);
                let manifest = store::bare_manifest(TITLE, &console::this_command());
                folder.replace(bundle, manifest)?.iter().for_each(console::note);
                console::note(format!("Wrote {}", folder.path().display()));
            }
        }
        Ok(Status::Done)
    }
}

/// Of its kind of results, its table and its chart.
const NAME: &str = "bench";
const TITLE: &str = "The dice kernel on this machine";

fn listing(speeds: &[Speed]) -> Document<'static> {
    let mut table = Listing::default()
        .left("rule")
        .left("instruction set")
        .right("threads")
        .right("trials a second")
        .right("dice a second");
    for speed in speeds {
        table.add([
            speed.rule.clone(),
            speed.set.to_string(),
            speed.threads.to_string(),
            roughly(speed.trials_per_second()),
            roughly(speed.dice_per_second()),
        ]);
    }
    Document::of(vec![Block::Table(table)])
}

fn table(speeds: &[Speed]) -> Table {
    let text = |of: fn(&Speed) -> String| Column::texts(speeds.iter().map(of));
    let whole = |of: fn(&Speed) -> u64| Column::wholes(speeds.iter().map(of).map(Some));
    let float = |of: fn(&Speed) -> f64| Column::floats(speeds.iter().map(of).map(Some));
    Table::new(vec![
        ("rule", text(|speed| speed.rule.clone())),
        ("instruction_set", text(|speed| speed.set.to_string())),
        ("threads", whole(|speed| speed.threads as u64)),
        ("trials", whole(|speed| speed.trials)),
        ("seconds", float(|speed| speed.seconds)),
        ("trials_per_second", float(Speed::trials_per_second)),
        ("dice_per_second", float(Speed::dice_per_second)),
    ])
}

fn chart(speeds: &[Speed]) -> Chart {
    fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
        items.fold(Vec::new(), |mut distinct, item| {
            distinct.extend(Some(item).filter(|item| !distinct.contains(item)));
            distinct
        })
    }
    let series = |threads: usize, set: InstructionSet| {
        let own = speeds.iter().filter(|speed| (speed.threads, speed.set) == (threads, set));
        let values =
            own.map(|speed| Some(Estimate::simulated(Some(speed.dice_per_second() / 1e9), None)));
        Series { name: set.to_string(), values: values.collect() }
    };
    let panel = |threads| Panel {
        title: words::counted(threads, "thread"),
        data: distinct(speeds.iter().map(|speed| speed.set))
            .into_iter()
            .map(|set| series(threads, set))
            .collect(),
    };
    let plot = Plot::Lines(Lines {
        x: Axis {
            name: String::new(),
            values: AxisValues::Categories(distinct(speeds.iter().map(|speed| speed.rule.clone()))),
        },
        measure: Quantity { name: "Billion dice a second".into(), unit: Unit::Number },
        legend_title: "Instruction set".into(),
        panels: distinct(speeds.iter().map(|speed| speed.threads)).into_iter().map(panel).collect(),
    });
    let footer =
        vec!["The best of three runs. Only the dice that a trial uses are counted.".into()];
    Chart { title: TITLE.into(), subtitle: String::new(), footer, basis: Vec::new(), plot }
}
