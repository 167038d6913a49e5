//! Times the kernel on one cell.

use std::time::Instant;

use oddsmith_engine::kernel::{CHUNK, InstructionSet};
use oddsmith_language::trace::{Chance, SeededDice, Trial};
use oddsmith_model::{Effort, Result, RunSettings};
use oddsmith_study::{Control, Run, Sweep};

const SECONDS_PER_RUN: f64 = 0.04;
/// The best of these counts, since whatever else the machine does only slows a run.
const RUNS: usize = 3;
/// Trials of the interpreter from which the dice per trial are estimated, unless they roll more than so many.
const COUNTED_TRIALS: u64 = 2_000;
const COUNTED_DICE: u64 = 1_000_000;

pub struct Speed {
    pub rule: String,
    pub set: InstructionSet,
    pub threads: usize,
    pub trials: u64,
    pub seconds: f64,
    /// Those that a trial uses. The kernel also rolls the dice of the branches not taken.
    pub dice_per_trial: f64,
}

impl Speed {
    pub fn trials_per_second(&self) -> f64 {
        self.trials as f64 / self.seconds
    }

    pub fn dice_per_second(&self) -> f64 {
        self.trials_per_second() * self.dice_per_trial
    }
}

/// On each instruction set that is allowed, with 1, 2, 4... threads up to the most.
pub fn measure_speeds(
    sweep: &Sweep,
    effort: Option<Effort>,
    most_threads: Option<usize>,
) -> Result<Vec<Speed>> {
    let time = |control: &Control, trials| {
        let settings = RunSettings { effort: Effort::Trials(trials), ..RunSettings::default() };
        let started = Instant::now();
        Run::start(settings, control, |run| sweep.run(run)).map(|_| started.elapsed().as_secs_f64())
    };
    let widest = Control::new(most_threads, None)?;
    let (most_threads, best) = (widest.threads(), widest.instruction_set());
    // This also finds what is wrong with the cell before the interpreter does.
    time(&widest, CHUNK)?;
    let dice_per_trial = dice_per_trial(sweep)?;
    let sets = InstructionSet::available();
    let mut speeds = Vec::new();
    for &set in sets.split_inclusive(|set| *set == best).next().unwrap_or_default() {
        for threads in (0..)
            .map(|power| 1 << power)
            .take_while(|threads| *threads < most_threads)
            .chain([most_threads])
        {
            let control = Control::new(Some(threads), Some(set))?;
            let mut trials = effort.map_or(CHUNK * threads as u64, Effort::most_trials);
            let mut seconds = time(&control, trials)?;
            while effort.is_none() && seconds < SECONDS_PER_RUN / 2.0 {
                trials *= ((SECONDS_PER_RUN / seconds) as u64).clamp(2, 16);
                seconds = time(&control, trials)?;
            }
            for _ in 1..RUNS {
                seconds = seconds.min(time(&control, trials)?);
            }
            speeds.push(Speed {
                rule: sweep.rule.name().to_owned(),
                set,
                threads,
                trials,
                seconds,
                dice_per_trial,
            });
        }
    }
    Ok(speeds)
}

struct Counting(SeededDice, u64);

impl Chance for Counting {
    fn face(&mut self, sides: u64) -> u64 {
        self.1 += 1;
        self.0.face(sides)
    }
}

fn dice_per_trial(sweep: &Sweep) -> Result<f64> {
    let (cell, mut dice, mut trials) =
        (sweep.grid.values(0)?, Counting(SeededDice::new(1, 0), 0), 0);
    let rule = sweep.played(&cell)?;
    while trials < COUNTED_TRIALS && dice.1 < COUNTED_DICE {
        Trial::new(&rule, &cell, &mut dice).run()?;
        trials += 1;
    }
    Ok(dice.1 as f64 / trials as f64)
}
