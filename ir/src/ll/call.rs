//! Reads calls. Those of known intrinsics become operations.

use super::attributes::Bearer;
use super::{Parser, harmless, library};
use crate::lexer::{Kind, Token};
use crate::{Attrs, CallSite, Inst, Op, Operand, Result, Symbol, Type};

/// A function's type, as a call of one with variable arguments must state it.
struct Stated {
    params: Vec<Type>,
    is_variadic: bool,
}

impl<'t> Parser<'t, '_> {
    /// Reads what follows `call`; `marker` is `tail` or one of its kin. Returns `None` for a call that does nothing.
    pub(super) fn call(&mut self, marker: Option<Token>) -> Result<Option<Inst>> {
        let flags = self.flags();
        let is_tail = marker.is_some_and(|marker| !marker.is("notail"));
        let mut site = CallSite { convention: self.convention()?, is_tail, ..CallSite::default() };
        let result_attrs = self.value_attributes(Bearer::Result)?;
        let mut inst = Inst { flags, result_attrs, ..Inst::new(Op::Call, self.ty()?, Vec::new()) };
        let stated = self.cursor.eat("(").then(|| self.stated_type()).transpose()?;
        let callee = self.cursor.peek();
        if callee.is("asm") {
            return self.assembly(inst);
        }
        let pointer = if callee.kind == Kind::Global {
            let name = self.cursor.take().name();
            let is_side_effect = name == "llvm.sideeffect";
            if is_side_effect || harmless::INTRINSICS.has(&name) {
                self.cursor.skip_group()?;
                let is_felt = !self.call_attributes(Op::Copy, true)?.0.hidden.never_writes && is_side_effect;
                self.function.claims.side_effects.extend(is_felt.then_some(callee.at.line));
                return Ok(None);
            }
            self.check_denials(callee)?;
            if let Some(inst) = self.operation(callee, &inst, &site)? {
                return Ok(Some(inst));
            }
            let is_undeclared = !self.scope.globals.contains_key(&name);
            if library::NO_PLAIN_CALLS.has(&name) || name.starts_with("laneproof.") || is_undeclared {
                return Err(callee.unsupported(format!("a call of @{name}")));
            }
            drop(self.scope.symbol(callee)?);
            inst.symbol = Some(name.into());
            None
        } else {
            let ty = self.pointer()?;
            let pointer = self.value(&ty)?;
            // With typed pointers, a cast may stand around the name.
            inst.symbol =
                self.function.definition(&pointer).filter(|it| it.op == Op::Address).and_then(|it| it.symbol.clone());
            inst.symbol.is_none().then_some(pointer)
        };
        self.call_arguments(&mut inst)?;
        self.header.calls_convergent = inst.symbol.as_deref().is_some_and(library::is_convergent);
        let (effects, says_builtin) =
            self.call_attributes(Op::Call, inst.symbol.as_deref().is_some_and(library::is_builtin))?;
        site.effects = effects;
        if self.cursor.eat("[") {
            return Err(callee.unsupported(format!("the operand bundle \"{}\"", self.cursor.peek().text)));
        }
        site.fixed_params = self.check_arguments(&inst, stated, callee)?;
        if let Some(marker) = marker.filter(|marker| marker.is("musttail") && site.fixed_params.is_some()) {
            return Err(marker.unsupported("musttail with variable arguments"));
        }
        self.check_knowledge(&inst, callee)?;
        self.note_errno_types(callee);
        if inst.symbol.is_some() {
            let name = self.named.last().copied().filter(|_| callee.kind != Kind::Global).unwrap_or(callee);
            self.check_callee(&inst, &site, name)?;
            site.is_nobuiltin = says_builtin.map_or_else(|| self.denies_the_library(name), |says| !says);
        }
        inst.arg_attrs.extend(pointer.as_ref().map(|_| Attrs::default()));
        inst.args.extend(pointer);
        Ok(Some(Inst { call: Some(Box::new(site)), ..inst }))
    }

    /// Whether the callee's declaration or this function's header says that the name tells nothing.
    fn denies_the_library(&self, callee: Token) -> bool {
        let keys = ["\"no-builtins\"".to_owned(), format!("\"no-builtin-{}\"", callee.name())];
        let by_header = self.function.compiler_attrs.iter().any(|text| keys.iter().any(|key| text.starts_with(key)));
        let is_declared_so = |symbol: &Symbol| matches!(symbol, Symbol::Function(callee) if callee.is_nobuiltin);
        by_header || self.scope.symbol(callee).is_ok_and(|symbol| is_declared_so(&symbol))
    }

    /// Refuses `allocsize` and its kin on a call, unless they only repeat the callee's.
    fn check_knowledge(&self, inst: &Inst, at: Token) -> Result<()> {
        let symbols = self.scope.symbols.borrow();
        let is_known = |word: &String| match inst.symbol.as_ref().and_then(|name| Some((name, symbols.get(name)?))) {
            Some((name, Symbol::Function(callee))) => {
                let is_moot = word == "nocallback" && callee.body.is_some();
                is_moot || name.starts_with("llvm.") || callee.compiler_attrs.contains(word)
            }
            _ => false,
        };
        match self.header.knowledge_of_call.iter().find(|word| !is_known(word)) {
            Some(word) => Err(at.unsupported(format!("the attribute {word} on a call whose callee lacks it"))),
            None => Ok(()),
        }
    }

    /// Refuses an AMDGPU intrinsic that the function's header says it does not call.
    fn check_denials(&self, callee: Token) -> Result<()> {
        let name = callee.name();
        let Some(stem) = name.strip_prefix("llvm.amdgcn.") else { return Ok(()) };
        let denial = format!("\"amdgpu-no-{}\"", stem.replace('.', "-"));
        if self.function.compiler_attrs.iter().any(|text| text.starts_with(&denial)) {
            return Err(callee.unsupported(format!("the attribute {denial} on a function that calls @{name}")));
        }
        Ok(())
    }

    fn stated_type(&mut self) -> Result<Stated> {
        let params = self.list(")", |parser| (!parser.cursor.eat("...")).then(|| parser.ty()).transpose())?;
        Ok(Stated { is_variadic: params.contains(&None), params: params.into_iter().flatten().collect() })
    }

    pub(super) fn call_arguments(&mut self, inst: &mut Inst) -> Result<()> {
        self.cursor.expect("(")?;
        (inst.args, inst.arg_attrs) = self.list(")", Self::argument)?.into_iter().unzip();
        Ok(())
    }

    pub(super) fn argument(&mut self) -> Result<(Operand, Attrs)> {
        if self.cursor.peek().is("...") {
            return Err(self.cursor.peek().unsupported("musttail with variable arguments"));
        }
        let ty = self.ty()?;
        let attrs = self.value_attributes(Bearer::Argument(&ty))?;
        Ok((self.value(&ty)?, attrs))
    }

    /// Returns the number of fixed parameters, if more arguments may follow them.
    fn check_arguments(&self, inst: &Inst, stated: Option<Stated>, callee: Token) -> Result<Option<usize>> {
        let Some(Stated { params, is_variadic }) = stated else { return Ok(None) };
        let args = inst.args.iter().map(|arg| self.function.type_of(arg));
        if !args.take(if is_variadic { params.len() } else { usize::MAX }).eq(&params) {
            return Err(callee.invalid("the arguments do not fit the type that the call states"));
        }
        Ok(is_variadic.then_some(params.len()))
    }

    fn check_callee(&self, inst: &Inst, site: &CallSite, name: Token) -> Result<()> {
        let refusal = |what: &str| Err(name.unsupported(format!("a call of @{} with {what}", name.name())));
        let Symbol::Function(callee) = &*self.scope.symbol(name)? else { return refusal("no function of that name") };
        let args = inst.args.iter().map(|arg| self.function.type_of(arg)).take(site.fixed_params.unwrap_or(usize::MAX));
        let takes_them =
            args.eq(callee.params.iter().map(|(ty, _)| ty)) && callee.is_variadic == site.fixed_params.is_some();
        if !takes_them || callee.result != inst.ty {
            return refusal("another type than its own");
        }
        if callee.convention == site.convention { Ok(()) } else { refusal("another convention than its own") }
    }
}
