//! A source's symbols: their names, and which text stands for which.

use foldhash::HashSet;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::trie::{ROOT, Trie};
use crate::base::error::Error;
use crate::base::text;

const MAX_SYMBOLS: usize = 1_000_000;
const MAX_NAME_BYTES: usize = 16_000_000;

/// These part one symbol from the next, as spaces do, unless some symbol's name has them.
const SEPARATORS: &str = ",;-→、\"'";

/// 正 and 反 are a coin's faces in Chinese; P and N stand for the same words, positive and negative.
const COIN_NAMES: [&[&str]; 2] = [
    &["h", "head", "heads", "1", "正", "正面", "p"],
    &["t", "tail", "tails", "0", "反", "反面", "n"],
];

/// Which differences in text are ignored. An alphabet ignores the most that it can afford to.
#[derive(Clone, Copy, Debug)]
enum Leniency {
    CaseAndForm,
    Form,
    Encoding,
    Nothing,
}

impl Leniency {
    fn fold_all(self, names: &[String]) -> Vec<String> {
        names.iter().map(|name| self.fold(name)).collect()
    }

    fn fold(self, typed: &str) -> String {
        match self {
            Self::CaseAndForm => text::caseless(typed),
            Self::Form => text::plain_forms(typed),
            Self::Encoding => typed.replace(text::is_invisible, "").nfc().collect(),
            Self::Nothing => typed.replace(text::is_invisible, ""),
        }
    }
}

#[derive(Debug)]
pub(super) struct Alphabet {
    names: Vec<String>,
    leniency: Leniency,
    /// Every folded way to write a symbol, byte by byte.
    spellings: Trie,
    /// For each spelling: its symbol, and its length.
    spelled: Vec<(u32, usize)>,
    /// The characters that occur in spellings.
    characters: HashSet<char>,
    /// Whether each name is one character, so that a pattern needs no separators.
    compact: bool,
}

impl Alphabet {
    pub(super) fn coin() -> Self {
        let spellings = (0..)
            .zip(COIN_NAMES)
            .flat_map(|(symbol, names)| names.iter().map(move |&name| (symbol, name.to_owned())));
        Self::with_spellings(
            vec!["H".into(), "T".into()],
            Leniency::CaseAndForm,
            &spellings.collect::<Vec<_>>(),
        )
    }

    pub(super) fn new(typed: impl Iterator<Item = String>) -> Result<Self, Error> {
        let (mut names, mut bytes) = (Vec::new(), 0);
        for name in typed {
            bytes += name.len();
            if names.len() == MAX_SYMBOLS || bytes > MAX_NAME_BYTES {
                return Err(Error::symbols(format!(
                    "a source may have {MAX_SYMBOLS} symbols at most, with {MAX_NAME_BYTES} bytes of names in all"
                )));
            }
            match tidy(&name) {
                "" => {
                    return Err(Error::symbols(format!(
                        "symbol {} of the source has no name",
                        names.len() + 1
                    )));
                }
                name => names.push(name.to_owned()),
            }
        }
        if names.is_empty() {
            return Err(Error::symbols("a source needs at least one symbol"));
        }
        let mut seen = HashSet::default();
        if let Some(name) = names.iter().find(|name| !seen.insert(Leniency::Encoding.fold(name))) {
            return Err(Error::symbols(format!(
                "the source has the symbol {} twice",
                text::quoted(name)
            )));
        }
        let lenient = [Leniency::CaseAndForm, Leniency::Form, Leniency::Encoding];
        let (leniency, spellings) = lenient
            .into_iter()
            .map(|leniency| (leniency, leniency.fold_all(&names)))
            .find(|(_, spellings)| stay_apart(&names, spellings))
            .unwrap_or_else(|| (Leniency::Nothing, Leniency::Nothing.fold_all(&names)));
        let spellings: Vec<(u32, String)> = (0..).zip(spellings).collect();
        Ok(Self::with_spellings(names, leniency, &spellings))
    }

    fn with_spellings(names: Vec<String>, leniency: Leniency, spellings: &[(u32, String)]) -> Self {
        let bytes: Vec<Vec<u32>> = spellings
            .iter()
            .map(|(_, spelling)| spelling.bytes().map(u32::from).collect())
            .collect();
        Self {
            compact: names.iter().all(|name| name.chars().count() == 1),
            names,
            leniency,
            spellings: Trie::new(&bytes),
            spelled: spellings.iter().map(|(symbol, spelling)| (*symbol, spelling.len())).collect(),
            characters: spellings
                .iter()
                .flat_map(|(_, spelling)| spelling.chars())
                .map(text::plain_mark)
                .collect(),
        }
    }

    pub(super) fn names(&self) -> &[String] {
        &self.names
    }

    pub(super) fn is_compact(&self) -> bool {
        self.compact
    }

    pub(super) fn fold(&self, typed: &str) -> String {
        self.leniency.fold(typed)
    }

    /// The symbol that this name, as typed, stands for.
    pub(super) fn named(&self, name: &str) -> Option<u32> {
        self.exactly(&self.fold(tidy(name)))
    }

    /// The symbol that this folded text is, as a whole.
    pub(super) fn exactly(&self, folded: &str) -> Option<u32> {
        let node =
            folded.bytes().try_fold(ROOT, |node, byte| self.spellings.child(node, byte.into()))?;
        self.spellings.words_at(node).first().map(|&spelling| self.spelled[spelling as usize].0)
    }

    /// Calls `found` with the start, the end and the symbol of every spelling in the folded text,
    /// by rising end. A blank is found too, as no symbol.
    pub(super) fn find_all(&self, folded: &str, mut found: impl FnMut(usize, usize, Option<u32>)) {
        let mut node = ROOT;
        for (start, c) in folded.char_indices() {
            let end = start + c.len_utf8();
            node = folded.as_bytes()[start..end]
                .iter()
                .fold(node, |node, &byte| self.spellings.next(node, byte.into()));
            for spelling in self.spellings.matches(node) {
                let (symbol, length) = self.spelled[spelling as usize];
                found(end - length, end, Some(symbol));
            }
            if self.is_blank(c) {
                found(start, end, None);
            }
        }
    }

    pub(super) fn uses(&self, c: char) -> bool {
        self.characters.contains(&text::plain_mark(c))
    }

    /// White space that is not itself a symbol.
    pub(super) fn is_blank(&self, c: char) -> bool {
        c.is_whitespace() && self.exactly(c.encode_utf8(&mut [0; 4])).is_none()
    }

    pub(super) fn is_separator(&self, c: char) -> bool {
        !c.is_alphanumeric()
            && (c.is_whitespace() || SEPARATORS.contains(text::plain_mark(c)))
            && !self.uses(c)
    }

    /// These symbols' names, set apart if they need to be.
    pub(super) fn join(&self, symbols: &[u32]) -> String {
        let names: Vec<&str> =
            symbols.iter().map(|&symbol| self.names[symbol as usize].as_str()).collect();
        if self.compact {
            return names.concat();
        }
        let separator =
            " ".chars().chain(SEPARATORS.chars()).find(|&c| !self.uses(c)).unwrap_or('\t');
        names.join(separator.encode_utf8(&mut [0; 4]))
    }
}

/// Whether each name, once folded, stays one of a kind, keeps clear of its neighbours, and does not
/// turn into a run of others, as ß does into ss.
fn stay_apart(names: &[String], spellings: &[String]) -> bool {
    let distinct: HashSet<&str> = spellings.iter().map(String::as_str).collect();
    let is_intact = |(name, spelling): (&String, &String)| {
        let grew = spelling.chars().count() > name.chars().count();
        let is_a_run =
            grew && spelling.split_inclusive(|_| true).all(|part| distinct.contains(part));
        tidy(spelling) == spelling && !is_a_run && !spelling.starts_with(joins_what_precedes)
    };
    distinct.len() == names.len() && names.iter().zip(spellings).all(is_intact)
}

/// Whether normalising could merge or swap this with the character before it, as with an accent.
fn joins_what_precedes(c: char) -> bool {
    canonical_combining_class(c) != 0 || is_nfc_quick(std::iter::once(c)) != IsNormalized::Yes
}

/// A name without its surrounding spaces, unless a space is all that it is.
fn tidy(name: &str) -> &str {
    let mut chars = name.chars();
    let is_one_space = chars.next().is_some_and(char::is_whitespace) && chars.next().is_none();
    if is_one_space { name } else { text::trim(name) }
}
