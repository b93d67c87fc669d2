//! Prints attributes. A promise that a release cannot spell is left out, or weakened to one that it can.

use crate::ll::{effects, header};
use crate::{
    Attrs, Captured, CapturedAddress, CapturedProvenance, Captures, DenormalMode, Denormals, Format, Function, class,
};

fn denormal_mode(mode: DenormalMode) -> String {
    let name = |denormals| match denormals {
        Denormals::Kept => "ieee",
        Denormals::PreserveSign => "preserve-sign",
        Denormals::PositiveZero => "positive-zero",
        Denormals::Dynamic => "dynamic",
    };
    format!("{},{}", name(mode.output), name(mode.input))
}

fn class_names(mut mask: u16) -> String {
    let mut takes = |bits: u16| (mask & bits == bits).then(|| mask &= !bits).is_some();
    class::NAMES.iter().filter(|(_, bits)| takes(*bits)).map(|(name, _)| *name).collect::<Vec<_>>().join(" ")
}

pub(super) fn attributes(attrs: &Attrs, release: u32) -> String {
    let switches = [
        (attrs.noalias, "noalias"),
        (attrs.noundef, "noundef"),
        (attrs.nonnull, "nonnull"),
        (attrs.returned, "returned"),
        (attrs.dead_on_return && release >= 21, "dead_on_return"),
        (attrs.dead_on_unwind && release >= 18, "dead_on_unwind"),
        (attrs.access != Default::default(), effects::attribute_of_access(attrs.access)),
    ];
    let mut words: Vec<String> = attrs.inert.iter().filter(|word| exists(word, release)).cloned().collect();
    words.extend(switches.into_iter().filter(|(on, _)| *on).map(|(_, word)| word.to_owned()));
    words.extend(captures(attrs.captures, release));
    words.extend(attrs.byval.as_ref().map(|ty| format!("byval({ty})")));
    words.extend(attrs.sret.as_ref().map(|ty| format!("sret({ty})")));
    if !attrs.initializes.is_empty() && release >= 19 {
        let ranges: Vec<_> =
            attrs.initializes.iter().map(|bytes| format!("({}, {})", bytes.start, bytes.end)).collect();
        words.push(format!("initializes({})", ranges.join(", ")));
    }
    words.extend((attrs.align > 0).then(|| format!("align {}", attrs.align)));
    for (bytes, suffix) in [(attrs.dereferenceable, ""), (attrs.dereferenceable_or_null, "_or_null")] {
        words.extend((bytes > 0).then(|| format!("dereferenceable{suffix}({bytes})")));
    }
    if let [(low, high)] = &attrs.ranges[..] {
        words.push(format!("range(i{} {}, {})", low.width(), low.signed_decimal(), high.signed_decimal()));
    }
    words.extend((attrs.nofpclass != 0).then(|| format!("nofpclass({})", class_names(attrs.nofpclass))));
    words.join(" ")
}

fn captured(parts: Captured) -> String {
    let address = match parts.address {
        CapturedAddress::No => None,
        CapturedAddress::WhetherNull => Some("address_is_null"),
        CapturedAddress::Whole => Some("address"),
    };
    let provenance = match parts.provenance {
        CapturedProvenance::No => None,
        CapturedProvenance::ToRead => Some("read_provenance"),
        CapturedProvenance::Whole => Some("provenance"),
    };
    let nothing = (parts == Captured::NOTHING).then_some("none");
    [address, provenance, nothing].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn captures(Captures { by_return, otherwise }: Captures, release: u32) -> Option<String> {
    if release < 21 {
        ([by_return, otherwise] == [Captured::NOTHING; 2]).then(|| "nocapture".into())
    } else if by_return == otherwise {
        (otherwise != Captured::default()).then(|| format!("captures({})", captured(otherwise)))
    } else {
        Some(format!("captures({}, ret: {})", captured(otherwise), captured(by_return)))
    }
}

/// Whether `release` reads an attribute that is kept as text.
pub(super) fn exists(attribute: &str, release: u32) -> bool {
    let firsts =
        [("allocptr", 15), ("allocalign", 15), ("allockind", 15), ("writable", 18), ("nocreateundeforpoison", 22)];
    firsts.iter().all(|(name, first)| release >= *first || !attribute.starts_with(name))
}

pub(super) fn of_function(function: &Function, release: u32) -> String {
    let mode = function.mode;
    let mut words = effects::words(function.effects, release);
    let inert: Vec<String> = function.compiler_attrs.iter().filter(|word| !words.contains(word)).cloned().collect();
    words.extend(inert);
    words.extend(function.is_strict.then(|| "strictfp".into()));
    let has = |format| function.operands().any(|operand| function.type_of(operand).format() == Some(format));
    let others = [Format::Double, Format::Half, Format::BFloat].into_iter().find(|format| has(*format));
    let (general, single) = (mode.denormals(others.unwrap_or(Format::Double)), mode.denormals(Format::Single));
    let settings = [
        (general != DenormalMode::KEPT, "denormal-fp-math", denormal_mode(general)),
        (single != general, "denormal-fp-math-f32", denormal_mode(single)),
        (mode.ieee == header::is_shader(&function.convention), "amdgpu-ieee", mode.ieee.to_string()),
        (!mode.dx10_clamp, "amdgpu-dx10-clamp", "false".into()),
        (mode.default_nan, "laneproof-default-nan", "true".into()),
    ];
    words.extend(settings.into_iter().filter(|row| row.0).map(|(_, key, value)| format!("\"{key}\"=\"{value}\"")));
    words.join(" ")
}
