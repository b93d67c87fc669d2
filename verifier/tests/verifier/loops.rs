//! A vectorized loop, with one fault after another planted in it.

use laneproof_interp::Options;
use laneproof_ir::ll;
use laneproof_verifier::{Budget, Verdict, verify};
use std::time::Duration;

const SCALAR: &str = "
scalar:
  %i = phi i64 [ START, %rest ], [ %i.next, %scalar ]
  %from = getelementptr i32, ptr %b, i64 %i
  %x = load i32, ptr %from
  %y = add i32 %x, 7
  %to = getelementptr i32, ptr %a, i64 %i
  store i32 %y, ptr %to
  %i.next = add i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %scalar, label %done
done:
  ret void
}";

const VECTOR: &str = "
  %few = icmp ult i64 %n, 128
  br i1 %few, label %rest, label %check
check:
  %p = ptrtoint ptr %a to i64
  %q = ptrtoint ptr %b to i64
  %gap = sub i64 %p, %q
  %near = icmp ult i64 %gap, 32
  %whole = and i64 %n, -8
  br i1 %near, label %rest, label %vector
vector:
  %v = phi i64 [ 0, %check ], [ %v.next, %vector ]
  %v.from = getelementptr i32, ptr %b, i64 %v
  %xs = load <8 x i32>, ptr %v.from, align 4
  %ys = add <8 x i32> %xs, splat (i32 7)
  %v.to = getelementptr i32, ptr %a, i64 %v
  store <8 x i32> %ys, ptr %v.to, align 4
  %v.next = add i64 %v, 8
  %again = icmp ult i64 %v.next, %whole
  br i1 %again, label %vector, label %middle
middle:
  %all = icmp eq i64 %whole, %n
  br i1 %all, label %done, label %rest
rest:
  %start = phi i64 [ 0, %0 ], [ 0, %check ], [ %whole, %middle ]
  br label %scalar";

/// `count` is the number of iterations, and the after side has the second of `edit` in place of the first.
fn verdict(count: &str, edit: [&str; 2]) -> Verdict {
    let header = format!("define void @f(ptr %a, ptr %b, i64 noundef %m) {{\n  %n = add i64 {count}, 0");
    let before = format!("{header}\n  br label %rest\nrest:\n  br label %scalar{}", SCALAR.replace("START", "0"));
    let after = format!("{header}{VECTOR}{}", SCALAR.replace("START", "%start"));
    assert!(after.contains(edit[0]));
    let [before, after] = [before, after.replace(edit[0], edit[1])]
        .map(|text| ll::read(&text).unwrap().definitions.remove(0).function.unwrap());
    verify(&before, &after, &Options::default(), &Budget::new(Duration::from_secs(20))).verdict
}

#[test]
fn a_right_loop_is_tested_past_where_its_vector_body_starts() {
    let verdict = verdict("%m", ["", ""]);
    assert!(
        matches!(&verdict, Verdict::Tested(coverage) if coverage.bound > 136 && coverage.inputs > 20),
        "{verdict:?}"
    );
}

#[test]
fn a_constant_trip_count_is_proved() {
    let verdict = verdict("12", ["", ""]);
    assert!(matches!(verdict, Verdict::Proved), "{verdict:?}");
}

#[test]
fn each_planted_fault_is_refuted() {
    for edit in [
        ["%again = icmp ult", "%again = icmp ule"],
        ["and i64 %n, -8", "and i64 %n, -4"],
        ["add i64 %v, 8", "add i64 %v, 16"],
        ["[ %whole, %middle ]", "[ %n, %middle ]"],
        ["%all = icmp eq", "%all = icmp ule"],
        ["%gap, 32", "%gap, 28"],
        ["sub i64 %p, %q", "sub i64 %q, %p"],
        ["%ys = add", "%ys = add nsw"],
    ] {
        let verdict = verdict("%m", edit);
        assert!(matches!(verdict, Verdict::Refuted(_)), "{edit:?}: {verdict:?}");
    }
}

#[test]
fn a_loop_that_was_never_reached_or_never_ends_is_no_pass() {
    for edit in [["%n, 128", "%n, 100000000"], ["br i1 %again", "br i1 true"]] {
        let verdict = verdict("%m", edit);
        assert!(matches!(verdict, Verdict::Unknown(_) | Verdict::Refuted(_)), "{edit:?}: {verdict:?}");
    }
}
