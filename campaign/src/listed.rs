//! Lists of names, kept as text with white space between the entries.

/// An entry is a name, with any value or with the one that it states. A final `*` stands for any ending.
pub(crate) fn lists(list: &str, name: &str, value: Option<&str>) -> bool {
    list.split_whitespace().any(|entry| match (entry.strip_suffix('*'), entry.split_once('=')) {
        (Some(start), _) => name.starts_with(start),
        (_, Some((known, only))) => known == name && value == Some(only),
        _ => entry == name,
    })
}
