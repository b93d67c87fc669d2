//! Prints functions as a given LLVM release reads them.

mod attributes;
mod instruction;
mod metadata;
mod symbols;

use crate::arrange::{Draft, DraftBlock};
use crate::names::Names;
use crate::{Exit, Function, Linkage, Op, Operand, ParamKind, Spelling};
use attributes::attributes;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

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

/// Prints a module of `functions`, with the data layout of the first, and with the variables and functions that they
/// lead to. Of two symbols with one name, the first is printed. Releases before 15 need `-opaque-pointers`
/// (13: `-force-opaque-pointers`) to read pointers. An operation that LLVM IR lacks becomes a call of
/// `@laneproof.NAME`, which [`read`](super::read) understands.
pub fn print(functions: &[&Function], release: u32) -> String {
    let mut shared = Shared::default();
    let layout = functions.first().map(|function| function.layout.text()).filter(|text| !text.is_empty());
    let layout = layout.map(|text| format!("target datalayout = \"{text}\"\n")).unwrap_or_default();
    let mut printed: BTreeSet<Arc<str>> = functions.iter().map(|function| function.name.as_str().into()).collect();
    let (mut definitions, mut callees) = (Vec::new(), Vec::new());
    for function in functions {
        definitions.push(Printer::new(function, release, &mut shared).definition());
        while let Some(name) = shared.named.pop() {
            if let Some(symbol) = function.symbols.get(&name).filter(|_| printed.insert(name.clone())) {
                callees.extend(shared.symbol(&name, symbol, release));
            }
        }
    }
    let Shared { variables, declarations, nodes, .. } = shared;
    let parts = [layout, variables.into_iter().collect()].into_iter().chain(definitions).chain(callees);
    let parts = parts.chain([declarations.into_iter().collect(), nodes.text()]);
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// Prints each instruction of `function` on its own, as [`print`] does for the newest release. The address of a symbol
/// is only its name.
pub fn print_instructions(function: &Function) -> Vec<String> {
    let mut shared = Shared::default();
    let mut printer = Printer::new(function, super::NEWEST_RELEASE, &mut shared);
    (0..function.body.len()).map(|index| printer.statement(index, &|_| 1)).collect()
}

/// The name that printing gives to each instruction, without `%`. The address of a symbol has the symbol's.
pub fn value_names(function: &Function) -> Vec<String> {
    let names = Names::of(function);
    (0..function.body.len()).map(|index| names.name(&Operand::Inst(index)).into()).collect()
}

fn old_splat(constant: &crate::Constant) -> Option<String> {
    let (ty, lane) = (&constant.ty, &constant.lanes.first()?);
    let element = ty.element().filter(|_| ty.is_scalable() && lane.bits().is_some_and(|bits| !bits.is_zero()))?;
    let first = format!("insertelement ({ty} poison, {element} {}, i32 0)", lane.literal(element));
    Some(format!(
        "shufflevector ({ty} {first}, {ty} poison, {} zeroinitializer)",
        ty.with_element(crate::Scalar::Int(32))
    ))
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

fn linkage_word(linkage: Linkage) -> &'static str {
    match linkage {
        Linkage::External => "",
        Linkage::Local => "internal",
        Linkage::Replaceable => "weak",
        Linkage::MayBeMissing => "extern_weak",
    }
}

/// What the functions of a module need besides their own text.
#[derive(Default)]
struct Shared {
    /// Symbols that were named and may not be printed yet.
    named: Vec<Arc<str>>,
    variables: BTreeSet<String>,
    declarations: BTreeSet<String>,
    nodes: metadata::Nodes,
}

struct Printer<'f> {
    function: &'f Function,
    release: u32,
    names: Names,
    shared: &'f mut Shared,
}

impl<'f> Printer<'f> {
    fn new(function: &'f Function, release: u32, shared: &'f mut Shared) -> Self {
        Printer { function, release, names: Names::of(function), shared }
    }

    fn value(&self, operand: &Operand) -> String {
        let is_address = self.function.definition(operand).is_some_and(|inst| inst.op == Op::Address);
        match operand {
            Operand::Const(constant) if self.release < 19 => old_splat(constant).unwrap_or(constant.to_string()),
            Operand::Const(constant) => constant.to_string(),
            _ => format!("{}{}", if is_address { '@' } else { '%' }, quoted(self.names.name(operand))),
        }
    }

    fn typed(&self, operand: &Operand) -> String {
        format!("{} {}", self.function.type_of(operand), self.value(operand))
    }

    fn label(&self, block: usize) -> String {
        format!("%{}", quoted(self.names.block(block)))
    }

    fn header(&self) -> String {
        let function = self.function;
        let params =
            function.params.iter().enumerate().filter(|(_, param)| !matches!(param.kind, ParamKind::WorkItemId(_)));
        let params = params.map(|(index, param)| {
            let writable =
                if self.release >= 18 && function.claims.writable.contains(&index) { "writable" } else { "" };
            spaced([
                &param.ty.to_string(),
                writable,
                &attributes(&param.attrs, self.release),
                &self.value(&Operand::Param(index)),
            ])
        });
        let signature = format!("@{}({})", quoted(&function.name), params.collect::<Vec<_>>().join(", "));
        let (result, attrs) = (function.result_type().to_string(), attributes(&function.result_attrs, self.release));
        let rest = attributes::of_function(function, self.release);
        spaced(["define", linkage_word(function.linkage), &function.convention, &attrs, &result, &signature, &rest])
    }

    fn definition(&mut self) -> String {
        let (function, mut lines) = (self.function, Vec::new());
        self.shared.named.extend(function.body.iter().filter_map(|inst| inst.symbol.clone()));
        for (index, id) in
            function.params.iter().enumerate().filter(|(_, param)| matches!(param.kind, ParamKind::WorkItemId(_)))
        {
            let callee = format!("i32 @llvm.amdgcn.{}()", &id.name[1..]);
            lines.push(format!("{} = call {callee}", self.value(&Operand::Param(index))));
            self.shared.declarations.insert(format!("declare {callee}\n"));
        }
        let blocks = Draft::of(function.clone()).blocks;
        let mut edges: FxHashMap<(usize, usize), usize> = FxHashMap::default();
        for (from, block) in blocks.iter().enumerate() {
            block.exit.targets().into_iter().for_each(|to| *edges.entry((from, to)).or_default() += 1);
        }
        let mut text = self.header() + " {\n";
        for (index, block) in blocks.iter().enumerate() {
            if !function.blocks.is_empty() {
                text += &format!("{}{}:\n", if index == 0 { "" } else { "\n" }, quoted(self.names.block(index)));
            }
            let insts = block.insts.iter().filter(|inst| function.body[**inst].op != Op::Address);
            lines
                .extend(insts.map(|inst| self.statement(*inst, &|from| edges.get(&(from, index)).map_or(1, |it| *it))));
            let exit = self.exit(block, &mut lines) + &self.shared.nodes.of_loop(&block.loop_options);
            text.extend(lines.drain(..).chain([exit]).map(|line| format!("  {line}\n")));
        }
        text + "}\n"
    }

    /// `lines` gets the instructions that pack several results into one.
    fn exit(&mut self, block: &DraftBlock, lines: &mut Vec<String>) -> String {
        match (&block.exit, &block.returned[..]) {
            (Exit::Jump(target), _) => format!("br label {}", self.label(*target)),
            (Exit::Branch { condition, if_true, if_false }, _) => {
                format!("br {}, label {}, label {}", self.typed(condition), self.label(*if_true), self.label(*if_false))
            }
            (Exit::Switch { value, cases, default }, _) => {
                let ty = self.function.type_of(value);
                let cases = cases
                    .iter()
                    .map(|(bits, to)| format!("    {ty} {}, label {}\n", bits.signed_decimal(), self.label(*to)));
                format!(
                    "switch {}, label {} [\n{}  ]",
                    self.typed(value),
                    self.label(*default),
                    cases.collect::<String>()
                )
            }
            (Exit::Unreachable, _) => "unreachable".into(),
            (Exit::Return, []) => "ret void".into(),
            (Exit::Return, [only]) => format!("ret {}", self.typed(only)),
            (Exit::Return, all) => {
                let result = self.function.result_type();
                let packed = all.iter().enumerate().fold(format!("{result} poison"), |packed, (index, value)| {
                    let name = self.names.fresh("results");
                    lines.push(format!("%{name} = insertvalue {packed}, {}, {index}", self.typed(value)));
                    format!("{result} %{name}")
                });
                format!("ret {packed}")
            }
        }
    }
}
