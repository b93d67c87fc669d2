//! Hands the rules of a file to a real compiler, as functions around their left sides.

use crate::report::inform;
use crate::rules::RuleFile;
use crate::source::Source;
use laneproof_campaign::{Checker, Compiled};
use laneproof_ir::ErrorKind;
use laneproof_ir::rule::Rule;

/// How many functions `validate` builds for each rule.
const FUNCTIONS: u64 = 40;

/// Calls `add` on each rule, and returns how many it took. One that cannot be read is an error; of the others that are
/// left out, a line says why.
fn each_rule(source: &Source, mut add: impl FnMut(&Rule) -> laneproof_campaign::Result<()>) -> Result<usize, String> {
    let mut count = 0;
    for definition in RuleFile::definitions_of(source)? {
        let added = match &definition.rule {
            Ok(rule) => add(rule).map_err(|error| error.to_string()),
            Err(error) if error.kind == ErrorKind::Unsupported => Err(format!("unsupported: {}", error.message)),
            Err(error) => return Err(source.diagnostic(error)),
        };
        let left_out =
            |reason: &String| inform(&format!("{}: no functions for `{}`: {reason}", source.name, definition.name));
        count += usize::from(added.inspect_err(left_out).is_ok());
    }
    Ok(count)
}

/// Makes the rules seeds of a campaign.
pub fn add(subject: &mut Compiled, source: &Source) -> Result<usize, String> {
    each_rule(source, |rule| subject.add_rule(rule))
}

/// A file of functions in place of a file of rules. Each is named after its rule, and none is there twice.
pub fn functions(checker: &Checker, source: Source) -> Result<Source, String> {
    let mut functions = Vec::new();
    each_rule(&source, |rule| {
        let mut subject = Compiled::new(checker, &[])?;
        subject.add_rule(rule)?;
        let mut own = Vec::new();
        for mut function in (0..FUNCTIONS).map(|index| subject.function(0, index)) {
            function.name.clear();
            own.extend((!own.contains(&function)).then_some(function));
        }
        let stem: String = rule.name().chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
        for mut function in own {
            function.name =
                format!("{}{stem}.{}", if stem.starts_with(char::is_numeric) { "_" } else { "" }, functions.len());
            functions.push(function);
        }
        Ok(())
    })?;
    if functions.is_empty() {
        return Err(format!("{} holds no rule that gives this command a function", source.name));
    }
    let text = checker.print(&Vec::from_iter(&functions)).map_err(|error| format!("{}: {error}", source.name))?;
    Ok(Source { text, ..source })
}
