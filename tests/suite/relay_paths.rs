//! Each figure of a forecast against a plain listing of every way that a small relay can go.

use std::collections::{BTreeMap, VecDeque};

use num_traits::Zero;
use proptest::prelude::*;
use whowins::relay::{DrawRule, Forecast, Player, Relay, Scenario};
use whowins::{Fraction, Game, Odds, Solver};

use crate::oracle::seeded;

#[derive(Clone, Debug, Default)]
pub struct Plain {
    pub strengths: Vec<Vec<u64>>,
    /// The chance of a draw that removes both players.
    pub both_out: Fraction,
    pub lot: bool,
}

#[derive(Clone, Debug)]
pub struct Path {
    pub chance: Fraction,
    queue: VecDeque<usize>,
    /// For each team, the place of the player who is up.
    up: Vec<usize>,
    /// `None` for a player who has not played.
    pub wins: Vec<Vec<Option<usize>>>,
    /// The teams that are out, the last to go first.
    out: VecDeque<usize>,
    /// Each game's teams, the winner first, and whether it was drawn.
    games: Vec<([usize; 2], bool)>,
}

impl Path {
    pub fn order(&self) -> Vec<usize> {
        self.queue.iter().chain(&self.out).copied().collect()
    }

    fn after(&self, teams: [usize; 2], drawn: bool, chance: Fraction) -> Self {
        let mut next = self.clone();
        next.chance *= chance;
        next.games.push((teams, drawn));
        next.queue.drain(..2);
        let mut gone = Vec::new();
        for (team, won) in [(teams[0], !drawn), (teams[1], false)] {
            *next.wins[team][self.up[team]].get_or_insert(0) += usize::from(won);
            next.up[team] += usize::from(!won);
            match (won, next.up[team] < self.wins[team].len()) {
                (true, _) => next.queue.push_front(team),
                (false, true) => next.queue.push_back(team),
                (false, false) => gone.push(team),
            }
        }
        next.out = gone.into_iter().chain(next.out).collect();
        next
    }
}

/// Every path whose first games have these winners, with its chance given that they do.
pub fn paths(plain: &Plain, winners: &[usize]) -> Vec<Path> {
    let (out, playing): (VecDeque<usize>, VecDeque<usize>) =
        (0..plain.strengths.len()).partition(|&team| plain.strengths[team].is_empty());
    let mut queues = vec![playing.clone()];
    if plain.lot {
        queues = [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]]
            .map(|order| order.map(|place| playing[place]).into())
            .to_vec();
    }
    let opening = |queue: &VecDeque<usize>| Path {
        chance: Fraction::new(1, queues.len() as i64),
        queue: queue.clone(),
        up: vec![0; plain.strengths.len()],
        wins: plain.strengths.iter().map(|team| vec![None; team.len()]).collect(),
        out: out.clone(),
        games: Vec::new(),
    };
    let (mut open, mut done): (Vec<Path>, _) = (queues.iter().map(opening).collect(), Vec::new());
    while let Some(path) = open.pop() {
        if path.queue.len() == 1 {
            done.push(path);
            continue;
        }
        let (a, b) = (path.queue[0], path.queue[1]);
        if let Some(&winner) = winners.get(path.games.len()) {
            open.push(path.after([winner, a + b - winner], false, Fraction::one()));
            continue;
        }
        let players_left: usize =
            path.queue.iter().map(|&team| path.wins[team].len() - path.up[team]).sum();
        let draw = if players_left > 2 { plain.both_out.clone() } else { Fraction::zero() };
        let [x, y] = [a, b].map(|team| Fraction::from(plain.strengths[team][path.up[team]]));
        let share = draw.complement() / (&x + &y);
        open.extend([path.after([a, b], false, x * &share), path.after([b, a], false, y * share)]);
        open.extend((!draw.is_zero()).then(|| path.after([a, b], true, draw)));
    }
    done
}

fn tally<K: Ord>(paths: &[Path], figure: impl Fn(&Path) -> K) -> BTreeMap<K, Fraction> {
    let total: Fraction = paths.iter().map(|path| &path.chance).sum();
    let mut tally = BTreeMap::<K, Fraction>::new();
    for path in paths {
        *tally.entry(figure(path)).or_default() += &path.chance / &total;
    }
    tally
}

fn possible<K: Ord + Clone>(odds: &Odds<K>) -> BTreeMap<K, Fraction> {
    odds.iter()
        .filter(|(_, chance)| !chance.is_zero())
        .map(|(key, chance)| (key.clone(), chance.clone()))
        .collect()
}

fn listed(odds: &Odds) -> BTreeMap<usize, Fraction> {
    odds.iter().map(|(&count, chance)| (count, chance.clone())).collect()
}

fn starting_with(paths: &[Path], games: &[([usize; 2], bool)]) -> Vec<Path> {
    paths.iter().filter(|path| path.games.starts_with(games)).cloned().collect()
}

fn champion(path: &Path) -> usize {
    path.queue[0]
}

fn any_relay() -> impl Strategy<Value = Plain> {
    let strength = prop_oneof![9 => 1u64..9, 1 => Just(u64::MAX)];
    (prop::collection::vec(prop::collection::vec(strength, 0..4), 2..7), 0i64..3, any::<bool>())
        .prop_filter_map("no players", |(mut strengths, draws, lot)| {
            let mut room = 7;
            for team in &mut strengths {
                team.truncate(room);
                room -= team.len();
            }
            let teams = strengths.iter().filter(|team| !team.is_empty()).count();
            (teams > 0).then(|| Plain {
                strengths,
                both_out: Fraction::new(draws, 5),
                lot: lot && teams == 3,
            })
        })
}

fn relay_of(plain: &Plain, replays: bool) -> Relay {
    let relay = Relay::rated(&plain.strengths).unwrap();
    let relay = if plain.lot { relay.with_bye_by_lot().unwrap() } else { relay };
    if plain.both_out.is_zero() {
        relay.with_draws(Fraction::new(replays.into(), 4), DrawRule::Replay).unwrap()
    } else {
        relay.with_draws(plain.both_out.clone(), DrawRule::BothOut).unwrap()
    }
}

fn check_forecast(plain: &Plain, replays: bool, pick: prop::sample::Index, played: usize) {
    let all = paths(plain, &[]);
    let history: Vec<_> = pick.get(&all).games.iter().copied().take(played).collect();
    let relay = history.iter().fold(relay_of(plain, replays), |relay, &([a, b], drawn)| {
        let relay = if replays && plain.both_out.is_zero() {
            relay.after_draw(a, b).unwrap()
        } else {
            relay
        };
        if drawn { relay.after_draw(a, b) } else { relay.after_game(a, b) }.unwrap()
    });
    let (forecast, paths) = (relay.forecast().unwrap(), starting_with(&all, &history));
    let longest = |path: &Path| path.wins.concat().into_iter().flatten().max().unwrap_or(0);

    assert_eq!(possible(forecast.title()), tally(&paths, champion));
    assert_eq!(forecast.title(), &whowins::solve(&relay).unwrap());
    assert_eq!(possible(forecast.opening()), tally(&all, champion));
    assert_eq!(possible(forecast.finishing_order()), tally(&paths, Path::order));
    assert_eq!(possible(forecast.games()), tally(&paths, |path| path.games.len()));
    assert_eq!(listed(forecast.longest_streak()), tally(&paths, longest));
    assert_eq!(forecast.players().len(), plain.strengths.concat().len());
    check_players(&forecast, &paths);
    let decisive = |scenario: &&Scenario| scenario.winner().is_some() || !plain.both_out.is_zero();
    let so_far: Vec<_> = forecast.so_far().iter().filter(decisive).collect();
    assert_eq!(so_far.len(), history.len());
    for (game, scenario) in so_far.into_iter().enumerate() {
        assert_eq!(
            possible(scenario.title()),
            tally(&starting_with(&all, &history[..=game]), champion)
        );
    }
    check_next_game(&forecast, &paths, &history);
}

fn check_players(forecast: &Forecast, paths: &[Path]) {
    for ours in forecast.players() {
        let (team, number) = (ours.player().team(), ours.player().number());
        let wins = tally(paths, |path| path.wins[team][number]);
        let mean = |value: fn(usize) -> usize| {
            wins.iter()
                .map(|(wins, chance)| chance * Fraction::from(wins.map_or(0, value)))
                .sum::<Fraction>()
        };
        assert_eq!(listed(ours.wins()), tally(paths, |path| path.wins[team][number].unwrap_or(0)));
        assert_eq!(ours.plays().complement(), wins.get(&None).cloned().unwrap_or_default());
        assert_eq!(ours.expected_wins(), mean(|wins| wins));
        assert_eq!(ours.expected_prize(), mean(|wins| (1..=wins).filter(|&win| win >= 3).count()));
    }
}

/// The listing has no replays, which only scale the other results' chances.
fn check_next_game(forecast: &Forecast, paths: &[Path], history: &[([usize; 2], bool)]) {
    let game_of =
        |scenario: &Scenario| (scenario.players().map(Player::team), scenario.winner().is_none());
    let next = tally(paths, |path| path.games.get(history.len()).copied());
    let listed: Vec<_> = forecast
        .next_game()
        .iter()
        .filter(|scenario| next.contains_key(&Some(game_of(scenario))))
        .collect();
    let decided: Fraction = listed.iter().map(|scenario| scenario.chance()).sum();
    assert_eq!(listed.len(), next.keys().flatten().count());
    for scenario in listed {
        let games = [history, &[game_of(scenario)]].concat();
        assert_eq!(scenario.chance() / &decided, next[&Some(game_of(scenario))]);
        assert_eq!(possible(scenario.title()), tally(&starting_with(paths, &games), champion));
    }
}

/// Along one path, the level is the number of players who are out.
fn check_levels(plain: &Plain, pick: prop::sample::Index) {
    let (mut relay, mut out) = (relay_of(plain, false), 0);
    assert_eq!(relay.level(&relay.start()), Some(0));
    for &([a, b], drawn) in &pick.get(&paths(plain, &[])).games {
        relay = if drawn { relay.after_draw(a, b) } else { relay.after_game(a, b) }.unwrap();
        out += 1 + u64::from(drawn);
        assert_eq!(relay.level(&relay.start()), Some(out));
    }
}

fn check_lineups(plain: &Plain) {
    let size = plain.strengths[0].len();
    let orders = (0..size.pow(size as u32)).map(|code| {
        (0..size).rev().map(|place| code / size.pow(place as u32) % size).collect::<Vec<_>>()
    });
    let chance = |order: &Vec<usize>| {
        let mut plain = plain.clone();
        plain.strengths[0] = order.iter().map(|&number| plain.strengths[0][number]).collect();
        tally(&paths(&plain, &[]), champion).remove(&0).unwrap_or_default()
    };
    let mut orders: Vec<_> = orders
        .filter(|order| (0..size).all(|number| order.contains(&number)))
        .map(|order| (chance(&order), order))
        .collect();
    let top = orders.iter().map(|(chance, _)| chance).max().unwrap().clone();
    orders.retain(|(chance, _)| *chance == top);
    let best = relay_of(plain, false).best_lineups(0).unwrap();
    assert_eq!(best.chance(), &top);
    assert_eq!(best.choices(), orders.into_iter().map(|(_, order)| order).collect::<Vec<_>>());
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn a_forecast_equals_the_listing(plain in any_relay(), replays: bool, pick: prop::sample::Index, played in 0usize..5) {
        check_forecast(&plain, replays, pick, played);
    }

    #[test]
    fn the_level_counts_the_players_who_are_out(plain in any_relay(), pick: prop::sample::Index) {
        check_levels(&plain, pick);
    }

    #[test]
    fn the_best_lineups_are_all_the_best(plain in any_relay()) {
        check_lineups(&plain);
    }
}

#[test]
fn a_lot_treats_equal_teams_equally() {
    let judo =
        Relay::even(&[2; 3]).unwrap().with_draws(Fraction::new(1, 2), DrawRule::BothOut).unwrap();
    assert_eq!(
        judo.with_bye_by_lot().unwrap().odds().unwrap().probabilities(),
        vec![Fraction::new(1, 3); 3]
    );
}

#[test]
fn a_step_is_a_game_even_with_a_lot_or_replays() {
    let mean = |relay: &Relay| {
        Solver::new().explore(relay).unwrap().length().unwrap().mean().unwrap().clone()
    };
    let single = Relay::even(&[1; 3]).unwrap().with_bye_by_lot().unwrap();
    assert_eq!(mean(&single), 2.into());
    assert_eq!(mean(&single.with_draws(Fraction::new(1, 3), DrawRule::Replay).unwrap()), 3.into());
}

#[test]
fn long_streaks_equal_the_listing() {
    // Here one streak can follow another that is just as long.
    let plain = Plain {
        strengths: vec![vec![3, 1, 4, 1], vec![5, 9, 2, 6], vec![5, 3, 5]],
        ..Plain::default()
    };
    let (forecast, paths) = (relay_of(&plain, false).forecast().unwrap(), paths(&plain, &[]));
    let longest = |path: &Path| path.wins.concat().into_iter().flatten().max().unwrap();
    assert_eq!(listed(forecast.longest_streak()), tally(&paths, longest));
    check_players(&forecast, &paths);
}

#[test]
fn a_queue_too_long_for_a_word_plays_the_same() {
    // Empty teams widen every seat, so that the queue fits a word only once a team is out.
    let mut strengths = vec![vec![2, 1], vec![3], vec![1], vec![5, 2], vec![4], vec![1]];
    let narrow = Plain { strengths: strengths.clone(), ..Plain::default() };
    strengths.resize(300, Vec::new());
    let wide = Relay::rated(&strengths).unwrap();
    assert_eq!(possible(&wide.odds().unwrap()), tally(&paths(&narrow, &[]), champion));
    let levels = [&[][..], &[0], &[0, 0, 3]]
        .map(|winners| wide.level(&wide.after(winners).unwrap().start()));
    assert_eq!(levels, [0, 1, 3].map(Some));
}
