//! Pairs that are out of reach without a shortcut, each beside a twin that the shortcut must not prove.

use laneproof_interp::{Contested, Options};
use laneproof_ir::ll;
use laneproof_verifier::{Budget, Verdict, verify};
use std::time::Duration;

/// Each body defines `%r`.
fn is_proved(ty: &str, params: &str, bodies: [&str; 2]) -> bool {
    let [before, after] = bodies.map(|body| {
        let text = format!("define T @f({params}) {{\n{}\nret T %r\n}}", body.replace("; ", "\n")).replace('T', ty);
        ll::read(&text).unwrap().definitions.remove(0).function.unwrap()
    });
    match verify(&before, &after, &Options::default(), &Budget::new(Duration::from_secs(60))).verdict {
        Verdict::Proved => true,
        Verdict::Refuted(_) => false,
        other => panic!("{other:?}"),
    }
}

/// `link` a hundred times, from `%in` to `%out`.
fn chain(link: &str) -> String {
    let step = |at: usize| {
        link.replace("%in", &format!("%s{at}"))
            .replace("%out", &format!("%s{}", at + 1))
            .replace("%c", &format!("%c{at}"))
    };
    format!("%s0 = xor T %x, 1; {}; %r = xor T %s100, 1", (0..100).map(step).collect::<Vec<_>>().join("; "))
}

#[test]
fn chains_of_selects_on_undef_arguments() {
    let before = chain("%c = icmp slt T %in, %y; %out = select i1 %c, T %in, T %y");
    let holds = |link| is_proved("i32", "T %x, T %y", [&before, &chain(link)]);
    assert!(holds("%c = icmp sge T %in, %y; %out = select i1 %c, T %y, T %in"));
    assert!(holds("%out = call T @llvm.smin(T %y, T %in)"));
    assert!(!holds("%out = call T @llvm.umin(T %y, T %in)"));
}

#[test]
fn a_large_value_that_is_used_twice_is_still_two_choices() {
    let start = chain("%c = icmp slt T %in, %y; %out = select i1 %c, T %in, T %y").replace("%r", "%v");
    let [once, twice] = ["shl T %v, 1", "add T %v, %v"].map(|last| format!("{start}; %r = {last}"));
    let [once, twice] = [once, twice].map(|body| {
        ll::read(&format!("define T @f(T %x, T %y) {{\n{}\nret T %r\n}}", body.replace("; ", "\n")).replace('T', "i8"))
    });
    let [once, twice] = [once, twice].map(|module| module.unwrap().definitions.remove(0).function.unwrap());
    let verdict = |before, after| verify(before, after, &Options::default(), &Budget::default()).verdict;
    assert!(matches!(verdict(&twice, &once), Verdict::Proved));
    assert!(!matches!(verdict(&once, &twice), Verdict::Proved));
}

#[test]
fn division_by_a_constant() {
    let high = |extend: &str, factor: &str| {
        format!(
            "%w = {extend} T %x to i128; %m = mul i128 %w, {factor}; %h = lshr i128 %m, 64; %q = trunc i128 %h to T"
        )
    };
    let tenth = |factor| format!("{}; %r = lshr T %q, 3", high("zext", factor));
    let seventh = |fix| {
        format!("{}; %b = ashr T %q, 1; %c = lshr T {fix}, 63; %r = add T %b, %c", high("sext", "5270498306774157605"))
    };
    let holds = |before, after: String| is_proved("i64", "T noundef %x", [before, &after]);
    assert!(holds("%r = udiv T %x, 10", tenth("14757395258967641293")));
    assert!(!holds("%r = udiv T %x, 10", tenth("14757395258967641292")));
    assert!(holds("%r = sdiv T %x, 7", seventh("%q")));
    assert!(!holds("%r = sdiv T %x, 7", seventh("0")));
    assert!(!holds("%r = sdiv T %x, -7", seventh("%q")));
}

#[test]
fn sums_and_products_in_another_order() {
    let holds = |after| {
        is_proved(
            "i64",
            "T noundef %a, T noundef %b, T %c",
            ["%s = add T %a, %b; %p = mul T %s, %c; %r = mul T %p, %a", after],
        )
    };
    assert!(holds("%s = mul T %a, %a; %t = mul T %b, %a; %u = add T %s, %t; %r = mul T %c, %u"));
    assert!(!holds("%s = mul T %a, %a; %t = mul T %b, %b; %u = add T %s, %t; %r = mul T %c, %u"));
    // %c may be undef.
    assert!(!holds("%s = mul T %a, %c; %t = mul T %b, %c; %u = add T %s, %t; %r = mul T %a, %u"));
}

#[test]
fn a_large_proof_names_the_contested_point_that_it_rests_on() {
    let [before, after] = ["call T @llvm.minnum(T %x, T %y)", "call T @llvm.minimumnum(T %x, T %y)"].map(|first| {
        let rest: String = (0..70).map(|at| format!("%s{} = fadd T %s{at}, %y\n", at + 1)).collect();
        let text = format!("define T @f(T noundef %x, T noundef %y) {{\n%s0 = {first}\n{rest}ret T %s70\n}}");
        ll::read(&text.replace('T', "<32 x half>")).unwrap().definitions.remove(0).function.unwrap()
    });
    let report = verify(&before, &after, &Options::default(), &Budget::new(Duration::from_secs(60)));
    assert!(matches!(report.verdict, Verdict::Proved), "{report:?}");
    assert!(report.contested.contains(&Contested::MinNumSignaling), "{report:?}");
}
