//! Queries on model files. Reading the file is not part of the workload.

use std::error::Error;

use whowins::model::Model;
use whowins::{Fraction, Solver};

use super::{Answer, listed};

const USAGE: &str = "write `drn FILE reach|reward none|min|max LABEL [REWARD]`";

/// The chance of reaching a label, or the mean reward until then.
pub struct Query {
    model: Model,
    direction: String,
    label: String,
    reward: Option<String>,
}

impl Query {
    /// From the words after `drn`.
    pub fn read(words: &[&str]) -> Result<Self, Box<dyn Error>> {
        let (file, direction, label, reward) = match *words {
            [file, "reach", direction, label] => (file, direction, label, None),
            [file, "reward", direction, label, name] => (file, direction, label, Some(name.into())),
            _ => return Err(USAGE.into()),
        };
        let model = Model::from_drn(&std::fs::read_to_string(file)?)?;
        Ok(Self { model, direction: direction.into(), label: label.into(), reward })
    }

    pub fn answer(&self) -> Answer {
        let (solver, game) = (Solver::new().max_work(u64::MAX), self.model.until(&[&self.label])?);
        let reward = self.reward.as_deref().map(|name| self.model.reward(name)).transpose()?;
        let value: Fraction = match (self.direction.as_str(), reward) {
            ("none", None) => solver.solve(&game)?[0].clone(),
            ("min", None) => solver.arena(game)?.lowest_chance(|_| true)?.value()?,
            ("max", None) => solver.arena(game)?.highest_chance(|_| true)?.value()?,
            // A chain is an arena too, whose value is the mean without the variance.
            ("none" | "min", Some(reward)) => solver.arena(game)?.lowest_total(reward)?.value()?,
            ("max", Some(reward)) => solver.arena(game)?.highest_total(reward)?.value()?,
            _ => return Err(USAGE.into()),
        };
        Ok(listed([value]))
    }
}
