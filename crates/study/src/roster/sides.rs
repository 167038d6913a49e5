//! The two sides and their choices, and what happens when those meet.

use oddsmith_engine::Findings;
use oddsmith_engine::kernel::Pairing;
use oddsmith_engine::stats::confidence_bounds;
use oddsmith_model::{Blame, Error, Estimate, Literal, Method, Note, Result, Value, limits};

use super::share::{Part, ROUNDING, Share};
use crate::entry::{each_item, optional};
use crate::run::Run;
use crate::sweep::{Sweep, Visited, plan_records};

/// The chance that any cell lies outside the bounds that verdicts rest on.
const FALSE_VERDICTS: f64 = 0.001;
/// In a matrix of more cells, so many decide whether solving is tried at all.
const SAMPLED_CELLS: usize = 8;
const FEW_CELLS: usize = 100;

#[derive(Debug, Clone)]
pub struct Sides {
    /// It has the one measure.
    pub sweep: Sweep,
    pub dimensions: [usize; 2],
    pub is_symmetric: bool,
    /// They stand against the rule's order, and only because they were typed so.
    is_reversed: bool,
    /// With the same choices, both have them in the first side's order.
    choices: [Vec<Value>; 2],
    /// The grid's cell for each seat: each place in the matrix, row by row.
    pub cells: Vec<usize>,
}

/// A side, and a position among its choices.
pub type Choice = (usize, usize);

/// What was found at each seat that the rule allows.
pub struct Matrix {
    pub estimates: Vec<Option<Estimate>>,
    pub shares: Vec<Option<Share>>,
    pub trials: u128,
    pub notes: Vec<Note>,
}

impl Sides {
    /// From the keys that both studies' entries have.
    pub fn of_entry(
        whole: &Sweep,
        at: &[(String, Literal)],
        measure: &Option<String>,
        named: &[String],
    ) -> Result<Self> {
        let sweep = whole.at(at)?;
        let measure = optional("measure", measure, |text| sweep.find_measure(text))?;
        let measure = measure.ok_or_else(|| Error::missing_key("measure", "\"chance(won)\""))?;
        let dimensions = match each_item("sides", named, |name| sweep.grid.dimension(name))?[..] {
            [] => usual_sides(&sweep, &whole.grid.named)?,
            [first, second] if first != second => [first, second],
            _ => {
                let error = Error::input("`sides` takes two different parameters");
                return Err(error.help("name the first side and then the second"))
                    .under_key("sides");
            }
        };
        let [first, second] = dimensions.map(|side| sweep.grid.dimensions[side].param);
        let is_reversed = named.is_empty() && first > second;
        Ok(Self { is_reversed, ..Self::new(sweep.measuring(vec![measure]), dimensions)? })
    }

    fn new(sweep: Sweep, dimensions: [usize; 2]) -> Result<Self> {
        let grid = &sweep.grid;
        let [first, second] = dimensions.map(|side| &grid.dimensions[side]);
        if let Some(third) = grid.varying().into_iter().find(|it| !dimensions.contains(it)) {
            let (name, value) = (&grid.dimensions[third].name, &grid.dimensions[third].values[0]);
            return Err(Error::input(format!(
                "the sides are `{}` and `{}`, but `{name}` has several values too",
                first.name, second.name
            ))
            .help(format!("give it one, as in `{name}={value}`")));
        }
        if let Some(long) = [first, second].iter().find(|it| it.values.len() > limits::CHOICES) {
            let most = limits::CHOICES;
            return Err(Error::input(format!("`{}` has more than {most} choices", long.name))
                .help("name fewer, and study them in groups"));
        }
        let is_symmetric = first.values.len() == second.values.len()
            && first.values.iter().all(|value| second.values.contains(value));
        let choices = [&first.values, if is_symmetric { &first.values } else { &second.values }];
        let cell = |(row, other): (usize, &Value)| {
            let mut coordinates = vec![0; grid.dimensions.len()];
            coordinates[dimensions[0]] = row;
            coordinates[dimensions[1]] =
                second.values.iter().position(|it| it == other).unwrap_or(0);
            grid.index(&coordinates)
        };
        let seats =
            (0..choices[0].len()).flat_map(|row| choices[1].iter().map(move |it| (row, it)));
        let (cells, choices) = (seats.map(cell).collect(), choices.map(Vec::clone));
        if grid.len() == 1 {
            return Err(Error::input("each side has only one choice, so there is nothing to rank")
                .help(format!("give a side several, as in `{}=all`", first.name)));
        }
        Ok(Self { sweep, dimensions, is_symmetric, is_reversed: false, choices, cells })
    }

    pub fn name(&self, side: usize) -> &str {
        &self.sweep.grid.dimensions[self.dimensions[side]].name
    }

    /// Nothing in a measure tells whose share it is, so the reader is told what was assumed.
    fn note(&self) -> Note {
        let [first, second] = [0, 1].map(|side| self.name(side).to_owned());
        Note::ShareOf { first, second, is_reversed: self.is_reversed }
    }

    pub fn count(&self, side: usize) -> usize {
        self.choices[side].len()
    }

    pub fn value(&self, (side, position): Choice) -> &Value {
        &self.choices[side][position]
    }

    /// The sides that are ranked.
    pub fn ranked(&self) -> std::ops::Range<usize> {
        0..if self.is_symmetric { 1 } else { 2 }
    }

    /// All that get a score.
    pub fn contenders(&self) -> impl Iterator<Item = Choice> {
        self.ranked().flat_map(|side| (0..self.count(side)).map(move |position| (side, position)))
    }

    /// The positions of the two choices at a seat.
    pub fn seated(&self, seat: usize) -> [usize; 2] {
        [seat / self.count(1), seat % self.count(1)]
    }

    /// The seats that make up a choice's score against one opponent. A mirror match has none.
    pub fn pairing(&self, (side, own): Choice, other: usize, is_allowed: &[bool]) -> Vec<Part> {
        let seats = [(own * self.count(1) + other, true), (other * self.count(1) + own, false)];
        let seats = match self.is_symmetric {
            true if own == other => &[],
            true => &seats[..],
            false => &seats[side..=side],
        };
        let allowed = seats.iter().filter(|(seat, _)| is_allowed[*seat]);
        let weight = 1.0 / allowed.clone().count() as f64;
        allowed.map(|&(seat, is_first)| Part { seat, weight, is_first }).collect()
    }

    /// The seats that make up a choice's score: the mean of its pairings.
    pub fn score(&self, choice: Choice, is_allowed: &[bool]) -> Vec<Part> {
        let pairings = (0..self.count(1 - choice.0)).map(|it| self.pairing(choice, it, is_allowed));
        let pairings: Vec<_> = pairings.filter(|parts| !parts.is_empty()).collect();
        let count = pairings.len() as f64;
        pairings.concat().into_iter().map(|it| Part { weight: it.weight / count, ..it }).collect()
    }

    /// Every seat, with the given parameters set.
    pub fn matrix(&self, settings: &[(usize, Value)], run: Run<'_>) -> Result<Matrix> {
        let visits = run.each(self.cells.len(), |seat, run| {
            let look = |values: &[Value], run: Run<'_>| self.look(seat, values, run);
            self.sweep.visit_with(self.cells[seat], settings, run, look)
        })?;
        let error = Error::input("no pairing meets the rule's requirements");
        let visited = Visited::of(visits, error.help("choose other values"))?;
        let found = || visited.found.iter();
        let figures = found().flatten().map(|it| (&*self.sweep.measures[0].name, &it.0));
        Ok(Matrix {
            estimates: found().map(|it| it.map(|it| it.0)).collect(),
            shares: found().map(|it| it.map(|it| it.1)).collect(),
            trials: found().flatten().map(|it| u128::from(it.2)).sum(),
            notes: [vec![self.note()], visited.notes(), Note::on_figures(figures)].concat(),
        })
    }

    /// The measure at one seat, and the trials rolled for it.
    pub fn look(
        &self,
        seat: usize,
        values: &[Value],
        run: Run<'_>,
    ) -> Result<(Estimate, Share, u64)> {
        let (sweep, measure) = (&self.sweep, &self.sweep.measures[0]);
        let run = run.with_own_dice(seat as u64).without_fractions();
        let rule = run.played(&sweep.rule, values)?;
        let plan = |pools| plan_records(&rule, &[], &sweep.measures, values, pools);
        let estimate = |findings: &Findings| sweep.estimates(findings, 0, values)[0];
        let margin =
            |findings: &Findings| estimate(findings).margin().map_or(0.0, |it| it.min(1.0));
        let findings = run.find(&plan, &margin)?;
        if run.settings.method == Method::Both {
            run.once(|run| sweep.measure(values, run))?;
        }
        let (estimate, name) = (estimate(&findings), &measure.name);
        if let Some(value) = estimate.best().filter(|it| !(-ROUNDING..=1.0 + ROUNDING).contains(it))
        {
            return Err(Error::input(format!(
                "`{name}` is {}, but a side's share lies between 0 and 1",
                value as f32
            ))
            .help("measure the first side's chance of winning, and count a draw as half a win"));
        }
        let terms: Vec<_> = (0..measure.terms.len()).map(|term| findings.evidence(term)).collect();
        let risk = FALSE_VERDICTS / self.cells.len() as f64;
        let sure = confidence_bounds(&measure.formula.substituted(values, 0), &terms, risk);
        let share = Share::of(&estimate, sure).ok_or_else(|| {
            Error::input(format!("`{name}` has no value"))
                .help("choose a measure that every pairing has, with no `when` that can fail in all trials")
        })?;
        Ok((estimate, share, findings.trials()))
    }

    /// Failing to solve a cell costs as much as rolling it, so in a large matrix a few cells decide.
    pub fn with_method<'r>(&self, run: Run<'r>) -> Run<'r> {
        if self.cells.len() <= FEW_CELLS { run } else { self.simulating_unless_solvable(run) }
    }

    pub fn simulating_unless_solvable<'r>(&self, run: Run<'r>) -> Run<'r> {
        let sweep = &self.sweep;
        let is_solved = |cell: &&usize| {
            let values = sweep.grid.values(**cell).unwrap_or_else(|_| sweep.rule.defaults());
            let Ok(rule) = run.played(&sweep.rule, &values) else { return true };
            let plan = |pools| plan_records(&rule, &[], &sweep.measures, &values, pools);
            !matches!(run.without_fractions().solve_instead(&plan, Pairing::Independent), Ok(None))
        };
        let sample = self.cells.iter().step_by(self.cells.len().div_ceil(SAMPLED_CELLS));
        let is_hard = || 2 * sample.clone().filter(is_solved).count() <= sample.len();
        match run.settings.method == Method::Auto && is_hard() {
            true => run.with_method(Method::Simulate),
            false => run,
        }
    }
}

impl Matrix {
    pub fn allowed(&self) -> Vec<bool> {
        self.shares.iter().map(Option::is_some).collect()
    }
}

/// The first two that have several values, or one that has and the likeliest other. `at` moves a
/// parameter to the end, which must not swap the sides, so the sweep's `order` counts.
fn usual_sides(sweep: &Sweep, order: &[usize]) -> Result<[usize; 2]> {
    let (dimensions, params) = (&sweep.grid.dimensions, &sweep.grid.rule.params);
    let rank = |at: &usize| {
        let position = order.iter().position(|param| *param == dimensions[*at].param);
        position.unwrap_or(order.len() + at)
    };
    let kinds: Vec<_> =
        sweep.grid.varying().iter().map(|at| &params[dimensions[*at].param].kind).collect();
    let mut likeliest: Vec<usize> = (0..dimensions.len()).collect();
    likeliest.sort_by_key(|at| {
        let is_alike = kinds.contains(&&params[dimensions[*at].param].kind);
        (dimensions[*at].values.len() == 1, !is_alike, rank(at))
    });
    let mut sides: [usize; 2] = *likeliest.first_chunk().ok_or_else(|| {
        Error::input("two parameters are needed as the sides")
            .help("give each its choices, as in `a=all b=all`")
    })?;
    sides.sort_by_key(rank);
    Ok(sides)
}
