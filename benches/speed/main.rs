//! The benchmarks of docs/performance.md. Name some (`proofs`, `fresh`, `growth`, `shapes`, `interpreter`) to run
//! only those.

mod growth;
mod interpreter;
mod measure;
mod proofs;
mod shapes;

fn main() {
    let all: [(&str, fn()); 5] = [
        ("proofs", proofs::recorded),
        ("fresh", proofs::fresh),
        ("growth", growth::run),
        ("shapes", shapes::run),
        ("interpreter", interpreter::run),
    ];
    let chosen: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, run) in all.into_iter().filter(|(name, _)| chosen.is_empty() || chosen.iter().any(|word| word == name)) {
        println!("\n## {name}\n");
        run();
    }
}
