use crate::report::{Status, print};
use crate::{Cli, Outcome};
use clap::CommandFactory;
use std::path::PathBuf;

/// Print the completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof completions bash")]
pub struct Completions {
    shell: clap_complete::Shell,
}

/// Write the manual pages into a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  laneproof manual man1")]
pub struct Manual {
    folder: PathBuf,
}

impl Completions {
    pub fn execute(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "laneproof", &mut script);
        print(&String::from_utf8_lossy(&script));
        Ok(Status::Success)
    }
}

impl Manual {
    pub fn execute(self) -> Outcome {
        let written =
            std::fs::create_dir_all(&self.folder).and_then(|()| clap_mangen::generate_to(Cli::command(), &self.folder));
        written.map(|()| Status::Success).map_err(|error| format!("cannot write to {}: {error}", self.folder.display()))
    }
}
