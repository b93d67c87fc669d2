//! All that a declaration or a call site promises, in one form, so that the two can be joined and compared.

use crate::{Attrs, Callee, Effects, Function, Inst};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Contract {
    pub effects: Effects,
    pub params: Vec<Attrs>,
    pub result: Attrs,
    /// Attributes such as `allocsize(0)`, which only a compiler acts on.
    pub compiler_attrs: Vec<String>,
}

impl Contract {
    /// No promise, about that many arguments.
    pub fn empty(arguments: usize) -> Contract {
        Contract { params: vec![Attrs::default(); arguments], ..Contract::default() }
    }

    pub fn of_call(call: &Inst) -> Contract {
        let mut params = call.arg_attrs.clone();
        params.resize_with(call.args.len(), Attrs::default);
        let effects = call.call.as_ref().map(|site| site.effects).unwrap_or_default();
        Contract { effects, params, result: call.result_attrs.clone(), compiler_attrs: Vec::new() }
    }

    pub fn of_declaration(callee: &Callee) -> Contract {
        let params = callee.params.iter().map(|(_, attrs)| attrs.clone()).collect();
        let (result, compiler_attrs) = (callee.result_attrs.clone(), callee.compiler_attrs.clone());
        Contract { effects: callee.effects, params, result, compiler_attrs }
    }

    pub fn of_definition(function: &Function) -> Contract {
        let mut params: Vec<Attrs> = function.params.iter().map(|param| param.attrs.clone()).collect();
        function.claims.writable.iter().for_each(|index| params[*index].inert.push("writable".into()));
        Contract {
            effects: function.effects,
            params,
            result: function.result_attrs.clone(),
            compiler_attrs: Vec::new(),
        }
    }

    /// Both together. What only `other` says of the values themselves, such as `nonnull`, is left out.
    pub fn and(mut self, other: &Contract) -> Contract {
        self.effects = self.effects.and(other.effects);
        self.params.iter_mut().zip(&other.params).for_each(|(ours, theirs)| ours.add_promises(theirs));
        self.result.add_promises(&other.result);
        self.compiler_attrs.extend(other.compiler_attrs.iter().cloned());
        self
    }

    /// The first promise about an argument or the result that `old` does not make.
    pub fn promise_beyond(&self, old: &Contract) -> Option<&str> {
        let mut values = self.params.iter().zip(&old.params).chain([(&self.result, &old.result)]);
        let known = || self.compiler_attrs.iter().find(|word| !old.compiler_attrs.contains(word)).map(String::as_str);
        values.find_map(|(new, old)| new.promise_beyond(old)).or_else(known)
    }
}
