//! Random games in which everyone knows the state, and brute force over their strategies.

use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use whowins::{Advice, Fraction, Game, Step};

use super::turns::Act;

pub fn ratio(numerator: i64, denominator: i64) -> BigRational {
    BigRational::new(numerator.into(), denominator.into())
}

/// One player's options, or the cells of a simultaneous move with so many columns. Each pays.
#[derive(Clone, Debug)]
pub struct Node {
    pub player: usize,
    pub columns: Option<usize>,
    pub options: Vec<(i64, Act)>,
}

#[derive(Clone, Debug)]
pub struct Open(pub Vec<Node>);

/// For each state and each player, the chance of each of their options.
pub type Mixes = Vec<Vec<Option<Vec<BigRational>>>>;

/// What a player gets for an outcome, and for a pay of 1; and what a step keeps of the future.
pub struct Stake<'a> {
    pub score: &'a dyn Fn(usize) -> BigRational,
    pub per_pay: i64,
    pub discount: BigRational,
}

impl Game for Open {
    type State = usize;
    type Outcome = usize;

    fn start(&self) -> usize {
        0
    }

    fn step(&self, &state: &usize) -> Step<usize, usize> {
        let step = |(pay, act): &(i64, Act)| {
            let step = match act {
                Act::Illegal => Step::illegal(),
                Act::Draw => Step::draw(),
                Act::End(outcome) => Step::end(*outcome),
                Act::Go(all) => Step::weighted(all.iter().copied()),
            };
            step.paying(*pay)
        };
        let Node { player, columns, options } = &self.0[state];
        match columns {
            Some(columns) => {
                Step::simultaneous(options.chunks(*columns).map(|row| row.iter().map(step)))
            }
            None => Step::choose(*player, options.iter().map(step)),
        }
    }
}

impl Open {
    /// Few outcomes and small weights make many ties. With `tables`, there are two players.
    pub fn random(
        next: &mut impl FnMut() -> u64,
        players: usize,
        has_loops: bool,
        tables: bool,
    ) -> Self {
        let mut below = |bound: usize| (next() % bound as u64) as usize;
        let size = 1 + below(if tables { 4 } else { 7 });
        let node = |own: usize| {
            let columns = (tables && below(4) > 0).then(|| 1 + below(3));
            let (count, onward) =
                (columns.unwrap_or(1) * (1 + below(3)), if has_loops { 0 } else { own + 1 }..size);
            let option = |place| {
                let act = match below(12) {
                    0 if !tables && place > 0 => Act::Illegal,
                    1 => Act::Draw,
                    2..9 if !onward.is_empty() => Act::Go(
                        (0..=below(3))
                            .map(|_| (1 + below(2) as u64, onward.start + below(onward.len())))
                            .collect(),
                    ),
                    _ => Act::End(below(players)),
                };
                (below(7) as i64 - 3, act)
            };
            let options = (0..count).map(option).collect();
            Node { player: below(players), columns, options }
        };
        Self((0..size).map(node).collect())
    }

    pub fn mixes(
        &self,
        players: usize,
        mix: impl Fn(usize, usize) -> Option<Vec<Fraction>>,
    ) -> Mixes {
        let of = |state, player| Some(mix(state, player)?.iter().map(Fraction::to_ratio).collect());
        (0..self.0.len())
            .map(|state| (0..players).map(|player| of(state, player)).collect())
            .collect()
    }

    /// The chance of each of a node's options. Where there is no mix, it takes the first.
    fn shares(&self, mixes: &Mixes, state: usize) -> Vec<BigRational> {
        match (&mixes[state][..], self.0[state].columns) {
            ([Some(rows), Some(columns)], Some(_)) => {
                rows.iter().flat_map(|row| columns.iter().map(move |column| row * column)).collect()
            }
            (all, _) => all.iter().flatten().next().cloned().unwrap_or(vec![BigRational::one()]),
        }
    }

    /// An option's gain, and the chance of each state after it.
    pub fn worth(
        stake: &Stake<'_>,
        (pay, act): &(i64, Act),
    ) -> (BigRational, Vec<(BigRational, usize)>) {
        let pay = ratio(pay * stake.per_pay, 1);
        match act {
            Act::End(outcome) => (pay + (stake.score)(*outcome), Vec::new()),
            Act::Go(all) => {
                let total = all.iter().map(|&(weight, _)| weight as i64).sum();
                (
                    pay,
                    all.iter()
                        .map(|&(weight, to)| (ratio(weight as i64, total) * &stake.discount, to))
                        .collect(),
                )
            }
            Act::Draw | Act::Illegal => (pay, Vec::new()),
        }
    }

    /// The same with what follows, if each state has its `later` value.
    pub fn worth_in_all(
        stake: &Stake<'_>,
        option: &(i64, Act),
        later: &[BigRational],
    ) -> BigRational {
        let (gain, onward) = Self::worth(stake, option);
        onward.into_iter().fold(gain, |sum, (chance, to)| sum + chance * &later[to])
    }

    /// Each state's value, by Gaussian elimination. Endless play is worth 0.
    pub fn values(&self, mixes: &Mixes, stake: &Stake<'_>) -> Vec<BigRational> {
        let size = self.0.len();
        let mut rows = vec![vec![BigRational::zero(); size + 1]; size];
        for (state, row) in rows.iter_mut().enumerate() {
            row[state] += BigRational::one();
            for (share, option) in self.shares(mixes, state).iter().zip(&self.0[state].options) {
                let (gain, onward) = Self::worth(stake, option);
                row[size] += share * gain;
                for (chance, to) in onward {
                    row[to] -= share * chance;
                }
            }
        }
        for pivot in 0..size {
            if rows[pivot][pivot].is_zero() {
                rows[pivot] = (0..=size).map(|column| ratio((column == pivot).into(), 1)).collect();
            }
            let top: Vec<_> = rows[pivot].iter().map(|entry| entry / &rows[pivot][pivot]).collect();
            for row in rows.iter_mut().filter(|row| !row[pivot].is_zero()) {
                let factor = row[pivot].clone();
                row.iter_mut().zip(&top).for_each(|(entry, top)| *entry -= &factor * top);
            }
            rows[pivot] = top;
        }
        rows.into_iter().map(|mut row| row.remove(size)).collect()
    }

    /// Checks the advice to a player at a state, whose values lie this much above the stake's. It gives
    /// whether all that they take is best.
    pub fn check_advice(
        &self,
        advice: &Advice,
        (mixes, stake): (&Mixes, &Stake<'_>),
        [state, player]: [usize; 2],
        offset: &BigRational,
    ) -> bool {
        let (later, Some(mix)) = (self.values(mixes, stake), &mixes[state][player]) else {
            return true;
        };
        let worth_of = |number: usize| {
            let mut pure = mixes.clone();
            pure[state][player] =
                Some((0..mix.len()).map(|own| ratio((own == number).into(), 1)).collect());
            let worths = self.0[state]
                .options
                .iter()
                .map(|option| Self::worth_in_all(stake, option, &later));
            worths
                .zip(self.shares(&pure, state))
                .fold(offset.clone(), |sum, (worth, share)| sum + worth * share)
        };
        let options = advice.options().filter(|own| own.player() == Some(player));
        let options: Vec<_> = options.map(|own| (worth_of(own.number()), own)).collect();
        let most = options.iter().map(|(worth, _)| worth).max().unwrap();
        for (worth, option) in &options {
            assert!(option.value().unwrap().contains(&worth.clone().into()), "{advice}");
            let loss = option.loss().unwrap();
            assert!(
                loss.contains(&(most - worth).into())
                    && loss.high() - loss.low() < Fraction::new(1, 1000)
            );
            assert_eq!(option.is_best(), !mix[option.number()].is_zero());
        }
        options.iter().all(|(worth, option)| worth == most || !option.is_best())
    }

    /// The most that a player gains at any state that has been reached, by any way of choosing by the state.
    pub fn regret(
        &self,
        mixes: &Mixes,
        player: usize,
        stake: &Stake<'_>,
        reached: &[usize],
    ) -> BigRational {
        let (now, mut all) = (self.values(mixes, stake), vec![mixes.clone()]);
        for (state, node) in self.0.iter().enumerate() {
            let Some(count) = mixes[state][player].as_ref().map(Vec::len) else { continue };
            let is_legal = |&own: &usize| {
                node.columns.is_some() || !matches!(node.options[own].1, Act::Illegal)
            };
            let with = |mixes: &Mixes, own: usize| {
                let mut mixes = mixes.clone();
                mixes[state][player] =
                    Some((0..count).map(|other| ratio((other == own).into(), 1)).collect());
                mixes
            };
            all = all
                .iter()
                .flat_map(|mixes| (0..count).filter(is_legal).map(move |own| with(mixes, own)))
                .collect();
        }
        let gains = |mixes| {
            let values = self.values(mixes, stake);
            reached.iter().map(|&state| &values[state] - &now[state]).max()
        };
        all.iter().filter_map(gains).max().unwrap()
    }
}

/// The value of a matrix game, by the textbook's simplex method with Bland's rule.
pub fn matrix_value(matrix: &[Vec<BigRational>]) -> BigRational {
    let (rows, columns) = (matrix.len(), matrix[0].len());
    let shift = BigRational::one() - matrix.iter().flatten().min().unwrap();
    let row = |(own, entries): (usize, &Vec<BigRational>)| -> Vec<BigRational> {
        let slacks = (0..=rows).map(|slack| ratio((slack == own || slack == rows).into(), 1));
        entries.iter().map(|entry| entry + &shift).chain(slacks).collect()
    };
    let mut table: Vec<_> = matrix.iter().enumerate().map(row).collect();
    table.push((0..=columns + rows).map(|own| ratio(-i64::from(own < columns), 1)).collect());
    let (mut basis, last): (Vec<_>, _) = ((columns..columns + rows).collect(), columns + rows);
    while let Some(column) = table[rows].iter().position(Signed::is_negative) {
        let limits = (0..rows).filter(|&row| table[row][column].is_positive());
        let pivot = limits
            .min_by_key(|&row| (&table[row][last] / &table[row][column], basis[row]))
            .unwrap();
        let top: Vec<_> = table[pivot].iter().map(|entry| entry / &table[pivot][column]).collect();
        for row in table.iter_mut().filter(|row| !row[column].is_zero()) {
            let factor = row[column].clone();
            row.iter_mut().zip(&top).for_each(|(entry, top)| *entry -= &factor * top);
        }
        (table[pivot], basis[pivot]) = (top, column);
    }
    table[rows][last].recip() - shift
}
