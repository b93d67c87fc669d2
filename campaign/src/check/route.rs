//! Picks the strongest check that a command allows.

use crate::backend::{BackEnd, FinalCheck, Machine, Selection};
use crate::compiler::{Compiler, Tool};
use crate::error::{Error, Result};
use crate::native::Toolchain;
use crate::source::Language;

/// The first pass after which all instructions are selected.
pub(super) const STAGE: &str = "finalize-isel";
pub(super) const STOP_FLAGS: [&str; 2] = ["stop-after", "stop-before"];

#[derive(Clone)]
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

#[derive(Clone)]
pub(super) enum End {
    /// Selected instructions, at the stop that `flag` asks for.
    Selected {
        flag: String,
        stage: String,
    },
    Run(&'static Machine),
}

impl Route {
    pub fn choose(compiler: &Compiler, language: Language, triple: Option<&str>) -> Result<Route> {
        let usage = |message: &str| Err(Error::Usage(message.into()));
        let passes: Vec<&str> = compiler.arguments.values("run-pass").collect();
        let stop = STOP_FLAGS.into_iter().find_map(|flag| Some((flag, compiler.arguments.value(flag)?)));
        let stop_stage =
            stop.map(|(flag, pass)| if flag == "stop-after" { pass.into() } else { format!("before {pass}") });
        let triple = triple.unwrap_or_default();
        let known = compiler.target_for(triple, None).and_then(|_| BackEnd::of(triple));
        let back_end = match (compiler.tool(), language, known) {
            (Tool::Opt, Language::Ir, _) => return Ok(Route::Passes),
            (Tool::Opt, Language::Mir, _) => return usage("opt reads no MIR: name llc, with -run-pass=PASS"),
            (_, Language::Ir, _) if !passes.is_empty() => return usage("-run-pass needs MIR, and this is IR"),
            (_, Language::Mir, _) if passes.is_empty() && stop.is_none() => return usage("MIR needs -run-pass=PASS"),
            (_, _, Err(unknown)) => return Ok(Route::Closed(unknown)),
            (_, Language::Mir, _) => {
                return Ok(Route::MirPasses { stage: stop_stage.unwrap_or_else(|| passes.join(",")) });
            }
            (_, _, Ok(back_end)) => back_end,
        };
        let has_stages = compiler.uses_global_isel() && back_end.has_generic_stages;
        let pipeline = if has_stages { compiler.passes(triple)? } else { Vec::new() };
        let stages: Vec<String> = pipeline.iter().filter(|pass| is_generic_stage(pass)).cloned().collect();
        let stops_early =
            stop.is_some() && !stages.is_empty() && !pipeline.iter().any(|pass| pass == "instruction-select");
        let is_lifted = compiler.target_for(triple, None).is_ok_and(laneproof_mir::lifts);
        let end = match &back_end.final_check {
            _ if stops_early => None,
            FinalCheck::Prove(Selection { pass, .. }) => Some(End::Selected {
                flag: stop.map_or(format!("-stop-after={pass}"), |(flag, pass)| format!("-{flag}={pass}")),
                stage: stop_stage.unwrap_or((*pass).into()),
            }),
            FinalCheck::Run(machine) if stop.is_none() && Toolchain::new(machine, compiler, triple).is_some() => {
                Some(End::Run(machine))
            }
            FinalCheck::Run(_) if is_lifted && stop.is_none_or(|stop| stop == ("stop-after", STAGE)) => {
                Some(End::Selected { flag: format!("-stop-after={STAGE}"), stage: STAGE.into() })
            }
            FinalCheck::Run(_) if !stages.is_empty() => None,
            FinalCheck::Run(_) if stop.is_some() => {
                return usage("this target's code is checked by running it, so llc may stop only after finalize-isel");
            }
            FinalCheck::Run(_) => {
                return Ok(Route::Closed(format!("the target {triple}, whose code does not run on Linux")));
            }
        };
        Ok(Route::Lower { stages, end })
    }
}

fn is_generic_stage(pass: &str) -> bool {
    let rewrites = pass.ends_with("legalizer-combiner")
        || pass.ends_with("regbank-combiner")
        || pass.ends_with("legalizer-lowering");
    rewrites || pass == "irtranslator" || pass == "legalizer"
}
