//! `oddsmith bench`: how fast the kernel rolls on this machine.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;

use super::options::Format;
use super::{Status, console};
use crate::base::{Error, Result, words};
use crate::chart::{Axis, AxisValues, Chart, Lines, Measure, Panel, Plot, Point, Series, Unit};
use crate::kernel::InstructionSet;
use crate::rule::{Origin, Rule, builtin};
use crate::store::{self, Bundle, Folder};
use crate::sweep::{Effort, Speed, Sweep, measure_speeds};
use crate::table::{Column, Table};
use crate::terminal::TextTable;
use crate::terminal::numbers::roughly;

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
    /// How to write the table
    #[arg(long, value_name = "F", value_enum, default_value_t)]
    format: Format,
    /// Write the table and a chart into this folder, instead of printing
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        self.format.check_printable(self.out.as_deref())?;
        let effort = self.trials.as_deref().map(Effort::parse_trials).transpose()?;
        let rules: Vec<Arc<Rule>> = match &self.rule {
            Some(name) => vec![Rule::load(name)?],
            None => builtin::rules()
                .iter()
                .map(|(name, _)| Rule::load_from(&Origin::BuiltIn, name))
                .collect::<Result<_>>()?,
        };
        let folder = self.out.as_deref().map(Folder::prepare).transpose()?;
        if self.rule.is_none() {
            console::note(format!(
                "Measuring {}; name one to measure it alone.",
                words::counted(rules.len(), "rule")
            ));
        }
        let mut speeds = Vec::new();
        for rule in rules {
            let sweep = self
                .settings
                .iter()
                .try_fold(Sweep::new(rule), |sweep, setting| sweep.vary(setting))?;
            if sweep.grid.len() > 1 {
                return Err(Error::input("a benchmark takes one value of each parameter")
                    .help("write `name=3`"));
            }
            let measured = measure_speeds(&sweep, effort, self.threads)?;
            speeds.extend(
                measured
                    .into_iter()
                    .filter(|speed| speed.dice_per_trial > 0.0 || self.rule.is_some()),
            );
        }
        match (folder, self.format.for_file()) {
            (None, None) => console::print(&text(&speeds))?,
            (None, Some(format)) => console::print_with(|out| table(&speeds).write(format, out))?,
            (Some(folder), _) => {
                let mut bundle = Bundle::default();
                bundle.add_table("bench", &table(&speeds), &self.format.for_folder())?;
                bundle.add_charts(&[("bench".into(), chart(&speeds))]);
                folder.replace(bundle, store::bare_manifest(TITLE, &console::this_command()))?;
                console::note(format!("Wrote {}", folder.path().display()));
            }
        }
        Ok(Status::Done)
    }
}

const TITLE: &str = "The dice kernel on this machine";

fn text(speeds: &[Speed]) -> String {
    let mut table = TextTable::default()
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
    table.to_string()
}

fn table(speeds: &[Speed]) -> Table {
    let text = |of: fn(&Speed) -> String| {
        Column::Text(speeds.iter().map(|speed| Some(of(speed).into())).collect())
    };
    let whole = |of: fn(&Speed) -> u64| {
        Column::Whole(speeds.iter().map(|speed| Some(of(speed) as i64)).collect())
    };
    let float = |of: fn(&Speed) -> f64| Column::floats(speeds.iter().map(of).map(Some));
    let columns = [
        ("rule", text(|speed| speed.rule.clone())),
        ("instruction_set", text(|speed| speed.set.to_string())),
        ("threads", whole(|speed| speed.threads as u64)),
        ("trials", whole(|speed| speed.trials)),
        ("seconds", float(|speed| speed.seconds)),
        ("trials_per_second", float(Speed::trials_per_second)),
        ("dice_per_second", float(Speed::dice_per_second)),
    ];
    Table { columns: columns.map(|(name, column)| (name.to_owned(), column)).into() }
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
        Series {
            name: set.to_string(),
            values: own
                .map(|speed| {
                    Some(Point {
                        estimate: speed.dice_per_second() / 1e9,
                        interval: None,
                        exact: None,
                    })
                })
                .collect(),
        }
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
        measure: Measure { name: "Billion dice a second".into(), unit: Unit::Number },
        legend_title: "Instruction set".into(),
        panels: distinct(speeds.iter().map(|speed| speed.threads)).into_iter().map(panel).collect(),
    });
    let footer =
        vec!["The best of three runs. Only the dice that a trial uses are counted.".into()];
    Chart { title: TITLE.into(), subtitle: String::new(), footer, plot }
}
