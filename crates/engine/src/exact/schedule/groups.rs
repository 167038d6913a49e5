//! Gathers dice, and the steps that boil them down, into groups within groups.
//!
//! A group is solved once for each combination of its inputs. In a Risk battle that turns 1,176 rolls
//! into 4 outcomes before they ever meet the armies' sizes.
//!
//! Each step joins the smallest cluster that has all it reads, or merges those that do. A cluster
//! then becomes a group if it boils its dice down, and is else dissolved in the one around it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::plan::{Op, PoolResult, Range, Reg, Step};

const ROOT: usize = 0;
/// How deep clusters lie in one another.
const DEEPEST: usize = 14;
/// Outputs with so many bits in all are few, whatever they come from.
const NARROW: f64 = 10.0;
/// Ranges overrate how many values a number takes, and the more so the wider they are.
const MOST_BITS: f64 = 8.0;
/// A loop that starts from a wider number carries it along, and is no function to remember.
const FEW_STARTS: u64 = 16;

pub enum Item<'p> {
    /// With its inputs.
    Step(&'p Step, Vec<Reg>),
    Group {
        inputs: Vec<Reg>,
        items: Vec<Item<'p>>,
        outputs: Vec<Reg>,
    },
    Record(usize),
}

pub fn is_source(step: &Step) -> bool {
    match step {
        Step::Set(_, op) => matches!(op, Op::Roll { .. } | Op::Happens { .. }),
        Step::Check(_) => false,
        _ => true,
    }
}

/// A later part of a pool or a deal. With a cluster of its own, all the parts after it would be
/// listed together, before any is read.
fn goes_on(step: &Step) -> bool {
    match step {
        Step::Pool(pool) => match &pool.result {
            PoolResult::Showing { earlier, .. } => !earlier.is_empty(),
            PoolResult::Next { before, .. } => before[0].reg().is_some(),
            _ => false,
        },
        Step::Deal(deal) => deal.kind.is_none() && deal.operands().any(|it| it.reg().is_some()),
        _ => false,
    }
}

#[derive(Default)]
struct Cluster {
    parent: usize,
    children: Vec<usize>,
    /// The positions of its own steps.
    steps: Vec<usize>,
    inputs: FxHashSet<Reg>,
    /// The position of the first step anywhere in it. Its inputs are earlier, or free of chance.
    first: usize,
    height: usize,
    sources: usize,
    /// The inputs that its dice need.
    for_dice: FxHashSet<Reg>,
    /// A loop in it carries a wide input along.
    carries: bool,
    outputs: Vec<Reg>,
}

/// Where a register is set.
#[derive(Clone, Copy)]
struct Origin {
    cluster: usize,
    position: usize,
}

struct Clusters<'r> {
    all: Vec<Cluster>,
    /// Only of the registers that chance has a part in.
    origins: FxHashMap<Reg, Origin>,
    ranges: &'r [Range],
}

/// What a cluster hands to the one around it.
#[derive(Default)]
struct Contents<'p> {
    /// Each with its first position.
    items: Vec<(usize, Item<'p>)>,
    /// The bits of chance that have gone into it.
    bits: f64,
    /// Some part has too many outputs, and no group has boiled them down yet.
    is_wide: bool,
    has_loop: bool,
    /// A pool or a deal in it comes in parts, which should meet their readers one by one.
    has_parts: bool,
}

/// `needed` are the registers that are read after the steps, which may be run again and again.
pub fn grouped<'p>(
    items: Vec<Item<'p>>,
    ranges: &[Range],
    needed: &FxHashSet<Reg>,
    is_repeated: bool,
) -> Vec<Item<'p>> {
    let mut clusters =
        Clusters { all: vec![Cluster::default()], origins: FxHashMap::default(), ranges };
    let steps = || {
        items.iter().filter_map(|item| {
            if let Item::Step(step, reads) = item { Some((*step, reads)) } else { None }
        })
    };
    let homes: Vec<usize> = steps()
        .enumerate()
        .map(|(position, (step, reads))| clusters.place(position, step, reads))
        .collect();
    let reads =
        steps().zip(homes).flat_map(|((_, reads), home)| reads.iter().map(move |reg| (*reg, home)));
    let mut seen = FxHashSet::default();
    for (reg, reader) in reads.chain(needed.iter().map(|reg| (*reg, ROOT))) {
        let mut cluster = clusters.origins.get(&reg).map_or(ROOT, |origin| origin.cluster);
        while !clusters.is_within(reader, cluster) {
            clusters.all[cluster].outputs.extend(seen.insert((reg, cluster)).then_some(reg));
            cluster = clusters.all[cluster].parent;
        }
    }
    let mut items: Vec<Option<Item<'p>>> = items.into_iter().map(Some).collect();
    in_order(clusters.contents(ROOT, &mut items, is_repeated).items)
}

fn in_order(mut items: Vec<(usize, Item<'_>)>) -> Vec<Item<'_>> {
    items.sort_by_key(|(first, _)| *first);
    items.into_iter().map(|(_, item)| item).collect()
}

impl Clusters<'_> {
    fn is_within(&self, mut inner: usize, outer: usize) -> bool {
        while inner != outer && inner != ROOT {
            inner = self.all[inner].parent;
        }
        inner == outer
    }

    /// The child of a cluster in which a register is set.
    fn child_with(&self, reg: Reg, cluster: usize) -> Option<usize> {
        let mut inner = self.origins.get(&reg)?.cluster;
        while inner != ROOT && self.all[inner].parent != cluster {
            inner = self.all[inner].parent;
        }
        (inner != ROOT).then_some(inner)
    }

    /// Gives a step its cluster.
    fn place(&mut self, position: usize, step: &Step, reads: &[Reg]) -> usize {
        let (is_source, mut home, mut depth) = (is_source(step), ROOT, 0);
        let children = loop {
            let owners: Vec<Option<usize>> =
                reads.iter().map(|reg| self.child_with(*reg, home)).collect();
            let mut children: Vec<usize> = owners.iter().flatten().copied().collect();
            children.sort_unstable();
            children.dedup();
            let has_all = |child: &&usize| {
                reads.iter().zip(&owners).all(|(reg, owner)| {
                    *owner == Some(**child) || self.all[**child].inputs.contains(reg)
                })
            };
            match children.iter().take(4).find(has_all) {
                Some(child) => (home, depth) = (*child, depth + 1),
                None => break children,
            }
        };
        if !children.is_empty() {
            home = self.merged(home, depth, children, reads, is_source).unwrap_or(home);
        }
        if is_source && depth < DEEPEST && !goes_on(step) {
            let is_wide = |reg: Reg| self.ranges[reg.index()].size() > FEW_STARTS;
            let carries = matches!(step, Step::Loop(inner) if inner.carried.iter().any(|it| it.first.reg().is_some_and(is_wide)));
            let inputs: FxHashSet<Reg> = reads.iter().copied().collect();
            let cluster = Cluster {
                for_dice: inputs.clone(),
                inputs,
                first: position,
                carries,
                ..Cluster::default()
            };
            home = self.adopt(home, cluster);
        }
        self.all[home].steps.push(position);
        if is_source {
            self.for_each_around(home, |cluster, levels| {
                (cluster.sources, cluster.height) =
                    (cluster.sources + 1, cluster.height.max(levels));
            });
        }
        if is_source || reads.iter().any(|reg| self.origins.contains_key(reg)) {
            self.origins.extend(
                step.results().into_iter().map(|reg| (reg, Origin { cluster: home, position })),
            );
        }
        home
    }

    /// Visits a cluster and those around it, each with how many levels further out it is.
    fn for_each_around(&mut self, mut cluster: usize, mut visit: impl FnMut(&mut Cluster, usize)) {
        for levels in 0.. {
            if cluster == ROOT {
                break;
            }
            visit(&mut self.all[cluster], levels);
            cluster = self.all[cluster].parent;
        }
    }

    fn adopt(&mut self, parent: usize, cluster: Cluster) -> usize {
        let id = self.all.len();
        self.all.push(Cluster { parent, ..cluster });
        self.all[parent].children.push(id);
        id
    }

    /// One cluster around some children of another, for a step that reads them all. There is none
    /// if it might need what comes of itself.
    fn merged(
        &mut self,
        parent: usize,
        depth: usize,
        mut children: Vec<usize>,
        reads: &[Reg],
        is_source: bool,
    ) -> Option<usize> {
        children.sort_by_key(|child| std::cmp::Reverse(self.all[*child].sources));
        let (largest, members): (_, FxHashSet<usize>) =
            (children[0], children.iter().copied().collect());
        let first = children.iter().map(|child| self.all[*child].first).min()?;
        let is_input =
            |reg: &Reg| self.child_with(*reg, parent).is_none_or(|child| !members.contains(&child));
        let of_children = children.iter().flat_map(|child| &self.all[*child].inputs);
        let mut inputs: FxHashSet<Reg> = of_children.copied().filter(is_input).collect();
        let of_dice = children.iter().flat_map(|child| &self.all[*child].for_dice);
        let for_dice =
            of_dice.chain(reads.iter().filter(|_| is_source)).copied().filter(is_input).collect();
        inputs.extend(reads.iter().copied().filter(is_input));
        let height = |children: &[usize]| {
            children.iter().map(|child| self.all[*child].height + 1).max().unwrap_or(0)
        };
        let is_late =
            |reg: &Reg| self.origins.get(reg).is_some_and(|origin| origin.position >= first);
        if inputs.iter().any(is_late) || depth + height(&children[1..]) > DEEPEST {
            return None;
        }
        let carries = children.iter().any(|it| self.all[*it].carries);
        // A long sum of dice grows one cluster, and is not wrapped in a new one for each die.
        let grows = self.all[largest].sources > 1 && inputs == self.all[largest].inputs;
        let wraps = !grows && depth + height(&children) <= DEEPEST;
        let moved = &children[usize::from(!wraps)..];
        let (height, sources) =
            (height(moved), children.iter().map(|child| self.all[*child].sources).sum());
        let home = if wraps { self.adopt(parent, Cluster::default()) } else { largest };
        moved.iter().for_each(|child| self.all[*child].parent = home);
        let cluster = &mut self.all[home];
        cluster.children.extend(moved);
        (cluster.inputs, cluster.for_dice) = (inputs, for_dice);
        (cluster.first, cluster.sources, cluster.carries) = (first, sources, carries);
        self.for_each_around(home, |cluster, levels| {
            cluster.height = cluster.height.max(height + levels)
        });
        Some(home)
    }

    fn bits(&self, regs: &[Reg]) -> f64 {
        let bits = |reg: &Reg| {
            f64::from(self.ranges[reg.index()].size().saturating_sub(1).max(1).ilog2() + 1)
        };
        regs.iter().map(|reg| bits(reg).min(MOST_BITS)).sum()
    }

    fn contents<'p>(
        &mut self,
        id: usize,
        items: &mut [Option<Item<'p>>],
        is_repeated: bool,
    ) -> Contents<'p> {
        let mut all = Contents::default();
        for position in std::mem::take(&mut self.all[id].steps) {
            if let Some(Item::Step(step, _)) = items[position].as_ref() {
                all.bits += if is_source(step) { self.bits(&step.results()) } else { 0.0 };
                all.has_loop |= matches!(step, Step::Loop(_));
                all.has_parts |= goes_on(step);
            }
            all.items.extend(items[position].take().map(|item| (position, item)));
        }
        for child in std::mem::take(&mut self.all[id].children) {
            // A child that was merged has another parent now.
            if self.all[child].parent == id {
                let Contents { items, bits, is_wide, has_loop, has_parts } =
                    self.contents(child, items, is_repeated);
                all.items.extend(items);
                all.has_parts |= has_parts;
                (all.bits, all.is_wide, all.has_loop) =
                    (all.bits + bits, all.is_wide || is_wide, all.has_loop || has_loop);
            }
        }
        let Cluster { inputs, for_dice, mut outputs, first, carries, .. } =
            std::mem::take(&mut self.all[id]);
        let bits = self.bits(&outputs);
        let is_narrow =
            outputs.len() <= 2 || bits <= NARROW || (outputs.len() <= 4 && bits <= 0.75 * all.bits);
        let is_lone = all.items.len() == 1;
        let is_wanted = match is_repeated {
            true => !is_lone || (all.has_loop && matches!(all.items[0].1, Item::Step(..))),
            false => !is_lone && !inputs.is_empty() && !all.has_loop,
        };
        // With an input that no die needs, it has so many cases that it must have much to boil down.
        if (carries || inputs.len() > for_dice.len()) && (!all.is_wide || all.has_parts) {
            return all;
        }
        if id == ROOT || !(is_narrow || is_lone) {
            return Contents { is_wide: true, ..all };
        }
        if !is_wanted {
            return Contents { is_wide: false, ..all };
        }
        let mut inputs = Vec::from_iter(inputs);
        inputs.sort_unstable();
        outputs.sort_unstable();
        let group = Item::Group { inputs, items: in_order(all.items), outputs };
        Contents { items: vec![(first, group)], is_wide: false, has_parts: false, ..all }
    }
}
