//! A fair price list.

use oddsmith_chart::{PairedBars, Plot, Quantity};
use oddsmith_model::studies::{BalanceAnswer, Price, Reach, StudyResults};
use oddsmith_model::words::counted;
use oddsmith_model::{Estimate, Number, Unit};

use super::context::Context;
use super::wording::{self, roughly, score};
use crate::document::{Block, Document, Listing};
use crate::voice::{Voice, quoted, some_names};

const NAMED: usize = 8;
const LOPSIDED_NAMED: usize = 4;

pub fn arrange(found: &BalanceAnswer, study: &StudyResults, voice: Voice) -> Document<'static> {
    let context = Context::new(
        study,
        &found.design,
        format!("What should {} be?", column(found, voice).replace('`', "")),
    );
    let table = Listing::default().left("choice").right("before").right("after");
    let mut table = table.right("score before").right("score after").left("").left("");
    for price in &found.prices {
        let remark = match price.alike {
            None => "kept".into(),
            Some((low, high)) if low < high => {
                format!("{} to {} play alike", found.spelt(low), found.spelt(high))
            }
            Some(_) => String::new(),
        };
        let ([before, after], [[old, _], [new, margin]]) =
            (price.values.map(|it| found.spelt(it)), price.scores.map(|it| score(&it)));
        table.add([label(found, price), before, after, old, new, margin, remark]);
    }
    let chart = |subtitle: &str, name: &str, unit, baseline, pair: fn(&Price) -> [Estimate; 2]| {
        let rows = found.prices.iter().map(|price| (label(found, price), pair(price))).collect();
        let (measure, names) =
            (Quantity { name: name.into(), unit }, ["Before".into(), "After".into()]);
        let plot = Plot::Pairs(PairedBars { measure, names, baseline, rows });
        context.chart(wording::with_held(subtitle, &found.design.grid), plot, None)
    };
    let values = |price: &Price| price.values.map(|value| Estimate::solved(Some(value.to_f64())));
    let blocks = vec![
        Block::Table(table),
        chart(
            "The values",
            heading(found),
            if found.in_per_cent { Unit::Chance } else { Unit::Number },
            0.0,
            values,
        ),
        chart(
            "How far each score is from 50%",
            "Score against all others",
            Unit::Chance,
            0.5,
            |it| it.scores,
        ),
    ];
    let findings =
        [Some(verdict(found, voice)), Some(changes(found)), at_limits(found), lopsided(found)];
    context.document(study, findings.into_iter().flatten().collect(), blocks)
}

fn heading(found: &BalanceAnswer) -> &str {
    found.column.split_once('.').map_or(&*found.column, |(_, heading)| heading)
}

fn column(found: &BalanceAnswer, voice: Voice) -> String {
    if voice == Voice::Spoken { quoted(heading(found)) } else { format!("`{}`", found.column) }
}

/// With its side, if it is on both.
fn label(found: &BalanceAnswer, price: &Price) -> String {
    let is_twice = found.prices.iter().filter(|other| other.name == price.name).count() > 1;
    if is_twice { format!("{} ({})", price.name, price.side) } else { price.name.clone() }
}

/// From the lowest score to the highest.
fn span(found: &BalanceAnswer, when: usize) -> String {
    let mut scores: Vec<&Estimate> = found.prices.iter().map(|price| &price.scores[when]).collect();
    scores.retain(|score| score.value.is_some());
    scores.sort_by(|a, b| a.value.partial_cmp(&b.value).unwrap_or(std::cmp::Ordering::Equal));
    match [scores.first(), scores.last()]
        .map(|end| end.map_or(String::new(), |it| score(it)[0].clone()))
    {
        [low, high] if low == high => format!("are all {low}"),
        [low, high] => format!("run from {low} to {high}"),
    }
}

fn verdict(found: &BalanceAnswer, voice: Voice) -> String {
    let [low, high] = [-1.0, 1.0].map(|way| ((0.5 + way * found.within) * 100.0) as f32);
    let (band, column, scores) =
        (format!("within {low}% to {high}%"), column(found, voice), span(found, 1));
    let [least, most, step] = [found.range.0, found.range.1, found.step].map(|it| found.spelt(it));
    let tried = match found.step {
        Number::ONE => format!("whole values of {column} from {least} to {most}"),
        _ => format!("values of {column} from {least} to {most} in steps of {step}"),
    };
    let side = &found.prices[0].side;
    let is_one_sided = side != "both" && found.prices.iter().all(|price| price.side == *side);
    let band = if is_one_sided {
        format!("of {} {band}", voice.name(&found.design.grid, side))
    } else {
        band
    };
    match found.reach {
        Reach::Met => {
            format!(
                "Fair values of {column} were found. They bring every score {band}: the scores {scores}."
            )
        }
        Reach::TooClose => format!(
            "Too close to call: the dice cannot tell whether the best values of {column} bring every score {band}. The scores {scores}."
        ),
        Reach::Unreachable => format!(
            "No {tried} bring every score {band}: all combinations were ruled out. At best the scores {scores}."
        ),
        _ if found.is_complete => format!(
            "No {tried} were found that bring every score {band}, though some are too close to rule out. With these the scores {scores}."
        ),
        _ => format!(
            "No {tried} were found that bring every score {band}. There are too many to try them all; with the best found the scores {scores}."
        ),
    }
}

fn changes(found: &BalanceAnswer) -> String {
    let changed = found.prices.iter().filter(|price| price.values[0] != price.values[1]);
    let mut changes: Vec<String> = Vec::new();
    for Price { name, values, .. } in changed {
        let [before, after] = values.map(|value| found.spelt(value));
        let change = format!("{name} from {before} to {after}");
        changes.extend((!changes.contains(&change)).then_some(change));
    }
    match changes.len() {
        0 => "Change nothing: no other values were found to do clearly better.".into(),
        _ => format!(
            "Change {}. Until then the scores {}.",
            some_names(&changes, NAMED),
            span(found, 0)
        ),
    }
}

/// Why a list may be no better than it is.
fn at_limits(found: &BalanceAnswer) -> Option<String> {
    let is_unfair =
        |it: &&Price| it.scores[1].value.is_some_and(|it| (it - 0.5).abs() > found.within);
    let unfair =
        || found.prices.iter().filter(is_unfair).filter_map(|it| Some((&it.name, it.alike?)));
    let stuck = unfair().filter(|(_, (low, high))| *low == found.range.0 || *high == found.range.1);
    let stuck: Vec<_> = stuck.map(|(name, _)| name).collect();
    if !stuck.is_empty() {
        let names = some_names(&stuck, NAMED);
        return Some(format!(
            "The range of values ends where {names} stopped, so a wider range or another scale may help."
        ));
    }
    let mut alike = found.prices.iter().filter_map(|price| price.alike);
    (unfair().count() > 0 && alike.any(|(low, high)| low < high)).then(|| {
        "Several values play alike, as when points buy only whole figures. A larger game has finer steps.".into()
    })
}

fn lopsided(found: &BalanceAnswer) -> Option<String> {
    let pairing = |(winner, loser, share): &(String, String, Estimate)| {
        format!("{winner} takes {} against {loser}", roughly(share.value.unwrap_or(0.0)))
    };
    let pairings: Vec<String> = found.lopsided.iter().map(pairing).collect();
    let stay = if pairings.len() == 1 { "stays" } else { "stay" };
    let why = match found.reach {
        Reach::Met => "No price mends that, as a price acts against every opponent",
        _ => "A price acts against every opponent, so it cannot mend them all",
    };
    (!pairings.is_empty()).then(|| {
        format!(
            "{} {stay} lopsided: {}. {why}.",
            counted(pairings.len(), "pairing"),
            some_names(&pairings, LOPSIDED_NAMED)
        )
    })
}
