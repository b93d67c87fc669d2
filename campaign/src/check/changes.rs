//! Whether a stage did anything to a function. A combine that never fired is proved like any other.

use super::Batch;
use super::baseline::essence;
use super::task::Work;
use crate::compiler::Tool;
use crate::error::Result;
use crate::source::text::{symbol, words};
use laneproof_ir::{Dialect, Function, ll};
use rustc_hash::FxHashMap;

impl Batch<'_> {
    /// For each function, whether each of its stages changed it; `None` where the output cannot be compared.
    pub fn changes(&self) -> Result<Vec<Vec<Option<bool>>>> {
        let mut changes: Vec<_> = (0..self.len()).map(|index| self.changes_read(index)).collect();
        if self.checker.compiler.tool() != Tool::Opt || !changes.iter().flatten().any(Option::is_none) {
            return Ok(changes);
        }
        // What cannot be read is compared as `opt` prints it, with no pass and with the user's.
        let text = self.source.only(0..self.len());
        let before = match self.checker.maker {
            Some(_) => Ok(text.clone().into_bytes()),
            None => self.checker.compiler.call_plainly(&["-S"], &text)?,
        };
        let (Ok(before), Ok(after)) = (before, self.checker.call(&[], &["-S"], &text, self.len())?) else {
            return Ok(changes);
        };
        let [before, after] = [before, after].map(|bytes| self.bodies(&String::from_utf8_lossy(&bytes)));
        for (stages, name) in changes.iter_mut().zip(self.source.names()) {
            let printed = before.get(&symbol(name)).map(|body| after.get(&symbol(name)) != Some(body));
            stages.iter_mut().for_each(|changed| *changed = changed.or(printed));
        }
        Ok(changes)
    }

    fn changes_read(&self, index: usize) -> Vec<Option<bool>> {
        let mut previous = self.source.function(index);
        let changes = self.tasks[index].iter().map(|task| match &task.work {
            Work::Settled(_) => None,
            Work::Prove { after, .. } => previous.replace(after).map(|before| differ(before, after)),
            Work::Run { .. } | Work::Selected(_) => Some(true),
        });
        changes.collect()
    }

    /// The words of each function's body, less the numbers of attribute groups and metadata.
    fn bodies(&self, printed: &str) -> FxHashMap<Vec<u8>, String> {
        let definitions = ll::read_with(printed, &self.platform.context()).into_iter().flat_map(|it| it.definitions);
        let is_number = |word: &str| word.strip_prefix(['#', '!']).is_some_and(|rest| rest.parse::<u32>().is_ok());
        let body = |text: &str| {
            let words = words(text.split_once("{\n").map_or(text, |(_, body)| body));
            words.filter(|word| !is_number(word)).flat_map(|word| [word, " "]).collect()
        };
        definitions.map(|definition| (symbol(&definition.name), body(&printed[definition.span]))).collect()
    }
}

fn differ(before: &Function, after: &Function) -> bool {
    // `opt` writes its flags into the attributes of a function, and its layout into a file that has none.
    let mut before = before.clone();
    (before.layout, before.linkage) = (after.layout.clone(), after.linkage);
    before.dialect != after.dialect || after.dialect == Dialect::Machine || essence(&before) != essence(after)
}
