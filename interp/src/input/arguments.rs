//! Reads an input from the words that `laneproof run` takes: one for each parameter, and settings, which contain `=`.
//! `docs/command-line.md` lists them.

use super::globals::{named_symbols, size_and_space};
use super::words::MODES;
use super::{Byte, Holder, Input, Object, Reply, StoredPointer, Value};
use laneproof_ir::{Bits, DenormalMode, Denormals, Format, Function, Lane, Rounding, Scalar, Symbol, Type, ll};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The size of an object that was given neither a size nor bytes.
const USUAL_SIZE: u64 = 4096;
const MOST_REPLIES: usize = 1 << 20;

fn number(text: &str) -> Result<u64, String> {
    let parsed = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16));
    parsed.map_err(|_| format!("`{text}` is no number"))
}

fn denormals(text: &str) -> Result<Denormals, String> {
    let mode = MODES.iter().find(|(name, _)| *name == text).map(|(_, mode)| *mode);
    mode.ok_or_else(|| "`denormals` is ieee, preserve-sign or positive-zero".into())
}

fn bytes(text: &str) -> Result<Vec<Byte>, String> {
    let plain = |digits: &[u8]| {
        let bits = str::from_utf8(digits).ok().filter(|digits| digits.len() == 2).and_then(|it| Bits::parse(it, 16));
        bits.map(|bits| bits.low_word() as u8).ok_or("a byte is two hexadecimal digits, `uu` or `pp`")
    };
    if text.contains('|') {
        let values = text.split('|').map(|digits| plain(digits.as_bytes())).collect::<Result<Vec<_>, _>>()?;
        return if values.len() > 4 {
            Err("a byte has at most four values".into())
        } else {
            Ok(vec![Byte::one_of(values)])
        };
    }
    let byte = |digits: &[u8]| match digits {
        b"uu" => Ok(Byte::Undef),
        b"pp" => Ok(Byte::Poison),
        _ => Ok(Byte::Value(plain(digits)?)),
    };
    text.as_bytes().chunks(2).map(byte).collect()
}

/// Splits `NAME`, `NAME+OFFSET` or `NAME-OFFSET`.
fn name_and_offset(text: &str) -> Result<(&str, u64), String> {
    let Some(sign) = text.rfind(['+', '-']) else { return Ok((text, 0)) };
    let offset = number(&text[sign + 1..])?;
    Ok((&text[..sign], if text[sign..].starts_with('-') { offset.wrapping_neg() } else { offset }))
}

/// Without a setting, the shortest that the function allows.
fn vscale(function: &Function, settings: &[&String]) -> Result<Option<u32>, String> {
    let allowed = function.vscales(None);
    let Some(text) = settings.iter().rev().find_map(|setting| setting.strip_prefix("vscale=")) else {
        return Ok(function.vscale.or(allowed.first().copied()).filter(|_| function.depends_on_vscale()));
    };
    let (least, most) = function.vscale_range(None).into_inner();
    let refusal = || format!("`vscale` of @{} is a power of two from {least} to {most}", function.name);
    text.parse().ok().filter(|vscale| allowed.contains(vscale)).map(Some).ok_or_else(refusal)
}

struct Reader<'f> {
    function: &'f Function,
    globals: BTreeSet<Arc<str>>,
    input: Input,
    sizes: Vec<Option<u64>>,
    /// They are stored once every object has its address.
    pointers: Vec<(usize, u64, StoredPointer)>,
}

impl Reader<'_> {
    fn object(&mut self, name: &str) -> usize {
        let input = &mut self.input;
        let index = input.names.iter().position(|known| known == name).unwrap_or(input.names.len());
        if index == input.names.len() {
            let mut object = Object::zeroed(0x10000 * (index as u64 + 1), 0);
            object.global = self.globals.get(name).cloned();
            self.sizes.push(object.global.as_ref().map(|name| size_and_space(self.function, name).0));
            if object.global.is_some() {
                object.address <<= 8;
            }
            input.names.push(name.into());
            input.objects.push(object);
        }
        index
    }

    fn place(&mut self, text: &str) -> Result<(usize, u64), String> {
        let (name, offset) = if self.globals.contains(text) { (text, 0) } else { name_and_offset(text)? };
        Ok((self.object(name), offset))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        if let Some(format) = Format::ALL.into_iter().find(|it| key.strip_prefix("denormals-") == Some(it.name())) {
            let (outputs, inputs) = value.split_once(',').unwrap_or((value, value));
            let mode = DenormalMode { output: denormals(outputs)?, input: denormals(inputs)? };
            self.input.format_denormals.push((format, mode));
            return Ok(());
        }
        let (subject, property) = key.split_once(':').unwrap_or((key, ""));
        match subject.strip_prefix("event.").and_then(|index| index.parse::<usize>().ok()) {
            Some(index @ 1..=MOST_REPLIES) => self.set_reply(index - 1, property, value),
            Some(_) => Err(format!("events are numbered from 1 to {MOST_REPLIES}")),
            None if key == "vscale" => Ok(()),
            None if key == "rounding" => {
                let refusal = || format!("`rounding` is one of {}", Rounding::ALL.map(Rounding::name).join(", "));
                Rounding::named(value).map(|mode| self.input.rounding = mode).ok_or_else(refusal)
            }
            None if key == "denormals" => denormals(value).map(|mode| self.input.denormals = mode),
            None => self.set_object(subject, property, value),
        }
    }

    fn set_object(&mut self, place: &str, property: &str, value: &str) -> Result<(), String> {
        let (index, start) = self.place(place)?;
        let end = |length: u64| start.checked_add(length).ok_or("the offset is too large");
        let filled = match (property, value.strip_prefix('@')) {
            ("size", _) => return number(value).map(|size| self.sizes[index] = Some(size)),
            ("at", _) => return number(value).map(|address| self.input.objects[index].address = address),
            ("space", _) => return number(value).map(|space| self.input.objects[index].space = Some(space as u32)),
            ("", Some(target)) => {
                let ((object, offset), layout) = (self.place(target)?, &self.function.layout);
                let bytes = layout.pointer(0).map_or(8, |pointer| pointer.width() / 8);
                let pointer = StoredPointer { object, offset, bytes, big_endian: layout.big_endian() == Some(true) };
                self.pointers.push((index, start, pointer));
                end(bytes.into())?
            }
            ("", None) => {
                let bytes = bytes(value)?;
                let end = end(bytes.len() as u64)?;
                (start..).zip(bytes).for_each(|(offset, byte)| self.input.objects[index].set(offset, byte));
                end
            }
            _ => return Err("an object has only `size`, `at` and `space`".into()),
        };
        self.input.objects[index].size = self.input.objects[index].size.max(filled);
        Ok(())
    }

    fn set_reply(&mut self, index: usize, property: &str, value: &str) -> Result<(), String> {
        let count = self.input.replies.len().max(index + 1);
        self.input.replies.resize_with(count, Reply::default);
        let mut reply = std::mem::take(&mut self.input.replies[index]);
        match property {
            "" => reply.lanes = value.split(',').map(|word| self.untyped_lane(word)).collect::<Result<_, _>>()?,
            "returns" => reply.never_returns = number(value)? == 0,
            "frees" => reply.frees.push(self.object(value)),
            place => {
                let (name, start) = name_and_offset(place)?;
                let stack = name.strip_prefix("stack.").and_then(|index| index.parse().ok());
                let holder = stack.map_or_else(|| Holder::Object(self.object(name)), Holder::Stack);
                let offsets = (0..).map(|offset| start.wrapping_add(offset));
                reply.writes.extend(offsets.zip(bytes(value)?).map(|(offset, byte)| (holder, offset, byte)));
            }
        }
        self.input.replies[index] = reply;
        Ok(())
    }

    /// A lane whose type only the event will tell: a pointer, or an integer that gives its bits.
    fn untyped_lane(&mut self, word: &str) -> Result<Value, String> {
        let ty = if word.starts_with('@') { Scalar::POINTER } else { Scalar::Int(laneproof_ir::limits::INTEGER_BITS) };
        self.lane(word, ty)
    }

    fn lanes(&mut self, text: &str, ty: &Type) -> Result<Vec<Value>, String> {
        let has_pointers = ty.lane_types().iter().any(|lane| lane.is_pointer());
        if !(text.contains(['@', '|']) || has_pointers && text.contains("0x")) {
            let constant = ll::read_constant(text, ty).map_err(|error| error.message)?;
            return Ok(constant.lanes.iter().cloned().map(Value::from).collect());
        }
        let types = ty.lane_types();
        let mut words: Vec<&str> = text.trim_matches(['<', '>', '{', '}']).split(',').map(str::trim).collect();
        if words.len() == 1 && !text.starts_with(['<', '{']) {
            words = words.repeat(types.len());
        }
        if words.len() != types.len() {
            return Err(format!("{ty} has {} lanes", types.len()));
        }
        words.into_iter().zip(types).map(|(word, ty)| self.lane(word, ty)).collect()
    }

    fn lane(&mut self, word: &str, ty: Scalar) -> Result<Value, String> {
        if word.contains('|') {
            return word.split('|').map(|word| self.lane(word.trim(), ty)).collect::<Result<_, _>>().map(Value::OneOf);
        }
        match word.strip_prefix('@').filter(|_| ty.is_pointer()) {
            Some(place) => self.place(place).map(|(object, offset)| Value::Pointer { object, offset }),
            None if ty.is_pointer() && word.starts_with("0x") => {
                Ok(Lane::Bits(Bits::new(ty.width(), number(word)?)).into())
            }
            None => Ok(ll::read_constant(word, &ty.into()).map_err(|error| error.message)?.lanes[0].clone().into()),
        }
    }

    fn finish(self) -> Result<Input, String> {
        let Reader { function, mut input, sizes, pointers, .. } = self;
        for ((object, size), name) in input.objects.iter_mut().zip(sizes).zip(&input.names) {
            let filled = object.size;
            let global = object.global.as_ref().and_then(|name| function.symbols.get(name));
            if filled > 0 && matches!(global, Some(Symbol::Variable(it)) if it.is_constant && it.initializer.is_some())
            {
                return Err(format!("`{name}` is a constant"));
            }
            object.size = size.unwrap_or(if filled == 0 { USUAL_SIZE } else { filled });
            if filled > object.size || object.address.checked_add(object.size).is_none() {
                return Err(format!("the bytes of `{name}` do not fit its size and address"));
            }
        }
        for (index, object) in input.objects.iter().enumerate() {
            if input.objects[..index].iter().any(|other| other.overlaps(object)) {
                return Err(format!("`{}` overlaps another object", input.names[index]));
            }
        }
        pointers.into_iter().for_each(|(holder, at, pointer)| input.store_pointer(holder, at, pointer));
        input.add_globals(&[function]);
        let names = std::mem::take(&mut input.names);
        if names.iter().enumerate().any(|(index, name)| *name != input.object_name(index)) {
            input.names = names;
        }
        Ok(input)
    }
}

impl Input {
    pub fn from_arguments(function: &Function, words: &[String]) -> Result<Input, String> {
        let (settings, values): (Vec<&String>, Vec<&String>) = words.iter().partition(|word| word.contains('='));
        if values.len() != function.params.len() {
            let params: Vec<String> = function.params.iter().map(|it| format!("{} %{}", it.ty, it.name)).collect();
            let (name, wanted, given) = (&function.name, params.len(), values.len());
            return Err(format!("@{name} takes {wanted} arguments ({}), not {given}", params.join(", ")));
        }
        let input = Input { vscale: vscale(function, &settings)?, ..Input::default() };
        let (function, (sizes, pointers)) = (&*input.fixing(function).map_err(|it| it.message)?, Default::default());
        let mut reader = Reader { function, globals: named_symbols(function), input, sizes, pointers };
        for (key, value) in settings.iter().filter_map(|setting| setting.split_once('=')) {
            reader.set(key, value).map_err(|message| format!("in `{key}=`: {message}"))?;
        }
        for (param, text) in function.params.iter().zip(values) {
            let lanes = reader.lanes(text, &param.ty);
            reader.input.args.push(lanes.map_err(|message| format!("in the argument for %{}: {message}", param.name))?);
        }
        reader.finish()
    }
}
