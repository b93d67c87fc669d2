//! Target operations as rows. One row serves the intrinsic, the rule language, the interpreter and machine code.
//!
//! To add one, write in the table of its target:
//!
//! ```text
//! table.row("pmulhuw", formula("mulhu(a, b)"))
//!     .form("x86.sse2.pmulhu.w", "v8i16 v8i16 -> v8i16")
//!     .unchecked_form("x86.avx512.pmulhu.w.512", "v32i16 v32i16 -> v32i16");
//! ```
//!
//! - The row's name is its name in rule files and formulas. No other operation may have it.
//! - A [`Form`] is what follows `llvm.` in the whole name of an intrinsic (empty if LLVM has none), and its types.
//!   `i8=0..255` or `i32=4,8..11` is a literal with one of those values. Two types after `->` are a struct. Several
//!   forms of a row may have one name. A form that neither a CPU with AVX2 nor qemu can run is unchecked.
//! - The [`Meaning`] is a [`formula`] over whole vectors, or [`steps`] of a [`Builder`], whose methods in
//!   `formula/lanes.rs` move lanes. Masking, zeroing and scalar forms are methods of `Meaning`.
//! - A lifter calls [`Builder::row`].
//!
//! The steps see one choice of each undef operand. If they only move lanes, each lane of the result is a use of its own,
//! as in the shuffle that LLVM makes of such an intrinsic. They make no poison: a lane is poison only if one that it
//! reads is, and a `select` reads one arm. So a formula must say what a shift past the width, a conversion out of range
//! or a quotient by zero gives, and must drop the lanes that are off with a `select`. Floating-point steps have the
//! freedoms that they would have in the function around them. They round to nearest, so `strictfp` refuses them.

mod aarch64;
mod amdgpu;
mod form;
mod meaning;
mod rounding;
mod table;
mod targets;
pub mod x86;

pub use crate::op::{Form, Row};
pub use meaning::{Meaning, formula, steps};
pub(crate) use targets::of_intrinsic;
pub use targets::{all, named, overloads};

use crate::formula::Builder;
use crate::{Function, Inst, Op, Operand, Result, Scalar, Symbol, Type};
use std::collections::BTreeSet;
use table::Table;

impl Row {
    fn form(&mut self, intrinsic: impl Into<String>, types: impl AsRef<str>) -> &mut Row {
        self.forms.push(Form::parse(intrinsic.into(), types.as_ref(), false));
        self
    }

    fn unchecked_form(&mut self, intrinsic: impl Into<String>, types: impl AsRef<str>) -> &mut Row {
        self.forms.push(Form::parse(intrinsic.into(), types.as_ref(), true));
        self
    }

    /// Appends the steps that give a value of type `result`.
    pub fn expand(&self, builder: &mut Builder, operands: &[Operand], result: &Type) -> Result<Operand> {
        let value = targets::meaning_of(self).expand(builder, operands, result)?;
        builder.reinterpret(&value, result)
    }
}

impl Builder {
    /// How many lanes of `width` bits a pattern takes, as `CNTB` and its kin give it. The predicate that is counted
    /// shows that the function depends on `vscale`.
    pub fn sve_lane_count(&mut self, width: u32, pattern: &Operand) -> Result<Operand> {
        let [all_true, count] = ["sve_ptrue", "sve_cntp"].map(|name| named(name).expect("it is a row"));
        let ty = Type::Scalable { least: 128 / width, vscale: 1, element: Scalar::BOOL };
        let lanes = self.row(all_true, std::slice::from_ref(pattern), Some(&ty))?;
        self.row(count, &[lanes.clone(), lanes], None)
    }

    /// Appends a row in the form whose lanes are as many and as wide as those of `args` and, if given, `result`.
    pub fn row(&mut self, row: &'static Row, args: &[Operand], result: Option<&Type>) -> Result<Operand> {
        let alike = |a: &Type, b: &Type| (a.lane_count(), a.width()) == (b.lane_count(), b.width());
        let types: Vec<Type> = args.iter().map(|arg| self.ty(arg)).collect();
        let fitting = row.forms.iter().filter(|form| {
            let takes_them = form.args.len() == args.len() && form.args.iter().zip(&types).all(|(a, b)| alike(a, b));
            takes_them && result.is_none_or(|result| alike(result, &form.result))
        });
        let form = fitting.min_by_key(|form| form.args != types);
        let form = form.ok_or_else(|| self.unsupported(format!("{} with these types", row.name)))?;
        let args = args.iter().zip(&form.args).map(|(arg, ty)| self.reinterpret(arg, ty)).collect::<Result<_>>()?;
        let inst = Inst::new(Op::Row(row), form.result.clone(), args);
        match row.form_of(&self.function, &inst) {
            Some(_) => self.push(inst),
            None => Err(self.unsupported(format!("{} with these literals", row.name))),
        }
    }
}

/// What a verdict on `functions` must say if they, or their callees, use forms that were never held against hardware.
pub fn unchecked_note(functions: &[&Function]) -> Option<String> {
    let mut names = BTreeSet::new();
    for outermost in functions {
        let (mut pending, mut seen) = (vec![*outermost], BTreeSet::new());
        while let Some(function) = pending.pop() {
            for inst in &function.body {
                if let Op::Row(row) = inst.op
                    && row.form_of(function, inst).is_some_and(|form| form.is_unchecked)
                {
                    names.insert(row.name.as_str());
                }
                let name = inst.symbol.as_ref().filter(|name| seen.insert(*name));
                if let Some(Symbol::Function(callee)) = name.and_then(|name| outermost.symbols.get(name)) {
                    pending.extend(callee.body.iter().flatten().map(|body| &**body));
                }
            }
        }
    }
    let names = Vec::from_iter(names).join(", ");
    (!names.is_empty()).then(|| format!("unchecked: the meaning of {names} is from the manual, not tested on hardware"))
}
