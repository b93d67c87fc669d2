//! Whether this CPU has the x86 features that the flags ask for. One that these tables miss shows as an illegal
//! instruction, which is reported in the same way.

/// The CPUID leaf, subleaf and register (0 to 3 for EAX to EDX), and the bit of each feature in it.
type Leaf = (u32, u32, usize, &'static [(&'static str, u32)]);

#[rustfmt::skip]
const FEATURES: [Leaf; 7] = [
    (1, 0, 2, &[
        ("sse3", 0), ("ssse3", 9), ("fma", 12), ("sse4.1", 19), ("sse4.2", 20), ("movbe", 22), ("popcnt", 23),
        ("avx", 28), ("f16c", 29),
    ]),
    (7, 0, 1, &[
        ("bmi", 3), ("avx2", 5), ("bmi2", 8), ("avx512f", 16), ("avx512dq", 17), ("avx512ifma", 21), ("avx512er", 27),
        ("avx512cd", 28), ("avx512bw", 30), ("avx512vl", 31),
    ]),
    (7, 0, 2, &[
        ("avx512vbmi", 1), ("avx512vbmi2", 6), ("gfni", 8), ("avx512vnni", 11), ("avx512bitalg", 12),
        ("avx512vpopcntdq", 14),
    ]),
    (7, 0, 3, &[("avx512fp16", 23)]),
    (7, 1, 0, &[("avxvnni", 4), ("avx512bf16", 5), ("avxifma", 23)]),
    (7, 1, 3, &[("avxvnniint8", 4), ("avxneconvert", 5), ("avx10.1", 19), ("avx10.2", 19), ("egpr", 21), ("ndd", 21)]),
    (0x8000_0001, 0, 2, &[("lzcnt", 5), ("sse4a", 6), ("xop", 11), ("fma4", 16), ("tbm", 21)]),
];

/// CPUs, and the newest features of theirs that ordinary code uses.
const CPUS: [(&str, &str); 11] = [
    ("x86-64-v2 nehalem corei7 westmere", "sse4.2 popcnt"),
    ("sandybridge corei7-avx ivybridge core-avx-i", "avx"),
    ("x86-64-v3 haswell core-avx2 broadwell skylake", "avx2 fma f16c bmi bmi2 lzcnt movbe"),
    ("alderlake raptorlake meteorlake arrowlake", "avx2 avxvnni gfni"),
    ("x86-64-v4 skylake-avx512 skx cascadelake cooperlake", "avx512f avx512vl avx512bw avx512dq avx512cd"),
    ("icelake-client icelake-server tigerlake rocketlake", "avx512f avx512vbmi avx512vbmi2 avx512bitalg gfni"),
    ("sapphirerapids emeraldrapids graniterapids diamondrapids", "avx512f avx512fp16 avx512bf16"),
    ("bdver1 bdver2 bdver3 bdver4", "xop fma4"),
    ("btver2", "avx sse4a lzcnt bmi"),
    ("znver1 znver2 znver3", "avx2 fma sse4a lzcnt bmi2"),
    ("znver4 znver5", "avx512f avx512vbmi2 avx512bf16 gfni sse4a"),
];

/// The first feature that this CPU lacks, of those of `cpu` as changed by `lists` such as `+avx2,-fma`.
pub(super) fn missing<'a>(cpu: Option<&str>, lists: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let row = CPUS.iter().find(|(names, _)| names.split(' ').any(|name| Some(name) == cpu));
    let mut wanted: Vec<&str> = row.into_iter().flat_map(|(_, features)| features.split(' ')).collect();
    for item in lists.flat_map(|list| list.split(',')) {
        match item.strip_prefix('-') {
            Some(dropped) => wanted.retain(|feature| *feature != dropped),
            None => wanted.push(item.trim_start_matches('+')),
        }
    }
    wanted.into_iter().find(|feature| lacks(feature.trim_end_matches("-256").trim_end_matches("-512")))
}

fn lacks(feature: &str) -> bool {
    // CPUID traps to the hypervisor in a virtual machine, so it is asked once.
    static LACKING: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
        let lacking_in = |(leaf, subleaf, register, bits): &Leaf| {
            let word = cpuid(*leaf, *subleaf)[*register];
            bits.iter().filter(move |(_, bit)| word >> bit & 1 == 0).map(|(name, _)| *name)
        };
        FEATURES.iter().flat_map(lacking_in).collect()
    });
    LACKING.contains(&feature)
}

#[cfg(target_arch = "x86_64")]
#[allow(unused_unsafe, reason = "older Rust declares CPUID unsafe")]
fn cpuid(leaf: u32, subleaf: u32) -> [u32; 4] {
    use std::arch::x86_64::__cpuid_count;
    // SAFETY: every x86_64 CPU has the instruction.
    let (highest, answer) = unsafe { (__cpuid_count(leaf & 0x8000_0000, 0).eax, __cpuid_count(leaf, subleaf)) };
    if leaf <= highest { [answer.eax, answer.ebx, answer.ecx, answer.edx] } else { [0; 4] }
}

#[cfg(not(target_arch = "x86_64"))]
fn cpuid(_leaf: u32, _subleaf: u32) -> [u32; 4] {
    [0; 4]
}
