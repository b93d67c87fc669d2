//! Where the lanes of arguments and results lie in a block, and the IR that moves them from and to there.

use laneproof_ir::{Attrs, Scalar, Type};
use std::fmt::Write;

/// A scalable vector has room for this many times its least lanes, so that no offset depends on its length.
const MOST_VSCALE: usize = 16;

pub(super) fn slot_bytes(lane: Scalar) -> usize {
    (lane.width() as usize).div_ceil(8).next_power_of_two()
}

/// The members of an aggregate; `None` for a scalar or vector.
fn members(ty: &Type) -> Option<Vec<&Type>> {
    match ty {
        Type::Void => Some(Vec::new()),
        Type::Array(length, element) => Some(vec![element; *length as usize]),
        Type::Struct { fields, .. } => Some(fields.iter().collect()),
        Type::Scalar(_) | Type::Vector(..) | Type::Scalable { .. } => None,
    }
}

/// The bytes that a scalar or vector takes.
fn room(ty: &Type) -> usize {
    let lanes = if let Type::Scalable { least, .. } = ty { *least as usize * MOST_VSCALE } else { ty.lane_count() };
    lanes * ty.element().map_or(0, slot_bytes)
}

/// The slots of some arguments and a result, one after the other.
#[derive(Clone, Default)]
pub(super) struct Slots {
    /// The offset and type of each lane.
    pub arguments: Vec<(usize, Scalar)>,
    pub result: Vec<(usize, Scalar)>,
    pub bytes: usize,
}

impl Slots {
    pub fn of<'t>(arguments: impl IntoIterator<Item = &'t Type>, result: &Type) -> Slots {
        let mut slots = Slots::default();
        arguments.into_iter().for_each(|ty| add(&mut slots.arguments, &mut slots.bytes, ty));
        add(&mut slots.result, &mut slots.bytes, result);
        Slots { bytes: slots.bytes.next_multiple_of(8), ..slots }
    }
}

fn add(lanes: &mut Vec<(usize, Scalar)>, end: &mut usize, ty: &Type) {
    if let Some(members) = members(ty) {
        return members.into_iter().for_each(|member| add(lanes, end, member));
    }
    lanes.extend(ty.lane_types().into_iter().enumerate().map(|(index, lane)| (*end + index * slot_bytes(lane), lane)));
    *end += room(ty);
}

/// Pointers travel as integers do, and this way no release has to spell them.
pub(super) fn without_pointers(ty: &Type) -> Type {
    match (ty, ty.element()) {
        (Type::Array(length, element), _) => Type::Array(*length, without_pointers(element).into()),
        (Type::Struct { fields, packed }, _) => {
            Type::Struct { fields: fields.iter().map(without_pointers).collect(), packed: *packed }
        }
        (_, Some(Scalar::Pointer { bits, .. })) => ty.with_element(Scalar::Int(bits)),
        _ => ty.clone(),
    }
}

/// The attributes that say how a value travels.
pub(super) fn passing(attrs: &Attrs) -> String {
    let is_promise = |word: &&String| ["writable", "nofree", "allocptr", "allocalign"].contains(&word.as_str());
    let mut words: Vec<String> = attrs.inert.iter().filter(|word| !is_promise(word)).cloned().collect();
    words.sort();
    words.dedup();
    words.extend(attrs.sret.as_ref().map(|ty| format!("sret({})", without_pointers(ty))));
    words.extend(attrs.byval.as_ref().map(|ty| format!("byval({})", without_pointers(ty))));
    words.extend((attrs.byval.is_some() && attrs.align > 0).then(|| format!("align {}", attrs.align)));
    words.join(" ")
}

/// The type that a parameter must have if it is to stay a pointer, as those with such attributes must.
pub(super) fn as_pointer(ty: &Type, attrs: &Attrs) -> Option<String> {
    let pointee = attrs.byval.as_ref().or(attrs.sret.as_ref()).map_or(Type::int(8), without_pointers);
    (matches!(ty, Type::Scalar(Scalar::Pointer { .. })) && !passing(attrs).is_empty()).then(|| format!("{pointee}*"))
}

/// Two ways to move values, which share little of the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// Moves a vector with one access, and is built without optimisation.
    Quick,
    /// Moves a lane at a time, and is built just as the code under test is.
    Careful,
}

/// Writes instructions that go through the slots at `%slots` in order.
pub(super) struct Writer {
    pub body: String,
    values: usize,
    /// Of the next slot.
    offset: usize,
    style: Style,
}

impl Writer {
    pub fn new(style: Style) -> Writer {
        Writer { body: String::new(), values: 0, offset: 0, style }
    }

    pub fn line(&mut self, text: &str) {
        _ = writeln!(self.body, "  {text}");
    }

    pub fn value(&mut self, expression: &str) -> String {
        self.values += 1;
        let name = format!("%v.{}", self.values);
        self.line(&format!("{name} = {expression}"));
        name
    }

    /// The address of the next `bytes`.
    pub fn take(&mut self, bytes: usize) -> String {
        self.offset += bytes;
        self.value(&format!("add i64 %slots, {}", self.offset - bytes))
    }

    /// The type that holds `ty` in the next slots, and the typed pointer to them.
    fn slots(&mut self, ty: &Type) -> (Type, String) {
        let lane = ty.element().unwrap_or(Scalar::BOOL);
        let stored = if lane.is_int() { ty.with_element(Scalar::Int(8 * slot_bytes(lane) as u32)) } else { ty.clone() };
        let address = self.take(room(ty));
        let pointer = self.value(&format!("inttoptr i64 {address} to {stored}*"));
        let typed = format!("{stored}* {pointer}, align 1");
        (stored, typed)
    }

    fn volatile(&self) -> &'static str {
        if self.style == Style::Careful { "volatile" } else { "" }
    }

    pub fn load(&mut self, ty: &Type) -> String {
        if let Some(members) = members(ty) {
            return members.into_iter().enumerate().fold("undef".into(), |whole, (index, member)| {
                let part = self.load(member);
                self.value(&format!("insertvalue {ty} {whole}, {member} {part}, {index}"))
            });
        }
        if let (Type::Vector(lanes, lane), Style::Careful) = (ty, self.style) {
            return (0..*lanes).fold("undef".into(), |whole, index| {
                let part = self.load(&Type::Scalar(*lane));
                self.value(&format!("insertelement {ty} {whole}, {lane} {part}, i32 {index}"))
            });
        }
        let (stored, pointer) = self.slots(ty);
        let loaded = self.value(&format!("load {} {stored}, {pointer}", self.volatile()));
        if stored == *ty { loaded } else { self.value(&format!("trunc {stored} {loaded} to {ty}")) }
    }

    pub fn store(&mut self, ty: &Type, value: &str) {
        if let Some(members) = members(ty) {
            for (index, member) in members.into_iter().enumerate() {
                let part = self.value(&format!("extractvalue {ty} {value}, {index}"));
                self.store(member, &part);
            }
        } else if let (Type::Vector(lanes, lane), Style::Careful) = (ty, self.style) {
            for index in 0..*lanes {
                let part = self.value(&format!("extractelement {ty} {value}, i32 {index}"));
                self.store(&Type::Scalar(*lane), &part);
            }
        } else {
            let (stored, pointer) = self.slots(ty);
            let wide = if stored == *ty { value.into() } else { self.value(&format!("zext {ty} {value} to {stored}")) };
            self.line(&format!("store {} {stored} {wide}, {pointer}", self.volatile()));
        }
    }
}
