use crate::{Bits, Claims, Constant, Flags, FpMode, Layout, MemoryClaim, Op, Position, Predicate, Result, Type};
use std::ops::Range;
use std::sync::Arc;

/// A straight-line function. Every text format reads into this.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Function {
    pub name: String,
    pub at: Position,
    pub dialect: Dialect,
    pub params: Vec<Param>,
    /// Each instruction uses only earlier ones.
    pub body: Vec<Inst>,
    /// LLVM IR has at most one, unnamed. MIR has one per register, and a rule one per value.
    pub results: Vec<Output>,
    pub result_attrs: Attrs,
    pub return_line: u32,
    pub mode: FpMode,
    /// What the function promises about the memory behind its pointers.
    pub access: Access,
    pub claims: Claims,
    pub layout: Arc<Layout>,
    /// The calling convention's keyword, or empty.
    pub convention: String,
    /// Function attributes that change no result but matter to a compiler, such as `"target-features"="+avx2"`.
    pub inert_attrs: Vec<String>,
    /// The keys of the floating-point attributes that the text states. A compiler's flags yield to those.
    pub stated_keys: Vec<String>,
}

/// The language that a function was written in, where languages differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    #[default]
    Ir,
    /// Parameters are registers, which hold plain values. `fminnum` has its older wording.
    Mir,
    /// Selected instructions: as `Mir`, and always read as the hardware runs them.
    Machine,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Param {
    /// Without `%`. A register is named with its `$`.
    pub name: String,
    pub ty: Type,
    pub attrs: Attrs,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub name: String,
    pub value: Operand,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Param(usize),
    Inst(usize),
    Const(Constant),
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inst {
    /// Without `%`. Empty for an instruction that a reader made up; printers make names unique.
    pub name: String,
    pub line: u32,
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
    pub args: Vec<Operand>,
    /// Of a compare.
    pub predicate: Predicate,
    /// Of a memory access, in bytes.
    pub align: u64,
    /// Of `extractvalue` and `insertvalue`.
    pub path: Vec<u32>,
    /// What `getelementptr` indexes; otherwise `void`.
    pub pointee: Type,
    /// A call's argument attributes; empty if no argument has any.
    pub arg_attrs: Vec<Attrs>,
    /// A call's return attributes, or a load's metadata.
    pub result_attrs: Attrs,
    pub claims: Vec<MemoryClaim>,
    /// The bound of `!fpmath`. Such an instruction has the flag `afn`, which without a bound allows any error.
    pub most_ulps: Option<f32>,
}

/// The attributes of a parameter, argument or result.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Attrs {
    pub noundef: bool,
    /// The value is poison unless it is in one of these half-open, wrapping ranges. Empty means no limit.
    pub ranges: Vec<(Bits, Bits)>,
    /// The [`class`](crate::class) bits that make it poison.
    pub nofpclass: u16,
    pub returned: bool,
    pub nonnull: bool,
    /// In bytes; 0 if not stated.
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    pub noalias: bool,
    pub access: Access,
    /// `signext`, `zeroext`, `inreg` and the like, which matter only to a compiler.
    pub inert: Vec<String>,
}

/// Promises about memory. Breaking one is undefined behaviour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub never_reads: bool,
    pub never_writes: bool,
}

/// The functions of one file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Module {
    pub triple: Option<String>,
    pub definitions: Vec<Definition>,
}

/// One function of a file. Trouble in it leaves the others readable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Definition {
    pub name: String,
    pub at: Position,
    /// The bytes of the file that define it.
    pub span: Range<usize>,
    pub function: Result<Function>,
}

impl Module {
    pub fn find(&self, name: &str) -> Option<&Definition> {
        self.definitions.iter().find(|definition| definition.name == name)
    }
}

impl From<Constant> for Operand {
    fn from(constant: Constant) -> Operand {
        Operand::Const(constant)
    }
}

impl Operand {
    pub fn constant(&self) -> Option<&Constant> {
        if let Operand::Const(constant) = self { Some(constant) } else { None }
    }
}

impl Inst {
    pub fn new(op: Op, ty: Type, args: Vec<Operand>) -> Inst {
        Inst {
            name: String::new(),
            line: 0,
            op,
            flags: Flags::NONE,
            ty,
            args,
            predicate: Predicate::default(),
            align: 1,
            path: Vec::new(),
            pointee: Type::Void,
            arg_attrs: Vec::new(),
            result_attrs: Attrs::default(),
            claims: Vec::new(),
            most_ulps: None,
        }
    }

    pub fn with_flags(self, flags: Flags) -> Inst {
        Inst { flags, ..self }
    }

    pub fn with_predicate(self, predicate: Predicate) -> Inst {
        Inst { predicate, ..self }
    }

    /// The unsigned value of operand `index`, if it is a literal with the same bits in every lane.
    pub fn immediate(&self, index: usize) -> Option<u64> {
        self.args.get(index)?.constant()?.splat_bits().map(Bits::saturated)
    }
}

impl Function {
    pub fn new(name: impl Into<String>) -> Function {
        Function { name: name.into(), ..Function::default() }
    }

    pub fn type_of<'a>(&'a self, operand: &'a Operand) -> &'a Type {
        match operand {
            Operand::Param(index) => &self.params[*index].ty,
            Operand::Inst(index) => &self.body[*index].ty,
            Operand::Const(constant) => &constant.ty,
        }
    }

    /// The instruction that computes `operand`, if one does.
    pub fn definition(&self, operand: &Operand) -> Option<&Inst> {
        if let Operand::Inst(index) = operand { Some(&self.body[*index]) } else { None }
    }

    /// The type of what it returns: `void`, its one result's, or a struct of all.
    pub fn result_type(&self) -> Type {
        match &self.results[..] {
            [] => Type::Void,
            [only] => self.type_of(&only.value).clone(),
            all => Type::structure(all.iter().map(|output| self.type_of(&output.value).clone())),
        }
    }

    pub fn add_param(&mut self, name: impl Into<String>, ty: Type) -> Operand {
        self.params.push(Param { name: name.into(), ty, attrs: Attrs::default() });
        Operand::Param(self.params.len() - 1)
    }

    /// Appends an instruction, which the caller has [checked](Function::check) or knows to be well typed.
    pub fn push(&mut self, inst: Inst) -> Operand {
        debug_assert_eq!(self.check(&inst), Ok(()));
        self.body.push(inst);
        Operand::Inst(self.body.len() - 1)
    }

    /// Makes `value` the one, unnamed result.
    pub fn set_result(&mut self, value: Operand) {
        self.results = vec![Output { name: String::new(), value }];
    }

    /// Every operand of every instruction, then the results.
    pub fn operands(&self) -> impl Iterator<Item = &Operand> {
        self.body.iter().flat_map(|inst| &inst.args).chain(self.results.iter().map(|output| &output.value))
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        let results = self.results.iter_mut().map(|output| &mut output.value);
        self.body.iter_mut().flat_map(|inst| &mut inst.args).chain(results)
    }

    /// Drops the instructions that nothing needs. A dropped division or load takes its undefined behaviour along.
    pub fn remove_dead_code(&mut self) {
        let mut live: Vec<bool> = self.body.iter().map(Inst::has_effect).collect();
        let mark = |live: &mut [bool], operand: &Operand| {
            if let Operand::Inst(index) = operand {
                live[*index] = true;
            }
        };
        self.results.iter().for_each(|output| mark(&mut live, &output.value));
        for (index, inst) in self.body.iter().enumerate().rev() {
            if live[index] {
                inst.args.iter().for_each(|arg| mark(&mut live, arg));
            }
        }
        let new_index: Vec<usize> =
            live.iter().scan(0, |kept, live| Some(std::mem::replace(kept, *kept + usize::from(*live)))).collect();
        let mut live = live.into_iter();
        self.body.retain(|_| live.next() == Some(true));
        for operand in self.operands_mut() {
            if let Operand::Inst(index) = operand {
                *index = new_index[*index];
            }
        }
    }
}
