//! Data layouts: byte order, pointer sizes, and the sizes and alignments of types in memory.

use crate::{Scalar, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    text: String,
    big_endian: Option<bool>,
    entries: Vec<Entry>,
}

/// One `i`, `f`, `v` or `p` item. `key` is the size, or for `p` the address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    kind: char,
    key: u32,
    bits: u32,
    align_bits: u32,
    index_bits: u32,
}

impl Layout {
    /// Reads a `target datalayout` string, or returns the item that is malformed.
    pub fn parse(text: &str) -> Result<Layout, String> {
        let mut layout = Layout { text: text.into(), ..Layout::default() };
        for item in text.split('-') {
            match item.chars().next() {
                Some('e') => layout.big_endian = Some(false),
                Some('E') => layout.big_endian = Some(true),
                Some(kind @ ('i' | 'f' | 'v' | 'p')) => layout.entries.push(entry(kind, &item[1..]).ok_or(item)?),
                _ => {}
            }
        }
        Ok(layout)
    }

    /// What LLVM assumes for a target triple, as far as byte order, pointer sizes and alignments go.
    pub fn of_triple(triple: &str) -> Layout {
        let arch = triple.split('-').next().unwrap_or_default();
        let is = |names: &[&str]| names.iter().any(|name| arch.starts_with(name));
        let little = arch.ends_with("el") || arch.ends_with("le");
        let big =
            !little && (arch.ends_with("eb") || is(&["aarch64_be", "powerpc", "ppc", "mips", "s390", "sparc", "m68k"]));
        let narrow = !arch.contains("64")
            && is(&["i386", "i486", "i586", "i686", "arm", "thumb", "riscv32", "wasm32", "mips", "powerpc", "ppc"]);
        let text = match (big, narrow) {
            _ if arch.is_empty() => "",
            _ if arch == "amdgcn" => "e-p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-i64:64",
            (false, false) => "e-i64:64-i128:128",
            (true, false) => "E-i64:64-i128:128",
            (false, true) => "e-p:32:32",
            (true, true) => "E-p:32:32",
        };
        Layout::parse(text).expect("the layouts above are well formed")
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// `None` where the layout does not say.
    pub fn big_endian(&self) -> Option<bool> {
        self.big_endian
    }

    fn find(&self, kind: char, key: u32) -> Option<&Entry> {
        self.entries.iter().rev().find(|entry| entry.kind == kind && entry.key == key)
    }

    fn pointer_entry(&self, space: u32) -> Option<&Entry> {
        self.find('p', space).or(self.find('p', 0))
    }

    /// The pointer type of an address space; `None` unless it is a plain address of 16 to 64 bits.
    pub fn pointer(&self, space: u32) -> Option<Scalar> {
        let (bits, index_bits) = self.pointer_entry(space).map_or((64, 64), |entry| (entry.bits, entry.index_bits));
        (bits == index_bits && (16..=64).contains(&bits)).then_some(Scalar::Pointer { space, bits })
    }

    /// The ABI alignment in bytes.
    pub fn alignment(&self, ty: &Type) -> u64 {
        let natural = || ty.width().max(8).next_power_of_two();
        let stated = |kind| self.find(kind, ty.width()).map(|entry| entry.align_bits);
        let bits = match ty {
            Type::Void | Type::Struct { packed: true, .. } => 8,
            Type::Array(_, element) => return self.alignment(element),
            Type::Struct { fields, .. } => return fields.iter().map(|field| self.alignment(field)).fold(1, u64::max),
            Type::Vector(..) => stated('v').unwrap_or_else(natural),
            Type::Scalar(Scalar::Float(_)) => stated('f').unwrap_or_else(natural),
            Type::Scalar(Scalar::Pointer { space, .. }) => self.pointer_entry(*space).map_or(64, |p| p.align_bits),
            Type::Scalar(Scalar::Int(width)) => self.integer_alignment_bits(*width),
        };
        u64::from(bits / 8).max(1)
    }

    /// An integer takes the alignment of the next listed size, or else of the largest.
    fn integer_alignment_bits(&self, width: u32) -> u32 {
        let mut sizes = std::collections::BTreeMap::from([(1, 8), (8, 8), (16, 16), (32, 32), (64, 32)]);
        sizes.extend(self.entries.iter().filter(|entry| entry.kind == 'i').map(|entry| (entry.key, entry.align_bits)));
        sizes.range(width..).next().or(sizes.last_key_value()).map_or(8, |(_, align)| *align)
    }

    /// The distance in bytes between neighbours in an array.
    pub fn stride(&self, ty: &Type) -> u64 {
        let size = match ty {
            Type::Array(length, element) => length.wrapping_mul(self.stride(element)),
            Type::Struct { fields, packed } => self.field_offset(fields, *packed, fields.len()),
            _ => ty.width().div_ceil(8).into(),
        };
        size.checked_next_multiple_of(self.alignment(ty)).unwrap_or(0)
    }

    /// The offset of field `index`; for the index past the last, the end of the last field.
    pub fn field_offset(&self, fields: &[Type], packed: bool, index: usize) -> u64 {
        let aligned = |offset: u64, field: Option<&Type>| {
            let alignment = field.filter(|_| !packed).map_or(1, |field| self.alignment(field));
            offset.checked_next_multiple_of(alignment).unwrap_or(0)
        };
        let end =
            fields[..index].iter().fold(0, |end, field| aligned(end, Some(field)).wrapping_add(self.stride(field)));
        aligned(end, fields.get(index))
    }
}

fn entry(kind: char, text: &str) -> Option<Entry> {
    let mut parts = text.trim_start_matches(['u', 'e']).split(':');
    let key = parts.next()?.split('(').next()?;
    let key = if key.is_empty() { 0 } else { key.parse().ok()? };
    let numbers: Vec<u32> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (bits, align_bits) = if kind == 'p' { (*numbers.first()?, *numbers.get(1)?) } else { (key, *numbers.first()?) };
    let index_bits = numbers.get(3).copied().unwrap_or(bits);
    align_bits.is_power_of_two().then_some(Entry { kind, key, bits, align_bits, index_bits })
}
