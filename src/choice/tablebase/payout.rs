//! The chance of each total of the pays: one pass forward, with a spread for each open position.

use foldhash::HashMap;
use num_traits::FromPrimitive;

use super::Tablebase;
use super::builder::width;
use super::picks::{Picker, result_at};
use super::positions::{Link, Span};
use super::program::LANES;
use super::reader::Reader;
use super::route::{Branch, Fault, Route};
use super::spread::{LEAST_CHANCE, Spread};
use crate::answer::{Bounds, Interval, Shares};
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Meter, Stage, bytes_of};
use crate::choice::menu::{Menu, changed_rules};
use crate::engine::graph::{StateId, components};
use crate::game::{Game, in_message, paying_loop, refusal};
use crate::math::number::Fraction;

/// A loop is left once it holds no more of what came in than this share of the width of the digits.
const SHARE_LEFT_IN_A_LOOP: f64 = 1e-4;
const MOST_ROUNDS: usize = 1 << 20;

const BY_A_CHAIN: &str = "`Solver::explore` takes a tablebase, and its chain has `payout_odds` too";

impl<G: Game> Tablebase<G> {
    /// The chance of each total of the [pays](crate::Step::paying), when all follow
    /// [`choice`](Self::choice). A draw and endless play count with what they have paid. The chances have
    /// the tablebase's digits, or as many as can be proved.
    ///
    /// ```
    /// use whowins::{Solver, Step, dice, from_turns};
    ///
    /// // Three times, take a die's roll or a sure 3.
    /// let game = from_turns(3, dice::total("d6")?, |&left, &face| {
    ///     let next = || if left == 1 { Step::end(()) } else { Step::to(left - 1) };
    ///     Step::choose(0, [next().paying(face), next().paying(3)])
    /// });
    /// let totals = Solver::new().tablebase(&game).highest_payout()?.payout_odds()?;
    /// assert_eq!(totals[9].to_string(), "0.125000");
    /// # Ok::<(), whowins::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If no step is `paying`; if best play meets a pay that is not whole, a loop that pays, or one that is
    /// too slow for floats; if a limit is passed, or the progress callback cancels.
    pub fn payout_odds(&self) -> Result<Bounds<i64>, Error> {
        let (shape, meter) = (&self.positions.shape, &self.meter());
        if !shape.survey.pays {
            return Err(Error::question(refusal::NO_PAYS));
        }
        let (stage, mut memory) =
            (meter.enter_alone(Stage::Solving, Some(shape.count() as u64))?, meter.memory());
        let seats = 1 + usize::from(shape.is_folded);
        let mut pass = Pass {
            base: self,
            picker: Picker::new(
                Reader::new(&self.game, &self.positions, meter),
                &self.values,
                meter,
            )?,
            route: Route::new(self.positions.turn.as_ref(), &mut memory, meter)?,
            open: memory.collect((0..seats * shape.count()).map(|_| Spread::default()))?,
            seats,
            ended: Spread::default(),
            left_out: 0.0,
            memory,
            meter,
        };
        pass.open[0] = Spread::surely_nothing();
        for span in &shape.spans {
            pass.pass_span(span)?;
            stage.advance(span.numbers.len());
        }
        let (totals, mut ends): (Vec<_>, Vec<_>) = pass.ended.bounds(pass.left_out).unzip();
        pass.memory.add(bytes_of::<Interval>(3 * totals.len()))?;
        meter.spend(1000 * totals.len() as u64)?;
        if let [only] = &mut ends[..] {
            *only = [1.0; 2];
        }
        let widest = ends.iter().map(|[low, high]| high - low).fold(0.0, f64::max);
        let digits =
            (1..=self.digits).rev().find(|&digits| 2.0 * widest <= width(digits)).unwrap_or(0);
        let interval = |ends: [f64; 2]| {
            let [low, high] = ends.map(|end| Fraction::from_f64(end).unwrap_or_default());
            Interval::new(low, high, digits)
        };
        let (outcomes, labels) =
            (ends.into_iter().map(interval).collect(), totals.iter().map(i64::to_string).collect());
        let shares = Shares { outcomes, draw: interval([0.0; 2]), unfinished: interval([0.0; 2]) };
        Ok(Bounds::new(totals, labels, shares))
    }

    /// As [`Picker::pick`], at an exact position.
    fn exact_pick(&self, position: &G::State, link: Link, inner: StateId) -> Result<usize, Error> {
        let turn = self.positions.turn.as_ref().zip(self.game.whowins_turn());
        let state = turn.as_ref().map_or_else(
            || position.clone(),
            |(graph, turn)| turn.join(position, &graph.states.list()[inner]),
        );
        let Some(number) = self.exact_choice(&state, link.position())? else { return Ok(0) };
        let place = match turn
            .map(|(graph, _)| &graph.options)
            .filter(|options| result_at(options, inner).is_none())
        {
            Some(options) => {
                options.of(inner).position(|option| options.number(inner, option) == number)
            }
            None => Menu::at(&self.game, &state).options.iter().position(|&(own, _)| own == number),
        };
        place.ok_or_else(|| changed_rules(in_message(&self.game, &state)))
    }
}

/// Where a position leads.
struct Turn {
    link: Link,
    branches: Vec<Branch>,
    /// Those of each branch's chance.
    roundings: f64,
}

struct Pass<'a, G: Game> {
    base: &'a Tablebase<G>,
    picker: Picker<'a, G::State, G::Outcome>,
    route: Route,
    /// The plays that have come to each position, with so many in a row for one and its mirror image.
    open: Vec<Spread>,
    seats: usize,
    ended: Spread,
    /// A bound on the chance of the plays that were left in loops.
    left_out: f64,
    memory: Held,
    meter: &'a Meter,
}

impl<G: Game> Pass<'_, G> {
    fn place(&self, link: Link) -> usize {
        link.position() * self.seats + usize::from(link.is_mirrored())
    }

    fn words(&self, link: Link) -> String {
        in_message(&self.base.game, &self.base.positions.linked(&self.base.game, link))
    }

    fn pass_span(&mut self, span: &Span) -> Result<(), Error> {
        let (seats, mut memory) = (self.seats, self.meter.memory());
        let all = span
            .numbers
            .clone()
            .flat_map(|own| (0..seats).map(move |seat| Link::new(own, seat == 1)));
        let links = memory.collect(all.filter(|&link| !self.open[self.place(link)].is_empty()))?;
        if span.has_inner_moves() {
            return self.pass_with_inner_moves(span, links, &mut memory);
        }
        for group in links.chunks(LANES) {
            self.turns(group)?.iter().try_for_each(|turn| self.pass_on(turn))?;
        }
        Ok(())
    }

    /// Finds all of the span that play reaches from these, and goes through it loop by loop.
    fn pass_with_inner_moves(
        &mut self,
        span: &Span,
        mut links: Vec<Link>,
        memory: &mut Held,
    ) -> Result<(), Error> {
        let mut ids: HashMap<_, _> =
            links.iter().copied().zip(StateId::first(links.len())).collect();
        let mut turns = Vec::new();
        while turns.len() < links.len() {
            for turn in self.turns(&links[turns.len()..links.len().min(turns.len() + LANES)])? {
                for next in turn.branches.iter().filter_map(|&((next, _), _)| next) {
                    if span.numbers.contains(&next.position()) && !ids.contains_key(&next) {
                        ids.insert(next, StateId::new(links.len()));
                        memory.push(&mut links, next)?;
                    }
                }
                memory.add(
                    bytes_of::<Branch>(turn.branches.capacity()) + bytes_of::<(Link, StateId)>(3),
                )?;
                memory.push(&mut turns, turn)?;
            }
        }
        let id = |&((next, _), _): &Branch| ids.get(&next?).copied();
        let targets = |own: StateId| turns[own].branches.iter().filter_map(id);
        for members in components(turns.len(), targets, memory, self.meter)?.iter().rev() {
            let stays = |branch: &Branch| {
                id(branch).is_some_and(|next| members.binary_search(&next).is_ok())
            };
            let own: Vec<_> = members.iter().map(|&member| &turns[member]).collect();
            if own[0].branches.iter().any(stays) {
                self.pass_loop(&own, &stays)?;
            } else {
                self.pass_on(own[0])?;
            }
        }
        Ok(())
    }

    fn turns(&mut self, links: &[Link]) -> Result<Vec<Turn>, Error> {
        let base = self.base;
        self.picker.run(links, self.meter)?;
        self.meter.spend((2 * self.route.size() * links.len()) as u64)?;
        let mut turns = Vec::new();
        for (lane, &link) in links.iter().enumerate() {
            let (picker, is_exact, mut branches) =
                (&self.picker, base.values.is_exact(link.position()), Vec::new());
            let pick = |inner| {
                if is_exact {
                    base.exact_pick(&picker.states[lane], link, inner)
                } else {
                    Ok(picker.pick(lane, inner))
                }
            };
            let sign =
                base.positions.shape.program.seats.sign_of_pays(picker.batch.signs[lane]) as i64;
            match self.route.follow((&picker.batch, lane, sign), pick, &mut branches) {
                Ok(roundings) => turns.push(Turn { link, branches, roundings }),
                Err(Fault::NotWhole) => {
                    return Err(Error::question(format!(
                        "a pay at state {}, or in its turn, is not a whole number below 2^53, so scale the pays; \
                         if they differ by a mix's lot, {BY_A_CHAIN}",
                        self.words(link)
                    )));
                }
                Err(Fault::NoMove) => return Err(picker.reader.fault(&picker.states, self.meter)),
                Err(Fault::Other(error)) => return Err(error),
            }
        }
        Ok(turns)
    }

    fn take(&mut self, turn: &Turn) -> Result<Spread, Error> {
        let place = self.place(turn.link);
        self.open[place].take(turn.roundings, &mut self.memory)
    }

    fn send(&mut self, plays: &Spread, ((next, pay), chance): Branch) -> Result<(), Error> {
        let target = match next.map(|next| self.place(next)) {
            Some(place) => &mut self.open[place],
            None => &mut self.ended,
        };
        target.add(plays, (chance, pay), &mut self.memory, self.meter)
    }

    fn pass_on(&mut self, turn: &Turn) -> Result<(), Error> {
        let plays = self.take(turn)?;
        turn.branches.iter().try_for_each(|&branch| self.send(&plays, branch))
    }

    /// The plays that are at these positions, wherever they are.
    fn gather(&mut self, turns: &[&Turn], takes: bool) -> Result<Spread, Error> {
        let mut all = Spread::default();
        for turn in turns {
            let plays = self.take(turn)?;
            all.add(&plays, (1.0, 0), &mut self.memory, self.meter)?;
            if !takes {
                self.send(&plays, ((Some(turn.link), 0), 1.0))?;
            }
        }
        all.take(0.0, &mut self.memory)
    }

    /// Plays go round until next to none is left.
    fn pass_loop(&mut self, turns: &[&Turn], stays: &dyn Fn(&Branch) -> bool) -> Result<(), Error> {
        let pays =
            |turn: &&&Turn| turn.branches.iter().any(|own @ &((_, pay), _)| pay != 0 && stays(own));
        if let Some(turn) = turns.iter().find(pays) {
            return Err(paying_loop(&self.words(turn.link)));
        }
        let exits = || turns.iter().flat_map(|turn| &turn.branches).filter(|branch| !stays(branch));
        let is_trap = exits().next().is_none();
        let entering = self.gather(turns, is_trap)?;
        if is_trap {
            return self.send(&entering, ((None, 0), 1.0));
        }
        // Each total that comes in can leave by each exit, so it must be listed however rare that is.
        exits().try_for_each(|&(way, _)| self.send(&entering, (way, LEAST_CHANCE)))?;
        let enough = (entering.sum() * SHARE_LEFT_IN_A_LOOP * width(self.base.digits))
            .max(LEAST_CHANCE.sqrt());
        for _ in 0..MOST_ROUNDS {
            if turns.iter().map(|turn| self.open[self.place(turn.link)].sum()).sum::<f64>()
                <= enough
            {
                // Doubled, for all the roundings behind it.
                self.left_out += 2.0 * self.gather(turns, true)?.sum();
                return Ok(());
            }
            turns.iter().try_for_each(|turn| self.pass_on(turn))?;
        }
        Err(Error::question(format!(
            "play leaves the loop through state {} too slowly for floats; {BY_A_CHAIN}",
            self.words(turns[0].link)
        )))
    }
}
