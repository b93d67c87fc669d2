//! The top level of a file: finds the functions, and what they refer to.

use super::{Context, Parser, Scope};
use crate::lexer::{self, Cursor, Kind, Token};
use crate::{Definition, Function, Layout, Module, Result};
use rustc_hash::FxHashSet;
use std::sync::Arc;

/// Reads a file. An error in one function is kept with that function.
pub fn read(text: &str) -> Result<Module> {
    read_with(text, &Context::default())
}

/// As [`read`], for a caller that knows the data layout, the triple or the target.
pub fn read_with(text: &str, context: &Context) -> Result<Module> {
    read_module(text, 1, context, |parser| parser.definition()).map(|(module, _)| module)
}

/// Reads a file whose first line has the number `first_line`, and gives its data layout too. A function has only its
/// name, its attributes and the variables of the module, so its body may be out of scope.
pub fn read_headers(text: &str, first_line: u32, context: &Context) -> Result<(Module, Arc<Layout>)> {
    read_module(text, first_line, context, |mut parser| {
        parser.header()?;
        if let Some(gap) = parser.scope.layout.gap() {
            return Err(crate::Error::unsupported(parser.function.at, gap));
        }
        let Function { name, mode, convention, compiler_attrs, stated_keys, claims, .. } = parser.function;
        Ok(Function { name, mode, convention, compiler_attrs, stated_keys, claims, ..Function::default() })
    })
}

fn read_module(
    text: &str,
    first_line: u32,
    context: &Context,
    mut read_function: impl FnMut(Parser) -> Result<Function>,
) -> Result<(Module, Arc<Layout>)> {
    let tokens = lexer::tokens(text, first_line)?;
    let mut cursor = Cursor::new(&tokens);
    let (mut scope, mut module, mut layout) = (Scope::default(), Module::default(), None);
    let (mut functions, mut variables) = (Vec::new(), Vec::new());
    while !cursor.at_end() {
        let start = cursor;
        let first = cursor.take();
        match (first.kind, first.text) {
            (Kind::Word, "define") => {
                let name = skip_definition(&mut cursor)?;
                scope.globals.insert(name.name(), start);
                functions.push((start, name, first.offset..cursor.previous().offset + cursor.previous().text.len()));
                continue;
            }
            (Kind::Word, "target") => {
                let key = cursor.take();
                cursor.expect("=")?;
                let value = cursor.expect_kind(Kind::Quoted, "a string")?;
                match key.text {
                    "triple" => module.triple = Some(value.text.into()),
                    "datalayout" => layout = Some(value),
                    _ => return Err(key.instead_of("`triple` or `datalayout`")),
                }
                continue;
            }
            (Kind::Word, "attributes") => {
                let group = cursor.expect_kind(Kind::Group, "`#` and a number")?;
                cursor.expect("=")?;
                scope.groups.entry(group.text).or_default().push(cursor.index());
            }
            (Kind::Local, _) => {
                cursor.expect("=").and(cursor.expect("type")).map_err(|_| first.instead_of(TOP_LEVEL))?;
                scope.types.insert(first.name(), cursor.index());
            }
            (Kind::Metadata, name) => {
                // A flag is `= !{i32 BEHAVIOUR, !"NAME", i32 VALUE}`.
                let is_flag = cursor.ahead(6).kind == Kind::Metadata && cursor.ahead(6).text == "SemanticInterposition";
                scope.is_interposable |= is_flag && cursor.ahead(9).text != "0";
                scope.metadata.insert(name, cursor.index() + 1 + usize::from(cursor.ahead(1).is("distinct")));
            }
            (Kind::Global, _) => {
                if scope.globals.insert(first.name(), start).is_some() {
                    return Err(first.invalid(format!("@{} is defined twice", first.text)));
                }
                variables.push(start);
            }
            (Kind::Word, "declare") => {
                while !ends_item(&cursor) && cursor.peek().kind != Kind::Global {
                    cursor.skip_group()?;
                }
                if !ends_item(&cursor) {
                    scope.globals.entry(cursor.peek().name()).or_insert(start);
                }
            }
            (Kind::Mark, "^") => {}
            (Kind::Word, "source_filename" | "module" | "uselistorder" | "uselistorder_bb") => {}
            (Kind::Word, comdat) if comdat.starts_with('$') => {}
            _ => return Err(first.instead_of(TOP_LEVEL)),
        }
        skip_item(&mut cursor)?;
    }
    module.triple = context.triple.map(String::from).or(module.triple);
    scope.layout = Arc::new(context.layout_of(layout, module.triple.as_deref())?);
    scope.is_for_machine_code = context.is_for_machine_code;
    scope.read_variables(&variables);
    let mut names = FxHashSet::default();
    for (start, name, span) in functions {
        let function = if names.insert(name.name()) {
            read_function(Parser::new(start, &scope))
        } else {
            Err(name.invalid(format!("@{} is defined twice", name.text)))
        };
        let most_vscale = module.triple.as_deref().and_then(crate::scalable::most_vscale_of);
        let function = function.map(|function| Function { most_vscale, ..function });
        module.definitions.push(Definition { name: name.name().into(), at: start.peek().at, span, function });
    }
    super::symbols::share(scope.symbols.take(), &mut module.definitions);
    Ok((module, scope.layout))
}

const TOP_LEVEL: &str = "`define`, `declare` or another top-level item of LLVM IR";

/// Whether the text ends here, or another top-level item starts.
pub(super) fn ends_item(cursor: &Cursor) -> bool {
    let token = cursor.peek();
    let keywords = ["define", "declare", "attributes", "target", "source_filename", "module", "uselistorder", "^"];
    let is_named = cursor.at_line_start() && token.kind != Kind::Quoted && cursor.ahead(1).is("=");
    cursor.at_end() || is_named || keywords.iter().any(|word| token.is(word) && !cursor.ahead(1).is("("))
}

fn skip_item(cursor: &mut Cursor) -> Result<()> {
    while !ends_item(cursor) {
        cursor.skip_group()?;
    }
    Ok(())
}

/// Moves past a function, or up to the next one if its braces do not match. Returns its name.
fn skip_definition<'t>(cursor: &mut Cursor<'t>) -> Result<Token<'t>> {
    let ends = |cursor: &Cursor| cursor.at_end() || cursor.peek().is("define") && !cursor.ahead(1).is(":");
    while cursor.peek().kind != Kind::Global {
        if ends(cursor) {
            return Err(cursor.peek().instead_of("the function's name"));
        }
        cursor.take();
    }
    let name = cursor.take();
    let (mut braces, mut parentheses) = (0, 0);
    while !ends(cursor) {
        let token = cursor.take();
        braces += i64::from(token.is("{")) - i64::from(token.is("}"));
        parentheses += i64::from(token.is("(")) - i64::from(token.is(")"));
        // Inline metadata and prefix data have braces too, and the header goes on after them.
        let next = cursor.peek();
        let goes_on = next.is("{") || next.kind == Kind::Metadata && !cursor.ahead(1).is("=");
        if token.is("}") && braces <= 0 && !goes_on && (parentheses == 0 || token.at.column == 1) {
            break;
        }
    }
    Ok(name)
}
