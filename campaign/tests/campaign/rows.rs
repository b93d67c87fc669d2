//! Every form of every row goes through `llc`, and its code runs on the CPU or under qemu.

use crate::{check_all, words};
use laneproof_campaign::{Checker, Compiler, Limits, Settings, Verdict};
use laneproof_generator::Random;
use laneproof_ir::row::{self, Form};
use laneproof_ir::{Function, Owner};

/// How many choices of its literals a form is run with, besides the first and the last.
const MORE_LITERALS: usize = 2;

/// A command whose target has the form. `None` if its code cannot be run anywhere.
fn command(owner: Owner, form: &Form) -> Option<&'static str> {
    let is_amd_only = ["x86.xop", "x86.sse4a", "x86.tbm"].iter().any(|family| form.intrinsic.starts_with(family));
    match owner {
        Owner::X86 if !form.is_unchecked => Some("llc-22 -mtriple=x86_64 -mcpu=haswell"),
        Owner::X86 if is_amd_only => Some("llc-22 -mtriple=x86_64 -mattr=+xop,+tbm"),
        Owner::X86 => Some("llc-22 -mtriple=x86_64 -mcpu=sapphirerapids"),
        Owner::AArch64 => Some("llc-22 -mtriple=aarch64 -mcpu=neoverse-v2 -mattr=+aes,+sha3,+sve2p1"),
        _ => None,
    }
}

#[test]
fn each_form_does_what_the_hardware_does() {
    let (mut random, mut by_command) = (Random::from_seed(0), std::collections::BTreeMap::<_, Vec<_>>::new());
    for (row, form) in row::all().flat_map(|row| row.forms.iter().map(move |form| (row, form))) {
        let Some(command) = command(row.owner, form).filter(|_| !form.intrinsic.is_empty()) else {
            assert!(form.is_unchecked, "nothing runs {row:?} on {:?}", form.args);
            continue;
        };
        // LLVM 22 gives these other types.
        if row.forms.iter().take_while(|it| !std::ptr::eq(*it, form)).any(|it| it.intrinsic == form.intrinsic) {
            continue;
        }
        let mut examples = vec![form.example(row, |_| 0), form.example(row, |_| u64::MAX)];
        examples.extend((0..MORE_LITERALS).map(|_| form.example(row, |count| random.below(count as usize) as u64)));
        examples.dedup();
        // Two blocks of 128 bits show what crosses between them, and longer vectors only take longer.
        examples
            .iter_mut()
            .filter(|it| it.depends_on_vscale())
            .for_each(|it| it.compiler_attrs.push("vscale_range(2,2)".into()));
        by_command
            .entry((command, form.is_unchecked))
            .or_default()
            .extend(examples.into_iter().map(|example| (form, example)));
    }
    let mut wrong = Vec::new();
    for ((command, is_unchecked), mut examples) in by_command {
        let mut settings = Settings::default();
        // What may not run here is at least held against the instructions that LLVM selects for it.
        (settings.inputs, settings.proved_percent) = (200, if is_unchecked { 100 } else { 0 });
        let checker = Checker::new(Compiler::new(&words(command), Limits::default()).unwrap(), settings);
        examples.iter_mut().enumerate().for_each(|(index, (_, function))| function.name = format!("f{index}"));
        let functions: Vec<&Function> = examples.iter().map(|(_, function)| function).collect();
        for (checked, (form, function)) in
            check_all(&checker, &checker.print(&functions).unwrap()).iter().zip(&examples)
        {
            let trouble = match &checked.worst().verdict {
                Verdict::Tested(100..) | Verdict::Proved => continue,
                Verdict::Tested(_) if function.params.is_empty() => continue,
                Verdict::Unsupported(reason) if form.is_unchecked && reason.contains("lacks") => continue,
                Verdict::Refuted(failure) => failure.explanation.clone(),
                Verdict::Crashed(crash) => crash.summary.clone(),
                other => format!("{other:?}"),
            };
            wrong.push(format!("{}{trouble}", checker.print(&[function]).unwrap()));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}
