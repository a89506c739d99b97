//! Users' text: tidying what comes in, and keeping it plain on the way out.

use std::borrow::Cow;
use std::fmt::{self, Debug, Display};

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

/// The most characters of one piece of input that a message repeats.
const EXCERPT_CHARS: usize = 60;

/// The most items of a list that a message names.
const LISTED_ITEMS: usize = 30;

/// Marks that editors and web pages add unseen: byte-order, zero-width and direction marks.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{202a}'..='\u{202e}'
    )
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || is_invisible(c))
}

/// The keyboard's mark for a quote or a dash that a phone or a word processor has made curly or long.
pub(crate) fn plain_mark(c: char) -> char {
    match c {
        '‘' | '’' | '′' => '\'',
        '“' | '”' => '"',
        '‐'..='—' | '−' => '-',
        _ => c,
    }
}

/// Drops invisible marks, and turns full-width, typographic and other such forms into plain ones.
pub(crate) fn plain_forms(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    text.replace(is_invisible, "").nfkc().map(plain_mark).collect()
}

/// [`plain_forms`] without letter case, in any script.
pub(crate) fn caseless(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let folded: String = plain_forms(text).nfd().default_case_fold().collect();
    let folded: String = folded.nfkc().collect();
    // Unicode's default folding keeps the Turkish İ and ı apart from their other case.
    folded.replace("i\u{307}", "i").replace('ı', "i")
}

/// The `Debug` form of a value, without the quotes if it is a simple string.
pub(crate) fn debug_words(value: &impl Debug) -> String {
    let text = format!("{value:?}");
    match text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if !inner.is_empty() && !inner.contains(['"', '\\']) => inner.to_owned(),
        _ => text,
    }
}

/// Code points that Unicode keeps out of text for good. XML refuses some of them.
fn is_noncharacter(c: char) -> bool {
    u32::from(c) & 0xfffe == 0xfffe || matches!(c, '\u{fdd0}'..='\u{fdef}')
}

/// Spells out line ends and all else that is not print, so that the text stays on its line and
/// is fit for any format.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    let disturbs = |c: char| {
        c.is_control()
            || is_invisible(c)
            || is_noncharacter(c)
            || matches!(c, '\u{2028}' | '\u{2029}')
    };
    if !text.contains(disturbs) {
        return Cow::Borrowed(text);
    }
    let mut line = String::new();
    for c in text.chars() {
        if disturbs(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    Cow::Owned(line)
}

/// The start of the text, on one line, for a message.
pub(crate) fn excerpt(text: &str) -> String {
    excerpt_of(text, EXCERPT_CHARS)
}

/// The [`excerpt`] of what a value displays.
pub(crate) fn shortened(value: &dyn Display) -> String {
    excerpt(&value.to_string())
}

pub(crate) fn excerpt_of(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((cut, _)) => format!("{}…", one_line(&text[..cut])),
        None => one_line(text).into_owned(),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", excerpt(text))
}

/// The first items of a list, with commas, for a message.
pub(crate) fn listed(items: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    fn join(count: usize, shown: &mut dyn Iterator<Item = String>) -> String {
        let shown = shown.take(LISTED_ITEMS).collect::<Vec<_>>().join(", ");
        match count.saturating_sub(LISTED_ITEMS) {
            0 => shown,
            more => format!("{shown} and {more} more"),
        }
    }
    join(items.len(), &mut items.map(|item| excerpt(item.as_ref())))
}

/// Which side of its column a cell keeps to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Align {
    Left,
    Right,
}

/// Rows of cells that line up on a terminal. It prints no line end after the last row.
pub(crate) struct Columns {
    aligns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Columns {
    /// The last alignment serves all further columns.
    pub(crate) fn new(aligns: &[Align]) -> Self {
        Self { aligns: aligns.to_vec(), rows: Vec::new() }
    }

    pub(crate) fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows
            .push(cells.into_iter().map(|cell| one_line(cell.as_ref()).into_owned()).collect());
    }
}

impl Display for Columns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in &self.rows {
            for (width, cell) in widths.iter_mut().zip(row) {
                *width = cell.width().max(*width);
            }
        }
        for (number, row) in self.rows.iter().enumerate() {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let padding = " ".repeat(widths[column] - cell.width());
                match self.aligns.get(column).or(self.aligns.last()) {
                    Some(Align::Right) => line.extend([&padding, cell, "  "]),
                    _ => line.extend([cell, &padding, "  "]),
                }
            }
            if number > 0 {
                f.write_str("\n")?;
            }
            f.write_str(line.trim_end())?;
        }
        Ok(())
    }
}
