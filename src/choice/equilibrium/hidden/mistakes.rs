//! Views that do not fit together, told in the game's words.

use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::Meter;
use crate::base::text;
use crate::choice::equilibrium::words::Words;
use crate::engine::graph::{Groups, OptionId, Options, START, Sight, StateId};

/// Of a longer play, only the last choices are told.
const MOST_CHOICES: usize = 6;

/// A state, and the steps that lead to it, the last one first.
pub(super) struct Way {
    pub(super) state: StateId,
    pub(super) steps: Vec<(StateId, OptionId)>,
}

impl Way {
    /// One of the shortest from the start. States are numbered as a breadth-first search finds them.
    pub(super) fn to(options: &Options, state: StateId) -> Self {
        let mut steps = vec![None; state.index() + 1];
        for from in StateId::first(state.index()).rev() {
            for option in options.of(from).rev() {
                options
                    .rows
                    .targets(option)
                    .filter(|&to| to > from && to <= state)
                    .for_each(|to| steps[to] = Some((from, option)));
            }
        }
        let steps =
            std::iter::successors(steps[state], |&(from, _)| steps[from].filter(|_| from != START));
        Self { state, steps: steps.collect() }
    }

    fn tell(&self, options: &Options, words: &dyn Words) -> String {
        let choices = self
            .steps
            .iter()
            .filter_map(|&(state, option)| Some((options.player(state)?, state, option)));
        let tell = |(player, state, option)| match options.shape(state) {
            Some(_) => "a simultaneous move".into(),
            None => format!("player {player}'s {}", words.option(state, option)),
        };
        let mut told: Vec<String> = choices.clone().take(MOST_CHOICES).map(tell).collect();
        told.extend(choices.clone().nth(MOST_CHOICES).map(|_| "…".into()));
        told.reverse();
        let after = if told.is_empty() {
            "before any choice".into()
        } else {
            format!("after {}", told.join(", "))
        };
        format!("state {} ({})", words.state(self.state), text::excerpt_of(&after, 150))
    }
}

/// Takes the message for the view of the first way's state and for the two plays.
#[cold]
pub(super) fn mistake(
    options: &Options,
    ways: [Way; 2],
    words: &dyn Words,
    message: impl FnOnce(String, [String; 2]) -> String,
) -> Error {
    let (state, player) = (ways[0].state, options.player(ways[0].state).unwrap_or(0));
    let view = format!("player {player}'s view {}", words.view(state));
    Error::question(text::one_line(&message(view, ways.map(|way| way.tell(options, words)))))
}

/// Refuses what can be seen without knowing the rounds.
pub(super) fn check_views(
    options: &Options,
    order: &Groups,
    words: &dyn Words,
    meter: &Meter,
) -> Result<(), Error> {
    meter.spend(4 * options.rows.words())?;
    let has_view = |state: &StateId| matches!(options.sight(*state), Sight::View(_));
    let Some(first) = options.state_ids().find(has_view) else { return Ok(()) };
    let refuse = |states: [StateId; 2], message: fn(String, [String; 2]) -> String| {
        Err(mistake(options, states.map(|state| Way::to(options, state)), words, message))
    };
    let sees_all =
        |&state: &StateId| options.player(state).is_some() && options.sight(state) == Sight::State;
    if let Some(other) = options.state_ids().find(sees_all) {
        return refuse([first, other], |view, [with, without]| {
            format!(
                "the choice at {with} has {view}, but that at {without} has none, and so would see the whole \
                 state; give every choice a view with `seeing`"
            )
        });
    } else if let Some(misfit) = words.misfit() {
        let first =
            options.state_ids().find(|&state| options.sight(state) == options.sight(misfit));
        return Err(other_options(
            options,
            [first.unwrap_or(misfit), misfit].map(|state| Way::to(options, state)),
            words,
        ));
    }
    for members in order.iter().filter(|members| options.is_loop(members)) {
        if let Some(&state) = members.iter().find(|state| has_view(state)) {
            let before =
                members.iter().copied().find(|&other| options.targets(other).any(|to| to == state));
            return refuse([state, before.unwrap_or(state)], |view, [state, before]| {
                format!(
                    "a loop passes through {view}: play comes back to {state} from {before}; count the rounds \
                     in the state, and end the game after so many"
                )
            });
        }
    }
    Ok(())
}

fn other_options(options: &Options, ways: [Way; 2], words: &dyn Words) -> Error {
    mistake(options, ways, words, |view, [one, other]| {
        format!(
            "{view} has other options at {one} than at {other}, by which the player could tell them apart; \
             give both the same legal options and names, or put the difference in the view"
        )
    })
}

pub(super) fn forgetting(options: &Options, ways: [Way; 2], words: &dyn Words) -> Error {
    mistake(options, ways, words, |view, [one, other]| {
        format!(
            "{view} forgets an earlier view or option of that player's: it is the same at {one} and at {other}; \
             a view must hold all that its player has seen and done in the round, and what sets the round \
             apart, such as the score"
        )
    })
}

/// A simultaneous move comes before a state whose view hides something that happened before it.
pub(super) fn simultaneous_while_hidden(
    options: &Options,
    states: [StateId; 2],
    words: &dyn Words,
) -> Error {
    mistake(options, states.map(|state| Way::to(options, state)), words, |view, [seeing, both]| {
        format!(
            "the simultaneous move at {both} shows both players the whole state, but {view} at {seeing} still \
             hides a part of it; write the move as two choices, the second of which does not see the first"
        )
    })
}
