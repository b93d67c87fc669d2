//! What `run` and a counterexample show of branches, loops and calls.

use crate::Desk;

/// Sums `n` bytes, and reports the sum to `@tell`.
fn sum(name: &str, start: u8) -> String {
    format!(
        "define i8 @{name}(ptr %p, i64 %n) {{
entry:
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %sum = phi i8 [0, %entry], [%more, %loop]
  %at = getelementptr i8, ptr %p, i64 %i
  %byte = load i8, ptr %at
  %scaled = lshr i8 %byte, {start}
  %more = add i8 %sum, %scaled
  %next = add i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  store i8 %more, ptr @total
  %r = call i8 @tell(i8 %more)
  ret i8 %r
}}\n"
    )
}

fn desk() -> Desk {
    let spin = "define void @spin() {\nbr label %a\na:\nbr label %a\n}\n";
    Desk::with(&[(
        "t.ll",
        &format!("{}{}{spin}@total = global i8 0\ndeclare i8 @tell(i8)\n", sum("src", 0), sum("tgt", 1)),
    )])
}

#[test]
fn a_run_shows_its_path_events_and_objects() {
    let (desk, run) = (desk(), "laneproof run t.ll @a 3 a=010203 event.1=9");
    desk.expect(run, 0, "event 1: a call of @tell at line 16 (6)\ni8 9\n@total+0 = 6\n");
    desk.expect(&format!("{run} --trace"), 0, "path: entry, loop x 3, exit");
    desk.expect(&format!("{run} event.1:returns=0"), 0, "a call does not return");
    desk.expect("laneproof run t.ll @a 3 a=0102", 1, "undefined behaviour at line 8 in iteration 3");
    let record = &desk.records(&format!("{run} --format json"), 0)[0];
    assert_eq!(record["path"], serde_json::json!(["entry", "loop", "loop", "loop", "exit"]));
    assert!(record["iterations"] == 3 && record["events"][0]["callee"] == "tell" && record["objects"][0]["size"] == 3);
}

#[test]
fn a_run_that_does_not_end_is_no_success() {
    desk().expect("laneproof run t.ll --function spin", 3, "does not end");
    let record = &desk().records("laneproof run t.ll --function spin --format json", 3)[0];
    assert!(record["unfinished"] == true && record["results"].is_null(), "{record}");
}

#[test]
fn a_counterexample_shows_the_path_and_replays() {
    let desk = desk();
    desk.expect("laneproof verify t.ll", 1, "path: entry, loop");
    let record = &desk.records("laneproof verify t.ll --format json", 1)[0];
    for (command, side) in record["replay"].as_array().unwrap().iter().zip(["expected", "obtained"]) {
        desk.expect(
            command.as_str().unwrap(),
            0,
            &format!(
                "at line {} ({})",
                if side == "expected" { 16 } else { 34 },
                record["counterexample"][side].as_str().unwrap()
            ),
        );
    }
    assert_eq!(record["counterexample"]["before"]["events"][0]["callee"], "tell");
}
