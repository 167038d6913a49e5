//! A log's rows sorted into circumstances, less what cannot be judged.

use std::collections::BTreeMap;

use oddsmith_model::{Error, ErrorKind, Kind, Note, Remark, Result, Topic, Value, words};
use rustc_hash::FxHashMap;

use super::log::{Log, Row};
use super::odds::{Circumstance, Odds, Pattern};
use crate::run::Run;
use crate::sweep::Sweep;

pub struct Played<'a> {
    pub sweep: &'a Sweep,
    pub log: &'a Log,
    pub circumstances: Vec<Circumstance>,
    pub games: Vec<Game>,
    pub notes: Vec<Note>,
}

/// A row that can be judged.
pub struct Game {
    pub row: usize,
    pub circumstance: usize,
    /// Without those that depend on a parameter whose cell is empty.
    pub results: Vec<Option<Value>>,
    /// Its results together, and those of them that every trial has. Each is empty unless it holds several.
    pub all: Pattern,
    pub unconditional: Pattern,
}

impl<'a> Played<'a> {
    pub fn of(sweep: &'a Sweep, log: &'a Log, file: &str) -> Result<Self> {
        let mut played =
            Self { sweep, log, circumstances: Vec::new(), games: Vec::new(), notes: Vec::new() };
        let (mut known, mut left_out) =
            (FxHashMap::default(), BTreeMap::<String, Vec<usize>>::new());
        for row in &log.rows {
            let given = log.params.iter().zip(&row.circumstances);
            let given: Vec<_> =
                given.filter_map(|(param, it)| Some((*param, it.clone()?))).collect();
            let in_row = |error: Error| error.note(format!("in row {} of `{file}`", row.number));
            let values = sweep.grid.values_with(0, &given).map_err(in_row)?;
            let (results, gap) = played.known_results(row);
            let objection = sweep.objection(&values).map_err(in_row)?;
            let reason =
                objection.map(|reason| format!("the rule does not allow the values: {reason}"));
            let gap = gap.map(|name| format!("`{name}` is empty, and results depend on it"));
            reason
                .or(gap)
                .into_iter()
                .for_each(|it| left_out.entry(it).or_default().push(row.number));
            if objection.is_some() || results.iter().all(Option::is_none) {
                continue;
            }
            let circumstance = *known.entry(values.clone()).or_insert_with(|| {
                let setting = |(param, value): &(usize, Value)| {
                    format!("{}={value}", sweep.rule.params[*param].name)
                };
                let settings = given.iter().map(setting).collect::<Vec<_>>().join(" ");
                let results = vec![Vec::new(); log.outputs.len()];
                played.circumstances.push(Circumstance {
                    values,
                    settings,
                    rows: 0,
                    results,
                    patterns: Vec::new(),
                });
                played.circumstances.len() - 1
            });
            played.add(row.number, circumstance, results);
        }
        for circumstance in &mut played.circumstances {
            circumstance.patterns.sort();
            circumstance.patterns.dedup();
        }
        let remark = |(reason, rows): (String, Vec<usize>)| {
            let more = if rows.len() > 1 {
                format!(" and in {}", words::counted(rows.len() - 1, "more row"))
            } else {
                String::new()
            };
            let message = format!("results are left out here{more}, as {reason}");
            Note::Remark(Remark::on_file(
                &format!("{file}, row {}", rows[0]),
                Topic::SkippedRow,
                message,
            ))
        };
        played.notes.extend(left_out.into_iter().map(remark));
        if played.games.is_empty() {
            let error = Error::input(format!("no row of `{file}` can be judged"));
            let error = played.notes.iter().fold(error, |error, note| error.note(note.to_string()));
            return Err(error
                .help("fill in the circumstances, or remove a column that is always the default"));
        }
        Ok(played)
    }

    /// With the name of an empty cell for which some were left out.
    fn known_results(&self, row: &Row) -> (Vec<Option<Value>>, Option<&'a str>) {
        let (grid, mut gap) = (&self.sweep.grid, None);
        let empty = self.log.params.iter().zip(&row.circumstances).filter(|(_, it)| it.is_none());
        let known = |(output, result): (&usize, &Option<Value>)| {
            let mut behind = grid.rule.outputs[*output].depends_on.iter();
            let lacking =
                behind.find_map(|it| empty.clone().find(|(param, _)| grid.sets(**param, *it)));
            gap = gap
                .or(result.as_ref().and(lacking).map(|(param, _)| grid.rule.params[*param].name()));
            result.clone().filter(|_| lacking.is_none())
        };
        (self.log.outputs.iter().zip(&row.results).map(known).collect(), gap)
    }

    fn add(&mut self, row: usize, circumstance: usize, results: Vec<Option<Value>>) {
        let outputs = |position: usize| &self.sweep.rule.outputs[self.log.outputs[position]];
        let logged = results.iter().enumerate().filter_map(|(at, it)| Some((at, it.clone()?)));
        let pattern = |with_conditional: bool| {
            let counts = |(at, _): &(usize, Value)| {
                !matches!(outputs(*at).kind, Kind::List(_))
                    && (with_conditional || outputs(*at).when.is_none())
            };
            Some(Vec::from_iter(logged.clone().filter(counts)))
                .filter(|it| it.len() > 1)
                .unwrap_or_default()
        };
        let (all, unconditional, own) =
            (pattern(true), pattern(false), &mut self.circumstances[circumstance]);
        own.rows += 1;
        logged.for_each(|(at, value)| own.results[at].push(value));
        own.patterns
            .extend([&all, &unconditional].into_iter().filter(|it| !it.is_empty()).cloned());
        self.games.push(Game { row, circumstance, results, all, unconditional });
    }

    /// For each circumstance, with some parameters changed.
    pub fn odds(&self, changes: &[(usize, Value)], run: Run<'_>) -> Result<Vec<Odds>> {
        let sweep = self.sweep;
        run.each(self.circumstances.len(), |at, run| {
            let (own, run) = (&self.circumstances[at], run.with_own_dice(at as u64));
            let mut values = own.values.clone();
            changes
                .iter()
                .try_for_each(|(param, value)| sweep.grid.set(&mut values, *param, value))?;
            sweep.objection(&values)?.map(Error::input).map_or(Ok(()), Err)?;
            own.odds(&sweep.rule, &self.log.outputs, &values, run).map_err(|error| {
                let game = self.games.iter().find(|game| game.circumstance == at);
                match game.filter(|_| error.kind() == ErrorKind::Input) {
                    Some(game) => {
                        error.note(format!("with the values in row {} of the log", game.row))
                    }
                    None => error,
                }
            })
        })
    }
}
