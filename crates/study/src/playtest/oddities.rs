//! The rows whose results the rule cannot give, or was never seen to.

use oddsmith_model::studies::Oddity;
use oddsmith_model::{Kind, Value, words};

use super::odds::Odds;
use super::played::{Game, Played};

/// A value that was never met is named if all such values together are rarer than this.
const RARE: f64 = 1e-3;
/// It counts against the log if an honest one would hold any with no more than this chance.
const FALSE_ODDITIES: f64 = 0.005;
/// Results that never came up together are named if, by their own chances, so many trials should have.
const OVERDUE_TRIALS: f64 = 1_000.0;

pub struct Oddities {
    pub all: Vec<Oddity>,
    /// For each output: its results that are not counted, each by its game.
    pub set_aside: Vec<Vec<usize>>,
    /// For each output, how likely an honest log is to hold what was set aside.
    pub p_values: Vec<f64>,
}

pub fn find(played: &Played<'_>, odds: &[Odds]) -> Oddities {
    let count = played.log.outputs.len();
    let exposure = |game: &Game| {
        let own = odds[game.circumstance].outputs.iter().zip(&game.results);
        own.filter(|(it, result)| result.is_some() && it.unmet < RARE)
            .map(|(it, _)| it.unmet)
            .sum::<f64>()
    };
    let by_chance: f64 = played.games.iter().map(exposure).sum();
    let mut found = Oddities {
        all: Vec::new(),
        set_aside: vec![Vec::new(); count],
        p_values: vec![1.0; count],
    };
    for (position, game) in played.games.iter().enumerate() {
        let (odds, known) = (&odds[game.circumstance], found.all.len());
        for (at, value) in
            game.results.iter().enumerate().filter_map(|(at, it)| Some((at, it.as_ref()?)))
        {
            let (own, labels) = (&odds.outputs[at], labels_of(played, at));
            let is_foreign = matches!(value, Value::Label(label) if !labels.contains(&&**label));
            let is_impossible = own.logged[value].is_impossible || is_foreign;
            if is_impossible || (own.logged[value].value == 0.0 && own.unmet < RARE) {
                let is_damning = is_impossible || by_chance <= FALSE_ODDITIES;
                let meant = words::nearest(&value.to_string(), &labels)
                    .filter(|_| is_foreign)
                    .map(str::to_owned)
                    .or_else(|| highest_first(value));
                found.all.push(Oddity {
                    is_impossible,
                    is_damning,
                    meant,
                    ..oddity(played, game, &[(at, value.clone())])
                });
                found.set_aside[at].push(position);
                let p_value = if is_impossible {
                    0.0
                } else if is_damning {
                    by_chance
                } else {
                    1.0
                };
                found.p_values[at] = found.p_values[at].min(p_value);
            }
        }
        let apart: f64 =
            game.all.iter().map(|(at, value)| odds.outputs[*at].logged[value].value).product();
        let are_unconditional = game.all == game.unconditional;
        if let Some(together) = odds.patterns.get(&game.all).filter(|_| found.all.len() == known)
            && (together.is_impossible
                || (together.value == 0.0
                    && are_unconditional
                    && apart > OVERDUE_TRIALS * together.grain.max(1e-9)))
        {
            let (is_impossible, is_damning) = (together.is_impossible, together.is_impossible);
            found.all.push(Oddity { is_impossible, is_damning, ..oddity(played, game, &game.all) });
        }
    }
    // A tally's row stands for many.
    found.all.sort_by(|a, b| (a.row, &a.results).cmp(&(b.row, &b.results)));
    found.all.dedup_by(|a, b| (a.row, &a.results) == (b.row, &b.results));
    found
}

/// The same list as `sorted` would give it, if that is another.
fn highest_first(value: &Value) -> Option<String> {
    let Value::Outcome { items } = value else { return None };
    let mut sorted = items.to_vec();
    sorted.sort_by(|a, b| b.cmp(a));
    let is_other = sorted[..] != items[..] && sorted.iter().all(|item| item.as_number().is_some());
    is_other.then(|| Value::Outcome { items: sorted.into() }.to_string())
}

fn labels_of<'a>(played: &Played<'a>, position: usize) -> Vec<&'a str> {
    match &played.sweep.rule.outputs[played.log.outputs[position]].kind {
        Kind::Label(labels) => labels.iter().map(|label| &**label).collect(),
        _ => Vec::new(),
    }
}

fn oddity(played: &Played<'_>, game: &Game, results: &[(usize, Value)]) -> Oddity {
    let spelt = |(at, value): &(usize, Value)| {
        let name = played.sweep.rule.outputs[played.log.outputs[*at]].name.text();
        format!("{name}={}", words::shortened(&value.to_string()))
    };
    Oddity {
        row: game.row,
        results: results.iter().map(spelt).collect(),
        circumstances: played.circumstances[game.circumstance].settings.clone(),
        is_impossible: false,
        is_damning: false,
        meant: None,
    }
}
