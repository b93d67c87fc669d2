//! The place at the end of a verdict's reason. A verdict holds only text, so this file alone knows its form.

use laneproof_ir::Error;

const OPENING: &str = " (line ";
const IN_OUTPUT: &str = " of the compiler's output";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    OfInput(u32),
    OfOutput(u32),
}

pub(super) fn in_input(error: &Error) -> String {
    format!("{}{OPENING}{})", error.message, error.at.line)
}

pub(super) fn in_output(error: &Error) -> String {
    format!("{}{OPENING}{}{IN_OUTPUT})", error.message, error.at.line)
}

/// The construct that `reason` names, and where that is.
pub(crate) fn split(reason: &str) -> (&str, Option<Line>) {
    let parts = || {
        let (construct, place) = reason.strip_suffix(')')?.rsplit_once(OPENING)?;
        let line = match place.strip_suffix(IN_OUTPUT) {
            Some(number) => Line::OfOutput(number.parse().ok()?),
            None => Line::OfInput(place.parse().ok()?),
        };
        Some((construct, Some(line)))
    };
    parts().unwrap_or((reason, None))
}
