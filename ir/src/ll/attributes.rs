//! Reads attributes. Each is modelled, [harmless](super::harmless), or refused by name.

use super::{Parser, harmless, types, value};
use crate::lexer::{Kind, Token};
use crate::{Access, Attrs, Bits, DenormalMode, Denormals, Error, Flags, Format, Inst, Op, Result, Type, class};
use std::ops::RangeInclusive;

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether a calling convention starts with IEEE mode off.
pub(super) fn is_shader(convention: &str) -> bool {
    let by_name = |kind| lists("vs ls hs es gs ps cs cs_chain cs_chain_preserve", kind);
    let by_number = |number: &str| lists("87 88 89 90 93 95 96 104 105", number.trim());
    convention.strip_prefix("amdgpu_").is_some_and(by_name) || convention.strip_prefix("cc").is_some_and(by_number)
}

/// What a list of attributes belongs to.
#[derive(Clone, Copy)]
pub(super) enum Bearer<'t> {
    /// Its type follows the attributes.
    Result,
    Param(&'t Type),
    Argument(&'t Type),
}

/// Refusals that apply only if the body, which is read later, writes memory, shows an address, or has pointers.
#[derive(Default)]
pub(super) struct Promises {
    pub if_writes: Option<Error>,
    pub if_escapes: Option<Error>,
    if_pointers: Option<Error>,
}

fn denormals(word: &str) -> Option<Denormals> {
    match word.replace('-', "").as_str() {
        "ieee" | "" => Some(Denormals::Kept),
        "preservesign" => Some(Denormals::PreserveSign),
        "positivezero" => Some(Denormals::PositiveZero),
        "dynamic" => Some(Denormals::Dynamic),
        _ => None,
    }
}

fn denormal_mode(text: &str, separator: char, at: Token) -> Result<DenormalMode> {
    let (output, input) = text.split_once(separator).filter(|(_, input)| !input.is_empty()).unwrap_or((text, text));
    let mode = denormals(output.trim_end_matches(separator)).zip(denormals(input.trim_end_matches(separator)));
    mode.map(|(output, input)| DenormalMode { output, input })
        .ok_or_else(|| at.invalid(format!("`{text}` is no denormal mode")))
}

/// The denormal modes that attributes gave so far: for all formats, and for float.
type Modes = [Option<DenormalMode>; 2];

impl Parser<'_, '_> {
    pub(super) fn linkage(&mut self) {
        while self.cursor.peek().kind == Kind::Word && harmless::LINKAGE.has(self.cursor.peek().text) {
            self.cursor.take();
        }
    }

    pub(super) fn convention(&mut self) -> Result<String> {
        let token = self.cursor.peek();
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

    pub(super) fn alignment(&mut self) -> Result<u64> {
        let token = self.cursor.peek();
        let bytes: u64 = if token.is("(") { self.cursor.number_in_parentheses()? } else { self.cursor.number()? };
        let fits = bytes.is_power_of_two() && bytes <= 1 << 32;
        if fits { Ok(bytes) } else { Err(token.invalid("an alignment is a power of two, at most 2^32")) }
    }

    pub(super) fn value_attributes(&mut self, bearer: Bearer) -> Result<Attrs> {
        let first = self.cursor.peek();
        let mut attrs = Attrs::default();
        while self.value_attribute(&mut attrs, bearer)? {}
        if attrs != Attrs::default() {
            let resume = self.cursor;
            let ty = match bearer {
                Bearer::Param(ty) | Bearer::Argument(ty) => ty.clone(),
                Bearer::Result => self.ty()?,
            };
            self.cursor = resume;
            check_fit(&attrs, &ty, first)?;
        }
        Ok(attrs)
    }

    fn value_attribute(&mut self, attrs: &mut Attrs, bearer: Bearer) -> Result<bool> {
        let resume = self.cursor;
        let token = self.cursor.take();
        match (token.kind, token.text) {
            (Kind::Quoted, key) => return Err(token.unsupported(format!("the attribute \"{key}\""))),
            (Kind::Word, "noundef") => attrs.noundef = true,
            (Kind::Word, "returned") => attrs.returned = true,
            (Kind::Word, "nonnull") => attrs.nonnull = true,
            (Kind::Word, "noalias") => attrs.noalias = true,
            (Kind::Word, "readnone" | "readonly" | "writeonly") => restrict(&mut attrs.access, token.text),
            (Kind::Word, "align") => attrs.align = self.alignment()?,
            (Kind::Word, "dereferenceable") => attrs.dereferenceable = self.cursor.number_in_parentheses()?,
            (Kind::Word, "dereferenceable_or_null") => {
                attrs.dereferenceable_or_null = self.cursor.number_in_parentheses()?;
            }
            (Kind::Word, "range") => attrs.ranges = vec![self.range()?],
            (Kind::Word, "writable") if matches!(bearer, Bearer::Param(_)) => {
                self.function.claims.writable.push(self.function.params.len());
            }
            (Kind::Word, "nofpclass") => attrs.nofpclass = self.classes()?,
            (Kind::Word, "nocapture" | "captures") => {
                self.arguments()?;
                self.promises.if_escapes = Some(token.unsupported(format!("{} where an address is shown", token.text)));
            }
            (Kind::Word, word) if harmless::PASSING.has(word) && !self.cursor.peek().is("(") => {
                attrs.inert.push(word.into());
            }
            (Kind::Word, word) if harmless::ON_VALUES.has(word) => {}
            _ => {
                self.cursor = resume;
                if !self.at_attribute(bearer) {
                    return Ok(false);
                }
                self.cursor.take();
                let detail = if harmless::PASSING.has(token.text) { " with a width" } else { "" };
                return Err(token.unsupported(format!("the attribute {}{detail}", token.text)));
            }
        }
        Ok(true)
    }

    /// Whether the next token stands where only an attribute can, so that those of later releases are known as such.
    fn at_attribute(&self, bearer: Bearer) -> bool {
        let (token, next) = (self.cursor.peek(), self.cursor.ahead(1));
        let is_keyword = token.kind == Kind::Word && token.text.starts_with(char::is_alphabetic);
        is_keyword
            && !types::starts_type(token)
            && match bearer {
                Bearer::Result => next.kind != Kind::Global,
                Bearer::Param(_) => true,
                Bearer::Argument(_) => !self.at_value(),
            }
    }

    /// The text between the parentheses that follow, if any do, without spaces.
    fn arguments(&mut self) -> Result<String> {
        let tokens = if self.cursor.peek().is("(") { self.cursor.skip_group()? } else { &[] };
        Ok(tokens.iter().filter(|token| !token.is("(") && !token.is(")")).map(|token| token.text).collect())
    }

    pub(super) fn bound(&mut self, width: u32) -> Result<Bits> {
        let token = self.cursor.take();
        value::integer(token.text, width).ok_or_else(|| token.instead_of(&format!("a value of type i{width}")))
    }

    fn range(&mut self) -> Result<(Bits, Bits)> {
        self.cursor.expect("(")?;
        let width = self.ty()?.width().max(1);
        let low = self.bound(width)?;
        self.cursor.expect(",")?;
        let high = self.bound(width)?;
        if low == high && !low.is_zero() {
            return Err(self.cursor.previous().invalid("the ends of a range differ, unless both are 0"));
        }
        self.cursor.expect(")").map(|()| (low, high))
    }

    fn classes(&mut self) -> Result<u16> {
        self.cursor.expect("(")?;
        let mut mask = 0;
        while !self.cursor.eat(")") {
            let token = self.cursor.take();
            let named = class::NAMES.iter().find(|(name, _)| token.is(name)).map(|(_, bits)| *bits);
            let number = token.text.parse().ok().filter(|bits| *bits <= class::ALL);
            mask |= named.or(number).ok_or_else(|| token.instead_of("a floating-point class"))?;
        }
        Ok(mask)
    }

    /// Everything between the parameters and the body.
    pub(super) fn function_attributes(&mut self) -> Result<()> {
        let mut modes = Modes::default();
        while !self.cursor.peek().is("{") {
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
        let function = &mut self.function;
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
                function.inert_attrs.push(format!("\"{key}\"=\"{value}\""));
            }
            (Kind::Quoted, key) if harmless::STRINGS.has(key) => {
                function.inert_attrs.push(format!("\"{key}\"=\"{value}\""))
            }
            (Kind::Quoted, _) => return Err(refusal()),
            (Kind::Word, "denormal_fpenv") => {
                for item in value.split(',') {
                    let (index, mode) = item.strip_prefix("float:").map_or((0, item), |mode| (1, mode));
                    modes[index] = Some(denormal_mode(mode, '|', token)?);
                    function.stated_keys.push(["denormal-fp-math", "denormal-fp-math-f32"][index].into());
                }
            }
            (Kind::Word, _) if memory_promise(token.text, &value).is_some() => {
                restrict(&mut function.effects.arguments, memory_promise(token.text, &value).unwrap_or_default());
            }
            (Kind::Word, "null_pointer_is_valid") => {
                self.promises.if_pointers = Some(token.unsupported("the attribute null_pointer_is_valid"));
            }
            (Kind::Word, "speculatable") => function.claims.speculatable = true,
            (Kind::Word, "vscale_range") => {
                function.claims.vscale =
                    Some(bounds(&value).ok_or_else(|| token.invalid("this is no range of vscale"))?);
                function.inert_attrs.push(format!("vscale_range({value})"));
            }
            (Kind::Word, word) if harmless::WORTH_KEEPING.has(word) => function.inert_attrs.push(word.into()),
            (Kind::Word, word) if harmless::ALWAYS_KEPT.has(word) || harmless::WISHES.has(word) => {}
            (Kind::Word, word) if !types::starts_type(token) && word != "define" && word != "ret" => {
                return Err(token.unsupported(format!("the attribute {word}")));
            }
            _ => return Err(token.instead_of("an attribute or `{`")),
        }
        Ok(())
    }

    /// The function attributes of a call. Only a group can stand on a later line.
    pub(super) fn call_attributes(&mut self, op: Op) -> Result<()> {
        let accept = move |parser: &mut Self, token: Token| {
            let (key, value) = (token.name(), parser.setting()?);
            let mut access = Access::default();
            let promise = memory_promise(token.text, &value).inspect(|promise| restrict(&mut access, promise));
            let broken = access.never_reads && op.reads_memory() || access.never_writes && op.writes_memory();
            let inert = match token.kind {
                Kind::Quoted if !implied_flags(&key).is_empty() => {
                    value != "true" || parser.function.claims.fast_math.contains(implied_flags(&key))
                }
                Kind::Quoted => harmless::STRINGS.has(&key) && !key.starts_with("amdgpu-no-workitem"),
                _ if token.is("speculatable") => !(op.reads_memory() || op.writes_memory() || op == Op::Assume),
                _ => harmless::ALWAYS_KEPT.has(&key) || harmless::WISHES.has(&key),
            };
            if inert || promise.is_some() && !broken {
                return Ok(());
            }
            Err(token.unsupported(format!("the attribute {} on this call", token.text)))
        };
        loop {
            let token = self.cursor.peek();
            match token.kind {
                Kind::Group if !token.text.starts_with("dbg_") => {
                    self.cursor.take();
                    self.group(token, accept)?;
                }
                Kind::Word | Kind::Quoted if !token.is("ret") && !self.cursor.at_line_start() => {
                    self.cursor.take();
                    accept(self, token)?;
                }
                _ => return Ok(()),
            }
        }
    }

    pub(super) fn keep_promises(&mut self) -> Result<()> {
        let (function, promises) = (&mut self.function, std::mem::take(&mut self.promises));
        let has_pointer = |ty: &Type| ty.lane_types().iter().any(|lane| lane.is_pointer());
        let shows_address =
            |inst: &Inst| matches!(inst.op, Op::PtrToInt | Op::ICmp) && function.type_of(&inst.args[0]).is_pointer();
        let escapes = has_pointer(&function.result_type()) || function.body.iter().any(shows_address);
        // Nothing that is read allocates, so only a constant can be as fresh as `noalias` says.
        let is_old =
            function.result_attrs.noalias && function.results.iter().any(|output| output.value.constant().is_none());
        let refusals = [
            is_old.then(|| Error::unsupported(function.at, "the attribute noalias on a result")),
            promises.if_writes.filter(|_| function.body.iter().any(|inst| inst.op.writes_memory())),
            promises.if_escapes.filter(|_| escapes),
            promises.if_pointers.filter(|_| function.operands().any(|operand| has_pointer(function.type_of(operand)))),
        ];
        if let Some(refusal) = refusals.into_iter().flatten().next() {
            return Err(refusal);
        }
        for inst in function.body.iter_mut().filter(|inst| inst.op == Op::FCmp || inst.ty.format().is_some()) {
            inst.flags |= function.claims.fast_math & inst.op.flags();
            inst.most_ulps = inst.most_ulps.filter(|_| !function.claims.fast_math.contains(Flags::AFN));
        }
        Ok(())
    }
}

/// Reads `N` or `LEAST,MOST`, in which a `MOST` of 0 sets no limit.
fn bounds(text: &str) -> Option<RangeInclusive<u32>> {
    let (least, most) = text.split_once(',').unwrap_or((text, text));
    let (least, most) = (least.trim().parse().ok()?, most.trim().parse().ok()?);
    Some(least..=if most == 0 { u32::MAX } else { most }).filter(|range| !range.is_empty())
}

/// The flags that a function attribute gives to every instruction.
fn implied_flags(key: &str) -> Flags {
    match key {
        "no-nans-fp-math" => Flags::NNAN,
        "no-infs-fp-math" => Flags::NINF,
        "no-signed-zeros-fp-math" => Flags::NSZ,
        "approx-func-fp-math" => Flags::AFN,
        "unsafe-fp-math" => Flags::REWRITE | Flags::NSZ,
        _ => Flags::NONE,
    }
}

/// What a function attribute promises about the memory behind the arguments, in the words of `memory(...)`.
fn memory_promise<'v>(word: &'v str, value: &'v str) -> Option<&'v str> {
    match word {
        "readnone" | "readonly" | "writeonly" => Some(word),
        "inaccessiblememonly" => Some("none"),
        "inaccessiblemem_or_argmemonly" => Some("readwrite"),
        "memory" => {
            let own = value.split(',').find_map(|item| item.strip_prefix("argmem:"));
            own.or(value.split(',').find(|item| !item.contains(':')))
                .or(Some("none"))
                .filter(|access| lists("none read write readwrite", access))
        }
        _ => None,
    }
}

fn restrict(access: &mut Access, promise: &str) {
    access.never_reads |= lists("none readnone write writeonly", promise);
    access.never_writes |= lists("none readnone read readonly", promise);
}

pub(super) fn check_fit(attrs: &Attrs, ty: &Type, at: Token) -> Result<()> {
    let lanes = ty.lane_types();
    let fits_range = |(low, high): &(Bits, Bits)| {
        low.width() == high.width() && lanes.iter().all(|lane| *lane == crate::Scalar::Int(low.width()))
    };
    let sizes = attrs.align | attrs.dereferenceable | attrs.dereferenceable_or_null;
    let fits = attrs.ranges.iter().all(fits_range)
        && (attrs.nofpclass == 0 || lanes.iter().all(|lane| lane.format().is_some()))
        && (sizes == 0 && !attrs.nonnull && !attrs.noalias || ty.is_pointer());
    if fits { Ok(()) } else { Err(at.invalid(format!("this attribute does not apply to {ty}"))) }
}
