//! Reads attributes and metadata. Each is modelled, known to change no result, or refused.

use super::{Parser, types, value};
use crate::lexer::{Kind, Token};
use crate::{Access, Attrs, Bits, DenormalMode, Denormals, Error, Flags, Format, Inst, Op, Result, Type, class};

const LINKAGE: &str = "private internal available_externally linkonce weak common appending extern_weak linkonce_odr \
    weak_odr external dso_local dso_preemptable default hidden protected dllimport dllexport";
const INERT_ON_VALUES: &str =
    "signext zeroext noext inreg immarg nofree nest swiftself swiftasync dead_on_unwind writable";
const REFUSED_ON_VALUES: &str = "byval byref sret inalloca preallocated elementtype swifterror allocalign allocptr \
    initializes dead_on_return alignstack";
const INERT_ON_FUNCTIONS: &str = "alwaysinline builtin cold convergent disable_sanitizer_instrumentation \
    fn_ret_thunk_extern hot inlinehint jumptable minsize mustprogress nobuiltin nocallback nocf_check \
    nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone \
    nosanitize_bounds nosanitize_coverage nosync nounwind optdebug optforfuzzing optnone optsize safestack \
    sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread shadowcallstack skipprofile \
    speculatable speculative_load_hardening ssp sspreq sspstrong uwtable vscale_range willreturn alignstack argmemonly \
    sanitize_type sanitize_numerical_stability sanitize_realtime sanitize_alloc_token hybrid_patchable returns_twice";
/// The attributes that every release from 13 on reads, and that steer a compiler.
const WORTH_KEEPING: &str = "minsize optsize nounwind noimplicitfloat";

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether a calling convention starts with IEEE mode off.
pub(super) fn is_shader(convention: &str) -> bool {
    convention
        .strip_prefix("amdgpu_")
        .is_some_and(|kind| lists("vs ls hs es gs ps cs cs_chain cs_chain_preserve", kind))
}

/// What the attributes say about the body, which is read after them.
#[derive(Default)]
pub(super) struct Promises {
    pub fast_math: Flags,
    /// Refusals that apply only if the function writes memory, shows an address, or has pointers.
    if_writes: Option<Error>,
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
        while self.cursor.peek().kind == Kind::Word && lists(LINKAGE, self.cursor.peek().text) {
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
        Ok(if token.kind == Kind::Word && is_one { self.cursor.take().text.into() } else { String::new() })
    }

    pub(super) fn alignment(&mut self) -> Result<u64> {
        let token = self.cursor.peek();
        let bytes: u64 = if token.is("(") { self.cursor.number_in_parentheses()? } else { self.cursor.number()? };
        let fits = bytes.is_power_of_two() && bytes <= 1 << 32;
        if fits { Ok(bytes) } else { Err(token.invalid("an alignment is a power of two, at most 2^32")) }
    }

    /// The attributes of a parameter or argument of type `ty`, or of a result, whose type follows them.
    pub(super) fn value_attributes(&mut self, ty: Option<&Type>) -> Result<Attrs> {
        let first = self.cursor.peek();
        let mut attrs = Attrs::default();
        while self.value_attribute(&mut attrs)? {}
        if attrs != Attrs::default() {
            let resume = self.cursor;
            let ty = if let Some(ty) = ty { ty.clone() } else { self.ty()? };
            self.cursor = resume;
            check_fit(&attrs, &ty, first)?;
        }
        Ok(attrs)
    }

    fn value_attribute(&mut self, attrs: &mut Attrs) -> Result<bool> {
        let resume = self.cursor;
        let token = self.cursor.take();
        match (token.kind, token.text) {
            (Kind::Quoted, _) if self.cursor.eat("=") => _ = self.cursor.take(),
            (Kind::Quoted, _) => {}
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
            (Kind::Word, "nofpclass") => attrs.nofpclass = self.classes()?,
            (Kind::Word, "nocapture" | "captures") => {
                self.arguments()?;
                self.promises.if_escapes = Some(token.unsupported(format!("{} where an address is shown", token.text)));
            }
            (Kind::Word, word) if lists(INERT_ON_VALUES, word) => {
                attrs.inert.extend(lists("signext zeroext inreg", word).then(|| word.into()));
            }
            (Kind::Word, word) if lists(REFUSED_ON_VALUES, word) => {
                return Err(token.unsupported(format!("the attribute {word}")));
            }
            _ => {
                self.cursor = resume;
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The text between the parentheses that follow, if any do, without spaces.
    fn arguments(&mut self) -> Result<String> {
        let tokens = if self.cursor.peek().is("(") { self.cursor.skip_group()? } else { &[] };
        Ok(tokens.iter().filter(|token| !token.is("(") && !token.is(")")).map(|token| token.text).collect())
    }

    fn bound(&mut self, width: u32) -> Result<Bits> {
        let token = self.cursor.take();
        value::integer(token.text, width).ok_or_else(|| token.instead_of(&format!("a value of type i{width}")))
    }

    fn range(&mut self) -> Result<(Bits, Bits)> {
        self.cursor.expect("(")?;
        let width = self.ty()?.width().max(1);
        let low = self.bound(width)?;
        self.cursor.expect(",")?;
        let high = self.bound(width)?;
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
                (Kind::Word, "personality") => _ = (self.ty()?, self.cursor.expect_kind(Kind::Global, "a function")?),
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
        let Some(index) = self.scope.groups.get(name.text) else { return Ok(()) };
        self.elsewhere(*index, |parser| {
            parser.cursor.expect("{")?;
            while !parser.cursor.eat("}") {
                let token = parser.cursor.take();
                attribute(parser, token)?;
            }
            Ok(())
        })
    }

    fn function_attribute(&mut self, token: Token, modes: &mut Modes) -> Result<()> {
        let value = if self.cursor.eat("=") { self.cursor.take().text.into() } else { self.arguments()? };
        let function = &mut self.function;
        if token.kind == Kind::Quoted && token.text.contains("-fp-math") {
            function.stated_keys.push(token.text.into());
        }
        match (token.kind, token.text) {
            (Kind::Quoted, "denormal-fp-math") => modes[0] = Some(denormal_mode(&value, ',', token)?),
            (Kind::Quoted, "denormal-fp-math-f32") => modes[1] = Some(denormal_mode(&value, ',', token)?),
            (Kind::Quoted, "amdgpu-ieee") => function.mode.ieee = value == "true",
            (Kind::Quoted, "amdgpu-dx10-clamp") => function.mode.dx10_clamp = value == "true",
            (Kind::Quoted, "laneproof-default-nan") => function.mode.default_nan = value == "true",
            (Kind::Quoted, key) if !implied_flags(key).is_empty() => {
                self.promises.fast_math |= if value == "true" { implied_flags(key) } else { Flags::NONE };
            }
            (Kind::Quoted, key) => function.inert_attrs.push(format!("\"{key}\"=\"{value}\"")),
            (Kind::Word, "denormal_fpenv") => {
                for item in value.split(',') {
                    let (index, mode) = item.strip_prefix("float:").map_or((0, item), |mode| (1, mode));
                    modes[index] = Some(denormal_mode(mode, '|', token)?);
                    function.stated_keys.push(["denormal-fp-math", "denormal-fp-math-f32"][index].into());
                }
            }
            (Kind::Word, _) if memory_promise(token.text, &value).is_some() => {
                restrict(&mut function.access, memory_promise(token.text, &value).unwrap_or_default());
            }
            (Kind::Word, "null_pointer_is_valid") => {
                self.promises.if_pointers = Some(token.unsupported("the attribute null_pointer_is_valid"));
            }
            (Kind::Word, "vscale_range") => function.inert_attrs.push(format!("vscale_range({value})")),
            (Kind::Word, word) if lists(WORTH_KEEPING, word) => function.inert_attrs.push(word.into()),
            (Kind::Word, word) if lists(INERT_ON_FUNCTIONS, word) || word == "align" => {}
            (Kind::Word, word) if !types::starts_type(token) && word != "define" && word != "ret" => {
                return Err(token.unsupported(format!("the attribute {word}")));
            }
            _ => return Err(token.instead_of("an attribute or `{`")),
        }
        Ok(())
    }

    /// The function attributes of a call, which end with its line.
    pub(super) fn call_attributes(&mut self, op: Op) -> Result<()> {
        let accept = move |parser: &mut Self, token: Token| {
            let value = if parser.cursor.eat("=") { parser.cursor.take().text.into() } else { parser.arguments()? };
            let mut access = Access::default();
            let promise = memory_promise(token.text, &value).inspect(|promise| restrict(&mut access, promise));
            let broken = access.never_reads && op.reads_memory() || access.never_writes && op.writes_memory();
            let inert = token.kind == Kind::Quoted || lists(INERT_ON_FUNCTIONS, token.text);
            if inert || promise.is_some() && !broken {
                return Ok(());
            }
            Err(token.unsupported(format!("the attribute {} on this call", token.text)))
        };
        while !self.cursor.at_line_start() {
            let token = self.cursor.peek();
            match token.kind {
                Kind::Group => {
                    self.cursor.take();
                    self.group(token, accept)?;
                }
                Kind::Word | Kind::Quoted if !token.is("ret") => {
                    self.cursor.take();
                    accept(self, token)?;
                }
                _ => break,
            }
        }
        Ok(())
    }

    /// Reads the node that follows `key`, and applies it.
    pub(super) fn attachment(&mut self, key: Token, inst: Option<&mut Inst>) -> Result<()> {
        let node = self.cursor.expect_kind(Kind::Metadata, "a metadata node")?;
        let inline = self.cursor.index() - 1;
        if node.text.is_empty() || self.cursor.peek().is("(") {
            self.cursor.skip_group()?;
        }
        let Some(inst) = inst else { return Ok(()) };
        let index = if node.text.is_empty() { Some(inline) } else { self.scope.metadata.get(node.text).copied() };
        let mut numbers = || {
            let index = index.ok_or_else(|| node.invalid(format!("!{} is not defined", node.text)))?;
            let number = |parser: &mut Self| parser.ty().and_then(|ty| parser.bound(ty.width().max(1)));
            let numbers =
                self.elsewhere(index + 1, |parser| parser.cursor.expect("{").and(parser.list("}", number)))?;
            if numbers.is_empty() { Err(node.invalid("this node needs a number")) } else { Ok(numbers) }
        };
        let attrs = &mut inst.result_attrs;
        match key.text {
            "range" if !attrs.ranges.is_empty() => return Err(key.unsupported("both range and !range on one call")),
            "range" => {
                attrs.ranges = numbers()?.chunks_exact(2).map(|ends| (ends[0].clone(), ends[1].clone())).collect()
            }
            "nofpclass" => attrs.nofpclass |= numbers()?[0].low_word() as u16 & class::ALL,
            "noundef" => attrs.noundef = true,
            "fpmath" => inst.flags |= Flags::AFN & inst.op.flags(),
            "tbaa" | "alias.scope" | "noalias" | "invariant.load" | "invariant.group" | "amdgpu.noclobber" => {
                self.promises.if_writes = Some(key.unsupported(format!("!{} in a function that stores", key.text)));
            }
            "noalias.addrspace" => return Err(key.unsupported("!noalias.addrspace")),
            _ => {}
        }
        check_fit(&inst.result_attrs, &inst.ty, key)
    }

    pub(super) fn keep_promises(&mut self) -> Result<()> {
        let (function, promises) = (&mut self.function, std::mem::take(&mut self.promises));
        let has_pointer = |ty: &Type| ty.lane_types().iter().any(|lane| lane.is_pointer());
        let shows_address =
            |inst: &Inst| matches!(inst.op, Op::PtrToInt | Op::ICmp) && function.type_of(&inst.args[0]).is_pointer();
        let escapes = has_pointer(&function.result_type()) || function.body.iter().any(shows_address);
        let refusals = [
            promises.if_writes.filter(|_| function.body.iter().any(|inst| inst.op.writes_memory())),
            promises.if_escapes.filter(|_| escapes),
            promises.if_pointers.filter(|_| function.operands().any(|operand| has_pointer(function.type_of(operand)))),
        ];
        if let Some(refusal) = refusals.into_iter().flatten().next() {
            return Err(refusal);
        }
        for inst in function.body.iter_mut().filter(|inst| inst.op == Op::FCmp || inst.ty.format().is_some()) {
            inst.flags |= promises.fast_math & inst.op.flags();
        }
        Ok(())
    }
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
            own.or(value.split(',').find(|item| !item.contains(':'))).or(Some("none"))
        }
        _ => None,
    }
}

fn restrict(access: &mut Access, promise: &str) {
    access.never_reads |= lists("none readnone write writeonly", promise);
    access.never_writes |= lists("none readnone read readonly", promise);
}

fn check_fit(attrs: &Attrs, ty: &Type, at: Token) -> Result<()> {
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
