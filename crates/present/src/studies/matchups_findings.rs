//! What a roster's ranking says, in sentences.

use oddsmith_model::studies::{Circle, Fielded, MatchupsAnswer, Standing};
use oddsmith_model::words::{counted, thousands};

use super::wording::{roughly, score_phrase};
use crate::voice::{Voice, some_names};

const NAMED: usize = 6;
/// A share that may be anywhere in a wider range than this is given with it.
const UNSETTLED: f64 = 0.1;

pub fn is_unsettled(fielded: &Fielded) -> bool {
    fielded.range.1 - fielded.range.0 > UNSETTLED
}

pub fn findings(found: &MatchupsAnswer, voice: Voice) -> Vec<String> {
    let mut findings = Vec::new();
    for side in 0..if found.is_symmetric { 1 } else { 2 } {
        let ranking: Vec<&Standing> = found.of_side(side).collect();
        if ranking.len() > 1 {
            let of_side = if found.is_symmetric {
                String::new()
            } else {
                format!("For {}: ", voice.name(&found.design.grid, found.side_name(side)))
            };
            findings.push(of_side + &ends(&ranking));
            findings.extend(picks(&ranking).into_iter().chain(dominance(&ranking)));
        }
    }
    findings.extend(circles(&found.circles));
    findings.extend(first_side(found, voice));
    let too_close: usize = found.of_side(0).map(|it| it.too_close).sum();
    findings.extend(match too_close / if found.is_symmetric { 2 } else { 1 } {
        0 => None,
        1 => Some("1 pairing is too close to call.".into()),
        pairings => Some(format!("{} are too close to call.", counted(pairings, "pairing"))),
    });
    findings
}

/// Whether two scores cannot be told apart. A margin and a half keeps luck from deciding among many.
fn is_level(a: &Standing, b: &Standing) -> bool {
    let margin = |it: &Standing| it.score.margin().unwrap_or(0.0);
    let gap = a.score.value.zip(b.score.value).map_or(0.0, |(a, b)| (a - b).abs());
    gap <= 1.5 * (margin(a) + margin(b)) + 1e-9
}

fn ends(ranking: &[&Standing]) -> String {
    let (best, worst) = (ranking[0], ranking[ranking.len() - 1]);
    if is_level(best, worst) {
        let noise =
            if best.score.interval.is_some() { ", as far as these trials can tell" } else { "" };
        return format!(
            "No choice is stronger than another{noise}: each scores about {}.",
            roughly(
                ranking.iter().filter_map(|it| it.score.value).sum::<f64>() / ranking.len() as f64
            )
        );
    }
    let end = |end: &Standing, word: &str| {
        let level: Vec<_> =
            ranking.iter().filter(|it| is_level(it, end)).map(|it| &it.name).collect();
        match (level.len(), end.score.interval) {
            (1, _) => {
                format!("{} is the {word}, with a score of {}", end.name, score_phrase(&end.score))
            }
            (_, interval) => {
                let how = if interval.is_some() { "too close to call at" } else { "level at" };
                format!(
                    "{} are the {word}, {how} {}",
                    some_names(&level, NAMED),
                    score_phrase(&end.score)
                )
            }
        }
    };
    format!("{}. {}.", end(best, "strongest"), end(worst, "weakest"))
}

fn picks(ranking: &[&Standing]) -> Vec<String> {
    let all = ranking.iter().map(|it| Some((&it.name, it.fielded?)));
    let Some(all) = all.collect::<Option<Vec<_>>>() else { return Vec::new() };
    let (never, mut open): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(_, it)| it.range.1 == 0.0);
    open.sort_by(|a, b| b.1.share.total_cmp(&a.1.share));
    let mix = open
        .iter()
        .filter(|(_, it)| it.share > 0.0)
        .map(|(name, it)| format!("{name} {}", roughly(it.share)));
    let mix = some_names(&mix.collect::<Vec<_>>(), NAMED);
    let mut findings = vec![match &open[..] {
        [(only, _)] => format!("{only} is a must-pick: a perfect player fields nothing else."),
        _ if open.iter().any(|(_, it)| is_unsettled(it)) => {
            let why = match ranking[0].score.interval {
                Some(_) => "That is too close to call",
                None => "That is one way of several",
            };
            format!("A perfect player might field {mix}. {why}: quite other mixes may do as well.")
        }
        _ => format!("A perfect player fields {mix}."),
    }];
    let never: Vec<_> = never.into_iter().map(|(name, _)| name).collect();
    findings.extend(match never.len() {
        0 => None,
        1 => Some(format!("{} is a never-pick.", never[0])),
        _ => Some(format!("{} are never-picks.", some_names(&never, NAMED))),
    });
    findings
}

fn dominance(ranking: &[&Standing]) -> Vec<String> {
    let by = |standing: &Standing, rivals: &[String]| {
        Some(format!("{} (by {})", standing.name, rivals.first()?))
    };
    let clear: Vec<_> = ranking.iter().rev().filter_map(|it| by(it, &it.dominated_by)).collect();
    let open = ranking.iter().rev().filter(|it| it.dominated_by.is_empty());
    let open: Vec<_> = open.filter_map(|it| by(it, &it.perhaps_dominated_by)).collect();
    let sentence = |start: &str, names: Vec<String>| {
        (!names.is_empty()).then(|| format!("{start}: {}.", some_names(&names, NAMED)))
    };
    let clear = sentence("Dominated, as another choice is never worse and sometimes better", clear);
    clear.into_iter().chain(sentence("Perhaps dominated, but too close to call", open)).collect()
}

fn circles(circles: &[Circle]) -> Option<String> {
    let Circle { names, is_clear } = circles.first()?;
    let circle = names.iter().chain(&names[..1]).cloned().collect::<Vec<_>>().join(" beats ");
    Some(match circles.len() {
        _ if !is_clear => format!("There may be a circle, but it is too close to call: {circle}."),
        1 => format!("There is a circle: {circle}."),
        count @ ..1_000 => {
            format!("There are {} circles of three. The clearest: {circle}.", thousands(count))
        }
        _ => format!("There are many circles of three. The clearest: {circle}."),
    })
}

fn first_side(found: &MatchupsAnswer, voice: Voice) -> Option<String> {
    let grid = &found.design.grid;
    let name = voice.name(grid, &grid.dimensions[found.sides[0]].name);
    let (is_behind, share) = (found.first_side.value? < 0.5, score_phrase(&found.first_side));
    let draws =
        "Whatever the measure leaves counts for the second side, so count a draw as half a win.";
    Some(match (found.is_symmetric, found.is_first_side_uneven) {
        (false, _) if is_behind => format!("Over all pairings, {name} takes {share}. {draws}"),
        (false, _) => format!("Over all pairings, {name} takes {share}."),
        (true, true) if is_behind => {
            format!("The first side is at a disadvantage: {name} takes {share}. {draws}")
        }
        (true, true) => format!("The first side has an advantage: {name} takes {share}."),
        (true, false) if found.first_side.interval.is_some() => {
            "Neither side has a clear advantage.".into()
        }
        (true, false) => "Neither side has an advantage.".into(),
    })
}
