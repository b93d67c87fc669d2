//! The x86 reading against this CPU, bit for bit, with FTZ and DAZ on and off.

use laneproof_generator::{Inputs, Random, Values};
use laneproof_interp::{Options, Value, run};
use laneproof_ir::{Bits, Lane, Target, ll};
use std::arch::asm;

type Registers = [[u8; 32]; 3];

/// Runs an instruction on ymm0 to ymm2, with `control` in MXCSR, and gives back ymm0.
macro_rules! cpu {
    ($instruction:literal) => {
        |registers: &mut Registers, control: u32| {
            let mut controls = [control, 0];
            // SAFETY: it touches only the two arrays and the registers it names, and restores MXCSR.
            unsafe {
                asm!(
                    "stmxcsr [{c} + 4]", "ldmxcsr [{c}]",
                    "vmovups ymm0, [{r}]", "vmovups ymm1, [{r} + 32]", "vmovups ymm2, [{r} + 64]",
                    $instruction,
                    "vmovups [{r}], ymm0", "ldmxcsr [{c} + 4]",
                    r = in(reg) registers.as_mut_ptr(), c = in(reg) controls.as_mut_ptr(),
                    out("xmm0") _, out("xmm1") _, out("xmm2") _,
                );
            }
        }
    };
}

/// The operand type, the IR with `T` for it, and the instruction.
type Case = (&'static str, &'static str, fn(&mut Registers, u32));

const CASES: &[Case] = &[
    ("<8 x float>", "fadd T %a, %b", cpu!("vaddps ymm0, ymm0, ymm1")),
    ("<8 x float>", "fsub T %a, %b", cpu!("vsubps ymm0, ymm0, ymm1")),
    ("<8 x float>", "fmul T %a, %b", cpu!("vmulps ymm0, ymm0, ymm1")),
    ("<8 x float>", "fdiv T %a, %b", cpu!("vdivps ymm0, ymm0, ymm1")),
    ("<4 x double>", "fadd T %a, %b", cpu!("vaddpd ymm0, ymm0, ymm1")),
    ("<4 x double>", "fmul T %a, %b", cpu!("vmulpd ymm0, ymm0, ymm1")),
    ("<4 x double>", "fdiv T %a, %b", cpu!("vdivpd ymm0, ymm0, ymm1")),
    ("<8 x float>", "call T @llvm.sqrt(T %a)", cpu!("vsqrtps ymm0, ymm0")),
    ("<8 x float>", "call T @llvm.floor(T %a)", cpu!("vroundps ymm0, ymm0, 1")),
    ("<4 x double>", "call T @llvm.roundeven(T %a)", cpu!("vroundpd ymm0, ymm0, 0")),
    ("<8 x float>", "call T @llvm.fma(T %a, T %b, T %c)", cpu!("vfmadd132ps ymm0, ymm2, ymm1")),
    ("<4 x double>", "call T @llvm.fma(T %a, T %b, T %c)", cpu!("vfmadd132pd ymm0, ymm2, ymm1")),
    ("<4 x double>", "fptrunc T %a to <4 x float>", cpu!("vcvtpd2ps xmm0, ymm0")),
    ("<4 x float>", "fpext T %a to <4 x double>", cpu!("vcvtps2pd ymm0, xmm0")),
    ("<8 x i32>", "sitofp T %a to <8 x float>", cpu!("vcvtdq2ps ymm0, ymm0")),
    ("<8 x float>", "call <8 x i32> @laneproof.setcc.ole(T %a, T %b)", cpu!("vcmpleps ymm0, ymm0, ymm1")),
    ("<8 x float>", "call <8 x i32> @laneproof.setcc.une(T %a, T %b)", cpu!("vcmpneqps ymm0, ymm0, ymm1")),
    ("<8 x float>", "call T @llvm.x86.avx.min.ps.256(T %a, T %b)", cpu!("vminps ymm0, ymm0, ymm1")),
    ("<4 x double>", "call T @llvm.x86.avx.max.pd.256(T %a, T %b)", cpu!("vmaxpd ymm0, ymm0, ymm1")),
    ("<4 x float>", "call T @llvm.x86.sse.max.ss(T %a, T %b)", cpu!("vmaxss xmm0, xmm0, xmm1")),
    ("<32 x i8>", "call T @llvm.x86.avx2.pshuf.b(T %a, T %b)", cpu!("vpshufb ymm0, ymm0, ymm1")),
    ("<32 x i8>", "call T @llvm.x86.avx2.pblendvb(T %a, T %b, T %c)", cpu!("vpblendvb ymm0, ymm0, ymm1, ymm2")),
    ("<8 x float>", "call T @llvm.x86.avx.blendv.ps.256(T %a, T %b, T %c)", cpu!("vblendvps ymm0, ymm0, ymm1, ymm2")),
    ("<16 x i16>", "call <32 x i8> @llvm.x86.avx2.packsswb(T %a, T %b)", cpu!("vpacksswb ymm0, ymm0, ymm1")),
    ("<8 x i32>", "call <16 x i16> @llvm.x86.avx2.packusdw(T %a, T %b)", cpu!("vpackusdw ymm0, ymm0, ymm1")),
    ("<32 x i8>", "call T @llvm.x86.avx2.pavg.b(T %a, T %b)", cpu!("vpavgb ymm0, ymm0, ymm1")),
    ("<16 x i16>", "call T @llvm.x86.avx2.psign.w(T %a, T %b)", cpu!("vpsignw ymm0, ymm0, ymm1")),
    ("<2 x i64>", "call T @llvm.x86.sse2.psll.q(T %a, T %b)", cpu!("vpsllq xmm0, xmm0, xmm1")),
    ("<4 x i32>", "call T @llvm.x86.sse2.psra.d(T %a, T %b)", cpu!("vpsrad xmm0, xmm0, xmm1")),
    ("<8 x i32>", "call T @llvm.x86.avx2.psrav.d.256(T %a, T %b)", cpu!("vpsravd ymm0, ymm0, ymm1")),
    ("<4 x i64>", "call T @llvm.x86.avx2.psrlv.q.256(T %a, T %b)", cpu!("vpsrlvq ymm0, ymm0, ymm1")),
];

fn bytes<'b>(lanes: impl Iterator<Item = &'b Bits>) -> Vec<u8> {
    lanes.flat_map(|bits| bits.low_word().to_le_bytes().into_iter().take(bits.width() as usize / 8)).collect()
}

#[test]
fn the_x86_reading_equals_the_cpu() {
    assert!(
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
        "this test needs a CPU with AVX2 and FMA"
    );
    let (target, mut options, random) =
        (Target::parse("x86_64").unwrap(), Options::default(), &mut Random::from_seed(4));
    options.target = Some(target);
    for ((ty, instruction, execute), (ftz, daz)) in
        CASES.iter().flat_map(|case| [(0, 0), (0, 1), (1, 0), (1, 1)].map(|mode| (case, mode)))
    {
        let text = format!("define void @f(T %a, T %b, T %c) {{\n{instruction}\nret void\n}}").replace('T', ty);
        let mut function = ll::read(&text).unwrap().definitions.remove(0).function.unwrap();
        for (name, value) in [("ftz", ftz), ("daz", daz)] {
            target.mode_bit(name).unwrap().set(&mut function.mode, value == 1);
        }
        for input in Inputs::new(&[&function], Values::Plain).batch(250, random) {
            let mut registers = [[0; 32]; 3];
            for (register, lanes) in registers.iter_mut().zip(&input.args) {
                let lanes = bytes(
                    lanes
                        .iter()
                        .filter_map(|lane| if let Value::Lane(Lane::Bits(bits)) = lane { Some(bits) } else { None }),
                );
                register[..lanes.len()].copy_from_slice(&lanes);
            }
            execute(&mut registers, 0x1f80 | ftz << 15 | daz << 6);
            let values = run(&function, &input, &options).unwrap().values;
            let expected =
                bytes(values[0].iter().map(|lane| lane.bits.as_ref().expect("the hardware leaves nothing free")));
            assert_eq!(
                registers[0][..expected.len()],
                expected,
                "{instruction}, FTZ {ftz}, DAZ {daz}: {:?}",
                input.to_arguments(&function)
            );
        }
    }
}
