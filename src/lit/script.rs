//! The directives of a test, as `lit` finds them.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Keyword {
    Run,
    Define,
    Condition(Condition),
    End,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Condition {
    Requires,
    Unsupported,
    ExpectedToFail,
}

const KEYWORDS: [(&str, Keyword); 6] = [
    ("RUN:", Keyword::Run),
    // And `REDEFINE:`.
    ("DEFINE:", Keyword::Define),
    ("REQUIRES:", Keyword::Condition(Condition::Requires)),
    ("UNSUPPORTED:", Keyword::Condition(Condition::Unsupported)),
    ("XFAIL:", Keyword::Condition(Condition::ExpectedToFail)),
    ("END.", Keyword::End),
];

/// Definitions that name each other could otherwise fill the memory.
const LONGEST_LINE: usize = 1 << 16;

/// The number of a line, and what is wrong with it.
pub type Mistake = (usize, String);

/// Each directive comes with the number of its first line.
#[derive(Default)]
pub struct Script {
    pub runs: Vec<(usize, String)>,
    pub conditions: Vec<(usize, Condition, String)>,
}

fn directive(line: &str) -> Option<(Keyword, &str)> {
    let found = KEYWORDS.iter().filter_map(|(word, keyword)| Some((line.find(word)?, word.len(), *keyword)));
    let (at, length, keyword) = found.min_by_key(|(at, ..)| *at)?;
    Some((keyword, line[at + length..].trim())).filter(|(keyword, rest)| *keyword != Keyword::End || rest.is_empty())
}

impl Script {
    pub fn read(text: &str) -> Result<Script, Mistake> {
        let lines = (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, directive(line)?)));
        let mut lines = lines.take_while(|(_, (keyword, _))| *keyword != Keyword::End);
        let (mut script, mut definitions) = (Script::default(), Vec::<(String, String)>::new());
        while let Some((number, (keyword, first))) = lines.next() {
            let mut whole = first.to_owned();
            while let Some(start) = whole.strip_suffix('\\') {
                let next = lines.next().filter(|(_, (next, _))| *next == keyword);
                let (_, (_, more)) = next.ok_or((number, "the line ends with `\\`, and none continues it".into()))?;
                whole = format!("{start} {more}");
            }
            match keyword {
                Keyword::Run => {
                    // A definition may name those before it.
                    for (name, value) in definitions.iter().rev() {
                        whole = whole.replace(name, value);
                        if whole.len() > LONGEST_LINE {
                            return Err((number, format!("the line grows past {LONGEST_LINE} bytes")));
                        }
                    }
                    script.runs.push((number, whole));
                }
                Keyword::Define => {
                    // The word is common in the patterns of FileCheck, too.
                    let Some((name, value)) = whole.split_once('=').filter(|_| whole.starts_with("%{")) else {
                        continue;
                    };
                    match definitions.iter_mut().find(|(known, _)| known == name.trim()) {
                        Some((_, known)) => *known = value.trim().into(),
                        None => definitions.push((name.trim().into(), value.trim().into())),
                    }
                }
                Keyword::Condition(condition) => script.conditions.push((number, condition, whole)),
                Keyword::End => {}
            }
        }
        Ok(script)
    }
}
