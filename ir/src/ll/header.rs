//! Reads the header of a function, and the function attributes there and on calls.

use super::attributes::Bearer;
use super::harmless::{self, Words};
use super::{Parser, effects, types, variable};
use crate::lexer::{Kind, Token};
use crate::{
    DenormalMode, Denormals, Effects, Error, Flags, Format, MemoryClaim, Op, Operand, Param, ParamKind, Result, Type,
};
use std::ops::RangeInclusive;

/// What a header says that a [`Function`](crate::Function) has no place for.
#[derive(Default)]
pub(super) struct Notes<'t> {
    pub is_declaration: bool,
    /// `available_externally`.
    pub is_copy: bool,
    pub is_nobuiltin: bool,
    pub dots: Option<Token<'t>>,
    pub refusal_of_pointers: Option<Error>,
    pub refusal_of_calls: Option<Error>,
    /// The attributes that tell a compiler more about calls than laneproof models.
    pub compiler_attrs: Vec<String>,
    /// Those of the call that was read last.
    pub knowledge_of_call: Vec<String>,
    /// The call that is being read is of an intrinsic that is known to be convergent.
    pub calls_convergent: bool,
    /// The access groups that some loop says are parallel.
    pub parallel_groups: Vec<usize>,
}

/// Whether a calling convention starts with IEEE mode off.
pub(super) fn is_shader(convention: &str) -> bool {
    let by_name = |kind| Words("vs ls hs es gs ps cs cs_chain cs_chain_preserve").has(kind);
    let by_number = |number: &str| Words("87 88 89 90 93 95 96 104 105").has(number.trim());
    convention.strip_prefix("amdgpu_").is_some_and(by_name) || convention.strip_prefix("cc").is_some_and(by_number)
}

fn denormal_mode(text: &str, separator: char, at: Token) -> Result<DenormalMode> {
    let (output, input) = text.split_once(separator).filter(|(_, input)| !input.is_empty()).unwrap_or((text, text));
    let denormals = |word: &str| Denormals::parse(word.trim_end_matches(separator));
    let mode = denormals(output).zip(denormals(input));
    mode.map(|(output, input)| DenormalMode { output, input })
        .ok_or_else(|| at.invalid(format!("`{text}` is no denormal mode")))
}

/// The denormal modes that attributes gave so far: for all formats, and for float.
type Modes = [Option<DenormalMode>; 2];

impl Parser<'_, '_> {
    /// Reads a declaration, or a definition up to its body. Returns the result type.
    pub(super) fn header(&mut self) -> Result<Type> {
        let first = self.cursor.take();
        (self.function.at, self.header.is_declaration) = (first.at, first.is("declare"));
        while self.cursor.peek().kind == Kind::Metadata {
            let key = self.cursor.take();
            self.attachment(key, None)?;
        }
        let mut words = Vec::new();
        while self.cursor.peek().kind == Kind::Word && harmless::LINKAGE.has(self.cursor.peek().text) {
            words.push(self.cursor.take().text);
        }
        self.function.linkage = variable::linkage(&words, self.scope.is_interposable && !self.header.is_declaration);
        self.header.is_copy = words.contains(&"available_externally");
        self.function.convention = self.convention()?;
        self.function.mode.ieee = !is_shader(&self.function.convention);
        self.function.result_attrs = self.value_attributes(Bearer::Result)?;
        let result = self.ty()?;
        self.function.name = self.cursor.expect_kind(Kind::Global, "the function's name")?.name().into();
        self.cursor.expect("(")?;
        self.list(")", Self::param)?;
        self.function_attributes().map(|()| result)
    }

    fn param(&mut self) -> Result<()> {
        let first = self.cursor.peek();
        if self.cursor.eat("...") {
            self.header.dots = Some(first);
            return Ok(());
        }
        let ty = Some(self.ty()?).filter(|ty| *ty != Type::Void).ok_or_else(|| first.instead_of("a value's type"))?;
        let attrs = self.value_attributes(Bearer::Param(&ty))?;
        let name = (self.cursor.peek().kind == Kind::Local).then(|| self.cursor.take());
        let name = self.define(name, Operand::Param(self.function.params.len()))?;
        self.function.params.push(Param { name, ty, attrs, kind: ParamKind::Passed });
        Ok(())
    }

    pub(super) fn convention(&mut self) -> Result<String> {
        let token = self.cursor.peek();
        if self.cursor.eat("ccc") {
            return Ok(String::new());
        }
        if self.cursor.eat("cc") {
            return Ok(format!("cc {}", self.cursor.number::<u32>()?));
        }
        let families = ["amdgpu_", "spir_", "ptx_", "aarch64_", "cc"];
        let is_one = token.text.ends_with("cc") || families.iter().any(|prefix| token.text.starts_with(prefix));
        if token.kind == Kind::Word && is_one && self.cursor.ahead(1).is("(") {
            return Err(token.unsupported(format!("the calling convention {}", token.text)));
        }
        Ok(if token.kind == Kind::Word && is_one { self.cursor.take().text.into() } else { String::new() })
    }

    /// Everything between the parameters and the body.
    fn function_attributes(&mut self) -> Result<()> {
        let mut modes = Modes::default();
        while !if self.header.is_declaration {
            super::file::ends_item(&self.cursor)
        } else {
            self.cursor.peek().is("{")
        } {
            let token = self.cursor.take();
            match (token.kind, token.text) {
                (Kind::Word, "unnamed_addr" | "local_unnamed_addr" | "comdat" | "addrspace") => drop(self.arguments()?),
                (Kind::Word, "section" | "partition" | "gc" | "align") => _ = self.cursor.take(),
                (Kind::Word, "personality") => {
                    self.ty()?;
                    if self.cursor.take().kind != Kind::Global {
                        return Err(token.unsupported("a personality that is no function's name"));
                    }
                }
                (Kind::Metadata, _) => self.attachment(token, None)?,
                (Kind::Group, _) => self.group(token, |parser, token| parser.function_attribute(token, &mut modes))?,
                _ => self.function_attribute(token, &mut modes)?,
            }
        }
        for format in Format::ALL {
            let own = modes[1].filter(|_| format == Format::Single);
            *self.function.mode.denormals_mut(format) = own.or(modes[0]).unwrap_or_default();
        }
        Ok(())
    }

    /// Reads each attribute of a group. As in LLVM, a group that is never defined is empty.
    fn group(&mut self, name: Token, mut attribute: impl FnMut(&mut Self, Token) -> Result<()>) -> Result<()> {
        for index in self.scope.groups.get(name.text).into_iter().flatten() {
            self.elsewhere(*index, |parser| {
                parser.cursor.expect("{")?;
                while !parser.cursor.eat("}") {
                    let token = parser.cursor.take();
                    attribute(parser, token)?;
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// What follows an attribute's name, after `=` or in parentheses.
    fn setting(&mut self) -> Result<String> {
        if self.cursor.eat("=") { Ok(self.cursor.take().name().into()) } else { self.arguments() }
    }

    fn function_attribute(&mut self, token: Token, modes: &mut Modes) -> Result<()> {
        let (key, value) = (token.name(), self.setting()?);
        let (function, header) = (&mut self.function, &mut self.header);
        if let Some(effects) = effects::parse(token.text, &value).filter(|_| token.kind == Kind::Word) {
            function.effects = function.effects.and(effects);
            function.claims.speculatable |= effects.is_speculatable;
            function.compiler_attrs.extend(harmless::WORTH_KEEPING.has(&key).then(|| key.into()));
            return Ok(());
        }
        if token.kind == Kind::Quoted && key.contains("-fp-math") {
            function.stated_keys.push(key.to_string());
        }
        let refusal = || token.unsupported(format!("the attribute \"{key}\"=\"{value}\""));
        let switch = || value.parse::<bool>().map_err(|_| refusal());
        match (token.kind, &*key) {
            (Kind::Quoted, "denormal-fp-math") => modes[0] = Some(denormal_mode(&value, ',', token)?),
            (Kind::Quoted, "denormal-fp-math-f32") => modes[1] = Some(denormal_mode(&value, ',', token)?),
            (Kind::Quoted, "amdgpu-ieee") => function.mode.ieee = switch()?,
            (Kind::Quoted, "amdgpu-dx10-clamp") => function.mode.dx10_clamp = switch()?,
            (Kind::Quoted, "laneproof-default-nan") => function.mode.default_nan = switch()?,
            (Kind::Quoted, key) if !implied_flags(key).is_empty() => {
                function.claims.fast_math |= if value == "true" { implied_flags(key) } else { Flags::NONE };
            }
            (Kind::Quoted, "less-precise-fpmad") if value != "true" => {}
            (Kind::Quoted, "amdgpu-flat-work-group-size") => {
                function.claims.work_group_size =
                    Some(bounds(&value).filter(|_| value.contains(',')).ok_or_else(refusal)?);
                function.compiler_attrs.push(format!("\"{key}\"=\"{value}\""));
            }
            (Kind::Quoted, key) if harmless::STRINGS.has(key) => {
                function.compiler_attrs.push(format!("\"{key}\"=\"{value}\""))
            }
            (_, key) if harmless::ALLOCATORS.has(key) => header.compiler_attrs.push(spelled(token, &value)),
            (Kind::Quoted, _) => return Err(refusal()),
            (Kind::Word, "denormal_fpenv") => {
                for item in value.split(',') {
                    let (index, mode) = item.strip_prefix("float:").map_or((0, item), |mode| (1, mode));
                    modes[index] = Some(denormal_mode(mode, '|', token)?);
                    function.stated_keys.push(["denormal-fp-math", "denormal-fp-math-f32"][index].into());
                }
            }
            (Kind::Word, "strictfp") => function.is_strict = true,
            (Kind::Word, "nobuiltin") => header.is_nobuiltin = true,
            (Kind::Word, "null_pointer_is_valid") => {
                header.refusal_of_pointers = Some(token.unsupported("the attribute null_pointer_is_valid"));
            }
            (Kind::Word, "convergent") if super::library::is_convergent(&function.name) => {}
            (Kind::Word, "convergent" | "returns_twice") => {
                header.refusal_of_calls = Some(token.unsupported(format!("a call with the attribute {key}")));
            }
            (Kind::Word, "nocallback" | "nocreateundeforpoison") if header.is_declaration => {
                header.compiler_attrs.push(key.into())
            }
            (Kind::Word, "vscale_range") => {
                function.claims.vscale =
                    Some(bounds(&value).ok_or_else(|| token.invalid("this is no range of vscale"))?);
                function.compiler_attrs.push(format!("vscale_range({value})"));
            }
            (Kind::Word, word) if harmless::WORTH_KEEPING.has(word) => function.compiler_attrs.push(word.into()),
            (Kind::Word, word) if harmless::WISHES.has(word) => {}
            (Kind::Word, word) if !types::starts_type(token) && word != "define" && word != "ret" => {
                return Err(token.unsupported(format!("the attribute {word}")));
            }
            _ => return Err(token.instead_of("an attribute or `{`")),
        }
        Ok(())
    }

    /// The function attributes of a call, and the last of `builtin` and `nobuiltin`. Only a group can stand on a later
    /// line.
    pub(super) fn call_attributes(&mut self, op: Op, is_built_in: bool) -> Result<(Effects, Option<bool>)> {
        let (mut all, mut is_builtin) = (Effects::default(), None);
        self.header.knowledge_of_call.clear();
        let mut accept = |parser: &mut Self, token: Token| {
            let (key, value) = (token.name(), parser.setting()?);
            let is_accepted = match (token.kind, effects::parse(token.text, &value)) {
                (Kind::Quoted, _) if !implied_flags(&key).is_empty() => {
                    value != "true" || parser.function.claims.fast_math.contains(implied_flags(&key))
                }
                (Kind::Quoted, _) if key.starts_with("amdgpu-no-workitem") => false,
                (Kind::Quoted, _) if key == "less-precise-fpmad" => value != "true",
                // In a function that is not `strictfp` itself, the environment is the default one.
                (Kind::Word, _) if token.is("strictfp") => true,
                _ if harmless::ALLOCATORS.has(&key) || token.is("nocallback") && !is_built_in => {
                    parser.header.knowledge_of_call.push(spelled(token, &value));
                    true
                }
                (Kind::Quoted, _) => harmless::STRINGS.has(&key),
                (_, Some(effects)) => {
                    all = all.and(effects);
                    op == Op::Call || are_true_of(effects, op)
                }
                _ if token.is("builtin") || token.is("nobuiltin") => {
                    is_builtin = Some(token.is("builtin"));
                    true
                }
                // LLVM copies these from an intrinsic's declaration to the call of a library function.
                _ if token.is("nocallback") || token.is("nocreateundeforpoison") => is_built_in,
                _ if token.is("convergent") && parser.header.calls_convergent => true,
                _ if token.is("convergent") || token.is("returns_twice") => op != Op::Call,
                _ => harmless::WISHES.has(&key),
            };
            if is_accepted {
                Ok(())
            } else {
                Err(token.unsupported(format!("the attribute {} on this call", token.text)))
            }
        };
        loop {
            let token = self.cursor.peek();
            match token.kind {
                Kind::Group if !token.text.starts_with("dbg_") => {
                    self.cursor.take();
                    self.group(token, &mut accept)?;
                }
                Kind::Word | Kind::Quoted
                    if !Words("ret br unreachable").has(token.text) && !self.cursor.at_line_start() =>
                {
                    self.cursor.take();
                    accept(self, token)?;
                }
                _ => return Ok((all, is_builtin)),
            }
        }
    }

    /// Applies to the body what the header says of all of it.
    pub(super) fn apply_header(&mut self) {
        let function = &mut self.function;
        if function.body.iter().all(|inst| inst.op != Op::Call) {
            function.params.iter_mut().for_each(|param| param.attrs.inert.retain(|word| word != "nofree"));
        }
        for inst in &mut function.body {
            inst.claims.retain_mut(|claim| {
                let MemoryClaim::Parallel(groups) = claim else { return true };
                groups.retain(|group| self.header.parallel_groups.contains(group));
                !groups.is_empty()
            });
        }
        function.is_strict |= function.body.iter().any(|inst| inst.constraints.is_some());
        function.promise_fast_math(function.claims.fast_math);
    }
}

fn spelled(key: Token, value: &str) -> String {
    match (key.kind, key.text) {
        (Kind::Quoted, _) => format!("\"{}\"=\"{value}\"", key.name()),
        (_, "allockind") => format!("allockind(\"{value}\")"),
        (_, word) if value.is_empty() => word.into(),
        (_, word) => format!("{word}({value})"),
    }
}

fn are_true_of(effects: Effects, op: Op) -> bool {
    let (reads, writes) = (op.reads_memory() && op != Op::MemSet, op.writes_memory());
    let access = if op == Op::ScopeStart { effects.hidden } else { effects.arguments };
    let acts = reads || writes || op == Op::Assume;
    !(access.never_reads && reads
        || access.never_writes && writes
        || effects.never_returns
        || effects.is_speculatable && acts)
}

/// Reads `N` or `LEAST,MOST`, in which a `MOST` of 0 sets no limit.
fn bounds(text: &str) -> Option<RangeInclusive<u32>> {
    let (least, most) = text.split_once(',').unwrap_or((text, text));
    let (least, most) = (least.trim().parse().ok()?, most.trim().parse().ok()?);
    Some(least..=if most == 0 { u32::MAX } else { most }).filter(|range| !range.is_empty())
}

/// The flags that a function attribute gives to every instruction.
fn implied_flags(key: &str) -> Flags {
    Flags::of_attributes().into_iter().find(|(known, _)| *known == key).map_or(Flags::NONE, |(_, flags)| flags)
}
