//! Triage of what wrong rules make.

use crate::Desk;
use laneproof_generator::Random;
use laneproof_search::{Search, Verdict};
use serde_json::json;

pub const FIVE_WRONG_RULES: &str = include_str!("wrong.opt");

#[test]
fn five_wrong_rules_are_five_groups() {
    let desk = Desk::new();
    desk.write("wrong.opt", FIVE_WRONG_RULES);
    let search = Search::of_rules(&[desk.path("wrong.opt")], &[]).unwrap();
    let mut random = Random::from_seed(1);
    let artifacts = std::iter::repeat_with(|| (0..64).flat_map(|_| random.word().to_le_bytes()).collect::<Vec<u8>>());
    let fails = |bytes: &Vec<u8>| matches!(search.draw(&mut Random::from_bytes(bytes)).check(), Verdict::Failed(_));
    for (index, bytes) in artifacts.take(20_000).filter(fails).take(500).enumerate() {
        desk.write(&format!("artifacts/all/crash-{index}"), bytes);
    }
    let groups = desk.triage("artifacts --rules wrong.opt");
    assert_eq!(groups.iter().map(|group| group["count"].as_u64().unwrap()).sum::<u64>(), 500);
    assert_eq!(groups.len(), 5, "{groups:#?}");
    for combine in search.combiner().combines() {
        let group = groups.iter().find(|group| group["blame"] == combine.name()).unwrap();
        let rule = combine.rule().unwrap().to_string();
        let left = rule.split("=>").next().unwrap().lines().filter(|line| line.starts_with('%')).count();
        assert!(group["instructions"].as_u64().unwrap() <= left as u64 + 2, "{group}");
        assert!(!desk.passes(&desk.file_of(group, "test"), 22));
        // It replays with no rule file.
        desk.run(&format!("reduce {}", desk.file_of(group, "reduced")), 0);
    }
}

#[test]
fn rules_that_are_wrong_only_together_are_said_to_be() {
    let desk = Desk::new();
    desk.write(
        "two.opt",
        "Name: to a product\nPre: target(x86_64) && denormalsKept(%x)\n%r = fcanonicalize float %x\n=>\n%r = fmul %x, 1.0\n\n\
         Name: by one\n%r = fmul float %x, 1.0\n=>\n%r = %x\n",
    );
    desk.write(
        "f.ll",
        "define float @f(float %x) {\n %r = call float @llvm.canonicalize.f32(float %x)\n ret float %r\n}",
    );
    let [group] = &desk.triage("f.ll --rules two.opt --target x86_64")[..] else { panic!("not one group") };
    assert_eq!([&group["blame"], &group["cause"]], ["", "rules together: by one, to a product"]);
    assert!(group["notes"][0].as_str().unwrap().contains("only the whole"));
}

#[test]
fn a_rewrite_loop_is_one_group() {
    let desk = Desk::new();
    desk.write("loop.opt", "Name: commute\n%r = add %x, %y\n=>\n%r = add %y, %x\n");
    desk.write("f.ll", "define i32 @f(i32 %x, i32 %y) {\n %m = mul i32 %x, %y\n %r = add i32 %m, %y\n ret i32 %r\n}");
    let groups = desk.triage("f.ll --rules loop.opt");
    assert_eq!(
        json!([groups.len(), groups[0]["class"], groups[0]["blame"], groups[0]["instructions"]]),
        json!([1, "crash", "commute", 1])
    );
}
