//! LLVM IR and inputs as text, on generated functions.

use laneproof_generator::{Inputs, Profile, Random, Settings, Syntax, Values, generate};
use laneproof_interp::Input;
use laneproof_ir::{Function, Target, ll};
use std::io::Write;
use std::process::{Command, Stdio};

fn functions(count: u64, adjust: impl Fn(&mut Settings, usize)) -> Vec<Function> {
    let function = |(case, profile): (u64, &Profile)| {
        let mut settings = Settings::new(*profile);
        adjust(&mut settings, case as usize);
        let mut function = generate(&settings, &mut Random::for_case(3, case));
        function.name = format!("f{case}");
        function
    };
    (0..count).zip(Profile::ALL.iter().cycle()).map(function).collect()
}

fn read(text: &str) -> Vec<Function> {
    let definitions = ll::read(text).unwrap().definitions.into_iter();
    definitions.map(|it| it.function.unwrap_or_else(|error| panic!("{error}\n{}", &text[it.span]))).collect()
}

#[test]
fn print_read_print_is_stable() {
    let any = |settings: &mut Settings, case: usize| {
        (settings.syntax, settings.target) = (Syntax::Any, Target::ALL.get(case % (Target::ALL.len() + 2)))
    };
    for function in functions(4000, any) {
        let text = ll::print(&[&function], 22);
        assert_eq!(ll::print(&[&read(&text)[0]], 22), text);
        let as_saved = format!("\u{feff}; CHECK: é\r\n{}", text.replace('\n', " ; comment\r\n").replace("  ", "\t"));
        assert_eq!(ll::print(&[&read(&as_saved)[0]], 22), text);
        assert_eq!(ll::print(&[&read(&as_saved.replace('\n', ""))[0]], 22), text);
    }
}

#[test]
fn each_release_of_opt_accepts_what_we_print_and_we_read_what_it_prints() {
    for release in [13, 14, 15, 16, 19, 22] {
        let functions = functions(700, |settings, _| settings.release = release);
        let program = format!("opt-{release}");
        let pointers = match release {
            13 => Some("-force-opaque-pointers"),
            14 => Some("-opaque-pointers"),
            _ => None,
        };
        let opt = Command::new(&program)
            .args(["-S", "-passes=verify"])
            .args(pointers)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut opt = opt.unwrap_or_else(|error| panic!("this test needs {program}: {error}"));
        opt.stdin
            .take()
            .unwrap()
            .write_all(ll::print(&functions.iter().collect::<Vec<_>>(), release).as_bytes())
            .unwrap();
        let output = opt.wait_with_output().unwrap();
        assert!(output.status.success(), "{program} refused it");
        let operations = |functions: &[Function]| {
            functions
                .iter()
                .flat_map(|it| &it.body)
                .map(|inst| (inst.op, inst.flags.without(laneproof_ir::Flags::NUSW), inst.align))
                .collect::<Vec<_>>()
        };
        assert!(
            operations(&read(&String::from_utf8(output.stdout).unwrap())) == operations(&functions),
            "{program} changed an operation"
        );
    }
}

#[test]
fn an_input_survives_as_arguments() {
    for (case, function) in (0..).zip(functions(700, |_, _| {})) {
        let words = Inputs::new(&[&function], Values::All).draw(&mut Random::from_seed(case)).to_arguments(&function);
        let again = Input::from_arguments(&function, &words).unwrap_or_else(|error| panic!("{error}: {words:?}"));
        assert_eq!(again.to_arguments(&function), words);
    }
}
