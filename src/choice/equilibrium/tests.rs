//! Floats only guess: spoiled guesses cost time, and never the answer. Bounds hold however coarse they are.

use proptest::prelude::*;

use crate::base::index::Id;
use crate::base::limits::Cutoffs;
use crate::choice::best_play::{Exits, Profile, Subgame};
use crate::engine::graph::StateId;
use crate::math::number::Int;
use crate::test_games::random;
use crate::test_oracle::check_cases;
use crate::test_oracle::mixes::{Node, Open, Stake, ratio};
use crate::test_oracle::turns::Act;
use crate::test_table_games::poker::{Rules, poker};
use crate::test_table_games::{blotto, random_matrix};
use crate::{Fraction, Game, Solver};

#[test]
fn a_spoiled_guess_is_never_taken_for_a_proof() {
    fn check(game: impl Game) {
        let solved = |spoil| {
            let solver = Solver::new().with_cutoffs(Cutoffs { spoil, ..Cutoffs::default() });
            solver.arena(&game).unwrap().payout_equilibrium().unwrap()
        };
        let value = solved(0.0).value(0).unwrap();
        for best in [0.02, 0.3].map(solved) {
            assert_eq!((best.value(0).unwrap(), best.regret()), (value.clone(), Fraction::zero()));
            assert_eq!(
                Solver::new().explore(&best).unwrap().payout().unwrap().mean(),
                Some(&value)
            );
        }
    }
    check(poker(Rules::kuhn(5)));
    check(random_matrix(13));
    check(blotto(3, [4, 3]));
}

/// With few bits, every allowance for rounding is large enough to be needed.
#[test]
fn coarse_values_keep_their_bounds() {
    check_cases(400, 70, any::<u64>(), |seed| {
        let next = &mut random(seed);
        let mut pick = |count: usize| (next() % count as u64) as usize;
        let (kind, regret_billionths) = (pick(4), if pick(4) == 0 { 10_000_000 } else { i64::MAX });
        let cutoffs = Cutoffs {
            most_exact_bits: 0,
            first_rounded_bits: 2 + pick(18),
            regret_billionths,
            spoil: [0.0, 0.02, 0.3][pick(3)],
            ..Cutoffs::default()
        };
        let game = Open::random(next, 2, kind > 0, true);
        let discount = [ratio(1, 1), ratio(4, 5), ratio(99, 100), ratio(1, 1)][kind].clone();
        let arena = Solver::new().with_cutoffs(cutoffs).arena(&game).unwrap();
        let best = match kind {
            0 => arena.payout_equilibrium(),
            3 => arena.score_equilibrium(|&winner, player| if winner == player { 1 } else { -1 }),
            _ => arena.discounted(discount.clone().into()).unwrap().payout_equilibrium(),
        };
        let Some((Some([low, high]), best)) =
            best.ok().map(|best| (best.solution.play.bounds.clone(), best))
        else {
            return false;
        };
        assert!(best.regret() <= Fraction::new(regret_billionths, 1_000_000_000));
        let mixes = game.mixes(2, |state, player| best.mix(&state, player));
        for (player, sign, bound) in [(0, 1, high), (1, -1, -low)] {
            let score = |winner: usize| ratio(if kind == 3 { [sign, -sign][winner] } else { 0 }, 1);
            let per_pay = if kind == 3 { 0 } else { sign };
            let stake = Stake { score: &score, per_pay, discount: discount.clone() };
            let reply = &game.values(&mixes, &stake)[0] + game.regret(&mixes, player, &stake, &[0]);
            assert!(reply <= bound.to_ratio());
            assert!(
                game.regret(&mixes, player, &stake, arena.states()) <= best.regret().to_ratio()
            );
        }
        true
    });
}

/// Solves all but the last two states, which are worth the exits' values. A pay of 1 counts as 10.
fn subgame(
    nodes: Vec<(usize, Vec<(i64, Act)>)>,
    exits: &[Fraction; 2],
    is_reply: bool,
) -> Vec<(Fraction, [Int; 2])> {
    let count = nodes.len();
    let nodes = nodes.into_iter().chain([(0, vec![(0, Act::Draw)]), (0, vec![(0, Act::Draw)])]);
    let game =
        Open(nodes.map(|(player, options)| Node { player, columns: None, options }).collect());
    let unguided = Cutoffs { guessing_sweeps: 0, ..Cutoffs::default() };
    let arena = Solver::new().with_cutoffs(unguided).arena(&game).unwrap();
    let solution = &arena.payout_equilibrium().unwrap().solution;
    let meter = &solution.meter();
    let objective = solution.stakes.objective(0, solution.played(), meter);
    let ids = (0..arena.states().len()).map(StateId::new);
    let members: Vec<_> = ids.filter(|&id| arena.states()[id] < count).collect();
    let exits = Exits { value: &|id| &exits[arena.states()[id] - count], unit: &Int::from(10) };
    let even = Profile::new(solution.played(), &mut meter.memory()).unwrap();
    let others = is_reply.then_some(&even);
    let solved = Subgame::solved(objective, &members, exits, others, &|_| String::new()).unwrap();
    let bounds = (0..).map(|place| solved.bounds(place, &Int::from(100)));
    let (values, fine) = (solved.exact_values(objective).unwrap(), Int::ONE << 300);
    for (place, value) in values.iter().enumerate() {
        let [low, high] =
            solved.bounds(place, &fine).map(|end| Fraction::from_parts(end, fine.clone()));
        assert!(low <= *value && *value <= high);
    }
    values.into_iter().zip(bounds).collect()
}

fn value(numerator: i64, denominator: i64, hundredths: [i64; 2]) -> (Fraction, [Int; 2]) {
    (Fraction::new(numerator, denominator), hundredths.map(Int::from))
}

#[test]
fn a_subgame_takes_in_its_exits_and_the_others_mixes() {
    let solved = |is_reply| {
        let first = vec![(1, Act::Go(vec![(1, 1), (2, 2)])), (0, Act::Go(vec![(1, 3)]))];
        let second = vec![(0, Act::Go(vec![(1, 0)])), (0, Act::Go(vec![(1, 3)]))];
        subgame(
            vec![(0, first), (1, second)],
            &[Fraction::new(7, 3), Fraction::new(-1, 7)],
            is_reply,
        )
    };
    // x = 10 + y/3 + 14/9, where y is -1/7, or else the mean of that and x.
    assert_eq!(solved(false), [value(725, 63, [1150, 1151]), value(-1, 7, [-15, -14])]);
    assert_eq!(solved(true), [value(1453, 105, [1383, 1384]), value(719, 105, [684, 685])]);
}

#[test]
fn a_side_stalls_in_a_subgame_to_avoid_the_least_loss() {
    for (player, exit) in [(0, -1), (0, 1), (1, -1), (1, 1)] {
        for weight in [1, 4] {
            let leave = Act::Go(vec![(weight, 0), (1, 1), (1, 2)]);
            let node = (player, vec![(0, leave), (0, Act::Go(vec![(1, 0)]))]);
            let found = subgame(vec![node], &[exit.into(), Fraction::zero()], false);
            let is_gain = (player == 0) == (exit > 0);
            assert_eq!(found[0].0, Fraction::new(if is_gain { exit } else { 0 }, 2));
        }
    }
}
