//! What a CPU and its features mean for the registers that vectors travel in.

use crate::convention::Call;

/// Each has all that those before it have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    NoVectors,
    Sse,
    Avx,
    Avx512,
    Avx512Bytes,
}

const CPUS: [(Level, &str); 4] = [
    (
        Level::Sse,
        "generic x86-64 x86-64-v2 nocona core2 penryn nehalem corei7 westmere atom bonnell silvermont slm goldmont \
         goldmont-plus tremont k8 opteron athlon64 athlon-fx k8-sse3 opteron-sse3 athlon64-sse3 amdfam10 barcelona btver1",
    ),
    (
        Level::Avx,
        "x86-64-v3 sandybridge corei7-avx ivybridge core-avx-i haswell core-avx2 broadwell skylake alderlake raptorlake \
         meteorlake gracemont arrowlake arrowlake-s lunarlake pantherlake sierraforest grandridge clearwaterforest \
         btver2 bdver1 bdver2 bdver3 bdver4 znver1 znver2 znver3",
    ),
    (Level::Avx512, "knl knm"),
    (
        Level::Avx512Bytes,
        "x86-64-v4 skx skylake-avx512 cascadelake cooperlake cannonlake icelake-client icelake-server rocketlake \
         tigerlake sapphirerapids emeraldrapids graniterapids graniterapids-d diamondrapids znver4 znver5",
    ),
];

/// The level that a feature brings with it.
fn implied(feature: &str) -> Level {
    match feature.strip_prefix("avx512") {
        Some("bw" | "vbmi" | "vbmi2" | "bitalg" | "bf16" | "fp16") => Level::Avx512Bytes,
        Some(_) => Level::Avx512,
        None if feature.starts_with("avx10") => Level::Avx512Bytes,
        None if feature.starts_with("avx") => Level::Avx,
        None if ["fma", "fma4", "f16c", "xop", "vaes", "vpclmulqdq", "sha512", "sm3", "sm4"].contains(&feature) => {
            Level::Avx
        }
        None => Level::NoVectors,
    }
}

/// The highest level that can do without a feature.
fn left_without(feature: &str) -> Level {
    match feature {
        "sse" | "sse2" => Level::NoVectors,
        "sse3" | "ssse3" | "sse4.1" | "sse4.2" | "avx" => Level::Sse,
        "avx2" | "fma" | "f16c" | "avx512f" => Level::Avx,
        "avx512bw" => Level::Avx512,
        _ => Level::Avx512Bytes,
    }
}

/// `None` for a CPU that is not known.
pub fn level(call: &Call) -> Option<Level> {
    if call.feature("soft-float") == Some(true) || call.attribute("use-soft-float") == "true" {
        return Some(Level::NoVectors);
    }
    let cpu = Some(call.attribute("target-cpu")).filter(|cpu| !cpu.is_empty()).unwrap_or("generic");
    let (level, _) = CPUS.iter().find(|(_, names)| names.split_whitespace().any(|name| name == cpu))?;
    Some(call.attribute("target-features").split(',').fold(*level, |level, feature| match feature.strip_prefix('-') {
        Some(feature) => level.min(left_without(feature)),
        None => level.max(implied(feature.trim_start_matches('+'))),
    }))
}

/// Whether a function with AVX-512 surely passes vectors in its widest registers.
pub fn passes_512_bits(call: &Call) -> bool {
    let least = call.attribute("min-legal-vector-width").parse::<u32>().unwrap_or(u32::MAX);
    let is_limited =
        call.attribute("target-features").split(',').any(|it| it.starts_with("+avx10") && it.ends_with("-256"));
    least > 256 && call.feature("evex512") != Some(false) && !is_limited
}
