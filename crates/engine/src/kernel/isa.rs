//! Instruction sets, and functions that are compiled once for each.

use std::fmt;

use oddsmith_model::{Error, Result};

/// A set of vector instructions that this machine has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InstructionSet(SimdLevel);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SimdLevel {
    /// Whatever the compiler's target always has: SSE2, or NEON on ARM.
    Baseline,
    Avx2,
    /// With the byte permutes of Ice Lake and Zen 4. Older AVX-512 machines use AVX2.
    Avx512,
}

const NAMES: [(SimdLevel, &str); 3] =
    [(SimdLevel::Baseline, "baseline"), (SimdLevel::Avx2, "avx2"), (SimdLevel::Avx512, "avx512")];

impl InstructionSet {
    pub(super) const BASELINE: Self = Self(SimdLevel::Baseline);

    /// The instruction sets of this machine, slowest first.
    pub fn available() -> Vec<Self> {
        NAMES
            .into_iter()
            .filter(|(level, _)| level.is_detected())
            .map(|(level, _)| Self(level))
            .collect()
    }

    /// The best one, within the cap that the environment variable `ODDSMITH_SIMD` may set.
    ///
    /// # Errors
    /// If the variable holds anything but `baseline`, `avx2` or `avx512`.
    pub fn from_environment() -> Result<Self> {
        let cap = std::env::var_os("ODDSMITH_SIMD").filter(|cap| !cap.is_empty());
        let cap = cap.map_or("avx512".into(), |cap| cap.to_string_lossy().into_owned());
        let allowed = NAMES.iter().position(|(_, name)| *name == cap).ok_or_else(|| {
            Error::input(format!("ODDSMITH_SIMD cannot be `{cap}`"))
                .suggest(&cap, NAMES.map(|(_, name)| name))
        })?;
        let levels = NAMES[..=allowed].iter().map(|(level, _)| *level);
        Ok(Self(levels.rev().find(|level| level.is_detected()).unwrap_or(SimdLevel::Baseline)))
    }

    /// Only levels that were detected are ever wrapped, which makes it sound to dispatch on this.
    pub(super) fn level(self) -> SimdLevel {
        self.0
    }
}

impl SimdLevel {
    fn is_detected(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::is_x86_feature_detected as has;
            let avx2 = has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt");
            let avx512 = has!("avx512f")
                && has!("avx512bw")
                && has!("avx512vl")
                && has!("avx512dq")
                && has!("avx512vbmi")
                && has!("avx512vbmi2");
            self == Self::Baseline || (avx2 && (self == Self::Avx2 || avx512))
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            self == Self::Baseline
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(NAMES[self.0 as usize].1)
    }
}

/// Compiles a function for each instruction set, and gives it a first argument that picks one.
///
/// The dispatch crates pick by themselves, while tests and `ODDSMITH_SIMD` need to pick each set in
/// one process. Slices stay arguments, not captures, so that the compiler knows they are distinct.
macro_rules! vectorised {
    ($(#[$doc:meta])* $visibility:vis fn $name:ident[$($generics:tt)*]($($argument:ident: $of:ty),* $(,)?) $(-> $result:ty)? $body:block) => {
        $(#[$doc])*
        #[inline]
        #[allow(clippy::too_many_arguments)]
        $visibility fn $name<$($generics)*>(set: $crate::kernel::InstructionSet, $($argument: $of),*) $(-> $result)? {
            #[inline(never)]
            fn baseline<$($generics)*>($($argument: $of),*) $(-> $result)? $body
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn avx2<$($generics)*>($($argument: $of),*) $(-> $result)? $body
            #[cfg(target_arch = "x86_64")]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt,avx512f,avx512bw,avx512vl,avx512dq,avx512vbmi,avx512vbmi2")]
            fn avx512<$($generics)*>($($argument: $of),*) $(-> $result)? $body
            match set.level() {
                // SAFETY: an `InstructionSet` of this level exists only if these features were detected.
                #[cfg(target_arch = "x86_64")]
                $crate::kernel::isa::SimdLevel::Avx512 => unsafe { avx512($($argument),*) },
                // SAFETY: as above, this level exists only if its features were detected.
                #[cfg(target_arch = "x86_64")]
                $crate::kernel::isa::SimdLevel::Avx2 => unsafe { avx2($($argument),*) },
                _ => baseline($($argument),*),
            }
        }
    };
}

/// Calls a function of the `x86` module where the instruction set has one, and else runs the block.
macro_rules! intrinsics_or {
    ($set:expr, $avx512:ident, $avx2:ident, $arguments:tt, $portable:block) => {
        match $set.level() {
            // SAFETY: an `InstructionSet` of this level exists only if its features were detected.
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::isa::SimdLevel::Avx512 => unsafe { $crate::kernel::x86::$avx512 $arguments },
            // SAFETY: as above, this level exists only if its features were detected.
            #[cfg(target_arch = "x86_64")]
            $crate::kernel::isa::SimdLevel::Avx2 => unsafe { $crate::kernel::x86::$avx2 $arguments },
            _ => $portable,
        }
    };
}
