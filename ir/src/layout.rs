//! Data layouts: byte order, pointer sizes, and the sizes and alignments of types in memory.

use crate::{Scalar, Triple, Type};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    text: String,
    big_endian: Option<bool>,
    entries: Vec<Entry>,
    /// The least alignment of a struct.
    aggregate_align_bits: u32,
    /// `None` for LLVM's default.
    aggregate_preferred_bits: Option<u32>,
    /// The address spaces whose pointers are more than an address, or whose null is not zero.
    special_spaces: Vec<u32>,
    gap: Option<String>,
}

/// One `i`, `f`, `v` or `p` item. `key` is the size, or for `p` the address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Entry {
    kind: char,
    key: u32,
    bits: u32,
    align_bits: u32,
    preferred_bits: u32,
    index_bits: u32,
}

impl Layout {
    /// Reads a `target datalayout` string, or returns the item that is malformed.
    pub fn parse(text: &str) -> Result<Layout, String> {
        let mut layout = Layout { text: text.into(), ..Layout::default() };
        if !text.is_empty() {
            layout.big_endian = Some(false);
            text.split('-').try_for_each(|item| layout.add(item).ok_or(item))?;
        }
        Ok(layout)
    }

    fn add(&mut self, item: &str) -> Option<()> {
        let (kind, rest) = item.split_at(item.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(item.len()));
        let numbers = |text: &str| text.split(':').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>();
        match kind {
            "" => return None,
            "e" | "E" => self.big_endian = Some(rest.is_empty().then_some(kind == "E")?),
            "i" | "f" | "v" | "p" => self.entries.push(entry(kind.chars().next()?, rest)?),
            "pu" | "pe" | "pue" | "peu" | "po" => self.special_spaces.push(entry('p', rest)?.key),
            "ni" => self.special_spaces.extend(numbers(rest.strip_prefix(':')?)?),
            "a" => {
                let stated = numbers(rest.split_once(':')?.1)?;
                let bits = stated[0];
                self.aggregate_preferred_bits = stated.last().copied();
                self.aggregate_align_bits = (bits == 0 || bits.is_power_of_two()).then_some(bits)?;
            }
            // Symbol names, register widths, and where the stack, code and globals lie: no value depends on them.
            "m" | "n" | "s" | "S" | "A" | "P" | "G" | "Fi" | "Fn" => {}
            _ => self.gap = Some(format!("the data layout item `{item}`")),
        }
        Some(())
    }

    /// LLVM's default layout if there is no architecture. A triple that the table lacks leaves a [gap](Layout::gap).
    pub fn of_triple_in(triple: &str, release: u32) -> Layout {
        if matches!(Triple(triple).arch(), "" | "unknown") {
            return Layout::default();
        }
        match crate::triple::layout(Triple(triple), release) {
            Some(text) => Layout::parse(&text).expect("the table's layouts are well formed"),
            None => Layout {
                gap: Some(format!("the triple `{triple}` without a `target datalayout`")),
                ..Layout::default()
            },
        }
    }

    /// What is not understood. With a gap, no answer about sizes, alignments or byte order can be trusted.
    pub fn gap(&self) -> Option<&str> {
        self.gap.as_deref()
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
        let is_plain = bits == index_bits && !self.special_spaces.contains(&space);
        (is_plain && (16..=64).contains(&bits)).then_some(Scalar::Pointer { space, bits })
    }

    /// The ABI alignment in bytes.
    pub fn alignment(&self, ty: &Type) -> u64 {
        let natural = || ty.width().max(8).next_power_of_two();
        let stated = |kind| self.find(kind, ty.width()).map(|entry| entry.align_bits);
        let bits = match ty {
            Type::Void | Type::Struct { packed: true, .. } => 8,
            Type::Array(_, element) => return self.alignment(element),
            Type::Struct { fields, .. } => {
                let least = u64::from(self.aggregate_align_bits / 8).max(1);
                return fields.iter().map(|field| self.alignment(field)).fold(least, u64::max);
            }
            Type::Vector(..) => stated('v').unwrap_or_else(natural),
            &Type::Scalable { least, element, .. } => return self.alignment(&Type::Vector(least, element)),
            Type::Scalar(Scalar::Float(_) | Scalar::Wide(_)) => stated('f').unwrap_or_else(natural),
            Type::Scalar(Scalar::Pointer { space, .. }) => self.pointer_entry(*space).map_or(64, |p| p.align_bits),
            Type::Scalar(Scalar::Int(width)) => self.integer_alignment_bits(*width).0,
        };
        u64::from(bits / 8).max(1)
    }

    /// The alignment in bytes of an `alloca` or a variable that states none.
    pub(crate) fn preferred_alignment(&self, ty: &Type) -> u64 {
        let bits = match ty {
            Type::Void => None,
            Type::Array(_, element) => return self.preferred_alignment(element),
            &Type::Scalable { least, element, .. } => return self.preferred_alignment(&Type::Vector(least, element)),
            Type::Struct { .. } => self.aggregate_preferred_bits.or(Some(64)),
            Type::Vector(..) => self.find('v', ty.width()).map(|entry| entry.preferred_bits),
            Type::Scalar(Scalar::Float(_) | Scalar::Wide(_)) => {
                self.find('f', ty.width()).map(|entry| entry.preferred_bits)
            }
            Type::Scalar(Scalar::Pointer { space, .. }) => self.pointer_entry(*space).map(|entry| entry.preferred_bits),
            Type::Scalar(Scalar::Int(width)) => Some(self.integer_alignment_bits(*width).1),
        };
        self.alignment(ty).max(bits.unwrap_or(0).div_ceil(8).next_power_of_two().into())
    }

    /// The ABI alignment in bytes of a float of that many bits, which need not be a [`Format`](crate::Format).
    pub(crate) fn float_alignment(&self, bits: u32) -> u64 {
        self.find('f', bits).map_or(bits.next_power_of_two(), |entry| entry.align_bits).div_ceil(8).into()
    }

    /// The ABI and the preferred one. An integer takes those of the next listed size, or else of the largest.
    fn integer_alignment_bits(&self, width: u32) -> (u32, u32) {
        let defaults = [(1, (8, 8)), (8, (8, 8)), (16, (16, 16)), (32, (32, 32)), (64, (32, 64))];
        let mut sizes = std::collections::BTreeMap::from(defaults);
        let stated = self.entries.iter().filter(|entry| entry.kind == 'i');
        sizes.extend(stated.map(|entry| (entry.key, (entry.align_bits, entry.preferred_bits))));
        sizes.range(width..).next().or(sizes.last_key_value()).map_or((8, 8), |(_, align)| *align)
    }

    /// The distance in bytes between neighbours in an array.
    pub fn stride(&self, ty: &Type) -> u64 {
        let size = match ty {
            Type::Array(length, element) => length.wrapping_mul(self.stride(element)),
            Type::Struct { fields, packed } => self.field_offset(fields, *packed, fields.len()),
            &Type::Scalable { least, vscale, element } => {
                u64::from(vscale) * self.stride(&Type::Vector(least, element))
            }
            Type::Void | Type::Scalar(_) | Type::Vector(..) => ty.width().div_ceil(8).into(),
        };
        size.checked_next_multiple_of(self.alignment(ty)).unwrap_or(0)
    }

    /// The distance in bytes by which `getelementptr` steps from one lane of a vector to the next. Lanes are packed,
    /// but up to LLVM 17 it steps as through an array.
    pub fn lane_stride(&self, lane: Scalar, release: u32) -> u64 {
        if release < 18 { self.stride(&lane.into()) } else { lane.width().div_ceil(8).into() }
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
    let mut parts = text.split(':');
    let key = parts.next()?.split('(').next()?;
    let key = if key.is_empty() { 0 } else { key.parse().ok()? };
    let numbers: Vec<u32> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let (bits, align_bits) = if kind == 'p' { (*numbers.first()?, *numbers.get(1)?) } else { (key, *numbers.first()?) };
    let index_bits = numbers.get(3).copied().unwrap_or(bits);
    let preferred_bits = numbers.get(1 + usize::from(kind == 'p')).copied().unwrap_or(align_bits);
    align_bits.is_power_of_two().then_some(Entry { kind, key, bits, align_bits, preferred_bits, index_bits })
}
