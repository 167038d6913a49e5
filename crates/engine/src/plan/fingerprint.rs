//! A hash of all that a plan does, to find again what has been worked out before.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3Default;

use super::steps::{Plan, Step};

impl Plan {
    /// Plans for the kernel that have one fingerprint record the same values in every trial.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3Default::new();
        hash_steps(&self.steps, &mut hasher);
        for record in &self.records {
            (record.value, record.scale, record.when).hash(&mut hasher);
        }
        hasher.digest128()
    }
}

fn hash_steps(steps: &[Step], hasher: &mut Xxh3Default) {
    steps.len().hash(hasher);
    for step in steps {
        std::mem::discriminant(step).hash(hasher);
        match step {
            Step::Set(reg, op) => (reg, op).hash(hasher),
            Step::Check(check) => (check.ok, check.live).hash(hasher),
            Step::Loop(it) => {
                (it.live, it.passes, it.condition, it.carried.len()).hash(hasher);
                it.carried.iter().for_each(|it| (it.reg, it.first, it.next).hash(hasher));
                hash_steps(&it.head, hasher);
                hash_steps(&it.body, hasher);
            }
            Step::Branch(branch) => {
                branch.live.hash(hasher);
                hash_steps(&branch.steps, hasher);
            }
            Step::Pool(_) | Step::Deal(_) | Step::Sort(_) => {
                unreachable!("only the solver's plans have these")
            }
        }
    }
}
