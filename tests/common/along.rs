//! The textbook's answers about what happens along the way: totals, visits and the long run.

use num_rational::BigRational;
use num_traits::{One, Zero};
use whowins::{Game, Step, from_fn};

use super::{Chances, Listed, Row};

pub struct Totals {
    pub mean: Option<BigRational>,
    pub variance: Option<BigRational>,
    pub mean_given: Chances,
}

/// Solves a square system, whose last column is the right-hand side.
pub fn gauss(mut rows: Vec<Vec<BigRational>>) -> Vec<BigRational> {
    let size = rows.len();
    for i in 0..size {
        let found = (i..size).find(|&row| !rows[row][i].is_zero()).unwrap();
        rows.swap(i, found);
        let pivot: Vec<BigRational> = rows[i].iter().map(|entry| entry / &rows[i][i]).collect();
        for row in rows.iter_mut().filter(|row| !row[i].is_zero()) {
            let factor = row[i].clone();
            row.iter_mut()
                .zip(&pivot)
                .filter(|(_, by)| !by.is_zero())
                .for_each(|(entry, by)| *entry -= by * &factor);
        }
        rows[i] = pivot;
    }
    rows.into_iter().map(|mut row| row.remove(size)).collect()
}

impl Listed {
    pub fn moves(&self, state: usize) -> impl Iterator<Item = (BigRational, usize)> {
        self.chances(state).filter(|(chance, _)| !chance.is_zero())
    }

    /// `reach[i][j]` if play can get from `i` to `j`, in no steps or more.
    pub fn reach(&self) -> Vec<Vec<bool>> {
        let from = |start: usize| {
            let (mut seen, mut open) = (vec![false; self.0.len()], vec![start]);
            while let Some(state) = open.pop() {
                if !std::mem::replace(&mut seen[state], true) {
                    open.extend(self.moves(state).map(|(_, to)| to));
                }
            }
            seen
        };
        (0..self.0.len()).map(from).collect()
    }

    /// The endings, and the states of the traps.
    pub fn recurrent(&self) -> Vec<bool> {
        let reach = self.reach();
        (0..reach.len()).map(|i| (0..reach.len()).all(|j| !reach[i][j] || reach[j][i])).collect()
    }

    /// The solution of `x = gain + P x` on the transient states, where `x = gain` on the others.
    pub fn backward(&self, gain: impl Fn(usize) -> BigRational) -> Vec<BigRational> {
        let (size, recurrent) = (self.0.len(), self.recurrent());
        let equation = |i: usize| {
            let mut row = vec![BigRational::zero(); size + 1];
            (row[i], row[size]) = (BigRational::one(), gain(i));
            self.moves(i).filter(|_| !recurrent[i]).for_each(|(chance, to)| row[to] -= chance);
            row
        };
        gauss((0..size).map(equation).collect())
    }

    fn chance_of(&self, event: impl Fn(usize) -> bool) -> Vec<BigRational> {
        self.backward(|state| BigRational::from_integer(u8::from(event(state)).into()))
    }

    pub fn totals(&self, pay: impl Fn(usize, usize) -> BigRational) -> Totals {
        let (recurrent, reach) = (self.recurrent(), self.reach());
        let mean_of = |term: &dyn Fn(BigRational, usize) -> BigRational| {
            let steps = |i: usize| self.moves(i).filter(|_| !recurrent[i]).collect::<Vec<_>>();
            self.backward(|i| {
                steps(i).into_iter().map(|(chance, to)| chance * term(pay(i, to), to)).sum()
            })
        };
        let means = mean_of(&|pay, _| pay);
        let squares = mean_of(&|pay, to| (&pay + &means[to] + &means[to]) * pay);
        let pays_for_ever = |i: usize| {
            reach[0][i] && recurrent[i] && self.moves(i).any(|(_, to)| !pay(i, to).is_zero())
        };
        let is_finite = !(0..self.0.len()).any(pays_for_ever);
        let mean_given = |ending: Option<usize>| {
            let chances = self.chance_of(|i| matches!(self.0[i], Row::End(own) if own == ending));
            (!chances[0].is_zero())
                .then(|| (ending, &mean_of(&|pay, to| pay * &chances[to])[0] / &chances[0]))
        };
        Totals {
            mean: is_finite.then(|| means[0].clone()),
            variance: is_finite.then(|| &squares[0] - &means[0] * &means[0]),
            mean_given: [None, Some(0), Some(1), Some(2)]
                .into_iter()
                .filter_map(mean_given)
                .collect(),
        }
    }

    pub fn visits(&self, counts: impl Fn(usize) -> bool) -> Option<BigRational> {
        let (recurrent, reach) = (self.recurrent(), self.reach());
        let for_ever =
            |i: usize| reach[0][i] && recurrent[i] && matches!(self.0[i], Row::Branch(_));
        (!(0..self.0.len()).any(|i| counts(i) && for_ever(i)))
            .then(|| self.chance_of(counts).remove(0))
    }

    /// The share of the time at the states that count, from each class's balance equations.
    pub fn long_run(&self, counts: impl Fn(usize) -> bool) -> BigRational {
        let (recurrent, reach) = (self.recurrent(), self.reach());
        let share = |state: usize| {
            let class: Vec<usize> =
                (0..self.0.len()).filter(|&other| reach[state][other]).collect();
            let balance = |&to: &usize| {
                let flow = |&from: &usize| {
                    let arriving: BigRational =
                        self.moves(from).filter(|step| step.1 == to).map(|step| step.0).sum();
                    arriving - BigRational::from_integer(u8::from(from == to).into())
                };
                class.iter().map(flow).chain([BigRational::zero()]).collect()
            };
            let sum = vec![BigRational::one(); class.len() + 1];
            let shares = gauss(class[1..].iter().map(balance).chain([sum]).collect());
            class
                .iter()
                .zip(shares)
                .filter(|&(&member, _)| counts(member))
                .map(|(_, share)| share)
                .sum()
        };
        self.backward(|state| if recurrent[state] { share(state) } else { BigRational::zero() })
            .remove(0)
    }
}

/// Players take turns at their own copies of a game, and the first whose copy ends wins.
pub fn taking_turns(game: &Listed, players: usize) -> impl Game<Outcome = usize> {
    from_fn((0, vec![0; players]), move |(turn, places): &(usize, Vec<usize>)| {
        if let Some(winner) = places.iter().position(|&place| game.chances(place).next().is_none())
        {
            return Step::end(winner);
        }
        Step::chances(game.chances(places[*turn]).map(|(chance, to)| {
            let mut places = places.clone();
            places[*turn] = to;
            (chance.into(), ((turn + 1) % players, places))
        }))
    })
}
