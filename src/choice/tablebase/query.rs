//! The values of a state and of its options, by running its position's turn from the stored bounds.

use std::fmt::Debug;

use super::batch::Batch;
use super::picks::result_at;
use super::positions::{Link, Positions};
use super::reader::{Reader, State};
use super::rounding::Magnitudes;
use super::values::{Point, TablebaseValues};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::choice::menu::unreached;
use crate::engine::graph::{START, StateId};
use crate::game::Game;

/// Bounds at one end, before the error is allowed for.
pub(super) struct Worth {
    pub(super) state: f64,
    /// The legal ones, in their order.
    pub(super) options: Vec<f64>,
    pub(super) error: f64,
}

/// A state's position, and its state in the turn. Without turns that is the start.
pub(super) fn locate<G: Game>(
    game: &G,
    positions: &Positions<G::State>,
    state: &G::State,
) -> Result<(Link, StateId), Error> {
    let found = match positions.turn.as_ref().and_then(|graph| Some((graph, game.whowins_turn()?)))
    {
        Some((graph, turn)) => {
            let start = &graph.states.list()[START];
            positions
                .find(game, &turn.join(state, start))
                .zip(graph.states.id(&turn.join(start, state)))
        }
        None => positions.find(game, state).map(|link| (link, START)),
    };
    found.ok_or_else(|| unreached(state))
}

/// A state's worth at the low end and at the high one.
pub(super) fn assess<S: State, O: Clone + Ord + Debug>(
    reader: &mut Reader<'_, S, O>,
    values: &TablebaseValues,
    (link, inner): (Link, StateId),
    meter: &Meter,
) -> Result<[Worth; 2], Error> {
    let (positions, mut batch) = (reader.positions, Batch::new());
    let position = [positions.linked(reader.game, link)];
    reader.read(positions.shape.span_of(link.position()), &position, &mut batch, meter)?;
    let (program, aim) = (&positions.shape.program, positions.shape.aim);
    let mut worth = |end| {
        let (output, magnitudes) =
            batch.evaluate(program, aim, |link| values.at(end, link), meter)?;
        let slot = |slot: u32| batch.slots[slot as usize].0[0] * batch.signs[0];
        // After a result, the options are those of the step that follows the turn.
        let after = |result: usize, paid: f64| -> Vec<f64> {
            let moves = batch.moves.iter().filter(|step| step.result as usize == result);
            moves.map(|step| paid + batch.worth(step, aim, &mut Magnitudes::default())).collect()
        };
        let (own, options) = positions.turn.as_ref().map_or((output[0], after(0, 0.0)), |graph| {
            let (own, first) = (slot(graph.slots.of_state[inner]), graph.options.first(inner));
            if let Some(result) = result_at(&graph.options, inner) {
                let paid =
                    if aim.counts_pays { graph.options.rows.pay(first).to_f64() } else { 0.0 };
                (own, after(result, program.seats.sign_of_pays(batch.signs[0]) * paid))
            } else {
                let options =
                    graph.options.of(inner).map(|option| slot(graph.slots.of_option[option]));
                (own, options.filter(|worth| !worth.is_nan()).collect())
            }
        });
        let error = program.error(magnitudes[0]);
        if (output[0] + error).is_finite() {
            Ok(Worth { state: own, options, error })
        } else {
            Err(reader.fault(&position, meter))
        }
    };
    Ok([worth(Point::Low)?, worth(Point::High)?])
}
