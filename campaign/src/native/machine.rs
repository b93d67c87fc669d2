//! The machines whose code can be run here, and their floating-point control registers.

use laneproof_ir::{DenormalMode, Denormals, Format, Function, Target};
use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Machine {
    X86_64,
    AArch64,
    AArch64Be,
}

const MXCSR_EXCEPTIONS_MASKED: u64 = 0x1f80;
const MXCSR_DAZ: u64 = 1 << 6;
const MXCSR_FTZ: u64 = 1 << 15;
const FPCR_FZ16: u64 = 1 << 19;
const FPCR_FZ: u64 = 1 << 24;
const FPCR_DN: u64 = 1 << 25;

/// Systems whose objects or calling conventions are not those of a 64-bit Linux program.
const FOREIGN_SYSTEMS: [&str; 12] =
    ["darwin", "macos", "ios", "tvos", "watchos", "apple", "win", "mingw", "macho", "uefi", "x32", "ilp32"];

impl Machine {
    pub fn of(target: &Target) -> Option<Machine> {
        [Machine::X86_64, Machine::AArch64, Machine::AArch64Be]
            .into_iter()
            .find(|machine| machine.arch() == target.arch())
    }

    pub fn can_run(triple: &str) -> bool {
        !FOREIGN_SYSTEMS.iter().any(|system| triple.contains(system))
    }

    pub fn arch(self) -> &'static str {
        match self {
            Machine::X86_64 => "x86_64",
            Machine::AArch64 => "aarch64",
            Machine::AArch64Be => "aarch64_be",
        }
    }

    pub fn is_big_endian(self) -> bool {
        self == Machine::AArch64Be
    }

    /// Only x86 code runs natively: its features can be asked of the CPU, and qemu has all of AArch64's.
    pub fn is_native(self) -> bool {
        self == Machine::X86_64 && cfg!(all(target_arch = "x86_64", target_os = "linux"))
    }

    pub fn command(self, program: &Path) -> Command {
        if self.is_native() {
            return Command::new(program);
        }
        let mut command = Command::new(format!("qemu-{}", self.arch()));
        command.args(["-cpu", "max"]).arg(program);
        command
    }

    /// Whether `code` starts with an instruction that is illegal on every CPU, as a compiler writes for a trap.
    pub fn is_trap(self, code: &[u8]) -> bool {
        match self {
            Machine::X86_64 => matches!(code, [0x0f, 0x0b | 0xb9, ..] | [0x67, 0x0f, 0xb9, ..]),
            _ => matches!(code, [_, _, 0, 0, ..]),
        }
    }

    /// The control register for the mode that `function` declares, with `dynamic` for what it leaves open; `None` if
    /// no setting gives that mode.
    pub fn control_register(self, function: &Function, dynamic: Denormals) -> Option<u64> {
        let is_used = |format| function.operands().any(|operand| function.type_of(operand).format() == Some(format));
        let flushes = |denormals| match if denormals == Denormals::Dynamic { dynamic } else { denormals } {
            Denormals::Kept => Some(false),
            Denormals::PreserveSign => Some(true),
            _ => None,
        };
        // One pair of bits serves all of these formats, so those in use have to agree.
        let setting = |formats: &[Format]| {
            let mut modes =
                formats.iter().filter(|format| is_used(**format)).map(|format| function.mode.denormals(*format));
            let mode = modes.next().unwrap_or(DenormalMode::KEPT);
            modes.all(|other| other == mode).then_some(())?;
            flushes(mode.input).zip(flushes(mode.output))
        };
        let bit = |on: bool, bit: u64| if on { bit } else { 0 };
        let (inputs, outputs) = setting(&[Format::Single, Format::Double, Format::BFloat])?;
        if self == Machine::X86_64 {
            let register = MXCSR_EXCEPTIONS_MASKED | bit(inputs, MXCSR_DAZ) | bit(outputs, MXCSR_FTZ);
            return (!function.mode.default_nan).then_some(register);
        }
        let (half_inputs, half_outputs) = setting(&[Format::Half])?;
        let register = bit(inputs, FPCR_FZ) | bit(half_inputs, FPCR_FZ16) | bit(function.mode.default_nan, FPCR_DN);
        (inputs == outputs && half_inputs == half_outputs).then_some(register)
    }
}
