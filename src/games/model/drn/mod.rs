//! Reads the explicit format of the Storm model checker.

mod header;
mod lines;

use std::mem;
use std::sync::Arc;

use header::{Claim, Header};
use lines::{Lines, first_word, is_comment, whole_number, without_comment};
use num_traits::Zero;

use super::numbers::Numbers;
use super::rounding::{self, FarOff, Weights};
use super::sparse::{Pays, Reward, SparseModel, on_line};
use crate::base::error::Error;
use crate::base::text;
use crate::math::number::Fraction;

/// The label of the state at which play starts.
pub(super) const START: &str = "init";

/// What Storm calls an action that has no name, where others have one.
const NAMELESS: &str = "__NOLABEL__";

pub(super) fn read(text: &str, far_off: FarOff) -> Result<SparseModel, Error> {
    let mut lines = Lines::new(text);
    let header = header::read(&mut lines).map_err(|reason| on_line(lines.number, reason))?;
    let mut body = Body {
        header,
        far_off,
        numbers: Numbers::for_file(text),
        model: SparseModel::default(),
        state_line: 0,
        empty_action: None,
        has_transitions: false,
        action: None,
        targets: Vec::new(),
        chances: Vec::new(),
    };
    while let Some(line) = lines.next() {
        let (keyword, rest) = first_word(line);
        let read = if keyword.eq_ignore_ascii_case("state") {
            body.close_state()?;
            body.state(rest, lines.number)
        } else if keyword.eq_ignore_ascii_case("action") {
            body.close_action()?;
            body.action(rest, lines.number)
        } else {
            body.transition(without_comment(line), lines.number)
        };
        read.map_err(|reason| on_line(lines.number, reason))?;
    }
    let is_cut_short = !body.has_transitions && body.chances.is_empty();
    body.close_state()?;
    check_count(body.header.states, body.model.states(), "states")?;
    if let Some(claim) = body.header.choices.filter(|_| body.header.has_choices) {
        // Storm refuses this too.
        if is_cut_short {
            return Err(on_line(body.state_line, "the file ends at a state with no transitions"));
        }
        check_count(claim, body.model.choices.len(), "choices")?;
    }
    Ok(body.model)
}

fn check_count(Claim { count, line }: Claim, found: usize, what: &str) -> Result<(), Error> {
    if count == found {
        return Ok(());
    }
    Err(on_line(line, format!("the header says {count} {what}, but the file has {found}")))
}

fn is_infinite(value: &str) -> bool {
    let size = value.trim_start_matches(['+', '-']);
    size.eq_ignore_ascii_case("inf") || size.eq_ignore_ascii_case("infinity")
}

struct Body<'t> {
    header: Header<'t>,
    far_off: FarOff,
    numbers: Numbers,
    model: SparseModel,
    state_line: usize,
    /// The line of the state's first action without transitions, and whether another has some.
    empty_action: Option<usize>,
    has_transitions: bool,
    /// The line and the name of the action whose transitions are being gathered.
    action: Option<(usize, Option<&'t str>)>,
    targets: Vec<usize>,
    chances: Vec<Fraction>,
}

impl<'t> Body<'t> {
    /// `3 [1, 0] goal "two words"`
    fn state(&mut self, words: &str, line: usize) -> Result<(), String> {
        let (number, mut rest) = first_word(words);
        let (number, state) = (self.state_number(number)?, self.model.states());
        if number != state {
            return Err(format!("expected state {state} next, not state {number}"));
        }
        self.model.push_state();
        self.state_line = line;
        if first_word(rest).0.strip_prefix('!').is_some_and(|rate| rate.parse::<f64>().is_ok()) {
            return Err("a state has a rate, as in a CTMC or Markov automaton".into());
        }
        if rest.starts_with('[') {
            rest = self.rewards(rest, line, state, |reward| &mut reward.of_states)?;
        }
        while !rest.is_empty() && !is_comment(rest) {
            let label;
            (label, rest) = match rest.as_bytes()[0] {
                b'"' => rest[1..].split_once('"').ok_or("a label's quote is never closed")?,
                b'[' => return Err("a state's rewards must come before its labels".into()),
                _ => first_word(rest),
            };
            self.model.push_label(label);
            rest = rest.trim_start();
        }
        Ok(())
    }

    /// `roll [1, 0]`
    fn action(&mut self, words: &'t str, line: usize) -> Result<(), String> {
        let state = self.model.states().checked_sub(1).ok_or("expected \"state 0\" first")?;
        let option = self.model.options(state).len();
        if option > 0 && !self.header.has_choices {
            return Err(format!("state {state} has a second action, which needs \"@type: MDP\""));
        }
        // A bracket within a word, as in `move[2]`, is part of the name.
        let ends_name = |&at: &usize| {
            (at == 0 || words[..at].ends_with(char::is_whitespace))
                && (words[at..].starts_with('[') || is_comment(&words[at..]))
        };
        let end = words.match_indices(['[', '/']).map(|(at, _)| at).find(ends_name);
        let (name, rest) = words.split_at(end.unwrap_or(words.len()));
        let rewards = without_comment(rest);
        let choice = self.model.choices.len();
        if !rewards.is_empty()
            && !self.rewards(rewards, line, choice, |r| &mut r.of_choices)?.is_empty()
        {
            return Err("nothing may follow an action's rewards".into());
        }
        let name = name.trim_end().trim_matches('"');
        let nameless = name.is_empty() || name == NAMELESS || name.parse() == Ok(option);
        self.action = Some((line, (!nameless).then_some(name)));
        Ok(())
    }

    /// `4 : 1/2`
    fn transition(&mut self, words: &str, line: usize) -> Result<(), String> {
        let Some((target, chance)) = words.split_once(':') else {
            let found = text::quoted(words);
            return Err(format!("expected a state, an action or \"target : chance\", not {found}"));
        };
        if self.action.is_none() {
            self.action("", line)?;
        }
        let (target, chance) = (self.state_number(target.trim_end())?, self.value(chance)?);
        rounding::check_sign(&chance)?;
        self.targets.push(target);
        self.chances.push(self.numbers.copy(&chance)?);
        Ok(())
    }

    /// Reads `[1, 0]` as the pays of a state or a choice, and returns what follows.
    fn rewards<'w>(
        &mut self,
        words: &'w str,
        line: usize,
        number: usize,
        pays: fn(&mut Reward) -> &mut Pays,
    ) -> Result<&'w str, String> {
        let (list, rest) = words[1..].split_once(']').ok_or("the rewards' [ is never closed")?;
        for (column, value) in list.split(',').enumerate() {
            if column == self.model.rewards.len() {
                let name = self.header.reward_names.get(column);
                let name = name.map_or_else(|| format!("rew{column}"), |&name| name.into());
                self.model.rewards.push(Reward { name, ..Reward::default() });
            }
            if is_infinite(self.written(value)?) {
                self.mark_dead_end(line, "an infinite reward");
                continue;
            }
            let value = self.value(value)?;
            if !value.is_zero() {
                pays(&mut self.model.rewards[column]).push((number, value));
            }
        }
        Ok(rest.trim_start())
    }

    fn value(&mut self, word: &str) -> Result<Arc<Fraction>, String> {
        let written = self.written(word)?;
        self.numbers.read(written)
    }

    /// A value's text, or its placeholder's.
    fn written<'w>(&mut self, word: &'w str) -> Result<&'w str, String>
    where
        't: 'w,
    {
        let word = word.trim();
        match word.bytes().next() {
            Some(b'[') => Err("a value is an interval; only plain numbers can be read".into()),
            Some(b'$') => {
                let unknown = || format!("{} is not among the @placeholders", text::quoted(word));
                let value = self.header.placeholders.get(word).ok_or_else(unknown)?;
                self.numbers.spend(value.len() as u64)?;
                Ok(value)
            }
            _ => Ok(word),
        }
    }

    fn state_number(&self, word: &str) -> Result<usize, String> {
        match (whole_number(word, "a state's number")?, self.header.states.count) {
            (state, states) if state < states => Ok(state),
            (state, states) => {
                Err(format!("there is no state {state}; the header says {states} states"))
            }
        }
    }

    fn mark_dead_end(&mut self, line: usize, what: &'static str) {
        let (state, marked) = (self.model.states() - 1, &mut self.model.dead_ends);
        if marked.last().is_none_or(|last| last.0 != state) {
            marked.push((state, line, what));
        }
    }

    fn close_action(&mut self) -> Result<(), Error> {
        let Some((line, name)) = self.action.take() else { return Ok(()) };
        if self.chances.is_empty() {
            self.empty_action.get_or_insert(line);
            self.model.push_choice(line, name, Weights::default(), &[]);
            return Ok(());
        }
        self.has_transitions = true;
        let row = rounding::weigh(&self.chances, self.far_off, &mut self.numbers)
            .map_err(|reason| on_line(line, reason))?;
        self.chances.clear();
        self.model.push_choice(line, name, row, &self.targets);
        self.targets.clear();
        Ok(())
    }

    fn close_state(&mut self) -> Result<(), Error> {
        self.close_action()?;
        let Some(state) = self.model.states().checked_sub(1) else { return Ok(()) };
        match (self.empty_action.take(), mem::take(&mut self.has_transitions)) {
            (Some(line), true) => return Err(on_line(line, rounding::NO_CHANCES)),
            (None, true) => {}
            (line, false) => self.mark_dead_end(line.unwrap_or(self.state_line), "no transitions"),
        }
        // Storm counts one choice for a state without any.
        if self.model.options(state).is_empty() {
            self.model.push_choice(self.state_line, None, Weights::default(), &[]);
        }
        Ok(())
    }
}
