use laneproof_interp::Options;
use laneproof_ir::Target;
use laneproof_ir::rule::{self, Rule};
use laneproof_verifier::{Budget, RuleOutcome, RuleReport, RuleVerifier, Verdict};
use std::time::Duration;

/// Reads one rule, in which ` ; ` and `=>` break the line.
fn read(text: &str) -> Rule {
    let text = text.replace(" ; ", "\n").replace(" => ", "\n=>\n");
    rule::read(&text).unwrap().remove(0).rule.unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn on(target: Option<&'static Target>) -> Options {
    let mut options = Options::default();
    options.target = target;
    options
}

fn budget() -> Budget {
    Budget::new(Duration::from_secs(120))
}

fn outcome<'r>(verifier: &RuleVerifier<'r>, target: Option<&'static Target>) -> RuleOutcome<'r> {
    verifier.verify(&[], &on(target), &budget())
}

fn report<'r>(rule: &'r Rule, target: &str) -> RuleReport<'r> {
    match outcome(&RuleVerifier::new(rule), Target::parse(target).ok()) {
        RuleOutcome::Checked(report) => report,
        other => panic!("{rule}: {other:?}"),
    }
}

fn holds(text: &str) -> bool {
    match report(&read(text), "").verdict {
        Verdict::Proved => true,
        Verdict::Refuted(_) => false,
        other => panic!("{text}: {other:?}"),
    }
}

#[test]
fn expressions_are_total_and_have_these_values() {
    for (ty, constant, expression, value) in [
        ("i8", "3", "C << 8", "0"),
        ("i8", "-3", "C u>> 9", "0"),
        ("i8", "-3", "C >> 9", "-1"),
        ("i8", "0", "5 /u C", "-1"),
        ("i8", "0", "-5 / C", "1"),
        ("i8", "0", "5 % C + 5 %u C", "10"),
        ("i8", "-1", "-128 / C", "-128"),
        ("i8", "-1", "-128 % C", "0"),
        ("i8", "-7", "C / 2 * 10 + C % 2", "-31"),
        ("i8", "12", "C & 6 | 1 ^ 3", "6"),
        ("i8", "-128", "abs(C)", "-128"),
        ("i8", "40", "log2(C) * 16 + countTrailingZeros(C)", "83"),
        ("i8", "0", "log2(C) + countLeadingZeros(C)", "8"),
        ("i8", "-4", "ComputeNumSignBits(C) * 10 + computeKnownZeroBits(C)", "63"),
        ("i8", "-4", "max(C, 1) + umax(C, 1) + countPopulation(C)", "3"),
        ("i8", "2", "<i8 5, 6>[C] + <i8 5, 6>[C - 1]", "6"),
        ("i8", "2", "C u< 3 ? 7 : 9", "7"),
        ("half", "0xH7C01", "quiet(-C)", "0xHFE01"),
        ("half", "-2.0", "copysign(1.5, abs(C))", "1.5"),
    ] {
        let rule = |result: &str| format!("Pre: C == {constant} ; %c = {ty} C ; %r = {ty} {value} => %r = {result}");
        assert!(holds(&rule(expression)), "{expression}");
        assert!(!holds(&rule("C")) || constant == value, "{expression}");
    }
}

#[test]
fn predicates_on_constants_are_exact() {
    for (ty, predicate, meaning) in [
        ("i4", "isPowerOf2(C)", "any(i<4: C == (i4 1) << i)"),
        ("i4", "isPowerOf2OrZero(C)", "C == 0 || isPowerOf2(C)"),
        ("i4", "isSignBit(C)", "C == 8"),
        ("i4", "isShiftedMask(C)", "any(i<4: any(j<4-i: C == (2 << j) - 1 << i))"),
        ("i4", "MaskedValueIsZero(C, 12)", "C u< 4"),
        ("i4", "WillNotOverflowSignedAdd(C, 3)", "C < 5"),
        ("i4", "WillNotOverflowUnsignedSub(C, 3)", "C u>= 3"),
        ("i4", "WillNotOverflowSignedMul(C, 3)", "C >= -2 && C <= 2"),
        ("i4", "WillNotOverflowUnsignedShl(3, C)", "C u< 3"),
        ("<2 x i4>", "C != 0", "C[0] != 0 && C[1] != 0"),
        ("half", "C <= 0.0 && C >= -0.0", "isZero(C)"),
        ("half", "C < 0.0", "isNegative(C) && !isZero(C)"),
        ("half", "isNaN(C)", "!(C <= inf)"),
    ] {
        for (a, b) in [(predicate, meaning), (meaning, predicate)] {
            assert!(holds(&format!("Pre: {a} ; %c = {ty} C ; %r = true => %r = {b}")), "{a} without {b}");
        }
    }
}

#[test]
fn an_analysis_says_no_more_than_a_compiler_knows() {
    for (text, is_right) in [
        ("Pre: MaskedValueIsZero(%x, C) ; %r = add i8 %x, C => %r = or %x, C", true),
        // The analysis may just have failed.
        ("Pre: !MaskedValueIsZero(%x, -1) ; %r = icmp eq i8 %x, 0 => %r = false", false),
        ("Pre: %x != 0 ; %r = icmp eq i8 %x, 0 => %r = false", true),
        // What is known not to be zero may still be poison.
        ("Pre: %x == 1 ; %r = i8 C ; %s = freeze i8 %x => %s = %x", false),
        ("Pre: isGuaranteedNotToBePoison(%x) ; %r = freeze i8 %x => %r = %x", false),
        ("Pre: isGuaranteedNotToBeUndefOrPoison(%x) ; %r = freeze half %x => %r = %x", true),
        ("Pre: computeKnownZeroBits(%x) | computeKnownZeroBits(%y) == -1 ; %r = add i8 %x, %y => %r = or %x, %y", true),
        ("Pre: computeKnownOneBits(%x) == 0 ; %r = i8 %x => %r = 0", false),
        ("Pre: ComputeNumSignBits(%x) u> C ; %r = shl i8 %x, C => %r = shl nsw %x, C", true),
        ("Pre: ComputeNumSignBits(%x) u>= C ; %r = shl i8 %x, C => %r = shl nsw %x, C", false),
        // A value that is defined again counts, as the root does.
        ("%a = add i8 %x, 1 ; %r = and %a, 0 => %a = %x ; %r = 0", false),
        ("Pre: hasOneUse(%a) ; %a = add i8 %x, 1 ; %r = and %a, 0 => %a = %x ; %r = 0", true),
        ("Pre: hasOneUse(%r) ; %a = add i8 %x, 1 ; %r = and %a, 1 => %r = 0", false),
    ] {
        assert_eq!(holds(text), is_right, "{text}");
    }
}

#[test]
fn a_precondition_that_never_holds_proves_nothing() {
    for text in [
        "Pre: C u< 0 ; %r = add %x, C => %r = 0",
        "Pre: isNaN(%x) && isKnownNeverNaN(%x) ; %r = fneg %x => %r = %x",
        "Pre: isPowerOf2(C) && C == 3 ; store i8 C, %p => skip",
    ] {
        assert!(matches!(outcome(&RuleVerifier::new(&read(text)), None), RuleOutcome::NeverHolds), "{text}");
    }
    assert!(holds("Pre: C == 0 ; %r = udiv %x, C => %r = poison"));
}

#[test]
fn a_precondition_that_would_hide_inputs_is_refused() {
    for (text, message) in [
        ("Pre: C == 0 || %y /u %y == 1\n%r = and i8 %y, C\n=>\n%r = 0", "a divisor"),
        ("Pre: %y / C == 1\n%r = and i8 %y, C\n=>\n%r = 0", "a signed division"),
        ("Pre: C < width(%y)\n%t = trunc i32 %y to i4\n%r = lshr %t, C\n=>\n%r = 7", "does not fit i4"),
        ("Pre: isKnownNeverSNaN(%n)\n%a = fmul float %x, 1.0\n%n = fneg %a\n=>\n%n = fneg %x", "arithmetic"),
    ] {
        let error = rule::read(text).unwrap().remove(0).rule.expect_err(text);
        assert!(error.message.contains(message), "{text}: {error}");
    }
}

#[test]
fn a_freeze_is_chosen_freely_only_if_it_has_no_other_use() {
    let verdict =
        |pre: &str| report(&read(&format!("{pre}%f = freeze i8 undef ; %r = add %f, %x => %r = %x")), "").verdict;
    assert!(matches!(verdict(""), Verdict::Refuted(_)));
    assert!(matches!(verdict("Pre: hasOneUse(%f) ; "), Verdict::Proved));
}

#[test]
fn a_refuted_rule_names_what_would_rescue_it() {
    for (text, target, rescues) in [
        ("%r = fadd half %x, 0.0 => %r = fadd %x, -0.0", "", &["nsz"][..]),
        ("%r = fcmp oeq half %x, %x => %r = true", "", &["nnan"]),
        ("%r = fcanonicalize half %x => %r = %x", "", &["nnan", "no signaling NaNs"]),
        ("%r = select %a, %b, false => %r = and %a, %b", "", &["no poison"]),
        ("%r = mul i8 %x, 2 => %r = add %x, %x", "", &["no undef"]),
        (
            "%v = bitcast i16 %x to <2 x i8> ; %r = extractelement %v, 0 => %r = trunc %x",
            "aarch64_be",
            &["little-endian"],
        ),
        ("Pre: isDenormal(K) ; %r = fcanonicalize float K => %r = K", "x86_64", &["denormals on"]),
        ("%r = add i8 %x, 1 => %r = %x", "aarch64_be", &[]),
        // The first instance needs only nsz, but the second is wrong for good.
        ("For: K in {-0.0, 1.0} ; %r = fadd half %x, 0.0 => %r = fadd %x, K", "", &[]),
    ] {
        let rule = read(text);
        let report = report(&rule, target);
        assert!(matches!(report.verdict, Verdict::Refuted(_)), "{text}");
        let found =
            laneproof_verifier::Assumption::that_rescue(&rule, &report, &on(Target::parse(target).ok()), &budget());
        assert_eq!(found.iter().map(|it| it.name()).collect::<Vec<_>>(), rescues, "{text}");
    }
}

#[test]
fn coverage_names_the_modes() {
    for (condition, modes) in [
        ("true", "every mode"),
        ("!mode(daz)", "every mode with daz=off"),
        ("denormalsKept(%x)", "every mode with ftz=off, daz=off"),
        ("mode(ftz) || mode(daz)", "6 of the 8 pairs of instance and mode"),
    ] {
        let rule = read(&format!("For: T in {{float, double}} ; Pre: {condition} ; %r = x86_fmin T %x, %y => %r = %r"));
        assert_eq!(report(&rule, "x86_64").coverage(), format!("T in {{float, double}}; {modes}"));
    }
}

#[test]
fn a_proof_on_one_target_does_not_carry_to_a_different_one() {
    let rule = read("%v = bitcast i16 %x to <2 x i8> ; %r = extractelement %v, 0 => %r = trunc %x");
    let verifier = RuleVerifier::new(&rule);
    for target in Target::ALL {
        let RuleOutcome::Checked(report) = outcome(&verifier, Some(target)) else { panic!("{}", target.name) };
        assert_eq!(matches!(report.verdict, Verdict::Proved), !target.big_endian, "{}", target.name);
    }
}

#[test]
fn nodes_mean_what_selection_dag_says() {
    for (text, is_right) in [
        ("%t = trunc i8 %x to i3 ; %r = sext %t to i8 => %r = sext_inreg %x, 3", true),
        ("%t = trunc i8 %x to i3 ; %r = sext %t to i8 => %r = sext_inreg %x, 4", false),
        ("%r = rotl i8 %x, 3 => %r = rotr %x, 5", true),
        // A node reads its operand once, and a funnel shift reads each of two.
        ("%r = fshl i8 %x, %x, 3 => %r = rotl %x, 3", true),
        ("%r = rotl i8 %x, 3 => %r = fshl %x, %x, 3", false),
        ("%s = lshr i32 %x, 4 ; %r = and %s, 255 => %r = ubfx %x, 4, 8", true),
        ("%a = smax i32 %x, 2 ; %r = smin %a, 9 => %r = smed3 %x, 2, 9", true),
        ("Pre: %x u< 16 && %y u< 16 ; %r = mul i32 %x, %y => %r = mul_u24 %x, %y", true),
        ("%r = mul i32 %x, %y => %r = mul_u24 %x, %y", false),
        ("%m = fmul half %a, %b ; %r = fadd %m, %c => %r = fmad %a, %b, %c", true),
        ("%w = merge_values i8 %a, %b ; %l, %h = unmerge_values i16 %w => %l = %a ; %h = %b", true),
        ("%w = merge_values i8 %a, %b ; %l, %h = unmerge_values i16 %w => %l = %b ; %h = %a", false),
        ("%l, %h = unmerge_values <4 x i8> %v to <2 x i8> => %h = extract_subvector %v, 2", true),
        ("%s = add nuw i8 %x, %y ; %r = lshr %s, 1 => %r = avgflooru %x, %y", true),
        ("%s = add i8 %x, %y ; %r = lshr %s, 1 => %r = avgflooru %x, %y", false),
        ("%r = select_cc SETLT i8 %x, %y, %x, %y => %r = smin %x, %y", true),
        ("%r = select_cc ult i8 %x, %y, %x, %y => %r = smin %x, %y", false),
        ("%s, %c = uaddo_carry i8 %x, %y, false => %s, %c = uaddo %x, %y", true),
        ("%s, %c = uaddo_carry i8 %x, %y, true => %s, %c = uaddo %x, %y", false),
        ("%v = scalar_to_vector %x to <4 x i8> ; %r = extractelement %v, 0 => %r = %x", true),
        ("%v = splat_vector %x to <4 x i8> => %v = scalar_to_vector %x", false),
        ("%n = xor <2 x i64> %x, -1 ; %r = and %n, %y => %r = andnp %x, %y", true),
        ("%r = pmaddwd <8 x i16> %x, 0 to <4 x i32> => %r = 0", true),
        ("%p = insertvalue {i8, i1} poison, %x, 0 ; %r = extractvalue %p, 0 => %r = %x", true),
    ] {
        assert_eq!(holds(text), is_right, "{text}");
    }
}

#[test]
fn float_constants_have_arithmetic() {
    for (text, is_right) in [
        ("Pre: hasExactInverse(K) ; %r = fdiv half %x, K => %r = fmul %x, 1.0 / K", true),
        ("Pre: K == 3.0 ; %r = fdiv half %x, K => %r = fmul %x, 1.0 / K", false),
        ("Pre: isPowerOf2(K) ; %r = fmul half %x, K => %r = ldexp %x, i32 log2(K)", true),
        ("Pre: isNormal(K) && K > 0.0 ; %r = fmul half %x, K => %r = ldexp %x, i32 log2(K)", false),
        ("Pre: K == 0xH0002 ; %k = half K ; %r = i8 -23 => %r = log2(K)", true),
        ("Pre: K == 1.5 ; %k = half K ; %r = half 2.75 => %r = K * K + 1.0 - K / 3.0", true),
    ] {
        assert_eq!(holds(text), is_right, "{text}");
    }
    // The compiler does not flush what it folds.
    let rule = read("Pre: K == 0x3810000000000000 ; %k = float K ; %r = float 0x3800000000000000 => %r = K * 0.5");
    assert!(matches!(report(&rule, "x86_64").verdict, Verdict::Proved));
}
