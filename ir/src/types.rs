use crate::Format;
use std::fmt;
use std::sync::Arc;

/// The type of one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Scalar {
    Int(u32),
    Float(Format),
    Wide(crate::WideFormat),
    /// `bits` is the size that the data layout gives to the address space.
    Pointer {
        space: u32,
        bits: u32,
    },
}

/// A value of any type is a flat list of lanes: an aggregate's are those of its fields, in order.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(u32, Scalar),
    /// `<vscale x least x element>`, which has `least * vscale` lanes. See [`Function::at_vscale`](crate::Function).
    Scalable {
        least: u32,
        vscale: u32,
        element: Scalar,
    },
    Array(u64, Arc<Type>),
    Struct {
        fields: Arc<[Type]>,
        packed: bool,
    },
}

impl Scalar {
    pub const BOOL: Scalar = Scalar::Int(1);
    pub const POINTER: Scalar = Scalar::Pointer { space: 0, bits: 64 };

    pub fn width(self) -> u32 {
        match self {
            Scalar::Int(bits) | Scalar::Pointer { bits, .. } => bits,
            Scalar::Float(format) => format.width(),
            Scalar::Wide(format) => format.width(),
        }
    }

    pub fn format(self) -> Option<Format> {
        if let Scalar::Float(format) = self { Some(format) } else { None }
    }

    /// Whether it has a [`Format`], or is wider than those.
    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float(_) | Scalar::Wide(_))
    }

    pub fn is_int(self) -> bool {
        matches!(self, Scalar::Int(_))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Scalar::Pointer { .. })
    }
}

impl Type {
    pub const BOOL: Type = Type::int(1);

    pub const fn int(width: u32) -> Type {
        Type::Scalar(Scalar::Int(width))
    }

    /// A vector of `lanes`, or the scalar itself for `None`.
    pub fn shaped(lanes: Option<u32>, element: Scalar) -> Type {
        lanes.map_or(Type::Scalar(element), |lanes| Type::Vector(lanes, element))
    }

    pub fn structure(fields: impl IntoIterator<Item = Type>) -> Type {
        Type::Struct { fields: fields.into_iter().collect(), packed: false }
    }

    /// The lane type of a scalar or vector.
    pub fn element(&self) -> Option<Scalar> {
        match self {
            Type::Scalar(element) | Type::Vector(_, element) | Type::Scalable { element, .. } => Some(*element),
            _ => None,
        }
    }

    pub fn format(&self) -> Option<Format> {
        self.element()?.format()
    }

    pub fn is_pointer(&self) -> bool {
        self.element().is_some_and(Scalar::is_pointer)
    }

    /// The length of a vector.
    pub fn shape(&self) -> Option<u32> {
        match self {
            Type::Vector(lanes, _) => Some(*lanes),
            Type::Scalable { least, vscale, .. } => Some(least.saturating_mul(*vscale)),
            _ => None,
        }
    }

    /// What a scalable vector's length is a multiple of; `None` for any other type.
    pub fn vscale(&self) -> Option<u32> {
        if let Type::Scalable { vscale, .. } = self { Some(*vscale) } else { None }
    }

    pub fn has_wide_floats(&self) -> bool {
        match self {
            Type::Array(_, element) => element.has_wide_floats(),
            Type::Struct { fields, .. } => fields.iter().any(Type::has_wide_floats),
            _ => matches!(self.element(), Some(Scalar::Wide(_))),
        }
    }

    /// Whether it is a scalable vector, or holds one.
    pub fn is_scalable(&self) -> bool {
        match self {
            Type::Scalable { .. } => true,
            Type::Array(_, element) => element.is_scalable(),
            Type::Struct { fields, .. } => fields.iter().any(Type::is_scalable),
            Type::Void | Type::Scalar(_) | Type::Vector(..) => false,
        }
    }

    /// The same type where scalable vectors have another length.
    pub fn at_vscale(&self, vscale: u32) -> Type {
        self.with_scalable_parts(&|least, _, element| Type::Scalable { least, vscale, element })
    }

    /// The type with the same lanes and no scalable vector.
    pub fn fixed(&self) -> Type {
        self.with_scalable_parts(&|least, vscale, element| Type::Vector(least * vscale, element))
    }

    fn with_scalable_parts(&self, make: &dyn Fn(u32, u32, Scalar) -> Type) -> Type {
        match self {
            &Type::Scalable { least, vscale, element } => make(least, vscale, element),
            Type::Array(length, element) => Type::Array(*length, element.with_scalable_parts(make).into()),
            Type::Struct { fields, packed } => {
                Type::Struct { fields: fields.iter().map(|it| it.with_scalable_parts(make)).collect(), packed: *packed }
            }
            Type::Void | Type::Scalar(_) | Type::Vector(..) => self.clone(),
        }
    }

    /// The same shape over another lane type.
    pub fn with_element(&self, element: Scalar) -> Type {
        match *self {
            Type::Scalable { least, vscale, .. } => Type::Scalable { least, vscale, element },
            _ => Type::shaped(self.shape(), element),
        }
    }

    pub fn lane_count(&self) -> usize {
        match self {
            Type::Void => 0,
            Type::Scalar(_) => 1,
            Type::Vector(lanes, _) => *lanes as usize,
            Type::Scalable { least, vscale, .. } => *least as usize * *vscale as usize,
            Type::Array(length, element) => (*length as usize).saturating_mul(element.lane_count()),
            Type::Struct { fields, .. } => fields.iter().map(Type::lane_count).fold(0, usize::saturating_add),
        }
    }

    pub fn lane_types(&self) -> Vec<Scalar> {
        match self {
            Type::Void => Vec::new(),
            Type::Scalar(element) | Type::Vector(_, element) | Type::Scalable { element, .. } => {
                vec![*element; self.lane_count()]
            }
            Type::Array(length, element) => element.lane_types().repeat(*length as usize),
            Type::Struct { fields, .. } => fields.iter().flat_map(Type::lane_types).collect(),
        }
    }

    /// The bits of all lanes together, without padding.
    pub fn width(&self) -> u32 {
        match self.element() {
            Some(element) => element.width() * self.lane_count() as u32,
            None => self.lane_types().iter().map(|lane| lane.width()).sum(),
        }
    }

    /// The type of the member at `path` in an aggregate, and the index of its first lane.
    pub fn member(&self, path: &[u32]) -> Option<(&Type, usize)> {
        let Some((&index, rest)) = path.split_first() else { return Some((self, 0)) };
        let index = index as usize;
        let (field, skipped) = match self {
            Type::Array(length, element) if (index as u64) < *length => (&**element, index * element.lane_count()),
            Type::Struct { fields, .. } => (fields.get(index)?, fields[..index].iter().map(Type::lane_count).sum()),
            _ => return None,
        };
        field.member(rest).map(|(member, first)| (member, skipped + first))
    }
}

impl From<Scalar> for Type {
    fn from(scalar: Scalar) -> Type {
        Type::Scalar(scalar)
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Scalar::Int(width) => write!(f, "i{width}"),
            Scalar::Float(format) => f.write_str(format.name()),
            Scalar::Wide(format) => f.write_str(format.name()),
            Scalar::Pointer { space: 0, .. } => f.write_str("ptr"),
            Scalar::Pointer { space, .. } => write!(f, "ptr addrspace({space})"),
        }
    }
}

/// Writes the members of a struct type or constant between the right brackets.
pub(crate) fn braced(members: impl Iterator<Item = String>, packed: bool) -> String {
    let members = members.collect::<Vec<_>>().join(", ");
    let braced = if members.is_empty() { "{}".into() } else { format!("{{ {members} }}") };
    if packed { format!("<{braced}>") } else { braced }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Void => f.write_str("void"),
            Type::Scalar(element) => element.fmt(f),
            Type::Vector(lanes, element) => write!(f, "<{lanes} x {element}>"),
            Type::Scalable { least, element, .. } => write!(f, "<vscale x {least} x {element}>"),
            Type::Array(length, element) => write!(f, "[{length} x {element}]"),
            Type::Struct { fields, packed } => f.write_str(&braced(fields.iter().map(Type::to_string), *packed)),
        }
    }
}
