//! Prints the variables and functions that others name.

use super::attributes::{attributes, exists};
use super::{Printer, Shared, linkage_word, quoted, spaced};
use crate::ll::effects;
use crate::types::braced;
use crate::{Callee, Initializer, Linkage, Symbol, Type};

impl Shared {
    /// Keeps the line of a variable or declaration, or returns a definition.
    pub(super) fn symbol(&mut self, name: &str, symbol: &Symbol, release: u32) -> Option<String> {
        match symbol {
            Symbol::Function(Callee { body: Some(Ok(body)), .. }) => {
                return Some(Printer::new(body, release, self).definition());
            }
            Symbol::Function(callee) => _ = self.declarations.insert(declaration(name, callee, release)),
            Symbol::Variable(variable) => {
                let (kind, ty) = (if variable.is_constant { "constant" } else { "global" }, &variable.ty);
                let value = variable.initializer.as_ref().map(|value| self.initializer(value, ty)).unwrap_or_default();
                let words = spaced([&variable.prefix, kind, &ty.to_string(), &value]);
                self.variables.insert(format!("@{} = {words}, align {}\n", quoted(name), variable.align));
            }
            Symbol::Unsupported(_) => {}
        }
        None
    }

    fn initializer(&mut self, initializer: &Initializer, ty: &Type) -> String {
        match initializer {
            Initializer::Zero => "zeroinitializer".into(),
            Initializer::Undef => "undef".into(),
            Initializer::Poison => "poison".into(),
            Initializer::Value(constant) => constant.to_string(),
            Initializer::Bytes(bytes) => {
                let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\');
                let spelled = bytes
                    .iter()
                    .map(|byte| if is_plain(*byte) { char::from(*byte).into() } else { format!("\\{byte:02X}") });
                format!("c\"{}\"", spelled.collect::<String>())
            }
            Initializer::Address(name, offset) => {
                self.named.push(name.clone());
                let start = format!("@{}", quoted(name));
                if *offset == 0 { start } else { format!("getelementptr (i8, {ty} {start}, i64 {offset})") }
            }
            Initializer::Members(members) => {
                let mut typed = |member, ty: &Type| format!("{ty} {}", self.initializer(member, ty));
                match ty {
                    Type::Struct { fields, packed } => {
                        braced(members.iter().zip(&**fields).map(|(it, ty)| typed(it, ty)), *packed)
                    }
                    Type::Array(_, ty) => {
                        format!("[{}]", members.iter().map(|it| typed(it, ty)).collect::<Vec<_>>().join(", "))
                    }
                    Type::Void | Type::Scalar(_) | Type::Vector(..) | Type::Scalable { .. } => {
                        unreachable!("only an aggregate has members")
                    }
                }
            }
        }
    }
}

/// Also stands for a definition whose body was not read.
fn declaration(name: &str, callee: &Callee, release: u32) -> String {
    let params = callee.params.iter().map(|(ty, attrs)| spaced([&ty.to_string(), &attributes(attrs, release)]));
    let params: Vec<String> = params.chain(callee.is_variadic.then(|| "...".into())).collect();
    let signature = format!("{} @{}({})", callee.result, quoted(name), params.join(", "));
    let mut words = effects::words(callee.effects, release);
    words.extend(callee.compiler_attrs.iter().filter(|word| exists(word, release)).cloned());
    let linkage = if callee.linkage == Linkage::MayBeMissing { linkage_word(callee.linkage) } else { "" };
    spaced([
        "declare",
        linkage,
        &callee.convention,
        &attributes(&callee.result_attrs, release),
        &signature,
        &words.join(" "),
    ]) + "\n"
}
