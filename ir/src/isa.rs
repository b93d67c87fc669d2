//! The instruction sets, and what holds for every target of one.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Isa {
    X86,
    AArch64,
    Amdgpu,
    IntelGpu,
    I386,
    Arm,
    RiscV,
    PowerPc,
}

#[non_exhaustive]
pub struct IsaFacts {
    /// What LLVM calls its back end.
    pub back_end: &'static str,
    /// The greatest `vscale`, if it has scalable vectors.
    pub most_vscale: Option<u32>,
    /// The bits of the narrowest vector that fills a register.
    pub narrowest_vector: u32,
    /// Whether one operation has another opcode for each type of vector.
    pub opcodes_name_types: bool,
}

impl Isa {
    pub fn facts(self) -> IsaFacts {
        let (back_end, most_vscale, narrowest_vector, opcodes_name_types) = match self {
            Isa::X86 | Isa::I386 => ("X86", None, 64, true),
            // SVE has at most 2,048 bits, in units of 128.
            Isa::AArch64 => ("AArch64", Some(16), 64, true),
            Isa::Amdgpu => ("AMDGPU", None, 32, false),
            Isa::IntelGpu => ("SPIRV", None, 64, true),
            Isa::Arm => ("ARM", None, 64, true),
            // At most 65,536 bits, in units of 64.
            Isa::RiscV => ("RISCV", Some(1024), 64, true),
            Isa::PowerPc => ("PowerPC", None, 64, true),
        };
        IsaFacts { back_end, most_vscale, narrowest_vector, opcodes_name_types }
    }
}
