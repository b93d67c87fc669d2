//! A value check from outside for every row of AMDGPU's arithmetic.

use super::{llc, unproved, verdict};
use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::Value;
use laneproof_ir::formula::bits_of;
use laneproof_ir::row::{self, Form, Row};
use laneproof_ir::{Constant, Function, Op, Operand, Owner, Target, ll};
use laneproof_mir as mir;
use std::collections::{BTreeMap, BTreeSet};

const SELECTED: &str = include_str!("rows-selected.ll");
const STATED: &str = include_str!("rows-stated.ll");

struct Case {
    cpu: &'static str,
    row: &'static str,
    /// The machine code in the comment, if there is any.
    body: Vec<&'static str>,
    name: &'static str,
    text: &'static str,
}

fn cases(file: &'static str) -> Vec<Case> {
    let case = |text: &'static str| {
        let mut comments = text.lines().map_while(|line| line.strip_prefix("; "));
        let (cpu, row) = comments.next().unwrap().split_once(' ').unwrap();
        let name = text.split_once('@').unwrap().1.split_once('(').unwrap().0;
        Case { cpu, row, body: comments.collect(), name, text }
    };
    file.split("\n\n").skip(1).map(case).collect()
}

/// Whether a line of `body` is the instruction of `row`, in any encoding.
fn uses(body: &str, row: &str) -> bool {
    let (name, variant) = row.split_once('+').unwrap_or((row, ""));
    let is_encoding = |rest: &str| {
        rest.is_empty() || rest.strip_prefix('_').is_some_and(|it| it.starts_with(char::is_lowercase) || it == "PSEUDO")
    };
    let is_clamped =
        |line: &str| ["1", "-1"].contains(&line.split(", implicit").next().unwrap().rsplit(", ").next().unwrap());
    let names_it = |line: &&str| line.split(' ').any(|word| word.strip_prefix(name).is_some_and(is_encoding));
    body.lines().filter(names_it).any(|line| variant != "clamp" || is_clamped(line))
}

/// Proves each case against the MIR that `lower` gives for all the cases of a processor. Returns the rows of intrinsics
/// that were thereby held against something else.
fn prove(file: &'static str, lower: impl Fn(&str, &str, &[Case]) -> String) -> BTreeSet<&'static str> {
    let mut reached = BTreeSet::new();
    let mut by_cpu = BTreeMap::<_, Vec<Case>>::new();
    cases(file).into_iter().for_each(|case| by_cpu.entry(case.cpu).or_default().push(case));
    let mut failures = Vec::new();
    for (cpu, cases) in by_cpu {
        let (target, source) =
            (format!("amdgcn:{cpu}"), cases.iter().map(|case| case.text).collect::<Vec<_>>().join("\n"));
        let output = lower(&target, &source, &cases);
        let module = mir::read(&output).unwrap();
        for case in &cases {
            let body = output[module.find(case.name).unwrap().span.clone()].split_once("\nbody:").unwrap().1;
            assert!(uses(body, case.row), "{} is not in{body}", case.row);
        }
        failures.extend(unproved(mir::read_selected, &source, &output, &target, 22));
        let ir = ll::read(&source).unwrap();
        assert!(
            ir.definitions.iter().flat_map(|it| &it.function).flat_map(rows_in).next().is_none(),
            "a row is its own witness"
        );
        let lifted = mir::read_selected(&output, &ir, Target::parse(&target).unwrap()).unwrap();
        reached.extend(lifted.definitions.iter().flat_map(|it| &it.function).flat_map(rows_in));
    }
    assert_eq!(failures, [""; 0]);
    reached
}

fn selected(target: &str, source: &str, _: &[Case]) -> String {
    llc(22, target, "-stop-after=finalize-isel", source)
}

fn stated(_: &str, source: &str, cases: &[Case]) -> String {
    let ir: String = source.lines().map(|line| format!("  {line}\n")).collect();
    let document = |case: &Case| format!("---\nname: {}\nbody: |\n{}\n  SI_RETURN\n", case.name, case.body.join("\n"));
    format!("--- |\n  target triple = \"amdgcn\"\n{ir}{}", cases.iter().map(document).collect::<String>())
}

fn rows_in(function: &Function) -> impl Iterator<Item = &'static str> {
    function.body.iter().filter_map(|inst| if let Op::Row(row) = inst.op { Some(&row.name[..]) } else { None })
}

fn own_rows() -> impl Iterator<Item = &'static Row> {
    row::all().filter(|row| row.owner == Owner::Amdgpu)
}

#[test]
fn each_row_refines_the_ir_that_it_is_selected_for_or_its_pseudocode() {
    let reached = &prove(SELECTED, selected) | &prove(STATED, stated);
    let left_out: Vec<_> = own_rows().filter(|row| !reached.contains(&row.name[..])).collect();
    assert!(left_out.is_empty(), "no test reaches {left_out:?}");
}

/// A processor that has the form.
fn processor(form: &Form) -> &'static str {
    let by_name = [
        ("fmad.ftz", "fiji"),
        ("fma.legacy", "gfx1030"),
        ("sudot", "gfx1100"),
        ("bitop3", "gfx950"),
        ("ashr.pk", "gfx950"),
    ];
    by_name.iter().find(|(part, _)| form.intrinsic.contains(part)).map_or("gfx906", |(_, cpu)| cpu)
}

fn forms() -> impl Iterator<Item = (&'static Row, &'static Form)> {
    own_rows()
        .flat_map(|row| row.forms.iter().map(move |form| (row, form)))
        .filter(|(_, form)| !form.intrinsic.is_empty())
}

fn printed(mut functions: Vec<Function>) -> String {
    functions.iter_mut().enumerate().for_each(|(index, function)| function.name += &index.to_string());
    ll::print(&Vec::from_iter(&functions), 22)
}

#[test]
fn each_intrinsic_means_what_is_selected_for_it() {
    let mut by_cpu = BTreeMap::<_, Vec<_>>::new();
    for (row, form) in forms() {
        let picks: [fn(u64) -> u64; 2] = [|_| 0, |count| count * 5 / 7];
        let mut examples = Vec::from(picks.map(|pick| form.example(row, pick)));
        examples.dedup();
        examples.iter_mut().for_each(|function| function.name = format!("{}_", row.name));
        // A processor is promised from the form's first generation on.
        let oldest =
            form.first_generation.map(|first| ["tahiti", "hawaii", "fiji", "", "", "gfx1100"][first as usize - 6]);
        let cpus = [Some(processor(form)), oldest, form.first_generation.and(Some("gfx1200"))];
        cpus.into_iter().flatten().for_each(|cpu| by_cpu.entry(cpu).or_default().extend(examples.clone()));
    }
    let mut failures = Vec::new();
    for (cpu, mut functions) in by_cpu {
        // A half travels as a float there.
        functions.retain(|it| !["tahiti", "hawaii"].contains(&cpu) || !it.name.starts_with("v_cvt_pkrtz"));
        let (target, source) = (format!("amdgcn:{cpu}"), printed(functions));
        let mut routes: Vec<(super::Reader, _)> = vec![(mir::read_selected, "-stop-after=finalize-isel")];
        routes.extend(
            (cpu == "gfx906")
                .then_some((mir::read_translated as super::Reader, "-global-isel -stop-after=irtranslator")),
        );
        for (read, flags) in routes {
            let found = unproved(read, &source, &llc(22, &target, flags, &source), &target, 22);
            failures.extend(found.into_iter().map(|failure| format!("{cpu} {flags}: {failure}")));
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn each_fold_of_constants_gives_a_value_of_the_row() {
    let (mut random, mut functions) = (Random::from_seed(0), Vec::new());
    for (row, form) in forms().flat_map(|both| [both; 24]) {
        let mut function = form.example(row, |count| random.below(count as usize) as u64);
        let input = Inputs::new(&[&function], Values::Plain).draw(&mut random);
        for arg in &mut function.body[0].args {
            if let Operand::Param(index) = *arg {
                let lane = |value: &Value| if let Value::Lane(lane) = value { lane.clone() } else { unreachable!() };
                *arg = Constant::new(function.params[index].ty.clone(), input.args[index].iter().map(lane)).into();
            }
        }
        (function.name, function.params) = (format!("{}_", row.name), Vec::new());
        functions.push(function);
    }
    let source = printed(functions);
    let folded = ll::read(&super::run("opt-22", "-mtriple=amdgcn -passes=instcombine -S", &source)).unwrap();
    let (mut witnessed, mut failures) = (BTreeSet::new(), Vec::new());
    for (before, after) in ll::read(&source).unwrap().definitions.into_iter().zip(folded.definitions) {
        let (before, after) = (before.function.unwrap(), after.function.unwrap());
        // LLVM's fold of `rcp` does not flush: `opt-amdgcn-rcp-fold-denormal` among the miscompiles.
        let is_tiny = |value: &Operand| {
            let bits = bits_of(value).filter(|bits| bits.width() == 32);
            bits.is_some_and(|bits| f32::from_bits(bits.low_word() as u32).is_subnormal())
        };
        let flushes = before.name.starts_with("v_rcp") && before.operands().chain(after.operands()).any(is_tiny);
        if after.body.is_empty() && !flushes {
            witnessed.extend(rows_in(&before));
            if verdict(&before, &after, Some("amdgcn:gfx900"), 22) != "proved" {
                failures.push(ll::print(&[&before, &after], 22));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    let expected = "v_bfe_i32 v_bfe_u32 v_cmp_class v_cubeid v_cubema v_cubesc v_cubetc v_cvt_off_f32_i4 v_cvt_pkrtz \
        v_fma_legacy v_fract v_frexp_exp v_frexp_mant v_rcp v_sqrt";
    assert_eq!(Vec::from_iter(witnessed).join(" "), expected);
}
