//! Exchange rates: how far one parameter must move to do what another change does.

use oddsmith_model::Value;
use oddsmith_model::studies::{Difference, Worth, rounding};

/// The unit is followed for at most so many steps each way.
const MOST_STEPS: usize = 32;

/// The measure's change along the unit, as (change in the unit, change in the measure).
pub struct Curve {
    /// Upwards and downwards, each from (0, 0).
    arms: [Vec<(f64, f64)>; 2],
    /// The points that are clear of the noise, nearest first.
    clear: Vec<(f64, f64)>,
    pub has_jumps: bool,
}

impl Curve {
    /// Follows the unit from `start` until it has matched all `effects`. `step` goes on from a
    /// value, up or down, and gives the next with its difference from the start. With
    /// `spreads_jumps`, the values that change nothing are passed over.
    pub fn follow(
        start: &Value,
        effects: &[f64],
        spreads_jumps: bool,
        step: impl Fn(&Value, bool) -> Option<(Value, Difference)>,
    ) -> Self {
        let number = |value: &Value| value.as_number().map_or(0.0, |number| number.to_f64());
        let mut curve = Self {
            arms: [vec![(0.0, 0.0)], vec![(0.0, 0.0)]],
            clear: Vec::new(),
            has_jumps: false,
        };
        let mut ends = [Some(start.clone()), Some(start.clone())];
        for _ in 0..MOST_STEPS {
            for (arm, end) in ends.iter_mut().enumerate() {
                let Some((value, found)) = end.take().and_then(|end| step(&end, arm == 0)) else {
                    continue;
                };
                let Some(change) = found.difference.best() else { continue };
                let distance = number(&value) - number(start);
                *end = Some(value);
                if spreads_jumps && curve.arms[arm].last().is_some_and(|last| last.1 == change) {
                    curve.has_jumps = true;
                    continue;
                }
                curve.arms[arm].push((distance, change));
                if change != 0.0 && !found.is_within_noise() {
                    curve.clear.push((distance, change));
                }
            }
            if curve.moves() && effects.iter().all(|effect| curve.crossing(*effect).is_some()) {
                break;
            }
        }
        curve
    }

    /// Whether the unit has any effect that is not noise.
    pub fn moves(&self) -> bool {
        !self.clear.is_empty()
    }

    pub fn worth(&self, effect: f64) -> Option<Worth> {
        let matched = self.crossing(effect).map(|amount| Worth::new(amount, false));
        // The point that goes furthest the effect's way or, if none does, the nearest.
        let headway = |(_, change): &&(f64, f64)| (change * effect.signum()).max(0.0) as f32;
        let (distance, change) =
            self.clear.iter().min_by(|a, b| headway(b).total_cmp(&headway(a)))?;
        matched.or(Some(Worth::new(effect * distance / change, true)))
    }

    /// The nearest place at which the curve, straight between its points, reaches the effect.
    fn crossing(&self, effect: f64) -> Option<f64> {
        let is_met = |change: f64| (change - effect).abs() <= rounding(effect);
        let between = |pair: &[(f64, f64)]| {
            let [(near, low), (far, high)] = [pair[0], pair[1]];
            match (is_met(low), is_met(high)) {
                (true, _) => Some(near),
                (_, true) => Some(far),
                _ => ((low < effect) != (high < effect))
                    .then(|| near + (far - near) * (effect - low) / (high - low)),
            }
        };
        let crossings = self.arms.iter().filter_map(|arm| arm.windows(2).find_map(between));
        crossings.min_by(|a, b| a.abs().total_cmp(&b.abs()))
    }
}
