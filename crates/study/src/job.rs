//! A request that has been checked as far as it can be before any dice are rolled.

use std::ops::Range;
use std::sync::Arc;

use oddsmith_language::files::{Files, InMemory, read_sheet};
use oddsmith_language::rule::Rule;
use oddsmith_model::outline::RequestText;
use oddsmith_model::studies::{Answer, StudyResults, file_name, matrix_name, sobol_name};
use oddsmith_model::{
    AnswerPart, Blame, ChartSpec, Chooser, Design, Effort, Error, ErrorCode, Interface, Method,
    Part, Request, Response, Result, RunSettings, Sources, words,
};

use crate::charts::chart_spec;
use crate::check::Check;
use crate::compare::Compare;
use crate::control::Control;
use crate::entry::{Study, each_item, optional};
use crate::playtest::Playtest;
use crate::policy::BestPlay;
use crate::roster::{Balance, Matchups};
use crate::run::Run;
use crate::sensitivity::Sensitivity;
use crate::sweep::{Ahead, Rolled, Sweep};
use crate::tune::Tune;
use crate::{answer, read, roll};

/// The files that an analysis writes in any case.
const TAKEN_NAMES: [&str; 6] =
    ["probabilities", "summary", "measures", "targets", "report", "manifest"];

pub struct Job {
    /// How it will be run, which may still be changed.
    pub settings: RunSettings,
    /// The cells that share the risk of a target wrongly missed: its own, unless more are checked with it.
    pub target_cells: usize,
    name: String,
    title: String,
    description: String,
    answer: Vec<AnswerPart>,
    only: Option<Part>,
    /// Without the parameter that cases add.
    rule: Arc<Interface>,
    sweep: Sweep,
    ahead: Ahead,
    charts: Vec<ChartSpec>,
    check: Check,
    studies: Vec<StudyEntry>,
    text: Option<Arc<RequestText>>,
}

struct StudyEntry {
    /// Its key in the request, and its position there.
    key: (&'static str, usize),
    name: String,
    title: Option<String>,
    study: Box<dyn Study>,
}

impl Job {
    pub fn prepare(request: &Request, files: &dyn Files) -> Result<Self> {
        let files = InMemory { texts: &request.files, behind: files };
        Self::of(request, &files).map_err(|error| located(error, &request.text))
    }

    fn of(request: &Request, files: &dyn Files) -> Result<Self> {
        let mut sweep = Sweep::new(rule(request, files)?);
        let rule = sweep.grid.rule.clone();
        fill(&mut sweep, request, files)?;
        let settings = run_settings(request)?;
        let overlay = roll::overlay(request, &sweep);
        let charts = each_item(
            "chart",
            if overlay.is_empty() { &request.chart } else { &overlay },
            |chart| chart_spec(chart, &sweep, settings.view),
        )?;
        let answer = optional("answer", &request.answer, |text| answer::parts(text, &sweep))?;
        let mut studies = Vec::new();
        for (index, entry) in request.sensitivity.iter().enumerate() {
            let study = Sensitivity::of_request(entry, &sweep);
            add_study(&mut studies, ("sensitivity", index), [&entry.name, &entry.title], study)?;
        }
        for (index, entry) in request.compare.iter().enumerate() {
            let study = Compare::of_request(entry, &sweep, files);
            add_study(&mut studies, ("compare", index), [&entry.name, &entry.title], study)?;
        }
        for (index, entry) in request.tune.iter().enumerate() {
            let study = Tune::of_request(entry, &sweep);
            add_study(&mut studies, ("tune", index), [&entry.name, &entry.title], study)?;
        }
        for (index, entry) in request.matchups.iter().enumerate() {
            let study = Matchups::of_request(entry, &sweep);
            add_study(&mut studies, ("matchups", index), [&entry.name, &entry.title], study)?;
        }
        for (index, entry) in request.balance.iter().enumerate() {
            let study = Balance::of_request(entry, &sweep);
            add_study(&mut studies, ("balance", index), [&entry.name, &entry.title], study)?;
        }
        for (index, entry) in request.playtest.iter().enumerate() {
            let study = Playtest::of_request(entry, &sweep, files);
            add_study(&mut studies, ("playtest", index), [&entry.name, &entry.title], study)?;
        }
        for (index, entry) in request.policy.iter().enumerate() {
            let study = BestPlay::of_request(entry, &sweep);
            add_study(&mut studies, ("policy", index), [&entry.name, &entry.title], study)?;
        }
        let mut check = Check::default();
        each_item("target", &request.target, |target| check.add_request(target, &sweep))?;
        for other in studies.iter().filter_map(|entry| entry.study.other_rule()) {
            sweep.add_remarks(&other.remarks);
        }
        request.text.iter().for_each(|text| sweep.add_remarks(&text.source.remarks));
        let about =
            Some(words::first_sentence(sweep.rule.description())).filter(|about| !about.is_empty());
        let title = request.title.as_deref().or(request.name.as_deref()).or(about);
        Ok(Self {
            settings,
            target_cells: check.cells(),
            name: request.name.clone().unwrap_or_else(|| sweep.rule.name().to_owned()),
            title: title.unwrap_or(sweep.rule.name()).to_owned(),
            description: request.description.clone().unwrap_or_default(),
            answer: answer.unwrap_or_default(),
            only: request.only,
            rule,
            sweep,
            ahead: Ahead::new(),
            charts,
            check,
            studies,
            text: request.text.clone(),
        })
    }

    pub fn sweep(&self) -> &Sweep {
        &self.sweep
    }

    /// One of so many equal shares of some of the sweep's trials, for the same job somewhere else.
    pub fn roll_ahead(
        &self,
        cells: &[usize],
        trials: Range<u64>,
        share: (u64, u64),
        control: &Control,
    ) -> Result<Vec<Rolled>> {
        Run::start(self.settings, control, |run| self.sweep.roll_ahead(cells, trials, share, run))
    }

    /// With those taken before, each cell's must be its first trials, and none may come twice.
    pub fn take_rolled(&mut self, rolled: Vec<Rolled>) {
        rolled.into_iter().for_each(|rolled| rolled.add_to(&mut self.ahead));
    }

    pub fn design(&self) -> Design {
        self.sweep.design()
    }

    /// The charts that were asked for, unless the sweep is not to be run.
    pub fn sweep_charts(&self) -> Option<&[ChartSpec]> {
        self.only.is_none_or(|only| only == Part::Sweep).then_some(&self.charts)
    }

    /// The key and the name of each study that will be run, in the order of the response.
    pub fn study_names(&self) -> Vec<(&'static str, &str)> {
        let runs = |part| self.only.is_none_or(|only| only == part);
        let targets =
            (runs(Part::Targets) && self.check.cells() > 0).then_some(("target", "targets"));
        let studies = self.studies.iter().filter(|_| runs(Part::Studies));
        targets.into_iter().chain(studies.map(|entry| (entry.key.0, &*entry.name))).collect()
    }

    /// The files that its studies will make besides their tables.
    pub fn study_files(&self) -> Vec<String> {
        let studies =
            self.studies.iter().filter(|_| self.only.is_none_or(|only| only == Part::Studies));
        studies
            .filter_map(|entry| Some(file_name(&entry.name, &entry.study.file_ending()?)))
            .collect()
    }

    pub fn sources(&self) -> Sources {
        let others = self.studies.iter().filter_map(|entry| entry.study.other_rule());
        let rules = [&*self.sweep.rule].into_iter().chain(others);
        Sources {
            rules: rules.flat_map(Rule::sources).cloned().collect(),
            cases: self.sweep.grid.cases.as_ref().map(|cases| cases.file.clone()),
            logs: self
                .studies
                .iter()
                .filter_map(|entry| entry.study.other_sheet())
                .cloned()
                .collect(),
            request: self.text.as_ref().map(|text| text.source.clone()),
        }
    }

    /// The caller must ask the response for its cross-check.
    pub fn run(&self, control: &Control) -> Result<Response> {
        Run::start(self.settings, control, |run| self.respond(run))
            .map_err(|error| located(error, &self.text))
    }

    fn respond(&self, run: Run<'_>) -> Result<Response> {
        let runs = |part| self.only.is_none_or(|only| only == part);
        let sweep = runs(Part::Sweep)
            .then(|| self.sweep.run_after(&self.ahead, run).map(Arc::new))
            .transpose()?;
        let run = if sweep.is_some() { run.without_cross_check() } else { run };
        let mut studies = Vec::new();
        if runs(Part::Targets) && self.check.cells() > 0 {
            let found = self.check.run(&self.name, self.target_cells, run)?.map(Answer::Check);
            studies.push(StudyResults { name: "targets".into(), title: None, found });
        }
        for StudyEntry { key, name, title, study } in
            self.studies.iter().filter(|_| runs(Part::Studies))
        {
            let found = study.answer(run).under_item(key.0, key.1)?;
            studies.push(StudyResults { name: name.clone(), title: title.clone(), found });
        }
        // Remarks on the files are given once: by the sweep, or else by the first study.
        if let (None, Some(first)) = (&sweep, studies.first_mut()) {
            let on_files = self.design().grid.rule.notes();
            first.found.notes.retain(|note| !on_files.contains(note));
            first.found.notes.splice(0..0, on_files);
        }
        Ok(Response {
            title: self.title.clone(),
            description: self.description.clone(),
            answer: self.answer.clone(),
            rule: self.rule.clone(),
            sources: self.sources(),
            sweep,
            charts: self.charts.clone(),
            studies,
        })
    }
}

fn located(error: Error, text: &Option<Arc<RequestText>>) -> Error {
    text.iter().fold(error, |error, text| text.root.locate(error))
}

fn rule(request: &Request, files: &dyn Files) -> Result<Arc<Rule>> {
    match (&request.rule, &request.roll) {
        (Some(_), None) if request.dialect.is_some() => both_given("rule", "dialect"),
        (Some(_), None) if !request.beside.is_empty() => both_given("rule", "beside"),
        (Some(name), None) => Rule::load(files, name).under_key("rule"),
        (None, Some(_)) => roll::rule_of(request),
        (None, None) => Err(Error::missing_key("rule", "\"dba/intelligence\"")),
        (Some(_), Some(_)) => both_given("rule", "roll"),
    }
}

/// Gives a new sweep the request's cases, values, outputs and measures.
fn fill(sweep: &mut Sweep, request: &Request, files: &dyn Files) -> Result<()> {
    optional("cases", &request.cases, |path| {
        sweep.add_cases(&read_sheet(files, files.folder(), path)?)
    })?;
    if !request.beside.is_empty() {
        let name = sweep.rule.params[0].name.clone();
        sweep.vary(&name, &"all".into())?;
    }
    for (name, values) in &request.sweep {
        let misplaced = |error: Error| match read::is_analysis_key(name) {
            true => error.coded(ErrorCode::KeyAmongParameters { key: name.clone() }),
            false => error,
        };
        let known = sweep.param(name).at_key(name).map_err(misplaced);
        known.and_then(|_| sweep.vary(name, values).under_key(name)).under_key("sweep")?;
    }
    for (chooser, play) in Chooser::BOTH.into_iter().zip([request.play, request.opponent]) {
        optional(chooser.key(), &play, |play| sweep.set_play(chooser, *play))?;
    }
    // A search does not list its cells, and may have any number.
    if request.only != Some(Part::Studies) {
        sweep.grid.checked_len().under_key("sweep")?;
    }
    sweep.chosen_outputs = request.outputs.as_ref().map(|_| Vec::new());
    each_item("outputs", request.outputs.as_deref().unwrap_or_default(), |name| {
        sweep.add_output(name)
    })?;
    for (name, formula) in &request.measures {
        sweep.add_measure(name, formula).under_key(name).under_key("measures")?;
    }
    Ok(())
}

fn both_given<T>(first: &str, second: &str) -> Result<T> {
    let error = Error::input(format!("both `{first}` and `{second}` are given"));
    Err(error.help("keep one of them")).at_key(second)
}

/// A request's settings, with the defaults for what it leaves out.
pub fn run_settings(request: &Request) -> Result<RunSettings> {
    if request.trials.is_some() && request.precision.is_some() {
        return both_given("trials", "precision");
    }
    let trials = optional("trials", &request.trials, Effort::of_trials)?;
    let precision = optional("precision", &request.precision, Effort::of_precision)?;
    let (default, sweeps) =
        (RunSettings::default(), request.only.is_none_or(|only| only == Part::Sweep));
    Ok(RunSettings {
        method: request.method.unwrap_or(if sweeps { default.method } else { Method::Auto }),
        effort: trials.or(precision).unwrap_or(default.effort),
        seed: request.seed.unwrap_or(default.seed),
        view: request.view.unwrap_or(default.view),
        fractions: request.fractions.unwrap_or(default.fractions),
    })
}

/// Without a name, the first of a kind is called after its key, and the next gets `-2`.
fn add_study(
    studies: &mut Vec<StudyEntry>,
    (key, index): (&'static str, usize),
    [name, title]: [&Option<String>; 2],
    study: Result<impl Study + 'static>,
) -> Result<()> {
    let study = Box::new(study.under_item(key, index)?);
    let numbered = || if index == 0 { key.to_owned() } else { format!("{key}-{}", index + 1) };
    let name = name.clone().unwrap_or_else(numbered);
    let entry = StudyEntry { key: (key, index), name, title: title.clone(), study };
    check_name(&entry, studies).under_key("name").under_item(key, index)?;
    studies.push(entry);
    Ok(())
}

fn check_name(entry: &StudyEntry, earlier: &[StudyEntry]) -> Result<()> {
    let name = &entry.name;
    let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-';
    if !(1..=50).contains(&name.len()) || !name.chars().all(is_plain) {
        return Err(Error::input(format!("`{name}` cannot name a file"))
            .help("use up to 50 of a-z, 0-9, `_` and `-`, and put other words in `title`"));
    }
    let files = |StudyEntry { key, name, study, .. }: &StudyEntry| {
        let matrix = (key.0 == "matchups").then(|| matrix_name(name));
        let other = study.file_ending().map(|it| file_name(name, it.trim_end_matches(".csv")));
        let all = [name.clone(), sobol_name(name)].into_iter().chain(matrix).chain(other);
        all.map(|file| file.to_lowercase()).collect::<Vec<_>>()
    };
    let mut taken = earlier.iter().flat_map(files).chain(TAKEN_NAMES.map(str::to_owned));
    if taken.any(|file| files(entry).contains(&file)) {
        return Err(Error::input(format!("another table is already called `{name}`"))
            .help("give this entry another `name`"));
    }
    Ok(())
}
