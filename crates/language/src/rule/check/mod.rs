//! The checker: resolves names, checks types, and inlines every call.
//!
//! It recurses once for each level of nesting. Large cases are marked `#[inline(never)]`, so that
//! their locals do not add to the stack frame of every level.

mod call;
mod cards;
mod choices;
mod constant;
mod counting;
mod dice;
mod exits;
mod expression;
mod functions;
mod items;
mod labels;
mod lists;
mod lookup;
mod measure;
mod measure_advice;
mod mistakes;
mod outputs;
mod pitfalls;
mod records;
mod rows;
mod scope;
mod statement;
mod types;
mod used_rule;
mod variables;

pub use functions::BUILT_IN as FUNCTIONS;

use rustc_hash::FxHashMap;

use super::checked::{Param, ParsedFile, Requirement, Rule};
use super::code::{Expr, Slot, Statement, StreamKey};
use super::order::Unordered;
use super::table_cells::CellParams;
use crate::syntax;
use labels::LabelSets;
use oddsmith_model::{Domain, Error, ErrorCode, Kind, Remark, Result, Span, limits, words};
use scope::{Frame, Module};
use types::Stage;

pub use measure::{condition, measure};

/// How often a rule is checked again, as one `var` may get its kind of value from another.
const RECHECKS: usize = 8;

struct Checker<'a> {
    module: Module<'a>,
    frame: Frame,
    params: Vec<Param>,
    requirements: Vec<Requirement>,
    constants: FxHashMap<Slot, Expr>,
    /// The lengths of the named lists that have one length in a cell.
    lengths: FxHashMap<Slot, Expr>,
    /// The dice term that a slot was declared with, if it holds just its total.
    totals: FxHashMap<Slot, Span>,
    /// The slots that are given a list of unlike dice, with the first of those.
    rolled_lists: FxHashMap<Slot, Span>,
    labels: LabelSets,
    /// To be added to with [`Remark::add_new`].
    remarks: Vec<Remark>,
    /// Those that it has gone on past.
    mistakes: Vec<Error>,
    widened: FxHashMap<StreamKey, variables::Widened>,
    has_widened: bool,
    /// A value that its `var` was not yet known to hold.
    last_widened: Option<Span>,
    /// Where each named list was first drawn from.
    draws: FxHashMap<cards::Cup, Span>,
    slots: usize,
    lists: usize,
    /// How many dice and calls have fed each name so far.
    ranks: FxHashMap<StreamKey, u64>,
    /// How often each `var` has been assigned to so far.
    versions: FxHashMap<Slot, usize>,
    /// The slots that names have been resolved to, in order.
    reads: Vec<Slot>,
    /// How many sources of chance have been met.
    rolls: usize,
    deals: usize,
    choices: usize,
    /// The highest stage that the current call has taken from outside itself.
    influence: Stage,
    inlined_parts: usize,
    depth: usize,
    loop_depth: usize,
}

pub fn rule(parsed: ParsedFile) -> Result<Rule> {
    let mut checker = Checker::new(&parsed);
    let mut body = checker.whole_rule();
    // A loop may read a list above the line that fills it, so what is learnt needs a fresh start.
    for _ in 0..RECHECKS {
        if checker.has_widened {
            checker = Checker { widened: checker.widened, ..Checker::new(&parsed) };
            body = checker.whole_rule();
        }
    }
    checker.mistakes.extend(checker.last_widened.take().map(|span| {
        Error::at(&span, "this puts a value inside itself, deeper each time")
            .help("join lists with `+`, and keep no list inside its own records")
    }));
    let outputs = checker.finished_outputs();
    checker.fail_on_mistakes()?;
    if outputs.is_empty() {
        let end = parsed.source.text.trim_end().len();
        let aim = parsed.file.items.iter().find_map(|item| match item {
            syntax::tree::Item::Aim(aim) => Some(aim.output.text()),
            _ => None,
        });
        let at = Span::whole(&parsed.source).at(end..end);
        return Err(Error::at(&at, "this rule records nothing")
            .help(format!("add a line such as `output {}`", aim.unwrap_or("total = 2d6"))));
    }
    let aim = checker.aim(&body, &outputs)?;
    let Checker { mut params, requirements, constants, labels, slots, remarks, .. } = checker;
    for param in &mut params {
        // A list of labels without a domain takes any label that the rule mentions.
        if let (Kind::Label(known), Domain::Open) =
            (&mut param.declared.kind, &param.declared.domain)
        {
            *known = labels.mentioned();
        }
    }
    Ok(Rule {
        parsed: parsed.into(),
        unordered: Unordered::of(&body, &outputs),
        shuffles_read_by_card: super::shuffles::read_by_card(&body, &outputs),
        params,
        cell_params: CellParams::default(),
        outputs,
        requirements,
        aim,
        constants,
        body,
        slots,
        remarks,
    })
}

impl<'a> Checker<'a> {
    fn new(parsed: &'a ParsedFile) -> Self {
        Self {
            module: Module::new(parsed),
            frame: Frame::default(),
            params: Vec::new(),
            requirements: Vec::new(),
            constants: FxHashMap::default(),
            lengths: FxHashMap::default(),
            totals: FxHashMap::default(),
            rolled_lists: FxHashMap::default(),
            labels: LabelSets::default(),
            remarks: parsed.remarks(),
            mistakes: parsed.file.mistakes.clone(),
            widened: FxHashMap::default(),
            has_widened: false,
            last_widened: None,
            draws: FxHashMap::default(),
            slots: 0,
            lists: 0,
            ranks: FxHashMap::default(),
            versions: FxHashMap::default(),
            reads: Vec::new(),
            rolls: 0,
            deals: 0,
            choices: 0,
            influence: Stage::Fixed,
            inlined_parts: 0,
            depth: 0,
            loop_depth: 0,
        }
    }

    fn whole_rule(&mut self) -> Vec<Statement> {
        let checked = self.items().and_then(|body| self.check_uncalled_functions().map(|()| body));
        let body = checked.map_err(|fatal| self.mistakes.push(fatal)).unwrap_or_default();
        self.mistakes.extend(self.check_inherited_names().err());
        body
    }

    fn new_slot(&mut self) -> Slot {
        self.slots += 1;
        Slot(self.slots - 1)
    }

    /// The stream key of the next call of `callee` in the statement being checked.
    fn next_stream_key(&mut self, callee: &str) -> StreamKey {
        let family = self.frame.dice_target.named(callee);
        let rank = self.ranks.entry(family).or_default();
        *rank += 1;
        family.numbered(*rank)
    }

    fn next_roll(&mut self) -> StreamKey {
        self.rolls += 1;
        self.influence = Stage::Varying;
        self.next_stream_key("d")
    }

    /// Checks something a level deeper, within the limits on nesting and expansion.
    fn nested<T>(&mut self, span: &Span, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth > limits::NESTING {
            return Err(syntax::too_deep(span));
        }
        self.count_inlined(1, span)?;
        self.depth += 1;
        let checked = check(self);
        self.depth -= 1;
        checked
    }

    fn count_inlined(&mut self, parts: usize, span: &Span) -> Result<()> {
        self.inlined_parts += parts;
        if self.inlined_parts > limits::EXPANSION {
            let limit = words::thousands(limits::EXPANSION);
            return Err(Error::at(
                span,
                format!("with every call written out, this rule has more than {limit} parts"),
            )
            .help("call functions from a loop, instead of many times over")
            .coded(ErrorCode::TooDeep));
        }
        Ok(())
    }
}
