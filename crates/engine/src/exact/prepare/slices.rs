//! Plans for some of a plan's records, or for a part of one record's values.

use super::editor::{Editor, rewrite};
use crate::plan::{Binary, Operand, Plan, Range, Reg, Step, drop_dead_steps, needed_for};

/// The records in groups that are solved apart. Two counters of one loop have far more values
/// together than each has alone, so a group needs no more of a loop than one of its records does.
pub fn slices(plan: &Plan) -> Vec<Vec<usize>> {
    let mut loops: Vec<Vec<Reg>> = Vec::new();
    plan.for_each_step(&mut |step| {
        loops.extend(matches!(step, Step::Loop(_)).then(|| step.results()))
    });
    loops.retain(|carried| carried.len() > 1);
    if loops.is_empty() || plan.records.len() < 2 {
        return vec![(0..plan.records.len()).collect()];
    }
    let mut slices: Vec<(Vec<usize>, Vec<bool>)> = Vec::new();
    for (index, record) in plan.records.iter().enumerate() {
        let needed = needed_for(plan, [record.value, record.when]);
        let covers = |a: &[bool], b: &[bool], carried: &[Reg]| {
            carried.iter().all(|reg| a[reg.index()] >= b[reg.index()])
        };
        let fits = |other: &[bool]| {
            loops.iter().all(|it| covers(&needed, other, it) || covers(other, &needed, it))
        };
        match slices.iter_mut().find(|(_, other)| fits(other)) {
            Some((records, all)) => {
                records.push(index);
                all.iter_mut().zip(&needed).for_each(|(all, own)| *all |= own);
            }
            None => slices.push((vec![index], needed)),
        }
    }
    slices.into_iter().map(|(records, _)| records).collect()
}

/// Unless it `proves_ends`, a loop that these records do not read is left out.
pub fn with_records(plan: &Plan, records: &[usize], proves_ends: bool) -> Plan {
    let records = records.iter().map(|record| plan.records[*record]).collect();
    let mut plan = Plan { records, pairs: Vec::new(), ..plan.clone() };
    if !proves_ends {
        rewrite(&mut plan, &mut |mut step, editor| {
            if let Step::Loop(inner) = &mut step {
                inner.weight = 0;
            }
            editor.steps.push(step);
        });
    }
    drop_dead_steps(&mut plan);
    plan
}

/// A plan of one record, with all its values past `cap` recorded as that.
pub fn capped(mut plan: Plan, cap: i64, is_high: bool) -> Plan {
    let mut editor = Editor { ranges: &mut plan.ranges, steps: plan.steps };
    let record = &mut plan.records[0];
    let (binary, kept) = if is_high {
        (Binary::Min, Range::at_most(cap))
    } else {
        (Binary::Max, Range::at_least(cap))
    };
    (record.value, record.range) =
        (editor.binary(binary, record.value, Operand::Const(cap)), record.range.within(kept));
    plan.steps = editor.steps;
    plan
}
