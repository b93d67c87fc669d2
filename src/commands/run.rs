use crate::Outcome;
use crate::flags::{Format, Named, Reading};
use crate::report::{Status, course, inform, lane, objects, print};
use crate::rules::RuleFile;
use crate::source::{Holds, Source};
use laneproof_interp::{Input, Options, Run, Shown};
use laneproof_ir::{Error, ErrorKind, Function, Op, Type, ll};
use serde_json::json;
use std::path::PathBuf;

const UNFINISHED: &str = "unknown: the run does not end within the limits, or its way depends on a choice";

/// Interpret a function, or one side of a rule
#[derive(clap::Args)]
#[command(after_help = "\
Arguments:
  1.5, -1, 0x7fc00001, poison, undef   an IR constant, or a lane's bits; one lane stands for all
  '<1, 2, undef, 4>'                   a vector, with or without types
  @a, @a+4, null                       a pointer into the object `a`
  a=0102uupp, a+16=ff                  its bytes (uu undef, pp poison); the others are zero
  a:size=64, a:at=0x1000               its size and address
  a+8=@b                               a pointer in memory; a global is the object of its name
  event.1=7, event.1:a+4=ff            what the first unknown call returns, and writes
  vscale=4                             the length of scalable vectors [default: the shortest]
  rounding=upward                      the mode in which a strictfp function starts
  denormals=preserve-sign              what a dynamic denormal mode turns out to be

Example:
  laneproof run examples/right/zero-extend.ll --function src --trace '<1, 2, 3, poison>'")]
pub struct Args {
    /// A .ll, .bc, .mir or .opt file, or `-` for standard input
    file: PathBuf,
    /// One for each parameter, and the contents of memory
    #[arg(value_name = "ARG", allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// The function to run [default: the first]
    #[arg(short, long, value_name = "NAME")]
    function: Option<String>,
    /// Take the registers that this MIR function has as the before side of that one
    #[arg(long, value_name = "FILE@NAME", conflicts_with = "after")]
    before: Option<String>,
    /// As --before, for an after side
    #[arg(long, value_name = "FILE@NAME")]
    after: Option<String>,
    /// The rule to run, by its name or as `line N` [default: the first]
    #[arg(long, value_name = "NAME", conflicts_with_all = ["function", "before", "after"])]
    rule: Option<String>,
    /// The rule's variables and open types, as `verify` prints them [default: the first that applies]
    #[arg(long, value_name = "LABEL")]
    instance: Option<String>,
    /// The side of the rule to run [default: before]
    #[arg(long, value_enum)]
    side: Option<Side>,
    /// Show every value
    #[arg(long)]
    trace: bool,
    /// Keep every freedom of the language, as a before side does, even with --target
    #[arg(long)]
    language: bool,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Side {
    Before,
    After,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let [target] = &self.reading.targets()?[..] else { return Err("`run` takes one target".into()) };
        let source = Source::read(&self.file)?;
        if source.holds == Holds::Rules {
            return self.run_rule(&RuleFile::of(source)?, target.as_ref());
        }
        if self.rule.is_some() || self.instance.is_some() || self.side.is_some() {
            return Err(format!("--rule, --instance and --side are for rules, and {} holds none", source.name));
        }
        let context = self.reading.context(target.as_ref());
        let module = source.module(&context)?;
        let definition = match self.function.as_deref().map(|name| name.trim_start_matches('@')) {
            Some(name) => module.find(name).ok_or_else(|| format!("{} defines no @{name}", source.name))?,
            None => module.definitions.first().ok_or_else(|| format!("{} defines no function", source.name))?,
        };
        let mut options = self.reading.options(target.as_ref());
        options.after_is_language = self.language;
        match definition.function.clone() {
            Ok(function) => self.interpret(
                &source,
                &self.reading.in_mode(&self.paired(function, &context)?, target.as_ref()),
                &options,
            ),
            Err(error) => refuse(&source, &error),
        }
    }

    fn run_rule(&self, file: &RuleFile, target: Option<&Named>) -> Outcome {
        let definition = match self.rule.as_ref().or(self.function.as_ref()) {
            Some(name) => file.find(name).ok_or_else(|| format!("{} has no rule `{name}`", file.source.name))?,
            None => &file.definitions[0],
        };
        let rule = match &definition.rule {
            Ok(rule) => rule,
            Err(error) => return refuse(&file.source, error),
        };
        let mut instances: Vec<_> = rule.instances().iter().collect();
        if let Some(label) = &self.instance {
            instances.retain(|instance| instance.label().replace(' ', "") == label.replace(' ', ""));
            let example = rule.instances()[0].label();
            instances.first().ok_or_else(|| format!("the rule has no instance `{label}`; its first is `{example}`"))?;
        }
        let (mut options, mode) =
            (self.reading.options(target), self.reading.in_mode(&Function::default(), target).mode);
        let rewrite = instances.iter().find_map(|instance| instance.build(options.target, mode));
        let rewrite = rewrite.ok_or("the rule does not apply on this target in this mode; see --target and --mode")?;
        let is_after = self.side == Some(Side::After);
        options.after_is_language = self.language || !is_after;
        self.interpret(&file.source, if is_after { &rewrite.after } else { &rewrite.before }, &options)
    }

    fn paired(&self, mut function: Function, context: &ll::Context) -> Result<Function, String> {
        let Some(partner) = self.before.as_ref().or(self.after.as_ref()) else { return Ok(function) };
        let (path, name) = partner.rsplit_once('@').ok_or("the other side is written FILE@NAME")?;
        let source = Source::read(path.as_ref())?;
        let other =
            source.module(context)?.find(name).ok_or_else(|| format!("{path} defines no @{name}"))?.function.clone();
        let shared = other.and_then(|mut other| match self.before {
            Some(_) => laneproof_mir::share_parameters(&mut function, &mut other),
            None => laneproof_mir::share_parameters(&mut other, &mut function),
        });
        shared.map(|()| function).map_err(|error| source.diagnostic(&error))
    }

    fn interpret(&self, source: &Source, function: &Function, options: &Options) -> Outcome {
        let input = Input::from_arguments(function, &self.arguments)?;
        let run = match laneproof_interp::run(function, &input, options) {
            Ok(run) => run,
            Err(error) => return refuse(source, &error),
        };
        print(&if self.format == Format::Json {
            json(function, &input, &run)
        } else {
            self.text(function, &input, &run)
        });
        Ok(match run.undefined {
            Some(_) => Status::Failure,
            None if run.is_unfinished => Status::Undecided,
            None => Status::Success,
        })
    }

    fn text(&self, function: &Function, input: &Input, run: &Run) -> String {
        let mut lines = if self.trace { trace(function, input, run) } else { Vec::new() };
        for (number, event) in (1..).zip(&run.events) {
            let operands: Vec<&str> = event.operands.iter().map(|lane| lane.text.as_str()).collect();
            lines.push(format!("event {number}: {} at line {} ({})", event.what, event.line, operands.join(", ")));
        }
        if let Some(undefined) = &run.undefined {
            lines.push(format!("{}{undefined}", if undefined.is_certain { "" } else { "possible " }));
        } else if run.is_unfinished {
            lines.push(UNFINISHED.into());
        } else {
            lines.extend(run.has_stopped.then(|| "a call does not return".into()));
            for (output, lanes) in function.results.iter().zip(&run.results).filter(|_| !run.has_stopped) {
                let name = if output.name.is_empty() { String::new() } else { format!("{} = ", output.name) };
                lines.push(name + &value(function.type_of(&output.value), lanes));
            }
            lines.extend(
                run.memory
                    .iter()
                    .map(|(object, offset, byte)| format!("@{}+{offset} = {}", input.object_name(*object), byte.text)),
            );
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

/// The input, the path, and each instruction that ran with the value that it last had.
fn trace(function: &Function, input: &Input, run: &Run) -> Vec<String> {
    let params = function.params.iter().zip(&run.params);
    let mut lines: Vec<String> = params
        .map(|(param, lanes)| format!("%{} = {}", param.name.trim_start_matches('$'), value(&param.ty, lanes)))
        .collect();
    for (index, object) in input.objects.iter().enumerate().filter(|_| !function.is_straight_line()) {
        lines.push(format!("@{}: {} bytes at {:#x}", input.object_name(index), object.size, object.address));
    }
    lines.extend((!function.blocks.is_empty()).then(|| format!("path: {}", run.path_text(function))));
    // In a loop, a later line may have run before the undefined behaviour.
    let end = run.undefined.as_ref().filter(|_| run.iterations == 0).map_or(u32::MAX, |undefined| undefined.line);
    let statements = function.body.iter().zip(ll::print_instructions(function)).zip(&run.values).enumerate();
    for (index, ((inst, text), lanes)) in statements {
        if inst.op != Op::Address && (function.blocks.is_empty() || run.path.contains(&function.block_of(index))) {
            lines.extend((inst.line <= end).then_some(text));
            lines.extend((inst.line < end && !lanes.is_empty()).then(|| format!("    {}", value(&inst.ty, lanes))));
        }
    }
    lines
}

fn refuse(source: &Source, error: &Error) -> Outcome {
    if error.kind == ErrorKind::Invalid {
        return Err(source.diagnostic(error));
    }
    inform(&format!("unsupported: {}", source.diagnostic(error)));
    Ok(Status::Undecided)
}

fn value(ty: &Type, lanes: &[Shown]) -> String {
    let lanes = lanes.iter().map(|lane| lane.text.as_str()).collect::<Vec<_>>().join(", ");
    match ty {
        Type::Scalar(_) => format!("{ty} {lanes}"),
        Type::Vector(..) | Type::Scalable { .. } => format!("{ty} <{lanes}>"),
        _ => format!("{ty} {{{lanes}}}"),
    }
}

fn json(function: &Function, input: &Input, run: &Run) -> String {
    let results: Vec<Vec<_>> = run.results.iter().map(|lanes| lanes.iter().map(lane).collect()).collect();
    let memory: Vec<_> = run
        .memory
        .iter()
        .map(|(object, offset, byte)| json!({ "object": object, "offset": offset, "byte": lane(byte) }))
        .collect();
    let undefined = run
        .undefined
        .as_ref()
        .map(|it| json!({ "line": it.line, "iteration": it.iteration, "reason": it.reason, "certain": it.is_certain }));
    let (has_ended, is_unfinished) =
        (undefined.is_none() && !run.is_unfinished, undefined.is_none() && run.is_unfinished);
    let mut object = json!({ "name": function.name, "undefined": undefined, "unfinished": is_unfinished, "objects": objects(input) });
    course(function, run).as_object().into_iter().flatten().for_each(|(key, value)| object[key] = value.clone());
    if has_ended {
        (object["results"], object["memory"]) = ((!run.has_stopped).then_some(results).into(), memory.into());
    }
    format!("{object}\n")
}
