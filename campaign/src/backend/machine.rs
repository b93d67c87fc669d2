//! What it takes to run a back end's code, as a Linux program.

use laneproof_ir::{DenormalMode, Denormals, Format, Function, System, Triple};

pub(crate) struct Machine {
    /// A triple of its own whose code runs as it is.
    pub triple: &'static str,
    pub big_endian: bool,
    pub pointer_bits: u32,
    /// It reports each instruction that it lacks.
    pub emulator: Emulator,
    /// `Some` if the code runs on this CPU, with no emulator.
    pub host: Option<Host>,
    /// IR that defines `_start`, the numbers of system calls, `@system`, `@set_thread_pointer` and `@set_mode`.
    pub start_up: &'static str,
    /// What must change, given the triple and `-target-abi`, for the code to run on Linux.
    pub porting: fn(&str, Option<&str>) -> Porting,
    pub runtime: fn(&Built) -> Runtime,
    pub linker_flags: &'static [&'static str],
    /// The keyword for the calling convention of C on Linux, whatever the triple.
    pub linux_convention: &'static str,
    /// The calling conventions that an ordinary function can call, besides those of every back end.
    pub conventions: &'static [&'static str],
    /// Whether these bytes start with an instruction that is illegal on every CPU, as a compiler writes for a trap.
    pub is_trap: fn(&[u8]) -> bool,
    /// What `@set_mode` takes for the mode that a function declares, with these denormals where it leaves them open;
    /// `None` if no setting gives that mode.
    pub control_register: fn(&Function, Denormals) -> Option<u64>,
    pub scalable_vectors: Option<ScalableVectors>,
    pub features: Features,
}

impl Machine {
    pub fn arch(&self) -> &'static str {
        Triple(self.triple).arch()
    }
}

pub(crate) struct Emulator {
    /// One of the package `qemu-user`.
    pub program: &'static str,
    /// What `-cpu` takes. Releases of qemu name their CPUs differently, so the first that starts is used.
    pub cpus: &'static [&'static str],
}

pub(crate) enum Porting {
    Nothing,
    /// The code is compiled again with this flag, and a note says so.
    With {
        flag: &'static str,
        value: String,
        note: &'static str,
    },
    Impossible,
}

/// The starts of the names of intrinsics that a system's code computes with the routine of another.
pub(crate) fn borrowing_intrinsics(system: System) -> &'static [&'static str] {
    match system {
        System::Windows => &["llvm.powi."],
        System::LikeLinux | System::Darwin | System::BareMachO | System::Uefi | System::Aix => &[],
    }
}

pub(super) fn linux_only(triple: &str, abi: Option<&str>) -> Porting {
    if let Porting::Nothing = as_elf(triple, abi) { Porting::Nothing } else { Porting::Impossible }
}

/// LLVM keeps a system's calling convention when a triple asks for another object format.
pub(super) fn as_elf(triple: &str, _abi: Option<&str>) -> Porting {
    let note = match Triple(triple).system() {
        _ if Triple(triple).is_ilp32() => return Porting::Impossible,
        System::LikeLinux => return Porting::Nothing,
        System::Uefi | System::Aix => return Porting::Impossible,
        System::BareMachO => "it was compiled again and run as ELF",
        System::Darwin => "it was compiled again and run as ELF, with Darwin's calling convention",
        System::Windows => "it was compiled again and run as ELF, with Windows' calling convention",
    };
    let mut parts: Vec<&str> = triple.split('-').filter(|part| !["macho", "coff", "elf", ""].contains(part)).collect();
    // LLVM drops the format from a triple that has an environment and no vendor.
    if parts.get(1) == Some(&"windows") {
        parts.insert(1, "unknown");
    }
    Porting::With { flag: "mtriple", value: parts.join("-") + "-elf", note }
}

/// How the code under test was built.
pub(crate) struct Built<'a> {
    pub triple: &'a str,
    pub release: u32,
    /// Of `-target-abi` and `-float-abi`.
    pub target_abi: Option<&'a str>,
    pub float_abi: Option<&'a str>,
    /// From the header of the object.
    pub elf_flags: u32,
}

/// The runtime that such code can call.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Runtime {
    /// For `llc`. They give it floating point and division in hardware, whatever the code under test has.
    pub flags: Vec<String>,
    /// The keyword for the calling convention of the C library.
    pub convention: &'static str,
    pub halves: Halves,
    pub helpers: &'static [Helpers],
    /// A feature without which floating-point values travel otherwise than the runtime takes them.
    pub float_registers: Option<&'static str>,
    /// Whether a scalar among variable arguments lies where a named one would.
    pub has_plain_varargs: bool,
}

/// How a `half` travels to and from the routines that convert it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Halves {
    AsArguments,
    /// With the keyword of the routines' calling convention.
    AsIntegers(&'static str),
}

/// Routines that a compiler calls in place of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Helpers {
    /// For `i128`.
    Wide,
    /// Floating point, multiplication and division for a CPU without them.
    Arithmetic,
    /// The names of those in ARM's run-time ABI.
    Aeabi,
}

/// The CPU that laneproof runs on.
pub(crate) struct Host {
    /// The features with a probe that it lacks.
    pub lacking: fn() -> &'static [&'static str],
    /// A CPU without these takes their instructions for others.
    pub misread: &'static [&'static str],
}

/// Vectors whose length the CPU chooses.
pub(crate) struct ScalableVectors {
    pub name: &'static str,
    /// With this feature, code for fixed vectors uses them too.
    pub feature: &'static str,
    pub bits_per_vscale: u32,
    /// Those that the emulator has.
    pub vscales: &'static [u32],
    /// What `-cpu` takes besides, for this many bits.
    pub cpu_option: fn(u32) -> String,
    /// The flags of `llc` that promise the least and the most bits.
    pub flags: [&'static str; 2],
    /// The least bits that a list of features promises, or the assembly for a CPU; 0 for no promise.
    pub promised_bits: fn(&str) -> u32,
}

pub(crate) struct Features {
    pub probes: fn() -> Vec<Probe>,
    /// The intrinsics that the probes call.
    pub declarations: &'static str,
    /// Whether a function's own features choose its ABI, unless one is named.
    pub choose_the_abi: bool,
    /// With this one, the control register can flush a `half`.
    pub flushes_half: Option<&'static str>,
    /// Those that change neither how code is called nor what it needs, as [`crate::native::unknowns`] lists them.
    pub harmless: &'static str,
}

/// An operation that shows a feature.
#[derive(Clone, Copy)]
pub(crate) struct Probe {
    pub feature: &'static str,
    pub ty: &'static str,
    /// Makes `%r` of `%a` and `%b`, with `T` for the type.
    pub body: &'static str,
    /// What one line of the assembly holds if the feature is on.
    pub signs: &'static [&'static str],
}

pub(super) const fn probe(
    feature: &'static str,
    ty: &'static str,
    body: &'static str,
    signs: &'static [&'static str],
) -> Probe {
    Probe { feature, ty, body, signs }
}

/// What one pair of bits of a control register has to say.
#[derive(Clone, Copy)]
pub(super) struct Flush {
    pub inputs: bool,
    pub outputs: bool,
}

impl Flush {
    /// The pair serves all of `formats`, so those that `function` uses have to agree. It keeps the sign of a zero.
    pub fn of(function: &Function, formats: &[Format], dynamic: Denormals) -> Option<Flush> {
        let is_used = |format| function.operands().any(|operand| function.type_of(operand).format() == Some(format));
        let flushes = |denormals| match if denormals == Denormals::Dynamic { dynamic } else { denormals } {
            Denormals::Kept => Some(false),
            Denormals::PreserveSign => Some(true),
            _ => None,
        };
        let mut modes =
            formats.iter().filter(|format| is_used(**format)).map(|format| function.mode.denormals(*format));
        let mode = modes.next().unwrap_or(DenormalMode::KEPT);
        modes.all(|other| other == mode).then_some(())?;
        Some(Flush { inputs: flushes(mode.input)?, outputs: flushes(mode.output)? })
    }
}

/// For hardware that never flushes.
pub(super) fn without_modes(function: &Function, dynamic: Denormals) -> Option<u64> {
    let flush = Flush::of(function, &Format::ALL, dynamic)?;
    (!flush.inputs && !flush.outputs && !function.mode.default_nan).then_some(0)
}

pub(super) const FMUL: &str = "%r = fmul T %a, %b";

pub(super) fn bit_if(is_on: bool, bit: u64) -> u64 {
    if is_on { bit } else { 0 }
}
