//! The relay in which teams pick their players, against a plain search of the whole tree.

use std::collections::VecDeque;

use num_traits::Zero;
use proptest::prelude::*;
use whowins::relay::{DrawRule, Player, Relay, Rivals};
use whowins::{Fraction, Game, Solver};

use crate::oracle::seeded;
use crate::{assert_refused, fraction};

#[derive(Clone, Debug)]
struct Team {
    number: usize,
    /// Strengths.
    on: Option<u64>,
    bench: Vec<u64>,
}

struct Search {
    team: usize,
    rivals: Rivals,
    both_out: Fraction,
}

impl Search {
    /// The team's chance of the title.
    fn value(&self, queue: &VecDeque<Team>) -> Fraction {
        if queue.len() == 1 {
            return u8::from(queue[0].number == self.team).into();
        }
        let mut places = [0, 1];
        places.sort_by_key(|&place| queue[place].number != self.team);
        let Some(place) = places.into_iter().find(|&place| queue[place].on.is_none()) else {
            return self.play(queue);
        };
        let mut values = (0..queue[place].bench.len()).map(|pick| {
            let mut queue = queue.clone();
            queue[place].on = Some(queue[place].bench.remove(pick));
            self.value(&queue)
        });
        match (queue[place].number == self.team, self.rivals) {
            (true, _) => values.max(),
            (false, Rivals::United) => values.min(),
            (false, _) => values.next(),
        }
        .unwrap()
    }

    fn play(&self, queue: &VecDeque<Team>) -> Fraction {
        let without = |losers: &[usize]| {
            let stays = (0..queue.len()).filter(|place| !losers.contains(place));
            let back = losers.iter().map(|&place| Team { on: None, ..queue[place].clone() });
            let back = back.filter(|team| !team.bench.is_empty());
            stays.map(|place| queue[place].clone()).chain(back).collect::<VecDeque<_>>()
        };
        let [x, y] = [0, 1].map(|place| Fraction::from(queue[place].on.unwrap()));
        let decided = (&x * self.value(&without(&[1])) + &y * self.value(&without(&[0]))) / (x + y);
        match without(&[0, 1]) {
            rest if rest.is_empty() || self.both_out.is_zero() => decided,
            rest => self.both_out.complement() * decided + &self.both_out * self.value(&rest),
        }
    }
}

fn best_chance(relay: &Relay, team: usize, rivals: Rivals) -> Fraction {
    let arena = Solver::new().arena(relay.picks(team, rivals).unwrap()).unwrap();
    arena.highest_chance(|&winner| winner == team).unwrap().value().unwrap()
}

fn check_picks(strengths: &[Vec<u64>], team: usize, [united, draws, lot]: [bool; 3]) {
    let rivals = if united { Rivals::United } else { Rivals::InOrder };
    let search = Search { team, rivals, both_out: Fraction::new(draws.into(), 4) };
    let mut relay = Relay::rated(strengths).unwrap();
    if draws {
        relay = relay.with_draws(search.both_out.clone(), DrawRule::BothOut).unwrap();
    }
    let mut orders = vec![(0..strengths.len()).collect()];
    if lot && strengths.len() == 3 {
        relay = relay.with_bye_by_lot().unwrap();
        orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]]
            .map(Vec::from)
            .into();
    }
    let fresh = |&number: &usize| Team { number, on: None, bench: strengths[number].clone() };
    let values = orders.iter().map(|order| search.value(&order.iter().map(fresh).collect()));
    assert_eq!(
        best_chance(&relay, team, rivals),
        values.sum::<Fraction>() / Fraction::from(orders.len())
    );
}

fn any_teams() -> impl Strategy<Value = Vec<Vec<u64>>> {
    let teams = prop::collection::vec(prop::collection::vec(1u64..30, 1..4), 2..5);
    teams.prop_filter("the search is exponential", |teams| teams.concat().len() <= 6)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn best_picks_equal_the_search(teams in any_teams(), team in 0..2usize, rules: [bool; 3]) {
        check_picks(&teams, team, rules);
    }
}

#[test]
fn picking_as_it_goes_beats_every_fixed_order() {
    let cup = Relay::rated(&[[5, 20, 1], [20, 2, 5], [1, 1, 20]]).unwrap();
    assert_eq!(cup.best_lineups(0).unwrap().chance(), &fraction("3467852257/12102274800"));
    assert_eq!(best_chance(&cup, 0, Rivals::InOrder), fraction("12233659283/42357961800"));
}

#[test]
fn picks_follow_live_results_and_have_names() {
    let cup = Relay::rated(&[[5, 20, 1], [20, 2, 5], [1, 7, 20]]).unwrap();
    let cup = cup.with_player_names(0, &["Ash", "Elm", "Oak"]).unwrap();
    let now = cup.with_next_player(Player::new(1, 2)).unwrap().after(&[1, 1]).unwrap();
    let team = |number, on, bench: &[u64]| Team { number, on, bench: bench.into() };
    let queue = [team(1, Some(5), &[20, 2]), team(0, None, &[20, 1]), team(2, None, &[7, 20])];
    let search = Search { team: 0, rivals: Rivals::United, both_out: Fraction::zero() };
    assert_eq!(best_chance(&now, 0, Rivals::United), search.value(&queue.clone().into()));

    let named = now.clone().with_next_player("Oak").unwrap();
    let mut queue = VecDeque::from(queue);
    queue[1] = team(0, Some(1), &[20]);
    assert_eq!(best_chance(&named, 0, Rivals::United), search.value(&queue));

    let picks = now.picks(0, Rivals::InOrder).unwrap();
    assert_eq!(
        picks.describe(&picks.start()),
        "team 0 (Elm or Oak, 2 left) v team 1 (player 2, 3 left), then team 2 (player 1, 2 left)"
    );
    let arena = Solver::new().arena(&picks).unwrap();
    let best = arena.highest_chance(|&winner| winner == 0).unwrap();
    let advice = best.advice(&picks.start()).unwrap().to_string();
    assert!(
        advice.contains("Elm") && advice.contains("Oak") && !advice.contains("Ash"),
        "{advice}"
    );
}

#[test]
fn picks_that_cannot_be_made_are_refused() {
    let cup = Relay::even(&[2, 63]).unwrap();
    assert_refused(cup.picks(2, Rivals::InOrder), &["no team 2"]);
    assert_refused(cup.picks(0, Rivals::United), &["64 players"]);
    assert_refused(whowins::solve(&cup.picks(0, Rivals::InOrder).unwrap()), &["Solver::arena"]);
    let all = Relay::even(&[64, 1]).unwrap().picks(0, Rivals::InOrder).unwrap();
    assert_refused(Solver::new().max_states(1000).arena(all), &["max_states"]);
}
