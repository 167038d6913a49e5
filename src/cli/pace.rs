//! What to say about a run's progress, and when. It reads no clock.

use std::time::Duration;

/// The rate is measured over the last three windows, each a sixth of the run but at least this long.
const SHORTEST_WINDOW: Duration = Duration::from_secs(1);
/// The rate is steady if no window's is more than so many times another's.
const STEADY_WITHIN: f64 = 2.0;
/// A run with more than this left gets a warning.
const LONG: Duration = Duration::from_secs(20 * 60);
/// An estimate that has been told is corrected once it is off by so many times.
const WRONG_BY: f64 = 2.0;
const FIRST_LINE: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, Default)]
pub struct Sample {
    pub elapsed: Duration,
    pub done: u64,
    pub total: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// So much is left, which is very long.
    Warning(Duration),
    /// So much is left, which is far from what the last warning said.
    Correction(Duration),
    /// It is time to show, where there is no bar, that the run goes on.
    Routine,
}

pub struct Pace {
    /// In order of time.
    samples: Vec<Sample>,
    /// When the run would end, by the last warning or correction.
    told_end: Option<Duration>,
    next_line: Duration,
}

impl Pace {
    pub fn new() -> Self {
        Self { samples: vec![Sample::default()], told_end: None, next_line: FIRST_LINE }
    }

    pub fn observe(&mut self, now: Sample) -> Option<Remark> {
        self.samples.push(now);
        let remark = self.news(now.elapsed);
        if remark.is_none() && now.elapsed < self.next_line {
            return None;
        }
        self.next_line = now.elapsed + (now.elapsed / 2).clamp(FIRST_LINE, LONGEST_SILENCE);
        remark.or(Some(Remark::Routine))
    }

    fn news(&mut self, elapsed: Duration) -> Option<Remark> {
        let left = self.time_left()?;
        let end = elapsed.saturating_add(left);
        let remark = match self.told_end.map(|told| end.div_duration_f64(told)) {
            None if left > LONG => Remark::Warning(left),
            Some(ratio) if ratio.max(1.0 / ratio) > WRONG_BY => Remark::Correction(left),
            _ => return None,
        };
        self.told_end = Some(end);
        Some(remark)
    }

    /// A search that keeps adding to its work does not.
    pub fn knows_its_end(&self) -> bool {
        let now = self.samples[self.samples.len() - 1];
        let lately = now.elapsed.saturating_sub((now.elapsed / 6).max(SHORTEST_WINDOW));
        let then = self.samples[self.samples.partition_point(|it| it.elapsed <= lately) - 1];
        now.total.saturating_sub(then.total) <= now.total.saturating_sub(now.done) / 10
    }

    /// Only while the rate holds steady, and by the later half of the run: a start is often slow.
    pub fn time_left(&self) -> Option<Duration> {
        let now = *self.samples.last()?;
        let window = (now.elapsed / 6).max(SHORTEST_WINDOW);
        let back = |windows: u32| {
            let time = now.elapsed.checked_sub(window * windows)?;
            Some(self.samples[self.samples.partition_point(|sample| sample.elapsed <= time) - 1])
        };
        let marks = [back(3)?, back(2)?, back(1)?, now];
        let rates = [0, 1, 2].map(|at| rate(marks[at], marks[at + 1]));
        let is_steady = rates
            .iter()
            .all(|slow| *slow > 0.0 && rates.iter().all(|fast| *fast <= STEADY_WITHIN * slow));
        let seconds = now.total.saturating_sub(now.done) as f64 / rate(marks[0], now);
        (is_steady && self.knows_its_end())
            .then(|| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    }
}

fn rate(from: Sample, to: Sample) -> f64 {
    to.done.saturating_sub(from.done) as f64 / (to.elapsed - from.elapsed).as_secs_f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks ten times a second until all is done, and gives each remark with its whole second.
    fn remarks(seconds: u64, total: u64, done_by_tick: impl Fn(u64) -> u64) -> Vec<(u64, Remark)> {
        let mut pace = Pace::new();
        let ticks = (1..=seconds * 10).take_while(|tick| done_by_tick(*tick) < total);
        let observe = |tick| {
            let elapsed = Duration::from_millis(tick * 100);
            Some((tick / 10, pace.observe(Sample { elapsed, done: done_by_tick(tick), total })?))
        };
        ticks.filter_map(observe).collect()
    }

    #[test]
    fn a_steady_long_run_is_warned_of_once() {
        let said = remarks(600, 36_000, |tick| tick);
        assert_eq!(said[0], (3, Remark::Warning(Duration::from_secs(3597))));
        assert!(said[1..].iter().all(|(_, remark)| *remark == Remark::Routine));
    }

    #[test]
    fn a_slow_start_raises_no_alarm() {
        // By its first two seconds this would take 71 minutes. It takes 9.5 seconds.
        let done = |tick: u64| tick.min(20) + tick.saturating_sub(20) * 568;
        assert_eq!(remarks(60, 42_600, done), []);
    }

    #[test]
    fn a_warning_that_turns_out_wrong_is_corrected() {
        // 10 a second for 5 seconds, and then 1,000 a second: it ends at 105.
        let done = |tick: u64| tick.min(50) + tick.saturating_sub(50) * 100;
        let mut said = remarks(200, 100_050, done);
        said.retain(|(_, remark)| *remark != Remark::Routine);
        let [(3, Remark::Warning(_)), (at, Remark::Correction(left))] = said[..] else {
            panic!("{said:?}")
        };
        assert!(at <= 10 && (100..=125).contains(&(at + left.as_secs())), "{said:?}");
    }

    #[test]
    fn there_is_a_line_now_and_then_even_without_progress() {
        let said = remarks(300, 10, |_| 0);
        let times: Vec<u64> = said.iter().map(|(second, _)| *second).collect();
        assert_eq!(times, [10, 20, 30, 45, 67, 101, 152, 212, 272]);
        assert!(said.iter().all(|(_, remark)| *remark == Remark::Routine));
    }

    #[test]
    fn work_done_in_large_steps_gets_its_estimate_in_time() {
        // One of 1,000 cells every 5 seconds.
        let said = remarks(60, 1000, |tick| tick / 50);
        let warned = said.iter().find_map(|(_, remark)| match remark {
            Remark::Warning(left) => Some(left.as_secs()),
            _ => None,
        });
        assert!((2500..10_000).contains(&warned.unwrap()), "{said:?}");
    }

    #[test]
    fn a_total_that_keeps_growing_gives_no_estimate() {
        let mut pace = Pace::new();
        for second in 1..60 {
            pace.observe(Sample {
                elapsed: Duration::from_secs(second),
                done: second,
                total: 1 << second,
            });
            assert_eq!(pace.time_left(), None);
        }
    }
}
