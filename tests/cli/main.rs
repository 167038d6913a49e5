//! The program, run as users run it.

mod ask;
mod bounds;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod dialects;
mod docs;
mod large_sweeps;
mod limits;
mod messages;
mod nothing_lost;
mod other_systems;
mod shared_folders;
mod tables;
