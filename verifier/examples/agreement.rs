//! The test of the verifier against exhaustive interpretation, on as many pairs as the argument says.

#[path = "../tests/verifier/agreement.rs"]
mod agreement;

fn main() -> Result<(), std::num::ParseIntError> {
    let count = std::env::args().nth(1).map_or(Ok(10_000), |count| count.parse())?;
    println!("{:#?}", agreement::run(0..count, 100));
    Ok(())
}
