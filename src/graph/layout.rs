//! The order in which a graph is solved, and where the chance that enters each state belongs.

use std::cmp::Reverse;
use std::ops::Range;

use super::components::for_each_component;
use super::{Ending, Graph, StateId};
use crate::error::Error;
use crate::limits::{Held, Meter};

/// A place where chance gathers. A live state, one that branches and can reach an end, is its own
/// slot. After the states come the sinks: each outcome, then the draw, then endless play.
pub(crate) type Slot = u32;

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    slots: Vec<Slot>,
    outcomes: u32,
    /// The live states. Every edge stays within a loop, or leads forward.
    order: Vec<StateId>,
    /// The stretches of `order` that are components of two states or more.
    loops: Vec<Range<u32>>,
    may_never_end: bool,
}

/// A component, as a stretch of a list of states.
struct Component {
    members: Range<u32>,
    /// The longest way from here to an end, in components.
    height: u32,
}

impl Layout {
    pub(crate) fn new(graph: &Graph, memory: &mut Held, meter: &Meter) -> Result<Self, Error> {
        memory.add(8 * graph.states() as u64)?;
        let mut layout = Self {
            slots: graph.state_ids().collect(),
            outcomes: graph.outcomes() as u32,
            order: Vec::with_capacity(graph.states() - graph.endings.len()),
            loops: Vec::new(),
            may_never_end: false,
        };
        for &(state, ending) in &graph.endings {
            layout.slots[state as usize] = match ending {
                Ending::Outcome(number) => layout.sinks().start + number,
                Ending::Draw => layout.draw(),
            };
        }
        let leads_forward = |state| match graph.row(state) {
            [] => true,
            row @ [first, ..] => first.target > state || (first.target == state && row.len() > 1),
        };
        if graph.state_ids().all(leads_forward) {
            layout.order.extend(graph.state_ids().filter(|&state| !graph.row(state).is_empty()));
        } else {
            layout.arrange_components(graph, memory, meter)?;
        }
        Ok(layout)
    }

    /// Goes level by level, not depth first, so that few states hold chance at any one time.
    fn arrange_components(
        &mut self,
        graph: &Graph,
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<(), Error> {
        const NO_WAY_OUT: u32 = 0;
        let _scratch = meter.hold(32 * graph.states() as u64)?;
        let mut heights = vec![NO_WAY_OUT; graph.states()];
        let mut states = Vec::with_capacity(graph.states());
        let mut components = Vec::with_capacity(graph.states());
        let unfinished = self.unfinished();
        for_each_component(graph, meter, |members| {
            let edges = members.iter().flat_map(|&state| graph.row(state));
            match edges.map(|edge| heights[edge.target as usize]).max() {
                None => heights[members[0] as usize] = 1,
                Some(NO_WAY_OUT) => {
                    self.may_never_end = true;
                    for &state in members {
                        self.slots[state as usize] = unfinished;
                    }
                }
                Some(below) => {
                    for &state in members {
                        heights[state as usize] = below + 1;
                    }
                    let first = states.len() as u32;
                    states.extend_from_slice(members);
                    components
                        .push(Component { members: first..states.len() as u32, height: below + 1 });
                }
            }
        })?;
        components.sort_by_key(|component| Reverse(component.height));
        for Component { members, .. } in components {
            let first = self.order.len();
            self.order.extend_from_slice(&states[members.start as usize..members.end as usize]);
            if members.len() > 1 {
                self.order[first..].sort_unstable();
                memory.push(&mut self.loops, first as u32..self.order.len() as u32)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn slot(&self, state: StateId) -> Slot {
        self.slots[state as usize]
    }

    /// The outcomes, the draw and endless play.
    #[inline]
    pub(crate) fn sinks(&self) -> Range<Slot> {
        self.slots.len() as Slot..self.unfinished() + 1
    }

    #[inline]
    fn draw(&self) -> Slot {
        self.slots.len() as Slot + self.outcomes
    }

    #[inline]
    pub(crate) fn unfinished(&self) -> Slot {
        self.draw() + 1
    }

    pub(crate) fn may_never_end(&self) -> bool {
        self.may_never_end
    }

    pub(crate) fn live_states(&self) -> &[StateId] {
        &self.order
    }

    /// Whether plays that end can be of any length.
    pub(crate) fn has_cycle(&self, graph: &Graph) -> bool {
        let repeats = |&state: &StateId| graph.row(state).iter().any(|edge| edge.target == state);
        !self.loops.is_empty() || self.order.iter().any(repeats)
    }

    /// The components of live states, each in rising order, and before all that it leads to.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = &[StateId]> {
        let mut loops = self.loops.iter().peekable();
        let mut next = 0;
        std::iter::from_fn(move || {
            let end = loops
                .next_if(|members| members.start == next)
                .map_or(next + 1, |members| members.end);
            self.order.get(std::mem::replace(&mut next, end) as usize..end as usize)
        })
    }
}
