//! Tarjan's strongly connected components, on an explicit stack.

use super::{Graph, START, StateId};
use crate::error::Error;
use crate::limits::{Meter, Stage};

const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// A state on the current path.
struct Visit {
    state: StateId,
    next_edge: u32,
    /// Its place on the stack of open states, counted from 1.
    place: u32,
}

/// Calls `found` with each component, after all the components that it can reach.
pub(super) fn for_each_component(
    graph: &Graph,
    meter: &Meter,
    mut found: impl FnMut(&[StateId]),
) -> Result<(), Error> {
    let stage = meter.enter(Stage::Ordering, Some(graph.states() as u64))?;
    let mut memory = meter.hold(4 * graph.states() as u64)?;
    // The lowest place on the open stack that each state is known to reach.
    let mut lowest = vec![UNSEEN; graph.states()];
    let mut open = vec![START];
    let mut path = vec![Visit { state: START, next_edge: 0, place: 1 }];
    lowest[START as usize] = 1;

    while let Some(visit) = path.last_mut() {
        meter.spend(8)?;
        let state = visit.state as usize;
        match graph.row(visit.state).get(visit.next_edge as usize) {
            Some(edge) if lowest[edge.target as usize] == UNSEEN => {
                memory.push(&mut open, edge.target)?;
                let place = open.len() as u32;
                lowest[edge.target as usize] = place;
                memory.push(&mut path, Visit { state: edge.target, next_edge: 0, place })?;
            }
            Some(edge) => {
                lowest[state] = lowest[state].min(lowest[edge.target as usize]);
                visit.next_edge += 1;
            }
            None => {
                if lowest[state] == visit.place {
                    let first = visit.place as usize - 1;
                    stage.advance(open.len() - first);
                    found(&open[first..]);
                    for member in open.drain(first..) {
                        lowest[member as usize] = FINISHED;
                    }
                }
                path.pop();
            }
        }
    }
    Ok(())
}
