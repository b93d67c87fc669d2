//! An input as the words that `laneproof run` takes: one for each parameter, and settings, which contain `=`.
//!
//! | Word | Meaning |
//! |---|---|
//! | `@a+4` | A pointer four bytes into the object `a` |
//! | `0\|1` | A lane that is partly undef: each use picks one of these |
//! | `a=01ffuupp`, `a+16=...` | Bytes of `a` from an offset: hexadecimal, `uu` for undef, `pp` for poison |
//! | `a+3=00\|01` | One byte that is partly undef |
//! | `a:size=64`, `a:at=0x1000` | Its size and address |
//! | `denormals=preserve-sign` | What a `dynamic` denormal mode turns out to be |
//! | `denormals-float=ieee,preserve-sign` | The same for the outputs and inputs of one format |

use crate::{Byte, Input, Object, Value};
use laneproof_ir::{Bits, Constant, DenormalMode, Denormals, Format, Function, Lane, Scalar, Type, ll};

/// The size of an object that was given neither a size nor bytes.
const USUAL_SIZE: u64 = 4096;
const MODES: [(&str, Denormals); 3] =
    [("ieee", Denormals::Kept), ("preserve-sign", Denormals::PreserveSign), ("positive-zero", Denormals::PositiveZero)];

fn number(text: &str) -> Result<u64, String> {
    let parsed = text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u64::from_str_radix(hex, 16));
    parsed.map_err(|_| format!("`{text}` is no number"))
}

fn denormals(text: &str) -> Result<Denormals, String> {
    let mode = MODES.iter().find(|(name, _)| *name == text).map(|(_, mode)| *mode);
    mode.ok_or_else(|| "`denormals` is ieee, preserve-sign or positive-zero".into())
}

fn denormals_name(mode: Denormals) -> &'static str {
    MODES.iter().find(|(_, own)| *own == mode).map_or("ieee", |(name, _)| name)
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

fn digits(byte: &Byte) -> String {
    match byte {
        Byte::Value(value) => format!("{value:02x}"),
        Byte::Undef => "uu".into(),
        Byte::Poison => "pp".into(),
        Byte::OneOf(values) => {
            values.chunk_by(u8::eq).map(|same| format!("{:02x}", same[0])).collect::<Vec<_>>().join("|")
        }
    }
}

#[derive(Default)]
struct Objects {
    names: Vec<String>,
    objects: Vec<Object>,
    sizes: Vec<Option<u64>>,
}

impl Objects {
    /// Reads `NAME` or `NAME+OFFSET`.
    fn place(&mut self, text: &str) -> Result<(usize, u64), String> {
        let (name, offset) = text.split_once(['+', '-']).unwrap_or((text, "0"));
        let index = self.names.iter().position(|known| known == name).unwrap_or(self.names.len());
        if index == self.names.len() {
            self.names.push(name.into());
            self.objects.push(Object::zeroed(0x10000 * (index as u64 + 1), 0));
            self.sizes.push(None);
        }
        Ok((index, if text.contains('-') { number(offset)?.wrapping_neg() } else { number(offset)? }))
    }

    fn set(&mut self, key: &str, value: &str) -> Result<(), String> {
        let (place, property) = key.split_once(':').unwrap_or((key, ""));
        let (index, start) = self.place(place)?;
        match property {
            "size" => self.sizes[index] = Some(number(value)?),
            "at" => self.objects[index].address = number(value)?,
            "" => {
                for (offset, byte) in (0..).zip(bytes(value)?) {
                    let (object, end) =
                        (&mut self.objects[index], start.checked_add(offset + 1).ok_or("the offset is too large")?);
                    object.set(end - 1, byte);
                    object.size = object.size.max(end);
                }
            }
            _ => return Err("an object has only `size` and `at`".into()),
        }
        Ok(())
    }

    fn lanes(&mut self, text: &str, ty: &Type) -> Result<Vec<Value>, String> {
        let plain = |text, ty: &Type| ll::read_constant(text, ty).map_err(|error| error.message);
        if !text.contains(['@', '|']) {
            return Ok(plain(text, ty)?.lanes.iter().cloned().map(Value::from).collect());
        }
        let (mut words, types): (Vec<&str>, _) =
            (text.trim_matches(['<', '>', '{', '}']).split(',').map(str::trim).collect(), ty.lane_types());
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
            None => Ok(ll::read_constant(word, &ty.into()).map_err(|error| error.message)?.lanes[0].clone().into()),
        }
    }

    fn finish(mut self) -> Result<Vec<Object>, String> {
        for ((object, size), name) in self.objects.iter_mut().zip(self.sizes).zip(&self.names) {
            let filled = object.size;
            object.size = size.unwrap_or(if filled == 0 { USUAL_SIZE } else { filled });
            if filled > object.size || object.address.checked_add(object.size).is_none() {
                return Err(format!("the bytes of `{name}` do not fit its size and address"));
            }
        }
        for (index, object) in self.objects.iter().enumerate() {
            let overlaps = |other: &Object| {
                object.address < other.address + other.size && other.address < object.address + object.size
            };
            if self.objects[..index].iter().any(overlaps) {
                return Err(format!("`{}` overlaps another object", self.names[index]));
            }
        }
        Ok(self.objects)
    }
}

impl Input {
    pub fn from_arguments(function: &Function, words: &[String]) -> Result<Input, String> {
        let (settings, values): (Vec<&String>, Vec<&String>) = words.iter().partition(|word| word.contains('='));
        if values.len() != function.params.len() {
            let params: Vec<String> =
                function.params.iter().map(|param| format!("{} %{}", param.ty, param.name)).collect();
            return Err(format!(
                "@{} takes {} arguments ({}), not {}",
                function.name,
                params.len(),
                params.join(", "),
                values.len()
            ));
        }
        let (mut objects, mut input) = (Objects::default(), Input::default());
        for (key, value) in settings.iter().filter_map(|setting| setting.split_once('=')) {
            match Format::ALL.into_iter().find(|format| key.strip_prefix("denormals-") == Some(format.name())) {
                Some(format) => {
                    let (outputs, inputs) = value.split_once(',').unwrap_or((value, value));
                    let mode = DenormalMode { output: denormals(outputs)?, input: denormals(inputs)? };
                    input.format_denormals.push((format, mode));
                }
                None if key == "denormals" => input.denormals = denormals(value)?,
                None => objects.set(key, value).map_err(|message| format!("in `{key}=`: {message}"))?,
            }
        }
        let lanes = |(param, text): (&laneproof_ir::Param, &String)| {
            objects.lanes(text, &param.ty).map_err(|message| format!("in the argument for %{}: {message}", param.name))
        };
        let args = function.params.iter().zip(values).map(lanes).collect::<Result<Vec<_>, _>>()?;
        let names = objects.names.clone();
        let is_lettered = names.iter().enumerate().all(|(index, name)| *name == Input::default().object_name(index));
        Ok(Input { names: if is_lettered { Vec::new() } else { names }, objects: objects.finish()?, args, ..input })
    }

    pub fn to_arguments(&self, function: &Function) -> Vec<String> {
        let mut words: Vec<String> =
            function.params.iter().zip(&self.args).map(|(param, lanes)| argument(self, &param.ty, lanes)).collect();
        for (index, object) in self.objects.iter().enumerate() {
            let name = self.object_name(index);
            words.extend([format!("{name}:at={:#x}", object.address), format!("{name}:size={}", object.size)]);
            for (mut start, bytes) in object.runs() {
                for run in bytes.chunk_by(|a, b| ![a, b].iter().any(|byte| matches!(byte, Byte::OneOf(_)))) {
                    let is_set = run.iter().any(|byte| *byte != Byte::Value(0));
                    words.extend(
                        is_set.then(|| format!("{name}+{start}={}", run.iter().map(digits).collect::<String>())),
                    );
                    start += run.len() as u64;
                }
            }
        }
        words.extend(
            (self.denormals != Denormals::Kept).then(|| format!("denormals={}", denormals_name(self.denormals))),
        );
        for (format, mode) in &self.format_denormals {
            let [outputs, inputs] = [mode.output, mode.input].map(denormals_name);
            words.push(format!("denormals-{}={outputs},{inputs}", format.name()));
        }
        words
    }
}

fn word(input: &Input, value: &Value, ty: Scalar) -> String {
    match value {
        Value::Pointer { object, offset } => format!("@{}{:+}", input.object_name(*object), *offset as i64),
        Value::Lane(Lane::Bits(bits)) if ty.format().is_some() || ty.is_int() && bits.significant_bits() > 6 => {
            bits.to_string()
        }
        Value::Lane(Lane::Bits(bits)) if ty.is_int() => bits.unsigned_decimal(),
        Value::Lane(lane) => lane.literal(ty),
        Value::OneOf(values) => values.iter().map(|value| word(input, value, ty)).collect::<Vec<_>>().join("|"),
    }
}

fn argument(input: &Input, ty: &Type, lanes: &[Value]) -> String {
    let plain: Option<Vec<Lane>> =
        lanes.iter().map(|value| if let Value::Lane(lane) = value { Some(lane.clone()) } else { None }).collect();
    let words =
        lanes.iter().zip(ty.lane_types()).map(|(value, ty)| word(input, value, ty)).collect::<Vec<_>>().join(",");
    match (ty, plain) {
        (Type::Scalar(_), _) => words,
        (Type::Array(..) | Type::Struct { .. }, Some(plain)) => Constant::new(ty.clone(), plain).to_string(),
        _ => format!("<{words}>"),
    }
}
