//! The page, in a real browser.

use crate::rules::FIVE_WRONG_RULES;
use crate::{Desk, ran};
use std::os::unix::fs::MetadataExt;
use std::process::Command;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --dump-dom";
const MARKUP: &str = "<img src=x><script>document.title='taken'</script>";

/// The document after its script has run.
fn in_browser(desk: &Desk, page: &str) -> String {
    let mut browser = Command::new(std::env::var("CHROMIUM").unwrap_or("chromium".into()));
    // Chromium has no sandbox for root, and then starts only if told so.
    browser.args((desk.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    browser.args(FLAGS.split_whitespace()).arg(format!("--user-data-dir={}", desk.path("profile").display()));
    let shown = ran(browser.arg(format!("file://{}", desk.path(page).display())));
    assert_eq!(shown.status, 0, "{}", shown.err);
    shown.out
}

#[test]
fn the_page_filters_marks_the_wrong_lane_and_keeps_names_as_text() {
    let desk = Desk::new();
    desk.write("wrong.opt", FIVE_WRONG_RULES.replace("on a tie", MARKUP));
    desk.run("fuzz --rules wrong.opt --seed 1 --count 400 --out night", 1);
    desk.triage("night");
    let page = in_browser(&desk, "out/index.html?filter=ZERO-SIGN+arms");
    assert!(page.contains(">1 of 5</output>"), "{page}");
    assert_eq!(page.lines().filter(|line| line.starts_with("<section") && line.contains("hidden")).count(), 4);
    assert!(
        page.contains("<title>laneproof triage</title>")
            && page.contains("&lt;img src=x&gt;")
            && !page.contains("<img")
    );
    assert!(page.contains("<g class=\"wrong\">") && page.contains("<path d=") && page.contains("<mark>1</mark>"));
    assert!(!page.contains("http:") && !page.contains("https:"));
}

#[test]
fn verify_writes_its_table() {
    let desk = Desk::new();
    desk.write("two.opt", "Name: right\n%r = add i8 %x, 0\n=>\n%r = %x\n\nName: wrong\nPre: target(x86_64)\n%r = fadd float %x, 0.0\n=>\n%r = %x\n");
    desk.run("verify two.opt --target x86_64 --target aarch64 --html table.html", 1);
    let page = desk.read("table.html");
    let cells: Vec<&str> = page.split("<td class=\"").skip(1).filter_map(|cell| cell.split('"').next()).collect();
    assert_eq!(cells, ["", "proved", "proved", "", "refuted", "n/a"]);
    assert!(page.contains("<section id=\"refuted-1\">") && page.contains("<g class=\"wrong\">"));
}
