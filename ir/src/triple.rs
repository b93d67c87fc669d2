//! What a target triple says: the architecture, the system and the data layout.

use crate::Isa;

/// Such as `arm64-apple-ios17`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Triple<'t>(pub &'t str);

/// What decides the calling convention and the format of objects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// ELF and the architecture's own convention. The vendor `apple` alone changes neither.
    LikeLinux,
    Darwin,
    /// Mach-O objects, with the architecture's own convention.
    BareMachO,
    Windows,
    /// With the convention of Windows.
    Uefi,
    Aix,
}

/// What else a triple or `-march` may call an architecture.
const OTHER_NAMES: [(&str, &[&str]); 6] = [
    ("x86_64", &["amd64", "x86-64"]),
    ("i686", &["i386", "i486", "i586", "x86"]),
    ("aarch64", &["arm64"]),
    ("powerpc", &["ppc", "ppc32"]),
    ("powerpc64", &["ppc64"]),
    ("powerpc64le", &["ppc64le"]),
];

impl<'t> Triple<'t> {
    /// The name that [`Target`](crate::Target) has for `arch`, which keeps its version.
    pub fn usual_name(arch: &str) -> &str {
        OTHER_NAMES.iter().find(|(_, others)| others.contains(&arch)).map_or(arch, |(usual, _)| usual)
    }

    /// The architecture by its usual name, without a version.
    pub fn arch(self) -> &'t str {
        family(Triple::usual_name(self.0.split('-').next().unwrap_or_default()))
    }

    /// Also of the variants that are no target, such as `arm64_32`.
    pub fn isa(self) -> Option<Isa> {
        let starts = [
            ("x86_64", Isa::X86),
            ("i686", Isa::I386),
            ("aarch64", Isa::AArch64),
            ("arm64", Isa::AArch64),
            ("arm", Isa::Arm),
            ("thumb", Isa::Arm),
            ("amdgcn", Isa::Amdgpu),
            ("riscv", Isa::RiscV),
            ("powerpc", Isa::PowerPc),
        ];
        starts.into_iter().find_map(|(start, isa)| self.arch().starts_with(start).then_some(isa))
    }

    /// Whether a part after the architecture is one of `names`, perhaps with a version.
    pub fn has(self, names: &[&str]) -> bool {
        self.0.split('-').skip(1).any(|part| names.iter().any(|name| part.starts_with(name)))
    }

    pub fn system(self) -> System {
        let darwin = ["darwin", "macos", "ios", "tvos", "watchos", "xros", "visionos", "bridgeos", "driverkit"];
        let systems: [(&[&str], System); 5] = [
            (&["aix"], System::Aix),
            (&["uefi"], System::Uefi),
            (&["windows", "win32", "mingw", "cygwin"], System::Windows),
            (&darwin, System::Darwin),
            (&["macho"], System::BareMachO),
        ];
        systems.into_iter().find(|(names, _)| self.has(names)).map_or(System::LikeLinux, |(_, system)| system)
    }

    /// Whether a 64-bit architecture has 32-bit pointers.
    pub fn is_ilp32(self) -> bool {
        self.arch().ends_with("_32") || self.has(&["gnux32", "muslx32", "ilp32", "gnu_ilp32"])
    }
}

const X86_64: &str = "e-p270:32:32-p271:32:32-p272:64:64-i64:64";
const X32: &str = "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64";
const I386: &str = "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-f64:32:64";
const AMDGCN: &str = "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64";

/// The layout of `triple` in an LLVM release, if the table has it. A row has only the items that give a type its size,
/// alignment or byte order, and a test holds each against `opt`.
pub(crate) fn layout(triple: Triple, release: u32) -> Option<String> {
    let has = |names: &[&str]| triple.has(names);
    let is_apple = matches!(triple.system(), System::Darwin | System::BareMachO) || has(&["apple"]);
    let is_windows = matches!(triple.system(), System::Windows | System::Uefi);
    // `-mtriple` moves and renames a triple's parts and `target triple` does not, so only the usual form is certain.
    let has_at = |place: usize, names: &[&str]| {
        triple.0.split('-').nth(place).is_some_and(|part| names.iter().any(|name| part.starts_with(name)))
    };
    let is_x32 = triple.is_ilp32();
    let since = |first: u32, items: &'static str| if release >= first { items } else { "" };
    let aarch64 = |order: &str| [order, since(20, "-p270:32:32-p271:32:32-p272:64:64"), "-i64:64-i128:128"].concat();
    // The environments that change a layout in ways that no row describes.
    if has(&["nacl", "elfiamcu", "gnu_ilp32", "ilp32", "gnuabin32", "muslabin32", "lv2"]) {
        return None;
    }
    Some(match triple.arch() {
        // These are names for `-march` alone.
        _ if has_at(0, &["ppc32"]) || triple.0.split('-').next() == Some("x86") => return None,
        "x86_64" | "x86_64h" if !is_x32 || has_at(3, &["gnux32", "muslx32"]) => {
            [if is_x32 { X32 } else { X86_64 }, since(18, "-i128:128")].concat()
        }
        "i686" if !is_windows || has_at(2, &["windows", "win32"]) => {
            [if is_windows { X32 } else { I386 }, since(18, "-i128:128")].concat()
        }
        "aarch64" => aarch64("e"),
        "aarch64_be" if !is_apple && !is_windows => aarch64("E"),
        "arm" if !is_apple && !has(&["netbsd"]) => "e-p:32:32-i64:64-v128:64:128".into(),
        "armeb" if !is_apple && !has(&["netbsd"]) => "E-p:32:32-i64:64-v128:64:128".into(),
        "amdgcn" => AMDGCN.into(),
        "riscv32" => "e-p:32:32-i64:64".into(),
        "riscv64" | "loongarch64" => "e-i64:64-i128:128".into(),
        "powerpc64le" if !has(&["aix"]) => ["e-i64:64", since(20, "-i128:128")].concat(),
        "powerpc64" if !has(&["aix"]) => ["E-i64:64", since(20, "-i128:128")].concat(),
        "powerpc" if !has(&["aix"]) => "E-p:32:32-i64:64".into(),
        "mips" if !has(&["gnuabi64", "muslabi64"]) => "E-p:32:32-i64:64".into(),
        "mipsel" if !has(&["gnuabi64", "muslabi64"]) => "e-p:32:32-i64:64".into(),
        "mips64" => ["E-i64:64", since(20, "-i128:128")].concat(),
        "mips64el" => ["e-i64:64", since(20, "-i128:128")].concat(),
        // Before 16 the alignment of its vectors depends on the CPU.
        "s390x" if release >= 16 && !has(&["zos"]) => "E-i64:64-v128:64".into(),
        "wasm32" => ["e-p:32:32-i64:64", since(20, "-i128:128"), "-ni:1:10:20"].concat(),
        "wasm64" => ["e-i64:64", since(20, "-i128:128"), "-ni:1:10:20"].concat(),
        "nvptx64" if release >= 22 => "e-p6:32:32-i64:64-i128:128-i256:256".into(),
        "spir64" | "spirv64" if !has(&["amd"]) => "e-i64:64".into(),
        _ => return None,
    })
}

/// The architecture without its version: `arm` for `thumbv7m`, `amdgcn` for the `amdgpu9.00` of LLVM 23.
fn family(arch: &str) -> &str {
    let is_version = |text: &str| text.is_empty() || text.starts_with(|c: char| c.is_ascii_digit());
    if arch.strip_prefix("amdgpu").is_some_and(is_version) {
        return "amdgcn";
    }
    if arch == "arm64e" {
        return "aarch64";
    }
    let Some(rest) = arch.strip_prefix("arm").or(arch.strip_prefix("thumb")) else { return arch };
    let little = rest.strip_prefix("eb").or(rest.strip_suffix("eb"));
    let version = little.unwrap_or(rest);
    if !version.is_empty() && !version.strip_prefix('v').is_some_and(is_version) {
        return arch;
    }
    if little.is_some() { "armeb" } else { "arm" }
}

#[test]
fn the_system_is_the_one_whose_convention_llc_takes() {
    let systems = [
        ("arm64-apple-driverkit", System::Darwin),
        ("arm64e-apple-ios17.0", System::Darwin),
        ("aarch64-unknown-xros", System::Darwin),
        ("arm64-apple-", System::LikeLinux),
        ("aarch64-unknown-unknown-macho", System::BareMachO),
        ("aarch64-w64-mingw32", System::Windows),
    ];
    for (text, system) in systems {
        assert_eq!((Triple(text).arch(), Triple(text).system()), ("aarch64", system), "{text}");
    }
}
