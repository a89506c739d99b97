//! What the names of rows and columns say: which are the same, and which are only numbers or totals.

use foldhash::{HashMap, HashSet};

use super::cells::{approximate, is_word};
use crate::base::text;

/// Each column's row, if they have the same names in some order.
pub(super) fn matched(rows: &[&str], columns: &[&str]) -> Option<Vec<usize>> {
    type Spelling = fn(&str) -> String;
    let spellings: [[Spelling; 2]; 3] = [[str::to_owned; 2], [plain; 2], [as_r_column, plain]];
    spellings.into_iter().find_map(|[of_row, of_column]| {
        let mut states: HashMap<_, _> = rows.iter().map(|name| of_row(name)).zip(0..).collect();
        columns
            .iter()
            .map(|name| states.remove(&of_column(name)).filter(|_| !name.is_empty()))
            .collect()
    })
}

/// A place at which names that do not match still speak against taking the columns in order.
pub(super) fn doubtful_place(rows: &[&str], columns: &[&str]) -> Option<usize> {
    let mut places = (0..rows.len()).filter(|&place| !columns[place].is_empty());
    let spellings = |row: &&str| [plain(row), as_r_column(row)];
    let known: HashSet<String> = rows.iter().flat_map(spellings).collect();
    if columns.iter().any(|name| !name.is_empty() && known.contains(&plain(name))) {
        return places.find(|&place| !spellings(&rows[place]).contains(&plain(columns[place])));
    }
    // An index out of order is left by sorting the rows, and not the columns.
    let numbers: Vec<String> = (0..rows.len()).map(|number| number.to_string()).collect();
    if numbers.iter().all(|number| known.contains(number)) && !count_up(rows) {
        return places.find(|&place| rows[place] != numbers[place]);
    }
    // "to rain" is the row "rain". "R" or "rainy" is, if every column resembles some row.
    let (rows, columns) = (stems(rows), stems(columns));
    let extends = |a: &str, b: &str| is_word(b) && (a.starts_with(b) || a.ends_with(b));
    let alike = |a: &String, b: &String| a == b || extends(a, b) || extends(b, a);
    let all_alike = columns.iter().all(|column| rows.iter().any(|row| alike(row, column)));
    places.find(|&place| {
        let (row, column) = (&rows[place], &columns[place]);
        row != column && is_word(column) && rows.contains(column)
            || all_alike && !alike(row, column)
    })
}

/// The names, less the words that all of them have.
fn stems(names: &[&str]) -> Vec<String> {
    let names: Vec<Vec<String>> = names.iter().map(|name| words(name)).collect();
    let mut shared: HashSet<&str> = names[0].iter().map(String::as_str).collect();
    for name in &names {
        shared = name.iter().map(String::as_str).filter(|word| shared.contains(word)).collect();
    }
    let stem = |name: &Vec<String>| {
        name.iter().filter(|it| !shared.contains(it.as_str())).cloned().collect()
    };
    names.iter().map(stem).collect()
}

/// The runs of letters and of digits, without their case.
pub(super) fn words(name: &str) -> Vec<String> {
    let chars: Vec<char> = text::caseless(name).chars().collect();
    let runs = chars.chunk_by(|a, b| {
        a.is_alphabetic() && b.is_alphabetic() || a.is_numeric() && b.is_numeric()
    });
    runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter).collect()
}

/// A name without its case, and a number without its format: `1.0` is `1`.
fn plain(name: &str) -> String {
    let number = approximate(name).filter(|value| value.is_finite() && !name.is_empty());
    number.map_or_else(|| text::caseless(name), |value| value.to_string())
}

/// R's data frames head a column `light..rain` for `light, rain`, and `X3` for `3`.
fn as_r_column(name: &str) -> String {
    let lead = if name.starts_with(char::is_alphabetic) { "" } else { "x" };
    lead.to_owned() + &text::caseless(name).replace(|c: char| !c.is_alphanumeric() && c != '_', ".")
}

/// Whether there are several names, which count up from 0 or from 1.
pub(super) fn count_up(names: &[&str]) -> bool {
    let from = |first: usize| (first..).zip(names).all(|(number, name)| name.parse() == Ok(number));
    names.len() > 1 && (from(0) || from(1))
}

/// Whether numbers are names: they count up, or are whole and too large beside `sure` chances.
pub(super) fn are_numbered(names: &[&str], sure: bool) -> bool {
    let values = || names.iter().map(|name| approximate(name).unwrap_or(f64::NAN));
    count_up(names) || sure && values().all(|it| it.fract() == 0.0) && values().any(|it| it > 1.0)
}

pub(super) fn is_total(name: &str) -> bool {
    const TOTALS: [&str; 7] = ["total", "totals", "sum", "sums", "rowsum", "rowsums", "all"];
    words(name).last().is_some_and(|word| TOTALS.contains(&word.as_str()))
}

/// Whether a header's cell stands over the rows' names, and so is no state.
pub(super) fn is_corner(name: &str) -> bool {
    matches!(&words(name)[..], [word] if word == "from" || word == "state")
}
