//! The routines of compiler-rt for a CPU without floating point, multiplication or division. The runtime itself has them.

use super::library::Writer;
use laneproof_ir::Format;

/// With the letters of compiler-rt and of ARM's run-time ABI.
const FORMATS: [(Format, &str, &str); 2] = [(Format::Single, "sf", "f"), (Format::Double, "df", "d")];
const OPERATIONS: [&str; 4] = ["add", "sub", "mul", "div"];
const SHIFTS: [(&str, &str, &str); 3] = [("ashl", "shl", "llsl"), ("lshr", "lshr", "llsr"), ("ashr", "ashr", "lasr")];

/// A routine that returns the `%r` of `body`.
fn routine(convention: &str, result: &str, name: &str, params: &str, body: &str) -> String {
    // 64-bit RISC-V extends the sign of every 32-bit result.
    let extension = if result == "i32" { "signext" } else { "" };
    format!("define weak {convention} {extension} {result} @{name}({params}) {{\n{body}\nret {result} %r\n}}\n")
}

pub(super) fn arithmetic() -> String {
    let mut text = String::new();
    for (format, letters, _) in FORMATS {
        let (ty, params) = (format.name(), format!("{0} %x, {0} %y", format.name()));
        for name in OPERATIONS {
            text += &routine("", ty, &format!("__{name}{letters}3"), &params, &format!("%r = f{name} {ty} %x, %y"));
        }
        // Each gives the sign of the difference, and for a NaN what makes its own test false.
        for (name, unordered) in [("eq", 1), ("ne", 1), ("lt", 1), ("le", 1), ("gt", -1), ("ge", -1)] {
            let body = format!(
                "%less = fcmp olt {ty} %x, %y\n%greater = fcmp ogt {ty} %x, %y\n%nan = fcmp uno {ty} %x, %y\n\
                 %above = zext i1 %greater to iWORD\n%sign = select i1 %less, iWORD -1, iWORD %above\n\
                 %r = select i1 %nan, iWORD {unordered}, iWORD %sign"
            );
            text += &routine("", "iWORD", &format!("__{name}{letters}2"), &params, &body);
        }
        let body = format!("%nan = fcmp uno {ty} %x, %y\n%r = zext i1 %nan to iWORD");
        text += &routine("", "iWORD", &format!("__unord{letters}2"), &params, &body);
        for (size, int, is_signed) in
            [("si", "i32"), ("di", "i64")].into_iter().flat_map(|(a, b)| [(a, b, true), (a, b, false)])
        {
            let [fix, float] = if is_signed { ["__fix", "__float"] } else { ["__fixuns", "__floatun"] };
            text += &to_integer(Writer::PLAIN, &format!("{fix}{letters}{size}"), format, int);
            text += &from_integer(Writer::PLAIN, &format!("{float}{size}{letters}"), format, int, is_signed);
        }
    }
    for (size, ty) in [("si", "i32"), ("di", "i64")] {
        let params = format!("{ty} %x, {ty} %y");
        text += &routine("", ty, &format!("__mul{size}3"), &params, &format!("%r = mul {ty} %x, %y"));
        for (sign, is_signed) in [("", true), ("u", false)] {
            for (name, part) in [("div", "quotient"), ("mod", "rest")] {
                let body = format!("{}\n%r = bitcast {ty} %{part} to {ty}", division(ty, is_signed));
                text += &routine("", ty, &format!("__{sign}{name}{size}3"), &params, &body);
            }
        }
    }
    text.extend(SHIFTS.map(|(name, op, _)| shift("", &format!("__{name}di3"), op)));
    text
}

fn to_integer(writer: Writer, name: &str, format: Format, int: &str) -> String {
    let body = format!("%wide = call i128 @to_integer(i64 %x)\n%r = trunc i128 %wide to {int}\nret {int} %r");
    writer.routine(&format!("signext {int}"), name, &[format], &[], &body)
}

fn from_integer(writer: Writer, name: &str, format: Format, int: &str, is_signed: bool) -> String {
    let steps = format!("%wide = {} {int} %n to i128", if is_signed { "sext" } else { "zext" });
    let call = format!("@from_integer(i128 %wide, i1 {is_signed}");
    writer.rounding(format, name, &[], &[&format!("{int} %n")], [&steps, &call])
}

/// Makes `%quotient` and `%rest` of `%x` and `%y`.
fn division(ty: &str, is_signed: bool) -> String {
    let (extend, kind) = if is_signed { ("sext", "signed") } else { ("zext", "unsigned") };
    format!(
        "%a = {extend} {ty} %x to i128\n%b = {extend} {ty} %y to i128\n\
         %wide = call i128 @{kind}_quotient(i128 %a, i128 %b)\n%quotient = trunc i128 %wide to {ty}\n\
         %taken = mul {ty} %quotient, %y\n%rest = sub {ty} %x, %taken"
    )
}

fn shift(convention: &str, name: &str, op: &str) -> String {
    routine(convention, "i64", name, "i64 %x, i32 %n", &format!("%by = zext i32 %n to i64\n%r = {op} i64 %x, %by"))
}

/// These take floats in integer registers, whatever other functions do.
pub(super) fn aeabi() -> String {
    const CONVENTION: &str = "arm_aapcscc";
    let (writer, mut text) = (Writer { convention: CONVENTION, narrow: "i16" }, String::new());
    let routine = |result: &str, name: &str, params: &str, body: &str| {
        routine(CONVENTION, result, &format!("__aeabi_{name}"), params, body)
    };
    for (format, _, letter) in FORMATS {
        let (ty, params) = (format.name(), format!("{0} %x, {0} %y", format.name()));
        for name in OPERATIONS {
            text += &routine(ty, &format!("{letter}{name}"), &params, &format!("%r = f{name} {ty} %x, %y"));
        }
        for (name, predicate) in
            [("eq", "oeq"), ("lt", "olt"), ("le", "ole"), ("gt", "ogt"), ("ge", "oge"), ("un", "uno")]
        {
            let body = format!("%holds = fcmp {predicate} {ty} %x, %y\n%r = zext i1 %holds to i32");
            text += &routine("i32", &format!("{letter}cmp{name}"), &params, &body);
        }
        for (size, int) in [("i", "i32"), ("ui", "i32"), ("l", "i64"), ("ul", "i64")] {
            text += &to_integer(writer, &format!("__aeabi_{letter}2{size}z"), format, int);
            text += &from_integer(writer, &format!("__aeabi_{size}2{letter}"), format, int, !size.starts_with('u'));
        }
    }
    let formats = [(Format::Half, 'h'), (Format::Single, 'f'), (Format::Double, 'd')];
    for ((from, a), (to, b)) in
        formats.into_iter().flat_map(|from| formats.map(|to| (from, to))).filter(|(a, b)| a != b)
    {
        text += &writer.conversion(&format!("__aeabi_{a}2{b}"), from, to);
    }
    for (name, ty) in [
        ("idiv", "i32"),
        ("uidiv", "i32"),
        ("idivmod", "i32"),
        ("uidivmod", "i32"),
        ("ldivmod", "i64"),
        ("uldivmod", "i64"),
    ] {
        let pair = format!("{{{ty}, {ty}}}");
        let both = format!(
            "%first = insertvalue {pair} undef, {ty} %quotient, 0\n%r = insertvalue {pair} %first, {ty} %rest, 1"
        );
        text += &routine(
            &pair,
            name,
            &format!("{ty} %x, {ty} %y"),
            &format!("{}\n{both}", division(ty, !name.starts_with('u'))),
        );
    }
    text += &routine("i64", "lmul", "i64 %x, i64 %y", "%r = mul i64 %x, %y");
    text.extend(SHIFTS.map(|(_, op, name)| shift(CONVENTION, &format!("__aeabi_{name}"), op)));
    for alignment in ["", "4", "8"] {
        let copy = ("i8* %to, i8* %from, i32 %bytes", "@move_bytes(i8* %to, i8* %from, i32 %bytes)");
        let set = ("i8* %to, i32 %bytes, i32 %value", "@fill_bytes(i8* %to, i32 %value, i32 %bytes)");
        let clear = ("i8* %to, i32 %bytes", "@fill_bytes(i8* %to, i32 0, i32 %bytes)");
        for (name, (params, call)) in [("cpy", copy), ("move", copy), ("set", set), ("clr", clear)] {
            text += &routine("i8*", &format!("mem{name}{alignment}"), params, &format!("%r = call i8* {call}"));
        }
    }
    // The tables for unwinding name these.
    text.extend((0..2).map(|number| routine("i32", &format!("unwind_cpp_pr{number}"), "", "%r = add i32 0, 0")));
    text
}
