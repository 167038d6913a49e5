//! Best play in Pig to 100, against a value iteration written by hand for that one game.

use std::time::Instant;

use oddsmith::study::PolicyRequest;
use oddsmith::{Control, Files, Literal, Method, Part, Request, execute};

const GOAL: usize = 100;
const RUNS: usize = 3;

/// The first player's chance, by sweeping all states until no value moves by 1e-12. The game is
/// symmetric, so `wins[own][other][pot]` serves both players.
fn by_hand() -> f64 {
    let mut wins = vec![[[0.0_f64; GOAL]; GOAL]; GOAL];
    loop {
        let mut moved = 0.0_f64;
        for own in (0..GOAL).rev() {
            for other in (0..GOAL).rev() {
                for pot in (0..GOAL - own).rev() {
                    let kept = |die| {
                        if own + pot + die >= GOAL { 1.0 } else { wins[own][other][pot + die] }
                    };
                    let roll = (1.0 - wins[other][own][0] + (2..=6).map(kept).sum::<f64>()) / 6.0;
                    let best = roll.max(1.0 - wins[other][own + pot][0]);
                    moved = moved.max((best - wins[own][other][pot]).abs());
                    wins[own][other][pot] = best;
                }
            }
        }
        if moved < 1e-12 {
            return wins[0][0][0];
        }
    }
}

/// A comment keeps each run from being answered out of memory.
fn request(run: usize, trials: u64) -> Request {
    let text = format!("{}# Run {run}\n", include_str!("rules/pig.rule"));
    let mut request = Request::new("pig.rule").file("pig.rule", &text);
    (request.trials, request.method) =
        (Some(Literal::Whole(trials as i64)), Some(Method::Simulate));
    request
}

fn fastest(mut work: impl FnMut(usize)) -> f64 {
    let timed = |run| {
        let start = Instant::now();
        work(run);
        start.elapsed().as_secs_f64()
    };
    (0..RUNS).map(timed).fold(f64::INFINITY, f64::min)
}

fn main() -> oddsmith::Result<()> {
    let (control, files) = (Control::new(Some(1), None)?, Files::without_disk());
    let run =
        |request: Request| _ = execute(&request, &files, &control).expect("Pig can be solved");
    let hand = fastest(|_| assert!((by_hand() - 0.530_592_7).abs() < 1e-7));
    println!("By hand: {hand:.2} s");
    let solved = fastest(|number| run(request(number, 1)));
    println!("Solved, with its tables: {solved:.2} s, {:.1} times as long", solved / hand);
    let followed = fastest(|_| run(request(RUNS - 1, 1_000_000)));
    println!("A million games that follow the tables: {followed:.2} s");
    let listed = fastest(|number| {
        let mut request = request(number, 1_000_000);
        (request.only, request.policy) = (Some(Part::Studies), vec![PolicyRequest::default()]);
        run(request);
    });
    println!("`policy`, with its listing and its check: {listed:.2} s");
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status
        .lines()
        .filter_map(|line| line.strip_prefix("VmHWM:"))
        .for_each(|it| println!("Peak memory: {}", it.trim()));
    Ok(())
}
