//! How a game's rules are written.

mod chance;
mod choice;
mod closure;
mod deciding;
mod heap;
pub(crate) mod moves;
mod pay;
mod roll;
mod rules;
mod simultaneous;
mod state_list;
mod step;
mod strategy;
mod survey;
mod taking_turns;
mod translation;
pub(crate) mod turn;
mod turns;
mod view;
mod weights;

pub use closure::{FromFn, Next, from_fn, from_moves};
pub(crate) use deciding::Pick;
pub(crate) use heap::heap_bytes;
pub(crate) use pay::{Pay, paying_loop};
pub use rules::Game;
pub(crate) use rules::{
    check_level, foreign_words, in_message, invalid_step, labels, listed_odds, same_game,
};
pub(crate) use state_list::{AnyList, StateList};
pub use step::Step;
pub(crate) use step::{Kind, refusal};
pub use strategy::{WithMix, WithStrategy, with_mix, with_strategy};
pub(crate) use survey::{MAX_PLAYERS, Player, Role, Survey};
pub use taking_turns::{TakingTurns, taking_turns};
pub use turns::{FromTurns, from_turns};
pub(crate) use view::{Knowledge, View};
pub(crate) use weights::integer_weights;
