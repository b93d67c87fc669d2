//! The tokens of a text as they are written, for a caller that cuts up IR which the reader may not understand.

use crate::lexer::{self, Kind, Token};

/// The offset and text of each token, with its sigil and quotes. A string or comment that never ends is left out.
pub fn words(text: &str) -> Vec<(usize, &str)> {
    let body = text.trim_start_matches('\u{feff}');
    let tokens = lexer::tokens(body, 1).or_else(|error| {
        let line_start: usize = crate::text::lines(body).take(error.at.line as usize - 1).map(str::len).sum();
        lexer::tokens(&body[..line_start + error.at.column as usize - 1], 1)
    });
    let word = |token: Token| {
        let has_sigil = matches!(token.kind, Kind::Local | Kind::Global | Kind::Metadata | Kind::Group);
        let length = usize::from(has_sigil) + token.text.len() + 2 * usize::from(token.is_quoted);
        (text.len() - body.len() + token.offset, &body[token.offset..][..length])
    };
    tokens.into_iter().flatten().filter(|token| token.kind != Kind::End).map(word).collect()
}

#[test]
fn words_keep_their_spelling_up_to_a_string_that_never_ends() {
    let text = "\u{feff}@\"é b\" ; \"\r\n#0 /* x */ !\"k\"{\n é %1 \"open";
    let found = words(text);
    assert!(found.iter().all(|(offset, word)| text[*offset..].starts_with(word)));
    assert_eq!(Vec::from_iter(found.iter().map(|(_, word)| *word)), ["@\"é b\"", "#0", "!\"k\"", "{", "é", "%1"]);
}
