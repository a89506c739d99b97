//! The chances of a game's symbolic steps, which its rows of weights cannot hold.

use num_traits::Signed;

use super::states::{Key, States};
use crate::base::error::Error;
use crate::base::index::{Id, id_type};
use crate::base::limits::{Held, Meter};
use crate::base::text;
use crate::engine::graph::StateId;
use crate::math::number::Fraction;
use crate::math::polynomial::Polynomial;

/// Most games have only a few laws, and comparing with those is quicker than hashing.
const LAWS_TO_COMPARE: usize = 8;

id_type! {
    /// A law is the list of a step's chances. Steps with equal lists share one.
    pub(crate) LawId
}

#[derive(Clone, Debug)]
pub(crate) struct Symbols {
    laws: States<Vec<Polynomial>>,
    /// For each state up to the last symbolic one, its law and where its targets start.
    steps: Vec<Option<(LawId, u32)>>,
    targets: Vec<StateId>,
}

impl Symbols {
    pub(crate) fn new() -> Self {
        Self { laws: States::new(), steps: Vec::new(), targets: Vec::new() }
    }

    pub(crate) fn laws(&self) -> &[Vec<Polynomial>] {
        self.laws.list()
    }

    /// A symbolic step's law, and the target of each of its chances.
    #[inline]
    pub(crate) fn step(&self, state: StateId) -> Option<(LawId, &[StateId])> {
        let (law, start) = (*self.steps.get(state.index())?)?;
        Some((law, &self.targets[start as usize..][..self.laws()[law].len()]))
    }

    /// The law of these chances, which is checked when it is first met. Or else, why it is none.
    pub(super) fn law(
        &mut self,
        chances: &[Polynomial],
        memory: &mut Held,
        meter: &Meter,
    ) -> Result<Result<LawId, String>, Error> {
        let mut latest = self.laws().iter().enumerate().rev().take(LAWS_TO_COMPARE);
        if let Some((number, _)) = latest.find(|(_, law)| *law == chances) {
            return Ok(Ok(LawId::new(number)));
        }
        let (law, known) = (chances.to_vec(), self.laws.len());
        let number = self.laws.intern(Key::of(&law), &law, memory, meter)?.index();
        if number == known {
            memory.add(law.iter().map(Polynomial::least_bytes).sum())?;
            if let Some(fault) = fault(&law, meter)? {
                return Ok(Err(fault));
            }
        }
        Ok(Ok(LawId::new(number)))
    }

    /// Notes the step of a state that comes after all those noted so far.
    pub(super) fn push(
        &mut self,
        state: usize,
        law: LawId,
        targets: impl ExactSizeIterator<Item = StateId>,
        memory: &mut Held,
    ) -> Result<(), Error> {
        let start = u32::try_from(self.targets.len()).map_err(|_| {
            Error::question("the game has more symbolic branches than any limit admits")
        })?;
        while self.steps.len() < state {
            memory.push(&mut self.steps, None)?;
        }
        memory.push(&mut self.steps, Some((law, start)))?;
        memory.reserve(&mut self.targets, targets.len())?;
        self.targets.extend(targets);
        Ok(())
    }
}

/// Why these chances cannot be played, whatever p is.
fn fault(law: &[Polynomial], meter: &Meter) -> Result<Option<String>, Error> {
    let mut sum =
        vec![Fraction::zero(); law.iter().filter_map(Polynomial::degree).max().unwrap_or(0) + 1];
    for chance in law {
        if let [constant] = chance.coefficients()
            && constant.is_negative()
        {
            return Ok(Some(format!("a chance is negative: {}", text::shortened(&chance))));
        }
        for (sum, more) in sum.iter_mut().zip(chance.coefficients()) {
            meter.spend(sum.work().max(more.work()) / 4)?;
            *sum += more;
        }
    }
    let sum = Polynomial::from_coefficients(sum);
    Ok((sum != Fraction::one().into())
        .then(|| format!("the chances sum to {}, not 1", text::excerpt_of(&sum.to_string(), 200))))
}
