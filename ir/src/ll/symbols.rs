//! Builds the table of a module's symbols. Variables are read first, and functions when something names them.

use super::{Parser, Scope, library};
use crate::lexer::{Cursor, Token};
use crate::{Callee, Definition, Error, Function, Linkage, ParamKind, Result, Symbol, Symbols};
use rustc_hash::FxHashMap;
use std::cell::Ref;
use std::sync::Arc;

impl<'t> Scope<'t> {
    /// The symbol that `token` names, unless it is undeclared or unsupported.
    pub fn symbol(&self, token: Token) -> Result<Ref<'_, Symbol>> {
        let name = token.name();
        let start =
            self.globals.get(&*name).ok_or_else(|| token.unsupported(format!("the undeclared symbol @{name}")))?;
        if !self.symbols.borrow().contains_key(&*name) {
            let symbol = Parser::new(*start, self).callee().map_or_else(Symbol::Unsupported, Symbol::Function);
            self.symbols.borrow_mut().insert(name.as_ref().into(), symbol);
        }
        let symbol = Ref::map(self.symbols.borrow(), |symbols| &symbols[&*name]);
        if let Symbol::Unsupported(error) = &*symbol { Err(naming(token, error)) } else { Ok(symbol) }
    }

    pub(super) fn read_variables(&self, starts: &[Cursor<'t>]) {
        // The variables whose initializers name each symbol.
        let mut users: FxHashMap<_, Vec<(Arc<str>, Token)>> = FxHashMap::default();
        for start in starts {
            let (name, mut parser) = (Arc::<str>::from(start.peek().name()), Parser::new(*start, self));
            let symbol = parser.variable().map_or_else(Symbol::Unsupported, Symbol::Variable);
            parser
                .named
                .into_iter()
                .for_each(|token| users.entry(token.name()).or_default().push((name.clone(), token)));
            self.symbols.borrow_mut().insert(name, symbol);
        }
        let mut pending: Vec<_> = users.keys().cloned().collect();
        while let Some(name) = pending.pop() {
            let Some(error) = users.get(&name).and_then(|users| self.symbol(users[0].1).err()) else { continue };
            // The first cause stands for a whole chain, whose text would otherwise grow at each link.
            let cause = match self.symbols.borrow().get(&*name) {
                Some(Symbol::Unsupported(cause)) => cause.clone(),
                _ => error,
            };
            for (user, _) in users.remove(&name).into_iter().flatten() {
                pending.push(user.to_string().into());
                self.symbols.borrow_mut().insert(user, Symbol::Unsupported(cause.clone()));
            }
        }
    }
}

fn naming(token: Token, error: &Error) -> Error {
    Error { message: format!("{}, in @{}", error.message, token.name()), ..error.clone() }
}

/// Gives each defined callee its body, and then each function the table.
pub(super) fn share(mut symbols: Symbols, definitions: &mut [Definition]) {
    for definition in definitions.iter().rev() {
        if let Some(Symbol::Function(Callee { body: Some(body), .. })) = symbols.get_mut(definition.name.as_str()) {
            *body = definition.function.clone().and_then(as_callee);
        }
    }
    let symbols = Arc::new(symbols);
    definitions.iter_mut().flat_map(|it| &mut it.function).for_each(|function| function.symbols = symbols.clone());
}

fn as_callee(function: Function) -> Result<Arc<Function>> {
    if function.params.iter().any(|param| param.kind != ParamKind::Passed) {
        return Err(Error::unsupported(function.at, "a work-item id in a called function"));
    }
    Ok(Arc::new(function))
}

impl Parser<'_, '_> {
    /// Reads a declaration, or the header of a definition. [`share`] fills in the body.
    fn callee(mut self) -> Result<Callee> {
        let result = self.header()?;
        let (function, header) = (self.function, self.header);
        header.refusal_of_calls.map_or(Ok(()), Err)?;
        let has_body = !header.is_declaration && !header.is_copy;
        Ok(Callee {
            convention: function.convention,
            params: function.params.into_iter().map(|param| (param.ty, param.attrs)).collect(),
            is_variadic: header.dots.is_some(),
            result,
            result_attrs: function.result_attrs,
            effects: function.effects,
            linkage: if has_body || header.is_declaration { function.linkage } else { Linkage::External },
            is_builtin: header.is_copy || !header.compiler_attrs.is_empty() || library::is_builtin(&function.name),
            is_nobuiltin: header.is_nobuiltin,
            is_convergent: library::is_convergent(&function.name),
            body: has_body.then(|| Ok(Arc::default())),
            compiler_attrs: header.compiler_attrs,
        })
    }
}
