//! Whether one output's results fit the rule: a Monte Carlo test, exact for logs of any size.
//!
//! Honest logs are drawn with the very circumstances of the real one. Each log gets several
//! statistics, as misplays differ: Pearson's and a trend, over all rows and within the values of
//! each logged parameter, and how surprising its rows are. It is ranked by the most extreme of them.

use oddsmith_model::Result;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::run::Run;

/// The honest logs that are drawn for each 1 in the number of outputs, and if the result is close.
const FIRST_LOGS: usize = 400;
const MORE_LOGS: usize = 9_999;
const CLOSE: f64 = 0.15;
/// A long log gets no more rows drawn than this for a second look.
const MOST_ROWS: usize = 100_000_000;
const LOGS_FOR_POWER: u64 = 100;
const POWER: f64 = 0.8;

/// What honest logs look like.
pub struct Null {
    pub bins: usize,
    /// For each circumstance, each bin's chance.
    pub chances: Vec<Vec<f64>>,
    /// Each row's circumstance.
    pub rows: Vec<usize>,
    /// For each way to part the rows, each circumstance's part. The first has them all in one.
    pub partitions: Vec<Vec<usize>>,
}

pub struct Tested {
    pub p_value: f64,
    /// The bin, and what must be added to its chance for most logs to show it.
    pub detectable: Option<(usize, f64)>,
}

/// A bin within one part of the rows.
pub struct Count {
    pub partition: usize,
    pub part: usize,
    pub bin: usize,
    pub seen: u64,
    pub expected: f64,
}

pub struct Test<'a> {
    null: &'a Null,
    cumulative: Vec<Vec<f64>>,
    /// By partition, and then by part and bin.
    expected: Vec<Vec<f64>>,
    /// Each bin's place in the order, from 0 to 1.
    places: Vec<f64>,
    /// By partition and part: the variance of the sum of the rows' places.
    variances: Vec<Vec<f64>>,
    surprises: Vec<Vec<f64>>,
    usual_surprise: f64,
}

impl<'a> Test<'a> {
    pub fn new(null: &'a Null) -> Self {
        let parts = |partition: &Vec<usize>| partition.iter().max().map_or(0, |last| last + 1);
        let mut expected: Vec<_> =
            null.partitions.iter().map(|it| vec![0.0; parts(it) * null.bins]).collect();
        for (partition, expected) in null.partitions.iter().zip(&mut expected) {
            for &row in &null.rows {
                let own = &mut expected[partition[row] * null.bins..];
                own.iter_mut().zip(&null.chances[row]).for_each(|(sum, chance)| *sum += chance);
            }
        }
        let middles = running_sums(&expected[0]).into_iter().zip(&expected[0]);
        let places: Vec<f64> =
            middles.map(|(sum, own)| (sum - own / 2.0) / null.rows.len() as f64).collect();
        let squares: Vec<f64> = places.iter().map(|place| place * place).collect();
        let mut variances: Vec<_> =
            null.partitions.iter().map(|it| vec![1e-9; parts(it)]).collect();
        for (partition, variances) in null.partitions.iter().zip(&mut variances) {
            for &row in &null.rows {
                let chances = &null.chances[row];
                variances[partition[row]] +=
                    (dot(chances, &squares) - dot(chances, &places).powi(2)).max(0.0);
            }
        }
        let surprise = |chances: &Vec<f64>| chances.iter().map(|it| -it.max(1e-9).ln()).collect();
        let surprises: Vec<Vec<f64>> = null.chances.iter().map(surprise).collect();
        let usual_surprise =
            null.rows.iter().map(|row| dot(&null.chances[*row], &surprises[*row])).sum();
        let cumulative = null.chances.iter().map(|chances| running_sums(chances)).collect();
        Self { null, cumulative, expected, places, variances, surprises, usual_surprise }
    }

    /// `log` has each row's bin. `level` is the p-value up to which it would be called a misfit.
    pub fn run(&self, log: &[usize], level: f64, run: Run<'_>) -> Result<Tested> {
        let (own, seed) = (self.statistics(log), run.settings.seed);
        let reference = |logs: usize| {
            let drawn =
                |number| Ok(self.statistics(&self.drawn(seed.wrapping_add(number as u64), None)));
            Ok(Reference::of([run.map(logs, drawn)?, vec![own.clone()]].concat()))
        };
        let first = (FIRST_LOGS as f64 * 0.025 / level) as usize * 2 - 1;
        let mut honest = reference(first)?;
        // Stopping at a large p-value raises no alarm that going on would not.
        let more = MORE_LOGS.min(MOST_ROWS / log.len());
        if honest.p_value(&own) < CLOSE && more > first {
            honest = reference(more)?;
        }
        Ok(Tested {
            p_value: honest.p_value(&own),
            detectable: self.detectable(&honest, level, run)?,
        })
    }

    /// An honest log, but for a share of its rows that give one bin wherever they can.
    fn drawn(&self, seed: u64, bias: Option<(usize, f64)>) -> Vec<usize> {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut uniform = || (dice.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
        let bin = |row: &usize| match bias {
            Some((bin, share)) if uniform() < share && self.null.chances[*row][bin] > 0.0 => bin,
            _ => {
                let (sums, drawn) = (&self.cumulative[*row], uniform());
                let drawn = drawn * sums[sums.len() - 1];
                sums.iter().filter(|sum| **sum <= drawn).count().min(sums.len() - 1)
            }
        };
        self.null.rows.iter().map(bin).collect()
    }

    fn counts(&self, partition: usize, log: &[usize]) -> Vec<f64> {
        let (parts, mut counts) =
            (&self.null.partitions[partition], vec![0.0; self.expected[partition].len()]);
        for (row, bin) in self.null.rows.iter().zip(log) {
            counts[parts[*row] * self.null.bins + bin] += 1.0;
        }
        counts
    }

    /// Those over all rows come first.
    fn statistics(&self, log: &[usize]) -> Vec<f64> {
        let rows = self.null.rows.iter().zip(log);
        let surprise: f64 = rows.map(|(row, bin)| self.surprises[*row][*bin]).sum();
        // Rounded, so that logs which are alike but for their order are a tie.
        let mut statistics = vec![((surprise - self.usual_surprise).abs() * 1e6).round()];
        for (partition, expected) in self.expected.iter().enumerate() {
            let counts = self.counts(partition, log);
            let gaps: Vec<f64> =
                counts.iter().zip(expected).map(|(seen, due)| seen - due).collect();
            // The half keeps one very rare value from deciding alone, which is surprise's job.
            let pearson = gaps.iter().zip(expected).map(|(gap, due)| gap * gap / (due + 0.5)).sum();
            let parts = gaps.chunks(self.null.bins).zip(&self.variances[partition]);
            let trend =
                parts.map(|(gaps, variance)| dot(gaps, &self.places).powi(2) / variance).sum();
            statistics.extend([pearson, trend].map(|it: f64| (it * 1e6).round()));
        }
        statistics
    }

    /// By bisection, for the bin whose chance is nearest to a half.
    fn detectable(
        &self,
        honest: &Reference,
        level: f64,
        run: Run<'_>,
    ) -> Result<Option<(usize, f64)>> {
        let rows = self.null.rows.len() as f64;
        let distance = |bin: &usize| (self.expected[0][*bin] / rows - 0.5).abs() as f32;
        let bin =
            (0..self.null.bins).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
        let is_found = |share: f64| -> Result<bool> {
            let seed = |number: usize| (!run.settings.seed).wrapping_add(number as u64);
            let biased = |number| self.statistics(&self.drawn(seed(number), Some((bin, share))));
            let found =
                run.map(LOGS_FOR_POWER as usize, |it| Ok(honest.p_value(&biased(it)) <= level))?;
            Ok(found.into_iter().filter(|found| *found).count() as f64
                >= POWER * LOGS_FOR_POWER as f64)
        };
        let (mut hidden, mut shown) = (0.01 / rows.sqrt(), 1.0_f64);
        if !is_found(shown)? {
            return Ok(None);
        }
        while shown > 1.1 * hidden {
            let middle = (hidden * shown).sqrt();
            *(if is_found(middle)? { &mut shown } else { &mut hidden }) = middle;
        }
        let chances = self.null.rows.iter().map(|row| self.null.chances[*row][bin]);
        let room: f64 = chances.filter(|chance| *chance > 0.0).map(|chance| 1.0 - chance).sum();
        Ok(Some((bin, shown * room / rows)))
    }

    /// In standard deviations. Within a part, a gap must be clearer than any over all rows to be named.
    pub fn largest_gap(&self, log: &[usize]) -> Option<Count> {
        let (null, mut largest) = (self.null, None::<(f32, Count)>);
        for (partition, parts) in null.partitions.iter().enumerate() {
            // A start of 2 keeps a few rare results from looking like the trouble.
            let mut variances = vec![2.0; self.expected[partition].len()];
            for &row in &null.rows {
                let own = variances[parts[row] * null.bins..].iter_mut().zip(&null.chances[row]);
                own.for_each(|(variance, chance)| *variance += chance * (1.0 - chance));
            }
            for (at, seen) in self.counts(partition, log).into_iter().enumerate() {
                let (part, bin, expected) =
                    (at / null.bins, at % null.bins, self.expected[partition][at]);
                let handicap = if partition > 0 { 3.0 } else { 0.0 };
                let size = ((seen - expected).powi(2) / variances[at] - handicap) as f32;
                if largest.as_ref().is_none_or(|(known, _)| size > *known) {
                    largest =
                        Some((size, Count { partition, part, bin, seen: seen as u64, expected }));
                }
            }
        }
        largest.map(|(_, count)| count)
    }
}

/// Logs to rank one among.
struct Reference {
    /// Each statistic's values, rising.
    sorted: Vec<Vec<f64>>,
    extremes: Vec<usize>,
}

impl Reference {
    fn of(logs: Vec<Vec<f64>>) -> Self {
        let sorted = |statistic: usize| {
            let mut values: Vec<f64> = logs.iter().map(|log| log[statistic]).collect();
            values.sort_by(f64::total_cmp);
            values
        };
        let mut reference =
            Self { sorted: (0..logs[0].len()).map(sorted).collect(), extremes: Vec::new() };
        reference.extremes = logs.iter().map(|log| reference.extreme(log)).collect();
        reference.extremes.sort_unstable();
        reference
    }

    /// The fewest logs that reach it in any one statistic. Those within parts share one weight.
    fn extreme(&self, statistics: &[f64]) -> usize {
        let partitions = (statistics.len() - 3) / 2;
        let rank = |(position, (own, sorted)): (usize, (&f64, &Vec<f64>))| {
            let reaching = (sorted.len() - sorted.partition_point(|other| other < own)).max(1);
            if position < 3 { reaching } else { reaching * partitions }
        };
        statistics.iter().zip(&self.sorted).enumerate().map(rank).min().unwrap_or(0)
    }

    fn p_value(&self, statistics: &[f64]) -> f64 {
        let own = self.extreme(statistics);
        self.extremes.partition_point(|other| *other <= own).max(1) as f64
            / self.extremes.len() as f64
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn running_sums(values: &[f64]) -> Vec<f64> {
    let add = |sum: &mut f64, value: &f64| {
        *sum += value;
        Some(*sum)
    };
    values.iter().scan(0.0, add).collect()
}
