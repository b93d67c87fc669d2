//! The data layouts that target triples imply. A test holds every row against `opt`.
//!
//! A row has only the items that give a type its size, alignment or byte order.

const X86_64: &str = "e-p270:32:32-p271:32:32-p272:64:64-i64:64";
const X32: &str = "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-i64:64";
const I386: &str = "e-p:32:32-p270:32:32-p271:32:32-p272:64:64-f64:32:64";
const AMDGCN: &str = "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64";

/// The layout of `triple` in an LLVM release, if the table has it.
pub(crate) fn layout(triple: &str, release: u32) -> Option<String> {
    let (arch, rest) = triple.split_once('-').unwrap_or((triple, ""));
    let has = |names: &[&str]| rest.split('-').any(|part| names.iter().any(|name| part.starts_with(name)));
    let is_apple = has(&["apple", "darwin", "macos", "ios", "tvos", "watchos", "macho"]);
    let is_windows = has(&["windows", "win32", "mingw", "cygwin", "uefi"]);
    // `-mtriple` moves and renames a triple's parts and `target triple` does not, so only the usual form is certain.
    let has_at = |place: usize, names: &[&str]| {
        triple.split('-').nth(place).is_some_and(|part| names.iter().any(|name| part.starts_with(name)))
    };
    let is_x32 = has(&["gnux32", "muslx32"]);
    let since = |first: u32, items: &'static str| if release >= first { items } else { "" };
    let aarch64 = |order: &str| [order, since(20, "-p270:32:32-p271:32:32-p272:64:64"), "-i64:64-i128:128"].concat();
    // The environments that change a layout in ways that no row describes.
    if has(&["nacl", "elfiamcu", "gnu_ilp32", "ilp32", "gnuabin32", "muslabin32", "lv2"]) {
        return None;
    }
    Some(match family(arch) {
        "x86_64" | "x86_64h" | "amd64" if !is_x32 || has_at(3, &["gnux32", "muslx32"]) => {
            [if is_x32 { X32 } else { X86_64 }, since(18, "-i128:128")].concat()
        }
        "i386" | "i486" | "i586" | "i686" if !is_windows || has_at(2, &["windows", "win32"]) => {
            [if is_windows { X32 } else { I386 }, since(18, "-i128:128")].concat()
        }
        "aarch64" | "arm64" | "arm64e" => aarch64("e"),
        "aarch64_be" if !is_apple && !is_windows => aarch64("E"),
        "arm" if !is_apple && !has(&["netbsd"]) => "e-p:32:32-i64:64-v128:64:128".into(),
        "armeb" if !is_apple && !has(&["netbsd"]) => "E-p:32:32-i64:64-v128:64:128".into(),
        "amdgcn" => AMDGCN.into(),
        "riscv32" => "e-p:32:32-i64:64".into(),
        "riscv64" | "loongarch64" => "e-i64:64-i128:128".into(),
        "powerpc64le" | "ppc64le" if !has(&["aix"]) => ["e-i64:64", since(20, "-i128:128")].concat(),
        "powerpc64" | "ppc64" if !has(&["aix"]) => ["E-i64:64", since(20, "-i128:128")].concat(),
        "powerpc" | "ppc" if !has(&["aix"]) => "E-p:32:32-i64:64".into(),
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
pub fn family(arch: &str) -> &str {
    let is_version = |text: &str| text.is_empty() || text.starts_with(|c: char| c.is_ascii_digit());
    if arch.strip_prefix("amdgpu").is_some_and(is_version) {
        return "amdgcn";
    }
    let Some(rest) = arch.strip_prefix("arm").or(arch.strip_prefix("thumb")) else { return arch };
    let little = rest.strip_prefix("eb").or(rest.strip_suffix("eb"));
    let version = little.unwrap_or(rest);
    if !version.is_empty() && !version.strip_prefix('v').is_some_and(is_version) {
        return arch;
    }
    if little.is_some() { "armeb" } else { "arm" }
}
