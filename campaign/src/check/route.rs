//! Picks the strongest check that a command allows.

use crate::compiler::{Compiler, Tool};
use crate::error::{Error, Result};
use crate::native::Machine;
use crate::source::Language;
use laneproof_ir::Target;

/// The first point at which AMDGPU instructions are all selected.
const AFTER_SELECTION: &str = "finalize-isel";
pub(super) const STOP_FLAGS: [&str; 2] = ["stop-after", "stop-before"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Route {
    /// `opt`: IR against IR.
    Passes,
    /// `llc` on generic MIR, up to more of it.
    MirPasses { stage: String },
    /// `llc` on IR: each of GlobalISel's `stages` against the one before, then the `end` against the IR.
    Lower { stages: Vec<String>, end: Option<End> },
    /// It is compiled, but nothing can be checked, for this reason.
    Closed(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum End {
    /// AMDGPU instructions, at the stop that `flag` asks for.
    Selected {
        flag: String,
        stage: String,
    },
    Run(Machine),
}

impl Route {
    pub fn choose(compiler: &Compiler, language: Language, triple: Option<&str>) -> Result<Route> {
        let usage = |message: &str| Err(Error::Usage(message.into()));
        let passes: Vec<&str> = compiler.arguments.values("run-pass").collect();
        let stop = STOP_FLAGS.into_iter().find_map(|flag| Some((flag, compiler.arguments.value(flag)?)));
        let stop_stage =
            stop.map(|(flag, pass)| if flag == "stop-after" { pass.into() } else { format!("before {pass}") });
        let triple = triple.unwrap_or_default();
        let target = match (compiler.tool(), language, compiler.target_for(triple, None)) {
            (Tool::Opt, Language::Ir, _) => return Ok(Route::Passes),
            (Tool::Opt, Language::Mir, _) => return usage("opt reads no MIR: name llc, with -run-pass=PASS"),
            (_, Language::Ir, _) if !passes.is_empty() => return usage("-run-pass needs MIR, and this is IR"),
            (_, Language::Mir, _) if passes.is_empty() && stop.is_none() => return usage("MIR needs -run-pass=PASS"),
            (_, _, Err(unknown)) => return Ok(Route::Closed(unknown)),
            (_, Language::Mir, _) => {
                return Ok(Route::MirPasses { stage: stop_stage.unwrap_or_else(|| passes.join(",")) });
            }
            (_, _, Ok(target)) => target,
        };
        let has_stages = compiler.arguments.is_on("global-isel") && translates(target);
        let pipeline = if has_stages { compiler.passes(triple)? } else { Vec::new() };
        let stages: Vec<String> = pipeline.iter().filter(|pass| is_generic_stage(pass)).cloned().collect();
        let stops_early =
            stop.is_some() && !stages.is_empty() && !pipeline.iter().any(|pass| pass == "instruction-select");
        let end = match Machine::of(target) {
            _ if stops_early => None,
            None => Some(End::Selected {
                flag: stop.map_or(format!("-stop-after={AFTER_SELECTION}"), |(flag, pass)| format!("-{flag}={pass}")),
                stage: stop_stage.unwrap_or(AFTER_SELECTION.into()),
            }),
            Some(machine) if stop.is_none() && Machine::can_run(triple) => Some(End::Run(machine)),
            Some(_) if !stages.is_empty() => None,
            Some(_) if stop.is_some() => {
                return usage("this target's code is checked by running it, so llc must not stop early");
            }
            Some(_) => return Ok(Route::Closed(format!("the target {triple}, whose code does not run on Linux"))),
        };
        Ok(Route::Lower { stages, end })
    }
}

/// Whether laneproof knows how GlobalISel passes this target's arguments.
fn translates(target: &Target) -> bool {
    target.is_amdgpu() || target.arch() == "aarch64"
}

fn is_generic_stage(pass: &str) -> bool {
    let rewrites = pass.ends_with("legalizer-combiner")
        || pass.ends_with("regbank-combiner")
        || pass.ends_with("legalizer-lowering");
    rewrites || pass == "irtranslator" || pass == "legalizer"
}
