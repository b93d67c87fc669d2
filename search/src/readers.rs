//! Checks of the three readers: no text makes one panic, and what one reads prints as text that reads back the same.

use crate::Finding;
use laneproof_generator::{Inputs, Profile, Random, Settings, Values, generate, vary};
use laneproof_interp::{Options, Oracle, Outcome};
use laneproof_ir::{Error, Function, Module, Target, Triple, ll, rule};
use laneproof_mir as mir;

/// Reads a text, and prints each part that it could read and can print as a text of its own.
type Reprint = fn(&str) -> Result<Vec<Result<String, Error>>, Error>;

pub fn check_ll(bytes: &[u8]) -> Result<(), Finding> {
    round_trip(bytes, "ll", str::eq, |text| {
        Ok(functions(ll::read(text)?).map(|it| Ok(ll::print(&[&it?], ll::NEWEST_RELEASE))).collect())
    })
}

/// Takes the bytes as the generator's choices. What it makes of them, in any profile, must read back as printed.
pub fn check_generated(bytes: &[u8]) -> Result<(), Finding> {
    let mut random = Random::from_bytes(bytes);
    let profiles = *random.pick(&[Profile::FURTHER, Profile::ALL]);
    let mut settings = Settings::new(*random.pick(profiles));
    settings.target = random.one_in(2).then(|| random.pick(Target::ALL));
    let function = generate(&settings, &mut random);
    [vary(&function, &settings, &mut random), function].iter().try_for_each(|function| {
        let text = ll::print(&[function], ll::NEWEST_RELEASE);
        match ll::read(&text).and_then(|mut module| module.definitions.remove(0).function) {
            Ok(_) => check_ll(text.as_bytes()),
            Err(error) => Err(Finding { problem: format!("this does not read: {error}"), text, extension: "ll" }),
        }
    })
}

/// The printer needs a target: the first of these that has the function's registers and operations.
pub fn check_mir(bytes: &[u8]) -> Result<(), Finding> {
    fn print(function: Result<Function, Error>) -> Result<String, Error> {
        let function = function?;
        let on = |name| mir::print(&[&function], Target::parse(name).expect("this is a target"), ll::NEWEST_RELEASE);
        on("amdgcn").or_else(|_| on("aarch64"))
    }
    read_as_translated(&String::from_utf8_lossy(bytes));
    round_trip(bytes, "mir", same_mir, |text| Ok(functions(mir::read(text)?).map(print).collect()))
}

/// Reads generic MIR as a campaign does, by the calling convention of the IR that it embeds. That cannot be printed.
fn read_as_translated(text: &str) {
    let embedded = text.strip_prefix("--- |").and_then(|rest| rest.split_once("\n..."));
    let Some(ir) = embedded.and_then(|(ir, _)| ll::read(ir).ok()) else { return };
    if let Some(target) = ir.triple.as_deref().and_then(|triple| Target::parse(Triple(triple).arch()).ok()) {
        _ = mir::read_translated(text, &ir, target);
    }
}

/// The reader simplifies the copies to and from registers that overlap, so two texts may differ and mean the same.
fn same_mir(one: &str, other: &str) -> bool {
    let refines = |before: &str, after: &str| -> Result<bool, Error> {
        let [before, after] = [before, after].map(|text| mir::read(text)?.definitions.remove(0).function);
        let (mut before, mut after) = (before?, after?);
        mir::share_parameters(&mut before, &mut after)?;
        let inputs = Inputs::new(&[&before, &after], Values::Plain).batch(16, &mut Random::from_seed(0));
        let outcomes = Oracle::new(&before, &after, &Options::default())?.check(&inputs);
        // Where every input has undefined behaviour, the check in the other direction shows that both texts do.
        let is_decided = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Holds))
            || outcomes.iter().all(|outcome| matches!(outcome, Outcome::Vacuous));
        Ok(is_decided && !outcomes.iter().any(|outcome| matches!(outcome, Outcome::Fails(_))))
    };
    let holds = |before, after| refines(before, after).unwrap_or(false);
    one == other || holds(one, other) && holds(other, one)
}

pub fn check_opt(bytes: &[u8]) -> Result<(), Finding> {
    round_trip(bytes, "opt", str::eq, |text| {
        Ok(rule::read(text)?.into_iter().map(|it| Ok(it.rule?.to_string())).collect())
    })
}

fn functions(module: Module) -> impl Iterator<Item = Result<Function, Error>> {
    module.definitions.into_iter().map(|definition| definition.function)
}

fn round_trip(
    bytes: &[u8],
    extension: &'static str,
    same: fn(&str, &str) -> bool,
    reprint: Reprint,
) -> Result<(), Finding> {
    let text = String::from_utf8_lossy(bytes);
    let problem = reprint(&text).unwrap_or_default().into_iter().flatten().find_map(|printed| {
        let what = match reprint(&printed).as_deref() {
            Ok([Ok(again)]) if same(again, &printed) => return None,
            Ok([Ok(again)]) => format!("which reads back as\n{again}"),
            Ok([Err(error)]) | Err(error) => format!("which does not read back: {error}"),
            Ok(parts) => format!("which reads back as {} definitions", parts.len()),
        };
        Some(format!("this prints as\n{printed}\n{what}"))
    });
    problem.map_or(Ok(()), |problem| Err(Finding { problem, text: text.into_owned(), extension }))
}

#[test]
fn mir_of_another_meaning_is_not_the_same() {
    let text = |opcode: &str, operands: &str| {
        let copies = "    %0:_(s32) = COPY $w0\n    %1:_(s32) = COPY $w1\n";
        format!("---\nname: f\nbody: |\n  bb.0:\n{copies}    %2:_(s32) = {opcode} {operands}\n    $w0 = COPY %2\n...\n")
    };
    assert!(same_mir(&text("G_ADD", "%0, %1"), &text("G_ADD", "%1, %0")));
    assert!(!same_mir(&text("G_SUB", "%0, %1"), &text("G_SUB", "%1, %0")));
}

#[test]
fn mir_that_cannot_be_compared_is_not_the_same() {
    let text = |opcode| {
        format!("name: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $w0\n    %1:_(s32) = {opcode} %0\n    $w0 = COPY %1\n")
    };
    assert!(!same_mir(&text("G_FSIN"), &text("G_FCOS")));
}

#[test]
fn generated_functions_read_back() {
    (0..300_u16).for_each(|number| check_generated(&number.to_le_bytes()).unwrap());
}
