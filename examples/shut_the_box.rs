//! Shut the Box, alone: the best chance to shut every tile, and the lowest mean score.

mod support;

use std::fmt::Write;
use std::process::ExitCode;

use support::{Setting, whole_number};
use whowins::{Game, Step, dice, from_fn};

const USAGE: &str = "\
usage: shut_the_box [TILES] [--roll TOTAL]

Tiles from 1 to TILES (9, and 12 at most) start open. Roll two dice, and shut any open tiles that
add up to the roll, until none do. The score is the sum of the tiles that are left.

  --roll 8   advice for this first roll (8 by default)";

/// The open tiles, as bits from 1 up, and the roll once it has been made.
type Position = (u16, Option<i64>);

fn tiles(set: u16) -> impl Iterator<Item = i64> {
    (1..16).filter(move |tile| set >> tile & 1 == 1)
}

fn listed(set: u16) -> String {
    tiles(set).map(|tile| tile.to_string()).collect::<Vec<_>>().join(" ")
}

/// The outcome is the score.
fn game(all: u16) -> Result<impl Game<State = Position, Outcome = i64>, whowins::Error> {
    let two_dice = dice::total("2d6")?;
    let adding_to =
        |roll| (0..=all).step_by(2).filter(|&set| tiles(set).sum::<i64>() == roll).collect();
    let sets: Vec<Vec<u16>> = (0..=12).map(adding_to).collect();
    let game = from_fn((all, None), move |&(open, roll): &Position| {
        let Some(roll) = roll else { return Step::roll(&two_dice, |&roll| (open, Some(roll))) };
        let mut fitting = sets[roll as usize].iter().filter(|&&set| open & set == set).peekable();
        if fitting.peek().is_none() {
            return Step::end(tiles(open).sum());
        }
        Step::choose(
            0,
            fitting.map(|&set| Step::to((open ^ set, None)).named(format!("shut {}", listed(set)))),
        )
    });
    Ok(game.with_describe(|&(open, roll)| {
        format!("tiles {} and a roll of {}", listed(open), roll.unwrap_or(0))
    }))
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let mut roll = None;
        let count: u8 = match &arguments.read(&mut [("roll", Setting::Value(&mut roll))])?[..] {
            [] => 9,
            [count] => whole_number(count)?,
            _ => return Err("give one number of tiles at most; see --help".into()),
        };
        let roll = roll.map_or(Ok(8), |roll| whole_number(&roll))?;
        if !(1..=12).contains(&count) || !(2..=12).contains(&roll) {
            return Err("the tiles must number from 1 to 12, and a roll be from 2 to 12".into());
        }

        let all = (2 << count) - 2;
        let arena = solver.arena(game(all)?)?;
        let (bold, careful) =
            (arena.highest_chance(|&score| score == 0)?, arena.lowest_score(|&score| score)?);
        let (chance, score) = (bold.value()?, careful.value()?);
        let mut report = String::new();
        writeln!(
            report,
            "Playing to shut the box does so with chance {:.4}, or {chance}.",
            chance.percent()
        )?;
        // A policy is a game, so it answers other questions too.
        let also = solver.solve(&careful)?[0].percent();
        writeln!(
            report,
            "Playing for a low score gets {score:.4} on average, and shuts it with chance {also:.4}."
        )?;
        writeln!(report, "\nTo shut the box: {}", bold.advice(&(all, Some(roll)))?)?;
        Ok(report)
    })
}
