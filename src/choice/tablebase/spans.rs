//! Cuts and joins the levels into the spans that are solved together, so that the cost of a game
//! depends little on how fine its levels are.

use super::positions::{Positions, Span, Table};
use super::reader::State;
use super::values::hash;
use crate::base::error::Error;
use crate::base::limits::{Held, Meter, bytes_of};
use crate::engine::explore::Key;

/// With its key, in a tree whose nodes are half full.
pub(super) const TABLE_BYTES: u64 = bytes_of::<(u64, Table<()>)>(3);

/// Below this size, to start on a span costs more than to solve it. Such levels are joined up to the
/// second size, once there are many spans.
const SMALL: usize = 1 << 8;
const LARGEST_JOINED: usize = 1 << 14;
const MANY: usize = 64;

/// What playing some positions of a level has shown.
#[derive(Clone, Copy, Default)]
pub(super) struct Played {
    /// Their results and targets.
    pub(super) size: usize,
    pub(super) has_inner_moves: bool,
    /// Whether one leads to its own layer of the search, or an earlier one.
    pub(super) leads_back: bool,
}

impl Played {
    pub(super) fn join(&mut self, other: Self) {
        self.size += other.size;
        self.has_inner_moves |= other.has_inner_moves;
        self.leads_back |= other.leads_back;
    }
}

#[derive(Default)]
pub(super) struct Spans {
    pub(super) list: Vec<Span>,
    /// That of the last span, if small levels may join it.
    open_size: Option<usize>,
}

impl Spans {
    /// Numbers the positions of the next level, which has been played in layers with these ends.
    pub(super) fn add<S: State>(
        &mut self,
        Positions { tables, shape, .. }: &mut Positions<S>,
        level: u64,
        (played, layer_ends): (Played, Vec<usize>),
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<(), Error> {
        let (first, is_small) =
            (self.list.last().map_or(0, |span| span.numbers.end), played.size < SMALL);
        let end = first + tables[&level].states.len();
        shape.question = hash(shape.question, [end as u64].into_iter());
        let open = self
            .open_size
            .filter(|&size| is_small && size < LARGEST_JOINED && self.list.len() >= MANY);
        self.open_size = is_small.then(|| open.unwrap_or(0) + played.size);
        if let Some(span) = self.list.last_mut().filter(|_| open.is_some())
            && let Some(own) = tables.remove(&level)
            && let Some(shared) = tables.get_mut(&span.level)
        {
            for state in (0..own.states.len()).map(|place| own.states.state(place)) {
                shared.states.intern(Key::of(&*state), &state, memory, meter)?;
            }
            span.numbers.end = end;
            span.layer_ends.clear();
            memory.push(&mut span.layer_ends, span.numbers.len())?;
            let freed = TABLE_BYTES + own.states.bytes() + bytes_of::<usize>(layer_ends.capacity());
            return memory.resize(memory.bytes().saturating_sub(freed));
        }
        if let Some(own) = tables.get_mut(&level) {
            own.first = first;
            // What a small table gave back would be a hole that nothing fits.
            if !is_small {
                own.states.shrink(memory)?;
            }
        }
        if layer_ends.is_empty() || played.leads_back || played.size < SMALL * layer_ends.len() {
            return memory.push(&mut self.list, Span { level, numbers: first..end, layer_ends });
        }
        let mut start = first;
        layer_ends.into_iter().try_for_each(|end| {
            let numbers = std::mem::replace(&mut start, first + end)..start;
            memory.push(&mut self.list, Span { level, numbers, layer_ends: Vec::new() })
        })
    }
}
