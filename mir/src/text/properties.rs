//! The keys of a machine function. Each is modelled, known to change no result, or refused.

use super::objects::{Declarations, Object, declare};
use super::yaml::{Entry, Node};
use laneproof_ir::{Denormals, Error, Format, Function, Result};

/// These steer passes, or describe what an instruction must name before it matters: registers, jump tables,
/// calls and landing pads.
const HARMLESS_KEYS: &str = "alignment exposesReturnsTwice regBankSelected selected tracksRegLiveness hasWinCFI \
    noPhis isSSA noVRegs hasFakeUses callsEHReturn callsUnwindInit hasEHCatchret hasEHContTarget hasEHScopes \
    hasEHFunclets isOutlined debugInstrRef failsVerification tracksDebugUserValues registers liveins \
    calleeSavedRegisters frameInfo entry_values callSites debugValueSubstitutions jumpTable \
    machineMetadataNodes calledGlobals";

/// The same for `machineFunctionInfo`: sizes, reserved registers and tuning, of AMDGPU and then of other targets.
const HARMLESS_INFO: &str = "explicitKernArgSize maxKernArgAlign ldsSize gdsSize dynLDSAlign isEntryFunction \
    isChainFunction memoryBound waveLimiter hasSpilledSGPRs hasSpilledVGPRs numWaveDispatchSGPRs numWaveDispatchVGPRs \
    frameOffsetReg stackPtrOffsetReg bytesInStackArgArea returnsVoid psInputAddr psInputEnable \
    maxMemoryClusterDWords highBitsOf32BitAddress occupancy spillPhysVGPRs wwmReservedRegs scavengeFI vgprForAGPRCopy \
    sgprForEXECCopy longBranchReservedReg dynamicVGPRBlockSize scratchReservedForDynamicVGPRs numKernargPreloadSGPRs \
    hasRedZone stackSizeSVE stackSizeZPR stackSizePPR hasStackFrame hasStreamingModeChanges amxProgModel isLRSpilled \
    varArgsFrameIndex varArgsSaveSize";

/// An entry of AMDGPU's `argumentInfo`.
pub struct SpecialArgument {
    pub name: String,
    pub register: String,
    /// The bits that hold the value.
    pub mask: u32,
}

/// What the keys say beyond the function's mode.
#[derive(Default)]
pub struct Properties {
    pub special_arguments: Vec<SpecialArgument>,
    /// AMDGPU's `scratchRSrcReg`.
    pub scratch_descriptor: Option<String>,
    pub ignores_signed_zeros: bool,
    pub objects: Declarations,
}

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

fn switch(entry: &Entry) -> Result<bool> {
    match entry.value.scalar() {
        Some("true" | "True" | "TRUE" | "yes" | "on") => Ok(true),
        Some("false" | "False" | "FALSE" | "no" | "off") => Ok(false),
        _ => Err(Error::invalid(entry.value.at, format!("{} is `true` or `false`", entry.key))),
    }
}

fn unknown(entry: &Entry, kind: &str) -> Error {
    Error::unsupported(entry.at, format!("the {kind} `{}`", entry.key))
}

impl Properties {
    /// Reads every key but `name` and `body`, and sets the mode of `function`.
    pub fn read(entries: &[Entry], function: &mut Function) -> Result<Properties> {
        let mut properties = Properties::default();
        // As in `llc`, these are true unless the text says otherwise, whatever the IR says.
        (function.mode.ieee, function.mode.dx10_clamp) = (true, true);
        for entry in entries {
            match &entry.key[..] {
                "failedISel" if switch(entry)? => {
                    return Err(Error::unsupported(function.at, "a function that GlobalISel gave up on"));
                }
                "legalized" => function.is_legalized = switch(entry)?,
                "stack" => declare(&entry.value, Object::Stack, &mut properties.objects)?,
                "fixedStack" => declare(&entry.value, Object::FixedStack, &mut properties.objects)?,
                "constants" => declare(&entry.value, Object::Constant, &mut properties.objects)?,
                "machineFunctionInfo" => properties.read_info(&entry.value, function)?,
                "name" | "body" | "failedISel" => {}
                key if lists(HARMLESS_KEYS, key) => {}
                _ => return Err(unknown(entry, "function property")),
            }
        }
        Ok(properties)
    }

    fn read_info(&mut self, info: &Node, function: &mut Function) -> Result<()> {
        for entry in info.entries()? {
            match &entry.key[..] {
                "mode" => entry.value.entries()?.iter().try_for_each(|field| set_mode(field, function))?,
                "argumentInfo" => entry.value.entries()?.iter().try_for_each(|entry| self.read_argument(entry))?,
                "scratchRSrcReg" => self.scratch_descriptor = entry.value.scalar().map(String::from),
                "noSignedZerosFPMath" => self.ignores_signed_zeros = switch(entry)?,
                "hasInitWholeWave" | "isWholeWaveFunction" if !switch(entry)? => {}
                key if lists(HARMLESS_INFO, key) => {}
                _ => return Err(unknown(entry, "machineFunctionInfo field")),
            }
        }
        Ok(())
    }

    /// One that is on the stack is left out: reading it there is refused.
    fn read_argument(&mut self, entry: &Entry) -> Result<()> {
        let (mut register, mut mask) = (None, u32::MAX);
        for field in entry.value.entries()? {
            let malformed = || Error::invalid(field.value.at, format!("this is no value of `{}`", field.key));
            let text = field.value.scalar().ok_or_else(malformed)?;
            match &field.key[..] {
                "reg" => register = Some(text.into()),
                "mask" => mask = text.parse().map_err(|_| malformed())?,
                "offset" => {}
                _ => return Err(unknown(field, "argumentInfo field")),
            }
        }
        self.special_arguments.extend(register.map(|register| SpecialArgument {
            name: entry.key.clone(),
            register,
            mask,
        }));
        Ok(())
    }

    pub fn special_argument(&self, name: &str) -> Option<&SpecialArgument> {
        self.special_arguments.iter().find(|argument| argument.name == name)
    }
}

/// The denormal fields cannot say all that the IR attributes can, so those win.
fn set_mode(field: &Entry, function: &mut Function) -> Result<()> {
    let mode = &mut function.mode;
    let (is_single, is_input) = match &field.key[..] {
        "ieee" => return switch(field).map(|on| mode.ieee = on),
        "dx10-clamp" => return switch(field).map(|on| mode.dx10_clamp = on),
        "fp32-input-denormals" => (true, true),
        "fp32-output-denormals" => (true, false),
        "fp64-fp16-input-denormals" => (false, true),
        "fp64-fp16-output-denormals" => (false, false),
        _ => return Err(unknown(field, "mode field")),
    };
    for format in Format::ALL.into_iter().filter(|format| (*format == Format::Single) == is_single) {
        let denormals = mode.denormals_mut(format);
        let setting = if is_input { &mut denormals.input } else { &mut denormals.output };
        if !switch(field)? && *setting == Denormals::Kept {
            *setting = Denormals::PreserveSign;
        }
    }
    Ok(())
}
