//! Reads a command line as LLVM's tools do, for the flags that change what is to be checked.

use laneproof_ir::{DenormalMode, Denormals, Dialect, Flags, Format, Function, Op};

/// Flags whose value may be the next word.
const VALUED: [&str; 16] = [
    "o",
    "x",
    "filetype",
    "mtriple",
    "march",
    "mcpu",
    "mattr",
    "data-layout",
    "run-pass",
    "start-after",
    "start-before",
    "stop-after",
    "stop-before",
    "fp-contract",
    "denormal-fp-math",
    "denormal-fp-math-f32",
];

/// Where the input and output go is ours to say, so a RUN line can be pasted.
const OURS: [&str; 6] = ["", "o", "x", "S", "filetype", "disable-output"];

/// Each of these attributes, or its flag `-enable-ATTRIBUTE`, gives every floating-point instruction some flags.
const FAST_MATH: [(&str, &[Flags]); 5] = [
    ("no-nans-fp-math", &[Flags::NNAN]),
    ("no-infs-fp-math", &[Flags::NINF]),
    ("no-signed-zeros-fp-math", &[Flags::NSZ]),
    ("approx-func-fp-math", &[Flags::AFN]),
    ("unsafe-fp-math", &[Flags::REWRITE, Flags::NSZ]),
];

#[derive(Clone, Debug)]
struct Argument {
    /// Without dashes; `None` for a word that is no flag.
    name: Option<String>,
    value: Option<String>,
    words: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Arguments(Vec<Argument>);

impl Arguments {
    pub fn parse(words: &[String]) -> Arguments {
        let mut arguments = Vec::new();
        let mut rest = words.iter();
        while let Some(word) = rest.next() {
            let flag = word.strip_prefix("--").or(word.strip_prefix('-')).filter(|_| word != "--");
            let (name, attached) = flag
                .and_then(|flag| flag.split_once('='))
                .map_or((flag, None), |(name, value)| (Some(name), Some(value)));
            let next = name.filter(|name| attached.is_none() && VALUED.contains(name)).and_then(|_| rest.next());
            let value = attached.map(String::from).or(next.cloned());
            if !name.is_some_and(|name| OURS.contains(&name)) {
                let words = [word].into_iter().chain(next).cloned().collect();
                arguments.push(Argument { name: name.map(String::from), value, words });
            }
        }
        Arguments(arguments)
    }

    /// The words, less the flags named in `except`.
    pub fn words<'a>(&'a self, except: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let kept =
            self.0.iter().filter(|argument| !argument.name.as_deref().is_some_and(|name| except.contains(&name)));
        kept.flat_map(|argument| &argument.words).map(String::as_str)
    }

    /// The words before the first flag: the rest of a command such as `nice llc`.
    pub fn leading_words(&self) -> impl Iterator<Item = &str> {
        self.0.iter().take_while(|argument| argument.name.is_none()).map(|argument| argument.words[0].as_str())
    }

    /// The value of each use of a flag; empty for a bare switch.
    pub fn values<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a str> {
        let uses = self.0.iter().filter(move |argument| argument.name.as_deref() == Some(name));
        uses.map(|argument| argument.value.as_deref().unwrap_or_default())
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).last()
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| ["", "1", "true", "True", "TRUE"].contains(&value))
    }

    /// Writes into `function` what these flags promise about it, as the compiler does: where it has no
    /// attribute that says otherwise.
    pub fn apply_to(&self, function: &mut Function) {
        let stated = function.stated_keys.clone();
        let is_open = |key: &str| !stated.iter().any(|own| own == key);
        let is_on = |key: &str| is_open(key) && self.is_on(&format!("enable-{key}"));
        let mut promised = if self.value("fp-contract") == Some("fast") { Flags::CONTRACT } else { Flags::NONE };
        for flags in FAST_MATH.iter().filter(|(key, _)| is_on(key)).flat_map(|(_, flags)| *flags) {
            promised |= *flags;
        }
        for inst in function.body.iter_mut().filter(|inst| inst.op == Op::FCmp || inst.ty.format().is_some()) {
            inst.flags |= promised & inst.op.flags();
        }
        for format in Format::ALL {
            let keys = &["denormal-fp-math-f32", "denormal-fp-math"][usize::from(format != Format::Single)..];
            let both = match keys.iter().take_while(|key| is_open(key)).find_map(|key| self.value(key)) {
                Some("ieee") => Denormals::Kept,
                Some("preserve-sign") => Denormals::PreserveSign,
                Some("positive-zero") => Denormals::PositiveZero,
                Some("dynamic") => Denormals::Dynamic,
                _ => continue,
            };
            // The mode of a machine function is not the flags' to change.
            if function.dialect == Dialect::Ir || function.mode.denormals(format) == DenormalMode::KEPT {
                *function.mode.denormals_mut(format) = DenormalMode { output: both, input: both };
            }
        }
    }
}
