//! Best play in the Royal Game of Ur, proved: what going first is worth, and which piece to move.

mod by_mover;
mod rules;
#[path = "../support/mod.rs"]
mod support;

use std::process::ExitCode;

use rules::{Position, ur};
use support::Setting::Value;
use support::tablebase::Options;
use support::{list, whole_number};

const USAGE: &str = "\
usage: ur [PIECES] [--roll N] [--mine SQUARES] [--theirs SQUARES]

Gives the first player's chance with PIECES a side (3 by default; the real game has 7, which takes
nearly 8 GB), and advice for that player's roll. The path has the squares 1 to 14, and 15 is home.

  --roll 2         the roll, from 0 to 4 (2 by default)
  --mine 3,8,15    where the mover's pieces are, but for those that wait
  --theirs 5,12    the same for the other side";

fn main() -> ExitCode {
    support::run(&format!("{USAGE}\n{}", Options::USAGE), |arguments, solver| {
        let [mut roll, mut mine, mut theirs] = Default::default();
        let settings = vec![
            ("roll", Value(&mut roll)),
            ("mine", Value(&mut mine)),
            ("theirs", Value(&mut theirs)),
        ];
        let (words, options) = Options::read(arguments, settings)?;
        let pieces = match &words[..] {
            [] => 3,
            [count] => whole_number(count)?,
            _ => return Err("give one number of pieces at most; see --help".into()),
        };
        let roll = roll.map_or(Ok(2), |roll| whole_number(&roll))?;
        if !(1..=7).contains(&pieces) || roll > 4 {
            return Err("the pieces must number from 1 to 7, and a roll be from 0 to 4".into());
        }
        let (mine, my_home) = side(&mine.unwrap_or_default(), pieces)?;
        let (theirs, their_home) = side(&theirs.unwrap_or_default(), pieces)?;

        let solver = solver.max_states(usize::MAX).max_memory(20_000_000_000).max_work(u64::MAX);
        let state = ((0, Position { mine, theirs, my_home, their_home }), Some(roll));
        let base =
            options.build(&solver, ur(pieces)?, 8, |base| base.equilibrium(|&winner| winner));
        let (value, advice) = match base {
            Ok(base) => (base.value(), base.advice(&state)?),
            Err(error) if options.loads() => {
                let game = by_mover::ur(pieces)?;
                let base =
                    options.build(&solver, game, 8, |base| base.highest_chance(|&won| won == 0));
                let base = base.map_err(|_| error)?;
                (base.value(), base.advice(&state)?)
            }
            Err(error) => return Err(error),
        };
        Ok(format!(
            "With {pieces} a side, the first player wins with chance {value}: from {:.14} to {:.14}.\n\n{advice}",
            value.low(),
            value.high(),
        ))
    })
}

/// The squares as bits, and how many pieces are home.
fn side(text: &str, pieces: u8) -> Result<(u16, u8), String> {
    let squares = list(text).map(whole_number).collect::<Result<Vec<u8>, _>>()?;
    if squares.len() > pieces.into() {
        return Err(format!("{text:?} has more than {pieces} pieces"));
    }
    squares.into_iter().try_fold((0, 0), |(board, home), square| match square {
        15 => Ok((board, home + 1)),
        1..15 if board >> square & 1 == 0 => Ok((board | 1 << square, home)),
        _ => Err(format!("square {square} is not from 1 to 15, or has two pieces")),
    })
}
