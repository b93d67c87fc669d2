//! Reads files of LLVM IR, and says of each function whether it is read or why not.

use laneproof_ir::{ll, text};

fn main() -> std::io::Result<()> {
    for path in std::env::args().skip(1) {
        match ll::read(&text::read(path.as_ref())?) {
            Err(error) => println!("{path}\t\t{:?}\t{error}", error.kind),
            Ok(module) => {
                for definition in module.definitions {
                    match definition.function {
                        Ok(_) => println!("{path}\t{}\tRead", definition.name),
                        Err(error) => println!("{path}\t{}\t{:?}\t{error}", definition.name, error.kind),
                    }
                }
            }
        }
    }
    Ok(())
}
