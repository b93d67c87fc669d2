//! One id stands for one bug of one target, and latent ones come last.

use crate::{Desk, TAHITI};
use serde_json::{Value, json};

const GLOBAL_ISEL: &str = "llc-22 -mtriple=aarch64 -global-isel";
const LATENT_ADD: &str = "define i8 @f(i8 %x, i8 %y) {\n %r = add nsw i8 %x, %y\n ret i8 %r\n}";

#[test]
fn an_id_silences_one_bug_of_one_target() {
    let desk = Desk::with_stored();
    let select = |compare, arms| {
        format!(
            "define float @f(float %a, float %b) {{\n %c = fcmp {compare}\n %r = select i1 %c, {arms}\n ret float %r\n}}"
        )
    };
    desk.write("max.ll", select("olt float %a, %b", "float %b, float %a"));
    desk.write("min.ll", select("ole float %a, %b", "float %a, float %b"));
    let runs = [
        format!("max.ll -- {TAHITI}"),
        format!("max.ll -- {}", TAHITI.replace("tahiti", "hawaii")),
        format!("min.ll -- {TAHITI} -global-isel"),
        "findings/gfx1100.ll".into(),
    ];
    let mut known = String::new();
    for run in runs {
        desk.write("mine.txt", &known);
        let [group] = &desk.triage(&format!("--known mine.txt {run}"))[..] else { panic!("not one group") };
        known += &format!("{}\n", group["id"].as_str().unwrap());
        desk.write("mine.txt", &known);
        desk.run(&format!("triage --out out --known mine.txt {run}"), 0);
    }
}

#[test]
fn the_combine_or_else_the_wrong_instruction_is_part_of_the_cause() {
    let groups = Desk::with_stored().triage("findings/gfx1100.ll findings/selected.ll");
    assert_eq!(
        [&groups[0]["cause"], &groups[1]["cause"]],
        [
            "llc on amdgcn:gfx6: a combine of finalize-isel: wrong-value: CMP, CNDMASK to MIN/MAX_LEGACY, XOR",
            "llc on amdgcn:gfx11: finalize-isel at MIN/MAX: zero-sign: fcmp, select"
        ]
    );
}

#[test]
fn latent_groups_say_so_rank_last_and_can_be_skipped() {
    let desk = Desk::with_stored();
    let inputs = "findings/stage.ll findings/gfx1100.ll";
    let summary = |groups: &[Value]| json!(Vec::from_iter(groups.iter().map(|it| [&it["class"], &it["latent"]])));
    let groups = desk.triage(inputs);
    assert_eq!(summary(&groups), json!([["zero-sign", false], ["poison", true]]));
    assert!(groups[1]["title"].as_str().unwrap().ends_with("(latent)"));
    assert!(desk.read(&desk.file_of(&groups[1], "reduced")).contains("\n; latent: "));
    assert_eq!(summary(&desk.triage(&format!("{inputs} --skip latent"))), json!([["zero-sign", false]]));
    desk.run(&format!("triage {inputs} --skip latent,zero-sign --out out"), 0);
    assert_eq!(desk.statuses(), ["skipped", "skipped"]);
}

#[test]
fn a_campaign_marks_latent_findings_and_can_skip_them() {
    let desk = Desk::new();
    desk.write("add.ll", LATENT_ADD);
    let fuzz =
        |flags| format!("fuzz --seeds add.ll --seed 1 --count 2 --timeout 100 --prove 100 {flags} -- {GLOBAL_ISEL}");
    let found = desk.run(&fuzz("--out kept"), 1).out;
    assert!(found.lines().all(|line| line.contains(": latent ")), "{found}");
    assert!(desk.read(found.split(": ").next().unwrap()).contains("\n; latent: "));
    desk.run(&fuzz("--out kept --skip latent"), 0);
    assert!(desk.run(&fuzz("--out skipped --skip latent"), 0).err.contains("latent poison"));
    assert_eq!(desk.path("skipped/findings").read_dir().unwrap().count(), 0);
}
