//! Title chances in a relay tournament where every game is even.

mod support;

use std::process::ExitCode;

use whowins::relay::Relay;

const USAGE: &str = "\
Title chances in a relay (win-and-continue) tournament where every game is even.

  relay            three teams of five, as in the Nongshim Cup
  relay N          three teams of N
  relay A B C ...  teams of these sizes, in the order of the opening queue";

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let sizes: Vec<usize> = arguments
            .words()?
            .iter()
            .map(|word| support::whole_number(word))
            .collect::<Result<_, _>>()?;
        let sizes = match sizes[..] {
            [] => vec![5; 3],
            [n] => vec![n; 3],
            _ => sizes,
        };
        let relay = Relay::even(&sizes)?.with_solver(solver);
        let opening = relay
            .next_game()
            .map(|[a, b]| format!(" Teams {} and {} play first.", a.team(), b.team()));
        Ok(format!(
            "Teams of {sizes:?} players, and even games.{}\n\n{}",
            opening.unwrap_or_default(),
            relay.odds()?
        ))
    })
}
