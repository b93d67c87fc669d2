//! The command line: arguments in, text or JSON out.

mod alive;
mod commands;
mod compiling;
mod flags;
mod lit;
mod pairs;
mod parallel;
mod report;
mod reporter;
mod rule_seeds;
mod rules;
mod rules_table;
mod source;
mod summary;
mod tablegen;
mod validation;

use clap::{Parser, Subcommand};
use report::Status;
use std::process::ExitCode;

/// Checks vector and floating-point compiler combines: by interpreter, by proof and by fuzzing.
#[derive(Parser)]
#[command(name = "laneproof", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXIT_STATUS: &str = "Exit status: 0 proved or tested; 1 refuted or crashed; 2 bad usage or an unreadable file; \
    3 unknown or unsupported.";

#[derive(Subcommand)]
enum Command {
    Run(commands::run::Args),
    Verify(commands::verify::Args),
    Infer(commands::infer::Args),
    Validate(commands::validate::Args),
    Fuzz(commands::fuzz::Args),
    Triage(commands::triage::Args),
    Reduce(commands::reduce::Args),
    Combine(commands::combine::Args),
    Targets(commands::targets::Args),
    Completions(commands::manual::Completions),
    Manual(commands::manual::Manual),
}

/// What a command ends with. An error is bad usage or an unreadable file, in words ready to print.
type Outcome = Result<Status, String>;

impl Command {
    fn can_prove(&self) -> bool {
        match self {
            Command::Infer(_) => true,
            Command::Verify(_) | Command::Validate(_) | Command::Triage(_) | Command::Reduce(_) => true,
            Command::Fuzz(args) => args.has_compiler(),
            Command::Combine(args) => args.prove,
            Command::Run(_) | Command::Targets(_) | Command::Completions(_) | Command::Manual(_) => false,
        }
    }

    fn execute(self) -> Outcome {
        if self.can_prove() {
            laneproof_verifier::check_z3()?;
        }
        match self {
            Command::Run(args) => args.execute(),
            Command::Verify(args) => args.execute(),
            Command::Infer(args) => args.execute(),
            Command::Validate(args) => args.execute(),
            Command::Fuzz(args) => args.execute(),
            Command::Triage(args) => args.execute(),
            Command::Reduce(args) => args.execute(),
            Command::Combine(args) => args.execute(),
            Command::Targets(args) => args.execute(),
            Command::Completions(args) => args.execute(),
            Command::Manual(args) => args.execute(),
        }
    }
}

fn main() -> ExitCode {
    let outcome = Cli::parse_from(alive::respelled(std::env::args_os())).command.execute();
    outcome.inspect_err(|message| report::complain(message)).unwrap_or(Status::BadUsage).into()
}
