//! Games whose chances depend on p, for the tests and the benchmarks.

#![allow(dead_code, reason = "each user of this file plays only some of the games")]

use whowins::{Game, Polynomial, Step, from_fn};

/// A step to the first state with chance p, and else to the second.
pub fn toss<S: std::hash::Hash, O>() -> impl Fn(S, S) -> Step<S, O> {
    let (p, q) = (Polynomial::p(), Polynomial::p().complement());
    move |heads, tails| Step::symbolic([(p.clone(), heads), (q.clone(), tails)])
}

/// From half of `goal` coins, gain one with chance p and else lose one. `true` is reaching the goal.
pub fn roulette(goal: u32) -> impl Game<State = u32, Outcome = bool> {
    let toss = toss();
    from_fn(goal / 2, move |&coins| {
        if coins == 0 || coins == goal { Step::end(coins > 0) } else { toss(coins + 1, coins - 1) }
    })
}

/// So many games of tennis are needed, and each point is won with chance p. `true` is winning.
pub fn tennis(games: u8) -> impl Game<Outcome = bool> {
    let toss = toss();
    from_fn(([0; 2], [0; 2]), move |&(won, points): &([u8; 2], [u8; 2])| {
        let after = |winner: usize| {
            let (mut won, mut points) = (won, points);
            points[winner] += 1;
            if points[winner] >= 4.max(points[1 - winner] + 2) {
                won[winner] += 1;
                points = [0; 2];
            }
            (won, if points == [4; 2] { [3; 2] } else { points })
        };
        if won.contains(&games) { Step::end(won[0] == games) } else { toss(after(0), after(1)) }
    })
}

/// A walk on a square that drifts east with chance p, until it steps off one of the four sides.
pub fn drift(side: i32) -> impl Game<Outcome = usize> {
    let half = Polynomial::from(whowins::Fraction::new(1, 2));
    let (east, west) = (Polynomial::p() * &half, Polynomial::p().complement() * &half);
    let quarter = &half * &half;
    from_fn((side / 2, side / 3), move |&(x, y)| {
        if let Some(edge) = [x == side, x < 0, y == side, y < 0].iter().position(|&is_off| is_off) {
            return Step::end(edge);
        }
        let chances = [&east, &west, &quarter, &quarter].map(Clone::clone);
        Step::symbolic(chances.into_iter().zip([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]))
    })
}
