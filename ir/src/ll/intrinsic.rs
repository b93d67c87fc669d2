//! The names of intrinsics, and the types that their names spell out. Those of x86 are in `x86`.

use crate::{Format, Function, Inst, Op, Overload, Scalar, Spelling, Type};

/// Second names, and names of earlier releases.
const OTHER_NAMES: [(&str, Op); 12] = [
    ("experimental.stepvector", Op::StepVector),
    ("llrint", Op::LRint),
    ("llround", Op::LRound),
    ("amdgcn.ldexp", Op::Ldexp),
    ("experimental.vector.reduce.v2.fadd", Op::ReduceFAdd),
    ("experimental.vector.reduce.v2.fmul", Op::ReduceFMul),
    ("ssa.copy", Op::Copy),
    ("expect", Op::Copy),
    ("expect.with.probability", Op::Copy),
    // There is one thread.
    ("threadlocal.address", Op::Copy),
    ("memcpy.inline", Op::MemCpy),
    ("memset.inline", Op::MemSet),
];

pub(super) fn mangled(ty: &Type) -> String {
    match ty {
        Type::Scalar(Scalar::Float(Format::BFloat)) => "bf16".into(),
        Type::Scalar(Scalar::Float(format)) => format!("f{}", format.width()),
        Type::Scalar(Scalar::Wide(format)) => format!("f{}", format.width()),
        Type::Scalar(Scalar::Pointer { space, .. }) => format!("p{space}"),
        Type::Vector(lanes, element) => format!("v{lanes}{}", mangled(&Type::Scalar(*element))),
        Type::Scalable { least, element, .. } => format!("nxv{least}{}", mangled(&Type::Scalar(*element))),
        Type::Array(length, element) => format!("a{length}{}", mangled(element)),
        Type::Struct { fields, .. } => format!("sl_{}s", fields.iter().map(mangled).collect::<String>()),
        Type::Scalar(Scalar::Int(_)) | Type::Void => ty.to_string(),
    }
}

/// Whether LLVM lacks the intrinsic for these types, though the operation has the spelling of one.
pub(super) fn is_missing(inst: &Inst) -> bool {
    matches!(inst.op, Op::FMinLegacy | Op::FMaxLegacy | Op::Clamp)
        || inst.op == Op::FMulLegacy && inst.ty.shape().is_some()
}

fn is_counted(op: Op) -> bool {
    matches!(op, Op::Tbl | Op::Tbx | Op::Interleave | Op::Deinterleave)
}

/// The number of tables or parts, which some names end with; empty for the others.
pub(super) fn table_count(inst: &Inst) -> String {
    match (inst.op, &inst.ty) {
        (Op::Tbl | Op::Tbx, _) => (inst.args.len() - 1 - usize::from(inst.op == Op::Tbx)).to_string(),
        (Op::Interleave, _) => inst.args.len().to_string(),
        (Op::Deinterleave, Type::Struct { fields, .. }) => fields.len().to_string(),
        _ => String::new(),
    }
}

/// The types that the name spells out, in LLVM 22.
pub(super) fn overloads<'f>(function: &'f Function, inst: &'f Inst) -> Vec<&'f Type> {
    let Spelling::Intrinsic(_, overloads) = inst.op.spelling() else {
        // Such as `llvm.ssa.copy`, which is read as an operation that has no intrinsic.
        return inst.args.iter().take(1).map(|arg| function.type_of(arg)).collect();
    };
    let ty = |overload: &Overload| match *overload {
        Overload::Operand(index) => function.type_of(&inst.args[index]),
        Overload::Result => &inst.ty,
        Overload::Member(index) => inst.ty.member(&[index]).map_or(&inst.ty, |(member, _)| member),
    };
    overloads.iter().map(ty).collect()
}

/// What follows `llvm.` in a name, taken apart.
pub(super) struct Name<'n> {
    pub op: Op,
    stem: &'static str,
    tables: &'n str,
    types: Vec<&'n str>,
}

impl<'n> Name<'n> {
    pub fn parse(name: &'n str) -> Option<Name<'n>> {
        let all = Op::ALL.iter().copied().chain(crate::Wrapped::all().map(Op::Wrapped));
        let listed = all.filter_map(|op| match op.spelling() {
            Spelling::Intrinsic(stem, _) => Some((stem, op)),
            _ => None,
        });
        listed.chain(OTHER_NAMES).find_map(|(stem, op)| {
            let was_experimental = stem.starts_with("vector.") && !matches!(op, Op::ReduceFAdd | Op::ReduceFMul);
            let name = name.strip_prefix("experimental.").filter(|_| was_experimental).unwrap_or(name);
            let mut parts = name.strip_prefix(stem)?.split('.');
            let tables = parts.next().filter(|count| count.is_empty() || is_counted(op))?;
            let types: Vec<&str> = parts.collect();
            types.iter().all(|part| looks_like_a_type(part)).then_some(Name { op, stem, tables, types })
        })
    }

    /// Whether some release spells the intrinsic of `inst`, which is well typed, in this way. LLVM fills in the types
    /// of a name that has none.
    pub fn fits(&self, function: &Function, inst: &Inst) -> bool {
        let spells = |types: &[&Type]| {
            types.len() == self.types.len() && self.types.iter().zip(types).all(|(part, ty)| names_type(part, ty))
        };
        let (usual, arg) = (overloads(function, inst), |index: usize| function.type_of(&inst.args[index]));
        let other = match inst.op {
            _ if self.stem.contains("vector.reduce.") => vec![&inst.ty, usual[0]],
            Op::Ldexp if self.stem == "amdgcn.ldexp" => vec![&inst.ty],
            Op::MaskedLoad | Op::MaskedStore | Op::Gather | Op::Scatter => vec![usual[0]],
            Op::ExpandLoad => vec![&inst.ty, arg(0)],
            // LLVM mends these names, which tests and LangRef spell in many ways.
            Op::Wrapped(_) | Op::PartialReduceAdd | Op::PartialReduceFAdd => return true,
            Op::CompressStore => vec![arg(0), arg(1)],
            // LLVM mends the name of a marker, whose pointer was once always `i8*`.
            Op::LifetimeStart | Op::LifetimeEnd => return true,
            _ => Vec::new(),
        };
        !is_missing(inst) && self.tables == table_count(inst) && (spells(&[]) || spells(&usual) || spells(&other))
    }
}

/// Whether `name` is `stem`, followed by nothing but types.
pub fn is_overload(name: &str, stem: &str) -> bool {
    let Some(rest) = name.strip_prefix(stem) else { return false };
    rest.is_empty() || rest.strip_prefix('.').is_some_and(|types| types.split('.').all(looks_like_a_type))
}

fn looks_like_a_type(part: &str) -> bool {
    let digits = ["nxv", "bf", "v", "i", "f", "p", "a"].iter().find_map(|prefix| part.strip_prefix(prefix));
    digits.is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_digit())) || part.starts_with("sl_")
}

/// A typed pointer's name goes on with what it points to.
fn names_type(part: &str, ty: &Type) -> bool {
    let rest = part.strip_prefix(&mangled(ty));
    rest.is_some_and(|pointee| pointee.is_empty() || ty.is_pointer() && looks_like_a_type(pointee))
}
