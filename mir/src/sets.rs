//! The instruction sets. Generic MIR need not say which it is for, so it may use the names of all.

use crate::blocks::Control;
use crate::description::Description;
use crate::registers::RegisterSet;
use crate::{aarch64, amdgpu, x86};
use laneproof_ir::{Layout, Target};

static ALL: [&Description; 3] = [&amdgpu::DESCRIPTION, &aarch64::DESCRIPTION, &x86::DESCRIPTION];

pub fn of(target: &Target) -> Option<&'static Description> {
    ALL.into_iter().find(|description| description.isa == target.isa)
}

pub static ANY_REGISTERS: RegisterSet = RegisterSet {
    span: |name| ALL.iter().find_map(|set| (set.registers.span)(name)),
    name: |span| ALL.iter().find_map(|set| (set.registers.name)(span)),
    cleared: |span| ALL.iter().find_map(|set| (set.registers.cleared)(span)),
    is_zero: |name| ALL.iter().any(|set| (set.registers.is_zero)(name)),
};

/// With RISC-V's return, and without tail calls.
pub static ANY_CONTROL: Control = Control {
    is_return: |it| {
        it.opcode == "PseudoRET"
            || !it.opcode.starts_with("TCRETURN") && ALL.iter().any(|set| (set.control.is_return)(it))
    },
    is_jump: |it| it.opcode == "G_BR" || ALL.iter().any(|set| (set.control.is_jump)(it)),
};

pub fn implied_layout(words: &[&str]) -> Option<Layout> {
    ALL.iter().find_map(|set| (set.implied_layout)(words))
}
