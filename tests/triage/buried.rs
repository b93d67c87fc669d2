//! Cases of `corpus/miscompiles`, each buried in instructions that have nothing to do with its bug.

use laneproof_campaign::{Checker, Compiler, Language, Limits, Settings};
use laneproof_ir::{Constant, Function, Inst, Op, Operand, Output, Predicate, Scalar, Type, ll};
use laneproof_mir as mir;
use std::path::Path;

const UNRELATED: usize = 40;
/// These do not outlive burying: they need undef arguments, or stale bits in a register that other code takes away, or
/// are no longer refuted behind a select.
const FRAGILE: [&str; 7] = [
    "a64-freeze-undef-two-values.ll",
    "arm-fptoui-poison-lane-spills.ll",
    "opt-splat-undef-condition.ll",
    "opt-square-of-undef-sign.ll",
    "ppc-maxnum-taken-for-never-nan.ll",
    "riscv-one-lane-odd-width-argument.ll",
    "x86-one-lane-odd-width-argument.ll",
];

pub struct Buried {
    /// The file's name.
    pub name: String,
    /// With the newest release that has the bug.
    pub command: Vec<String>,
    /// The instructions of the case itself.
    pub size: usize,
    pub text: String,
}

fn function(text: &str) -> Option<Function> {
    let module = if Language::of(text) == Language::Mir { mir::read(text) } else { ll::read(text) };
    module.ok()?.definitions.into_iter().next()?.function.ok()
}

/// The instructions of the first function in a file, less the casts that the reader of MIR adds.
pub fn size(text: &str) -> Option<usize> {
    let is_written = |inst: &&Inst| Language::of(text) == Language::Ir || inst.op != Op::Bitcast;
    Some(function(text)?.body.iter().filter(is_written).count())
}

pub fn all() -> Vec<Buried> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus/miscompiles");
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| !FRAGILE.iter().any(|name| path.ends_with(name)));
    paths.sort();
    paths.iter().filter_map(|path| read(path)).collect()
}

/// `None` for a file that is no case of wrong code in one block.
fn read(path: &Path) -> Option<Buried> {
    let text = std::fs::read_to_string(path).unwrap();
    let header = |key: &str| text.lines().find_map(|line| line.get(2..)?.strip_prefix(key));
    function(&text).filter(|case| case.is_straight_line() && !case.depends_on_vscale())?;
    let release: u32 = header("wrong-on: ")?.split(' ').filter_map(|word| word.parse().ok()).max()?;
    let mut command: Vec<String> = header("run: ")?.split(' ').map(String::from).collect();
    command[0] += &format!("-{release}");
    let checker = Checker::new(Compiler::new(&command, Limits::default()).unwrap(), Settings::default());
    let is_amdgpu = checker.compiler().target().is_some_and(|target| target.isa == laneproof_ir::Isa::Amdgpu);
    let spare_registers = if is_amdgpu { ["$vgpr8", "$vgpr9"] } else { ["$w6", "$w7"] };
    let buried = checker.print(&[&bury(&function(&text).unwrap(), spare_registers)]).unwrap();
    Some(Buried { name: path.file_name()?.to_str()?.into(), command, size: size(&text).unwrap(), text: buried })
}

/// Puts a chain of integer arithmetic between the instructions. It stays live by choosing the result, or as a
/// further store or register.
fn bury(case: &Function, spare_registers: [&str; 2]) -> Function {
    let (mut function, word) = (case.clone(), Type::int(32));
    function.body.clear();
    let is_mir = case.dialect != laneproof_ir::Dialect::Ir;
    let names = if is_mir { spare_registers } else { ["noise", "salt"] };
    let mut chain = names.map(|name| function.add_param(name, word.clone())).to_vec();
    let length = UNRELATED - if is_mir { 0 } else { 1 + case.results.len() };
    let mut places: Vec<Operand> = Vec::new();
    let moved = |places: &[Operand], operand: &Operand| match operand {
        Operand::Inst(index) => places[*index].clone(),
        other => other.clone(),
    };
    for step in 0..length {
        let (op, other) = match step % 4 {
            0 => (Op::Add, chain[chain.len() - 2].clone()),
            1 => (Op::LShr, Constant::int(word.clone(), 1 + step as i64 % 7).into()),
            2 => (Op::Xor, chain[chain.len() - 2].clone()),
            _ => (Op::Sub, chain[1].clone()),
        };
        chain.push(function.push(Inst::new(op, word.clone(), vec![chain[chain.len() - 1].clone(), other])));
        for inst in &case.body[places.len()..(step + 1) * case.body.len() / length] {
            let mut inst = inst.clone();
            inst.args = inst.args.iter().map(|arg| moved(&places, arg)).collect();
            places.push(function.push(inst));
        }
    }
    function.results.iter_mut().for_each(|output| output.value = moved(&places, &output.value));
    let noise = chain[chain.len() - 1].clone();
    if is_mir {
        function.results.push(Output { name: spare_registers[0].into(), value: noise });
    } else if let Some(result) = function.results.pop() {
        let (ty, rare) = (case.result_type(), Constant::int(word, 77).into());
        let other = function.add_param("other", ty.clone());
        let is_usual = function.push(Inst::new(Op::ICmp, Type::BOOL, vec![noise, rare]).with_predicate(Predicate::NE));
        let chosen = function.push(Inst::new(Op::Select, ty, vec![is_usual, result.value, other]));
        function.set_result(chosen);
    } else {
        let sink = function.add_param("sink", Scalar::POINTER.into());
        function.push(Inst::new(Op::Store, Type::Void, vec![noise, sink]));
    }
    function
}
