//! `oddsmith explain`.

use clap::Args;
use oddsmith_language::rule::Rule;
use oddsmith_model::{Effort, Result, words};
use oddsmith_present::{Block, Document, Listing};
use oddsmith_study::{Control, Explanation, Story};

use super::console;
use super::options::{Playing, one_cell};
use super::status::Status;
use crate::disk::Files;

/// Tell the story of one trial, die by die
#[derive(Args)]
#[command(
    after_help = "Example:\n  oddsmith explain dba/delay enemy_lh=2 --where 'delayed == \"rome\"'"
)]
pub struct Arguments {
    /// A rule file, or a built-in rule
    rule: String,
    /// One value for each parameter that is not to have its default
    #[arg(value_name = "NAME=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    playing: Playing,
    /// Find a trial in which this holds of the outputs
    #[arg(long = "where", value_name = "COND", allow_hyphen_values = true)]
    condition: Option<String>,
    /// How many trials --where may try
    #[arg(long, value_name = "N", default_value = "1M")]
    trials: String,
    /// The seed of the dice; another gives another trial
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Threads for --where, which change no result [default: all cores]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,
}

impl Arguments {
    pub fn run(&self) -> Result<Status> {
        let rule = Rule::load(&Files::default(), &self.rule)?;
        rule.remarks.iter().for_each(console::note);
        let mut sweep = one_cell(rule, &self.settings, "one trial")?;
        self.playing.apply(&mut sweep)?;
        let explanation = Explanation::of(&sweep, 0, self.seed)?;
        let most = Effort::of_trials(&self.trials.as_str().into())?.most_trials();
        let control = Control::new(self.threads, None)?;
        let number = match &self.condition {
            None => 0,
            Some(text) => {
                let Some(number) = explanation.search("--where", text, most, &control)? else {
                    console::note(format!(
                        "None of {} had {text}. It may be impossible, or need more `--trials`.",
                        words::counted(most, "trial")
                    ));
                    return Ok(Status::Done);
                };
                number
            }
        };
        let (Story { steps, outputs }, ending) = control.install(|| explanation.tell(number));
        if let Some(text) = &self.condition {
            let number = words::thousands(number + 1);
            console::note(match ending {
                Ok(()) => format!("Trial {number} is the first with {text}."),
                Err(_) => format!("Trial {number} goes wrong before any has {text}."),
            });
        }
        let filled = |mut table: Listing, rows: Vec<[String; 2]>| {
            rows.into_iter().for_each(|row| table.add(row));
            table
        };
        let parts = [
            Some(filled(Listing::default().right("line").left("what happened"), steps))
                .filter(|story| !story.is_empty()),
            Some(filled(Listing::default().left("output").left("value"), outputs))
                .filter(|_| ending.is_ok()),
        ];
        let tables = parts.into_iter().flatten().map(|table| vec![Block::Table(table)]);
        console::print_document(&Document::of_groups(tables))?;
        ending.map(|()| Status::Done)
    }
}
