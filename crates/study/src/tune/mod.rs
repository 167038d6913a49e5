//! The settings that come nearest to a target.

mod allowed;
mod climb;
mod race;
mod search;

use oddsmith_language::rule::Measure;
use oddsmith_model::studies::{Aim, Answer, Found, Reach, Setting, TuneAnswer, TuneRequest};
use oddsmith_model::{
    Blame, Error, ErrorCode, Estimate, Literal, Method, Note, Number, Result, limits, words,
};

use crate::entry::{EXAMPLE_MEASURE, Study, each_item, optional};
use crate::run::Run;
use crate::sweep::Sweep;
use race::{Candidate, Goal, Race, confidence_bounds};
use search::Search;

/// The settings that are listed, unless told otherwise.
const LISTED: usize = 10;

#[derive(Debug, Clone)]
pub struct Tune {
    /// It has a measure for each aim.
    sweep: Sweep,
    aims: Vec<Aim>,
    /// As it was written, and as a number.
    within: Option<(String, f64)>,
    top: Option<usize>,
    max_cells: usize,
}

impl Tune {
    pub(crate) fn of_request(request: &TuneRequest, sweep: &Sweep) -> Result<Self> {
        let sweep = sweep.at(&request.at)?;
        let measures = each_item("measure", &request.measure, |text| sweep.find_measure(text))?;
        match (measures.len(), request.target.len()) {
            (0, _) => return Err(Error::missing_key("measure", EXAMPLE_MEASURE)),
            (_, 0) => return Err(Error::missing_key("target", "0.5")),
            (measures, targets) if measures != targets => {
                let (measures, targets) =
                    (words::counted(measures, "measure"), words::counted(targets, "target"));
                let error = Error::input(format!(
                    "each measure needs one target, and there are {measures} and {targets}"
                ));
                let error = error
                    .help("list as many targets as measures, and write a range as \"0.4..0.6\"");
                return Err(error.coded(ErrorCode::UnpairedTargets)).under_key("target");
            }
            _ => {}
        }
        let mut study = Self::new(&sweep);
        for (index, (measure, target)) in measures.into_iter().zip(&request.target).enumerate() {
            study.add_target(measure, target).under_item("target", index)?;
        }
        optional("within", &request.within, |distance| study.set_within(distance))?;
        let count = |key, given| {
            optional(key, given, |given: &Literal| {
                let count = given.number().and_then(Number::to_whole).filter(|count| *count > 0);
                let count = count.map(|count| usize::try_from(count).unwrap_or(usize::MAX));
                count
                    .ok_or_else(|| Error::input(format!("`{key}` takes a whole number, 1 or more")))
            })
        };
        count("top", &request.top)?.inspect(|top| study.set_top(*top));
        count("max_cells", &request.max_cells)?.inspect(|cells| study.set_max_cells(*cells));
        study.check().map(|()| study)
    }

    pub fn new(sweep: &Sweep) -> Self {
        let sweep = sweep.measuring(Vec::new());
        Self { sweep, aims: Vec::new(), within: None, top: None, max_cells: 20_000 }
    }

    pub fn add_target(&mut self, measure: Measure, target: &Literal) -> Result<()> {
        let aim = Aim::of(target)?;
        let text = |measure: &Measure| measure.span.text().replace(' ', "");
        for (known, earlier) in self.sweep.measures.iter().zip(&self.aims) {
            if text(known) == text(&measure) && aim.excludes(*earlier) {
                return Err(aim.contradiction(*earlier, &measure.name));
            }
        }
        self.sweep.measures.push(measure);
        self.aims.push(aim);
        Ok(())
    }

    pub fn set_within(&mut self, distance: &Literal) -> Result<()> {
        let number = distance.to_f64().filter(|number| *number >= 0.0).ok_or_else(|| {
            Error::input(format!("`{distance}` is no distance from a target"))
                .help("write a number that is 0 or more, such as `0.5` or `2%`")
        })?;
        self.within = Some((distance.to_string().trim().to_owned(), number));
        Ok(())
    }

    pub fn set_top(&mut self, settings: usize) {
        self.top = Some(settings.max(1));
    }

    pub fn set_max_cells(&mut self, cells: usize) {
        self.max_cells = cells.clamp(1, limits::CELLS);
    }

    fn check(&self) -> Result<()> {
        let (message, help) = match self.sweep.grid.len() {
            _ if self.aims.is_empty() => ("there is no target", "give a measure and its target"),
            _ if self.sweep.grid.dimensions.is_empty() => {
                ("there is nothing to tune", "give a parameter values to try, as in `bonus=0..8`")
            }
            usize::MAX => ("there are too many cells to number", "tune fewer parameters at once"),
            _ => return Ok(()),
        };
        Err(Error::input(message).help(help))
    }

    pub fn run(&self, run: Run<'_>) -> Result<Found<TuneAnswer>> {
        self.check()?;
        let (goals, trials) = (self.goals(), run.settings.effort.usual_trials());
        let mut race = Race::new(&self.sweep, &goals);
        let is_near =
            &|candidate: &Candidate, best: &Candidate| self.is_near(candidate, best, true);
        let search =
            Search { max_cells: self.max_cells, places: self.top.unwrap_or(LISTED), is_near };
        let is_complete = search.run(&mut race, trials, run)?;
        let tried = if is_complete { self.sweep.grid.len() } else { race.tried.len() };
        let mut ranking = race.ranking(trials);
        ranking.retain(|candidate| candidate.has_value());
        let mut winners: Vec<Candidate> = self.winners(&ranking).into_iter().cloned().collect();
        if winners.is_empty() {
            let tried = words::counted(tried, "cell");
            return Err(Error::input(format!("no setting has a value, in {tried} tried"))
                .help("choose values that the rule allows, and in which the measure is defined"));
        }

        let is_rolled = |candidate: &&mut Candidate| {
            candidate.trials > 0 || run.settings.method == Method::Both
        };
        let mut rolled: Vec<&mut Candidate> = winners.iter_mut().filter(is_rolled).collect();
        let cells: Vec<usize> = rolled.iter().map(|candidate| candidate.cell).collect();
        let again = race.measure(&cells, run.with_fresh_dice())?;
        rolled
            .iter_mut()
            .zip(again.into_iter().flatten())
            .for_each(|(candidate, again)| **candidate = again);

        let reach = self.reach(&race, &goals, &winners[0], is_complete);
        let best = winners.into_iter().map(|Candidate { cell, estimates, .. }| Setting {
            settings: self.sweep.grid.settings(cell),
            estimates,
            cell,
        });
        let answer = TuneAnswer {
            design: self.sweep.design(),
            aims: self.aims.clone(),
            within: self.within.clone().map(|(written, _)| written),
            best: best.collect(),
            reach,
            tried,
            allowed: race.tried.values().flatten().count(),
        };
        let mut notes = self.notes(&answer, &race, trials);
        let idle = self.sweep.on_idle_habits(self.sweep.grid.given());
        notes.extend(idle.into_iter().map(Note::Remark));
        Ok(run.found(answer, race.trials, notes))
    }

    fn notes(&self, answer: &TuneAnswer, race: &Race<'_>, trials: u64) -> Vec<Note> {
        let is_rolled = answer
            .best
            .iter()
            .flat_map(|best| &best.estimates)
            .any(|found| found.solved_ends().is_none());
        let is_beyond = |(measure, aim): (&Measure, &Aim)| {
            measure.is_chance() && aim.least_miss((-1.0, 1.0)) > 0.0
        };
        let cells = answer.tried
            - race.tried.values().flatten().filter(|candidate| candidate.has_value()).count();
        // Where a setting meets the targets, it matters little that another may meet them too.
        let seeks_extreme = self.aims.iter().any(|aim| !matches!(aim, Aim::Between(..)));
        let undecided =
            if seeks_extreme || answer.reach != Reach::Met { race.undecided(trials) } else { 0 };
        let notes = [
            (undecided > 0).then_some(Note::SearchUndecided { cells: undecided }),
            is_rolled.then_some(Note::FreshDice),
            self.sweep
                .measures
                .iter()
                .zip(&self.aims)
                .any(is_beyond)
                .then_some(Note::TargetBeyondChance),
            (cells > 0).then_some(Note::SearchSkipped { cells }),
        ];
        let names = || self.sweep.measures.iter().map(|measure| &*measure.name);
        // A cell that lost may also be better than it looked.
        let finalists = race.ranking(trials).into_iter().map(|candidate| &candidate.estimates);
        let figures = answer.best.iter().map(|best| &best.estimates).chain(finalists);
        let figures = figures.flat_map(|estimates| names().zip(estimates));
        notes.into_iter().flatten().chain(Note::on_figures(figures)).collect()
    }

    /// How near to `value` is near enough for one measure.
    fn tolerance(&self, measure: usize, value: f64) -> f64 {
        let is_chance = self.sweep.measures[measure].is_chance();
        self.within.as_ref().map_or(0.0, |(typed, number)| {
            if typed.ends_with('%') && !is_chance { number * value.abs() } else { *number }
        })
    }

    fn goals(&self) -> Vec<Goal> {
        let goals = self.aims.iter().enumerate().map(|(measure, &aim)| {
            let ends = if let Aim::Between(low, high) = aim { [low, high] } else { [0.0; 2] };
            let size = ends
                .into_iter()
                .filter(|end| end.is_finite())
                .fold(0.0, |size, end| end.abs().max(size));
            let is_absolute = size == 0.0 || self.sweep.measures[measure].is_chance();
            Goal {
                aim,
                tolerance: self.tolerance(measure, size),
                scale: if is_absolute { 1.0 } else { size },
            }
        });
        goals.collect()
    }

    /// Whether it is `within` each target, or for `max` and `min` as near to the best cell.
    fn is_near(&self, candidate: &Candidate, best: &Candidate, by_bounds: bool) -> bool {
        let rivals_best = |(measure, aim): (usize, &Aim)| {
            let (own, Some(record)) =
                (&candidate.estimates[measure], best.estimates[measure].best())
            else {
                return false;
            };
            let value = own.best().unwrap_or(record);
            let bounds = if by_bounds { confidence_bounds(own) } else { (value, value) };
            let slack = self.tolerance(measure, record);
            matches!(aim, Aim::Between(..))
                || Aim::Between(record - slack, record + slack).least_miss(bounds) == 0.0
        };
        self.within.is_some()
            && (candidate.hits() || (by_bounds && candidate.may_hit()))
            && self.aims.iter().enumerate().all(rivals_best)
    }

    fn winners<'e>(&self, ranking: &[&'e Candidate]) -> Vec<&'e Candidate> {
        let near =
            ranking.iter().copied().filter(|candidate| self.is_near(candidate, ranking[0], false));
        let near: Vec<&Candidate> = near.take(self.top.unwrap_or(usize::MAX)).collect();
        let nearest = if self.within.is_some() { 1 } else { self.top.unwrap_or(LISTED) };
        if near.is_empty() { ranking.iter().copied().take(nearest).collect() } else { near }
    }

    fn reach(&self, race: &Race<'_>, goals: &[Goal], best: &Candidate, is_complete: bool) -> Reach {
        let tried = || race.tried.values().flatten();
        let is_sure = |(goal, estimate): (&Goal, &Estimate)| {
            let ends =
                estimate.solved_ends().or(estimate.interval.filter(|_| !estimate.is_doubtful()));
            !matches!(goal.aim, Aim::Between(..))
                || ends.is_some_and(|(low, high)| {
                    !goal.is_beyond(goal.aim.miss(low).max(goal.aim.miss(high)))
                })
        };
        let is_straddled = |(measure, goal): (usize, &Goal)| {
            let values = tried().filter_map(|candidate| candidate.estimates[measure].best());
            let span = values
                .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
            goal.aim.least_miss(span) == 0.0
        };
        // A cell without a value is given up only once it has had all its trials.
        let is_open = |candidate: &Candidate| {
            candidate.cell != best.cell
                && candidate.may_hit()
                && (candidate.has_value() || candidate.trials < best.trials.max(1))
        };
        let is_point = |goal: &Goal| {
            goal.tolerance == 0.0 && matches!(goal.aim, Aim::Between(low, high) if low == high)
        };
        if goals.iter().zip(&best.estimates).all(is_sure) {
            Reach::Met
        } else if best.may_hit() {
            Reach::TooClose
        } else if !is_complete {
            Reach::NotFound
        } else if tried().any(is_open) {
            Reach::TooClose
        } else if goals.iter().any(is_point) && goals.iter().enumerate().all(is_straddled) {
            Reach::Straddled
        } else {
            Reach::Unreachable
        }
    }
}

impl Study for Tune {
    fn answer(&self, run: Run<'_>) -> Result<Found> {
        Ok(self.run(run)?.map(Answer::Tune))
    }
}
