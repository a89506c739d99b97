//! Best play in solitaire Yahtzee, proved: the mean score, and what to do with any roll.

mod rules;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use rules::{BOXES, Card, Dice, Jokers, YAHTZEE, yahtzee};
use support::Setting::{Flag, Value};
use support::tablebase::Options;
use support::{list, whole_number};
use whowins::Bounds;

const USAGE: &str = "\
usage: yahtzee [DICE] [--rerolls N] [--open BOXES] [--upper TOTAL] [--fifty] [--jokers RULE]
               [--from-here] [--spread]

Gives the mean score under best play, and advice for DICE such as 1,3,3,4,6 or 13346.

  --rerolls 1          the rerolls that are left (2 by default)
  --open ones,chance   the boxes that are open (all by default): ones to sixes, three-of-a-kind,
                       four-of-a-kind, full-house, small-straight, large-straight, yahtzee, chance
  --upper 40           the upper boxes' total so far
  --fifty              the Yahtzee box holds 50
  --jokers free        forced (the default), free, or none for no extra Yahtzees at all
  --from-here          solve only the rest of the game from this card, which is quicker
  --spread             draw the chances of the scores too, which takes longer";

fn main() -> ExitCode {
    support::run(&format!("{USAGE}\n{}", Options::USAGE), |arguments, solver| {
        let [mut rerolls, mut open, mut upper, mut jokers] = Default::default();
        let [mut has_fifty, mut from_here, mut has_spread] = [false; 3];
        let (words, options) = Options::read(
            arguments,
            vec![
                ("rerolls", Value(&mut rerolls)),
                ("open", Value(&mut open)),
                ("upper", Value(&mut upper)),
                ("jokers", Value(&mut jokers)),
                ("fifty", Flag(&mut has_fifty)),
                ("from-here", Flag(&mut from_here)),
                ("spread", Flag(&mut has_spread)),
            ],
        )?;
        let jokers = match jokers.map(|rule| rule.trim().to_lowercase()).as_deref() {
            None | Some("forced") => Jokers::Forced,
            Some("free") => Jokers::Free,
            Some("none") => Jokers::None,
            Some(other) => {
                return Err(format!("--jokers is forced, free or none, not {other:?}").into());
            }
        };
        let empty = Card { open: (1 << BOXES.len()) - 1, upper: 0, has_fifty: false };
        let open = open.map_or(Ok(empty.open), |names| boxes(&names))?;
        if has_fifty && open >> YAHTZEE & 1 == 1 {
            return Err("with --fifty the yahtzee box is filled, so leave it out of --open".into());
        }
        let upper = upper.map_or(Ok(0), |total| whole_number::<u8>(&total))?.min(63);
        let card = Card { open, upper, has_fifty: has_fifty && jokers != Jokers::None };
        let dice = dice(&words.concat(), rerolls.map_or(Ok(2), |count| whole_number(&count))?)?;

        let game = yahtzee(if from_here { card } else { empty }, jokers);
        let base = options.build(&solver, game, 8, whowins::TablebaseBuilder::highest_payout)?;
        let rest = if from_here { " from this card on" } else { "" };
        let advice = base.advice(&(card, dice))?;
        let spread = if has_spread { spread(&base.payout_odds()?) } else { String::new() };
        Ok(format!("Best play scores {} on average{rest}.\n\n{spread}{advice}", base.value()))
    })
}

/// Scores go in bands of 20, and the long tail of extra Yahtzees in the last.
fn spread(scores: &Bounds<i64>) -> String {
    let up_to = |most| scores.chance(|&score| score <= most);
    let lower_half = scores.outcomes().partition_point(|&most| up_to(most).to_f64() < 0.5);
    format!(
        "The median is {}, and 300 or more has the chance {:.6}. By bands, each from its number up:\n\n{}\n\n",
        scores.outcomes()[lower_half],
        scores.chance(|&score| score >= 300),
        scores.map(|score| 500.min(score / 20 * 20)).bars()
    )
}

fn boxes(names: &str) -> Result<u16, String> {
    let bit = |name: &str| {
        let place = BOXES.iter().position(|known| known.eq_ignore_ascii_case(name));
        place.map(|place| 1 << place).ok_or(format!("{name:?} is not a box; see --help"))
    };
    let open = list(names).try_fold(0, |open, name| bit(name).map(|bit| open | bit))?;
    if open == 0 { Err("one box at least must be open".into()) } else { Ok(open) }
}

/// No dice stand for a first roll to show.
fn dice(text: &str, rerolls: u8) -> Result<Dice, String> {
    let faces: Vec<char> =
        list(if text.is_empty() { "13346" } else { text }).flat_map(str::chars).collect();
    if faces.len() != 5 || !faces.iter().all(|face| ('1'..='6').contains(face)) {
        return Err(format!("{text:?} is not five dice from 1 to 6"));
    } else if rerolls > 2 {
        return Err("a turn has two rerolls at most".into());
    }
    let count = |face| faces.iter().filter(|&&shown| shown == face).count() as u8;
    Ok(Dice { counts: ['1', '2', '3', '4', '5', '6'].map(count), rerolls })
}
