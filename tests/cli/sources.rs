//! Source files, and what an optimizer does to a whole module.

use crate::Desk;

const VALIDATE: &str = "laneproof validate --format json --inputs 50";

/// The name and verdict of each record of the optimizer.
fn of_optimizer(records: &[serde_json::Value]) -> Vec<String> {
    let own = records.iter().filter(|record| record["stage"] == "opt");
    own.map(|record| format!("{} {}", record["name"], record["verdict"]).replace('"', "")).collect()
}

#[test]
fn what_is_right_only_for_the_whole_file_raises_no_alarm() {
    let source = "static int table[4] = {1, 2, 3, 4}, written[4], counter, flag;
static __attribute__((noinline)) int helper(int *p, int unused) { return *p + 1; }
int look(unsigned i) { return table[i & 3]; }
int look_again(unsigned i) { return written[i & 3]; }
void write_one(unsigned i) { written[i & 3] = 1; }
int alias(int *p) { counter = 1; *p = 2; return counter; }
int next(void) { return counter++; }
int raise_flag(void) { int was = flag; flag = 7; return was; }
int call(int x) { return helper(&x, 3) * 2; }
int pick(int x) { switch (x) { case 0: return 5; case 1: return 9; case 2: return 77; case 3: return 1; } return 0; }
";
    let desk = Desk::with(&[("k.c", source)]);
    let records = desk.records(&format!("{VALIDATE} k.c -- clang-22 -O2 -g -c -o k.o"), 3);
    let verdicts = [
        "look proved",
        "look_again proved",
        "write_one proved",
        "alias unknown",
        "next proved",
        "raise_flag unknown",
        "call proved",
        "pick proved",
    ];
    assert_eq!(of_optimizer(&records), verdicts);
    assert!(records[0]["line"] == 3 && records[1]["inputs"].is_number(), "{records:?}");
    assert!(!desk.0.path().join("k.o").exists());
    let to_ir = "clang-22 -O2 -Xclang -disable-llvm-passes -S -emit-llvm k.c";
    desk.expect(&format!("{to_ir} && laneproof validate k.ll -- opt-22 -O2"), 0, "9 proved");
}

#[test]
fn functions_have_the_names_of_their_source() {
    let desk = Desk::with(&[
        ("k.cpp", "namespace n { int twice(int x) { return 2 * x; } }"),
        ("my-lib.rs", "pub mod m { pub fn inc(x: u8) -> u8 { x.wrapping_add(1) } }"),
    ]);
    assert_eq!(
        of_optimizer(&desk.records(&format!("{VALIDATE} k.cpp -- clang++-22 -O2"), 0)),
        ["n::twice(int) proved"]
    );
    assert_eq!(of_optimizer(&desk.records(&format!("{VALIDATE} my-lib.rs -- rustc -O"), 0)), ["m::inc proved"]);
}

#[test]
fn a_landing_pad_is_passed_over_only_where_nothing_unwinds() {
    let source = "void may_throw();
struct Guard { int *p; ~Guard() { *p = 0; } };
struct Idle { ~Idle() {} };
static void maybe(int x) { if (x > 0 && x < 0) may_throw(); }
int calm(int *p, int x) { Guard guard{p}; maybe(x); return x; }
void wild() { Idle idle; may_throw(); }
";
    let records = Desk::with(&[("k.cpp", source)]).records(&format!("{VALIDATE} k.cpp -- clang++-22 -O2"), 3);
    assert_eq!(of_optimizer(&records), ["calm(int*, int) proved", "wild() unsupported"]);
}

#[test]
fn a_refutation_names_the_first_wrong_pass() {
    let line = "laneproof validate $ROOT/examples/llvm/relu.c --inputs 50 -- clang-22 -O2 -g";
    Desk::with(&[]).expect(line, 1, "relu.c:2: relu on x86_64: refuted: instcombine");
}

#[test]
fn a_source_that_cannot_be_checked_says_why() {
    let desk = Desk::with(&[("bad.c", "\nint f( {"), ("k.c", "static int f(void) { return 1; }")]);
    desk.expect("laneproof validate bad.c -- clang-22 -O2", 2, "bad.c:2:8: error");
    desk.expect("laneproof validate k.c -- clang-22 -O2", 2, "no function that another file can call");
    desk.expect("laneproof validate k.c -- opt-22 -O2", 2, "need clang or rustc");
    desk.expect("laneproof validate k.c -- clang-22 -O2 -fsanitize=address", 2, "leave it out");
    desk.expect("laneproof validate absent.c -- clang-22", 2, "cannot read absent.c");
}

#[test]
fn a_crash_in_one_function_leaves_the_callees_of_the_others_whole() {
    let wrapper =
        "#!/bin/sh\ntext=$(cat)\ncase $text in *@crash*) kill -SEGV $$;; esac\necho \"$text\" | opt-22 \"$@\"\n";
    let module = "define i8 @caller(i8 %x) {\n%r = call i8 @callee(i8 %x)\nret i8 %r\n}
define void @crash() {\nret void\n}
define internal i8 @callee(i8 %x) {\n%r = add i8 %x, 1\nret i8 %r\n}\n";
    let desk = Desk::with(&[("opt", wrapper), ("t.ll", module)]);
    desk.expect("laneproof validate t.ll -- sh ./opt -O2", 1, "2 proved, 1 crashed");
}

#[test]
fn a_front_end_leaves_no_file_however_the_run_ends() {
    for (compiler, file, flags) in [("clang-22", "k.c", "-g -gsplit-dwarf -fstack-usage"), ("rustc", "k.rs", "")] {
        let killer = format!("case \"$*\" in *{file}) kill -KILL $PPID;; *) exec {compiler} \"$@\";; esac");
        let desk = Desk::with(&[("k.c", "int f(int x) { return x; }"), ("k.rs", "pub fn f() {}"), ("killer", &killer)]);
        let validate = |program: &str| format!("TMPDIR=$PWD/tmp {VALIDATE} {file} -- {program} {flags} > /dev/null");
        let swept = "for try in $(seq 600); do rmdir tmp 2> /dev/null && break; sleep 0.1; done";
        let line = format!("mkdir tmp; {}; {}; echo $?; {swept}; echo *", validate(compiler), validate("sh killer"));
        desk.expect(&line, 0, "137\nk.c k.rs killer\n");
    }
}

#[test]
fn the_maths_library_and_memory_intrinsics_get_an_answer() {
    let source = "#include <immintrin.h>
#include <math.h>
float length(float x, float y) { return sqrtf(x * x + y * y); }
float limit(float x, float low, float high) { return fminf(fmaxf(x, low), high); }
__m128i unaligned(const void *p) { _mm_prefetch(p, _MM_HINT_T0); return _mm_lddqu_si128(p); }
__m128i four(const int *p, __m128i i) { return _mm_i32gather_epi32(p, i & _mm_set1_epi32(3), 4); }
__m128 two(__m128 old, const float *p, __m128i i, __m128 on) { return _mm_mask_i64gather_ps(old, p, i & 3, on, 8); }
__m128d wide(__m128d old, const double *p, __m128i i, __m128d on) {
    return _mm_mask_i32gather_pd(old, p + 2, i | _mm_set1_epi32(-2), on, 8);
}
";
    let sum = "float sum(const float *x, int n) { float s = 0; for (int i = 0; i < n; i++) s += x[i]; return s; }";
    let desk = Desk::with(&[("k.c", source), ("sum.c", sum)]);
    desk.records(&format!("{VALIDATE} --expect tested k.c -- clang-22 -O2 -march=haswell"), 0);
    // The variable becomes a phi with `nsz`.
    let records = desk.records(&format!("{VALIDATE} --expect tested sum.c -- clang-22 -O1 -ffast-math"), 0);
    assert_eq!(records[0]["verdict"], "tested");
}
