//! Splits a matrix's text into cells, and tells numbers from words.

use std::cmp::{self, Reverse};
use std::mem::take;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::base::text;

/// In the order that breaks a tie. Spaces come last.
const SEPARATORS: [u8; 3] = [b'\t', b';', b','];

/// What programs write where they have no number. Spreadsheets also write `#DIV/0!` and the like.
const MISSING: [&str; 5] = ["NA", "NaN", "#N/A", "N/A", "Inf"];

/// A row that is not blank, with its cells trimmed.
pub(super) struct Row {
    pub(super) line: usize,
    pub(super) cells: Vec<String>,
    /// Each cell's [`approximate`] value.
    pub(super) values: Vec<Option<f64>>,
    /// The columns from the first cell that is not blank to the last.
    pub(super) used: Range<usize>,
    pub(super) numbers: usize,
    pub(super) words: usize,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// 0 for a cell that is no number.
    pub(super) fn value(&self, column: usize) -> f64 {
        self.values.get(column).copied().flatten().unwrap_or(0.0)
    }

    /// Whether a column past the first has this name in this row.
    pub(super) fn heads(&self, name: &str) -> bool {
        !name.is_empty() && self.cells[1..].iter().any(|cell| cell.eq_ignore_ascii_case(name))
    }

    /// The first that is not blank.
    pub(super) fn first_cell(&self) -> &str {
        self.cell(self.used.start)
    }
}

pub(super) struct Sheet {
    pub(super) rows: Vec<Row>,
    pub(super) separator: u8,
    /// The fewest lines from a row to the next, since some files are double spaced.
    spacing: usize,
}

impl Sheet {
    /// Splits at the separator that leaves the most numbers, and then the fewest words.
    pub(super) fn new(text: &str) -> Self {
        let sheet = |separator| {
            let rows = split(text, separator);
            let spacing =
                rows.windows(2).map(|pair| pair[1].line - pair[0].line).min().unwrap_or(1);
            Self { rows, separator, spacing }
        };
        let cost = |Self { rows, .. }: &Self| {
            let count = |kind: fn(&Row) -> usize| rows.iter().map(kind).sum::<usize>();
            (Reverse(count(|row| row.numbers)), count(|row| row.words))
        };
        let present = SEPARATORS.into_iter().filter(|&mark| text.contains(char::from(mark)));
        // Spaces also stand within names such as "State 1", so they must be seen between numbers.
        let is_spaced =
            |cell: &String| cell.split_whitespace().filter(|it| is_number(it)).count() > 1;
        match present.map(sheet).min_by_key(cost) {
            Some(best)
                if best.rows.iter().any(|row| row.numbers > 1)
                    && !best.rows.iter().flat_map(|row| &row.cells).any(is_spaced) =>
            {
                best
            }
            Some(best) => cmp::min_by_key(best, sheet(b' '), cost),
            None => sheet(b' '),
        }
    }

    /// Whether one row follows the other with no blank row between.
    pub(super) fn touch(&self, upper: &Row, lower: &Row) -> bool {
        upper.line + self.spacing == lower.line
    }
}

fn split(text: &str, separator: u8) -> Vec<Row> {
    // Spaces line columns up, so a run of them, or of spaces and tabs, is one separator.
    let spaced = (separator == b' ').then(|| text.replace('\t', " "));
    let bytes = spaced.as_deref().unwrap_or(text).as_bytes();
    let mut reader = ReaderBuilder::new().delimiter(separator).build();
    let (mut rows, mut cells, mut field) = (Vec::new(), Vec::new(), vec![0; bytes.len() + 1]);
    let (mut read, mut filled, mut column, mut line, mut counted) = (0, 0, 0, 1, 0);
    loop {
        // The reader's own count misses the blank lines before a row, and lags after a CRLF.
        while column + filled == 0
            && (counted < read || matches!(bytes.get(counted), Some(b'\r' | b'\n')))
        {
            let ends_line = matches!(bytes[counted..], [b'\n', ..] | [b'\r', 0..=9 | 11.., ..]);
            (line, counted) = (line + usize::from(ends_line), counted + 1);
        }
        let (result, taken, given) = reader.read_field(&bytes[read..], &mut field[filled..]);
        (read, filled) = (read + taken, filled + given);
        let record_end = match result {
            ReadFieldResult::Field { record_end } => record_end,
            ReadFieldResult::End => return rows,
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
        };
        let raw = String::from_utf8_lossy(&field[..take(&mut filled)]);
        let cell = tidy(&raw, column);
        cells.extend((spaced.is_none() || !cell.is_empty()).then(|| cell.to_owned()));
        column = if record_end { 0 } else { column + 1 };
        if record_end {
            rows.extend(row(line, take(&mut cells)));
        }
    }
}

fn tidy(raw: &str, column: usize) -> &str {
    let cell = match text::trim(raw) {
        // NumPy starts its header with this mark.
        "#" if column == 0 => "",
        cell if column == 0 => cell.strip_prefix("# ").unwrap_or(cell),
        cell => cell,
    };
    // The reader has removed a cell's own quotes, unless a space came before them.
    let unquoted = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    unquoted.filter(|_| !raw.starts_with('"')).unwrap_or(cell)
}

fn row(line: usize, cells: Vec<String>) -> Option<Row> {
    let filled = |cell: &String| !cell.is_empty();
    let used = cells.iter().position(filled)?..cells.iter().rposition(filled)? + 1;
    let values: Vec<_> = cells.iter().map(|cell| approximate(cell)).collect();
    let words = values.iter().filter(|value| value.is_none()).count();
    let numbers = cells.iter().filter(|cell| filled(cell)).count() - words;
    Some(Row { line, cells, values, used, numbers, words })
}

/// A value that serves to find the matrix: 0 for a blank, NaN for a bad number, none for a word.
pub(super) fn approximate(cell: &str) -> Option<f64> {
    let read = || {
        let plain = text::plain_forms(cell).replace(',', ".");
        let (number, unit) = plain.strip_suffix('%').map_or((&*plain, 1.0), |it| (it, 100.0));
        let (above, below) = number.split_once(['/', '⁄']).unwrap_or((number, "1"));
        Some(above.trim_end().parse::<f64>().ok()? / below.parse::<f64>().ok()? / unit)
    };
    if cell.is_empty() { Some(0.0) } else { is_number(cell).then(|| read().unwrap_or(f64::NAN)) }
}

pub(super) fn is_word(cell: &str) -> bool {
    !cell.is_empty() && !is_number(cell)
}

/// Whether a cell was meant as a number. It may still be a bad one.
pub(super) fn is_number(cell: &str) -> bool {
    let bare = cell.strip_suffix('%').unwrap_or(cell).trim_end();
    let digit = |c: char| c.is_numeric();
    let mark = |c: char| matches!(text::plain_mark(c), '.' | ',' | '/' | '+' | '-' | 'e' | 'E');
    let shaped = bare.chars().all(|c| digit(c) || mark(c))
        && bare.ends_with(|c| digit(c) || c == '.')
        && bare.contains(digit)
        && !bare.starts_with([',', 'e', 'E'])
        && bare.matches(['.', ',']).count() <= 1;
    shaped || is_missing(cell)
}

pub(super) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|mark| mark.eq_ignore_ascii_case(cell))
        || (cell.starts_with('#') && cell.ends_with(['!', '?']))
}
