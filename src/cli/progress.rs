//! Shows how a long run goes: by a bar on a terminal, and by a line now and then elsewhere.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use oddsmith_model::{Response, Result, words};
use oddsmith_study::{Control, Job};

use super::console;
use super::pace::{Pace, Remark, Sample};

const TICK: Duration = Duration::from_millis(100);
/// Shorter runs show no bar.
const QUIET: Duration = Duration::from_millis(400);

#[derive(Default)]
struct Latest {
    done: AtomicU64,
    total: AtomicU64,
}

/// The response, and the seconds that it took.
pub fn run_showing(label: &str, job: &Job, control: &Control) -> Result<(Response, f64)> {
    let progress = Arc::new(Latest::default());
    let latest = progress.clone();
    let control = control.observed_by(move |progress| {
        latest.done.store(progress.done, Relaxed);
        latest.total.store(progress.total, Relaxed);
    });
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // Without a thread to spare the work is still done, only without a bar.
        _ = std::thread::Builder::new()
            .spawn_scoped(scope, move || watch(label, &progress, &finished));
        let started = Instant::now();
        let result = job.run(&control).map(|response| (response, started.elapsed().as_secs_f64()));
        drop(running);
        result
    })
}

fn watch(label: &str, progress: &Latest, finished: &mpsc::Receiver<()>) {
    let (started, mut bar, mut pace) = (Instant::now(), None, Pace::new());
    let is_terminal = std::io::stderr().is_terminal();
    while finished.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
        let (done, total) = (progress.done.load(Relaxed), progress.total.load(Relaxed));
        let now = Sample { elapsed: started.elapsed(), done, total };
        let remark = pace.observe(now).filter(|remark| !is_terminal || *remark != Remark::Routine);
        let left = pace.time_left();
        if let Some(remark) = remark {
            bar.take().iter().for_each(ProgressBar::finish_and_clear);
            console::note(match remark {
                Remark::Routine if !pace.knows_its_end() => {
                    format!("{label}: still searching after {}", HumanDuration(now.elapsed))
                }
                _ => line(label, remark, now, left),
            });
        }
        if is_terminal && now.elapsed >= QUIET {
            let bar = bar.get_or_insert_with(|| new_bar(label));
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
            bar.set_message(
                left.map_or(String::new(), |left| format!("{} left", HumanDuration(left))),
            );
        }
    }
    bar.iter().for_each(ProgressBar::finish_and_clear);
}

fn line(label: &str, remark: Remark, now: Sample, left: Option<Duration>) -> String {
    match remark {
        Remark::Warning(left) => format!(
            "This will take about {}. Ctrl-C stops it; fewer cells or `--trials` shorten it.",
            HumanDuration(left)
        ),
        Remark::Correction(left) => {
            format!("The pace has changed: about {} left.", HumanDuration(left))
        }
        Remark::Routine => format!(
            "{label}: {}% after {}{}",
            u128::from(now.done.min(now.total)) * 100 / u128::from(now.total.max(1)),
            HumanDuration(now.elapsed),
            left.map_or(String::new(), |left| format!(", about {} left", HumanDuration(left)))
        ),
    }
}

fn new_bar(label: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {bar:40} {percent:>3}% {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::no_length().with_style(style).with_prefix(words::printable(label))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_routine_line_gives_the_time_left_only_if_it_is_known() {
        let now = Sample { elapsed: Duration::from_secs(20), done: 1, total: 10 };
        assert_eq!(line("duel", Remark::Routine, now, None), "duel: 10% after 20 seconds");
        assert_eq!(
            line("duel", Remark::Routine, now, Some(Duration::from_secs(180))),
            "duel: 10% after 20 seconds, about 3 minutes left"
        );
    }
}
