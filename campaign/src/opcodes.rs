//! The opcodes in what a compiler prints: IR, machine IR or assembly.

/// The opcode of a line, if it is an instruction. A call of an intrinsic has the intrinsic's name, less its types.
pub fn opcode(line: &str) -> Option<&str> {
    let code = line.strip_prefix([' ', '\t'])?.trim_start();
    let code = code.split_once(" = ").filter(|_| line.starts_with(' ')).map_or(code, |(_, rest)| rest);
    if line.trim_start().starts_with([';', '#', '/']) {
        return None;
    }
    let mut words = code.split([' ', '\t', '(', ',']);
    let first = words.clone().next().filter(|word| word.starts_with(char::is_alphabetic) && !word.contains(':'))?;
    if let Some((_, callee)) = code.split_once("@llvm.").filter(|_| words.clone().any(|word| word == "call")) {
        let name = callee.split('(').next()?;
        let is_type = |part: &str| {
            let digits = ["nxv", "v", "i", "f", "bf", "p"].iter().filter_map(|kind| part.strip_prefix(kind));
            digits.into_iter().any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
        };
        let end = name.match_indices('.').find(|(at, _)| is_type(&name[at + 1..]));
        return Some(end.map_or(name, |(at, _)| &name[..at]));
    }
    // Machine IR is indented by four, and writes flags such as `nsz` before its opcodes, which start with a capital.
    match line.starts_with("    ") {
        true => words.find(|word| word.starts_with(|c: char| c.is_ascii_uppercase())),
        false => Some(first),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_language_has_its_opcodes() {
        for (line, opcode) in [
            ("  %r = fadd nsz float %x, %y", Some("fadd")),
            ("  %r = tail call float @llvm.vector.reduce.fmax.v4f32(<4 x float> %x)", Some("vector.reduce.fmax")),
            ("    %3:vgpr_32 = nofpexcept V_MIN_F32_e64 0, %1, implicit $mode", Some("V_MIN_F32_e64")),
            ("    liveins: $vgpr0", None),
            ("\tvpshufb\t%xmm1, %xmm0, %xmm0   # xmm0 = xmm0[1,0]", Some("vpshufb")),
            ("\t.p2align\t4", None),
            ("entry:", None),
        ] {
            assert_eq!(super::opcode(line), opcode, "{line}");
        }
    }
}
