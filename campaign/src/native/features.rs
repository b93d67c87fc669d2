//! What the CPU name and the features imply, and which of that this CPU lacks.
//!
//! LLVM prints no list of the features in force. So it compiles an operation for each, and the instruction tells.

use super::Machine;
use super::link::SELECTOR_FLAGS;
use crate::compiler::{Compiler, PIPELINE_FLAGS, string_attribute};
use crate::error::Result;
use laneproof_ir::Function;
use std::sync::Arc;

/// An operation that shows a feature.
struct Probe {
    feature: &'static str,
    ty: &'static str,
    /// Makes `%r` of `%a` and `%b`, with `T` for the type.
    body: &'static str,
    /// What one line of the assembly holds if the feature is on.
    signs: &'static [&'static str],
}

const fn probe(feature: &'static str, ty: &'static str, body: &'static str, signs: &'static [&'static str]) -> Probe {
    Probe { feature, ty, body, signs }
}

/// The runtime takes floating-point values in the registers of these features.
const X86_FLOATS: &str = "sse2";
const AARCH64_FLOATS: &str = "fp-armv8";
pub(super) const HALVES: &str = "fullfp16";

const FMUL: &str = "%r = fmul T %a, %b";
const MUL: &str = "%r = mul T %a, %b";
const REVERSE: &str = "%r = call T @llvm.bitreverse.v16i8(T %a)";
const FMA: &str = "%r = call T @llvm.fma.f32(T %a, T %b, T %b)";

const DECLARATIONS: &str = "declare <16 x i8> @llvm.bitreverse.v16i8(<16 x i8>)
declare float @llvm.fma.f32(float, float, float)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @llvm.ctpop.i32(i32)
declare i32 @llvm.bswap.i32(i32)
declare <2 x i64> @llvm.smax.v2i64(<2 x i64>, <2 x i64>)
declare <16 x i32> @llvm.ctlz.v16i32(<16 x i32>, i1)
declare <16 x i32> @llvm.ctpop.v16i32(<16 x i32>)
declare <64 x i8> @llvm.ctpop.v64i8(<64 x i8>)
declare <16 x i32> @llvm.fshl.v16i32(<16 x i32>, <16 x i32>, <16 x i32>)
";

static AARCH64: [Probe; 2] =
    [probe(AARCH64_FLOATS, "double", FMUL, &["d0"]), probe(HALVES, "half", FMUL, &["fmul", "h0"])];

/// The CPUID leaf, the register (0 to 3 for EAX to EDX), and the bit.
type Bit = (u32, usize, u32);
const EXTENDED: u32 = 0x8000_0001;

/// Code for a feature that is not here meets an illegal instruction on a CPU that lacks it.
#[rustfmt::skip]
static X86: [(Bit, Probe); 24] = [
    ((1, 3, 26), probe(X86_FLOATS, "double", FMUL, &["xmm"])),
    ((1, 2, 19), probe("sse4.1", "<4 x i32>", MUL, &["pmulld"])),
    ((1, 2, 22), probe("movbe", "i32", "%r = call T @llvm.bswap.i32(T %a)", &["movbe"])),
    ((1, 2, 23), probe("popcnt", "i32", "%r = call T @llvm.ctpop.i32(T %a)", &["popcnt"])),
    ((1, 2, 28), probe("avx", "<8 x float>", FMUL, &["vmulps"])),
    ((1, 2, 12), probe("fma", "float", FMA, &["vfmadd", "3"])),
    ((1, 2, 29), probe("f16c", "half", FMUL, &["vcvtph2ps"])),
    ((7, 1, 3), probe("bmi", "i32", "%n = xor T %a, -1\n%r = and T %n, %b", &["andn"])),
    ((7, 1, 8), probe("bmi2", "i32", "%r = shl T %b, %a", &["shlx"])),
    ((7, 1, 5), probe("avx2", "<8 x i32>", MUL, &["vpmulld", "ymm"])),
    ((7, 1, 16), probe("avx512f", "<16 x float>", FMUL, &["zmm"])),
    ((7, 1, 17), probe("avx512dq", "<8 x i64>", MUL, &["vpmullq"])),
    ((7, 1, 28), probe("avx512cd", "<16 x i32>", "%r = call T @llvm.ctlz.v16i32(T %a, i1 false)", &["vplzcnt"])),
    ((7, 1, 30), probe("avx512bw", "<32 x i16>", MUL, &["vpmullw", "zmm"])),
    ((7, 1, 31), probe("avx512vl", "<2 x i64>", "%r = call T @llvm.smax.v2i64(T %a, T %b)", &["vpmaxsq", "xmm"])),
    ((7, 2, 6), probe("avx512vbmi2", "<16 x i32>", "%r = call T @llvm.fshl.v16i32(T %a, T %b, T %b)", &["vpshldv"])),
    ((7, 2, 8), probe("gfni", "<16 x i8>", REVERSE, &["gf2p8"])),
    ((7, 2, 12), probe("avx512bitalg", "<64 x i8>", "%r = call T @llvm.ctpop.v64i8(T %a)", &["vpopcntb"])),
    ((7, 2, 14), probe("avx512vpopcntdq", "<16 x i32>", "%r = call T @llvm.ctpop.v16i32(T %a)", &["vpopcntd"])),
    ((7, 3, 23), probe("avx512fp16", "half", FMUL, &["vmulsh"])),
    ((EXTENDED, 2, 5), probe("lzcnt", "i32", "%r = call T @llvm.ctlz.i32(T %a, i1 false)", &["lzcnt"])),
    ((EXTENDED, 2, 11), probe("xop", "<16 x i8>", REVERSE, &["vpperm"])),
    ((EXTENDED, 2, 16), probe("fma4", "float", FMA, &["vfmaddss"])),
    ((EXTENDED, 2, 21), probe("tbm", "i32", "%n = add T %a, 1\n%r = and T %n, %a", &["blcfill"])),
];

/// A CPU without these takes `lzcnt` and `tzcnt` for other instructions.
const MISREAD: [&str; 2] = ["lzcnt", "bmi"];

/// The items of `-mattr` and of the function's `target-features`, such as `+avx2`.
pub(super) fn named<'a>(compiler: &'a Compiler, function: &'a Function) -> impl Iterator<Item = &'a str> {
    compiler
        .arguments
        .values("mattr")
        .chain(string_attribute(function, "target-features"))
        .flat_map(|list| list.split(','))
}

fn probes(machine: Machine) -> Vec<&'static Probe> {
    if machine == Machine::X86_64 { X86.iter().map(|(_, probe)| probe).collect() } else { AARCH64.iter().collect() }
}

/// The features that are on for one function.
pub(super) struct Implied {
    machine: Machine,
    assembly: Arc<str>,
}

impl Implied {
    /// `None` if the compiler cannot compile the probes.
    pub fn ask(machine: Machine, compiler: &Compiler, function: &Function) -> Result<Option<Implied>> {
        let own = |key| string_attribute(function, key).map(|value| format!("\"{key}\"=\"{value}\" "));
        let attributes: String =
            ["target-cpu", "target-features", "use-soft-float"].into_iter().filter_map(own).collect();
        let mut text = format!("target triple = \"{}-linux-gnu\"\n{DECLARATIONS}", machine.arch());
        for (number, probe) in probes(machine).into_iter().enumerate() {
            let body = format!("%a = load T, T* %p\n%b = load T, T* %q\n{}\nstore T %r, T* %p\nret void", probe.body);
            text += &format!("define void @probe.{number}(T* %p, T* %q)").replace('T', probe.ty);
            text += &format!(" nounwind {attributes}{{\n{}\n}}\n", body.replace('T', probe.ty));
        }
        let except = [&SELECTOR_FLAGS[..], &PIPELINE_FLAGS].concat();
        Ok(compiler.ask(&except, &["-O2"], &text)?.map(|assembly| Implied { machine, assembly }))
    }

    pub fn has(&self, feature: &str) -> bool {
        let shows = |(number, probe): (usize, &Probe)| {
            let Some((_, code)) = self.assembly.split_once(&format!("\nprobe.{number}:")) else { return false };
            let mut lines = code.lines().take_while(|line| !line.starts_with(".Lfunc_end"));
            lines.any(|line| probe.signs.iter().all(|sign| line.contains(sign)))
        };
        probes(self.machine).into_iter().enumerate().filter(|(_, probe)| probe.feature == feature).any(shows)
    }

    /// The feature without which floating-point values travel otherwise than the runtime takes them, if it is off.
    pub fn missing_registers(&self) -> Option<&'static str> {
        Some(if self.machine == Machine::X86_64 { X86_FLOATS } else { AARCH64_FLOATS }).filter(|it| !self.has(it))
    }

    /// Those that this CPU lacks. qemu reports each instruction that it lacks.
    pub fn lacking(&self) -> impl Iterator<Item = &'static str> {
        // CPUID traps to the hypervisor in a virtual machine, so it is asked once.
        static ABSENT: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
            let is_absent = |(leaf, register, bit): Bit| cpuid(leaf, 0)[register] >> bit & 1 == 0;
            X86.iter().filter(|(bit, _)| is_absent(*bit)).map(|(_, probe)| probe.feature).collect()
        });
        ABSENT.iter().copied().filter(|feature| self.machine.is_native() && self.has(feature))
    }

    /// One that is lacking, and that the user asked for by name or a run would not notice. What a CPU name merely
    /// brings along stops only code that uses it.
    pub fn refused(&self, compiler: &Compiler, function: &Function) -> Option<&'static str> {
        let is_named = |feature| named(compiler, function).any(|item| item.trim_start_matches('+') == feature);
        self.lacking().find(|feature| MISREAD.contains(feature) || is_named(*feature))
    }
}

#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe, reason = "older Rust declares CPUID unsafe")]
fn cpuid(leaf: u32, subleaf: u32) -> [u32; 4] {
    use std::arch::x86_64::__cpuid_count;
    // SAFETY: every x86_64 CPU has the instruction.
    let (highest, answer) = unsafe { (__cpuid_count(leaf & 0x8000_0000, 0).eax, __cpuid_count(leaf, subleaf)) };
    if leaf <= highest { [answer.eax, answer.ebx, answer.ecx, answer.edx] } else { [0; 4] }
}

#[cfg(not(target_arch = "x86_64"))]
fn cpuid(_leaf: u32, _subleaf: u32) -> [u32; 4] {
    [0; 4]
}

#[test]
fn each_probe_shows_its_feature_only_when_that_is_on() {
    for machine in [Machine::X86_64, Machine::AArch64] {
        for probe in probes(machine) {
            for (sign, is_on) in [('+', true), ('-', false)] {
                let flags = [format!("-mtriple={}", machine.arch()), format!("-mattr={sign}{}", probe.feature)];
                let compiler = Compiler::new(&[&["llc-22".into()], &flags[..]].concat(), Default::default()).unwrap();
                let implied = Implied::ask(machine, &compiler, &Function::new("f")).unwrap().unwrap();
                assert_eq!(implied.has(probe.feature), is_on, "{flags:?}");
            }
        }
    }
}
