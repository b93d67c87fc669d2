//! Splits a line into commands and words, as the shell of `lit` does. Nothing is expanded or run.

#[derive(Default)]
pub struct Command {
    pub words: Vec<String>,
    /// What follows `<`.
    pub input: Option<String>,
    /// Its standard output goes to a file, and not down the pipeline.
    pub has_output_file: bool,
}

enum Token {
    Word(String),
    Operator(&'static str),
}

/// The longest first.
const OPERATORS: [&str; 15] = ["2>>", "2>&", "1>&", "&&", "||", "|&", "2>", "1>", "&>", ">>", ">&", "|", ";", "<", ">"];

fn tokens(line: &str) -> Result<Vec<Token>, String> {
    let (mut tokens, mut rest) = (Vec::new(), line.trim_start());
    while !rest.is_empty() {
        let length = match OPERATORS.into_iter().find(|operator| rest.starts_with(operator)) {
            Some(operator) => {
                tokens.push(Token::Operator(operator));
                operator.len()
            }
            None => {
                let length = word_length(rest);
                // A word that starts with `#` is no comment here.
                let words = shlex::split(&format!("''{}", &rest[..length])).ok_or("a quote is not closed")?;
                tokens.push(Token::Word(words.concat()));
                length
            }
        };
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

fn word_length(text: &str) -> usize {
    let (mut quote, mut is_escaped) = (None, false);
    for (at, c) in text.char_indices() {
        match (c, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', None | Some('"')) => is_escaped = true,
            ('\'' | '"', None) => quote = Some(c),
            _ if quote == Some(c) => quote = None,
            (_, None) if at > 0 && (c.is_whitespace() || "|&;<>".contains(c)) => return at,
            _ => {}
        }
    }
    text.len()
}

/// The commands of each pipeline of `line`.
pub fn pipelines(line: &str) -> Result<Vec<Vec<Command>>, String> {
    let (mut pipelines, mut pipeline, mut command) = (Vec::new(), Vec::new(), Command::default());
    let mut tokens = tokens(line)?.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match token {
            Token::Word(word) => command.words.push(word),
            Token::Operator(joint @ ("|" | "|&" | "&&" | "||" | ";")) => {
                if command.words.is_empty() || tokens.peek().is_none() && joint != ";" {
                    return Err(format!("`{joint}` needs a command on each side"));
                }
                pipeline.push(std::mem::take(&mut command));
                if !["|", "|&"].contains(&joint) {
                    pipelines.push(std::mem::take(&mut pipeline));
                }
            }
            Token::Operator(redirection) => {
                let Some(Token::Word(file)) = tokens.next() else {
                    return Err(format!("`{redirection}` needs a file"));
                };
                match redirection {
                    "<" => command.input = Some(file),
                    _ => command.has_output_file |= !redirection.starts_with('2'),
                }
            }
        }
    }
    pipeline.extend((!command.words.is_empty()).then_some(command));
    pipelines.extend((!pipeline.is_empty()).then_some(pipeline));
    Ok(pipelines)
}
