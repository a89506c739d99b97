//! The entries of a DRN file up to `@model`.

use foldhash::HashMap;

use super::lines::{Lines, whole_number, without_comment};
use crate::base::text;

const READABLE: &str = "only a DTMC or an MDP with plain numbers can be read";

#[derive(Default)]
pub(super) struct Header<'t> {
    pub(super) has_choices: bool,
    pub(super) states: Claim,
    pub(super) choices: Option<Claim>,
    pub(super) reward_names: Vec<&'t str>,
    /// The text that each `$name` stands for.
    pub(super) placeholders: HashMap<&'t str, &'t str>,
}

/// A count to check the body against. Nothing is allocated on its word.
#[derive(Clone, Copy, Default)]
pub(super) struct Claim {
    pub(super) count: usize,
    pub(super) line: usize,
}

pub(super) fn read<'t>(lines: &mut Lines<'t>) -> Result<Header<'t>, String> {
    let (mut header, mut seen) = (Header::default(), Vec::new());
    loop {
        let line = without_comment(lines.next().ok_or("the file ends before @model")?);
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let (key, value) = (key.trim_end().to_ascii_lowercase(), value.trim_start());
        match (key.as_str(), value) {
            _ if seen.contains(&key) => return Err(format!("{key} is given twice")),
            ("@type", kind) => header.has_choices = has_choices(kind)?,
            ("@value_type", kind) => check_values(kind)?,
            ("@parameters", "") => {
                if let Some(names) = lines.next_value().map(text::excerpt) {
                    return Err(format!("this is a parametric model, in {names}; {READABLE}"));
                }
            }
            ("@placeholders", "") => {
                while let Some(line) = lines.next_value() {
                    let (name, value) = line.split_once(':').ok_or("expected $name : value")?;
                    if header.placeholders.insert(name.trim(), without_comment(value)).is_some() {
                        return Err(format!("{} is given twice", text::quoted(name.trim())));
                    }
                }
            }
            ("@reward_models", "") => {
                // A name may be empty, so each space counts.
                let names = lines.next_raw_value().map(|line| line.split([' ', '\t']));
                header.reward_names = names.map(Iterator::collect).unwrap_or_default();
                if header.reward_names.len() > 1 && header.reward_names.last() == Some(&"") {
                    header.reward_names.pop();
                }
            }
            ("@nr_states", "") => header.states = claim(lines)?,
            ("@nr_choices", "") => header.choices = Some(claim(lines)?),
            ("@model", "") => {
                return match ["@type", "@nr_states"]
                    .into_iter()
                    .find(|key| !seen.iter().any(|own| own == key))
                {
                    Some(key) => Err(format!("{key} must come before @model")),
                    None => Ok(header),
                };
            }
            _ => {
                return Err(format!(
                    "{} is not in a DRN header, which has lines such as \"@type: DTMC\", and \
                     counts and names on lines of their own",
                    text::quoted(line)
                ));
            }
        }
        seen.push(key);
    }
}

fn has_choices(kind: &str) -> Result<bool, String> {
    match kind.to_ascii_uppercase().as_str() {
        "DTMC" => Ok(false),
        "MDP" => Ok(true),
        _ => Err(format!("the model's type is {}; {READABLE}", text::quoted(kind))),
    }
}

fn check_values(kind: &str) -> Result<(), String> {
    match kind.to_ascii_lowercase().as_str() {
        // Parameters, if there are any, are refused where they are listed.
        "double" | "rational" | "parametric" => Ok(()),
        _ => Err(format!("the model's value type is {}; {READABLE}", text::quoted(kind))),
    }
}

fn claim(lines: &mut Lines<'_>) -> Result<Claim, String> {
    let value = without_comment(lines.next_value().ok_or("a count must follow on the next line")?);
    match whole_number(value, "a count")? {
        0 => Err("a model needs at least one state, with a choice".into()),
        count => Ok(Claim { count, line: lines.number }),
    }
}
