//! Prints functions as generic MIR that `llc -run-pass` accepts.

mod boundary;

use crate::description::Printing;
use crate::generic::table::OPERATIONS;
use crate::sets;
use laneproof_ir::formula::{int_like, lane_width};
use laneproof_ir::{
    Constant, Denormals, Error, Flags, Format, FpMode, Function, Inst, Lane, Lanes, Layout, Op, Operand, Position,
};
use laneproof_ir::{Result, Scalar, Target, Type, ll};
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::Arc;

/// Operations with an opcode that is not in the table, and the first release that has it.
const OTHERS: [(Op, u32); 21] = [
    (Op::ICmp, 13),
    (Op::FCmp, 13),
    (Op::Select, 13),
    (Op::Abs, 13),
    (Op::CtPop, 13),
    (Op::Ctlz, 13),
    (Op::Cttz, 13),
    (Op::Copy, 13),
    (Op::Once, 13),
    (Op::Bitcast, 13),
    (Op::PtrToInt, 13),
    (Op::IsFPClass, 16),
    (Op::ShuffleVector, 13),
    (Op::VectorShuffle, 13),
    (Op::Reverse, 13),
    (Op::ExtractSubvector, 13),
    (Op::ExtractValue, 13),
    (Op::FMulLegacy, 13),
    (Op::Load, 13),
    (Op::Store, 13),
    (Op::Gep, 13),
];

/// The first release whose MIR has each flag that is younger than 13.
const YOUNG_FLAGS: [(Flags, u32); 5] =
    [(Flags::NNEG, 19), (Flags::DISJOINT, 19), (Flags::NUSW, 19), (Flags::SAMESIGN, 20), (Flags::INBOUNDS, 22)];

fn opcode(op: Op) -> Option<(&'static str, u32)> {
    OPERATIONS.iter().find(|row| row.1 == op).map(|(name, _, since)| (*name, *since))
}

/// Whether [`print`] has an opcode for `op`.
pub fn printable(op: Op, target: &Target, release: u32) -> bool {
    let since = opcode(op).map(|row| row.1).or(OTHERS.iter().find(|row| row.0 == op).map(|row| row.1));
    target.has(op) && since.is_some_and(|since| release >= since)
}

/// Prints `functions` for AMDGPU or AArch64. A parameter or result that is not yet a register gets the next free
/// one. The text says less than a function with attributes, poison, shared readings or flags that `release` lacks, so a check
/// should start from what [`read`](crate::read()) makes of it.
pub fn print(functions: &[&Function], target: &Target, release: u32) -> Result<String> {
    let refused = || Error::unsupported(Position::default(), format!("printing MIR for {}", target.name));
    let printing = sets::of(target).and_then(|description| description.printing.as_ref()).ok_or_else(refused)?;
    let layout = Arc::new(if target.big_endian { Layout::of_triple(target.arch()) } else { Layout::default() });
    let stub = |function: &&Function| {
        let mut stub = Function::new(&function.name);
        (stub.mode, stub.inert_attrs, stub.layout) = (function.mode, function.inert_attrs.clone(), layout.clone());
        stub
    };
    let stubs: Vec<Function> = functions.iter().map(stub).collect();
    let ir = ll::print(&stubs.iter().collect::<Vec<_>>(), release);
    let says_anything = |stub: &Function| stub.mode != FpMode::default() || !stub.inert_attrs.is_empty();
    let mut text = String::new();
    if target.big_endian || stubs.iter().any(says_anything) {
        let lines: String = ir.lines().filter(|line| !line.is_empty()).map(|line| format!("  {line}\n")).collect();
        text = format!("--- |\n{lines}...\n");
    }
    for function in functions {
        text += &Printer::new(function, target, printing, release).document()?;
    }
    Ok(text)
}

/// A virtual register.
#[derive(Clone)]
struct Value {
    number: usize,
    ty: Type,
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "%{}({})", self.number, low_level(&self.ty))
    }
}

/// A vector of one lane is a scalar here.
fn low_level(ty: &Type) -> String {
    let lane = match ty.element() {
        Some(Scalar::Pointer { space, .. }) => format!("p{space}"),
        _ => format!("s{}", lane_width(ty)),
    };
    if ty.lane_count() > 1 { format!("<{} x {lane}>", ty.lane_count()) } else { lane }
}

fn listed<T: ToString>(items: &[T]) -> String {
    items.iter().map(T::to_string).collect::<Vec<_>>().join(", ")
}

struct Printer<'f> {
    function: &'f Function,
    target: &'f Target,
    printing: &'f Printing,
    release: u32,
    at: Position,
    lines: Vec<String>,
    count: usize,
    /// The registers of each operand: two for the pair that an overflow check makes.
    values: FxHashMap<Operand, Vec<Value>>,
}

impl<'f> Printer<'f> {
    fn new(function: &'f Function, target: &'f Target, printing: &'f Printing, release: u32) -> Self {
        Printer {
            function,
            target,
            printing,
            release,
            at: function.at,
            lines: Vec::new(),
            count: 0,
            values: FxHashMap::default(),
        }
    }

    fn refuse(&self, construct: impl fmt::Display) -> Error {
        Error::unsupported(
            self.at,
            format!("{construct} in generic MIR of LLVM {} for {}", self.release, self.target.name),
        )
    }

    fn check_type(&self, ty: &Type) -> Result<()> {
        let layout = Layout::of_triple(self.target.arch());
        match ty.element() {
            None | Some(Scalar::Float(Format::BFloat)) => Err(self.refuse(ty)),
            Some(lane @ Scalar::Pointer { space, .. }) if layout.pointer(space) != Some(lane) => Err(self.refuse(ty)),
            _ => Ok(()),
        }
    }

    fn emit_all(&mut self, types: &[Type], text: String) -> Result<Vec<Value>> {
        types.iter().try_for_each(|ty| self.check_type(ty))?;
        let values: Vec<Value> =
            types.iter().zip(self.count..).map(|(ty, number)| Value { number, ty: ty.clone() }).collect();
        let defs: Vec<_> =
            values.iter().map(|value| format!("%{}:_({})", value.number, low_level(&value.ty))).collect();
        self.count += values.len();
        self.lines.push(if defs.is_empty() { text } else { format!("{} = {text}", listed(&defs)) });
        Ok(values)
    }

    fn emit(&mut self, ty: &Type, text: String) -> Result<Value> {
        Ok(self.emit_all(std::slice::from_ref(ty), text)?.remove(0))
    }

    fn constant(&mut self, constant: &Constant) -> Result<Value> {
        let ty = &constant.ty;
        self.check_type(ty)?;
        let text = match (&constant.lanes[..], ty.element()) {
            (lanes, _) if lanes.iter().all(|lane| lane.bits().is_none()) => "G_IMPLICIT_DEF".into(),
            ([Lane::Bits(bits)], Some(Scalar::Float(format))) => {
                format!("G_FCONSTANT {} {}", format.name(), format.literal(bits.low_word()))
            }
            ([lane], _) => format!("G_CONSTANT i{} {}", ty.width(), lane.literal(Scalar::Int(ty.width()))),
            (lanes, element) => {
                let lane = |lane: &Lane| Constant::splat(element.map_or(Type::Void, Type::from), lane.clone()).into();
                format!("G_BUILD_VECTOR {}", listed(&self.values(&lanes.iter().map(lane).collect::<Vec<_>>())?))
            }
        };
        self.emit(ty, text)
    }

    fn value(&mut self, operand: &Operand) -> Result<Value> {
        match (self.values.get(operand).map(Vec::as_slice), operand) {
            (Some([value]), _) => Ok(value.clone()),
            (None, Operand::Const(constant)) => {
                let value = self.constant(constant)?;
                self.values.insert(operand.clone(), vec![value.clone()]);
                Ok(value)
            }
            _ => Err(self.refuse(self.function.type_of(operand))),
        }
    }

    fn values(&mut self, operands: &[Operand]) -> Result<Vec<Value>> {
        operands.iter().map(|operand| self.value(operand)).collect()
    }

    /// An index as wide as `width`, which LLVM's verifier asks for.
    fn index(&mut self, operand: &Operand, width: u32, extend: &str) -> Result<Value> {
        let ty = self.function.type_of(operand).with_element(Scalar::Int(width));
        if let Some(bits) = laneproof_ir::formula::bits_of(operand) {
            let bits = if extend == "G_SEXT" { bits.resize_signed(width) } else { bits.resize(width) };
            return self.value(&Constant::splat(ty, Lane::Bits(bits)).into());
        }
        let value = self.value(operand)?;
        self.resize(value, &ty, extend)
    }

    fn resize(&mut self, value: Value, ty: &Type, extend: &str) -> Result<Value> {
        match ty.width().cmp(&value.ty.width()) {
            std::cmp::Ordering::Equal => Ok(value),
            std::cmp::Ordering::Less => self.emit(ty, format!("G_TRUNC {value}")),
            std::cmp::Ordering::Greater => self.emit(ty, format!("{extend} {value}")),
        }
    }

    fn shuffle(&mut self, inst: &Inst) -> Result<String> {
        let (count, lanes) = (self.function.type_of(&inst.args[0]).lane_count() as u64, inst.ty.lane_count() as u64);
        let mask: Vec<Option<u64>> = match (inst.op, inst.args.last().and_then(Operand::constant)) {
            (Op::Reverse, _) => (0..count).rev().map(Some).collect(),
            (Op::ExtractSubvector, _) => (0..lanes).map(|lane| inst.immediate(1).map(|first| first + lane)).collect(),
            (_, Some(mask)) => mask.lanes.iter().map(|lane| lane.bits().map(|bits| bits.saturated())).collect(),
            _ => return Err(self.refuse("a shuffle mask that is no constant")),
        };
        let (first, second) = (self.value(&inst.args[0])?, self.value(&inst.args[inst.args.len() / 3])?);
        let entry = |entry: &Option<u64>| {
            entry.filter(|index| *index < 2 * count).map_or("undef".into(), |index| index.to_string())
        };
        Ok(format!(
            "G_SHUFFLE_VECTOR {first}, {second}, shufflemask({})",
            listed(&mask.iter().map(entry).collect::<Vec<_>>())
        ))
    }

    fn address(&mut self, inst: &Inst) -> Result<String> {
        let [base, index] = &inst.args[..] else { return Err(self.refuse("getelementptr without exactly one index")) };
        let (base, mut offset) = (self.value(base)?, self.index(index, lane_width(&inst.ty), "G_SEXT")?);
        let stride = self.function.layout.stride(&inst.pointee);
        if base.ty != inst.ty || offset.ty != int_like(&inst.ty) {
            return Err(self.refuse("getelementptr of a scalar and a vector"));
        }
        if stride != 1 {
            let stride = self.value(&Constant::int(offset.ty.clone(), stride as i64).into())?;
            offset = self.emit(&stride.ty, format!("G_MUL {offset}, {stride}"))?;
        }
        Ok(format!("G_PTR_ADD {base}, {offset}"))
    }

    fn memory(&mut self, inst: &Inst) -> Result<String> {
        let args = self.values(&inst.args)?;
        let (verb, ty) = if inst.op == Op::Load { ("load", &inst.ty) } else { ("store", &args[0].ty) };
        let space = match args.last().and_then(|pointer| pointer.ty.element()) {
            Some(Scalar::Pointer { space: space @ 1.., .. }) => format!(", addrspace {space}"),
            _ => String::new(),
        };
        Ok(format!(
            "G_{} {} :: ({verb} ({}), align {}{space})",
            verb.to_uppercase(),
            listed(&args),
            low_level(ty),
            inst.align
        ))
    }

    /// The opcode and the operands.
    fn operation(&mut self, inst: &Inst) -> Result<String> {
        let (name, operands) = match (inst.op, inst.immediate(1)) {
            (Op::ShuffleVector | Op::VectorShuffle | Op::Reverse | Op::ExtractSubvector, _) => {
                return self.shuffle(inst);
            }
            (Op::Gep, _) => return self.address(inst),
            (Op::Load | Op::Store, _) => return self.memory(inst),
            (Op::IsFPClass, Some(classes)) => {
                return Ok(format!("G_IS_FPCLASS {}, {classes}", self.value(&inst.args[0])?));
            }
            (Op::ICmp, _) => (format!("G_ICMP intpred({}),", inst.predicate.name(false)), &inst.args[..]),
            (Op::FCmp, _) => (format!("G_FCMP floatpred({}),", inst.predicate.name(true)), &inst.args[..]),
            (Op::FMulLegacy, _) => ("G_INTRINSIC intrinsic(@llvm.amdgcn.fmul.legacy),".into(), &inst.args[..]),
            (Op::Ctlz | Op::Cttz, Some(1)) => {
                (format!("G_{}_ZERO_UNDEF", inst.op.name().to_uppercase()), &inst.args[..1])
            }
            (Op::Ctlz | Op::Cttz | Op::Abs, _) => (format!("G_{}", inst.op.name().to_uppercase()), &inst.args[..1]),
            (Op::BuildVector, _) if self.function.type_of(&inst.args[0]).width() > lane_width(&inst.ty) => {
                ("G_BUILD_VECTOR_TRUNC".into(), &inst.args[..])
            }
            (op, _) => {
                (opcode(op).map_or(format!("G_{}", op.name().to_uppercase()), |row| row.0.into()), &inst.args[..])
            }
        };
        let has_index = matches!(inst.op, Op::ExtractElement | Op::InsertElement);
        let mut values = self.values(&operands[..operands.len() - usize::from(has_index)])?;
        if let Some(index) = operands.last().filter(|_| has_index) {
            values.push(self.index(index, self.printing.index_width, "G_ZEXT")?);
        }
        Ok(format!("{name} {}", listed(&values)))
    }

    fn instruction(&mut self, inst: &Inst) -> Result<Vec<Value>> {
        if !printable(inst.op, self.target, self.release) {
            return Err(self.refuse(inst.op.name()));
        }
        let types = || inst.args.iter().map(|arg| self.function.type_of(arg)).chain([&inst.ty]);
        let has_one_lane = types().any(|ty| ty.shape() == Some(1));
        let is_same = low_level(self.function.type_of(&inst.args[0])) == low_level(&inst.ty);
        let is_lanewise = inst.op.lanes() == Lanes::Each && inst.op != Op::Select
            || inst.op.places().is_some()
            || inst.op == Op::Bitcast;
        match inst.op {
            Op::Copy | Op::Once | Op::Bitcast | Op::ExtractElement | Op::BuildVector if is_same => {
                let value = self.value(&inst.args[0])?;
                return self.check_type(&inst.ty).map(|()| vec![Value { ty: inst.ty.clone(), ..value }]);
            }
            Op::ExtractValue => {
                let member = self.values.get(&inst.args[0]).and_then(|pair| pair.get(inst.path[0] as usize));
                return member.map(|value| vec![value.clone()]).ok_or_else(|| self.refuse("an aggregate"));
            }
            _ if has_one_lane && !is_lanewise => return Err(self.refuse("a vector of one lane")),
            _ => {}
        }
        let missing = YOUNG_FLAGS.iter().filter(|(_, since)| self.release < *since);
        let flags = missing.fold(inst.flags.without(Flags::WIDENED), |flags, (flag, _)| flags.without(*flag));
        let text = format!("{flags} {}", self.operation(inst)?).trim_start().to_owned();
        match &inst.ty {
            Type::Void => self.emit_all(&[], text),
            Type::Struct { fields, .. } if inst.op.signature().results.len() == 2 => self.emit_all(fields, text),
            ty => self.emit(ty, text).map(|value| vec![value]),
        }
    }

    fn mode(&self) -> String {
        let mode = &self.function.mode;
        let mut fields = vec![("ieee".to_owned(), mode.ieee), ("dx10-clamp".to_owned(), mode.dx10_clamp)];
        for (group, format) in [("fp32", Format::Single), ("fp64-fp16", Format::Double)] {
            let sides = [("input", mode.denormals(format).input), ("output", mode.denormals(format).output)];
            fields.extend(
                sides.map(|(side, setting)| (format!("{group}-{side}-denormals"), setting != Denormals::PreserveSign)),
            );
        }
        let off: String = fields.iter().filter(|(_, on)| !on).map(|(key, _)| format!("    {key}: false\n")).collect();
        if off.is_empty() || !self.printing.states_mode {
            String::new()
        } else {
            format!("machineFunctionInfo:\n  mode:\n{off}")
        }
    }

    fn document(mut self) -> Result<String> {
        let function = self.function;
        let name = String::from_utf8(ll::unescaped(&function.name)).ok().filter(|name| !name.is_empty());
        let name = name.ok_or_else(|| self.refuse("a name that is empty or not UTF-8"))?;
        if !function.blocks.is_empty() {
            return Err(self.refuse("control flow"));
        }
        let live_in = self.parameters()?;
        for (index, inst) in function.body.iter().enumerate() {
            self.at.line = inst.line;
            let values = self.instruction(inst)?;
            self.values.insert(Operand::Inst(index), values);
        }
        self.results()?;
        let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
        let escape =
            |c: char| if c.is_control() || "\"\\".contains(c) { format!("\\u{:04x}", c as u32) } else { c.into() };
        let name = if is_plain { name } else { format!("\"{}\"", name.chars().map(escape).collect::<String>()) };
        let legalized = if function.is_legalized { "legalized: true\n" } else { "" };
        let live_in = (!live_in.is_empty()).then(|| format!("liveins: {}", listed(&live_in)));
        let body: String = live_in.iter().chain(&self.lines).map(|line| format!("    {line}\n")).collect();
        Ok(format!(
            "---\nname: {name}\n{legalized}tracksRegLiveness: true\n{}body: |\n  bb.0:\n{body}...\n",
            self.mode()
        ))
    }
}
