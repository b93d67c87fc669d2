//! Gives the arithmetic of `float.ll` the names of libm and compiler-rt.

use crate::backend::{Halves, Runtime};
use crate::native::elementary::{StandIn, elementary};
use laneproof_ir::Format;

/// The suffix that compiler-rt gives to each format.
const SUFFIXES: [(Format, &str); 4] =
    [(Format::Half, "hf"), (Format::BFloat, "bf"), (Format::Single, "sf"), (Format::Double, "df")];

/// With the rule that `@to_whole` takes.
const TO_WHOLE: [(&str, u32); 7] =
    [("trunc", 0), ("floor", 1), ("ceil", 2), ("round", 3), ("roundeven", 4), ("rint", 4), ("nearbyint", 4)];
const TO_LONG: [(&str, u32); 2] = [("lround", 3), ("lrint", 4)];

/// With whether it wants the greater, and whether a NaN wins.
const EXTREMES: [(&str, bool, bool); 6] = [
    ("fmin", false, false),
    ("fmax", true, false),
    ("fminimum_num", false, false),
    ("fmaximum_num", true, false),
    ("fminimum", false, true),
    ("fmaximum", true, true),
];

/// Writes routines of one calling convention.
#[derive(Clone, Copy)]
pub(super) struct Writer {
    pub convention: &'static str,
    /// The type that a `half` or a `bfloat` travels as. Older releases cannot compile `bfloat`.
    pub narrow: &'static str,
}

impl Writer {
    pub const PLAIN: Writer = Writer { convention: "", narrow: "half" };

    fn for_halves(runtime: &Runtime) -> Writer {
        match runtime.halves {
            Halves::AsArguments => Writer { convention: runtime.convention, ..Writer::PLAIN },
            Halves::AsIntegers(convention) => Writer { convention, narrow: "i16" },
        }
    }

    fn passed_as(self, format: Format) -> &'static str {
        if format.width() == 16 { self.narrow } else { format.name() }
    }

    /// A routine whose first parameters `%x`, `%y` and `%z` arrive in `body` as the bits of doubles.
    pub fn routine(self, result: &str, name: &str, floats: &[Format], others: &[&str], body: &str) -> String {
        let named = || floats.iter().zip(["x", "y", "z"]);
        let params = named().map(|(format, name)| format!("{} %{name}.float", self.passed_as(*format)));
        let params: Vec<String> = params.chain(others.iter().map(|other| (*other).into())).collect();
        let mut text = format!("define weak {} {result} @{name}({}) {{\n", self.convention, params.join(", "));
        for (format, name) in named() {
            let (ty, width) = (self.passed_as(*format), format.width());
            let widen = if width < 64 { "zext" } else { "bitcast" };
            text += &format!("%{name}.bits = bitcast {ty} %{name}.float to i{width}\n");
            text += &format!("%{name}.word = {widen} i{width} %{name}.bits to i64\n");
            text += &format!("%{name} = call i64 @widen(i64 %{name}.word, {})\n", shape(*format));
        }
        text + body + "\n}\n"
    }

    /// A routine that runs `steps`, and returns what `call` rounds to `result`. The call lacks its last two arguments.
    pub fn rounding(self, result: Format, name: &str, floats: &[Format], others: &[&str], code: [&str; 2]) -> String {
        let (ty, width, [steps, call]) = (self.passed_as(result), result.width(), code);
        let cut = if width < 64 { "trunc" } else { "bitcast" };
        let body = format!(
            "{steps}\n%word = call i64 {call}, {})\n%bits = {cut} i64 %word to i{width}\n\
             %result = bitcast i{width} %bits to {ty}\nret {ty} %result",
            shape(result)
        );
        let extension = if ty == "i16" { "zeroext " } else { "" };
        self.routine(&format!("{extension}{ty}"), name, floats, others, &body)
    }

    pub fn conversion(self, name: &str, from: Format, to: Format) -> String {
        self.rounding(to, name, &[from], &[], ["", "@narrow(i64 %x"])
    }
}

fn shape(format: Format) -> String {
    format!("i64 {}, i64 {}", format.fraction_bits(), format.exponent_bits())
}

/// The formats whose routines are known to take them as the runtime does.
fn formats(runtime: &Runtime) -> impl Iterator<Item = (Format, &'static str)> {
    SUFFIXES.into_iter().filter(|(format, _)| *format != Format::BFloat || runtime.halves == Halves::AsArguments)
}

pub(super) fn text(runtime: &Runtime) -> String {
    let (halves, plain) = (Writer::for_halves(runtime), Writer { convention: runtime.convention, ..Writer::PLAIN });
    let mut text = halves.conversion("__gnu_h2f_ieee", Format::Half, Format::Single)
        + &halves.conversion("__gnu_f2h_ieee", Format::Single, Format::Half);
    for (format, suffix) in formats(runtime) {
        let writer = if format.width() == 16 { halves } else { plain };
        for (wider, wider_suffix) in formats(runtime).filter(|(wider, _)| wider.width() > format.width()) {
            text += &writer.conversion(&format!("__extend{suffix}{wider_suffix}2"), format, wider);
            text += &writer.conversion(&format!("__trunc{wider_suffix}{suffix}2"), wider, format);
        }
    }
    for (format, suffix) in [(Format::Single, "f"), (Format::Double, "")] {
        text.extend(libm(plain, format, suffix));
        text.extend(in_hardware(plain, format, suffix));
    }
    text
}

/// Between floats and `i128`.
pub(super) fn wide_conversions(runtime: &Runtime) -> String {
    let mut text = String::new();
    for (format, suffix) in formats(runtime).filter(|(it, _)| it.width() > 16 || runtime.halves == Halves::AsArguments)
    {
        for (fix, float, is_signed) in [("__fix", "__floatti", true), ("__fixuns", "__floatunti", false)] {
            let body = "%result = call i128 @to_integer(i64 %x)\nret i128 %result";
            text += &Writer::PLAIN.routine("i128", &format!("{fix}{suffix}ti"), &[format], &[], body);
            let call = format!("@from_integer(i128 %n, i1 {is_signed}");
            text += &Writer::PLAIN.rounding(format, &format!("{float}{suffix}"), &[], &["i128 %n"], ["", &call]);
        }
    }
    text
}

fn libm(writer: Writer, format: Format, suffix: &str) -> Vec<String> {
    let function = |name: &str, floats: usize, others: &[&str], steps: &str, call: &str| {
        writer.rounding(format, &format!("{name}{suffix}"), &[format; 3][..floats], others, [steps, call])
    };
    let exact = |name, floats, call: &str| {
        function(name, floats, &[], &format!("%exact = call i64 {call}"), "@narrow(i64 %exact")
    };
    let frexp = "%power = call i64 @binade(i64 %x)\n%short = trunc i64 %power to i32\n\
                 store i32 %short, i32* %out\n%by = sub i64 0, %power";
    let scale = |name: &str| {
        writer.rounding(format, name, &[format], &["i32 %n"], ["%by = sext i32 %n to i64", "@scale(i64 %x, i64 %by"])
    };
    let mut routines = vec![
        exact("fmod", 2, "@remainder(i64 %x, i64 %y)"),
        function("fma", 3, &[], "", "@fused(i64 %x, i64 %y, i64 %z"),
        scale(&format!("ldexp{suffix}")),
        // The stand-in for `powi`.
        scale(if format == Format::Single { "__powisf2" } else { "__powidf2" }),
        function("frexp", 1, &["i32* %out"], frexp, "@scale(i64 %x, i64 %by"),
    ];
    routines.extend(TO_WHOLE.map(|(name, rule)| exact(name, 1, &format!("@to_whole(i64 %x, i64 {rule})"))));
    routines.extend(
        EXTREMES
            .map(|(name, greater, nan)| exact(name, 2, &format!("@extreme(i64 %x, i64 %y, i1 {greater}, i1 {nan})"))),
    );
    for ((name, rule), (prefix, long)) in TO_LONG.into_iter().flat_map(|it| [(it, ("", "iWORD")), (it, ("l", "i64"))]) {
        let body = format!(
            "%whole = call i64 @to_whole(i64 %x, i64 {rule})\n%wide = call i128 @to_integer(i64 %whole)\n\
             %result = trunc i128 %wide to {long}\nret {long} %result"
        );
        routines.push(writer.routine(long, &format!("{prefix}{name}{suffix}"), &[format], &[], &body));
    }
    routines
}

/// What is one instruction on every machine, and the [stand-ins](StandIn).
fn in_hardware(writer: Writer, format: Format, suffix: &str) -> Vec<String> {
    let (ty, convention) = (format.name(), writer.convention);
    let function = |name: &str, is_binary: bool, expression: String| {
        let second = if is_binary { format!(", {ty} %y") } else { String::new() };
        format!(
            "define weak {convention} {ty} @{name}{suffix}({ty} %x{second}) {{\n%r = {expression}\nret {ty} %r\n}}\n"
        )
    };
    let mut routines = Vec::new();
    for (name, params) in
        [("sqrt", format!("{ty} %x")), ("fabs", format!("{ty} %x")), ("copysign", format!("{ty} %x, {ty} %y"))]
    {
        let intrinsic = format!("{ty} @llvm.{name}.f{}({params})", format.width());
        routines.push(
            format!("declare {intrinsic}\n") + &function(name, params.contains(','), format!("call {intrinsic}")),
        );
    }
    for (name, stand_in) in elementary() {
        routines.extend(match stand_in {
            StandIn::Times(factor) => Some(function(name, false, format!("fmul {ty} %x, {factor:?}"))),
            StandIn::Binary(op) => Some(function(name, true, format!("{} {ty} %x, %y", op.name()))),
            StandIn::Scale => None,
        });
    }
    let part = |name: &str| {
        format!("%{name} = call {convention} {ty} @{name}{suffix}({ty} %x)\nstore {ty} %{name}, {ty}* %to.{name}\n")
    };
    let header = format!("define weak {convention} void @sincos{suffix}({ty} %x, {ty}* %to.sin, {ty}* %to.cos)");
    routines.push(format!("{header} {{\n{}{}ret void\n}}\n", part("sin"), part("cos")));
    routines
}
