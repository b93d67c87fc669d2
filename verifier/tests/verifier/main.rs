mod agreement;
mod loops;
mod mir;
mod rules;
mod size;

#[test]
fn agrees_with_exhaustive_interpretation() {
    let tallies = agreement::run(0..2400, 10);
    for tally in tallies.values() {
        assert!(tally.proved > 40 && tally.refuted > 40 && tally.slow > 20, "{tallies:#?}");
    }
    assert!(tallies.values().any(|tally| tally.with_branch > 10), "{tallies:#?}");
}
