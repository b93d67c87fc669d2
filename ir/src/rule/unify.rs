//! Type variables. A type is a lane type and a shape, and each is unified apart from the other.

use crate::signature::Kind;
use crate::{Format, Scalar, Type};

/// The types that a rule is checked for where it leaves one open.
const INTEGERS: [u32; 6] = [1, 4, 8, 16, 32, 64];
const FLOATS: [Format; 3] = [Format::Half, Format::Single, Format::Double];
const LANE_COUNTS: [u32; 3] = [2, 4, 8];

/// A set of the three kinds of lane. A fourth bit says that a type which is left open is tried as a float too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kinds(u8);

impl Kinds {
    pub const INT: Kinds = Kinds(1);
    pub const FLOAT: Kinds = Kinds(2 | 8);
    pub const NUMBER: Kinds = Kinds(3 | 8);
    /// An integer, unless something else makes it a float.
    pub const ARITHMETIC: Kinds = Kinds(3);
    const OPEN_FLOAT: Kinds = Kinds(8);
    pub const POINTER: Kinds = Kinds(4);
    pub const ANY: Kinds = Kinds(7 | 8);
    const SAMPLES: [Scalar; 4] =
        [Scalar::BOOL, Scalar::Float(Format::Half), Scalar::POINTER, Scalar::Float(Format::Half)];

    pub fn of(kind: Kind) -> Kinds {
        match kind {
            Kind::Exactly(Scalar::Int(_)) => Kinds::INT,
            Kind::Exactly(Scalar::Float(_) | Scalar::Wide(_)) => Kinds::FLOAT,
            Kind::Exactly(Scalar::Pointer { .. }) => Kinds::POINTER,
            _ => Kinds((0..4).map(|bit| u8::from(kind.admits(Kinds::SAMPLES[bit])) << bit).sum()),
        }
    }

    fn has(self, other: Kinds) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Var {
    pub element: usize,
    pub shape: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ty {
    Void,
    Lanes(Var),
    Pair(Var, Var),
}

/// The most telling place where a lane type occurs, which decides the types that are tried for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Usage {
    /// Only inside expressions, as in `log2(C) < width(C)`: a type wide enough to lose nothing.
    Scratch,
    Constant,
    /// `i32`.
    LaneIndex,
    /// `i64`.
    AddressIndex,
    Operand,
}

#[derive(Clone, Debug)]
struct ElementClass {
    kinds: Kinds,
    fixed: Option<Scalar>,
    usage: Usage,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ShapeClass {
    Open,
    Vector,
    Fixed(Option<u32>),
}

/// Disjoint sets. The oldest member stands for its set.
#[derive(Clone, Debug)]
struct Classes<T> {
    parents: Vec<usize>,
    classes: Vec<T>,
}

impl<T> Default for Classes<T> {
    fn default() -> Self {
        Classes { parents: Vec::new(), classes: Vec::new() }
    }
}

impl<T> Classes<T> {
    fn add(&mut self, class: T) -> usize {
        self.parents.push(self.classes.len());
        self.classes.push(class);
        self.classes.len() - 1
    }

    fn root(&self, mut id: usize) -> usize {
        while self.parents[id] != id {
            id = self.parents[id];
        }
        id
    }

    fn get(&self, id: usize) -> &T {
        &self.classes[self.root(id)]
    }

    fn join(&mut self, a: usize, b: usize, class: T) {
        let ids = [a, b, self.root(a), self.root(b)];
        let root = ids[2].min(ids[3]);
        ids.into_iter().for_each(|id| self.parents[id] = root);
        self.classes[root] = class;
    }

    fn roots(&self) -> impl Iterator<Item = (usize, &T)> {
        self.classes.iter().enumerate().filter(|(id, _)| self.parents[*id] == *id)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Variables {
    elements: Classes<ElementClass>,
    shapes: Classes<ShapeClass>,
}

/// One way to close an open variable.
#[derive(Clone, Copy, Debug)]
pub(super) enum Choice {
    Element(usize, Scalar),
    Lanes(usize, u32),
}

impl Variables {
    pub fn element(&mut self, kinds: Kinds, usage: Usage) -> usize {
        self.elements.add(ElementClass { kinds, fixed: None, usage })
    }

    pub fn fixed_element(&mut self, scalar: Scalar) -> usize {
        let kinds = Kinds::of(Kind::Exactly(scalar));
        self.elements.add(ElementClass { kinds, fixed: Some(scalar), usage: Usage::Scratch })
    }

    pub fn shape(&mut self, class: ShapeClass) -> usize {
        self.shapes.add(class)
    }

    /// False if the two cannot be the same.
    pub fn join_elements(&mut self, a: usize, b: usize) -> bool {
        let (x, y) = (self.elements.get(a), self.elements.get(b));
        let agree = x.kinds.has(y.kinds) && x.fixed.zip(y.fixed).is_none_or(|(x, y)| x == y);
        let class = ElementClass {
            kinds: Kinds(x.kinds.0 & y.kinds.0),
            fixed: x.fixed.or(y.fixed),
            usage: x.usage.max(y.usage),
        };
        agree.then(|| self.elements.join(a, b, class)).is_some()
    }

    pub fn join_shapes(&mut self, a: usize, b: usize) -> bool {
        use ShapeClass::*;
        let class = match (*self.shapes.get(a), *self.shapes.get(b)) {
            (Open, other) | (other, Open) => other,
            (Vector, lanes @ Fixed(Some(_))) | (lanes @ Fixed(Some(_)), Vector) => lanes,
            (x, y) if x == y => x,
            _ => return false,
        };
        self.shapes.join(a, b, class);
        true
    }

    pub fn is_inferred(&self, var: Var) -> bool {
        self.elements.get(var.element).fixed.is_none()
    }

    /// What is known of a type so far, for a message.
    pub fn describe(&self, ty: Ty) -> String {
        let var = match ty {
            Ty::Void => return "no value".into(),
            Ty::Pair(..) => return "a pair".into(),
            Ty::Lanes(var) => var,
        };
        let class = self.elements.get(var.element);
        let open = ["integer", "float", "pointer"].into_iter().enumerate();
        let open: Vec<_> = open.filter(|(bit, _)| class.kinds.has(Kinds(1 << bit))).map(|(_, name)| name).collect();
        let element = class.fixed.map_or_else(|| format!("any {}", open.join(" or ")), |scalar| scalar.to_string());
        match self.shapes.get(var.shape) {
            ShapeClass::Fixed(Some(lanes)) => format!("<{lanes} x {element}>"),
            ShapeClass::Vector => format!("a vector of {element}"),
            _ => element,
        }
    }

    /// The alternatives for each variable that has several.
    pub fn open(&self) -> Vec<Vec<Choice>> {
        let is_open = |class: &ElementClass| {
            class.fixed.is_none()
                && class.kinds != Kinds::POINTER
                && [Usage::Constant, Usage::Operand].contains(&class.usage)
        };
        let elements = self.elements.roots().filter(|(_, class)| is_open(class)).map(|(id, class)| {
            let tries_floats = class.kinds.has(Kinds::OPEN_FLOAT) || !class.kinds.has(Kinds::INT);
            let floats = FLOATS.map(Scalar::Float).into_iter().filter(|_| tries_floats);
            let all = INTEGERS.map(Scalar::Int).into_iter().chain(floats);
            let fitting = all.filter(|scalar| class.kinds.has(Kinds::of(Kind::Exactly(*scalar))));
            fitting.map(|scalar| Choice::Element(id, scalar)).collect()
        });
        let vectors = self.shapes.roots().filter(|(_, class)| **class == ShapeClass::Vector);
        elements.chain(vectors.map(|(id, _)| LANE_COUNTS.map(|lanes| Choice::Lanes(id, lanes)).to_vec())).collect()
    }

    /// Whether `choice` is about that type.
    pub fn concerns(&self, choice: Choice, var: Var) -> bool {
        match choice {
            Choice::Element(id, _) => self.elements.root(var.element) == id,
            Choice::Lanes(id, _) => self.shapes.root(var.shape) == id,
        }
    }

    /// The widest integer that the rule states.
    pub fn widest(&self) -> u32 {
        self.elements.roots().filter_map(|(_, class)| class.fixed).map(Scalar::width).max().unwrap_or(0)
    }

    fn resolve_lanes(&self, var: Var, choices: &[Choice], scratch: u32) -> Type {
        let class = self.elements.get(var.element);
        let mut element = class.fixed.unwrap_or(match class.usage {
            _ if class.kinds == Kinds::POINTER => Scalar::POINTER,
            _ if !class.kinds.has(Kinds::INT) => Scalar::Float(Format::Double),
            Usage::LaneIndex => Scalar::Int(32),
            Usage::AddressIndex => Scalar::Int(64),
            _ => Scalar::Int(scratch),
        });
        let mut lanes = if let ShapeClass::Fixed(lanes) = self.shapes.get(var.shape) { *lanes } else { None };
        for choice in choices.iter().filter(|choice| self.concerns(**choice, var)) {
            match choice {
                Choice::Element(_, scalar) => element = *scalar,
                Choice::Lanes(_, count) => lanes = Some(*count),
            }
        }
        Type::shaped(lanes, element)
    }

    /// The type once every open variable has its choice. `scratch` is the width of [`Usage::Scratch`].
    pub fn resolve(&self, ty: Ty, choices: &[Choice], scratch: u32) -> Type {
        match ty {
            Ty::Void => Type::Void,
            Ty::Lanes(var) => self.resolve_lanes(var, choices, scratch),
            Ty::Pair(a, b) => Type::structure([a, b].map(|var| self.resolve_lanes(var, choices, scratch))),
        }
    }
}
