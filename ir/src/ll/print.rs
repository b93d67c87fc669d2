//! Prints functions as a given LLVM release reads them.

use super::intrinsic::{self, mangled};
use super::x86;
use crate::names::Names;
use crate::{Attrs, DenormalMode, Denormals, Flags, Format, Function, Inst, Op, Operand, Spelling, Type, class};
use std::collections::BTreeSet;

/// Whether an instruction writes the type of its first operand only.
pub(super) fn states_one_type(op: Op) -> bool {
    op.spelling() == Spelling::Binary
}

pub(super) fn is_cast(op: Op) -> bool {
    op.spelling() == Spelling::Cast
}

pub(super) fn had_alignment_argument(op: Op) -> bool {
    matches!(op, Op::MaskedLoad | Op::MaskedStore | Op::Gather | Op::Scatter)
}

/// Prints a module of `functions`, with the data layout of the first. Releases before 15 need `-opaque-pointers`
/// (13: `-force-opaque-pointers`) to read pointers. An operation that LLVM IR lacks becomes a call of
/// `@laneproof.NAME`, which [`read`](super::read) understands.
pub fn print(functions: &[&Function], release: u32) -> String {
    let mut declarations = BTreeSet::new();
    let layout = functions.first().map(|function| function.layout.text()).filter(|text| !text.is_empty());
    let mut parts: Vec<String> = layout.map(|text| format!("target datalayout = \"{text}\"\n")).into_iter().collect();
    for function in functions {
        let mut printer = Printer::new(function, release);
        parts.push(printer.definition());
        declarations.append(&mut printer.declarations);
    }
    parts.extend((!declarations.is_empty()).then(|| declarations.into_iter().collect()));
    parts.join("\n")
}

/// Prints each instruction of `function` on its own, as [`print`] does for the newest release.
pub fn print_instructions(function: &Function) -> Vec<String> {
    let mut printer = Printer::new(function, super::NEWEST_RELEASE);
    (0..function.body.len()).map(|index| printer.statement(index)).collect()
}

/// The name that printing gives to each instruction, without `%`.
pub fn value_names(function: &Function) -> Vec<String> {
    let names = Names::of(function);
    (0..function.body.len()).map(|index| names.name(&Operand::Inst(index)).into()).collect()
}

fn quoted(name: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "._$-".contains(c);
    let is_bare = name.chars().all(plain) && !name.starts_with(|c: char| c.is_ascii_digit()) && !name.is_empty();
    if is_bare { name.into() } else { format!("\"{name}\"") }
}

/// Joins the words that are not empty.
fn spaced<const N: usize>(words: [&str; N]) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn denormal_mode(mode: DenormalMode) -> String {
    let name = |denormals| match denormals {
        Denormals::Kept => "ieee",
        Denormals::PreserveSign => "preserve-sign",
        Denormals::PositiveZero => "positive-zero",
        Denormals::Dynamic => "dynamic",
    };
    format!("{},{}", name(mode.output), name(mode.input))
}

fn class_names(mut mask: u16) -> String {
    let mut takes = |bits: u16| (mask & bits == bits).then(|| mask &= !bits).is_some();
    class::NAMES.iter().filter(|(_, bits)| takes(*bits)).map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

fn attributes(attrs: &Attrs) -> String {
    let (reads, writes) = (!attrs.access.never_reads, !attrs.access.never_writes);
    let switches = [
        (attrs.noalias, "noalias"),
        (attrs.noundef, "noundef"),
        (attrs.nonnull, "nonnull"),
        (attrs.returned, "returned"),
        (!reads && !writes, "readnone"),
        (reads && !writes, "readonly"),
        (!reads && writes, "writeonly"),
    ];
    let mut words = attrs.inert.clone();
    words.extend(switches.into_iter().filter(|(on, _)| *on).map(|(_, word)| word.to_owned()));
    words.extend((attrs.align > 0).then(|| format!("align {}", attrs.align)));
    for (bytes, suffix) in [(attrs.dereferenceable, ""), (attrs.dereferenceable_or_null, "_or_null")] {
        words.extend((bytes > 0).then(|| format!("dereferenceable{suffix}({bytes})")));
    }
    if let [(low, high)] = &attrs.ranges[..] {
        words.push(format!("range(i{} {}, {})", low.width(), low.signed_decimal(), high.signed_decimal()));
    }
    words.extend((attrs.nofpclass != 0).then(|| format!("nofpclass({})", class_names(attrs.nofpclass))));
    words.join(" ")
}

fn metadata(attrs: &Attrs, of_call: bool) -> String {
    let mut text = String::new();
    if attrs.ranges.len() > usize::from(of_call) {
        let ends = attrs.ranges.iter().flat_map(|(low, high)| [low, high]);
        let ends: Vec<_> = ends.map(|end| format!("i{} {}", end.width(), end.signed_decimal())).collect();
        text += &format!(", !range !{{{}}}", ends.join(", "));
    }
    if !of_call && attrs.nofpclass != 0 {
        text += &format!(", !nofpclass !{{i32 {}}}", attrs.nofpclass);
    }
    text + if !of_call && attrs.noundef { ", !noundef !{}" } else { "" }
}

/// The flags that are written as such: `!fpmath` stands for its `afn`.
fn written_flags(inst: &Inst) -> Flags {
    inst.flags.without(if inst.most_ulps.is_some() { Flags::AFN } else { Flags::NONE })
}

fn accuracy(inst: &Inst) -> String {
    let ulps = inst.most_ulps.filter(|_| inst.flags.contains(Flags::AFN));
    let node = |ulps: f32| format!(", !fpmath !{{float {}}}", Format::Single.literal(ulps.to_bits().into()));
    ulps.map(node).unwrap_or_default()
}

struct Printer<'f> {
    function: &'f Function,
    release: u32,
    names: Names,
    declarations: BTreeSet<String>,
}

impl<'f> Printer<'f> {
    fn new(function: &'f Function, release: u32) -> Self {
        Printer { function, release, names: Names::of(function), declarations: BTreeSet::new() }
    }

    fn value(&self, operand: &Operand) -> String {
        match operand {
            Operand::Const(constant) => constant.to_string(),
            _ => format!("%{}", quoted(self.names.name(operand))),
        }
    }

    fn typed(&self, operand: &Operand) -> String {
        format!("{} {}", self.function.type_of(operand), self.value(operand))
    }

    fn definition(&mut self) -> String {
        let function = self.function;
        let (ids, params): (Vec<_>, Vec<_>) =
            function.params.iter().enumerate().partition(|(_, param)| param.kind != crate::ParamKind::Passed);
        let params = params.into_iter().map(|(index, param)| {
            spaced([&param.ty.to_string(), &attributes(&param.attrs), &self.value(&Operand::Param(index))])
        });
        let signature = format!("@{}({})", quoted(&function.name), params.collect::<Vec<_>>().join(", "));
        let (result, attrs) = (function.result_type().to_string(), attributes(&function.result_attrs));
        let header = spaced(["define", &function.convention, &attrs, &result, &signature, &self.function_attributes()]);
        let mut lines = Vec::new();
        for (index, id) in ids {
            let callee = format!("i32 @llvm.amdgcn.{}()", &id.name[1..]);
            lines.push(format!("{} = call {callee}", self.value(&Operand::Param(index))));
            self.declarations.insert(format!("declare {callee}\n"));
        }
        lines.extend((0..function.body.len()).map(|index| self.statement(index)));
        let returned = match &function.results[..] {
            [] => "void".into(),
            [only] => self.typed(&only.value),
            all => all.iter().enumerate().fold(format!("{result} poison"), |packed, (index, output)| {
                let name = self.names.fresh("results");
                lines.push(format!("%{name} = insertvalue {packed}, {}, {index}", self.typed(&output.value)));
                format!("{result} %{name}")
            }),
        };
        let body: String = lines.iter().map(|line| format!("  {line}\n")).collect();
        format!("{header} {{\n{body}  ret {returned}\n}}\n")
    }

    fn function_attributes(&self) -> String {
        let (function, mode) = (self.function, self.function.mode);
        let mut words = function.inert_attrs.clone();
        let access = match (function.effects.arguments.never_reads, function.effects.arguments.never_writes) {
            (true, true) => Some(("readnone", "none")),
            (true, false) => Some(("writeonly", "write")),
            (false, true) => Some(("readonly", "read")),
            (false, false) => None,
        };
        words.extend(access.map(|(old, new)| if self.release < 16 { old.into() } else { format!("memory({new})") }));
        let has = |format| function.operands().any(|operand| function.type_of(operand).format() == Some(format));
        let others = [Format::Double, Format::Half, Format::BFloat].into_iter().find(|format| has(*format));
        let (general, single) = (mode.denormals(others.unwrap_or(Format::Double)), mode.denormals(Format::Single));
        let settings = [
            (general != DenormalMode::KEPT, "denormal-fp-math", denormal_mode(general)),
            (single != general, "denormal-fp-math-f32", denormal_mode(single)),
            (mode.ieee == super::header::is_shader(&function.convention), "amdgpu-ieee", mode.ieee.to_string()),
            (!mode.dx10_clamp, "amdgpu-dx10-clamp", "false".into()),
            (mode.default_nan, "laneproof-default-nan", "true".into()),
        ];
        words.extend(settings.into_iter().filter(|row| row.0).map(|(_, key, value)| format!("\"{key}\"=\"{value}\"")));
        words.join(" ")
    }

    fn statement(&mut self, index: usize) -> String {
        let inst = &self.function.body[index];
        let is_call = !inst.op.is_instruction() || inst.op == Op::ShuffleVector && inst.args[2].constant().is_none();
        let text = if is_call { self.call(inst) } else { self.instruction(inst) }
            + &metadata(&inst.result_attrs, is_call)
            + &accuracy(inst);
        if inst.ty == Type::Void { text } else { format!("{} = {text}", self.value(&Operand::Inst(index))) }
    }

    fn instruction(&self, inst: &Inst) -> String {
        let mut operands: Vec<String> = match inst.op {
            Op::Load => vec![inst.ty.to_string()],
            Op::Gep => vec![inst.pointee.to_string()],
            _ => Vec::new(),
        };
        for (index, arg) in inst.args.iter().enumerate() {
            operands.push(if index > 0 && states_one_type(inst.op) { self.value(arg) } else { self.typed(arg) });
        }
        operands.extend(inst.path.iter().map(u32::to_string));
        operands.extend(matches!(inst.op, Op::Load | Op::Store).then(|| format!("align {}", inst.align)));
        let predicate = if inst.op.has_predicate() { inst.predicate.name(inst.op == Op::FCmp) } else { "" };
        let to = if is_cast(inst.op) { format!("to {}", inst.ty) } else { String::new() };
        let implied = if inst.flags.contains(Flags::INBOUNDS) { Flags::NUSW } else { Flags::NONE };
        spaced([
            inst.op.name(),
            &written_flags(inst).without(implied).to_string(),
            predicate,
            &operands.join(", "),
            &to,
        ])
    }

    fn call(&mut self, inst: &Inst) -> String {
        let callee = self.callee(inst);
        let moves = inst.op.reads_memory() || inst.op.writes_memory();
        let named_size = callee.contains(".mem.");
        let mut arguments = Vec::new();
        for (index, arg) in inst.args.iter().enumerate().take(inst.args.len() - usize::from(named_size)) {
            let ty = self.function.type_of(arg);
            let mut attrs = inst.arg_attrs.get(index).cloned().unwrap_or_default();
            let as_argument = ty.is_pointer() && self.release < 22 && had_alignment_argument(inst.op);
            if moves && ty.is_pointer() && !as_argument && inst.align > 1 {
                attrs.align = inst.align;
            }
            arguments.push((ty.to_string(), spaced([&attributes(&attrs), &self.value(arg)])));
            arguments.extend(as_argument.then(|| ("i32".into(), inst.align.to_string())));
        }
        let types: Vec<&str> = arguments.iter().map(|(ty, _)| ty.as_str()).collect();
        self.declarations.insert(format!("declare {} @{callee}({})\n", inst.ty, types.join(", ")));
        let arguments: Vec<String> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        let called = format!("{} @{callee}({})", inst.ty, arguments.join(", "));
        spaced(["call", &written_flags(inst).to_string(), &attributes(&inst.result_attrs), &called])
    }

    fn callee(&self, inst: &Inst) -> String {
        use Op::*;
        let arg = |index: usize| self.function.type_of(&inst.args[index]);
        let named = |name: String, types: &[&Type]| types.iter().fold(name, |name, ty| name + "." + &mangled(ty));
        if let Some(name) = (inst.op.spelling() == Spelling::ByTypes).then(|| x86::name(self.function, inst)).flatten()
        {
            return format!("llvm.x86.{name}");
        }
        let (Spelling::Intrinsic(stem), false) = (inst.op.spelling(), intrinsic::is_missing(inst)) else {
            let predicate = inst.predicate.name(arg(0).format().is_some());
            let predicate = if inst.op.has_predicate() { format!(".{predicate}") } else { String::new() };
            let mut types: Vec<&Type> = [&inst.ty].into_iter().chain((0..inst.args.len()).map(arg)).collect();
            types.retain(|ty| **ty != Type::Void);
            types.dedup();
            return named(format!("laneproof.{}{predicate}", inst.op.name()), &types);
        };
        let experimental = match inst.op {
            ExtractSubvector | InsertSubvector => self.release < 15,
            Reverse => self.release < 19,
            _ => false,
        };
        let tables = intrinsic::table_count(inst);
        let name = format!("llvm.{}{stem}{tables}", if experimental { "experimental." } else { "" });
        named(name, &intrinsic::overloads(self.function, inst))
    }
}
