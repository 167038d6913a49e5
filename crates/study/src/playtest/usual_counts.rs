//! The counts that honest logs give, where each row has a chance of its own: the Poisson binomial.

use oddsmith_model::estimate::Z;

/// From this variance on, the normal curve is right to within one.
const NORMAL_VARIANCE: f64 = 200.0;
const TAIL: f64 = 0.025;

/// Under the first and over the second lie at most 2.5% each.
pub fn usual_counts(chances: impl Iterator<Item = f64> + Clone) -> (u64, u64) {
    let mean: f64 = chances.clone().sum();
    let variance: f64 = chances.clone().map(|chance| chance * (1.0 - chance)).sum();
    if variance > NORMAL_VARIANCE {
        let reach = Z * variance.sqrt();
        return ((mean - reach).round() as u64, (mean + reach).round() as u64);
    }
    // The chance of each count from `lowest` on.
    let (mut lowest, mut counts) = (0, vec![1.0]);
    for chance in chances {
        counts.push(0.0);
        for count in (1..counts.len()).rev() {
            counts[count] = counts[count] * (1.0 - chance) + counts[count - 1] * chance;
        }
        counts[0] *= 1.0 - chance;
        counts.pop_if(|last| *last < 1e-12);
        if counts[0] < 1e-12 {
            lowest += 1;
            counts.remove(0);
        }
    }
    let in_tail = |counts: &mut dyn Iterator<Item = &f64>| {
        let mut sum = 0.0;
        let within = counts.take_while(|chance| {
            sum += **chance;
            sum <= TAIL
        });
        within.count() as u64
    };
    let highest = lowest + counts.len() as u64 - 1;
    (lowest + in_tail(&mut counts.iter()), highest - in_tail(&mut counts.iter().rev()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The critical values of the sign test at 5%: 5 of 20, 39 of 100, and 468 of 1,000.
    #[test]
    fn fair_coins_give_the_counts_of_the_sign_test() {
        for (coins, usual) in [(20, (6, 14)), (100, (40, 60)), (1_000, (469, 531))] {
            assert_eq!(usual_counts(std::iter::repeat_n(0.5, coins)), usual);
        }
        assert_eq!(usual_counts([1.0, 0.0, 1.0].into_iter()), (2, 2));
    }
}
