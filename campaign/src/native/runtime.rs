//! The text of the runtime: the driver, and the routines that `llc` calls in place of an instruction.
//!
//! It is LLVM IR, so the `llc` under test builds it for any of its targets, and in that release's own convention for
//! passing `half`. The arithmetic is in `runtime/float.ll`. This file gives it the names of libm and compiler-rt.

use super::block;
use crate::backend::Machine;
use laneproof_ir::Format;

/// The suffix that compiler-rt gives to each format.
const SUFFIXES: [(Format, &str); 4] =
    [(Format::Half, "hf"), (Format::BFloat, "bf"), (Format::Single, "sf"), (Format::Double, "df")];

/// With the rule that `@to_whole` takes.
const TO_WHOLE: [(&str, u32); 7] =
    [("trunc", 0), ("floor", 1), ("ceil", 2), ("round", 3), ("roundeven", 4), ("rint", 4), ("nearbyint", 4)];
const TO_LONG: [(&str, u32); 4] = [("lround", 3), ("llround", 3), ("lrint", 4), ("llrint", 4)];

/// With whether it wants the greater, and whether a NaN wins.
const EXTREMES: [(&str, bool, bool); 6] = [
    ("fmin", false, false),
    ("fmax", true, false),
    ("fminimum_num", false, false),
    ("fmaximum_num", true, false),
    ("fminimum", false, true),
    ("fmaximum", true, true),
];

pub(super) fn text(machine: &'static Machine) -> String {
    let driver = include_str!("runtime/driver.ll").to_owned();
    let driver = block::LAYOUT
        .iter()
        .fold(driver, |text, (name, value)| text.replace(&format!("{{{name}}}"), &value.to_string()));
    let mut parts = vec![
        machine.start_up.into(),
        driver,
        include_str!("runtime/float.ll").into(),
        include_str!("runtime/integer.ll").into(),
    ];
    parts.extend(conversions());
    parts.extend(libm(Format::Single, "f"));
    parts.extend(libm(Format::Double, ""));
    parts.join("\n")
}

/// `bfloat` travels in the register that `half` does, and older releases cannot compile it.
fn passed_as(format: Format) -> &'static str {
    if format == Format::BFloat { "half" } else { format.name() }
}

fn shape(format: Format) -> String {
    format!("i64 {}, i64 {}", format.fraction_bits(), format.exponent_bits())
}

/// A routine whose first parameters `%x`, `%y` and `%z` arrive in `body` as the bits of doubles.
fn routine(result: &str, name: &str, floats: &[Format], others: &[&str], body: &str) -> String {
    let named = || floats.iter().zip(["x", "y", "z"]);
    let params = named().map(|(format, name)| format!("{} %{name}.float", passed_as(*format)));
    let params: Vec<String> = params.chain(others.iter().map(|other| (*other).into())).collect();
    let mut text = format!("define {result} @{name}({}) {{\n", params.join(", "));
    for (format, name) in named() {
        let (ty, width) = (passed_as(*format), format.width());
        text += &format!("%{name}.bits = bitcast {ty} %{name}.float to i{width}\n");
        text +=
            &format!("%{name}.word = {} i{width} %{name}.bits to i64\n", if width < 64 { "zext" } else { "bitcast" });
        text += &format!("%{name} = call i64 @widen(i64 %{name}.word, {})\n", shape(*format));
    }
    text + body + "\n}\n"
}

/// A routine that runs `steps`, and returns what `call` rounds to `result`. The call lacks its last two arguments.
fn rounding(result: Format, name: &str, floats: &[Format], others: &[&str], steps: &str, call: &str) -> String {
    let (ty, width) = (passed_as(result), result.width());
    let cut = if width < 64 { "trunc" } else { "bitcast" };
    let body = format!(
        "{steps}\n%word = call i64 {call}, {})\n%bits = {cut} i64 %word to i{width}\n\
         %result = bitcast i{width} %bits to {ty}\nret {ty} %result",
        shape(result)
    );
    routine(ty, name, floats, others, &body)
}

fn conversions() -> Vec<String> {
    let convert = |name: &str, from, to| rounding(to, name, &[from], &[], "", "@narrow(i64 %x");
    let mut routines = vec![
        convert("__gnu_h2f_ieee", Format::Half, Format::Single),
        convert("__gnu_f2h_ieee", Format::Single, Format::Half),
    ];
    for (format, suffix) in SUFFIXES {
        for (wider, wider_suffix) in SUFFIXES.into_iter().filter(|(wider, _)| wider.width() > format.width()) {
            routines.push(convert(&format!("__extend{suffix}{wider_suffix}2"), format, wider));
            routines.push(convert(&format!("__trunc{wider_suffix}{suffix}2"), wider, format));
        }
        for (fix, float, is_signed) in [("__fix", "__floatti", true), ("__fixuns", "__floatunti", false)] {
            let body = "%result = call i128 @to_integer(i64 %x)\nret i128 %result";
            routines.push(routine("i128", &format!("{fix}{suffix}ti"), &[format], &[], body));
            let call = format!("@from_integer(i128 %n, i1 {is_signed}");
            routines.push(rounding(format, &format!("{float}{suffix}"), &[], &["i128 %n"], "", &call));
        }
    }
    routines
}

fn libm(format: Format, suffix: &str) -> Vec<String> {
    let function = |name: &str, floats: usize, others: &[&str], steps: &str, call: &str| {
        rounding(format, &format!("{name}{suffix}"), &[format; 3][..floats], others, steps, call)
    };
    let exact = |name, floats, call: &str| {
        function(name, floats, &[], &format!("%exact = call i64 {call}"), "@narrow(i64 %exact")
    };
    let frexp = "%power = call i64 @binade(i64 %x)\n%short = trunc i64 %power to i32\n\
                 store i32 %short, i32* %out\n%by = sub i64 0, %power";
    let mut routines = vec![
        exact("fmod", 2, "@remainder(i64 %x, i64 %y)"),
        function("fma", 3, &[], "", "@fused(i64 %x, i64 %y, i64 %z"),
        function("ldexp", 1, &["i32 %n"], "%by = sext i32 %n to i64", "@scale(i64 %x, i64 %by"),
        function("frexp", 1, &["i32* %out"], frexp, "@scale(i64 %x, i64 %by"),
    ];
    routines.extend(TO_WHOLE.map(|(name, rule)| exact(name, 1, &format!("@to_whole(i64 %x, i64 {rule})"))));
    routines.extend(
        EXTREMES
            .map(|(name, greater, nan)| exact(name, 2, &format!("@extreme(i64 %x, i64 %y, i1 {greater}, i1 {nan})"))),
    );
    routines.extend(TO_LONG.map(|(name, rule)| {
        let body = format!(
            "%whole = call i64 @to_whole(i64 %x, i64 {rule})\n%wide = call i128 @to_integer(i64 %whole)\n\
             %result = trunc i128 %wide to i64\nret i64 %result"
        );
        routine("i64", &format!("{name}{suffix}"), &[format], &[], &body)
    }));
    routines
}
