//! The command line: one module for each command.

mod analyses;
mod ask;
mod authoring;
mod bench;
mod browser;
mod console;
mod explain;
mod interrupt;
mod options;
mod pace;
mod progress;
mod roll;
mod rules;
mod run;
mod serving;
mod shell;
mod status;
mod study;
mod sweep;
mod workbench;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use oddsmith_present::FrontEnd;

use shell::Shell;
use status::Status;

/// Odds and balance for tabletop games: write a dice rule, sweep its modifiers, get tables and charts.
#[derive(Parser)]
#[command(name = "oddsmith", version, arg_required_else_help = true, max_term_width = 110)]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Workbench(workbench::Arguments),
    Share(workbench::share::Arguments),
    Run(run::Arguments),
    Sweep(sweep::Arguments),
    Roll(roll::Arguments),
    Rules(rules::Arguments),
    Explain(explain::Arguments),
    Compare(study::compare::Arguments),
    Sensitivity(study::sensitivity::Arguments),
    Tune(study::tune::Arguments),
    Check(study::check::Arguments),
    Matchups(study::roster::Matchups),
    Balance(study::roster::Balance),
    Playtest(study::playtest::Arguments),
    Policy(study::policy::Arguments),
    New(authoring::new::Arguments),
    Completions(authoring::completions::Arguments),
    Bench(bench::Arguments),
    Ask(ask::Arguments),
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    let matches = Shell::NATIVE.with_own_examples(CommandLine::command()).get_matches();
    let CommandLine { command } =
        CommandLine::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    interrupt::handle();
    let status = match command {
        Command::Workbench(arguments) => arguments.run(),
        Command::Share(arguments) => arguments.run(),
        Command::Run(arguments) => arguments.run(),
        Command::Sweep(arguments) => arguments.run(),
        Command::Roll(arguments) => arguments.run(),
        Command::Rules(arguments) => arguments.run(),
        Command::Explain(arguments) => arguments.run(),
        Command::Compare(arguments) => arguments.run(),
        Command::Sensitivity(arguments) => arguments.run(),
        Command::Tune(arguments) => arguments.run(),
        Command::Check(arguments) => arguments.run(),
        Command::Matchups(arguments) => arguments.run(),
        Command::Balance(arguments) => arguments.run(),
        Command::Playtest(arguments) => arguments.run(),
        Command::Policy(arguments) => arguments.run(),
        Command::New(arguments) => arguments.run(),
        Command::Completions(arguments) => arguments.run(CommandLine::command()),
        Command::Bench(arguments) => arguments.run(),
        Command::Ask(arguments) => arguments.run(),
    };
    interrupt::let_handler_finish();
    ExitCode::from(
        status.unwrap_or_else(|error| Status::reporting(&FrontEnd::Flags.advise(error))) as u8
    )
}
