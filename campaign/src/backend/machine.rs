//! What it takes to run a back end's code, as a 64-bit Linux program.

use laneproof_ir::{DenormalMode, Denormals, Format, Function};

pub(crate) struct Machine {
    /// For the runtime and the probes, which are built without the user's flags.
    pub triple: &'static str,
    pub big_endian: bool,
    /// A command, to which the program is added. It reports each instruction that it lacks.
    pub emulator: &'static [&'static str],
    /// `Some` if the code runs on this CPU, with no emulator.
    pub host: Option<Host>,
    /// IR that defines `_start`, the numbers of system calls, `@system`, `@set_thread_pointer` and `@set_mode`.
    pub start_up: &'static str,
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
        self.triple.split('-').next().unwrap_or_default()
    }
}

/// The CPU that laneproof runs on.
pub(crate) struct Host {
    /// The features with a probe that it lacks.
    pub lacking: fn() -> &'static [&'static str],
    /// A CPU without these takes their instructions for others.
    pub misread: &'static [&'static str],
}

/// The one vector length that the code is run with.
pub(crate) struct ScalableVectors {
    pub name: &'static str,
    pub bits: u64,
    pub bits_per_vscale: u64,
    /// The flags of `llc` that promise the least and the most bits.
    pub flags: [&'static str; 2],
}

pub(crate) struct Features {
    pub probes: fn() -> Vec<Probe>,
    /// The intrinsics that the probes call.
    pub declarations: &'static str,
    /// The runtime takes floating-point values in the registers of this one.
    pub float_registers: &'static str,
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

pub(super) fn bit_if(is_on: bool, bit: u64) -> u64 {
    if is_on { bit } else { 0 }
}
