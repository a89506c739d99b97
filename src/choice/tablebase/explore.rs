//! Explores the turn once, and then lists the positions through its results alone.
//!
//! Positions are numbered by level, and within one in the order in which a plain breadth-first search
//! would find them. Stored values rely on that order.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::ops::Range;

use super::jobs::{JOBS_PER_ROUND, pieces, run_round};
use super::positions::{Ending, Positions, Shape, Table, TurnGraph};
use super::program::{Aim, LANES, Program, Seats};
use super::reader::{DynGame, Reader, State};
use super::spans::{Played, Spans, TABLE_BYTES};
use super::values::{FIRST_HASH, hash};
use crate::base::error::Error;
use crate::base::index::{Id, MAX_IDS};
use crate::base::limits::{Held, InStage, Meter, Stage, bytes_of};
use crate::choice::goal::{Goal, Side, Sides};
use crate::engine::explore::{Admits, Explored, Key, States, outcome_bytes};
use crate::engine::graph::{self};
use crate::engine::passes::bellman::MOST_RESULTS;
use crate::game::turn::Turn;
use crate::game::{
    AnyList, Game, MAX_PLAYERS, Player, Role, Survey, from_fn, heap_bytes, in_message,
};
use crate::math::number::{Fraction, ZERO};

/// A job stops once it has found so many new positions, most of which may be repeats.
const MOST_FINDS: usize = 1 << 14;

/// A job plays about so many results at a time.
const RESULTS_TOGETHER: usize = 1 << 12;

pub(super) type SyncGame<'a, S, O> = dyn Game<State = S, Outcome = O> + Sync + 'a;

pub(super) type Score<'a, O> = &'a mut dyn FnMut(&O) -> Result<Fraction, Error>;

/// What one job has found.
struct Found<S> {
    /// Positions that were not known when its round began, with their levels. Those of its own level
    /// are apart, so that each list has long runs of one level.
    positions: [Vec<(u64, Key, S)>; 2],
    /// Where it first met each outcome.
    endings: Vec<(S, usize)>,
    played: Played,
    /// Its positions that it has not played.
    left: Range<usize>,
    survey: Box<Survey>,
}

/// Without `by_turns`, every state is a position.
pub(super) fn explore<S: State + Send + Sync, O: Clone + Ord + Debug>(
    game: &SyncGame<'_, S, O>,
    (goal, aim): (Goal, Aim),
    by_turns: bool,
    score: Score<'_, O>,
    memory: &mut Held,
    meter: &Meter,
) -> Result<Positions<S>, Error> {
    let stage = &meter.enter_alone(Stage::Exploring, None)?;
    let turn = if by_turns { explore_turn(game, aim, memory, meter)? } else { None };
    let (turn, program) =
        turn.map_or((None, Program::identity()), |(turn, program)| (Some(turn), program));
    let is_folded = program.seats == Seats::Mirrored
        && (aim.counts_pays
            || game.outcomes().iter().map(&mut *score).sum::<Result<Fraction, _>>()? == ZERO);
    let Sides { player, side } = aim.sides;
    let side = (player as u64).wrapping_mul(2) | u64::from(side == Side::Maximiser);
    let measure = u64::from(aim.counts_pays) + 2 * u64::from(is_folded);
    let question = hash(FIRST_HASH, [side, measure].into_iter());
    let (start, survey) = (game.start(), Survey::default());
    let shape =
        Shape { aim, is_folded, question, program, survey, scores: None, spans: Vec::new() };
    let first = game.level(&start);
    let (tables, has_levels) = (BTreeMap::new(), first.is_some());
    let positions = Positions { tables, has_levels, turn, endings: Vec::new(), shape };
    let folding = is_folded.then(|| game.whowins_turn()).flatten();
    let mut explorer = Explorer {
        game,
        folding,
        positions,
        count: 0,
        endings: BTreeMap::new(),
        stage,
        memory,
        meter,
    };
    explorer.add(&[(first.unwrap_or(0), Key::of(&start), start)])?;
    let (mut spans, mut next) = (Spans::default(), Some(first.unwrap_or(0)));
    while let Some(level) = next {
        let (played, layer_ends) =
            explorer.play_level(level).map_err(|error| explorer.advising(error, level))?;
        let Explorer { positions, memory, .. } = &mut explorer;
        next = positions.tables.range(level..).nth(1).map(|(&level, _)| level);
        spans.add(positions, level, (played, layer_ends), memory, meter)?;
    }
    let Explorer { mut positions, endings, .. } = explorer;
    positions.shape.spans = spans.list;
    let survey = &mut positions.shape.survey;
    if is_folded {
        // Either player may move at any position.
        let role = survey.role(0).max(survey.role(1));
        (0..2).for_each(|player| survey.note_role(player, role));
    }
    if let (true, Some(third @ 2..)) =
        (aim.is_equilibrium, survey.players(Role::Chooses).next_back())
    {
        return Err(not_two_players(&format!("player {third} chooses too")));
    }
    let labels: Vec<_> =
        endings.keys().take(MAX_PLAYERS).map(|outcome| game.label(outcome)).collect();
    for (call, (outcome, (position, place))) in endings.into_iter().enumerate() {
        meter.spend_on_rules(call, 40)?;
        positions.endings.push(Ending { position, place, score: score(&outcome)? });
    }
    let scores = || positions.endings.iter().map(|ending| &ending.score).chain([&ZERO]);
    goal.check(&positions.shape.survey, &labels, &scores().take(2).cloned().collect::<Vec<_>>())?;
    let range = scores().min().zip(scores().max()).filter(|_| !aim.counts_pays);
    positions.shape.scores = range.map(|(least, most)| [least.clone(), most.clone()]);
    let bits = positions.endings.iter().map(|ending| ending.score.to_f64().to_bits());
    positions.shape.question = hash(positions.shape.question, bits);
    Ok(positions)
}

pub(super) fn not_two_players(reason: &str) -> Error {
    Error::question(format!(
        "a tablebase's `equilibrium` is for players 0 and 1, but {reason}; an arena's takes any number, \
         and `for_player` sets all the others against one"
    ))
}

/// `None` if the game has no turn, or one that must be taken state by state.
#[allow(clippy::type_complexity, reason = "it is a plain pair")]
fn explore_turn<S: State, O: Clone + Ord + Debug>(
    game: &DynGame<'_, S, O>,
    aim: Aim,
    memory: &mut Held,
    meter: &Meter,
) -> Result<Option<(TurnGraph<S>, Program)>, Error> {
    let (Some(turn), start) = (game.whowins_turn(), game.start()) else { return Ok(None) };
    let seats = match turn.mover(&start) {
        _ if turn.mirror(&start).is_some() && aim.sides.of(0u8) != aim.sides.of(1u8) => {
            Seats::Mirrored
        }
        Some(_) => Seats::Mover,
        None => Seats::AsNamed,
    };
    let alone = from_fn(start, |state| turn.step(state));
    let Explored { states, states_memory, survey, copies, recorded, .. } =
        Explored::whole(&alone, Admits::Choices, meter).map_err(|error| {
            error.advising_instead(
                "a tablebase holds every state of the turn, which must be a small game",
            )
        })?;
    let (options, rows_memory) = recorded.into_options();
    let is_uniform = match seats {
        Seats::Mirrored => survey.players(Role::Decided).all(|player| player < 2),
        _ => turn.is_uniform(&survey),
    };
    if options.rows.outcomes() > MOST_RESULTS || !is_uniform || !copies.is_empty() {
        return Ok(None);
    }
    let Some((program, slots)) = Program::new(&options, aim, seats, memory, meter)? else {
        return Ok(None);
    };
    let (mut seen, mut showing_results) = (BTreeSet::new(), Vec::new());
    for (id, state) in options.state_ids().zip(states.list()) {
        let results = options.of(id).filter_map(|option| options.rows.ending(option));
        let (is_option, before) = (options.player(id).is_some(), seen.len());
        seen.extend(
            results
                .filter(|&ending| ending != graph::Ending::Draw)
                .map(|result| (result, is_option)),
        );
        showing_results.extend((seen.len() > before).then(|| state.clone()));
    }
    let bytes = 2 * states_memory.bytes() + rows_memory.bytes();
    drop((states_memory, rows_memory));
    memory.add(bytes)?;
    Ok(Some((TurnGraph { states, options, slots, survey, showing_results }, program)))
}

struct Explorer<'a, S, O> {
    game: &'a SyncGame<'a, S, O>,
    /// The game's turn, if the positions are folded.
    folding: Option<Box<dyn Turn<S, O> + 'a>>,
    positions: Positions<S>,
    count: usize,
    endings: BTreeMap<O, (S, usize)>,
    stage: &'a InStage<'a>,
    memory: &'a mut Held,
    meter: &'a Meter,
}

impl<S: State + Send + Sync, O: Clone + Ord + Debug> Explorer<'_, S, O> {
    /// Gives where each layer of the search ends, if any position leads within the level.
    fn play_level(&mut self, level: u64) -> Result<(Played, Vec<usize>), Error> {
        let (mut played, mut layer_ends, mut start) = (Played::default(), Vec::new(), 0);
        loop {
            let (end, size) =
                (self.positions.tables[&level].states.len(), self.positions.shape.job_size());
            if start == end {
                return Ok((played, layer_ends));
            }
            played.join(self.play((level, end), start..end, size)?);
            if played.has_inner_moves {
                self.memory.push(&mut layer_ends, end)?;
            }
            start = end;
        }
    }

    /// Plays some positions of the layer that ends here, in jobs of this size.
    fn play(
        &mut self,
        layer: (u64, usize),
        part: Range<usize>,
        size: usize,
    ) -> Result<Played, Error> {
        let (game, meter, mut played) = (self.game, self.meter, Played::default());
        for round in pieces(part, size * JOBS_PER_ROUND) {
            let positions = &self.positions;
            let job =
                |job, meter: &Meter| search(Reader::new(game, positions, meter), layer, job, meter);
            let all = run_round(round.clone(), size, meter, &job)?;
            let count = all.iter().flat_map(|found| &found.positions).map(Vec::capacity).sum();
            let heap = heap_bytes(&*positions.tables[&layer.0].states.state(0));
            let _found = meter.hold(bytes_of::<(u64, Key, S)>(count) + count as u64 * heap)?;
            for (found, job) in all.into_iter().zip(pieces(round, size)) {
                self.positions.shape.survey.merge(&found.survey);
                found.positions.into_iter().try_for_each(|positions| self.add(&positions))?;
                found.endings.into_iter().try_for_each(|ending| self.add_ending(ending))?;
                self.stage.advance(job.len() - found.left.len());
                played.join(found.played);
                played.join(self.play(layer, found.left, size.div_ceil(2))?);
            }
        }
        Ok(played)
    }

    fn add_ending(&mut self, (position, place): (S, usize)) -> Result<(), Error> {
        let reader = Reader::new(self.game, &self.positions, self.meter);
        let mirror = self.folding.as_ref().and_then(|turn| turn.mirror(&position));
        for position in mirror.into_iter().chain([position]) {
            let outcome = reader.outcomes_at(&position).nth(place);
            if let Some(outcome) = outcome.filter(|outcome| !self.endings.contains_key(outcome)) {
                self.memory.add(outcome_bytes::<(O, S)>() + heap_bytes(&position))?;
                self.endings.insert(outcome, (position, place));
            }
        }
        Ok(())
    }

    fn add(&mut self, found: &[(u64, Key, S)]) -> Result<(), Error> {
        const AHEAD: usize = 32;
        let limit = self.meter.limits().states;
        for run in found.chunk_by(|a, b| a.0 == b.0) {
            let level = self.positions.tables.entry(run[0].0).or_insert_with(|| {
                let list = self
                    .folding
                    .as_deref()
                    .map_or_else(AnyList::of_whole_states, Turn::folded_list);
                Table { states: States::in_list(list), first: 0 }
            });
            let before = level.states.len();
            if before == 0 {
                self.memory.add(TABLE_BYTES + States::<S>::EMPTY_BYTES)?;
            }
            run.iter().take(AHEAD).for_each(|&(_, key, _)| level.states.warm(key));
            for (ahead, (_, key, position)) in (AHEAD..).zip(run) {
                run.get(ahead).inspect(|&&(_, key, _)| level.states.warm(key));
                if level.states.intern(*key, position, self.memory, self.meter)?.index() >= MAX_IDS
                {
                    return Err(Error::too_many_states(MAX_IDS)
                        .advising(|| "no level may have more".into()));
                }
            }
            self.count += level.states.len() - before;
        }
        if self.count > limit { Err(Error::too_many_states(limit)) } else { Ok(()) }
    }

    fn advising(&self, error: Error, level: u64) -> Error {
        let (states, count) = (&self.positions.tables[&level].states, self.count);
        let latest = in_message(self.game, &states.state(states.len() - 1));
        error.advising(|| match self.positions.turn {
            Some(_) => format!("new positions still came after {count}, such as {latest}"),
            None => format!("new states still came after {count}, such as {latest}; of a `from_turns` game whose turn has no loop and no choice that a strategy makes, only the positions are kept"),
        })
    }
}

fn search<S: State, O: Clone + Ord + Debug>(
    mut reader: Reader<'_, S, O>,
    (level, layer_end): (u64, usize),
    mut left: Range<usize>,
    meter: &Meter,
) -> Result<Found<S>, Error> {
    let (shape, table) = (&reader.positions.shape, &reader.positions.tables[&level].states);
    let (mut new, mut endings, mut played) =
        ([Vec::new(), Vec::new()], Vec::new(), Played::default());
    let (mut outcomes, mut memory) = (BTreeSet::new(), meter.memory());
    let (wants_endings, heap) = (!shape.aim.counts_pays, heap_bytes(&*table.state(left.start)));
    reader.moves.survey = Some(survey_of_turns(&reader, table, left.clone()));
    let (together, mut group) =
        ((RESULTS_TOGETHER / shape.program.results.max(1)).clamp(1, LANES), Vec::new());
    for places in pieces(left.clone(), together) {
        group.clear();
        group.extend(places.map(|place| table.state(place).into_owned()));
        let mut seen = 0;
        reader.play(level, &group, meter, |position, moves| {
            let own = &moves.outcomes[std::mem::replace(&mut seen, moves.outcomes.len())..];
            for (place, outcome) in own.iter().enumerate().filter(|_| wants_endings) {
                if outcomes.insert(outcome.clone()) {
                    endings.push((position.clone(), place));
                }
            }
        })?;
        for (next, address) in reader.moves.positions.iter().zip(&reader.addresses) {
            let (is_inner, number) = (address.level == level, address.number(next));
            played.has_inner_moves |= is_inner;
            played.leads_back |= is_inner & number.is_some_and(|number| number < layer_end);
            if number.is_none() {
                let list = &mut new[usize::from(!is_inner)];
                memory.push(list, (address.level, address.key, next.clone()))?;
                if heap > 0 {
                    memory.add(heap)?;
                }
            }
        }
        played.size += group.len() * shape.program.results + reader.moves.targets.len();
        left.start += group.len();
        if new[0].len() + new[1].len() >= MOST_FINDS {
            break;
        }
    }
    let survey = reader.moves.survey.unwrap_or_default();
    Ok(Found { positions: new, endings, played, left, survey })
}

/// The turn's own survey, with its players as they are at these positions.
fn survey_of_turns<S: State, O>(
    reader: &Reader<'_, S, O>,
    table: &States<S, AnyList<S>>,
    places: Range<usize>,
) -> Box<Survey> {
    let mut survey = Box::<Survey>::default();
    let (Some(turn), Some(graph)) = (&reader.turn, &reader.positions.turn) else { return survey };
    survey.pays = graph.survey.pays;
    for player in graph.survey.players(Role::Decided) {
        for mover in places.clone().map(|place| turn.mover(&table.state(place))) {
            let number = reader.positions.shape.program.seats.player(player, mover);
            survey.note_role(number.try_into().unwrap_or(Player::MAX), graph.survey.role(player));
        }
    }
    survey
}
