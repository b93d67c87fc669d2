//! The test of the verifier against exhaustive interpretation, on as many pairs as the first argument says,
//! from the case that the second names.

#[path = "../tests/verifier/agreement.rs"]
mod agreement;

fn main() -> Result<(), std::num::ParseIntError> {
    let count = std::env::args().nth(1).map_or(Ok(10_000), |count| count.parse())?;
    let first = std::env::args().nth(2).map_or(Ok(0), |first| first.parse())?;
    println!("{:#?}", agreement::run(first..first + count, 100));
    Ok(())
}
