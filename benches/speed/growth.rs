//! Lane-wise rewrites of growing size. The after side commutes every operation, and arguments may be undef.

use crate::measure::verify;

const INTEGER: [&str; 3] = ["add", "xor", "mul"];
const FLOAT: [&str; 2] = ["fadd", "fmul"];

fn pair(name: usize, ty: &str, operations: &[&str], length: usize) -> String {
    let side = |side: &str| {
        let line = |(index, operation): (usize, &&str)| {
            let mut operands = [format!("%v{index}"), ["%y", "%z"][index % 2].to_owned()];
            operands.rotate_left(usize::from(side == "tgt"));
            format!("  %v{} = {operation} {ty} {}\n", index + 1, operands.join(", "))
        };
        let body: String = (0..length).zip(operations.iter().cycle()).map(line).collect();
        format!("define {ty} @{side}_{name}({ty} %v0, {ty} %y, {ty} %z) {{\n{body}  ret {ty} %v{length}\n}}\n")
    };
    side("src") + &side("tgt")
}

pub fn run() {
    println!(
        "| Lanes | Instructions | Pairs | i32 CPU s | i32 MB | float CPU s | float MB |\n|---|---|---|---|---|---|---|"
    );
    let sizes = [4, 64, 1024].map(|lanes| (lanes, 10, 1)).into_iter();
    let sizes = sizes
        .chain([100, 1000, 10_000].map(|length| (4, length, 1)))
        .chain([100, 1000, 10_000].map(|pairs| (4, 10, pairs)));
    for (lanes, length, pairs) in sizes {
        let cells = [("i32", &INTEGER[..]), ("float", &FLOAT[..])].map(|(element, operations)| {
            let (file, ty) = (tempfile::NamedTempFile::with_suffix(".ll").unwrap(), format!("<{lanes} x {element}>"));
            std::fs::write(&file, (0..pairs).map(|name| pair(name, &ty, operations, length)).collect::<String>())
                .unwrap();
            let run = verify(file.path(), &["--timeout=60"]);
            format!(
                "{:.2}{} | {}",
                run.seconds,
                if run.count("proved") == pairs { "" } else { " (not proved)" },
                run.megabytes
            )
        });
        println!("| {lanes} | {length} | {pairs} | {} |", cells.join(" | "));
    }
}
