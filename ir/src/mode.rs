//! The floating-point mode that a function runs in.

use crate::Format;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Denormals {
    #[default]
    Kept,
    /// Flushed to a zero of the same sign.
    PreserveSign,
    PositiveZero,
    /// One of the others, known only at run time.
    Dynamic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct DenormalMode {
    pub output: Denormals,
    pub input: Denormals,
}

impl DenormalMode {
    pub const KEPT: DenormalMode = DenormalMode { output: Denormals::Kept, input: Denormals::Kept };
    pub const FLUSHED: DenormalMode = DenormalMode { output: Denormals::PreserveSign, input: Denormals::PreserveSign };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct FpMode {
    denormals: [DenormalMode; 4],
    /// AMDGPU: signaling NaNs are quieted.
    pub ieee: bool,
    /// AMDGPU: clamp turns NaN into zero.
    pub dx10_clamp: bool,
    /// AArch64: every NaN result is the default NaN.
    pub default_nan: bool,
}

impl Default for FpMode {
    fn default() -> Self {
        Self { denormals: [DenormalMode::KEPT; 4], ieee: true, dx10_clamp: true, default_nan: false }
    }
}

impl FpMode {
    pub fn denormals(&self, format: Format) -> DenormalMode {
        self.denormals[format as usize]
    }

    pub fn denormals_mut(&mut self, format: Format) -> &mut DenormalMode {
        &mut self.denormals[format as usize]
    }
}

/// One bit of a target's floating-point control register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModeBit {
    /// As `--mode` and the `mode(...)` condition of rules write it.
    pub name: &'static str,
    pub meaning: &'static str,
    pub(crate) effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    Flush { formats: &'static [Format], inputs: bool, outputs: bool },
    Ieee,
    Dx10Clamp,
    DefaultNan,
}

impl ModeBit {
    pub fn set(&self, mode: &mut FpMode, on: bool) {
        match self.effect {
            Effect::Ieee => mode.ieee = on,
            Effect::Dx10Clamp => mode.dx10_clamp = on,
            Effect::DefaultNan => mode.default_nan = on,
            Effect::Flush { formats, inputs, outputs } => {
                let setting = if on { Denormals::PreserveSign } else { Denormals::Kept };
                for format in formats {
                    let denormals = mode.denormals_mut(*format);
                    denormals.input = if inputs { setting } else { denormals.input };
                    denormals.output = if outputs { setting } else { denormals.output };
                }
            }
        }
    }

    pub fn is_on(&self, mode: &FpMode) -> bool {
        let mut with_bit = *mode;
        self.set(&mut with_bit, true);
        with_bit == *mode
    }

    /// Whether the bit can change a result of that format.
    pub(crate) fn concerns(&self, format: Format) -> bool {
        !matches!(self.effect, Effect::Flush { formats, .. } if !formats.contains(&format))
    }
}

impl Denormals {
    /// As attributes and flags name it, with or without a hyphen.
    pub fn parse(word: &str) -> Option<Denormals> {
        match word.replace('-', "").as_str() {
            "ieee" | "" => Some(Denormals::Kept),
            "preservesign" => Some(Denormals::PreserveSign),
            "positivezero" => Some(Denormals::PositiveZero),
            "dynamic" => Some(Denormals::Dynamic),
            _ => None,
        }
    }
}
