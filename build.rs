//! Rebuilds the crate when a built-in file is added, and has the linker keep the program small.

use std::env;
use std::path::Path;
use std::process::Command;

/// Unoptimised dependencies repeat many generic functions to the byte: a sixth of the program.
const MERGE_EQUAL_FUNCTIONS: &str = "-Wl,--icf=all";

fn main() {
    println!("cargo::rerun-if-changed=analyses");
    println!("cargo::rerun-if-changed=cookbook");
    let is = |name: &str, value: &str| env::var(name).is_ok_and(|found| found == value);
    if is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && links_with(MERGE_EQUAL_FUNCTIONS) == Some(true)
    {
        println!("cargo::rustc-link-arg-bins={MERGE_EQUAL_FUNCTIONS}");
    }
}

/// Tries it on an empty program, since GNU ld refuses some arguments that lld takes.
fn links_with(argument: &str) -> Option<bool> {
    let folder = env::var_os("OUT_DIR")?;
    let source = Path::new(&folder).join("empty.rs");
    std::fs::write(&source, "fn main() {}").ok()?;
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let linking = Command::new(env::var_os("RUSTC")?)
        .arg(source)
        .arg("--out-dir")
        .arg(folder)
        .args(["--target", &env::var("TARGET").ok()?])
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .args(flags.split_terminator('\x1f'))
        .arg(format!("-Clink-arg={argument}"))
        .output();
    Some(linking.ok()?.status.success())
}
