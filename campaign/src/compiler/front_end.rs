//! A compiler of source files, `clang` or `rustc`, and how to ask it for each stage of its work.

use super::{Arguments, Attempt, Compiler, Crash, Limits, Tool, Trouble, trouble};
use crate::error::{Error, Result};
use crate::process::{self, ScratchFolder};
use std::path::{Path, PathBuf};
use std::process::Command;

/// A whole file, with its headers, may take this many times the limit for one function.
const FILE_WEIGHT: u32 = 12;

/// With a flag that starts so, the output is not meant to do just what the source does, or is no final code.
const UNCHECKABLE: [&str; 12] = [
    "-fsanitize=",
    "-fsanitize-coverage",
    "-fprofile-generate",
    "-fcs-profile-generate",
    "-fprofile-arcs",
    "--coverage",
    "-finstrument-function",
    "-fmemory-profile",
    "-flto",
    "linker-plugin-lto",
    "profile-generate",
    "sanitizer=",
];

/// They choose what `clang` writes, or ask for a further file.
const CLANG_OUTPUTS: [&str; 12] = [
    "-c",
    "-S",
    "-E",
    "-emit-llvm",
    "-MD",
    "-MMD",
    "-MP",
    "-gsplit-dwarf",
    "-save-temps",
    "-fsave-optimization-record",
    "-fstack-usage",
    "-ftime-trace",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Driver {
    Clang,
    Rustc,
}

/// What a front end is asked to make of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Product {
    /// The IR that its optimizer starts from.
    Unoptimized,
    Optimized,
    /// Assembly, or MIR if a flag stops the back end early.
    Listing,
    Object,
}

#[derive(Clone, Debug)]
pub struct FrontEnd {
    program: String,
    /// The user's, less those that say what to write.
    flags: Vec<String>,
    driver: Driver,
    version: String,
    release: u32,
    limits: Limits,
}

impl Driver {
    /// The flags that choose the output: those that stand alone, and those that take a value.
    fn output_flags(self) -> [&'static [&'static str]; 2] {
        match self {
            Driver::Clang => [&CLANG_OUTPUTS, &["-o", "-MF", "-MT", "-MQ", "-MJ"]],
            Driver::Rustc => [&[], &["-o", "--out-dir", "--emit"]],
        }
    }

    fn flags_for(self, product: Product) -> &'static [&'static str] {
        match (self, product) {
            (Driver::Clang, Product::Unoptimized) => &["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"],
            (Driver::Clang, Product::Optimized) => &["-S", "-emit-llvm"],
            (Driver::Clang, Product::Listing) => &["-S"],
            (Driver::Clang, Product::Object) => &["-c"],
            (Driver::Rustc, Product::Unoptimized) => &["--emit=llvm-ir=-", "-Cno-prepopulate-passes"],
            (Driver::Rustc, Product::Optimized) => &["--emit=llvm-ir=-"],
            (Driver::Rustc, Product::Listing) => &["--emit=asm=-"],
            (Driver::Rustc, Product::Object) => &["--emit=obj=-"],
        }
    }
}

impl FrontEnd {
    /// Whether the name of `program` says that it is one.
    pub fn is_named(program: &str) -> bool {
        let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
        name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| word == "clang" || word == "rustc")
    }

    /// Asks the program of `command` what it is.
    pub fn new(command: &[String], mut limits: Limits) -> Result<FrontEnd> {
        let (program, words) = command.split_first().ok_or(Error::Usage("name a compiler after `--`".into()))?;
        let words = super::flags::expanded(words, 0)?;
        limits.time = limits.time.saturating_mul(FILE_WEIGHT);
        let leading = || words.iter().take_while(|word| !word.starts_with('-'));
        let ask = |flags: &[&str]| {
            let time = limits.time.max(Limits::default().time);
            let answer = process::run(Command::new(program).args(leading()).args(flags), b"", time, None)?;
            Ok::<_, Error>(String::from_utf8_lossy(&answer.output).into_owned())
        };
        let number_after = |text: &str, mark: &str| {
            text.split_once(mark)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
        };
        let about = ask(&["--version"])?;
        let found = match about.starts_with("rustc ") {
            true => number_after(&ask(&["-vV"])?, "LLVM version: ").map(|release| (Driver::Rustc, release)),
            false => number_after(&about, "clang version ").map(|release| (Driver::Clang, release)),
        };
        let (driver, release) = found
            .ok_or_else(|| Error::Usage(format!("source files need clang or rustc, and `{program}` is neither")))?;
        let is_uncheckable = |word: &&String| {
            let option = ["-C", "-Z"].iter().find_map(|prefix| word.strip_prefix(prefix)).unwrap_or(word);
            UNCHECKABLE.iter().any(|start| option.starts_with(start))
        };
        if let Some(flag) = words.iter().find(is_uncheckable) {
            return Err(Error::Usage(format!("with `{flag}` the output is not just the source's code: leave it out")));
        }
        let ([alone, valued], mut flags, mut rest) = (driver.output_flags(), Vec::new(), words.iter());
        while let Some(word) = rest.next() {
            match word.split_once('=').map_or(word.as_str(), |(name, _)| name) {
                name if valued.contains(&name) && name == word => drop(rest.next()),
                name if valued.contains(&name) || alone.contains(&name) => {}
                _ => flags.push(word.clone()),
            }
        }
        let version = about.lines().next().unwrap_or_default().into();
        Ok(FrontEnd { program: program.clone(), flags, driver, version, release, limits })
    }

    /// Of the files that it compiles.
    pub fn extensions(&self) -> &'static [&'static str] {
        match self.driver {
            Driver::Clang => &["c", "cc", "cpp", "cxx"],
            Driver::Rustc => &["rs"],
        }
    }

    pub(crate) fn is_rust(&self) -> bool {
        self.driver == Driver::Rustc
    }

    /// The words that give `flag` to its LLVM.
    pub(crate) fn passing_on(&self, flag: &str) -> [String; 2] {
        match self.driver {
            Driver::Clang => ["-mllvm".into(), flag.into()],
            Driver::Rustc => ["-C".into(), format!("llvm-args={flag}")],
        }
    }

    /// The command writes to standard output, and works in the folder that comes with it.
    fn command(
        &self,
        file: &Path,
        product: Product,
        llvm_flags: &[String],
    ) -> Result<(Command, Option<ScratchFolder>)> {
        let mut command = Command::new(&self.program);
        command.args(&self.flags).args(self.driver.flags_for(product)).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        match self.driver {
            Driver::Clang => command.args(["-fno-discard-value-names", "-fno-crash-diagnostics"]),
            Driver::Rustc => {
                let has_type = self.flags.iter().any(|flag| flag.starts_with("--crate-type"));
                command.args((!has_type).then_some("--crate-type=lib")).arg("-Ccodegen-units=1");
                // Otherwise a small public function is left for its callers to compile.
                command.arg("-Zcross-crate-inline-threshold=never").env("RUSTC_BOOTSTRAP", "1").env("RUSTC_ICE", "0")
            }
        };
        command.args(llvm_flags.iter().flat_map(|flag| self.passing_on(flag)));
        let folder = self.is_rust().then(ScratchFolder::new).transpose()?;
        command.args(folder.iter().flat_map(|folder| ["--out-dir".as_ref(), folder.path()]));
        command.args((!self.is_rust()).then_some(["-o", "-"]).into_iter().flatten());
        command.arg(Path::new(if file.to_string_lossy().starts_with('-') { "." } else { "" }).join(file));
        Ok((command, folder))
    }

    pub(crate) fn make(&self, file: &Path, product: Product, llvm_flags: &[String]) -> Attempt<Vec<u8>> {
        let (mut command, _folder) = self.command(file, product, llvm_flags)?;
        let finished = process::run(&mut command, b"", self.limits.time, self.limits.memory_bytes)?;
        if finished.succeeded() {
            return Ok(Ok(finished.output));
        }
        let output = finished.diagnostics.clone();
        Ok(Err(match trouble(finished) {
            // The driver outlives the process that compiles.
            Trouble::Rejected(summary) if output.contains("Stack dump:") => {
                Trouble::Crashed(Crash { summary, pass: None, is_hang: false, output })
            }
            Trouble::Rejected(_) if product == Product::Unoptimized => Trouble::Rejected(output.trim_end().into()),
            trouble => trouble,
        }))
    }

    /// Each optional pass that runs on the way to `product`, in order, as `PASS on FUNCTION`.
    pub(crate) fn passes(&self, file: &Path, product: Product) -> Result<Vec<String>> {
        let (mut command, _folder) = self.command(file, product, &["-opt-bisect-limit=-1".into()])?;
        let said = process::all_diagnostics(&mut command, self.limits.time, self.limits.memory_bytes)?;
        let pass = |line: &str| Some(line.strip_prefix("BISECT: running pass (")?.split_once(") ")?.1.to_owned());
        Ok(said.lines().filter_map(pass).collect())
    }

    /// What describes its optimizer to a checker. It is never run.
    pub(crate) fn optimizer(&self) -> Compiler {
        Compiler {
            program: self.program.clone(),
            arguments: Arguments::parse(&[], ""),
            tool: Tool::Opt,
            version: self.version.clone(),
            release: self.release,
            default_triple: String::new(),
            limits: self.limits,
            answers: Default::default(),
            features: Default::default(),
            ignored: Default::default(),
            stop: Default::default(),
        }
    }

    /// An `llc` of its release, which builds the code that calls its functions. It is looked for in `folder`, beside
    /// the front end, and on the path. An error says what is missing.
    pub(crate) fn back_end(&self, folder: Option<&Path>) -> std::result::Result<Compiler, String> {
        let beside = super::identity::executable(&self.program).map(|program| program.with_file_name("llc"));
        let named = format!("llc-{}", self.release);
        let programs =
            folder.map(|it| it.join("llc")).into_iter().chain(beside).chain([&named, "llc"].map(PathBuf::from));
        let contraction = self.flags.iter().rev().find_map(|flag| match flag.as_str() {
            "-ffast-math" | "-Ofast" => Some("fast"),
            flag => flag.strip_prefix("-ffp-contract="),
        });
        let flags = (contraction == Some("fast")).then(|| "-fp-contract=fast".to_owned());
        let llc = |program: PathBuf| {
            let command: Vec<String> = [program.to_string_lossy().into()].into_iter().chain(flags.clone()).collect();
            Compiler::new(&command, self.limits).ok().filter(|llc| llc.release == self.release)
        };
        programs.into_iter().find_map(llc).ok_or_else(|| format!("machine code with no {named} to build its caller"))
    }
}
