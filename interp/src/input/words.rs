//! Writes an input as the words that `laneproof run` takes.

use super::{Byte, Holder, Input, Reply, Value};
use laneproof_ir::{Constant, Denormals, Function, Lane, Param, Scalar, Type};

pub(super) const MODES: [(&str, Denormals); 3] =
    [("ieee", Denormals::Kept), ("preserve-sign", Denormals::PreserveSign), ("positive-zero", Denormals::PositiveZero)];

fn denormals_name(mode: Denormals) -> &'static str {
    MODES.iter().find(|(_, own)| *own == mode).map_or("ieee", |(name, _)| name)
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

impl Input {
    pub fn to_arguments(&self, function: &Function) -> Vec<String> {
        let (args, vscale) = (function.params.iter().zip(&self.args), self.vscale.or(function.vscale));
        let argument = |(param, lanes): (&Param, &Vec<Value>)| {
            self.argument(&param.ty.at_vscale(vscale.unwrap_or(1)).fixed(), lanes)
        };
        let mut words: Vec<String> = args.map(argument).collect();
        words.extend(vscale.map(|vscale| format!("vscale={vscale}")));
        let has_address_space = |index: usize| self.objects[index].space.map(|it| (self.object_name(index), it));
        for (index, object) in self.objects.iter().enumerate() {
            let name = self.object_name(index);
            words.extend([format!("{name}:at={:#x}", object.address), format!("{name}:size={}", object.size)]);
            words.extend(has_address_space(index).map(|(name, space)| format!("{name}:space={space}")));
            for (mut start, bytes) in object.runs() {
                for run in bytes.chunk_by(|a, b| ![a, b].iter().any(|byte| matches!(byte, Byte::OneOf(_)))) {
                    if object.global.is_some() || run.iter().any(|byte| *byte != Byte::Value(0)) {
                        words.push(format!("{name}+{start}={}", run.iter().map(digits).collect::<String>()));
                    }
                    start += run.len() as u64;
                }
            }
            // A pointer of another size is known by its bytes alone.
            let usual = function.layout.pointer(0).map(|pointer| pointer.width() / 8);
            for (at, pointer) in object.pointers().iter().filter(|(_, pointer)| Some(pointer.bytes) == usual) {
                words.push(format!("{name}+{at}={}", self.pointer(pointer.object, pointer.offset)));
            }
        }
        (1..).zip(&self.replies).for_each(|(number, reply)| words.extend(self.reply(number, reply)));
        words.extend(
            (self.denormals != Denormals::Kept).then(|| format!("denormals={}", denormals_name(self.denormals))),
        );
        words.extend((self.rounding != Default::default()).then(|| format!("rounding={}", self.rounding.name())));
        for (format, mode) in &self.format_denormals {
            let [outputs, inputs] = [mode.output, mode.input].map(denormals_name);
            words.push(format!("denormals-{}={outputs},{inputs}", format.name()));
        }
        words
    }

    fn pointer(&self, object: usize, offset: u64) -> String {
        format!("@{}{:+}", self.object_name(object), offset as i64)
    }

    fn reply(&self, number: usize, reply: &Reply) -> Vec<String> {
        let lanes: Vec<String> = reply.lanes.iter().map(|value| self.word(value, Scalar::Int(64))).collect();
        let mut words: Vec<String> = Vec::new();
        words.extend((!lanes.is_empty()).then(|| format!("event.{number}={}", lanes.join(","))));
        words.extend(reply.never_returns.then(|| format!("event.{number}:returns=0")));
        words.extend(reply.frees.iter().map(|object| format!("event.{number}:frees={}", self.object_name(*object))));
        let is_plain = |byte: Byte| !matches!(byte, Byte::OneOf(_));
        for run in
            reply.writes.chunk_by(|a, b| a.0 == b.0 && a.1.wrapping_add(1) == b.1 && is_plain(a.2) && is_plain(b.2))
        {
            let holder = match run[0].0 {
                Holder::Object(index) => self.object_name(index),
                Holder::Stack(index) => format!("stack.{index}"),
            };
            let bytes: String = run.iter().map(|(.., byte)| digits(byte)).collect();
            words.push(format!("event.{number}:{holder}+{}={bytes}", run[0].1));
        }
        words
    }

    fn word(&self, value: &Value, ty: Scalar) -> String {
        match value {
            Value::Pointer { object, offset } => self.pointer(*object, *offset),
            Value::Lane(Lane::Bits(bits)) if ty.is_int() && bits.significant_bits() <= 6 => bits.unsigned_decimal(),
            Value::Lane(Lane::Bits(bits)) if !ty.is_pointer() || !bits.is_zero() => bits.to_string(),
            Value::Lane(lane) => lane.literal(ty),
            Value::OneOf(values) => values.iter().map(|value| self.word(value, ty)).collect::<Vec<_>>().join("|"),
        }
    }

    fn argument(&self, ty: &Type, lanes: &[Value]) -> String {
        let plain: Option<Vec<Lane>> =
            lanes.iter().map(|value| if let Value::Lane(lane) = value { Some(lane.clone()) } else { None }).collect();
        let words =
            lanes.iter().zip(ty.lane_types()).map(|(value, ty)| self.word(value, ty)).collect::<Vec<_>>().join(",");
        match (ty, plain) {
            (Type::Scalar(_), _) => words,
            (Type::Array(..) | Type::Struct { .. }, Some(plain)) => Constant::new(ty.clone(), plain).to_string(),
            _ => format!("<{words}>"),
        }
    }
}
