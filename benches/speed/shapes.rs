//! Pairs that were once out of reach, each at two sizes. Arguments may be undef, unless they say `noundef`.

use crate::measure::verify;

/// The parameters and the bodies of a pair that returns `%r`, at a size. `; ` ends a line.
type Shape = fn(usize) -> (&'static str, [String; 2]);

/// `link` again and again, from `%in` to `%out`, with its number for `#`.
fn chain(ty: &str, length: usize, link: &str) -> String {
    let step =
        |at: usize| link.replace("%in", "%s#").replace("%out", &format!("%s{}", at + 1)).replace('#', &at.to_string());
    let links: Vec<String> = (0..length).map(step).collect();
    format!("%s0 = bitcast {ty} %x to {ty}; {}; %r = bitcast {ty} %s{length} to i32", links.join("; "))
}

fn selects(length: usize) -> (&'static str, [String; 2]) {
    let before = "%c# = icmp slt i32 %in, %y; %m# = select i1 %c#, i32 %in, i32 %y; \
                  %d# = icmp ugt i32 %m#, %z; %out = select i1 %d#, i32 %m#, i32 %z";
    let after = "%m# = call i32 @llvm.smin(i32 %in, i32 %y); %out = call i32 @llvm.umax(i32 %m#, i32 %z)";
    ("i32 %x, i32 %y, i32 %z", [before, after].map(|link| chain("i32", length / 2, link)))
}

fn accesses(length: usize) -> (&'static str, [String; 2]) {
    let side = |sum: &str| {
        let link = format!(
            "%p# = getelementptr i32, ptr %p, i64 #; %v# = load i32, ptr %p#; %out = add i32 {sum}; store i32 %out, ptr %p#"
        );
        chain("i32", length, &link)
    };
    ("i32 %x, ptr %p", ["%in, %v#", "%v#, %in"].map(side))
}

fn floats(length: usize) -> (&'static str, [String; 2]) {
    let links = [
        "%m# = fmul float %in, %y; %out = fsub float %m#, %y",
        "%m# = fmul float %y, %in; %n# = fneg float %y; %out = fadd float %m#, %n#",
    ];
    ("float %x, float %y", links.map(|link| chain("float", length / 2, link)))
}

fn blocks(length: usize) -> (&'static str, [String; 2]) {
    let side = |sum: &str| {
        let link = format!(
            "%c# = icmp ult i32 %in, #; br i1 %c#, label %yes#, label %no#; yes#:; %a# = add i32 {sum}; br label %both#; \
             no#:; %b# = xor i32 %in, #; br label %both#; both#:; %out = phi i32 [%a#, %yes#], [%b#, %no#]"
        );
        chain("i32", length / 3, &link)
    };
    ("i32 noundef %x, i32 noundef %y", ["%in, %y", "%y, %in"].map(side))
}

fn iterations(count: usize) -> (&'static str, [String; 2]) {
    let side = |(ty, step): (&str, usize)| {
        format!(
            "br label %loop; loop:; %i = phi i64 [0, %0], [%next, %loop]; %from = getelementptr i32, ptr %q, i64 %i; \
             %v = load {ty}, ptr %from, align 4; %w = mul {ty} %v, %v; %to = getelementptr i32, ptr %p, i64 %i; \
             store {ty} %w, ptr %to, align 4; %next = add i64 %i, {step}; %more = icmp ult i64 %next, {count}; \
             br i1 %more, label %loop, label %done; done:; %r = add i32 0, 0"
        )
    };
    ("ptr noalias %p, ptr noalias %q", [("i32", 1), ("<4 x i32>", 4)].map(side))
}

fn tenth(bits: usize) -> (&'static str, [String; 2]) {
    let (factor, wide) = ((1u128 << (bits + 3)) / 10 + 1, 2 * bits);
    let after = format!(
        "%w = zext i{bits} %x to i{wide}; %m = mul i{wide} %w, {factor}; %h = lshr i{wide} %m, {}; %q = trunc i{wide} %h to i{bits}",
        bits + 3
    );
    let low = |body: String| format!("{body}; %e = zext i{bits} %q to i128; %r = trunc i128 %e to i32");
    (if bits == 32 { "i32 %x" } else { "i64 %x" }, [format!("%q = udiv i{bits} %x, 10"), after].map(low))
}

fn products(length: usize) -> (&'static str, [String; 2]) {
    let before = "%a# = mul i32 %in, %y; %b# = mul i32 %a#, %z; %c# = add i32 %b#, %y; %out = add i32 %c#, %z";
    let after = "%a# = mul i32 %z, %y; %b# = mul i32 %a#, %in; %c# = add i32 %z, %y; %out = add i32 %c#, %b#";
    ("i32 %x, i32 %y, i32 %z", [before, after].map(|link| chain("i32", length / 4, link)))
}

pub fn run() {
    let shapes: [(&str, Shape, [usize; 2]); 7] = [
        ("Chained selects against `smin` and `umax`", selects, [100, 1000]),
        ("Chained loads, adds and stores", accesses, [200, 2000]),
        ("Scalar float instructions, commuted and negated", floats, [1000, 10_000]),
        ("Blocks", blocks, [300, 3000]),
        ("Iterations of a vectorized loop, unrolled", iterations, [256, 2560]),
        ("Bits of a division by 10, against multiply and shift", tenth, [32, 64]),
        ("Sums and products, reassociated", products, [8, 80]),
    ];
    println!("| Pair | Sizes | CPU s | Peak MB |\n|---|---|---|---|");
    for (name, shape, sizes) in shapes {
        let [small, large] = sizes.map(|size| {
            let (file, (params, bodies)) = (tempfile::NamedTempFile::with_suffix(".ll").unwrap(), shape(size));
            let side = |(name, body): (&str, String)| {
                format!("define i32 @{name}({params}) {{\n{}\nret i32 %r\n}}\n", body.replace("; ", "\n"))
            };
            std::fs::write(&file, ["src", "tgt"].into_iter().zip(bodies).map(side).collect::<String>()).unwrap();
            let run = verify(file.path(), &["--timeout=20"]);
            (
                format!("{:.2}{}", run.seconds, if run.count("proved") == 1 { "" } else { " (not proved)" }),
                run.megabytes,
            )
        });
        println!("| {name} | {}, {} | {}, {} | {}, {} |", sizes[0], sizes[1], small.0, large.0, small.1, large.1);
    }
}
