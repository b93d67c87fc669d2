use laneproof_ir::rule::{self, Rewrite, Role, Rule};
use laneproof_ir::{Error, ErrorKind, Format, FpMode, Op, Operand, Target, ll};
use std::path::Path;

/// Reads one rule, in which `|` with spaces around it and `=>` break the line.
fn read(text: &str) -> Result<Rule, Error> {
    let mut rules = rule::read(&text.replace(" | ", "\n").replace(" => ", "\n=>\n")).unwrap();
    assert_eq!(rules.len(), 1, "{text}");
    rules.remove(0).rule
}

fn first(text: &str) -> Rewrite {
    read(text).unwrap().instances()[0].build(None, FpMode::default()).unwrap()
}

fn corpus() -> Vec<String> {
    let folders = ["rules", "wrong"].map(|name| Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus").join(name));
    let files = folders.iter().flat_map(|folder| folder.read_dir().unwrap());
    files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect()
}

fn printed(text: &str) -> Vec<String> {
    rule::read(text).unwrap().into_iter().map(|definition| definition.rule.unwrap().to_string()).collect()
}

#[test]
fn coverage_says_which_instances_exist() {
    for (text, coverage) in [
        ("%r = add i8 %x, 0 => %r = %x", "the types as written"),
        ("%r = add %x, 0 => %r = %x", "%x in {i1, i4, i8, i16, i32, i64}"),
        // An inferred type holds its literals as signed numbers.
        ("%r = mul %x, 8 => %r = shl %x, 3", "%x in {i8, i16, i32, i64}"),
        ("%r = fadd %x, -0.0 => %r = %x", "%x in {half, float, double}"),
        ("%r = zext %x to i8 => %r = zext %x", "%x in {i1, i4}"),
        ("%r = reduce_add %x to i8 => %r = 0", "lanes(%x) in {2, 4, 8}"),
        ("%a = zext Ty %x to i8 | %r = zext Ty %y to i16 => %r = 0", "%x in {i1, i4}"),
        ("For: T in {i8, <2 x i16>} | %r = add T %x, 0 => %r = %x", "T in {i8, <2 x i16>}"),
        (
            "For: N in 1..3, W in {N*4, 8} | %r = add <N x i(W)> %x, 0 => %r = %x",
            "N in {1, 2}, W in {4, 8}, except N=2, W=4",
        ),
        (
            "For: N in {2, 4}, S in {2, 4} | Pre: S <= N | %r = <N/S x i8> %x => %r = %x",
            "N in {2, 4}, S in {2, 4}, except N=2, S=4",
        ),
        ("For: (A, B) in {(1, 2), (1, 3)} | %r = add i8 A, B => %r = A + B", "(A, B) in {(1, 2), (1, 3)}"),
    ] {
        assert_eq!(read(text).unwrap().coverage(), coverage, "{text}");
    }
}

#[test]
fn statements_become_instructions() {
    for (text, after) in [
        ("%r = i8 %x => %r = add nsw %x, 2 + 3 * 4", "%r = add nsw i8 %x, 14"),
        ("%r = i8 %x => %r = shl %x, width(%x) - 1", "%r = shl i8 %x, 7"),
        ("For: K in {1 + 1} | %r = i8 %x => %r = mul %x, K * 3", "%r = mul i8 %x, 6"),
        (
            "%r = <2xhalf> %x => %r = fmul %x, <half -1.5, 0xH7C01>",
            "%r = fmul <2 x half> %x, <half -1.5, half 0xH7C01>",
        ),
        ("%r = <2 x i8> %x => %r = add %x, splat (i8 3)", "%r = add <2 x i8> %x, <i8 3, i8 3>"),
        (
            "%r = <3 x i8> %x => %r = shufflevector %x, undef, <i<3: i == 1 ? -1 : 2 - i>",
            "%r = shufflevector <3 x i8> %x, <3 x i8> undef, <3 x i32> <i32 2, i32 poison, i32 0>",
        ),
        ("%r = zext i8 %x to i16 => %r = ZExtOrTrunc %x", "%r = zext i8 %x to i16"),
        ("store i8 %x, i8* %p, align 4 => store %x, %p, align 2", "store i8 %x, ptr %p, align 2"),
    ] {
        let lines = ll::print_instructions(&first(text).after);
        assert_eq!(lines.iter().map(|line| line.trim()).collect::<Vec<_>>(), [after], "{text}");
    }
}

#[test]
fn a_rewrite_tells_pattern_from_precondition() {
    let rewrite = first(
        "Pre: hasOneUse(%s) && M[0] == 0 && !MaskedValueIsZero(%y, C) && MaskedValueIsZero(%x, C) \
         | %s = shufflevector <2 x i8> %x, %y, <2 x i32> M | %t = add %s, C | %r = xor %t, 1 \
         => %t = sub %s, -C | %r = xor %t, 1",
    );
    assert_eq!(rewrite.roles, [Role::Value, Role::Value, Role::Mask, Role::Constant]);
    let noundef: Vec<_> = rewrite.before.params.iter().map(|param| param.attrs.noundef).collect();
    assert_eq!(noundef, [false, false, true, true]);
    let ops = |wanted: bool| -> Vec<Op> {
        rewrite.before.body.iter().zip(&rewrite.pattern).filter(|(_, is)| **is == wanted).map(|(it, _)| it.op).collect()
    };
    assert_eq!(ops(true), [Op::ShuffleVector, Op::Add, Op::Xor]);
    // The negated analysis says nothing, so it leaves no trace.
    assert_eq!(ops(false), [Op::ExtractElement, Op::ICmp, Op::And, Op::ICmp, Op::Known, Op::Assume, Op::Assume]);
    assert_eq!((rewrite.root, rewrite.one_use), (Operand::Inst(2), vec![Operand::Inst(0)]));
    assert_eq!(rewrite.kept, [Some(0), None, None, None]);
    let results: Vec<_> = rewrite.after.results.iter().map(|output| output.name.as_str()).collect();
    assert_eq!(results, ["r", "t"]);
}

#[test]
fn conditions_choose_targets_and_modes() {
    let applies = |condition: &str, statement: &str| -> Vec<(&str, usize)> {
        let rule = read(&format!("Pre: {condition} | %r = {statement} => %r = %x")).unwrap();
        let instance = &rule.instances()[0];
        let modes = |target: &'static Target| {
            let all = target.modes_for(instance.formats());
            (target.name, all.into_iter().filter(|mode| instance.build(Some(target), *mode).is_some()).count())
        };
        Target::ALL.iter().map(modes).filter(|(_, count)| *count > 0).collect()
    };
    assert_eq!(applies("!littleEndian()", "fneg float %x"), [("aarch64_be", 1), ("armeb", 1), ("powerpc64", 1)]);
    assert_eq!(applies("target(amdgcn:gfx11+)", "i8 %x"), [("amdgcn:gfx11", 1), ("amdgcn:gfx12", 1)]);
    assert_eq!(applies("target(amdgcn:fiji, intel-gpu)", "i8 %x"), [("amdgcn:gfx8", 1), ("intel-gpu", 1)]);
    assert_eq!(applies("mode(daz)", "fadd half %x, 0.0"), [("x86_64", 2)]);
    assert_eq!(applies("denormalsKept(%x)", "fmin_legacy %x, %x"), [("amdgcn:gfx6", 4), ("amdgcn:gfx7", 4)]);

    let rule = read("%r = fmin_legacy %x, %x => %r = %x").unwrap();
    let instance = &rule.instances()[0];
    assert_eq!((instance.formats(), instance.needs_target()), (&[Format::Single][..], true));
    let error = instance.check_operations(Target::parse("x86_64").unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "1:1: x86_64 has no fmin_legacy");
}

#[test]
fn faults_have_a_place_and_a_reason() {
    for (text, message) in [
        ("%r = addd %x, 1 => %r = %x", "1:6: unknown operation `addd`"),
        ("%r = add %x => %r = %x", "1:6: add takes 2 operands"),
        ("%r = add exact %x, 1 => %r = %x", "1:10: add does not take `exact`"),
        ("%r = icmp olt %x, 1 => %r = 0", "1:11: expected a predicate of icmp, found `olt`"),
        ("%r = add %x, 1 => %r = %y", "3:6: %y does not occur on the before side"),
        ("Pre: C > 0 | %r = %x => %r = %x", "1:6: C does not occur on the before side"),
        ("%r = add %x, 1 => %s = %x", "1:1: the after side must define %r"),
        ("%r = add %x, 1 => %x = 0", "3:1: %x is an input, which cannot be defined"),
        ("%r = %x | %r = %x => %r = %x", "2:1: %r is defined twice"),
        ("%r = %x => %r = %x + 1", "3:9: an expression in a statement cannot depend on a run-time value"),
        ("Pre: C == undef | %r = C => %r = C", "1:11: undef and poison can only be an operand or a lane of one"),
        ("Pre: isOdd(C) | %r = C => %r = C", "1:6: unknown function `isOdd`"),
        ("Pre: mode(fast) | %r = C => %r = C", "1:11: unknown mode `fast`; `laneproof targets` lists them"),
        ("%r = add i8 %x, 1 => %r = fneg %x", "3:11: no types fit this rule: this is i8, where any float is needed"),
        ("%r = trunc i8 %x to i16 => %r = 0", "1:1: no types fit this rule: trunc cannot make i16 from (i8)"),
        ("%r = add i4 %x, 16 => %r = %x", "1:17: no types fit this rule: 16 does not fit i4"),
        ("For: N in {1, 2} | Pre: N > 2 | %r = %x => %r = %x", "2:6: this rule never applies"),
        ("Pre: target(x86_64) && mode(ieee) | %r = %x => %r = %x", "1:6: this rule never applies"),
        ("%r = fmin_legacy %x, %y => %r = x86_fmin %x, %y", "1:1: this rule never applies"),
        ("For: N in {1}, N in {2} | %r = %x => %r = %x", "1:16: N is a variable already"),
        ("For: (A, B) in {(1, 2), 3} | %r = %x => %r = %x", "1:25: expected 2 values in parentheses"),
        ("store i8 0, %p | %r = load i8, %p => %r = %r", "4:6: %r follows a store"),
        ("%r = %x", "1:1: this rule has no line `=>`"),
        ("%r = %x é => %r = %x", "1:9: unexpected character `é`"),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.to_string().starts_with(message) && error.kind == ErrorKind::Invalid, "{text}: {error}");
    }
    assert_eq!(read("%r = alloca i8 => %r = null").unwrap_err().kind, ErrorKind::Unsupported);
}

#[test]
fn one_bad_rule_leaves_the_others() {
    let text = "Name: bad\n%r = ?\n=>\n%r = 0\n\nPre: C == 0 ; why\n%r = i8 C\n=>\n%r = 0 ; done\n";
    let rules = rule::read(text).unwrap();
    let found: Vec<_> = rules.iter().map(|it| (it.name.as_str(), it.at.line, it.rule.is_ok())).collect();
    assert_eq!(found, [("bad", 1, false), ("rule 2", 6, true)]);
    assert_eq!(&text[rules[1].span.clone()], "Pre: C == 0 ; why\n%r = i8 C\n=>\n%r = 0");
}

#[test]
fn printing_is_stable_and_layout_does_not_matter() {
    for text in corpus() {
        let clean = printed(&text);
        assert_eq!(printed(&clean.join("\n")), clean);
        assert_eq!(printed(&text.replace('\n', " ; note\r")), clean);
        assert_eq!(printed(&format!("\u{feff}{}", text.replace('\n', " ; note\r\n").replace(", %", ",\t%"))), clean);
    }
}

#[test]
fn rules_past_the_limits_are_refused() {
    let deep = format!("Pre: {}C{} == 0 | %r = C => %r = C", "(".repeat(10_000), ")".repeat(10_000));
    let long = format!("%r = C => %r = C{}", "+C".repeat(10_000));
    for text in [
        &deep,
        &long,
        "For: A in 0..1000, B in 0..1000 | %r = i8 %x => %r = %x",
        "Pre: all(i<4096: all(j<4096: all(k<4096: i + j + k >= 0))) | %r = C => %r = C",
        "Pre: all(i<4096: C != i) | %r = <4096 x i4096> C => %r = C",
    ] {
        assert!(read(text).unwrap_err().message.contains("limit of"), "{text}");
    }
}

#[test]
fn damaged_rules_never_panic() {
    const PIECES: [&str; 16] =
        ["<", ">", "(", ")", ",", "0", "-1", "%x", "C", "N", "undef", "i1", "ptr", "{i8, i1}", "\n", "?"];
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    let mut refused = 0;
    for text in corpus().iter().flat_map(|text| printed(text)) {
        for _ in 0..20 {
            let mut words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
            let (place, other) = (below(words.len()), words[below(words.len())]);
            words[place] = [PIECES[below(PIECES.len())], other, ""][below(3)];
            for definition in rule::read(&words.concat()).unwrap() {
                refused += usize::from(definition.rule.is_err());
                let instance = definition.rule.iter().map(|rule| &rule.instances()[0]).next();
                Target::ALL
                    .iter()
                    .for_each(|target| drop(instance.map(|it| it.build(Some(target), FpMode::default()))));
            }
        }
    }
    assert!(refused > 1000, "{refused}");
}

/// Whether some way to write one statement of that operation has an instance.
fn can_be_written(name: &str) -> bool {
    let Some(signature) = rule::signature(name) else { return false };
    let (predicate, results) = (if signature.has_predicate { "eq" } else { "" }, signature.results.len());
    let predicate = if name == "fcmp" { "oeq" } else { predicate };
    let operands = |immediate: &str| {
        let operand = |(index, slot): (usize, &laneproof_ir::signature::Slot)| match slot.immediate {
            true => immediate.to_owned(),
            false => format!("%x{index}"),
        };
        Vec::from_iter(signature.args.iter().enumerate().map(operand)).join(", ")
    };
    let texts = ["0", "8", "16"].map(|immediate| match results {
        0 => format!("{name} {} => skip", operands(immediate)),
        _ => format!("%r = {name} {predicate} {} => %r = %r", operands(immediate)),
    });
    // That no open type fits shows that the name and the operands were understood.
    texts.iter().any(|text| read(text).map_or_else(|error| error.message.contains("no types fit"), |_| true))
}

#[test]
fn every_operation_of_any_reader_has_a_name_in_rules() {
    use laneproof_ir::{Spelling, node, row};
    let listed: Vec<&str> = rule::operations().into_iter().map(|(name, _)| name).collect();
    let is_left_out = |op: &Op| match op {
        Op::MemCpy | Op::MemMove | Op::MemSet => false,
        _ => op.needs_a_module() || matches!(op, Op::Known | Op::NotPoison | Op::AddrSpaceCast),
    };
    let mut names = Vec::new();
    for op in Op::all().filter(|op| !is_left_out(op)) {
        assert!(listed.contains(&op.name()), "{op:?}");
        names.push(op.name().to_owned());
        names.extend(if let Spelling::Intrinsic(name, _) = op.spelling() {
            Some(name.replace('.', "_"))
        } else {
            None
        });
    }
    names.extend(row::all().flat_map(|row| &row.forms).map(|form| form.intrinsic.replace('.', "_")));
    names.extend(node::all().flat_map(|node| [node.name, node.opcode]).map(String::from));
    names.extend(node::OPERATIONS.iter().map(|(opcode, ..)| opcode.to_string()));
    for name in names.iter().filter(|name| !name.is_empty()) {
        assert!(rule::signature(name).is_some(), "{name}");
    }
    // These have a syntax of their own, which other tests cover.
    let special = ["getelementptr", "extractvalue", "insertvalue", "unmerge_values"];
    let unwritable =
        listed.iter().filter(|name| row::named(name).is_none() && !special.contains(name) && !can_be_written(name));
    assert_eq!(Vec::from_iter(unwritable), [&""; 0]);
}

#[test]
fn every_form_of_a_row_can_be_written() {
    for row in laneproof_ir::row::all() {
        let form = &row.forms[row.forms.len() - 1];
        let operand = |(index, ty): (usize, &laneproof_ir::Type)| match form.literals[index].first() {
            Some(values) => format!("{ty} {}", values.start()),
            None => format!("{ty} %x{index}"),
        };
        let operands = Vec::from_iter(form.args.iter().enumerate().map(operand)).join(", ");
        if !form.args.iter().chain([&form.result]).any(laneproof_ir::Type::is_scalable) {
            let text = format!("%r = {} {operands} to {} => %r = %r", row.name, form.result);
            assert_eq!(
                read(&text).map(|rule| rule.instances().len()).map_err(|error| error.to_string()),
                Ok(1),
                "{text}"
            );
        }
    }
}

#[test]
fn spellings_of_one_operation_give_one_function() {
    let body = |statement: &str| {
        let rule = read(&format!("%r = {statement} => %r = %r")).unwrap_or_else(|error| panic!("{statement}: {error}"));
        ll::print_instructions(&rule.instances()[0].build(None, FpMode::default()).unwrap().before)
    };
    for (own, others) in [
        ("lshr exact i8 %x, %y", &["ISD::SRL exact i8 %x, %y", "G_LSHR exact i8 %x, %y", "SRL exact i8 %x, %y"][..]),
        ("sext_inreg i8 %x, 3", &["ISD::SIGN_EXTEND_INREG i8 %x, 3", "TargetOpcode::G_SEXT_INREG i8 %x, 3"]),
        ("uavgfloor <2 x i8> %x, %y", &["AVGFLOORU <2 x i8> %x, %y", "avgflooru <2 x i8> %x, %y"]),
        ("ctlz i8 %x, false", &["G_CTLZ i8 %x", "ISD::CTLZ i8 %x"]),
        ("x86_fmin float %x, %y", &["X86ISD::FMIN float %x, %y"]),
        ("fminnum float %x, %y", &["fmin float %x, %y", "G_FMINNUM float %x, %y", "minnum float %x, %y"]),
        ("smed3 i32 %x, %y, %z", &["AMDGPUISD::SMED3 i32 %x, %y, %z", "G_AMDGPU_SMED3 i32 %x, %y, %z"]),
        ("select_cc slt i8 %x, %y, i8 %a, %b", &["ISD::SELECT_CC SETLT i8 %x, %y, i8 %a, %b"]),
        ("ftrunc float %x", &["G_INTRINSIC_TRUNC float %x", "ISD::FTRUNC float %x"]),
    ] {
        others.iter().for_each(|other| assert_eq!(body(other), body(own), "{other}"));
    }
    // A name in capitals with no operands is still a symbolic constant.
    assert_eq!(first("%r = i8 ADD => %r = ADD - 1").roles, [Role::Constant]);
    assert_eq!(first("%s = i8 ADD | %r = ADD => %r = ADD").roles, [Role::Constant]);
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    for (text, message) in [
        ("%r = sext_in_reg %x, 1 => %r = %x", "did you mean `sext_inreg`?"),
        ("%r = ISD::AVGFLOOR_U <2 x i8> %x, 1 => %r = %x", "did you mean `avgflooru`?"),
        ("%r = X86ISD::ADD %x, 1 => %r = %x", "unknown operation `X86ISD::ADD`"),
        ("%r = qqqqq <2 x i8> %x => %r = %x", "`laneproof targets` lists them"),
        ("Pre: isPowerOfTwo(C) | %r = C => %r = C", "did you mean `isPowerOf2`?"),
        ("%a, %b = add %x, 1 => %b = %x", "this does not have 2 results"),
        ("%a, %b = unmerge_values i32 %x to i8 => %b = 0", "i32 is not 2 times i8"),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.message.contains(message), "{text}: {error}");
    }
}

#[test]
fn operators_make_no_open_type_a_float() {
    let coverage = read("%r = select %c, C1, C1 + C2 => %r = C1").unwrap().coverage();
    assert_eq!(coverage, "C1 in {i1, i4, i8, i16, i32, i64}");
}

#[test]
fn an_amendment_keeps_comments_and_line_ends() {
    let amendment = rule::Amendment {
        conditions: vec!["C != 0".into()],
        flags: vec![("%r".into(), laneproof_ir::Flags::NSW)],
        only: Vec::new(),
    };
    let text = "Name: a ; one\r\n\t%r = ISD::ADD %x, C ; two\r\n=>\r\n%r = add %x, C";
    let amended = "Name: a ; one\r\n\tPre: C != 0\r\n\t%r = ISD::ADD nsw %x, C ; two\r\n=>\r\n%r = add %x, C";
    assert_eq!(amendment.applied_to(text).unwrap(), amended);
}
