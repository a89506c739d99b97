//! A forecast from the middle of a Nongshim-style cup, ready to post.

mod support;

use std::process::ExitCode;

use whowins::relay::{Player, Relay};

const USAGE: &str = "\
Forecasts a cup between Korea, Japan and China, with invented ratings.

  forecast                   after six sample games
  forecast WINNER:LOSER ...  after these games, such as Korea:Japan China:Korea";

const TEAMS: [&str; 3] = ["Korea", "Japan", "China"];
const RATINGS: [[f64; 5]; 3] = [
    [3560.0, 3610.0, 3640.0, 3690.0, 3850.0],
    [3420.0, 3450.0, 3490.0, 3540.0, 3580.0],
    [3620.0, 3650.0, 3670.0, 3690.0, 3720.0],
];
const SAMPLE_GAMES: [&str; 6] =
    ["Korea:Japan", "Korea:China", "Japan:Korea", "China:Japan", "China:Korea", "China:Japan"];

fn main() -> ExitCode {
    support::run(USAGE, |arguments, solver| {
        let mut cup =
            Relay::elo(&RATINGS)?.with_team_names(&TEAMS)?.with_bye_by_lot()?.with_solver(solver);
        for team in TEAMS {
            cup = cup.with_player_names(
                team,
                &[1, 2, 3, 4, 5].map(|place| format!("{}{place}", &team[..1])),
            )?;
        }
        let mut games = arguments.words()?;
        if games.is_empty() {
            games = SAMPLE_GAMES.map(String::from).to_vec();
        }
        for game in &games {
            let (winner, loser) = game
                .split_once([':', '：'])
                .ok_or_else(|| format!("write {game:?} as WINNER:LOSER"))?;
            cup = cup.after_game(winner, loser)?;
        }

        let mut lines = vec![format!(
            "Cup forecast after game {} (the Elo ratings are invented)\n\nStill in",
            cup.games_played()
        )];
        let rated = |player: Player| {
            Ok(format!("{} {}", cup.name(player)?, RATINGS[player.team()][player.number()]))
        };
        for team in TEAMS {
            let left: Vec<String> =
                cup.players_left(team)?.map(rated).collect::<Result<_, whowins::Error>>()?;
            lines.push(format!(
                "  {team}  {}",
                if left.is_empty() { "nobody".into() } else { left.join(", ") }
            ));
        }
        if let (Some((holder, wins)), Some([_, challenger])) = (cup.streak(), cup.next_game()) {
            lines.push(format!(
                "\nNext: {} (on a streak of {wins}) against {}",
                cup.name(holder)?,
                cup.name(challenger)?
            ));
        }
        lines.push(format!("\n{}", cup.forecast()?));
        Ok(lines.join("\n"))
    })
}
