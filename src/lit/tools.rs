//! The `opt` and `llc` of one folder, and the options that they list.

use super::Refusal;
use laneproof_campaign::{Compiler, Limits};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub struct Tools {
    folder: PathBuf,
    limits: Limits,
    opt: OnceLock<Result<Tool, String>>,
    llc: OnceLock<Result<Tool, String>>,
}

pub struct Tool {
    pub name: String,
    pub path: String,
    /// What it says to `--version`.
    pub about: String,
    pub options: HashMap<String, Takes>,
}

/// What follows the name of an option.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Takes {
    /// A switch, or an option whose value may be left out.
    Nothing,
    /// A number, or one of a list of words.
    Choice,
    /// Any text, which may be the name of a file.
    Text,
    /// Nothing: it is the name of a pass, as older releases take them.
    Pass,
}

impl Tools {
    pub fn new(folder: &Path, limits: Limits) -> Result<Tools, String> {
        let folder = std::path::absolute(folder)
            .ok()
            .filter(|it| it.is_dir())
            .ok_or_else(|| format!("{} is no folder", folder.display()))?;
        Ok(Tools { folder, limits, opt: OnceLock::new(), llc: OnceLock::new() })
    }

    /// `name` is `opt` or `llc`.
    pub fn get(&self, name: &str) -> Result<&Tool, Refusal> {
        let known = if name == "opt" { &self.opt } else { &self.llc };
        known.get_or_init(|| self.ask(name)).as_ref().map_err(|message| Refusal::Mistake(message.clone()))
    }

    fn ask(&self, name: &str) -> Result<Tool, String> {
        let path = self.folder.join(name).to_string_lossy().into_owned();
        if !Path::new(&path).is_file() {
            return Err(format!("{} has no `{name}`", self.folder.display()));
        }
        let mut limits = self.limits;
        limits.time = limits.time.max(Limits::default().time);
        let compiler = Compiler::new(std::slice::from_ref(&path), limits).map_err(|error| error.to_string())?;
        let say = |flag| compiler.printed(&[flag], "").map(|it| it.output).map_err(|error| error.to_string());
        Ok(Tool { name: name.into(), about: say("--version")?, options: options(&say("--help-list-hidden")?), path })
    }
}

fn options(help: &str) -> HashMap<String, Takes> {
    let mut options = HashMap::new();
    let mut lists_passes = false;
    for line in help.lines() {
        let entry = line.trim_start();
        let Some(option) = entry.strip_prefix('-') else {
            lists_passes = entry.starts_with("Optimizations available");
            continue;
        };
        let is_inner = line.starts_with("    ");
        let spelling = option.trim_start_matches('-').split("  ").next().unwrap_or_default();
        let (name, value) = spelling.split_at(spelling.find(['=', ' ', '[']).unwrap_or(spelling.len()));
        let takes =
            match value.split_once('<').filter(|(joint, _)| joint.len() < 3).map(|(_, kind)| kind.split('>').next()) {
                None if is_inner && lists_passes => Takes::Pass,
                None => Takes::Nothing,
                Some(Some("uint" | "int" | "ulong" | "long" | "number" | "N" | "char" | "value")) => Takes::Choice,
                Some(_) => Takes::Text,
            };
        // One whose value may be left out is listed both ways.
        options.entry(name.into()).and_modify(|known: &mut Takes| *known = takes.min(*known)).or_insert(takes);
    }
    options
}
