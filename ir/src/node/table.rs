//! One row for each node: its name, the generic opcode that machine IR reads as it, its types and its meaning.

use super::Meaning::{Steps, Text};
use super::{Node, steps};
use crate::Op::{FShl, SExt, Shl, ZExt};
use crate::signature::{FLOAT, INT, INTS, Kind, NUMBER, NUMBERS, OTHER, OTHER_INT, SAME, Shape, Slot, slot};
use crate::{Flags, Format, Owner, Scalar};

const OTHER_NUMBER: Slot = slot(Kind::Number, 1, OTHER);
const CARRY: Slot = slot(Kind::Exactly(Scalar::BOOL), 2, SAME);
const I32: Slot = slot(Kind::Exactly(Scalar::Int(32)), 3, Shape::Scalar);
const I64: Slot = slot(Kind::Exactly(Scalar::Int(64)), 4, Shape::Scalar);
const F32: Slot = slot(Kind::Exactly(Scalar::Float(Format::Single)), 5, Shape::Scalar);
const HALVES: Slot = slot(Kind::Exactly(Scalar::Int(16)), 6, Shape::Vector(0));
const ONE_INT: Slot = slot(Kind::Int, 0, Shape::Scalar);
const OTHER_ONE_INT: Slot = slot(Kind::Int, 1, Shape::Scalar);
const OTHER_INTS: Slot = slot(Kind::Int, 1, Shape::Vector(1));
const ONE_NUMBER: Slot = slot(Kind::Number, 0, Shape::Scalar);
const OTHER_NUMBERS: Slot = slot(Kind::Number, 0, Shape::Vector(1));
const ADDRESS: Slot = slot(Kind::Pointer, 0, SAME);
const DISTANCE: Slot = slot(Kind::Exactly(Scalar::Int(64)), 4, SAME);
const LITERAL: Slot = Slot { immediate: true, ..I32 };

macro_rules! nodes {
    ($($owner:ident {
        $($name:literal $opcode:literal [$($arg:expr),*] -> [$($result:expr),*] = $meaning:expr $(, $field:ident: $value:expr)*;)*
    })*) => {
        pub(super) static NODES: [Node; [$($($name,)*)*].len()] = [$($({
            #[allow(unused_mut)]
            let mut node = Node {
                name: $name,
                opcode: $opcode,
                args: &[$($arg),*],
                results: &[$($result),*],
                owner: Owner::$owner,
                repeats: false,
                has_predicate: false,
                flags: Flags::NONE,
                meaning: $meaning,
            };
            $(node.$field = $value;)*
            node
        },)*)*];
    };
}

nodes! {
    Any {
        "abs" "G_ABS" [INT] -> [INT] = Text("abs(a, 0)");
        "ctpop" "G_CTPOP" [INT] -> [INT] = Text("ctpop(a)");
        "ctlz" "G_CTLZ" [INT] -> [INT] = Text("ctlz(a, 0)");
        "cttz" "G_CTTZ" [INT] -> [INT] = Text("cttz(a, 0)");
        "ctlz_zero_undef" "G_CTLZ_ZERO_UNDEF" [INT] -> [INT] = Text("ctlz(a, 1)");
        "cttz_zero_undef" "G_CTTZ_ZERO_UNDEF" [INT] -> [INT] = Text("cttz(a, 1)");
        "ctlz_zero_poison" "G_CTLZ_ZERO_POISON" [INT] -> [INT] = Text("ctlz(a, 1)");
        "cttz_zero_poison" "G_CTTZ_ZERO_POISON" [INT] -> [INT] = Text("cttz(a, 1)");
        "ctls" "G_CTLS" [INT] -> [INT] = Text("sub(ctlz(xor(a, ashr(a, sub(w, 1))), 0), 1)");
        "rotl" "G_ROTL" [INT, INT] -> [INT] = Text("fshl(a, a, b)");
        "rotr" "G_ROTR" [INT, INT] -> [INT] = Text("fshr(a, a, b)");
        "udivrem" "G_UDIVREM" [INT, INT] -> [INT, INT] = Text("udiv(a, b); urem(a, b)");
        "sdivrem" "G_SDIVREM" [INT, INT] -> [INT, INT] = Text("sdiv(a, b); srem(a, b)");
        "uadde" "G_UADDE" [INT, INT, CARRY] -> [INT, CARRY] =
            Text("k = resize.i1(c); add_carry(a, b, k); carry_out(a, b, k)");
        "usube" "G_USUBE" [INT, INT, CARRY] -> [INT, CARRY] =
            Text("k = resize.i1(c); sub_borrow(a, b, k); borrow_out(a, b, k)");
        "sadde" "G_SADDE" [INT, INT, CARRY] -> [INT, CARRY] =
            Text("s = add_carry(a, b, resize.i1(c)); s; icmp.slt(and(xor(s, a), xor(s, b)), 0)");
        "ssube" "G_SSUBE" [INT, INT, CARRY] -> [INT, CARRY] =
            Text("s = sub_borrow(a, b, resize.i1(c)); s; icmp.slt(and(xor(s, a), xor(a, b)), 0)");
        "uavgfloor" "G_UAVGFLOOR" [INT, INT] -> [INT] = Text("lshr(add(zext.wide(a), zext.wide(b)), 1)");
        "savgfloor" "G_SAVGFLOOR" [INT, INT] -> [INT] = Text("ashr(add(sext.wide(a), sext.wide(b)), 1)");
        "uavgceil" "G_UAVGCEIL" [INT, INT] -> [INT] = Text("lshr(add(add(zext.wide(a), zext.wide(b)), 1), 1)");
        "savgceil" "G_SAVGCEIL" [INT, INT] -> [INT] = Text("ashr(add(add(sext.wide(a), sext.wide(b)), 1), 1)");
        "sext_inreg" "G_SEXT_INREG" [INT, INT] -> [INT] = Text("sext_inreg(a, b)");
        "assert_sext" "G_ASSERT_SEXT" [INT, INT] -> [INT] = Text("n = sub(w, b); ashr(shl.nsw(a, n), n)");
        "assert_zext" "G_ASSERT_ZEXT" [INT, INT] -> [INT] = Text("n = sub(w, b); lshr(shl.nuw(a, n), n)");
        "ubfx" "G_UBFX" [INT, INT, INT] -> [INT] = Text("lshr(field_at_top(a, b, c), sub(w, resize.a(c)))");
        "sbfx" "G_SBFX" [INT, INT, INT] -> [INT] = Text("ashr(field_at_top(a, b, c), sub(w, resize.a(c)))");
        "ptrtoint" "G_PTRTOINT" [INT] -> [OTHER_INT] = Text("resize.r(a)");
        "inttoptr" "G_INTTOPTR" [INT] -> [OTHER_INT] = Text("resize.r(a)");
        "ptrmask" "G_PTRMASK" [INT, INT] -> [INT] = Text("and(a, b)");
        "fmad" "G_FMAD" [FLOAT, FLOAT, FLOAT] -> [FLOAT] = Text("fadd(fmul(a, b), c)");
        "not" "" [INT] -> [INT] = Text("not(a)");
        "umul_lohi" "" [INT, INT] -> [INT, INT] = Text("mul(a, b); mulhu(a, b)");
        "smul_lohi" "" [INT, INT] -> [INT, INT] = Text("mul(a, b); mulhs(a, b)");
        "shift_amount" "" [INT] -> [OTHER_INT] = Steps(|builder, call| steps::amount(builder, call, Shl));
        "rotate_amount" "" [INT] -> [OTHER_INT] = Steps(|builder, call| steps::amount(builder, call, FShl));
        "select_cc" "" [NUMBER, NUMBER, OTHER_NUMBER, OTHER_NUMBER] -> [OTHER_NUMBER] =
            Steps(steps::select_on_compare), has_predicate: true, flags: Flags::FAST;
        "ptr_add" "" [ADDRESS, DISTANCE] -> [ADDRESS] = Steps(steps::add_bytes), flags: Flags::ADDRESS;
        "scalar_to_vector" "" [ONE_NUMBER] -> [NUMBERS] = Steps(steps::into_first_lane);
        "splat_vector" "G_DUP" [ONE_NUMBER] -> [NUMBERS] = Steps(steps::into_every_lane);
        "merge_values" "" [ONE_INT] -> [OTHER_ONE_INT] =
            Steps(|builder, call| Ok(vec![builder.join(call.args, call.ty)?])), repeats: true;
        "extract" "" [NUMBER, LITERAL] -> [OTHER_NUMBER] = Steps(steps::extract_bits);
        "insert" "" [NUMBER, OTHER_NUMBER, LITERAL] -> [NUMBER] = Steps(steps::insert_bits);
    }
    Amdgpu {
        "smed3" "G_AMDGPU_SMED3" [INT, INT, INT] -> [INT] = Text("smed3(a, b, c)");
        "umed3" "G_AMDGPU_UMED3" [INT, INT, INT] -> [INT] = Text("umed3(a, b, c)");
        "med3" "G_AMDGPU_MED3" [INT, INT, INT] -> [INT] = Text("smed3(a, b, c)");
        "ffbh_u32" "G_AMDGPU_FFBH_U32" [I32] -> [I32] = Text("first_high_bit(a)");
        "ffbl_b32" "G_AMDGPU_FFBL_B32" [I32] -> [I32] = Text("first_low_bit(a)");
        "cvt_f32_ubyte0" "G_AMDGPU_CVT_F32_UBYTE0" [I32] -> [F32] = Text("byte_to_float(a, 0)");
        "cvt_f32_ubyte1" "G_AMDGPU_CVT_F32_UBYTE1" [I32] -> [F32] = Text("byte_to_float(a, 8)");
        "cvt_f32_ubyte2" "G_AMDGPU_CVT_F32_UBYTE2" [I32] -> [F32] = Text("byte_to_float(a, 16)");
        "cvt_f32_ubyte3" "G_AMDGPU_CVT_F32_UBYTE3" [I32] -> [F32] = Text("byte_to_float(a, 24)");
        "cvt_pk_i16_i32" "G_AMDGPU_CVT_PK_I16_I32" [I32, I32] -> [HALVES] =
            Text("v_cvt_pk_i16(a, b)");
        "rcp_iflag" "G_AMDGPU_RCP_IFLAG" [F32] -> [F32] = Text("v_rcp(a)");
        "mad_u64_u32" "G_AMDGPU_MAD_U64_U32" [I32, I32, I64] -> [I64, CARRY] =
            Text("p = mul(zext.wide(a), zext.wide(b)); add(p, c); carry(p, c)");
        "mad_i64_i32" "G_AMDGPU_MAD_I64_I32" [I32, I32, I64] -> [I64, CARRY] =
            Text("p = mul(sext.wide(a), sext.wide(b)); add(p, c); icmp.slt(add(sext.i65(p), sext.i65(c)), 0)");
        "s_mul_u64_u32" "G_AMDGPU_S_MUL_U64_U32" [I64, I64] -> [I64] =
            Text("mul(lshr(shl.nuw(a, 32), 32), lshr(shl.nuw(b, 32), 32))");
        "s_mul_i64_i32" "G_AMDGPU_S_MUL_I64_I32" [I64, I64] -> [I64] =
            Text("mul(ashr(shl.nsw(a, 32), 32), ashr(shl.nsw(b, 32), 32))");
        "readanylane" "G_AMDGPU_READANYLANE" [INT] -> [INT] = Text("a");
        "copy_scc_vcc" "G_AMDGPU_COPY_SCC_VCC" [INT] -> [INT] = Text("a");
        "copy_vcc_scc" "G_AMDGPU_COPY_VCC_SCC" [INT] -> [INT] = Text("a");
        "mul_u24" "" [I32, I32] -> [I32] = Text("v_mul_u32_u24(a, b)");
        "mul_i24" "" [I32, I32] -> [I32] = Text("v_mul_i32_i24(a, b)");
        "mad_u24" "" [I32, I32, I32] -> [I32] = Text("add(v_mul_u32_u24(a, b), c)");
        "mad_i24" "" [I32, I32, I32] -> [I32] = Text("add(v_mul_i32_i24(a, b), c)");
    }
    AArch64 {
        "vashr" "G_VASHR" [INT, INT] -> [INT] = Text("ashr(a, umin(b, sub(w, 1)))");
        "vlshr" "G_VLSHR" [INT, INT] -> [INT] = Text("select(icmp.ult(b, w), lshr(a, b), 0)");
        "umull" "G_UMULL" [INT, INT] -> [OTHER_INT] = Text("mul(zext.r(a), zext.r(b))");
        "smull" "G_SMULL" [INT, INT] -> [OTHER_INT] = Text("mul(sext.r(a), sext.r(b))");
        "bsp" "G_BSP" [INT, INT, INT] -> [INT] = Text("blend(a, b, c)");
        "bit" "G_BIT" [INT, INT, INT] -> [INT] = Text("blend(c, b, a)");
        "fcmeq" "G_FCMEQ" [FLOAT, FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.oeq(a, b))");
        "fcmge" "G_FCMGE" [FLOAT, FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.oge(a, b))");
        "fcmgt" "G_FCMGT" [FLOAT, FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.ogt(a, b))");
        "fcmeqz" "G_FCMEQZ" [FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.oeq(a, 0.0))");
        "fcmgez" "G_FCMGEZ" [FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.oge(a, 0.0))");
        "fcmgtz" "G_FCMGTZ" [FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.ogt(a, 0.0))");
        "fcmlez" "G_FCMLEZ" [FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.ole(a, 0.0))");
        "fcmltz" "G_FCMLTZ" [FLOAT] -> [OTHER_INT] = Text("sext.r(fcmp.olt(a, 0.0))");
        "rev16" "G_REV16" [NUMBERS] -> [NUMBERS] = Steps(|builder, call| steps::reverse_within(builder, call, 16));
        "rev32" "G_REV32" [NUMBERS] -> [NUMBERS] = Steps(|builder, call| steps::reverse_within(builder, call, 32));
        "rev64" "G_REV64" [NUMBERS] -> [NUMBERS] = Steps(|builder, call| steps::reverse_within(builder, call, 64));
        "duplane8" "G_DUPLANE8" [NUMBERS, LITERAL] -> [OTHER_NUMBERS] = Steps(steps::repeat_lane);
        "duplane16" "G_DUPLANE16" [NUMBERS, LITERAL] -> [OTHER_NUMBERS] = Steps(steps::repeat_lane);
        "duplane32" "G_DUPLANE32" [NUMBERS, LITERAL] -> [OTHER_NUMBERS] = Steps(steps::repeat_lane);
        "duplane64" "G_DUPLANE64" [NUMBERS, LITERAL] -> [OTHER_NUMBERS] = Steps(steps::repeat_lane);
        "uaddlp" "G_UADDLP" [INTS] -> [OTHER_INTS] = Steps(|builder, call| steps::add_pairs(builder, call, ZExt));
        "saddlp" "G_SADDLP" [INTS] -> [OTHER_INTS] = Steps(|builder, call| steps::add_pairs(builder, call, SExt));
        "uaddlv" "G_UADDLV" [INTS] -> [OTHER_INTS] = Steps(|builder, call| steps::add_all(builder, call, ZExt));
        "saddlv" "G_SADDLV" [INTS] -> [OTHER_INTS] = Steps(|builder, call| steps::add_all(builder, call, SExt));
    }
    X86 {
        "andnp" "" [INT, INT] -> [INT] = Text("and(not(a), b)");
    }
}
