//! Classic games, written as a user would write them. The tests and the benchmarks share them.

#![allow(dead_code, reason = "each user of this file plays only some of the games")]

use num_traits::Pow;
use whowins::{Fraction, Game, Next, Step, from_fn, from_moves};

/// A small seeded generator (`SplitMix64`), for games that should be irregular but repeatable.
pub fn random(seed: u64) -> impl FnMut() -> u64 {
    let mut state = seed;
    move || {
        state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (state ^ state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ z >> 31
    }
}

pub fn random_patterns(count: usize, length: usize) -> Vec<String> {
    let mut next = random(1);
    (0..count)
        .map(|_| (0..length).map(|_| if next() & 1 == 0 { 'H' } else { 'T' }).collect())
        .collect()
}

fn two_dice() -> impl Iterator<Item = (u64, u8)> {
    (2..=12u8).map(|total| (6 - u64::from(total.abs_diff(7)), total))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Craps {
    ComeOut,
    Point(u8),
    Won,
    Lost,
}

fn roll(state: Craps, total: u8) -> Craps {
    match (state, total) {
        (Craps::ComeOut, 7 | 11) => Craps::Won,
        (Craps::ComeOut, 2 | 3 | 12) | (Craps::Point(_), 7) => Craps::Lost,
        (Craps::ComeOut, point) => Craps::Point(point),
        (Craps::Point(point), _) if point == total => Craps::Won,
        _ => state,
    }
}

pub fn craps() -> impl Game<State = Craps, Outcome = &'static str> {
    from_fn(Craps::ComeOut, |&state| match state {
        Craps::Won => Step::end("win"),
        Craps::Lost => Step::end("lose"),
        _ => Step::weighted(two_dice().map(|(ways, total)| (ways, roll(state, total)))),
    })
}

/// The shooter keeps the dice until a seven comes while a point is on.
pub fn craps_hand() -> impl Game<Outcome = &'static str> {
    from_fn(Craps::ComeOut, |&state| match state {
        Craps::Lost => Step::end("out"),
        _ => Step::weighted(two_dice().map(|(ways, total)| match roll(state, total) {
            Craps::Lost if state != Craps::ComeOut => (ways, Craps::Lost),
            Craps::Won | Craps::Lost => (ways, Craps::ComeOut),
            next => (ways, next),
        })),
    })
}

/// Win a coin with chance 18/37, from `n` coins: outcome 0 reaches `2n`, and 1 goes broke.
pub fn ruin2(n: u32) -> impl Game<State = u32, Outcome = usize> {
    from_fn(n, move |&coins| match coins {
        0 => Step::end(1),
        _ if coins == 2 * n => Step::end(0),
        _ => Step::weighted([(18, coins + 1), (19, coins - 1)]),
    })
}

/// A random player pays a random other one a coin. The outcome is who goes broke first.
pub fn ruin3(start: [u32; 3]) -> impl Game<State = [u32; 3], Outcome = usize> {
    from_fn(start, |&stacks| match stacks.iter().position(|&coins| coins == 0) {
        Some(broke) => Step::end(broke),
        None => {
            Step::uniform([(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)].map(|(payer, payee)| {
                let mut after = stacks;
                after[payer] -= 1;
                after[payee] += 1;
                after
            }))
        }
    })
}

/// A walk that moves up to `reach` places either way, until it leaves `0..places`.
pub fn band(places: i32, reach: i32) -> impl Game<State = i32, Outcome = bool> {
    from_fn(places / 3, move |&place| {
        if !(0..places).contains(&place) {
            return Step::end(place > 0);
        }
        Step::weighted((1..=reach).flat_map(|far| [(5, place + far), (6, place - far)]))
    })
}

/// Each state moves on with these odds against an end, `depth` times over.
pub fn gauntlet(depth: u32, on: u64, off: u64) -> impl Game<Outcome = bool> {
    from_fn(Some(0), move |&state| match state {
        None => Step::end(false),
        Some(done) if done == depth => Step::end(true),
        Some(done) => Step::weighted([(on, Some(done + 1)), (off, None)]),
    })
}

/// Stays put or moves on, `depth` times over.
pub fn line(depth: u32) -> impl Game<Outcome = &'static str> {
    from_fn(
        0,
        move |&done| {
            if done == depth { Step::end("done") } else { Step::uniform([done, done + 1]) }
        },
    )
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tennis {
    sets: [u8; 2],
    games: [u8; 2],
    points: [u8; 2],
    /// Who serves this game, or served first in this tie-break.
    server: usize,
}

impl Tennis {
    fn serving(self) -> usize {
        let changes =
            if self.games == [6, 6] { (self.points[0] + self.points[1]).div_ceil(2) } else { 0 };
        (self.server + usize::from(changes)) % 2
    }

    fn after_point(mut self, winner: usize) -> Self {
        let tie_break = self.games == [6, 6];
        self.points[winner] += 1;
        let (mine, theirs) = (self.points[winner], self.points[1 - winner]);
        if mine < if tie_break { 7 } else { 4 } || mine < theirs + 2 {
            // Deuce comes round again; in a tie-break, only when the serve does too.
            match (tie_break, self.points) {
                (false, [4, 4]) => self.points = [3, 3],
                (true, [8, 8]) => self.points = [6, 6],
                _ => {}
            }
            return self;
        }
        self.games[winner] += 1;
        (self.points, self.server) = ([0, 0], 1 - self.server);
        if tie_break || self.games[winner] >= 6.max(self.games[1 - winner] + 2) {
            self.sets[winner] += 1;
            self.games = [0, 0];
        }
        self
    }
}

/// A match to this many sets, point by point. The two win 64% and 61% of points on their serve.
pub fn tennis(sets: u8) -> impl Game<State = Tennis, Outcome = usize> {
    from_fn(Tennis::default(), move |&score| {
        if let Some(winner) = score.sets.iter().position(|&won| won == sets) {
            return Step::end(winner);
        }
        let (server, held) = (score.serving(), [64, 61][score.serving()]);
        Step::weighted([
            (held, score.after_point(server)),
            (100 - held, score.after_point(1 - server)),
        ])
    })
}

/// A battle in Risk, fought to the end. The outcome is the attackers left, less the defenders left.
pub fn risk(attackers: i32, defenders: i32) -> impl Game<State = (i32, i32), Outcome = i32> {
    // For each number of dice on each side, the ways in which the defender loses 0, 1 or 2.
    let ways = |attack: u32, defence: u32| {
        let mut ways = [0u64; 3];
        for throw in 0..6u32.pow(attack + defence) {
            let mut dice: Vec<u32> =
                (0..attack + defence).map(|die| throw / 6u32.pow(die) % 6).collect();
            let (ours, theirs) = dice.split_at_mut(attack as usize);
            ours.sort_unstable();
            theirs.sort_unstable();
            ways[ours.iter().rev().zip(theirs.iter().rev()).filter(|(a, d)| a > d).count()] += 1;
        }
        ways
    };
    let table = [1, 2, 3].map(|attack| [1, 2].map(|defence| ways(attack, defence)));
    from_fn((attackers, defenders), move |&(a, d)| {
        if a == 0 || d == 0 {
            return Step::end(a - d);
        }
        let (ways, at_stake) =
            (table[a.min(3) as usize - 1][d.min(2) as usize - 1], a.min(d).min(2));
        Step::weighted((0..).zip(ways).map(|(lost, ways)| (ways, (a - at_stake + lost, d - lost))))
    })
}

/// A walk round a ring that may stop at any place, which is then the outcome.
pub fn ring(places: u32) -> impl Game<Outcome = u32> {
    from_fn((0, false), move |&(place, stopped)| {
        let by = |steps| ((place + steps) % places, false);
        if stopped {
            Step::end(place)
        } else {
            Step::weighted([(1, (place, true)), (3, by(1)), (2, by(places - 1))])
        }
    })
}

/// Each state leads to three random others, and one in ten to an end as well.
pub fn random_graph(states: u64) -> impl Game<State = u64, Outcome = u64> {
    from_fn(0, move |&state| {
        if state >= states {
            return Step::end(state - states);
        }
        let mut next = random(state);
        let exit = (u64::from(next().is_multiple_of(10)), states + next() % 3);
        Step::weighted(
            [(); 3].map(|()| (1 + next() % 9, next() % states)).into_iter().chain([exit]),
        )
    })
}

/// A walk on a square, with chances of this many digits, until it falls off the top or another side.
pub fn long_weights(side: i32, digits: u32) -> impl Game<Outcome = bool> {
    let quarter = Fraction::new(1, 4);
    let tilt = Fraction::new(3, 10).pow(digits);
    let chances =
        [&quarter + &tilt, &quarter - &tilt, &quarter + &tilt + &tilt, &quarter - &tilt - &tilt];
    from_fn((side / 3, side / 2), move |&(x, y)| {
        if !(0..side).contains(&x) || !(0..side).contains(&y) {
            return Step::end(y < 0);
        }
        Step::chances(chances.clone().into_iter().zip([
            (x + 1, y),
            (x - 1, y),
            (x, y + 1),
            (x, y - 1),
        ]))
    })
}

/// Pick one of `n` evenly, and then win with chance `1 / (i + 1)`.
pub fn star(n: u64) -> impl Game<Outcome = bool> {
    from_moves(0, move |&picked| match picked {
        0 => Step::uniform((1..=n).map(Next::State)),
        _ => Step::weighted([(1, Next::End(true)), (picked, Next::End(false))]),
    })
}

/// Each hub picks a spoke, which ends with its parity one time in six, or else goes to any hub.
pub fn hubs(hubs: u32, spokes: u32) -> impl Game<Outcome = u32> {
    from_moves(0, move |&place| {
        if place < hubs {
            return Step::uniform((hubs..hubs + spokes).map(Next::State));
        }
        let back = (0..hubs).map(|hub| (5, Next::State(hub)));
        Step::weighted(back.chain([(hubs.into(), Next::End(place % 2))]))
    })
}

/// Haddad and Monmege's chain, in which iteration seems to settle at once, far from the answer: from
/// the middle, go left with chance 7/10, and then win `side - 1` tosses in a row or start again.
pub fn haddad_monmege(side: i32) -> impl Game<State = i32, Outcome = bool> {
    from_fn(0i32, move |&place| match place {
        0 => Step::weighted([(7, -1), (3, 1)]),
        _ if place.abs() == side => Step::end(place < 0),
        _ => Step::uniform([0, place + place.signum()]),
    })
}
