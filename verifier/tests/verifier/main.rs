mod agreement;
mod calls;
mod loops;
mod mir;
mod primitives;
mod rules;
mod size;

#[test]
fn agrees_with_exhaustive_interpretation() {
    let tally = agreement::run(0..1500, 10);
    assert!(tally.proved > 200 && tally.refuted > 200 && tally.slow > 100 && tally.with_branch > 10, "{tally:?}");
}
