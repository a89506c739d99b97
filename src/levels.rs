//! Solves a game that has levels, keeping only those that are still open.
//!
//! The lowest open level can gain no more chance from outside. Most of its states lead only higher,
//! and their chance is poured on as soon as they are played, with no graph at all. The rest are
//! explored as a small game of their own, which stops at the edge of the level.

use std::collections::BTreeMap;

use dashu_int::IBig;

use crate::answer::{self, Odds, Shares};
use crate::error::Error;
use crate::explore::{Explored, Key, Outcomes, States, WORK_PER_STATE, endless, explore};
use crate::flow::{self, Network, Problem, Tally};
use crate::game::{Game, Kind, Step, in_message, invalid_step};
use crate::graph::{Layout, OutcomeId, StateId};
use crate::index::{Id, numbered};
use crate::limits::{Held, Meter, Stage, bytes_of};
use crate::number::{Account, Ledger, Weight};

pub(crate) fn solve<G: Game>(
    game: &G,
    first: u64,
    meter: &Meter,
) -> Result<Odds<G::Outcome>, Error> {
    let stage = meter.enter(Stage::Exploring, None)?;
    let mut memory = meter.memory();
    let mut sweep = Sweep {
        game,
        meter,
        ledger: Ledger::new(meter),
        open: Open {
            places: BTreeMap::new(),
            levels: Vec::new(),
            spare: Vec::new(),
            latest: None,
            states: 0,
        },
        outcomes: Outcomes::new(&game.outcomes(), &mut memory)?,
        ended: Shares {
            outcomes: Vec::new(),
            draw: Account::default(),
            unfinished: Account::default(),
        },
        memory,
    };
    sweep.ledger.deposit(sweep.open.account(first, game.start(), meter)?, &IBig::ONE)?;
    while let Some((number, place)) = sweep.open.places.pop_first() {
        let mut level = std::mem::replace(&mut sweep.open.levels[place], Level::new(meter));
        sweep.open.latest = None;
        if let Err(error) = sweep.pass_level(number, &mut level, |states| stage.advance(states)) {
            return Err(
                error.advising(|| endless(game, sweep.open.states, level.states.list().last()))
            );
        }
        sweep.open.recycle(level, place)?;
    }
    let (Sweep { ledger, outcomes, ended, .. }, mut accounts) = (sweep, Vec::new());
    let (outcomes, places) = outcomes.sorted();
    accounts.resize(outcomes.len(), Account::default());
    places.into_iter().zip(ended.outcomes).for_each(|(place, account)| accounts[place] = account);
    accounts.extend([ended.draw, ended.unfinished]);
    let mut chances = ledger.into_fractions(&accounts)?;
    let [draw, unfinished] =
        [0, 1].map(|other| std::mem::take(&mut chances[outcomes.len() + other]));
    chances.truncate(outcomes.len());
    let labels = answer::labels(game, &outcomes);
    Ok(Odds::new(outcomes, labels, Shares { outcomes: chances, draw, unfinished }))
}

struct Level<S> {
    states: States<S>,
    /// One for each state.
    accounts: Vec<Account>,
    memory: Held,
}

/// The levels that hold chance.
struct Open<S> {
    places: BTreeMap<u64, usize>,
    levels: Vec<Level<S>>,
    /// Places whose level is empty, and whose memory serves again.
    spare: Vec<usize>,
    /// The level that was asked for last, and its place.
    latest: Option<(u64, usize)>,
    /// All the states so far, those of closed levels included.
    states: usize,
}

impl<S: Clone + Eq + std::hash::Hash> Level<S> {
    fn new(meter: &Meter) -> Self {
        Self { states: States::new(), accounts: Vec::new(), memory: meter.memory() }
    }

    /// `count` has all the states so far.
    #[inline]
    fn account(
        &mut self,
        state: S,
        count: &mut usize,
        meter: &Meter,
    ) -> Result<&mut Account, Error> {
        let key = Key::of(&state);
        meter.spend(key.work())?;
        let id = self.states.intern(key, state, &mut self.memory, meter)?;
        if id.index() == self.accounts.len() {
            *count += 1;
            if *count > meter.limits().states || id.index() >= crate::index::MAX_IDS {
                return Err(Error::too_many_states(*count - 1));
            }
            self.memory.push(&mut self.accounts, Account::default())?;
        }
        Ok(&mut self.accounts[id])
    }
}

impl<S: Clone + Eq + std::hash::Hash> Open<S> {
    #[inline]
    fn account(&mut self, number: u64, state: S, meter: &Meter) -> Result<&mut Account, Error> {
        let place = match self.latest {
            Some((latest, place)) if latest == number => place,
            _ => self.find(number, meter)?,
        };
        self.levels[place].account(state, &mut self.states, meter)
    }

    fn find(&mut self, number: u64, meter: &Meter) -> Result<usize, Error> {
        let Self { places, levels, spare, .. } = self;
        let place = *places.entry(number).or_insert_with(|| {
            spare.pop().unwrap_or_else(|| {
                levels.push(Level::new(meter));
                levels.len() - 1
            })
        });
        let level = &mut levels[place];
        if level.accounts.is_empty() {
            level.memory.add(bytes_of::<Level<S>>(3) + States::<S>::EMPTY_BYTES)?;
        }
        self.latest = Some((number, place));
        Ok(place)
    }

    fn recycle(&mut self, mut level: Level<S>, place: usize) -> Result<(), Error> {
        level.accounts.clear();
        level.states.clear(&mut level.memory)?;
        level.memory.add(bytes_of::<Account>(level.accounts.capacity()))?;
        self.levels[place] = level;
        self.spare.push(place);
        Ok(())
    }
}

struct Sweep<'a, G: Game> {
    game: &'a G,
    meter: &'a Meter,
    ledger: Ledger<'a>,
    open: Open<G::State>,
    outcomes: Outcomes<G::Outcome>,
    /// The outcomes go by their order of discovery.
    ended: Shares<Account>,
    memory: Held,
}

impl<G: Game> Sweep<'_, G> {
    fn pass_level(
        &mut self,
        number: u64,
        level: &mut Level<G::State>,
        advance: impl Fn(usize),
    ) -> Result<(), Error> {
        let mut staying = Vec::new();
        for (id, state) in numbered::<StateId, _>(level.states.list()) {
            self.meter.spend_on_rules(id.index(), WORK_PER_STATE)?;
            if !self.pass_state(number, state, &mut level.accounts[id])? {
                level.memory.push(&mut staying, id)?;
            }
            advance(1);
        }
        if staying.is_empty() { Ok(()) } else { self.pass_within(number, level, &staying) }
    }

    /// Pours a state's chance on, unless some branch does not go to a higher level.
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "a call would force the step into memory")]
    fn pass_state(
        &mut self,
        number: u64,
        state: &G::State,
        account: &mut Account,
    ) -> Result<bool, Error> {
        let Self { game, meter, ledger, open, .. } = self;
        let mut step = game.step(state);
        let Kind::Chance(branches) = &mut step.kind else {
            return self.pass_rare(number, state, step, account);
        };
        let mut leaving = 0;
        for (weight, next) in branches.iter() {
            if game.level(next) > Some(number) && weight >> 40 == 0 {
                leaving += weight;
            } else if next != state {
                return self.pass_rare(number, state, step, account);
            }
        }
        if leaving == 0 {
            return Ok(false);
        }
        ledger.withdraw(account)?;
        ledger.divide(Weight::Short(leaving as i64))?;
        for (weight, next) in branches.drain(..) {
            if let Some(higher) = game.level(&next).filter(|&level| level > number) {
                ledger.give(open.account(higher, next, meter)?, Weight::Short(weight as i64))?;
            }
        }
        Ok(true)
    }

    /// [`pass_state`](Self::pass_state), for an ending or for long weights.
    #[inline(never)]
    fn pass_rare(
        &mut self,
        number: u64,
        state: &G::State,
        step: Step<G::State, G::Outcome>,
        account: &mut Account,
    ) -> Result<bool, Error> {
        let Self { game, meter, ledger, open, ended, .. } = self;
        let mut branches: Vec<(IBig, _)> = match step.kind {
            Kind::End(outcome) => {
                let outcome: OutcomeId = self.outcomes.number(&outcome, &mut self.memory)?;
                ended
                    .outcomes
                    .resize(ended.outcomes.len().max(outcome.index() + 1), Account::default());
                return ledger.transfer(account, &mut ended.outcomes[outcome]).map(|()| true);
            }
            Kind::Draw => return ledger.transfer(account, &mut ended.draw).map(|()| true),
            Kind::Chance(branches) => {
                branches.into_iter().map(|(weight, next)| (weight.into(), next)).collect()
            }
            Kind::LongChance(branches) => {
                branches.into_iter().map(|(weight, next)| (weight.into(), next)).collect()
            }
            Kind::Symbolic(_) | Kind::Choice { .. } | Kind::Fail(_) => {
                return Err(invalid_step(game, state, step.kind.refusal()));
            }
        };
        branches.retain(|(_, next)| next != state);
        if branches.is_empty() || branches.iter().any(|(_, next)| game.level(next) <= Some(number))
        {
            return Ok(false);
        }
        ledger.withdraw(account)?;
        ledger.divide((&branches.iter().map(|(weight, _)| weight).sum::<IBig>()).into())?;
        for (weight, next) in branches {
            ledger.give(
                open.account(game.level(&next).unwrap_or(number), next, meter)?,
                (&weight).into(),
            )?;
        }
        Ok(true)
    }

    #[inline(never)]
    fn pass_within(
        &mut self,
        number: u64,
        level: &mut Level<G::State>,
        staying: &[StateId],
    ) -> Result<(), Error> {
        let (game, meter) = (self.game, self.meter);
        let starts = || staying.iter().map(|&id| level.states.list()[id].clone());
        let within = Within { game, level: number, start: level.states.list()[staying[0]].clone() };
        let Explored { states, rows, mut rows_memory, states_memory: _held, .. } =
            explore(&within, starts(), None, meter)?;
        let layout = &Layout::new(&rows, rows.rows(), &mut rows_memory, meter)?;

        // Each state at which the small game stops has a tally, and then comes endless play.
        let stops = rows.endings();
        let rest = |state| match stops.binary_search_by_key(&state, |&(stop, _)| stop) {
            Ok(place) => Some(Tally::new(place)),
            Err(_) => (!layout.can_end(state)).then(|| Tally::new(stops.len())),
        };
        let network = Network::new(Problem { graph: &rows, layout, meter }, stops.len() + 1, rest)?;
        let accounts = staying.iter().map(|&id| std::mem::take(&mut level.accounts[id]));
        let ids = staying.iter().filter_map(|&id| states.id(&level.states.list()[id]));
        let mut tallies = flow::pour(&network, &mut self.ledger, ids.zip(accounts))?;

        self.ledger.transfer(&mut tallies[stops.len()], &mut self.ended.unfinished)?;
        for (&(stop, _), account) in stops.iter().zip(&mut tallies) {
            let state = &states.list()[stop];
            match game.level(state).filter(|&level| level > number) {
                Some(higher) => self
                    .ledger
                    .transfer(account, self.open.account(higher, state.clone(), meter)?)?,
                None => self.pass_rare(number, state, game.step(state), account).map(drop)?,
            }
        }
        for state in states.list().iter().filter(|state| game.level(state) == Some(number)) {
            level.account(state.clone(), &mut self.open.states, meter)?;
        }
        Ok(())
    }
}

/// One level of a game, as a game that stops when play leaves it.
struct Within<'a, G: Game> {
    game: &'a G,
    level: u64,
    start: G::State,
}

impl<G: Game> Within<'_, G> {
    fn fault(&self, next: &G::State) -> Option<String> {
        let words = || in_message(self.game, next);
        match self.game.level(next) {
            Some(level) if level >= self.level => None,
            Some(lower) => Some(format!(
                "a step lowers the level from {} to {lower}, at state {}",
                self.level,
                words()
            )),
            None => Some(format!("a step leads to state {}, which has no level", words())),
        }
    }
}

impl<G: Game> Game for Within<'_, G> {
    type State = G::State;
    type Outcome = G::Outcome;

    fn start(&self) -> G::State {
        self.start.clone()
    }

    fn step(&self, state: &G::State) -> Step<G::State, G::Outcome> {
        if self.game.level(state) != Some(self.level) {
            return Step::draw();
        }
        let step = self.game.step(state);
        let fault = match &step.kind {
            Kind::Chance(branches) => branches.iter().find_map(|(_, next)| self.fault(next)),
            Kind::LongChance(branches) => branches.iter().find_map(|(_, next)| self.fault(next)),
            Kind::End(_) | Kind::Draw | Kind::Symbolic(_) | Kind::Choice { .. } | Kind::Fail(_) => {
                None
            }
        };
        fault.map_or(step, Step::fail)
    }

    fn describe(&self, state: &G::State) -> String {
        self.game.describe(state)
    }
}
