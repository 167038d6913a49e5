//! The names of the files that a job will leave, for finding a clash before any dice are rolled.

use oddsmith_model::Role;
use oddsmith_model::studies::{matrix_name, sobol_name};
use oddsmith_present::render::html::{REPORT_FILE, study_report_file};
use oddsmith_present::sweep::{chart_names, grids};
use oddsmith_study::Job;

use super::bundle::{Bundle, Formats};
use super::publish::{GRIDS_FILE, MOST_GRID_CELLS};

/// How many charts a study draws depends on what it finds. One that is not foreseen here, and whose
/// name is taken, gets another.
pub fn forecast(job: &Job, formats: &Formats) -> Vec<String> {
    let (design, mut tables, mut texts, mut charts) = (job.design(), vec![], vec![], vec![]);
    let (files, studies) = (job.study_files(), job.study_names());
    let lone = studies.first().filter(|_| job.sweep_charts().is_none());
    let report = lone.map(|(_, name)| study_report_file(name));
    texts.extend(files.iter().chain(&report).map(String::as_str));
    if let Some(asked) = job.sweep_charts() {
        tables.extend(["probabilities", "summary", "measures"].map(str::to_owned));
        charts.extend(chart_names(&design, asked, job.settings.view));
        texts.push(REPORT_FILE);
        if design.grid.len() <= MOST_GRID_CELLS && grids::sides(&design, &[]).is_ok() {
            texts.push(GRIDS_FILE);
        }
    }
    let has_rulings = design.grid.rule.params.iter().any(|param| param.role != Role::Param);
    for (key, name) in studies {
        tables.push(name.to_owned());
        charts.push(name.to_owned());
        charts.extend((key == "compare").then(|| format!("{name}-sides")));
        tables.extend((key == "matchups").then(|| matrix_name(name)));
        if key == "sensitivity" {
            // Readings and assumptions have a tornado of their own.
            charts.extend(has_rulings.then(|| name.to_owned()));
            tables.push(sobol_name(name));
            charts.push(sobol_name(name));
        }
    }
    Bundle::names_for(&tables, formats, &texts, &charts)
}
