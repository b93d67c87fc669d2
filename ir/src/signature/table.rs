//! The signature of each operation.

use super::{Kind, Shape, Signature, Slot, Use, same_shape, slot};
use crate::{Bits, Flags, Format, Scalar, Type};

const fn exactly(width: u32, shape: Shape) -> Slot {
    slot(Kind::Exactly(Scalar::Int(width)), 100 + width as u8, shape)
}

pub(crate) const SAME: Shape = Shape::ScalarOrVector(0);
pub(crate) const OTHER: Shape = Shape::ScalarOrVector(1);
const VECTOR: Shape = Shape::Vector(0);
const OTHER_VECTOR: Shape = Shape::Vector(1);

pub(crate) const INT: Slot = slot(Kind::Int, 0, SAME);
pub(crate) const OTHER_INT: Slot = slot(Kind::Int, 1, SAME);
pub(crate) const FLOAT: Slot = slot(Kind::Float, 0, SAME);
const OTHER_FLOAT: Slot = slot(Kind::Float, 1, SAME);
const SINGLE: Slot = slot(Kind::Exactly(Scalar::Float(Format::Single)), 0, SAME);
pub(crate) const NUMBER: Slot = slot(Kind::Number, 0, SAME);
pub(crate) const ANY: Slot = slot(Kind::Any, 0, SAME);
const OTHER_ANY: Slot = slot(Kind::Any, 1, OTHER);
const BOOLS: Slot = exactly(1, SAME);
const BOOL: Slot = exactly(1, Shape::Scalar);
const WORD: Slot = exactly(32, Shape::Scalar);
const LANES: Slot = slot(Kind::Lanes, 0, VECTOR);
const OTHER_LANES: Slot = slot(Kind::Lanes, 0, OTHER_VECTOR);
const LANE: Slot = slot(Kind::Lanes, 0, Shape::Scalar);
pub(crate) const NUMBERS: Slot = slot(Kind::Number, 0, VECTOR);
pub(crate) const INTS: Slot = slot(Kind::Int, 0, VECTOR);
const FLOATS: Slot = slot(Kind::Float, 0, VECTOR);
const ONE_FLOAT: Slot = slot(Kind::Float, 0, Shape::Scalar);
const BYTES: Slot = exactly(8, VECTOR);
const TABLE: Slot = exactly(8, OTHER_VECTOR);
const INDEX: Slot = slot(Kind::Int, 1, Shape::Scalar);
const MASK: Slot = exactly(1, VECTOR);
const SIGN_MASK: Slot = slot(Kind::Int, 1, VECTOR);
const POINTER: Slot = slot(Kind::Pointer, 2, Shape::Scalar);
const POINTERS: Slot = slot(Kind::Pointer, 2, VECTOR);
const SWITCH: Slot = Slot { immediate: true, ..BOOL };
const COUNT: Slot = Slot { immediate: true, ..WORD };
const OFFSET: Slot = Slot { immediate: true, ..exactly(64, Shape::Scalar) };

macro_rules! signatures {
    (@or $default:expr) => { $default };
    (@or $default:expr, $given:expr) => { $given };
    ($($name:ident: [$($arg:expr),*] $(repeat $at:literal)? -> [$($result:expr),*] $(repeat $member:literal)?
        $(if $condition:expr)?;)*) => {
        $(pub(crate) static $name: Signature = Signature {
            args: &[$($arg),*],
            repeated: signatures!(@or None $(, Some($at))?),
            results: &[$($result),*],
            repeated_result: signatures!(@or None $(, Some($member))?),
            condition: signatures!(@or |_| true $(, $condition)?),
        };)*
    };
}

signatures! {
    INT_1: [INT] -> [INT];
    INT_2: [INT, INT] -> [INT];
    INT_3: [INT, INT, INT] -> [INT];
    INT_AND_SWITCH: [INT, SWITCH] -> [INT];
    THREE_WAY: [INT, INT] -> [OTHER_INT] if |u| lane_bits(u.result) >= 2;
    OVERFLOW: [INT, INT] -> [INT, BOOLS];
    BYTE_SWAP: [INT] -> [INT] if |u| lane_bits(u.result).is_multiple_of(16);
    INT_COMPARE: [slot(Kind::IntOrPointer, 0, SAME), slot(Kind::IntOrPointer, 0, SAME)] -> [BOOLS] if predicate_fits;
    FLOAT_COMPARE: [FLOAT, FLOAT] -> [BOOLS] if |u| predicate_fits(u) && !u.predicate.ignores_nan();
    SETCC: [NUMBER, NUMBER] -> [OTHER_INT] if predicate_fits;
    SELECT: [exactly(1, OTHER), ANY, ANY] -> [ANY] if |u| u.args[0].shape().is_none() || same_shape(u.args[0], u.result);
    VSELECT: [OTHER_INT, NUMBER, NUMBER] -> [NUMBER];
    ANY_1: [ANY] -> [ANY];
    ASSUME: [BOOL] -> [];
    KNOWN: [BOOLS] -> [BOOL];
    TEST_ANY: [ANY] -> [BOOL];

    INT_NARROW: [INT] -> [OTHER_INT] if |u| lane_bits(u.args[0]) > lane_bits(u.result);
    INT_WIDEN: [INT] -> [OTHER_INT] if widens;
    FLOAT_NARROW: [FLOAT] -> [OTHER_FLOAT] if |u| lane_bits(u.args[0]) > lane_bits(u.result);
    FLOAT_WIDEN: [FLOAT] -> [OTHER_FLOAT] if widens;
    FLOAT_TO_INT: [FLOAT] -> [OTHER_INT];
    INT_TO_FLOAT: [INT] -> [OTHER_FLOAT];
    POINTER_TO_INT: [slot(Kind::Pointer, 0, SAME)] -> [OTHER_INT];
    BITCAST: [slot(Kind::Lanes, 0, SAME)] -> [slot(Kind::Lanes, 1, OTHER)] if |u| scale_alike(u) && {
        let pointers = u.args[0].is_pointer() || u.result.is_pointer();
        u.args[0].width() == u.result.width() && (!pointers || u.args[0].element() == u.result.element())
    };

    FLOAT_1: [FLOAT] -> [FLOAT];
    FLOAT_2: [FLOAT, FLOAT] -> [FLOAT];
    FLOAT_3: [FLOAT, FLOAT, FLOAT] -> [FLOAT];
    FREXP: [FLOAT] -> [FLOAT, OTHER_INT];
    LDEXP: [FLOAT, OTHER_INT] -> [FLOAT];
    FLOAT_CLASS: [FLOAT, COUNT] -> [BOOLS] if |u| u.immediate(1) < 1024;

    VECTOR_1: [LANES] -> [LANES];
    EXTRACT_ELEMENT: [LANES, INDEX] -> [LANE];
    INSERT_ELEMENT: [LANES, LANE, INDEX] -> [LANES];
    SHUFFLE: [LANES, LANES, exactly(32, OTHER_VECTOR)] -> [OTHER_LANES] if |u| {
        let is_splat = || u.operands[2].constant().is_some_and(|mask| mask.lanes[0].bits().is_none_or(Bits::is_zero));
        scale_alike(u) && (!u.result.is_scalable() || is_splat())
    };
    FIXED: [INT, INT, COUNT] -> [INT] if |u| u.immediate(2) <= lane_bits(u.result).into();
    SIGNED_FIXED: [INT, INT, COUNT] -> [INT] if |u| u.immediate(2) < lane_bits(u.result).into();
    SPLICE: [LANES, LANES, COUNT] -> [LANES];
    SPLICE_BY: [LANES, LANES, WORD] -> [LANES];
    INTERLEAVE: [LANES, LANES] repeat 0 -> [OTHER_LANES] if |u| are_parts(u.args, u.result);
    DEINTERLEAVE: [LANES] -> [OTHER_LANES, OTHER_LANES] repeat 1 if |u| {
        matches!(u.result, Type::Struct { fields, .. } if are_parts(&Vec::from_iter(&**fields), u.args[0]))
    };
    COMPRESS: [LANES, MASK, LANES] -> [LANES];
    LAST_ACTIVE: [LANES, MASK, LANE] -> [LANE];
    COUNT_LANES: [INTS, SWITCH] -> [INDEX];
    MATCH: [INTS, slot(Kind::Int, 0, OTHER_VECTOR), MASK] -> [MASK] if |u| !u.args[1].is_scalable();
    LANE_MASK: [INDEX, INDEX] -> [MASK];
    PARTIAL_REDUCE: [INTS, slot(Kind::Int, 0, OTHER_VECTOR)] -> [INTS] if folds_evenly;
    PARTIAL_FLOAT_REDUCE: [FLOATS, slot(Kind::Float, 0, OTHER_VECTOR)] -> [FLOATS] if |u| {
        folds_evenly(u) && u.flags.contains(Flags::REASSOC)
    };
    VECTOR_LENGTH: [INDEX, COUNT, SWITCH] -> [WORD] if |u| (1..1 << 31).contains(&u.immediate(1));
    DEPENDENCE_MASK: [POINTER, POINTER, OFFSET] -> [MASK] if |u| (1..1 << 16).contains(&u.immediate(2));
    OBJECT_SIZE: [POINTER, SWITCH, SWITCH, SWITCH] -> [INDEX];
    HISTOGRAM: [POINTERS, INDEX, MASK] -> [];
    STACK_SAVE: [] -> [POINTER];
    INVARIANT_START: [OFFSET, POINTER] -> [slot(Kind::Pointer, 3, Shape::Scalar)];
    INVARIANT_END: [slot(Kind::Pointer, 3, Shape::Scalar), OFFSET, POINTER] -> [];
    VSCALE: [] -> [INDEX];
    STEPS: [] -> [INTS];
    EXTRACT_SUBVECTOR: [LANES, OFFSET] -> [OTHER_LANES] if |u| is_part(u.result, u.args[0], u.immediate(1));
    INSERT_SUBVECTOR: [LANES, OTHER_LANES, OFFSET] -> [LANES] if |u| is_part(u.args[1], u.result, u.immediate(2));
    BUILD_VECTOR: [slot(Kind::Lanes, 1, Shape::Scalar)] repeat 0 -> [LANES] if |u| {
        let truncates = is_int(u.args[0]) && is_int(u.result) && !widens(u);
        scale_alike(u) && u.args.len() == u.result.lane_count() && (truncates || u.args[0].element() == u.result.element())
    };
    CONCAT: [LANES] repeat 0 -> [OTHER_LANES] if |u| {
        scale_alike(u) && u.args.len() * u.args[0].lane_count() == u.result.lane_count()
    };
    EXTEND_IN_REGISTER: [INTS] -> [slot(Kind::Int, 1, OTHER_VECTOR)] if |u| {
        let fits = u.result.lane_count() < u.args[0].lane_count() && u.args[0].width() <= u.result.width();
        scale_alike(u) && widens(u) && fits
    };
    EXTRACT_VALUE: [ANY] -> [OTHER_ANY] if |u| member_is(u, u.result);
    INSERT_VALUE: [ANY, OTHER_ANY] -> [ANY] if |u| member_is(u, u.args[1]);
    INT_REDUCE: [INTS] -> [slot(Kind::Int, 0, Shape::Scalar)];
    FLOAT_REDUCE: [FLOATS] -> [ONE_FLOAT];
    FLOAT_FOLD: [ONE_FLOAT, FLOATS] -> [ONE_FLOAT];

    LOAD: [POINTER] -> [ANY];
    STORE: [ANY, POINTER] -> [];
    ADDRESS: [slot(Kind::Pointer, 0, SAME)] repeat 1 -> [slot(Kind::Pointer, 0, OTHER)] if indices_fit;
    INT_TO_POINTER: [INT] -> [slot(Kind::Pointer, 1, SAME)];
    POINTER_CAST: [slot(Kind::Pointer, 0, SAME)] -> [slot(Kind::Pointer, 1, SAME)] if |u| u.args[0] != u.result;
    POINTER_MASK: [slot(Kind::Pointer, 0, SAME), OTHER_INT] -> [slot(Kind::Pointer, 0, SAME)] if |u| {
        lane_bits(u.args[0]) == lane_bits(u.args[1])
    };
    SYMBOL: [] -> [POINTER] if |u| u.has_symbol;
    ALLOCA: [INDEX] -> [POINTER];
    LIFETIME: [POINTER] -> [];
    NOTHING: [] -> [];
    MEMORY_COPY: [POINTER, slot(Kind::Pointer, 3, Shape::Scalar), INDEX] -> [];
    MEMORY_FILL: [POINTER, exactly(8, Shape::Scalar), INDEX] -> [];
    ATOMIC_UPDATE: [POINTER, slot(Kind::Lanes, 0, SAME)] -> [slot(Kind::Lanes, 0, SAME)] if |u| {
        u.updated.is_some_and(|slot| slot.admits(u.result))
    };
    ATOMIC_EXCHANGE: [POINTER, LANE, LANE] -> [LANE, BOOL] if |u| u.is_atomic;
    PHI: [ANY] repeat 0 -> [ANY] if |u| u.args.len() == u.incoming.len();
    // The callee says what its operands and its result are.
    CALL: [] repeat 0 -> [ANY];
    MASKED_LOAD: [POINTER, MASK, LANES] -> [LANES];
    MASKED_STORE: [LANES, POINTER, MASK] -> [];
    GATHER: [POINTERS, MASK, LANES] -> [LANES];
    SCATTER: [LANES, POINTERS, MASK] -> [];
    EXTENDING_LOAD: [POINTER, MASK, NUMBERS, COUNT] -> [NUMBERS] if |u| narrows_to(u.result, u.immediate(3));
    INT_EXTENDING_LOAD: [POINTER, MASK, INTS, COUNT] -> [INTS] if |u| narrows_to(u.result, u.immediate(3));
    TRUNCATING_STORE: [NUMBERS, POINTER, MASK, COUNT] -> [] if |u| narrows_to(u.args[0], u.immediate(3));
    INT_TRUNCATING_STORE: [INTS, POINTER, MASK, COUNT] -> [] if |u| narrows_to(u.args[0], u.immediate(3));

    SINGLE_2: [SINGLE, SINGLE] -> [SINGLE];
    IEEE_1: [FLOAT] -> [FLOAT] if is_ieee;
    IEEE_2: [FLOAT, FLOAT] -> [FLOAT] if is_ieee;
    MEDIAN: [FLOAT, FLOAT, FLOAT] -> [FLOAT] if |u| is_ieee(u) && lane_bits(u.result) <= 32;
    WORD_3: [WORD, WORD, WORD] -> [WORD];

    X86_FLOAT_2: [FLOAT, FLOAT] -> [FLOAT] if is_ieee;
    X86_SCALAR_2: [FLOATS, FLOATS] -> [FLOATS] if |u| is_ieee(u) && u.result.width() == 128;
    X86_BYTES_2: [BYTES, BYTES] -> [BYTES] if |u| is_x86(u.result, &[8]);
    X86_BLEND: [NUMBERS, NUMBERS, NUMBERS] -> [NUMBERS] if |u| is_x86(u.result, &[8, 32, 64]);
    X86_PACK: [INTS, INTS] -> [slot(Kind::Int, 1, OTHER_VECTOR)] if |u| {
        let halves = lane_bits(u.args[0]) == 2 * lane_bits(u.result) && u.args[0].width() == u.result.width();
        halves && is_x86(u.result, &[8, 16])
    };
    X86_AVERAGE: [INTS, INTS] -> [INTS] if |u| is_x86(u.result, &[8, 16]);
    X86_SIGN: [INTS, INTS] -> [INTS] if |u| is_x86(u.result, &[8, 16, 32]);
    X86_SHIFT: [INTS, slot(Kind::Int, 0, OTHER_VECTOR)] -> [INTS] if |u| x86_shifts(u) && u.args[1].width() == 128;
    X86_SHIFT_BY_SCALAR: [INTS, WORD] -> [INTS] if x86_shifts;
    X86_SHIFT_BY_LANE: [INTS, INTS] -> [INTS] if x86_shifts;
    X86_MASK_LOAD: [POINTER, SIGN_MASK] -> [NUMBERS] if |u| x86_masks(u.args[1], u.result);
    X86_MASK_STORE: [POINTER, SIGN_MASK, NUMBERS] -> [] if |u| x86_masks(u.args[1], u.args[2]);
    X86_NARROW_STORE: [POINTER, INTS, INDEX, COUNT] -> [] if |u| {
        let narrows = [8, 16, 32].contains(&u.immediate(3)) && narrows_to(u.args[1], u.immediate(3));
        narrows && is_x86(u.args[1], &[16, 32, 64]) && u.args[2].width() as usize == u.args[1].lane_count().max(8)
    };

    NEON_PERMUTE: [NUMBERS, NUMBERS] -> [NUMBERS] if |u| is_neon(u.result) && u.result.lane_count() >= 2;
    NEON_EXTRACT: [NUMBERS, NUMBERS, COUNT] -> [NUMBERS] if |u| {
        is_neon(u.result) && u.immediate(2) < u64::from(u.result.width() / 8)
    };
    NEON_TABLE: [TABLE, BYTES] repeat 0 -> [BYTES] if |u| are_tables(&u.args[..u.args.len() - 1], u.result);
    NEON_TABLE_OR_KEEP: [BYTES, TABLE, BYTES] repeat 1 -> [BYTES] if |u| {
        are_tables(&u.args[1..u.args.len() - 1], u.result)
    };
}

fn lane_bits(ty: &Type) -> u32 {
    ty.element().map_or(0, Scalar::width)
}

fn is_int(ty: &Type) -> bool {
    ty.element().is_some_and(Scalar::is_int)
}

fn folds_evenly(u: &Use) -> bool {
    u.args[1].vscale() == u.result.vscale() && u.args[1].lane_count().is_multiple_of(u.result.lane_count())
}

fn widens(u: &Use) -> bool {
    lane_bits(u.args[0]) < lane_bits(u.result)
}

fn predicate_fits(u: &Use) -> bool {
    !u.predicate.name(u.args[0].element().is_some_and(Scalar::is_float)).is_empty()
}

/// Whether the first operand and the result are both scalable, or neither.
fn scale_alike(u: &Use) -> bool {
    u.args[0].vscale() == u.result.vscale()
}

fn are_parts(parts: &[&Type], whole: &Type) -> bool {
    let fits = |part: &&Type| {
        *part == parts[0] && part.vscale() == whole.vscale() && parts.len() * part.lane_count() == whole.lane_count()
    };
    parts.len() <= 8 && parts.iter().all(fits)
}

/// Whether a fixed part lies inside a scalable whole is known only at run time.
fn is_part(part: &Type, whole: &Type, first: u64) -> bool {
    let [lanes, room] = [part, whole].map(|ty| ty.at_vscale(1).lane_count() as u64);
    let is_inside = part.is_scalable() == whole.is_scalable() && first.saturating_add(lanes) <= room;
    first.is_multiple_of(lanes) && (is_inside || whole.is_scalable() && !part.is_scalable())
}

fn member_is(u: &Use, ty: &Type) -> bool {
    !u.path.is_empty() && u.args[0].member(u.path).is_some_and(|(member, _)| member == ty)
}

fn narrows_to(ty: &Type, bits: u64) -> bool {
    let exists = is_int(ty) || Format::of_width(bits as u32).is_some();
    exists && bits > 0 && bits < lane_bits(ty).into()
}

fn indices_fit(u: &Use) -> bool {
    let shapes_agree = u.args.iter().all(|arg| arg.shape().is_none() || same_shape(arg, u.result));
    let shape_has_source = u.args.iter().any(|arg| arg.shape() == u.result.shape());
    let path_exists = (2..u.args.len()).try_fold(u.pointee.clone(), |ty, index| match ty {
        Type::Array(_, element) => Some((*element).clone()),
        Type::Vector(_, element) | Type::Scalable { element, .. } => Some(element.into()),
        Type::Struct { fields, .. } => fields.get(u.immediate(index) as usize).cloned(),
        _ => None,
    });
    shapes_agree && shape_has_source && u.args[1..].iter().all(|arg| is_int(arg)) && path_exists.is_some()
}

fn is_ieee(u: &Use) -> bool {
    u.result.format() != Some(Format::BFloat)
}

fn is_x86(ty: &Type, lanes: &[u32]) -> bool {
    !ty.is_scalable() && [128, 256, 512].contains(&ty.width()) && lanes.contains(&lane_bits(ty))
}

fn x86_shifts(u: &Use) -> bool {
    is_x86(u.result, &[16, 32, 64])
}

fn x86_masks(mask: &Type, value: &Type) -> bool {
    is_x86(value, &[32, 64]) && value.width() <= 256 && mask.width() == value.width()
}

fn is_neon(ty: &Type) -> bool {
    !ty.is_scalable() && [64, 128].contains(&ty.width()) && [8, 16, 32, 64].contains(&lane_bits(ty))
}

fn are_tables(tables: &[&Type], result: &Type) -> bool {
    (1..=4).contains(&tables.len()) && tables[0].width() == 128 && is_neon(result)
}
