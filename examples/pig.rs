//! Best play in the dice game Pig, for two: what going first is worth, and when to hold.

mod support;

use std::fmt::Write;
use std::process::ExitCode;

use support::{Setting, whole_number};
use whowins::{Game, Policy, Step};

const USAGE: &str = "\
usage: pig [GOAL] [--at MINE,THEIRS,TURN] [--exact]

Players take turns to roll a die as often as they dare. A 1 loses the turn's points, and holding
banks them. The first to reach GOAL (100 by default) wins.

  --at 41,49,22   advice for this score, the rival's score and this turn's points
  --exact         the value as a fraction too";

struct Pig {
    goal: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Position {
    mover: u8,
    mine: u16,
    theirs: u16,
    turn: u16,
}

const HOLD: usize = 1;

impl Game for Pig {
    type State = Position;
    type Outcome = u8;

    fn start(&self) -> Position {
        Position::default()
    }

    fn step(&self, &now: &Position) -> Step<Position, u8> {
        if now.mine + now.turn >= self.goal {
            return Step::end(now.mover);
        }
        let pass =
            |banked| Position { mover: 1 - now.mover, mine: now.theirs, theirs: banked, turn: 0 };
        let roll = Step::uniform((1..=6).map(|face| match face {
            1 => pass(now.mine),
            _ => Position { turn: now.turn + face, ..now },
        }));
        let hold = Step::to(pass(now.mine + now.turn));
        Step::choose(now.mover.into(), [roll.named("roll"), hold.named("hold")])
    }

    fn describe(&self, now: &Position) -> String {
        format!("{} against {}, with {} in hand", now.mine, now.theirs, now.turn)
    }
}

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let (mut at, mut exact) = (None, false);
        let words = arguments
            .read(&mut [("at", Setting::Value(&mut at)), ("exact", Setting::Flag(&mut exact))])?;
        let goal = match &words[..] {
            [] => 100,
            [goal] => whole_number(goal)?,
            _ => return Err("give one goal at most; see --help".into()),
        };
        if !(1..=1000).contains(&goal) {
            return Err("the goal must be from 1 to 1000".into());
        }
        let at = at.map(|scores| position(&scores)).transpose()?;

        let best = solver.arena(Pig { goal })?.highest_chance(|&winner| winner == 0)?;
        let mut report = format!(
            "With best play to {goal}, the first player wins with chance {}.\n",
            best.value_bounds(12)?
        );
        if exact {
            writeln!(report, "That is {}.", best.value()?)?;
        }
        Ok(match at {
            Some(now) => format!("{report}\n{}", best.advice(&now)?),
            None => format!("{report}\n{}", when_to_hold(&best, goal)),
        })
    })
}

fn position(text: &str) -> Result<Position, String> {
    match text.split(',').map(whole_number).collect::<Result<Vec<u16>, _>>()?[..] {
        [mine, theirs, turn] => Ok(Position { mover: 0, mine, theirs, turn }),
        _ => Err("--at takes three numbers with commas between them".into()),
    }
}

fn when_to_hold(best: &Policy<Pig>, goal: u16) -> String {
    let scores = || (0..goal).step_by(usize::from(goal / 10).max(2));
    let row = |name: String, cell: &dyn Fn(u16) -> String| {
        scores().fold(format!("\n{name:>4}"), |row, theirs| format!("{row}{:>5}", cell(theirs)))
    };
    let rows = scores().map(|mine| {
        row(mine.to_string(), &|theirs| {
            let holds =
                |&turn: &u16| best.choice(&Position { mover: 0, mine, theirs, turn }) == Some(HOLD);
            (0..goal).find(holds).map_or_else(|| "-".into(), |turn| turn.to_string())
        })
    });
    format!(
        "The fewest points to hold on, by your score (down) and your rival's (across); - is never:{}{}",
        row(String::new(), &|theirs| theirs.to_string()),
        rows.collect::<String>()
    )
}
