//! What the matcher binds and refuses, and what the driver records.

use laneproof_combines::{Combine, Combiner, Error, RuleCombine, Site};
use laneproof_ir::{Constant, Function, Inst, Op, Operand, Target, Type, ll};

fn rules(text: &str) -> Combiner {
    RuleCombine::read(text).unwrap().into_iter().fold(Combiner::new(), |all, (_, rule)| all.with(rule.unwrap()))
}

/// `body` has its lines separated by `|`.
fn function(header: &str, body: &str) -> Function {
    let module = ll::read(&format!("define {header} {{\n{}\n}}", body.replace('|', "\n"))).unwrap();
    module.definitions[0].function.clone().unwrap()
}

/// The instructions after combining, separated by `|`, or `None` if nothing fired.
fn combined(combiner: &Combiner, target: &str, header: &str, body: &str) -> Option<String> {
    let target = (!target.is_empty()).then(|| Target::parse(target).unwrap());
    let combined = combiner.run(&function(header, body), target).unwrap();
    (!combined.steps.is_empty()).then(|| ll::print_instructions(&combined.function).join("|"))
}

#[test]
fn constants_are_bound_tested_and_folded() {
    let rule = rules("Pre: isPowerOf2(C)\n%r = mul i8 %x, C\n=>\n%r = shl %x, log2(C)");
    let by = |constant: &str| combined(&rule, "", "i8 @f(i8 %a)", &format!("%r = mul i8 %a, {constant}|ret i8 %r"));
    assert_eq!(by("8").unwrap(), "%r = shl i8 %a, 3");
    assert_eq!([by("6"), by("undef"), by("%a")], [None, None, None]);
    assert_eq!(combined(&rule, "", "i9 @f(i9 %a)", "%r = mul i9 %a, 8|ret i9 %r"), None, "i9 is not proved");
}

#[test]
fn a_name_that_occurs_twice_is_one_value() {
    let rule = rules("%r = and i8 %x, %x\n=>\n%r = %x");
    assert_eq!(combined(&rule, "", "i8 @f(i8 %a, i8 %b)", "%r = and i8 %a, %a|ret i8 %r").unwrap(), "");
    assert_eq!(combined(&rule, "", "i8 @f(i8 %a, i8 %b)", "%r = and i8 %a, %b|ret i8 %r"), None);
}

#[test]
fn a_program_needs_the_flags_of_the_rule_and_keeps_no_others() {
    let rule = rules("%a = add nsw i8 %x, 1\n%r = mul %a, 2\n=>\n%r = shl %a, 1");
    let with = |flags: &str| {
        combined(&rule, "", "i8 @f(i8 %x)", &format!("%s = add {flags} i8 %x, 1|%r = mul i8 %s, 2|ret i8 %r"))
    };
    assert_eq!(with("nuw"), None);
    assert_eq!(with("nsw").unwrap(), "%s = add nsw i8 %x, 1|%r = shl i8 %s, 1");
    assert_eq!(with("nuw nsw").unwrap(), "%a = add nsw i8 %x, 1|%r = shl i8 %a, 1");
}

#[test]
fn a_freeze_with_another_use_is_not_matched() {
    let rule = rules("%f = freeze i8 undef\n%r = and %f, 1\n=>\n%r = 0");
    assert!(combined(&rule, "", "i8 @f()", "%f = freeze i8 undef|%r = and i8 %f, 1|ret i8 %r").is_some());
    assert_eq!(
        combined(&rule, "", "i8 @f()", "%f = freeze i8 undef|%r = and i8 %f, 1|%s = sub i8 %f, %r|ret i8 %s"),
        None
    );
}

#[test]
fn a_zero_of_free_sign_with_another_use_is_not_matched() {
    let rule = rules("%n = fneg float %x\n%r = fneg %n\n=>\n%r = %x");
    let with = |flags: &str| {
        let body = format!("%n = fneg {flags} float %a|%r = fneg float %n|%s = fdiv float %r, %n|ret float %s");
        combined(&rule, "", "float @f(float %a)", &body)
    };
    assert_eq!(with("").unwrap(), "%n = fneg float %a|%s = fdiv float %a, %n");
    assert_eq!(with("nsz"), None);
}

#[test]
fn lanes_that_share_an_undef_are_not_read_one_by_one() {
    // A rule takes the first type, and the combine in Rust the second.
    for lane in ["i16", "i8"] {
        let with = |attribute: &str| {
            let header = format!("<4 x T> @f(i1 {attribute} %c, <4 x T> %a, <4 x T> %b)");
            let body = "%v = select i1 %c, <4 x T> %a, <4 x T> %b|%e = extractelement <4 x T> %a, i32 1
                %r = insertelement <4 x T> %v, T %e, i32 0|ret <4 x T> %r";
            combined(&Combiner::builtin(), "", &header.replace('T', lane), &body.replace('T', lane))
        };
        assert!(with("noundef").unwrap().contains("shufflevector"));
        assert_eq!(with(""), None);
    }
}

#[test]
fn a_value_with_undef_bits_is_not_read_twice() {
    let rule = rules("%r = and i8 %x, -1\n=>\n%r = or %x, %x");
    let header = "i8 @f(i8 %a)";
    assert_eq!(combined(&rule, "", header, "%r = and i8 %a, -1|ret i8 %r").unwrap(), "%r = or i8 %a, %a");
    assert_eq!(combined(&rule, "", header, "%t = mul i8 %a, 6|%r = and i8 %t, -1|ret i8 %r"), None);
}

#[test]
fn a_load_is_not_moved_past_a_store() {
    let load = "%l = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> %m, <4 x i32> poison)";
    let select = "%r = select <4 x i1> %m, <4 x i32> %l, <4 x i32> %v|ret <4 x i32> %r";
    let with = |between: &str| {
        let header = "<4 x i32> @f(ptr %p, <4 x i1> %m, <4 x i32> %v)";
        combined(&Combiner::builtin(), "", header, &format!("{load}|{between}|{select}"))
    };
    assert!(with("").unwrap().ends_with("<4 x i1> %m, <4 x i32> %v)"));
    assert_eq!(with("store i32 0, ptr %p"), None);
}

#[test]
fn a_load_is_not_split_after_a_store_of_bytes_that_share_an_undef() {
    let halves = rules(
        "%r = load <2 x i8>, %p\n=>\n%a = load i8, %p\n%q = getelementptr i8, %p, 1\n%b = load i8, %q\n%r = build_vector %a, %b",
    );
    let by_lanes = rules("%r = xor <2 x i8> %x, 0\n=>\n%r = shufflevector %x, poison, <0, 1>");
    let fires = |rule: &Combiner, stored: &str| {
        let values = "%wide = sext i1 %c to i16|%frozen = freeze i16 %wide";
        let rest = "%l = load <2 x i8>, ptr %p|%r = xor <2 x i8> %l, zeroinitializer";
        let body = format!("{values}|store i16 {stored}, ptr %q|{rest}|store i16 %wide, ptr %q|ret <2 x i8> %r");
        combined(rule, "", "<2 x i8> @f(ptr %p, ptr %q, i1 %c, i16 %x)", &body).is_some()
    };
    for rule in [halves, by_lanes] {
        assert_eq!(["%wide", "%frozen", "%x", "undef"].map(|stored| fires(&rule, stored)), [false, true, true, true]);
    }
}

#[test]
fn a_rule_fires_only_on_its_targets_and_in_proved_modes() {
    let on = |target: &str, mode: &str| {
        let header = format!("float @f(float %a, float %b) \"denormal-fp-math\"=\"{mode}\"");
        let body = "%c = fcmp olt float %a, %b|%r = select i1 %c, float %a, float %b|ret float %r";
        combined(&Combiner::builtin(), target, &header, body)
    };
    assert!(on("amdgcn:tahiti", "ieee").unwrap().contains("fmin_legacy"));
    assert!(on("x86_64", "preserve-sign,ieee").unwrap().contains("x86_fmin"));
    for (target, mode) in [("amdgcn:fiji", "ieee"), ("", "ieee"), ("x86_64", "preserve-sign"), ("x86_64", "dynamic")] {
        assert_eq!(on(target, mode), None, "{target} {mode}");
    }
}

#[test]
fn only_the_lanes_that_a_mask_picks_must_be_known_zero() {
    let picking = |lane: u32| {
        let mask = format!("<4 x i32> <i32 0, i32 {lane}, i32 1, i32 {lane}>");
        let body = format!(
            "%z = and <4 x i8> %b, <i8 -1, i8 0, i8 -1, i8 -1>|%r = shufflevector <4 x i8> %a, <4 x i8> %z, {mask}|ret <4 x i8> %r"
        );
        combined(&Combiner::builtin(), "x86_64", "<4 x i8> @f(<4 x i8> %a, <4 x i8> %b)", &body)
    };
    assert!(picking(5).unwrap().contains("zero_extend_vector_inreg"));
    assert_eq!(picking(6), None);
}

#[test]
fn steps_say_which_rule_fired_where() {
    let combiner =
        rules("Name: zero\n%r = add i8 %x, 0\n=>\n%r = %x\n\nName: one\n%r = mul i8 %x, 1\n=>\n%r = add %x, 0");
    let combined =
        combiner.trace(&function("i8 @f(i8 %a)", "%n = xor i8 %a, 5|%m = mul i8 %n, 1|ret i8 %m"), None).unwrap();
    let steps: Vec<_> =
        combined.steps.iter().map(|step| (step.combine.as_str(), step.value.as_str(), step.line)).collect();
    assert_eq!(steps, [("one", "m", 3), ("zero", "m", 3)]);
    assert_eq!(combined.steps[1].change.as_ref().unwrap().1, combined.function);
}

#[test]
fn a_loop_is_reported_by_its_rules() {
    let combiner = rules(
        "Name: lead in\n%r = add i8 %x, %x\n=>\n%r = mul %x, 2\n
         Name: there\n%r = mul i8 %x, 2\n=>\n%r = shl %x, 1\n
         Name: back\n%r = shl i8 %x, 1\n=>\n%r = mul %x, 2",
    );
    let result = combiner.run(&function("i8 @f(i8 %a)", "%r = add i8 %a, %a|ret i8 %r"), None);
    let Err(Error::Loop { mut combines, line: 2 }) = result else { panic!("{result:?}") };
    combines.sort();
    assert_eq!(combines, ["back", "there"]);
}

#[test]
fn a_rule_that_matching_cannot_bind_is_refused() {
    for text in ["%r = mul i8 %x, C + 1\n=>\n%r = %x", "store i8 %x, %p\nstore i8 %y, %p\n=>\nstore %y, %p"] {
        let (_, rule) = RuleCombine::read(text).unwrap().remove(0);
        assert!(rule.err().unwrap().message.starts_with("applying a rule"), "{text}");
    }
}

#[test]
fn a_combine_that_makes_invalid_code_is_named() {
    struct Mistyped;
    impl Combine for Mistyped {
        fn name(&self) -> &str {
            "mistyped"
        }
        fn apply(&self, site: &mut Site) -> Option<Operand> {
            let args = vec![site.root().args[0].clone(), Constant::int(Type::int(3), 0).into()];
            Some(site.add(Inst::new(Op::Or, Type::int(8), args)))
        }
    }
    let error = Combiner::new().with(Mistyped).run(&function("i8 @f(i8 %a)", "%r = add i8 %a, 0|ret i8 %r"), None);
    assert_eq!(error.unwrap_err().to_string(), "`mistyped` made invalid code: or cannot make i8 from (i8, i3)");
}
