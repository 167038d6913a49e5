//! Questions put to a rule: compare, sensitivity, tune and check.
