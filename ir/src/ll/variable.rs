//! Reads global variables and their initializers.

use super::{Parser, harmless};
use crate::lexer::Kind;
use crate::{Initializer, Inst, Linkage, Op, Operand, Result, Type, Variable};
use std::sync::Arc;

/// Where definitions are `interposable`, the loader may replace any that is not bound to its own object file.
pub(super) fn linkage(words: &[impl AsRef<str>], is_interposable: bool) -> Linkage {
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_ref()));
    if has(&["weak", "linkonce", "common", "externally_initialized"]) {
        Linkage::Replaceable
    } else if has(&["private", "internal"]) {
        Linkage::Local
    } else if has(&["extern_weak"]) {
        Linkage::MayBeMissing
    } else if is_interposable && !has(&["dso_local", "hidden", "protected"]) {
        Linkage::Replaceable
    } else {
        Linkage::External
    }
}

impl Variable {
    /// Whether this definition is the one that the program gets, so that its module decides its size and alignment.
    pub fn is_final(&self) -> bool {
        let is_one_of_several = |word: &str| word.ends_with("_odr") || word == "available_externally";
        self.initializer.is_some()
            && self.linkage != Linkage::Replaceable
            && !self.prefix.split(' ').any(is_one_of_several)
    }
}

impl Parser<'_, '_> {
    /// Reads from the name on.
    pub(super) fn variable(&mut self) -> Result<Variable> {
        self.cursor.take();
        self.cursor.expect("=")?;
        let (mut words, mut space) = (Vec::new(), 0);
        while !self.cursor.peek().is("global") && !self.cursor.peek().is("constant") {
            let token = self.cursor.expect_kind(Kind::Word, "`global` or `constant`")?;
            words.push(match token.text {
                "alias" | "ifunc" => return Err(token.unsupported(format!("an {}", token.text))),
                "addrspace" => {
                    space = self.cursor.number_in_parentheses()?;
                    format!("addrspace({space})")
                }
                "thread_local" if self.cursor.peek().is("(") => format!("thread_local({})", self.arguments()?),
                word if harmless::LINKAGE.has(word) || harmless::BEFORE_VARIABLES.has(word) => word.into(),
                word => return Err(token.unsupported(format!("the word {word} on a variable"))),
            });
        }
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let (is_constant, ty) = (self.cursor.take().is("constant"), self.type_in_memory()?);
        let initializer = (!has(&["external", "extern_weak"])).then(|| self.initializer(&ty)).transpose()?;
        let linkage = linkage(&words, self.scope.is_interposable && initializer.is_some());
        // LLVM counts on the alignment that it gives to a definition which it emits itself.
        let layout = &self.scope.layout;
        let align = match initializer {
            Some(_) if !has(&["weak", "weak_odr", "linkonce", "linkonce_odr", "common", "available_externally"]) => {
                layout.preferred_alignment(&ty).max(if layout.stride(&ty) > 16 { 16 } else { 1 })
            }
            _ => layout.alignment(&ty),
        };
        let (align, has_unnamed_address) = (self.variable_trailer()?.unwrap_or(align), has(&["unnamed_addr"]));
        Ok(Variable {
            ty,
            space,
            align,
            linkage,
            is_constant,
            has_unnamed_address,
            initializer,
            prefix: words.join(" "),
        })
    }

    /// Returns the alignment, if one is stated.
    fn variable_trailer(&mut self) -> Result<Option<u64>> {
        let mut align = None;
        while self.cursor.eat(",") {
            let token = self.cursor.take();
            match (token.kind, token.text) {
                (Kind::Word, "align") => align = Some(self.alignment()?),
                (Kind::Word, "section" | "partition" | "code_model") => _ = self.cursor.take(),
                (Kind::Word, word) if harmless::AFTER_VARIABLES.has(word) => drop(self.arguments()?),
                (Kind::Metadata, _) => self.attachment(token, None)?,
                _ => return Err(token.unsupported(format!("the word {} on a variable", token.text))),
            }
        }
        Ok(align)
    }

    fn initializer(&mut self, ty: &Type) -> Result<Initializer> {
        let first = self.cursor.peek();
        let fillers =
            [("zeroinitializer", Initializer::Zero), ("undef", Initializer::Undef), ("poison", Initializer::Poison)];
        if let Some((_, filler)) = fillers.into_iter().find(|(word, _)| self.cursor.eat(word)) {
            return Ok(filler);
        }
        let member_type = |index: usize| match ty {
            Type::Array(_, element) => element,
            Type::Struct { fields, .. } => &fields[index],
            _ => ty,
        };
        match ty {
            Type::Array(..) if first.is("c") => self.string(ty).map(|bytes| Initializer::Bytes(bytes.into())),
            Type::Array(..) if first.kind == Kind::Word => {
                Err(first.unsupported("a constant of a wide floating-point type"))
            }
            Type::Array(..) | Type::Struct { .. } => {
                let members = self.members(ty, |parser, index| {
                    let (first, expected) = (parser.cursor.peek(), member_type(index));
                    match parser.type_in_memory()? {
                        stated if stated == *expected => parser.initializer(expected),
                        stated => Err(first.invalid(format!("this value has the type {stated}, not {expected}"))),
                    }
                });
                Ok(Initializer::Members(members?.into()))
            }
            _ => match self.value(ty)? {
                Operand::Const(constant) => Ok(Initializer::Value(constant)),
                computed => (self.place(&computed).map(|(name, offset)| Initializer::Address(name, offset)))
                    .ok_or_else(|| first.unsupported("an initializer that is neither a literal nor an address")),
            },
        }
    }

    /// The symbol that a constant expression points into, and the offset.
    fn place(&self, pointer: &Operand) -> Option<(Arc<str>, i64)> {
        let inst = self.function.definition(pointer).filter(|inst| inst.ty.shape().is_none())?;
        match inst.op {
            Op::Address => Some((inst.symbol.clone()?, 0)),
            Op::Gep => {
                self.place(&inst.args[0]).and_then(|(name, start)| Some((name, start.checked_add(self.offset(inst)?)?)))
            }
            _ => None,
        }
    }

    fn offset(&self, gep: &Inst) -> Option<i64> {
        let (layout, whole) = (&self.scope.layout, Type::Array(0, Arc::new(gep.pointee.clone())));
        let steps = gep.args[1..].iter().try_fold((&whole, 0i64), |(ty, offset), index| {
            let index = index.constant()?.splat_bits()?.resize_signed(64).low_word() as i64;
            let (inner, step) = match ty {
                Type::Array(_, element) => (&**element, index.checked_mul(layout.stride(element).try_into().ok()?)?),
                Type::Struct { fields, packed } => {
                    (fields.get(index as usize)?, layout.field_offset(fields, *packed, index as usize).try_into().ok()?)
                }
                _ => return None,
            };
            Some((inner, offset.checked_add(step)?))
        });
        steps.map(|(_, offset)| offset)
    }
}
