//! Stakes: what does a bet on the pass line of craps cost, and how far does it swing?

mod support;

use std::process::ExitCode;

use support::Setting::Value;
use support::whole_number;
use whowins::{Fraction, Step, dice, from_fn, visits_table};

const USAGE: &str = "\
The house edge and the spread of one chip on the pass line of craps.

  --odds N  once there is a point, back the bet with N more chips, which are paid at fair odds";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Bet {
    ComeOut,
    Point(i64),
    Won,
    Lost,
}

impl Bet {
    fn after(self, roll: i64) -> Self {
        match (self, roll) {
            (Self::ComeOut, 7 | 11) => Self::Won,
            (Self::ComeOut, 2 | 3 | 12) | (Self::Point(_), 7) => Self::Lost,
            (Self::ComeOut, point) => Self::Point(point),
            (Self::Point(point), _) if point == roll => Self::Won,
            _ => self,
        }
    }
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let mut odds = None;
        support::no_words(&arguments.read(&mut [("odds", Value(&mut odds))])?)?;
        let backing = Fraction::from(odds.as_deref().map_or(Ok(0u64), whole_number)?);

        let two_dice = dice::total("2d6")?;
        let chain = solver.explore(from_fn(Bet::ComeOut, |&bet| match bet {
            Bet::Won => Step::end("a win"),
            Bet::Lost => Step::end("a loss"),
            _ => Step::roll(&two_dice, |&roll| bet.after(roll)),
        }))?;
        let chips = chain.total(|&from, &to| match (from, to) {
            (Bet::Point(point), Bet::Won) => {
                Fraction::one() + &backing * &two_dice[7] / &two_dice[point]
            }
            (Bet::Point(_), Bet::Lost) => -(Fraction::one() + &backing),
            (_, Bet::Won) => 1.into(),
            (_, Bet::Lost) => (-1).into(),
            _ => 0.into(),
        })?;
        let edge = -chips.mean().ok_or("the bet may never be decided")?;
        Ok(format!(
            "{}\n\nhouse edge  {:.4}  {edge}\n\nChips won\n{chips}\n\nVisits\n{}",
            chain.odds()?,
            edge.percent(),
            visits_table(&chain.visits(|&bet| bet)?)
        ))
    })
}
