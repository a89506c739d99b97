//! Proved best play in games too large for an arena: a bound on the value of each position, in floats.

mod batch;
mod builder;
mod exact;
mod explore;
mod fields;
mod jobs;
mod loops;
mod payout;
mod picks;
mod positions;
mod program;
mod query;
mod reader;
mod rounding;
mod route;
mod rules;
mod solve;
mod spans;
mod spread;
#[cfg(test)]
mod tests;
mod values;
mod verify;

use std::collections::BTreeMap;
use std::fmt::{self, Debug};
use std::sync::Mutex;

use num_traits::FromPrimitive;

pub use builder::TablebaseBuilder;
use exact::Subarena;
use picks::{Picker, own_end, result_at};
use positions::{Link, Positions, Shape};
use query::{Worth, assess, locate};
use reader::Reader;
use rules::Numbered;
use values::Point;
pub use values::TablebaseValues;

use super::menu::{Menu, changed_rules};
use crate::answer::{Advice, Interval, Verdict};
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Limits, Meter, bytes_of, lock};
use crate::engine::graph::StateId;
use crate::game::{Game, Pick, Step, in_message, same_game};
use crate::math::number::Fraction;

/// Those of a level's exact positions, by its first position and the end that they are solved for.
type Subarenas<S> = BTreeMap<(usize, Point), Subarena<S>>;

/// The picks of the latest positions are kept, up to this much memory.
const BYTES_OF_PICKS: u64 = 1 << 26;

/// The value of every position of a game under best play, in proved decimals, and what to do there.
///
/// Made by [`Solver::tablebase`](crate::Solver::tablebase); [the guide](crate::guide::tablebases)
/// has more. A side that follows [`choice`](Self::choice) is sure of its end of each interval, whatever
/// the other does. It is itself a [`Game`], in which both sides do.
///
/// ```
/// use whowins::{Solver, Step, dice, from_turns};
///
/// // Be the first to count to exactly 20. You may add your roll, or pass.
/// let game = from_turns((0, [0, 0]), dice::total("d6")?, |&(player, counts): &(usize, [i64; 2]), &face| {
///     let mut added = counts;
///     added[player] += face;
///     let add = match added[player] {
///         20 => Step::end(player),
///         21.. => Step::illegal(),
///         _ => Step::to((1 - player, added)),
///     };
///     Step::choose(player, [add, Step::to((1 - player, counts))])
/// });
/// let base = Solver::new().tablebase(&game).highest_chance(|&winner| winner == 0)?;
/// let exact = Solver::new().arena(&game)?.highest_chance(|&winner| winner == 0)?.value()?;
/// assert!(base.value().contains(&exact));
/// assert_eq!(base.choice(&((0, [0, 0]), Some(6)))?, Some(0));
/// # Ok::<(), whowins::Error>(())
/// ```
#[must_use]
pub struct Tablebase<G: Game> {
    game: G,
    positions: Positions<G::State>,
    values: TablebaseValues,
    digits: u32,
    limits: Limits,
    bytes: u64,
    subarenas: Mutex<Subarenas<G::State>>,
    /// For each state of a position's turn.
    picks: Mutex<BTreeMap<Link, Vec<u32>>>,
}

impl<G: Game> Tablebase<G> {
    /// What best play is worth from the start: the goal's chance, mean score or mean payout.
    pub fn value(&self) -> Interval {
        self.stored(Link::new(0, false))
    }

    /// What best play is worth from this state on, be it a position or a state within a turn.
    ///
    /// # Errors
    ///
    /// If no way of playing reaches the state, a limit is passed, or the progress callback cancels.
    pub fn value_at(&self, state: &G::State) -> Result<Interval, Error> {
        if let Some(link) = self.positions.find(&self.game, state) {
            return Ok(self.stored(link));
        }
        let [low, high] = self.assess(state)?;
        Ok(self.interval(low.state - low.error, high.state + high.error))
    }

    /// The number of the option to take, or `None` if nobody chooses at this state.
    ///
    /// # Errors
    ///
    /// As for [`value_at`](Self::value_at).
    pub fn choice(&self, state: &G::State) -> Result<Option<usize>, Error> {
        let (link, inner) = locate(&self.game, &self.positions, state)?;
        let turn = self.positions.turn.as_ref().map(|graph| &graph.options);
        if self.values.is_exact(link.position()) {
            return self.exact_choice(state, link.position());
        } else if let Some(options) = turn.filter(|options| result_at(options, inner).is_none()) {
            let Some(_) = options.player(inner) else { return Ok(None) };
            let option = options.of(inner).nth(self.pick(link, inner)?);
            return Ok(option.map(|option| options.number(inner, option)));
        }
        let menu @ Menu { player: Some(_), .. } = Menu::at(&self.game, state) else {
            return Ok(None);
        };
        let number = menu.options.get(self.pick(link, inner)?).map(|&(number, _)| Some(number));
        number.ok_or_else(|| changed_rules(in_message(&self.game, state)))
    }

    /// A table of the options at this state: the name of each, its value, and what it loses against
    /// the best. Options that are closer than the digits cannot be told apart.
    ///
    /// # Errors
    ///
    /// As for [`value_at`](Self::value_at).
    pub fn advice(&self, state: &G::State) -> Result<Advice, Error> {
        let ([low, high], best) = (self.assess(state)?, self.choice(state)?);
        let menu = Menu::at(&self.game, state);
        if low.options.len() != menu.options.len() {
            return Err(changed_rules(in_message(&self.game, state)));
        }
        let seeks_most =
            menu.player.is_some_and(|player| self.positions.shape.aim.seeks_most(player));
        let own = self.interval(low.state - low.error, high.state + high.error);
        let verdict = |place: usize| {
            let value =
                self.interval(low.options[place] - low.error, high.options[place] + high.error);
            let (more, less) = if seeks_most { (&own, &value) } else { (&value, &own) };
            let [least, most] = [more.low() - less.high(), more.high() - less.low()]
                .map(|end| end.max(Fraction::zero()));
            let loss = Interval::new(least, most, self.digits);
            let is_best = best.is_none_or(|best| menu.options[place].0 == best);
            Verdict { is_best, share: None, value_and_loss: Some([value, loss]) }
        };
        let verdicts = (0..menu.options.len()).map(verdict).collect();
        let Shape { aim, survey, .. } = &self.positions.shape;
        let against = menu.player.and_then(|player| aim.sides.united_against(player, survey));
        menu.advice(in_message(&self.game, state), against, verdicts)
    }

    /// All that was worked out. With the `serde` feature it can be stored without being copied, and
    /// given to [`reusing`](TablebaseBuilder::reusing) later.
    pub fn values(&self) -> &TablebaseValues {
        &self.values
    }

    /// Proves every value again from the rules, in one pass but for loops that were solved exactly.
    /// [`reusing`](TablebaseBuilder::reusing) has done so already; [`trusting`](TablebaseBuilder::trusting) has not.
    ///
    /// # Errors
    ///
    /// If some value does not follow from the rules, a limit is passed, or the progress callback cancels.
    pub fn verify(&self) -> Result<(), Error>
    where
        G: Sync,
        G::State: Sync,
    {
        let rules = Numbered { game: &self.game, positions: &self.positions };
        verify::verify(&rules, &self.values, &self.meter())
    }

    fn meter(&self) -> Meter {
        Meter::beside(self.bytes, &self.limits)
    }

    fn assess(&self, state: &G::State) -> Result<[Worth; 2], Error> {
        let (place, meter) = (locate(&self.game, &self.positions, state)?, &self.meter());
        assess(&mut Reader::new(&self.game, &self.positions, meter), &self.values, place, meter)
    }

    fn stored(&self, link: Link) -> Interval {
        let [low, high] = self.values.ends(link);
        self.interval(low, high)
    }

    fn interval(&self, low: f64, high: f64) -> Interval {
        let Shape { aim, scores, .. } = &self.positions.shape;
        let [low, high] = [low, high].map(|end| Fraction::from_f64(end).unwrap_or_default());
        let (low, high) = match scores {
            Some([least, most]) => (low.max(least.clone()), high.min(most.clone())),
            None => (low, high),
        };
        let of_a_draw = Fraction::new(i64::from(aim.is_equilibrium), 2);
        Interval::new(low + &of_a_draw, high + of_a_draw, self.digits)
    }

    /// As [`Picker::pick`]. One run gives all of a position's, which are kept.
    fn pick(&self, link: Link, inner: StateId) -> Result<usize, Error> {
        if let Some(picks) = lock(&self.picks).get(&link) {
            return Ok(picks[inner] as usize);
        }
        let meter = &self.meter();
        let mut picker =
            Picker::new(Reader::new(&self.game, &self.positions, meter), &self.values, meter)?;
        picker.run(&[link], meter)?;
        let states = self.positions.states_per_turn();
        let each = bytes_of::<u32>(states) + bytes_of::<(Link, Vec<u32>)>(3);
        let mut known = lock(&self.picks);
        if known.len() as u64 * each > BYTES_OF_PICKS.min(meter.memory_left() / 4) {
            known.clear();
        }
        known.insert(
            link,
            StateId::first(states).map(|state| picker.pick(0, state) as u32).collect(),
        );
        Ok(picker.pick(0, inner))
    }

    /// Where a side can stall, values alone do not say what to do. So that part is solved again.
    fn exact_choice(&self, state: &G::State, position: usize) -> Result<Option<usize>, Error> {
        let menu = Menu::at(&self.game, state);
        let Some(player) = menu.player else { return Ok(None) };
        let end = own_end(self.positions.shape.aim.seeks_most(player));
        let level = &self.positions.shape.span_of(position).numbers;
        let mut known = lock(&self.subarenas);
        if !known.contains_key(&(level.start, end)) {
            let bytes = |known: &Subarenas<_>| known.values().map(|own| own.bytes).sum::<u64>();
            if bytes(&known) > self.meter().memory_left() / 4 {
                known.clear();
            }
            let meter = &Meter::beside(self.bytes + bytes(&known), &self.limits);
            let reader = &mut Reader::new(&self.game, &self.positions, meter);
            let (members, value) = (self.values.exact_in(level), |next| self.values.at(end, next));
            let subarena = Subarena::new(reader, level.start, &members, &value, meter)?;
            known.insert((level.start, end), subarena);
        }
        let number = known[&(level.start, end)].choice(state);
        let is_legal = menu.options.iter().any(|&(own, _)| Some(own) == number);
        if is_legal { Ok(number) } else { Err(changed_rules(in_message(&self.game, state))) }
    }
}

impl<G: Game> Game for Tablebase<G> {
    same_game!(G, |this| this.game);

    fn step(&self, state: &G::State) -> Step<G::State, G::Outcome> {
        let changed = || changed_rules(in_message(&self.game, state));
        self.game.step(state).still_paying(&self.positions.shape.survey).deciding(&|_| {
            Some(self.choice(state).and_then(|choice| choice.map(Pick::Option).ok_or_else(changed)))
        })
    }
}

impl<G: Game> Debug for Tablebase<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tablebase")
            .field("positions", &self.values.len())
            .field("digits", &self.digits)
            .finish_non_exhaustive()
    }
}
