//! Each reader on any text. Most texts are refused; none may panic or hang.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use oddsmith_engine::exact::{self, Budget, Failure};
use oddsmith_engine::kernel::{InstructionSet, Machine, Pairing, Program};
use oddsmith_engine::plan::{Pools, plan_outputs};
use oddsmith_engine::{Findings, stats};
use oddsmith_language::files::{self, InMemory};
use oddsmith_language::rule::Rule;
use oddsmith_language::{dialect, syntax, trace};
use oddsmith_model::{Dialect, Effort, Result, Source, Span};
use oddsmith_study::read::{self, typography};
use oddsmith_study::{Job, Sweep};

use super::workbooks;
use crate::disk::Files;
use crate::library;

static EVERY_KIND: LazyLock<Arc<Rule>> = LazyLock::new(|| {
    let text = "param horse = 0 in -2..9  param morale = 1 in 1..4 step 0.5  param share = 50% in 0%..100%  param any = 0
        param spies = false  param land = \"open\" in [\"open\", \"=1\"]  param picks = [\"a\", \"b\"]
        output y = d6 > horse  output x = d4 when y  output label = land";
    Rule::parse(&Files::without_disk(), "kinds", text).expect("it is a valid rule")
});

/// Writing an error out is part of the job.
fn finish<T>(result: Result<T>) {
    if let Err(error) = result {
        assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
        _ = error.place();
    }
}

/// Checks a rule, and takes it through both engines.
pub fn rule(text: &str) {
    finish(Rule::parse(&Files::without_disk(), "fuzzed", text).and_then(|rule| {
        let cell = rule.defaults();
        trace::unmet_requirement(&rule, &cell)?;
        let sweep = Sweep::new(rule);
        let rule = sweep.played(&cell)?;
        let plan = |pools| plan_outputs(&rule, &cell, pools);
        let rolled = plan(Pools::Rolled)?;
        let solved = match exact::solve(&plan, Budget::SMALL) {
            Ok(solved) => Some(solved),
            Err(Failure::Fault(error)) => return Err(error),
            Err(Failure::OverBudget(_)) => None,
        };
        let program = Program::compile(&rolled, Pairing::Independent)?;
        let mut machine = Machine::new(&program, InstructionSet::from_environment()?, 1);
        machine.run_chunk(0, 100)?;
        let findings = Findings::of(Some((rolled, machine.into_tallies())), solved);
        for (record, output) in rule.outputs.iter().enumerate() {
            let p_value = stats::agreement(&findings.distribution(record, &output.kind), 100);
            assert!(p_value.is_none_or(|p_value| p_value > 1e-15), "the engines disagree");
        }
        Ok(())
    }));
}

/// Translates a roll from each table top's notation.
pub fn dialects(text: &str) {
    for from in [Dialect::Roll20, Dialect::Foundry] {
        let translation = dialect::translate(from, text);
        finish(
            translation.and_then(|ours| syntax::parse_expression(&Span::snippet("roll", &ours))),
        );
    }
}

/// Reads each line as a setting, a measure, a number of trials, a precision and a table top's roll.
pub fn values(text: &str) {
    let mut sweep = library::Sweep(Sweep::new(EVERY_KIND.clone()));
    for line in text.lines().take(8) {
        finish(sweep.clone().vary(line).map(|varied| sweep = varied));
        finish(sweep.clone().measure(line));
        finish(Effort::of_trials(&line.into()));
        finish(Effort::of_precision(&line.into()));
        dialects(line);
    }
    finish(sweep.0.grid.checked_len().and_then(|cells| sweep.0.grid.values(cells - 1)));
}

/// Rules that between them read a table in every way.
const TABLE_READERS: [&str; 4] = [
    "output x = t[d6]",
    "output x = t[d6, d3 / 2, shift = 1] == \"AE\"",
    "let unit = rows(t)[1]  output x = if t[unit, \"flies\"] then t[unit, \"cost\"] else 0",
    "output x = t[\"Knight\", columns(t)[1]]",
];

/// One file, under every name.
struct Only<'a>(&'a [u8]);

impl files::Files for Only<'_> {
    fn bytes(&self, _: &Path, _: u64) -> Result<Vec<u8>> {
        Ok(self.0.to_vec())
    }
}

/// Reads a file in any encoding, or a workbook, as cases and as a table.
pub fn sheet(bytes: &[u8]) {
    let read = |name: &str| files::read_sheet(&Only(bytes), Some(Path::new("")), name.as_ref());
    finish(read("fuzzed.xlsx#Units").or_else(|_| read("fuzzed.csv")).map(|file| {
        let mut sweep = Sweep::new(EVERY_KIND.clone());
        finish(sweep.add_cases(&file).and_then(|()| sweep.grid.values(sweep.grid.len() - 1)));
        for reader in TABLE_READERS {
            let rule = format!("table t from \"t.csv\"  {reader}");
            let texts = [("a.rule".into(), rule), ("t.csv".into(), file.text.clone())];
            finish(Rule::load(&InMemory { texts: &texts, behind: &() }, "a.rule").and_then(
                |rule| {
                    assert!(
                        !rule
                            .remarks
                            .iter()
                            .any(|remark| remark.message.contains(char::is_control))
                    );
                    plan_outputs(&rule, &rule.defaults(), Pools::Rolled).map(drop)
                },
            ));
        }
    }));
}

/// Reads a text as the sheet of an `.ods` and of an `.xlsx` workbook. Damage to a whole workbook
/// would never get past its checksums.
pub fn workbook_part(xml: &[u8]) {
    sheet(&workbooks::ods(xml));
    sheet(&workbooks::xlsx(xml));
}

/// Straightens an analysis's text, which leaves plain ASCII as it is.
pub fn typography(text: &str) {
    let straightened = typography::straightened(text);
    assert!(!text.is_ascii() || straightened == text);
}

/// Reads and checks a request, as an analysis and as JSON.
pub fn request(text: &str) {
    for read in [read::analysis, read::json] {
        let request = read(&Source::new("fuzzed", text));
        finish(request.and_then(|request| Job::prepare(&request, &Files::without_disk())));
    }
}
