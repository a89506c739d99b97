//! Matches a matrix's columns to its rows, by name where it has names.

use foldhash::{HashMap, HashSet};

use super::layout::{Layout, same_names};
use crate::error::Error;
use crate::model::tables::on_line;
use crate::text;

/// Each state's name, if they have any. The rows' names count for more than the columns'.
pub(super) fn of_states<'r>(layout: &Layout<'r>) -> Result<Vec<&'r str>, Error> {
    let named: Vec<(usize, &str)> = match (&layout.row_names, &layout.header) {
        (Some(names), _) => layout.body.iter().map(|row| row.line).zip(names.clone()).collect(),
        (None, Some((line, names))) => names.iter().map(|&name| (*line, name)).collect(),
        (None, None) => Vec::new(),
    };
    let mut seen = HashSet::default();
    let checked = |(line, name): (usize, &'r str)| match name {
        "" => Err(on_line(line, "this row has no name, but others have")),
        _ if seen.insert(name) => Ok(name),
        _ => Err(on_line(line, format!("two states have the name {}", text::quoted(name)))),
    };
    named.into_iter().map(checked).collect()
}

/// The state that each column leads to.
pub(super) fn targets(layout: &Layout<'_>) -> Result<Vec<usize>, Error> {
    let in_order = || (0..layout.body.len()).collect();
    let (Some(rows), Some((line, columns))) = (&layout.row_names, &layout.header) else {
        return Ok(in_order());
    };
    if same_names(rows, columns) {
        return Ok(by_name(rows, columns));
    }
    let [row_keys, column_keys] =
        [rows, columns].map(|names| names.iter().map(|name| key(name)).collect::<Vec<_>>());
    let [row_keys, column_keys] =
        [&row_keys, &column_keys].map(|keys| keys.iter().map(String::as_str).collect::<Vec<_>>());
    if same_names(&row_keys, &column_keys) {
        return Ok(by_name(&row_keys, &column_keys));
    }
    // Names such as V1 and V2 say nothing of the order. Names that match only in part do.
    let known: HashSet<&str> = row_keys.iter().copied().collect();
    let related = column_keys.iter().any(|key| known.contains(key));
    match (0..rows.len()).find(|&state| related && row_keys[state] != column_keys[state]) {
        None => Ok(in_order()),
        Some(state) => Err(on_line(
            *line,
            format!(
                "the columns name only some of the rows' states, which is ambiguous: \
                 the column {} stands where the row {} does",
                text::quoted(columns[state]),
                text::quoted(rows[state])
            ),
        )),
    }
}

fn by_name(rows: &[&str], columns: &[&str]) -> Vec<usize> {
    let states: HashMap<&str, usize> = rows.iter().copied().zip(0..).collect();
    columns.iter().map(|name| states[name]).collect()
}

/// What is left of a name when R has made `light..rain` of `light, rain`, or `X3` of `3`.
fn key(name: &str) -> String {
    let plain = name.strip_prefix('X').filter(|rest| !rest.starts_with(char::is_alphabetic));
    text::caseless(plain.unwrap_or(name)).chars().filter(|c| c.is_alphanumeric()).collect()
}
