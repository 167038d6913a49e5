//! Chernoff's bound on a count: a share that far from its chance has the chance `exp(-trials * limit)`.

/// The furthest chance, towards 0 or 1, that may have given this share.
pub fn furthest_chance(share: f64, towards: f64, limit: f64) -> f64 {
    chernoff(share, towards, limit, |chance| (share, chance))
}

/// The furthest share that this chance may give.
pub fn furthest_share(chance: f64, towards: f64, limit: f64) -> f64 {
    chernoff(chance, towards, limit, |share| (share, chance))
}

/// Bisects towards 0 or 1 for the number at which the Kullback-Leibler divergence is `limit`.
/// `pair` makes of it the share that is seen and the true chance.
fn chernoff(start: f64, towards: f64, limit: f64, pair: impl Fn(f64) -> (f64, f64)) -> f64 {
    let part = |seen: f64, chance: f64| if seen > 0.0 { seen * (seen / chance).ln() } else { 0.0 };
    let (mut inside, mut outside) = (start, towards);
    for _ in 0..100 {
        let middle = (inside + outside) / 2.0;
        let (share, chance) = pair(middle);
        let divergence = part(share, chance) + part(1.0 - share, 1.0 - chance);
        *(if divergence < limit { &mut inside } else { &mut outside }) = middle;
    }
    outside
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With no hit in n trials, the bound solves (1 - p)^n = risk.
    #[test]
    fn the_bound_on_what_was_never_seen_is_the_exact_one() {
        let (trials, risk) = (1_000.0, 1e-6_f64);
        let exact = 1.0 - risk.powf(1.0 / trials);
        assert!((furthest_chance(0.0, 1.0, -risk.ln() / trials) - exact).abs() < 1e-12);
        assert_eq!(furthest_chance(0.0, 0.0, -risk.ln() / trials), 0.0);
    }
}
