//! AArch64's selected instructions, against the IR that `llc` made them of.

use super::{llc, unproved};
use laneproof_mir::read_selected;

const NEON: &str = include_str!("aarch64.ll");
const SVE: &str = include_str!("sve.ll");
const SVE2: &str = include_str!("sve2.ll");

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
        ("aarch64", "-mattr=+sve2p2", SVE2),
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
        (SVE, "LD1RSW_IMM", "LD1RW_D_IMM", "replicated"),
        (SVE, "CMPGT", "CMPHI", "unpacked"),
    ];
    for (source, right, wrong, name) in edits {
        let (output, source) = selected("aarch64", if source == SVE { "-mattr=+sve" } else { "-O2" }, source);
        let found = unproved(read_selected, &source, &output.replace(right, wrong), "aarch64", 22);
        assert_eq!(found, [format!("{name}: refuted")], "{wrong}");
    }
}

#[test]
fn another_instruction_with_a_like_name_is_refused() {
    let edits = [
        ("UDOT_ZZZ_BtoS", "UDOT_ZZZ_HtoS", "dot"),
        ("SDOT_ZZZI_BtoS", "SDOT_ZZZI_HtoS", "dot_of_lane"),
        ("FMLALB_ZZZ_SHH", "FMLALB_ZZZ", "widening"),
        ("FMLALT_ZZZI_SHH", "FMLALT_ZZZI", "widening_of_lane"),
        ("MLA_ZPZZZ_B_UNDEF", "MLA_CPA", "bytes"),
    ];
    let (output, source) = selected("aarch64", "-mattr=+sve2p2", SVE2);
    for (right, wrong, name) in edits {
        let found = unproved(read_selected, &source, &output.replace(right, wrong), "aarch64", 22);
        assert!(matches!(&found[..], [only] if only.starts_with(name) && only.ends_with(wrong)), "{wrong}: {found:?}");
    }
}
