//! AArch64's selected instructions, against the IR that `llc` made them of.

use super::{llc, unproved};
use laneproof_mir::read_selected;

const NEON: &str = include_str!("aarch64.ll");
const SVE: &str = include_str!("sve.ll");

fn selected(target: &str, flags: &str, source: &str) -> (String, String) {
    let source = format!("target triple = \"{target}\"\n{source}");
    (llc(22, target, &format!("-stop-after=finalize-isel {flags}"), &source), source)
}

#[test]
fn what_llc_selects_is_proved() {
    let commands = [
        ("aarch64", "-O2", NEON),
        ("aarch64", "-global-isel", NEON),
        ("aarch64_be", "-O2", NEON),
        ("aarch64", "-mattr=+sve", SVE),
    ];
    for (target, flags, source) in commands {
        let (output, source) = selected(target, flags, source);
        assert_eq!(unproved(read_selected, &source, &output, target, 22), [""; 0], "{target} {flags}");
    }
}

#[test]
fn a_changed_instruction_is_refuted() {
    let edits = [
        (NEON, "SDIVWr", "UDIVWr", "quotient"),
        (NEON, "UADDWv16i8", "SADDWv16i8", "long"),
        (NEON, "LD2Twov4h", "LD1Twov4h", "structures"),
        (SVE, "LD1SH_D", "LD1H_D", "loaded"),
        (SVE, "CMPGT", "CMPHI", "unpacked"),
    ];
    for (source, right, wrong, name) in edits {
        let (output, source) = selected("aarch64", if source == SVE { "-mattr=+sve" } else { "-O2" }, source);
        let found = unproved(read_selected, &source, &output.replace(right, wrong), "aarch64", 22);
        assert_eq!(found, [format!("{name}: refuted")], "{wrong}");
    }
}
