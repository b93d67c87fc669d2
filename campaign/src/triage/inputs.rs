//! Finds the files to triage, and replays each by what it holds.

use super::combines::{Combines, carried_by, fired_in};
use super::compiled::failure_in;
use super::folder::{FINDINGS, OWN_NAMES, reduced_cases};
use super::{Failing, Triage};
use crate::error::{At, Error, Result};
use crate::{Combined, Finding, Language, Verdict, finding_files};
use laneproof_combines::Combiner;
use laneproof_interp::Input;
use laneproof_ir::{Function, Target, limits, ll};
use laneproof_search::{self as search, targets};
use std::collections::BTreeSet;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A file that is in no group.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Skipped {
    pub file: String,
    /// `passes`, `undecided`, `unreadable` or `no-compiler`.
    pub status: &'static str,
    pub reason: String,
}

impl Skipped {
    fn new(path: &Path, status: &'static str, reason: impl ToString) -> Skipped {
        Skipped { file: path.display().to_string(), status, reason: reason.to_string() }
    }
}

/// The files in and below `paths`, each once: of a campaign's folder only the findings, of a triage's only the
/// reduced cases, and nothing that triage wrote
/// into `out`. Also the folders that cannot be read.
pub fn triage_files(paths: &[PathBuf], out: &Path) -> Result<(Vec<PathBuf>, Vec<Skipped>)> {
    let (mut files, mut skipped, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
    let out = out.canonicalize().ok();
    let is_ours =
        |path: &Path| out.as_ref().is_some_and(|out| OWN_NAMES.iter().any(|name| path.starts_with(out.join(name))));
    for path in paths {
        if is_ours(&path.canonicalize().at(path)?) {
            return Err(Error::Usage(format!("{} would be overwritten: choose another --out", path.display())));
        }
        let mut walk = walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        while let Some(entry) = walk.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    skipped.push(Skipped::new(error.path().unwrap_or(path), "unreadable", &error));
                    continue;
                }
            };
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            let is_left_out = is_hidden || entry.path().canonicalize().is_ok_and(|path| is_ours(&path));
            if !entry.file_type().is_dir() {
                files.extend((!is_left_out).then(|| entry.into_path()));
                continue;
            }
            match if is_left_out { Ok(Some(Vec::new())) } else { finding_files(entry.path()) } {
                Ok(None) if entry.path().join(FINDINGS).is_file() => files.extend(reduced_cases(entry.path())),
                Ok(None) => continue,
                Ok(Some(findings)) => files.extend(findings),
                Err(error) => skipped.push(Skipped::new(entry.path(), "unreadable", error)),
            }
            walk.skip_current_dir();
        }
    }
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok((files, skipped))
}

fn contents(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let reader: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ if !path.metadata()?.is_file() => return Err(std::io::Error::other("it is no regular file")),
        _ => Box::new(std::fs::File::open(path)?),
    };
    reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let too_large = || std::io::Error::other(format!("it is larger than the limit of {} MB", limits::FILE_BYTES >> 20));
    if bytes.len() > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// A finding may come from anywhere, so outside a campaign's folder its command is run only if that is plain LLVM.
fn may_run(path: &Path, command: &[String]) -> bool {
    let name = command[0].trim_end_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
    let is_llvm = Path::new(name).file_name().is_some_and(|name| name == "opt" || name == "llc");
    let is_plain = is_llvm
        && !command.iter().any(|word| word.starts_with('@') || word.trim_start_matches('-').starts_with("load"));
    is_plain
        || path.canonicalize().ok().and_then(|path| Some(path.ancestors().nth(2)?.join("campaign.json").is_file()))
            == Some(true)
}

/// The failures of one file, and why there may be more.
#[derive(Default)]
struct Replayed {
    failures: Vec<Failing>,
    doubt: Option<String>,
}

impl Triage {
    /// The functions of a file that fail, or why it has none. An error is trouble that is not this file's, such as a
    /// full disk.
    pub fn replay(&self, path: &Path) -> Result<std::result::Result<Vec<Failing>, Skipped>> {
        let skip = |status, reason: &dyn std::fmt::Display| Ok(Err(Skipped::new(path, status, reason)));
        let bytes = match contents(path) {
            Ok(bytes) => bytes,
            Err(error) => return skip("unreadable", &error),
        };
        let text = str::from_utf8(&bytes).ok();
        let finding = match text.map_or(Ok(None), Finding::parse) {
            Ok(finding) => finding,
            Err(error) => return skip("unreadable", &error),
        };
        let is_program =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ll") || it.eq_ignore_ascii_case("mir"));
        let replayed = match (&finding, text, self.fuzz_target_of(path).filter(|_| !is_program)) {
            (Some(finding), ..) if finding.command.is_empty() => self.replay_combined(finding),
            (Some(finding), ..) if self.compiler.is_empty() && !may_run(path, &finding.command) => {
                return skip("unreadable", &"its command is no plain opt or llc: name the compiler after `--`");
            }
            (Some(finding), ..) => {
                let command = if self.compiler.is_empty() { &finding.command } else { &self.compiler };
                if let Err(error @ Error::Usage(_)) = self.checker(command, &finding.readings) {
                    return skip("no-compiler", &error);
                }
                self.replay_compiled(command, finding)
            }
            (_, _, Some(name)) => self.replay_bytes(&name, &bytes),
            (_, Some(text), _) if is_program || text.contains("define ") || Language::of(text) == Language::Mir => {
                let plain = Finding { program: text.into(), ..Finding::default() };
                if self.compiler.is_empty() {
                    self.replay_plain(text)
                } else {
                    self.replay_compiled(&self.compiler, &plain)
                }
            }
            _ if is_program => return skip("unreadable", &"it is not UTF-8 text"),
            _ => {
                return skip(
                    "unreadable",
                    &"it is no finding, IR or MIR; for a fuzzer's raw bytes, give --fuzz-target",
                );
            }
        };
        match replayed {
            Err(error @ (Error::Text(_) | Error::Usage(_))) => skip("unreadable", &error),
            Err(error) => Err(error),
            Ok(Replayed { failures, doubt: Some(doubt) }) if failures.is_empty() => skip("undecided", &doubt),
            Ok(Replayed { failures, .. }) if failures.is_empty() => {
                skip("passes", &if finding.is_some() { "it no longer fails" } else { "it does not fail" })
            }
            Ok(Replayed { mut failures, .. }) => {
                let is_alone = failures.len() == 1;
                for failing in &mut failures {
                    failing.origin = if is_alone {
                        path.display().to_string()
                    } else {
                        format!("{}@{}", path.display(), failing.name)
                    };
                    failing.finding.origin = finding.as_ref().map(|finding| finding.origin.clone()).unwrap_or_default();
                }
                Ok(Ok(failures))
            }
        }
    }

    fn fuzz_target_of(&self, path: &Path) -> Option<String> {
        let is_target = |name: &&str| targets::NAMES.contains(name);
        let of_folder =
            || path.canonicalize().ok()?.parent()?.file_name()?.to_str().filter(is_target).map(String::from);
        self.fuzz_target.clone().or_else(of_folder)
    }

    fn combiner(&self) -> Combiner {
        self.rules.as_ref().map_or_else(Combiner::builtin, |rules| rules.combiner().clone())
    }

    fn replay_bytes(&self, name: &str, bytes: &[u8]) -> Result<Replayed> {
        let case = match &self.rules {
            Some(rules) => Some(rules.draw(&mut laneproof_generator::Random::from_bytes(bytes))),
            None => search::artifact(name, bytes),
        };
        let case = case.ok_or_else(|| Error::Usage(format!("`{name}` is no fuzz target of combines")))?;
        match case.check() {
            search::Verdict::Failed(failure) => self.replay_combined(&Combined::finding(&case, &failure)),
            search::Verdict::Undecided => {
                Ok(Replayed { doubt: Some("the interpreter could decide no input".into()), ..Replayed::default() })
            }
            _ => Ok(Replayed::default()),
        }
    }

    fn replay_combined(&self, finding: &Finding) -> Result<Replayed> {
        let combiners = match self.rules {
            // Among all the rules, those that fired may not get their turn.
            Some(_) => vec![fired_in(finding, &self.combiner()), self.combiner()],
            None => vec![carried_by(finding)?],
        };
        let target =
            (!finding.target.is_empty()).then(|| Target::parse(&finding.target)).transpose().map_err(Error::Usage)?;
        let module = ll::read(&finding.program)?;
        let function = module.find("src").ok_or(Error::Usage("this finding has no @src".into()))?.function.clone()?;
        let failing = combiners
            .into_iter()
            .find_map(|combiner| Combines { combiner, target }.examine(&function, hints(finding, &function)));
        Ok(Replayed { failures: failing.into_iter().collect(), doubt: None })
    }

    /// A file with no compiler, such as one that a cargo-fuzz target saved, whose first line names its target.
    fn replay_plain(&self, text: &str) -> Result<Replayed> {
        if Language::of(text) == Language::Mir {
            return Err(Error::Usage("MIR needs a compiler after `--`".into()));
        }
        let stated = text.lines().next().and_then(|line| Target::parse(line.split_once(" --target ")?.1.trim()).ok());
        let targets: Vec<_> =
            if self.targets.is_empty() { vec![stated] } else { self.targets.iter().copied().map(Some).collect() };
        let (module, combiner, mut replayed) = (ll::read(text)?, self.combiner(), Replayed::default());
        if module.definitions.is_empty() {
            return Err(Error::Usage("it holds no function".into()));
        }
        for definition in module.definitions.iter().filter(|it| it.name != "tgt" || module.find("src").is_none()) {
            let examine =
                |function, target| Combines { combiner: combiner.clone(), target }.examine(function, Vec::new());
            match &definition.function {
                Ok(function) => {
                    let failing = targets.iter().find_map(|target| examine(function, *target));
                    replayed.failures.extend(failing);
                }
                Err(error) if error.kind == laneproof_ir::ErrorKind::Invalid && module.definitions.len() == 1 => {
                    return Err(error.clone().into());
                }
                Err(error) => replayed.doubt = Some(error.to_string()),
            }
        }
        Ok(replayed)
    }

    fn replay_compiled(&self, command: &[String], finding: &Finding) -> Result<Replayed> {
        let (checker, mut replayed) = (self.checker(command, &finding.readings)?, Replayed::default());
        let batch = checker.compile(&finding.program)?;
        if batch.is_empty() {
            return Err(Error::Usage("it holds no function".into()));
        }
        for index in 0..batch.len() {
            let hints = batch.function(index).map(|function| hints(finding, &function)).unwrap_or_default();
            let checked = match batch.check(index, &hints) {
                Err(Error::Text(error)) if batch.len() > 1 => {
                    replayed.doubt = Some(error.to_string());
                    continue;
                }
                checked => checked?,
            };
            if let Verdict::Unknown(reason) | Verdict::Unsupported(reason) = &checked.worst().verdict {
                replayed.doubt = Some(format!("{}: {reason}", checked.worst().verdict.name()));
            }
            replayed.failures.extend(failure_in(&checker, &batch, index, &checked));
        }
        Ok(replayed)
    }
}

fn hints(finding: &Finding, function: &Function) -> Vec<Input> {
    Input::from_arguments(function, &finding.input).into_iter().collect()
}
