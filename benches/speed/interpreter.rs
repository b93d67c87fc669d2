//! Time per lane operation: our batches, LLVM's interpreter, and the same kernel as compiled scalar code.

use crate::measure::measure;
use laneproof_generator::Random;
use laneproof_interp::Options;
use laneproof_interp::engine::Kernel;
use laneproof_ir::{Target, ll};
use std::hint::black_box;
use std::process::Command;
use std::time::Instant;

const ROWS: usize = 128;

/// The lane type and the instructions, with `T` for a vector of eight.
const KERNELS: [(&str, &str, &str); 3] = [
    (
        "shuffle",
        "i32",
        "%s = shufflevector T %a, T %b, <8 x i32> <i32 0, i32 8, i32 1, i32 9, i32 2, i32 10, i32 3, i32 11>
         %t = add T %s, %a
         %u = shufflevector T %t, T %b, <8 x i32> <i32 7, i32 6, i32 5, i32 4, i32 15, i32 14, i32 1, i32 0>
         %r = xor T %u, %t",
    ),
    (
        "select",
        "i32",
        "%c = icmp slt T %a, %b
         %s = select <8 x i1> %c, T %a, T %b
         %d = icmp ugt T %s, splat (i32 1000)
         %r = select <8 x i1> %d, T %b, T splat (i32 7)",
    ),
    (
        "float",
        "float",
        "%s = fmul T %a, %b
         %t = fadd T %s, %a
         %u = fmul T %t, %b
         %r = fsub T %u, %a",
    ),
];

fn ours(kernel: &str, is_float: bool) -> f64 {
    let mut options = Options::default();
    options.target = Target::parse("x86_64").ok();
    let function = ll::read(kernel).unwrap().definitions.remove(0).function.unwrap();
    let (mut kernel, mut random) = (Kernel::new(&function, &options, ROWS).unwrap(), Random::from_seed(0));
    for argument in kernel.arguments.clone() {
        let value = || if is_float { 0x3f00_0000 | random.word() >> 40 } else { random.word() >> 32 };
        kernel.batch.words_mut(argument).unwrap_or_default().fill_with(value);
    }
    let batches = || {
        let start = Instant::now();
        (0..200).for_each(|_| black_box(&mut kernel.batch).run(ROWS, &|_, _, _| 0));
        start.elapsed().as_secs_f64() / (200 * ROWS) as f64
    };
    std::iter::repeat_with(batches).take(100).fold(f64::MAX, f64::min)
}

/// The seconds for one row under `lli`, less its start-up.
fn lli(ty: &str, body: &str, interpreted: bool) -> f64 {
    let seconds = |count: u64| {
        let file = tempfile::NamedTempFile::with_suffix(".ll").unwrap();
        let text = format!(
            "@rows = global [{} x {ty}] zeroinitializer
             define i32 @main() {{
               br label %loop
             loop:
               %i = phi i64 [0, %0], [%next, %loop]
               %row = and i64 %i, {}
               %p = getelementptr [3 x {ty}], ptr @rows, i64 %row, i64 0
               %q = getelementptr {ty}, ptr %p, i64 1
               %out = getelementptr {ty}, ptr %p, i64 2
               %a = load {ty}, ptr %p
               %b = load {ty}, ptr %q
               {body}
               store {ty} %r, ptr %out
               %next = add i64 %i, 1
               %more = icmp ult i64 %next, {count}
               br i1 %more, label %loop, label %done
             done:
               ret i32 0
             }}",
            3 * ROWS,
            ROWS - 1
        );
        std::fs::write(&file, text).unwrap();
        if !interpreted {
            let scalar =
                measure(Command::new("opt-22").args(["-S", "-passes=scalarizer<load-store>"]).arg(file.path()));
            assert!(scalar.output.contains("@main"), "opt-22 did not scalarize the kernel");
            std::fs::write(&file, scalar.output).unwrap();
        }
        let flags: &[&str] = if interpreted { &["-jit-kind=mcjit", "-force-interpreter"] } else { &["-O2"] };
        measure(Command::new("lli-22").args(flags).arg(file.path())).seconds
    };
    let count = if interpreted { 200_000 } else { 100_000_000 };
    (seconds(count + 2) - seconds(2)) / count as f64
}

pub fn run() {
    println!(
        "| Kernel | Ours, ns | lli, ns | Scalar code, ns | lli / ours | Ours / scalar |\n|---|---|---|---|---|---|"
    );
    for (name, element, body) in KERNELS {
        let ty = format!("<8 x {element}>");
        let (body, per_lane) = (body.replace('T', &ty), 1e9 / (8 * body.lines().count()) as f64);
        let ours = per_lane
            * ours(&format!("define {ty} @f({ty} %a, {ty} %b) {{\n{body}\nret {ty} %r\n}}"), element == "float");
        let [interpreted, native] = [true, false].map(|interpreted| per_lane * lli(&ty, &body, interpreted));
        println!(
            "| {name} | {ours:.3} | {interpreted:.1} | {native:.3} | {:.0} | {:.1} |",
            interpreted / ours,
            ours / native
        );
    }
}
