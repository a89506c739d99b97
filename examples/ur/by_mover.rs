//! The same game with a position for each mover, and coarser levels. Files that release 0.3 saved have
//! their values in its order.

use whowins::{Error, Game, Step, from_turns};

use super::rules::{MOVES, Position, dice};

type Seated = (usize, Position);

pub fn ur(
    pieces: u8,
) -> Result<impl Game<State = (Seated, Option<u8>), Outcome = usize> + Sync, Error> {
    let game =
        from_turns((0, Position::default()), dice()?, move |&(mover, at): &Seated, &roll| {
            let go = |(next, at): Seated| Step::to((mover ^ next, at));
            let moves = at.movable(roll, pieces).map(|from| {
                let step = at.moved(from, from + roll, pieces).map_or(Step::end(mover), go);
                step.named(MOVES[usize::from(from)])
            });
            if moves.len() == 0 { go((1, at.passed())) } else { Step::choose(mover, moves) }
        });
    Ok(game.with_level(|(_, at)| (at.my_home + at.their_home).into()))
}
