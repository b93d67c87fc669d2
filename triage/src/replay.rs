//! Replays a file by what it holds. A file passes only if all of it was understood and checked.

use crate::failing::combines::{Combines, carried_by, fired, fired_in};
use crate::header::{Header, hints};
use crate::outcome::NAME_ONE;
use crate::{Replay, Skipped, Standing, Triage};
use laneproof_campaign::{Combined, Error, Finding, Language, Result, file_bytes};
use laneproof_combines::Combiner;
use laneproof_ir::{ErrorKind, Function, Module, Target, ll, text};
use laneproof_search::{self as search, targets};
use std::path::Path;

fn contents(path: &Path) -> std::io::Result<Vec<u8>> {
    if path != Path::new("-") && !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is no regular file"));
    }
    file_bytes(path)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// The target that a file's triple names, with the CPU of the function.
fn target_of(module: &Module, function: &Function) -> Option<&'static Target> {
    let arch = laneproof_ir::Triple(module.triple.as_deref()?).arch();
    let cpu = function.string_attribute("target-cpu").filter(|cpu| !cpu.starts_with("generic")).unwrap_or_default();
    Target::parse(&format!("{arch}:{cpu}")).ok()
}

impl Triage {
    /// An error is trouble that is not this file's, such as a full disk.
    pub fn replay(&self, path: &Path) -> Result<Replay> {
        match contents(path) {
            Ok(bytes) => self.replay_contents(path, &bytes),
            Err(error) => Ok(Replay::refusing(path, Standing::Unreadable, error)),
        }
    }

    /// As [`Triage::replay`], given the contents of the file.
    pub fn replay_contents(&self, path: &Path, bytes: &[u8]) -> Result<Replay> {
        let text = text::decode(bytes);
        let replayed = Finding::parse(&text).and_then(|finding| {
            let replay = match &finding {
                Some(finding) if finding.command.is_empty() => self.replay_combined(finding),
                Some(finding) => self.replay_named(path, std::slice::from_ref(&finding.command), finding),
                None => self.replay_other(path, bytes, &text),
            };
            Ok((replay?, finding))
        });
        let (mut replay, finding) = match replayed {
            Err(error @ (Error::Text(_) | Error::Usage(_))) => {
                return Ok(Replay::refusing(path, Standing::Unreadable, error));
            }
            replayed => replayed?,
        };
        let (file, is_alone) = (path.display(), replay.failures.len() == 1);
        for failing in &mut replay.failures {
            failing.origin = if is_alone { file.to_string() } else { format!("{file}@{}", failing.name) };
            failing.finding.origin = finding.as_ref().map(|finding| finding.origin.clone()).unwrap_or_default();
        }
        let dropped = replay.failures.extract_if(.., |failing| failing.finding.is_any_of(&self.skip)).last();
        let (standing, reason) = match (replay.undecided.first(), dropped) {
            (Some((name, reason)), _) => (Standing::Undecided, format!("@{name}: {reason}")),
            _ if replay.skipped.is_some() || !replay.failures.is_empty() => return Ok(replay),
            (_, Some(failing)) => (Standing::Dropped, failing.finding.kind()),
            _ if finding.is_some() => (Standing::Passes, "it no longer fails".into()),
            _ => (Standing::Passes, "it does not fail".into()),
        };
        Ok(Replay { skipped: Some(Skipped::new(path, standing, reason)), ..replay })
    }

    fn replay_other(&self, path: &Path, bytes: &[u8], text: &str) -> Result<Replay> {
        let is_program = has_extension(path, &["ll", "bc", "mir"]);
        if let Some(name) = self.fuzz_target_of(path).filter(|_| !is_program) {
            return self.replay_bytes(&name, bytes);
        }
        let has_line = |start: &str| text.lines().any(|line| line.trim_start().starts_with(start));
        if !(is_program || has_line("define ") || has_line("---") && has_line("body:")) {
            let is_foreign = path.extension().is_some() && !has_extension(path, &["opt"]);
            let reason = "it is no finding, IR or MIR; for a fuzzer's raw bytes, give --fuzz-target";
            return Ok(Replay::refusing(
                path,
                if is_foreign { Standing::Foreign } else { Standing::Unreadable },
                reason,
            ));
        }
        let plain = Finding::of(text);
        let asks_for_combines = self.rules.is_some() || !self.targets.is_empty();
        match Header::of(text)? {
            Header::Fuzzed(finding) => self.replay_combined(&finding),
            Header::Run(commands) => {
                // Right combines say nothing of the compiler that the file accuses.
                let is_combined = asks_for_combines && self.compiler.is_empty() && plain.language() == Language::Ir;
                let combined = is_combined.then(|| self.replay_plain(&plain, true)).transpose()?;
                combined
                    .filter(|it| !it.failures.is_empty())
                    .map_or_else(|| self.replay_named(path, &commands, &plain), Ok)
            }
            Header::CompilerTest { has_flags: true } if !self.compiler.is_empty() && !self.has_flags() => {
                let reason = format!("its flags are in RUN lines: {NAME_ONE}, with the flags of one");
                Ok(Replay::refusing(path, Standing::NoCompiler, reason))
            }
            _ if !self.compiler.is_empty() => self.replay_compiled(path, &self.compiler, &plain),
            _ if Language::of(text) == Language::Mir => {
                Ok(Replay::refusing(path, Standing::NoCompiler, format!("it is MIR: {NAME_ONE}")))
            }
            _ if asks_for_combines => self.replay_plain(&plain, true),
            Header::CompilerTest { .. } => {
                Ok(Replay::refusing(path, Standing::NoCompiler, format!("it is a test of opt or llc: {NAME_ONE}")))
            }
            Header::CombinesTest => self.replay_plain(&plain, true),
            Header::Silent => self.replay_plain(&plain, false),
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

    fn replay_bytes(&self, name: &str, bytes: &[u8]) -> Result<Replay> {
        let case = match &self.rules {
            Some(rules) => Some(rules.draw(&mut laneproof_generator::Random::from_bytes(bytes))),
            None => search::artifact(name, bytes),
        };
        let case = case.ok_or_else(|| Error::Usage(format!("`{name}` is no fuzz target of combines")))?;
        let reason = match case.check() {
            search::Verdict::Idle | search::Verdict::Agreed { .. } => return Ok(Replay::default()),
            search::Verdict::Undecided => "the interpreter could decide no input",
            search::Verdict::Discarded(reason) => reason,
            search::Verdict::Failed(failure) => match self.replay_combined(&Combined::finding(&case, &failure))? {
                replay if replay.is_clean() => "it fails, but not when it is read back as text",
                replay => return Ok(replay),
            },
        };
        Ok(Replay { undecided: vec![("src".into(), reason.into())], ..Replay::default() })
    }

    fn replay_combined(&self, finding: &Finding) -> Result<Replay> {
        let target =
            (!finding.target.is_empty()).then(|| Target::parse(&finding.target)).transpose().map_err(Error::Usage)?;
        let module = ll::read(&finding.program)?;
        let side = |name| module.find(name).ok_or(Error::Usage(format!("this finding has no @{name}")));
        let (function, fired) = (side("src")?.function.clone()?, fired(finding));
        let (combiners, is_at_hand) = match self.rules {
            // Among all the rules, those that fired may not get their turn.
            Some(_) => (vec![fired_in(finding, &self.combiner()), self.combiner()], true),
            None => match carried_by(finding)? {
                carried if fired.iter().all(|name| carried.combines().any(|it| it.name() == *name)) => {
                    (vec![carried], true)
                }
                // A built-in rule of that name may be the one that fired.
                _ => (vec![fired_in(finding, &self.combiner())], false),
            },
        };
        let (hints, mut replay) = (hints(finding, &function), Replay::default());
        for combiner in combiners {
            replay.add("src", Combines { combiner, target }.settle(&function, hints.clone(), &self.settings.budget));
            if !replay.failures.is_empty() {
                return Ok(Replay { undecided: Vec::new(), ..replay });
            }
        }
        if !is_at_hand || fired.is_empty() {
            replay.add("src", self.check_pair([&function, &side("tgt")?.function.clone()?], target, finding));
            if replay.is_clean() && !is_at_hand {
                replay.add("src", Err("the rules that fired are not at hand: give them with --rules".into()));
            }
        }
        Ok(replay)
    }

    /// A file that names no maker: its pairs are checked, and its other functions combined. Unless it `is_for_combines`,
    /// a function that they leave alone has not been checked.
    fn replay_plain(&self, plain: &Finding, is_for_combines: bool) -> Result<Replay> {
        let (module, combiner, mut replay) = (ll::read(&plain.program)?, self.combiner(), Replay::default());
        if module.definitions.is_empty() {
            return Err(Error::Usage("it holds no function".into()));
        }
        let partner = |name: &str, [from, to]: [&str; 2]| module.find(&format!("{to}{}", name.strip_prefix(from)?));
        for definition in module.definitions.iter().filter(|it| partner(&it.name, ["tgt", "src"]).is_none()) {
            let after = partner(&definition.name, ["src", "tgt"]).map(|it| it.function.as_ref()).transpose();
            let (function, after) = match definition.function.as_ref().and_then(|function| Ok((function, after?))) {
                Ok(sides) => sides,
                Err(error) if error.kind == ErrorKind::Invalid && module.definitions.len() == 1 => {
                    return Err(error.clone().into());
                }
                Err(error) => {
                    replay.add(&definition.name, Err(error.to_string()));
                    continue;
                }
            };
            let mut targets: Vec<_> = self.targets.iter().copied().map(Some).collect();
            targets.extend(targets.is_empty().then(|| target_of(&module, function)));
            let earlier = replay.failures.len();
            for target in targets {
                let combines = Combines { combiner: combiner.clone(), target };
                let outcome = match (combines.settle(function, Vec::new(), &self.settings.budget), after) {
                    (Ok(Some(failing)), _) => Ok(Some(failing)),
                    (open, Some(after)) => match self.check_pair([function, after], target, plain) {
                        Ok(None) => open,
                        outcome => outcome,
                    },
                    _ if !is_for_combines && combines.leave_alone(function) => {
                        Err(format!("no combine fires on it, so nothing was checked: {NAME_ONE}"))
                    }
                    (open, None) => open,
                };
                replay.add(&definition.name, outcome);
                if replay.failures.len() > earlier {
                    replay.undecided.retain(|(name, _)| *name != definition.name);
                    break;
                }
            }
        }
        Ok(replay)
    }
}
