//! The global variables and functions of a module, which all its functions share.

use crate::{Attrs, Constant, Effects, Error, Function, Result, Type};
use std::collections::BTreeMap;
use std::sync::Arc;

/// By name, without `@`.
pub type Symbols = BTreeMap<Arc<str>, Symbol>;

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "a module has one table, which is shared")]
pub enum Symbol {
    Variable(Variable),
    Function(Callee),
    /// Only a function that names it is refused.
    Unsupported(Error),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Linkage {
    /// Others can name it, and a definition here is the one that counts, or one that does the same.
    #[default]
    External,
    /// `internal` or `private`: the compiler sees every use.
    Local,
    /// `weak`, `linkonce`, `common` or `externally_initialized`: a definition here tells nothing.
    Replaceable,
    /// `extern_weak`: its address may be null.
    MayBeMissing,
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variable {
    /// Its lanes may be far more than a value can have.
    pub ty: Type,
    pub space: u32,
    /// In bytes: as stated, or else what LLVM counts on.
    pub align: u64,
    pub linkage: Linkage,
    pub is_constant: bool,
    /// `unnamed_addr`: it may share its address with an equal constant.
    pub has_unnamed_address: bool,
    /// `None` for a declaration, whose object may be larger than its type.
    pub initializer: Option<Initializer>,
    /// Its words before `global` or `constant`, such as `internal thread_local`, for printing.
    pub prefix: String,
}

impl Variable {
    /// A constant that only its own module can name.
    pub fn private_constant(value: Constant, align: u64) -> Variable {
        Variable {
            ty: value.ty.clone(),
            space: 0,
            align,
            linkage: Linkage::Local,
            is_constant: true,
            has_unnamed_address: true,
            initializer: Some(Initializer::Value(value)),
            prefix: "private unnamed_addr".into(),
        }
    }
}

/// A constant of any size.
#[derive(Clone, Debug, PartialEq)]
pub enum Initializer {
    Zero,
    Undef,
    Poison,
    /// A scalar or vector.
    Value(Constant),
    /// An array of `i8`.
    Bytes(Arc<[u8]>),
    /// The address of a symbol, plus this many bytes.
    Address(Arc<str>, i64),
    /// The members of an array or struct.
    Members(Arc<[Initializer]>),
}

/// A function that may be called.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Callee {
    /// The calling convention's keyword, or empty.
    pub convention: String,
    pub params: Vec<(Type, Attrs)>,
    pub is_variadic: bool,
    pub result: Type,
    pub result_attrs: Attrs,
    pub effects: Effects,
    pub linkage: Linkage,
    /// The compiler knows what it does, though laneproof does not: an intrinsic, or a function of a standard library.
    pub is_builtin: bool,
    /// Its declaration says that it need not be the library's function of that name.
    pub(crate) is_nobuiltin: bool,
    /// Other threads of a GPU take part in it, so its result depends on more than its arguments.
    pub is_convergent: bool,
    /// Its definition. That has no [`Function::symbols`] of its own: those of its caller hold for it.
    pub body: Option<Result<Arc<Function>>>,
    /// Attributes such as `allocsize(0)` that make it count as built in, for printing.
    pub compiler_attrs: Vec<String>,
}
