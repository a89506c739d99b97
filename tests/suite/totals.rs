//! Totals, visits, the long run, traps and further starts.

#[path = "../../examples/monopoly/board.rs"]
mod board;

use std::collections::BTreeMap;

use num_traits::Pow;
use whowins::model::Model;
use whowins::{Chain, Fraction, Game, Solver, Step, from_fn, solve, visits_table};

use crate::games::{self, Craps};
use crate::json::{cases, entries, exact, read};
use crate::{assert_refused, explored, fraction};

#[test]
fn the_pass_line_of_craps() {
    let chain = explored(games::craps());
    let chips = chain.total(|_, &to| i8::from(to == Craps::Won) - i8::from(to == Craps::Lost));
    let chips = chips.unwrap();
    let edge = fraction("7/495");
    assert_eq!(chips.mean(), Some(&-&edge));
    assert_eq!(chips.variance(), Some(&(&edge * &edge).complement()));
    assert_eq!(format!("{:.10}", chips.standard_deviation().unwrap()), "0.9999000052");
    assert_eq!(
        ["win", "lose", "push"].map(|end| chips.mean_given(&end).cloned()),
        [Some(1.into()), Some((-1).into()), None]
    );
    let table = "\
mean                -0.01  -7/495
variance             1.00  244976/245025
standard deviation   1.00
mean given lose     -1.00  -1
mean given win       1.00  1";
    assert_eq!(format!("{chips:.2}"), table);
}

#[test]
fn the_rolls_of_craps() {
    let (decision, hand) = (explored(games::craps()), explored(games::craps_hand()));
    let is_open = |state: &Craps| matches!(state, Craps::ComeOut | Craps::Point(_));
    let visits = decision.visits(is_open).unwrap();
    assert_eq!(visits, [(false, Some(1.into())), (true, Some(fraction("557/165")))].into());
    assert_eq!(visits_table(&visits).to_string(), "false  1.0000  1\ntrue   3.3758  557/165");
    assert_eq!(hand.total(|_, _| 1).unwrap().mean(), Some(&fraction("1671/196")));
}

#[test]
fn the_squares_of_monopoly() {
    let shares = |sides, jail_ends_doubles| {
        let chain = explored(board::Monopoly { sides, jail_ends_doubles });
        chain.long_run(|token| token.square).unwrap()
    };
    for case in cases(include_str!("../data/monopoly.json")) {
        let shares = shares(read(&case["sides"]), read(&case["jail_ends_doubles"]));
        for (square, share) in entries(&case["exact"]) {
            assert_eq!(shares[square.parse::<u8>().unwrap()], exact(share), "{square}");
        }
    }
    // Project Euler publishes the three likeliest squares.
    for (sides, likeliest) in [(6, [10, 24, 0]), (4, [10, 15, 24])] {
        let shares = shares(sides, false);
        let mut squares = shares.outcomes().to_vec();
        squares.sort_by_key(|square| -&shares[square]);
        assert_eq!(squares[..3], likeliest);
    }
}

#[test]
fn pays_of_any_size_scale_the_total() {
    let chain = explored(games::ruin3([4, 5, 6]));
    let pay = |from: &[u32; 3], to: &[u32; 3]| i64::from(from[0]) - 2 * i64::from(to[1]);
    let plain = chain.total(pay).unwrap();
    let long = Fraction::from(2).pow(400u32) + Fraction::one();
    for unit in [fraction("1e-330"), -&long, long / fraction("3e90")] {
        let total = chain.total(|from, to| Fraction::from(pay(from, to)) * &unit).unwrap();
        assert_eq!(total.mean().unwrap(), &(plain.mean().unwrap() * &unit));
        assert_eq!(total.variance().unwrap(), &(plain.variance().unwrap() * &unit * &unit));
        assert_eq!(total.mean_given(&2).unwrap(), &(plain.mean_given(&2).unwrap() * &unit));
    }
}

#[test]
fn a_table_has_no_digit_that_only_a_float_believes() {
    // Tosses until the first head have a mean and a variance of 2.
    let total = explored(games::line(1)).total(|_, _| fraction("1e30")).unwrap();
    let table = format!("{total:.2}");
    assert!(table.ends_with(" 1414213562373095048801688724209.70"), "{table}");
    assert!(table.contains(".00  20000000… (61 digits)\n"), "{table}");
}

/// From 0, play ends at 1, stays at 2, or goes round 3, 4 and 5.
fn trapping() -> Chain<impl Game<State = u8, Outcome = &'static str>> {
    explored(from_fn(0, |&state| match state {
        0 => Step::weighted([(4, 0), (1, 1), (2, 2), (3, 3)]),
        1 => Step::end("out"),
        2 => Step::to(2),
        _ => Step::to(3 + (state + 1) % 3),
    }))
}

#[test]
fn only_a_trap_that_pays_takes_the_mean_away() {
    let chain = trapping();
    let before = chain.total(|&from, _| u8::from(from == 0)).unwrap();
    assert_eq!(before.mean(), Some(&fraction("5/3")));
    // These pays cancel in each round, but their sum never settles.
    let pay = |&from: &u8, _: &u8| [1, 0, 0, 1, -1, 0][usize::from(from)];
    let endless = chain.total(pay).unwrap();
    assert_eq!((endless.mean(), endless.variance()), (None, None));
    assert_eq!(endless.standard_deviation(), None);
    assert_eq!(endless.mean_given(&"out"), before.mean());
    assert!(endless.to_string().contains("for ever"));
    assert_eq!(chain.total_bounds(6, pay), Ok(None));
}

#[test]
fn visits_and_shares_of_a_periodic_and_reducible_chain() {
    let chain = trapping();
    let visits = chain.visits(|&state| state.min(2)).unwrap();
    let expected = [(0, Some(fraction("5/3"))), (1, Some(fraction("1/6"))), (2, None)];
    assert_eq!(visits, BTreeMap::from(expected));
    assert!(visits_table(&visits).to_string().ends_with("2  infinite"));
    let shares = chain.long_run(|&state| state).unwrap();
    assert_eq!(shares.probabilities(), ["0", "1/6", "1/3", "1/6", "1/6", "1/6"].map(fraction));
}

#[test]
fn traps_make_up_unfinished_play() {
    let chain = trapping();
    let traps = chain.traps().unwrap();
    assert_eq!(
        traps.iter().map(|trap| format!("{trap:.1}")).collect::<Vec<_>>(),
        ["33.3% stays for ever at 2", "50.0% stays for ever at 3, 4, 5"]
    );
    assert_eq!(traps[1].states(), [3, 4, 5]);
    assert_eq!(&(traps[0].chance() + traps[1].chance()), chain.odds().unwrap().unfinished());
    assert_eq!(explored(games::craps()).traps(), Ok(Vec::new()));
}

#[test]
fn a_game_that_is_over_at_once() {
    let chain = explored(from_fn((), |()| Step::<_, ()>::draw()));
    let total = chain.total(|(), ()| 5).unwrap();
    assert_eq!([total.mean(), total.mean_given_draw()], [Some(&Fraction::zero()); 2]);
    assert_eq!(chain.visits(|()| 0).unwrap()[&0], Some(Fraction::one()));
    assert_eq!(chain.long_run(|()| 0).unwrap()[0], Fraction::one());
}

#[test]
fn one_exploration_gives_the_table_of_risk() {
    assert_refused(explored(games::risk(10, 10)).odds_from(&(10, 9)), &["explore_from"]);
    let battles = || (1..=6).flat_map(|attackers| (1..=6).map(move |held| (attackers, held)));
    let chain = Solver::new().explore_from(games::risk(3, 2), battles()).unwrap();
    let table: BTreeMap<_, _> = chain.odds_from_every_state().unwrap().into_iter().collect();
    for battle @ (attackers, defenders) in battles() {
        let alone = solve(&games::risk(attackers, defenders)).unwrap();
        assert!(alone.iter().all(|(left, chance)| table[&battle][left] == *chance), "{battle:?}");
        assert_eq!(chain.odds_from(&battle).unwrap(), table[&battle]);
    }
    assert_eq!(table[&(1, 1)][1], fraction("5/12"));
}

#[test]
fn further_starts_change_no_question_about_the_games_own() {
    // Only the further starts lead to the trap at 9 and to the ending at 7.
    let game = from_fn(0, |&state| match state {
        0 => Step::uniform([0, 1]),
        1 | 7 => Step::end(state),
        8 => Step::uniform([0, 7, 9]),
        _ => Step::to(9),
    });
    let (own, wider) = (explored(game), Solver::new().explore_from(game, [8, 0, 8]).unwrap());
    assert_eq!(wider.states().len(), 5);
    assert_eq!(wider.odds_from(&8).unwrap().unfinished(), &fraction("1/3"));
    assert_eq!(wider.length().unwrap().to_string(), own.length().unwrap().to_string());
    assert_eq!(wider.total(|_, &to| to).unwrap().mean(), Some(&Fraction::one()));
    assert_eq!(wider.visits(|&state| state), own.visits(|&state| state));
    assert_eq!(wider.long_run(|&state| state), own.long_run(|&state| state));
    assert_eq!((wider.traps(), wider.median()), (own.traps(), own.median()));
    assert_eq!(wider.quantile(Fraction::one()), Ok(None));
    assert_eq!(wider.odds_bounds(3).unwrap().to_string(), "1  1\n7  0");
    assert!(wider.length_bounds(3).unwrap().unwrap().contains(&2.into()));
    assert_eq!(wider.race_bounds(2, 3).unwrap().to_string(), "player 0  0.667\nplayer 1  0.333");
    assert_eq!(wider.within(2).unwrap()[1], fraction("3/4"));
}

#[test]
fn endless_starts_are_refused() {
    let (game, solver) = (from_fn(0u64, |_| Step::end(())), Solver::new().max_work(1_000_000));
    assert_refused(solver.clone().max_states(100).explore_from(game, 0..), &["100 states"]);
    assert_refused(solver.explore_from(game, std::iter::repeat(0)), &["max_work"]);
}

/// After Storm's issues 49 and 705.
#[test]
fn a_models_rewards_stop_at_its_quoted_labels() {
    let text = "@type: DTMC\n@parameters\n\n@reward_models\ncost time \n@nr_states\n4\n@model\n\
        state 0 [0, 0] \"(n = 2)\" done\n//[n=2]\n\taction __NOLABEL__ [5, 0]\n\t\t0 : 1\n\
        state 1 [0, 1] init\n\taction go [1/2, 0]\n\t\t0 : 0.125\n\t\t2 : 7/8\n\
        state 2 [2, 1] \"not done\"\n\taction go [0, 0]\n\t\t1 : 5e-1\n\t\t3 : 0.5\n\
        state 3 [0, 0] \"(n = 3)\" done\n\taction __NOLABEL__ [0, 0]\n\t\t3 : 1\n";
    let model = Model::from_drn(text).unwrap();
    assert!(model.labels().eq(["(n = 2)", "(n = 3)", "done", "init", "not done"]));
    let odds = solve(&model.until(&["(n = 2)", "(n = 3)"]).unwrap()).unwrap();
    assert_eq!(odds.probabilities(), ["2/9", "7/9"].map(fraction));
    let chain = explored(model.until(&["done"]).unwrap());
    for (name, mean) in [("cost", "4"), ("time", "10/3")] {
        let reward = model.reward(name).unwrap();
        let total = chain.total(|from, to| reward(from, 0, to)).unwrap();
        assert_eq!(total.mean(), Some(&fraction(mean)));
    }
}

/// After issues 148 and 209 of R's markovchain.
#[test]
fn a_matrix_by_columns_is_answered_only_once_it_is_transposed() {
    let header = "\"\",\"0\",\"1\",\"2\",\"3\"\n";
    let by_columns = "\"0\",1,0.6,0,0\n\"1\",0,0,0.6,0\n\"2\",0,0.4,0,0\n\"3\",0,0,0.4,1\n";
    for read in [Model::from_csv, Model::from_csv_scaled] {
        assert_refused(read(&[header, by_columns].concat()), &["line 2", "transpose"]);
    }
    let by_rows = "\"0\",1,0,0,0\n\"1\",0.6,0,0.4,0\n\"2\",0,0.6,0,0.4\n\"3\",0,0,0,1\n";
    let model = Model::from_csv(&[header, by_rows].concat()).unwrap().starting_at("1").unwrap();
    let chain = explored(model.until(&["0", "3"]).unwrap());
    assert_eq!(chain.odds().unwrap().probabilities(), ["15/19", "4/19"].map(fraction));
    assert_eq!(chain.total(|_, _| 1).unwrap().mean(), Some(&fraction("35/19")));
}
