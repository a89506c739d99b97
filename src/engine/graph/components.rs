//! Strongly connected components, by Gabow's path-based search, which sees a large one early.

use super::StateId;
use crate::base::error::Error;
use crate::base::index::Id;
use crate::base::limits::{Held, Meter, Stage};

const UNSEEN: u32 = 0;
const FINISHED: u32 = u32::MAX;

/// Lists of states, laid end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups {
    states: Vec<StateId>,
    /// Empty for as long as each list has one state, as in a game without loops.
    ends: Vec<u32>,
}

impl Groups {
    pub(crate) fn len(&self) -> usize {
        if self.ends.is_empty() { self.states.len() } else { self.ends.len() }
    }

    #[inline]
    pub(crate) fn get(&self, group: usize) -> &[StateId] {
        if self.ends.is_empty() {
            return &self.states[group..=group];
        }
        let start = group.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.states[start as usize..self.ends[group] as usize]
    }

    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &[StateId]> + Clone {
        (0..self.len()).map(|group| self.get(group))
    }

    pub(crate) fn states(&self) -> &[StateId] {
        &self.states
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, group: &[StateId], memory: &mut Held) -> Result<(), Error> {
        match *group {
            [only] if self.ends.is_empty() => memory.push(&mut self.states, only),
            _ => self.push_with_end(group, memory),
        }
    }

    fn push_with_end(&mut self, group: &[StateId], memory: &mut Held) -> Result<(), Error> {
        if self.ends.is_empty() {
            self.ends = memory.collect(1..=self.states.len() as u32)?;
        }
        memory.reserve(&mut self.states, group.len())?;
        self.states.extend_from_slice(group);
        memory.push(&mut self.ends, self.states.len() as u32)
    }
}

/// The components of all the states, each in rising order and after all that it can reach.
pub(crate) fn components<I: Iterator<Item = StateId>>(
    states: usize,
    targets: impl Fn(StateId) -> I,
    memory: &mut Held,
    meter: &Meter,
) -> Result<Groups, Error> {
    components_up_to(usize::MAX, states, targets, memory, meter).map(Option::unwrap_or_default)
}

/// As [`components`], but gives up as soon as one is seen to have more than `largest` states.
pub(crate) fn components_up_to<I: Iterator<Item = StateId>>(
    largest: usize,
    states: usize,
    targets: impl Fn(StateId) -> I,
    memory: &mut Held,
    meter: &Meter,
) -> Result<Option<Groups>, Error> {
    let stage = meter.enter(Stage::Ordering, Some(states as u64))?;
    let (mut found, mut scratch) = (Groups::default(), meter.memory());
    // Each open state's place on their stack, from 1, and the places at which their components begin.
    let (mut places, mut firsts) = (scratch.filled(states, UNSEEN)?, Vec::new());
    let (mut open, mut path) = (Vec::new(), Vec::new());
    for root in StateId::first(states) {
        let mut unseen = (places[root] == UNSEEN).then_some(root);
        loop {
            if let Some(state) = unseen.take() {
                scratch.push(&mut open, state)?;
                places[state] = open.len() as u32;
                scratch.push(&mut firsts, places[state])?;
                let targets = targets(state);
                meter.spend(8 + 4 * targets.size_hint().0 as u64)?;
                scratch.push(&mut path, (places[state], targets))?;
            }
            let Some((place, targets_left)) = path.last_mut() else { break };
            let mut lowest = FINISHED;
            unseen = targets_left.find(|&target| {
                lowest = if places[target] == UNSEEN { lowest } else { lowest.min(places[target]) };
                places[target] == UNSEEN
            });
            while firsts.pop_if(|first| *first > lowest).is_some() {}
            let first = firsts[firsts.len() - 1] as usize - 1;
            if open.len() - first > largest {
                return Ok(None);
            } else if unseen.is_some() {
                continue;
            }
            if *place as usize == first + 1 {
                if open.len() > first + 1 {
                    open[first..].sort_unstable();
                }
                found.push(&open[first..], memory)?;
                stage.advance(open.len() - first);
                open.drain(first..).for_each(|member| places[member] = FINISHED);
                firsts.pop();
            }
            path.pop();
        }
    }
    Ok(Some(found))
}
