//! What follows each result of a turn, as flat lists in floats: the form that a tablebase reads.

use std::ops::Range;

use super::pay::Pay;
use super::step::{Kind, Step};
use super::survey::{Player, Role, Survey};
use super::view::Knowledge;
use crate::math::number::float::Scaled;
use crate::math::number::{Fraction, Int};

/// A result's number, and where the turn has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Use {
    number: u32,
    /// Then the step after it may not be a choice.
    as_option: bool,
    /// Then the step after it may not be illegal.
    as_state: bool,
}

impl Use {
    /// The only result of a game without turns.
    pub(crate) const WHOLE_STEP: Self = Self::as_state(0);

    pub(super) const fn as_state(number: u32) -> Self {
        Self { number, as_option: false, as_state: true }
    }

    pub(super) fn new(number: u32) -> Self {
        Self { number, as_option: false, as_state: false }
    }

    pub(super) fn note(&mut self, is_option: bool) -> u32 {
        self.as_option |= is_option;
        self.as_state |= !is_option;
        self.number
    }
}

/// What the positions, outcomes, players and pays of a rule's step are in the whole game. `None` is
/// for one that the game cannot have.
pub(crate) trait Meaning<P, S, O: Clone>: Copy {
    /// The state in which the turn begins there, or its mirror image.
    fn position(self, next: &P) -> S;

    fn is_mirrored(self, _next: &P) -> Option<bool> {
        Some(false)
    }

    /// Whether [`position`](Self::position) would give this.
    fn is_at(self, next: &P, state: &S) -> bool;

    fn outcome(self, outcome: &O) -> Option<O> {
        Some(outcome.clone())
    }

    fn player(self, named: Player) -> Option<Player> {
        Some(named)
    }

    fn sign_of_pays(self) -> Option<f64> {
        Some(1.0)
    }
}

/// For a step of the whole game.
#[derive(Clone, Copy)]
pub(crate) struct AsItIs;

impl<S: Clone + PartialEq, O: Clone> Meaning<S, S, O> for AsItIs {
    #[inline]
    fn position(self, next: &S) -> S {
        next.clone()
    }

    #[inline]
    fn is_at(self, next: &S, state: &S) -> bool {
        next == state
    }
}

/// Where a branch leads: to the next of the moves' positions, or to the next of their outcomes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target {
    Position { is_mirrored: bool },
    End,
    Draw,
}

/// A legal option of the step after a result. A step without a choice has one.
#[derive(Clone, Debug)]
pub(crate) struct Move {
    pub(crate) result: u32,
    pub(crate) player: Option<Player>,
    pub(crate) pay: f64,
    /// Whether each branch pays the same, and that is an `i64`.
    pub(crate) pays_whole: bool,
    pub(crate) targets: Range<u32>,
}

/// The moves of some positions. Those of one result are side by side.
#[derive(Debug)]
pub struct Moves<S, O> {
    pub(crate) list: Vec<Move>,
    /// Exploring takes a survey, and needs no list.
    pub(crate) survey: Option<Box<Survey>>,
    /// Each with its chance, which is within four roundings. Sure moves in a row may share one.
    pub(crate) targets: Vec<(Target, f64)>,
    /// The states in which turns begin.
    pub(crate) positions: Vec<S>,
    pub(crate) outcomes: Vec<O>,
    /// Whether some step could not be played. The game's own steps say why.
    pub(crate) has_fault: bool,
    /// Whether player 1's positions are given as the mirror images of player 0's.
    pub(super) is_folded: bool,
}

impl<S, O: Clone> Moves<S, O> {
    pub(crate) fn new(is_folded: bool) -> Self {
        let (list, survey, targets, positions, outcomes) = Default::default();
        Self { list, survey, targets, positions, outcomes, has_fault: false, is_folded }
    }

    pub(crate) fn clear(&mut self) {
        self.list.clear();
        self.targets.clear();
        self.positions.clear();
        self.outcomes.clear();
    }

    /// The step is matched where it lies, since a copy would wait for the rule's narrow stores, and is not
    /// dropped whole, which would be a call. That halves the time of `yahtzee`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn push<P>(
        &mut self,
        result: Use,
        step: Step<P, O>,
        meaning: impl Meaning<P, S, O>,
    ) {
        let (pay, _name, sign) = (step.pay, step.name, meaning.sign_of_pays().unwrap_or(0.0));
        self.note(pay.is_some(), step.decided_by, Role::Decided, meaning);
        match step.kind {
            Kind::Illegal => {
                self.has_fault |= result.as_state;
                std::mem::forget(step.kind);
            }
            Kind::Sure([(_, ref next)]) => {
                let first = self.push_sure(next, meaning);
                if !std::mem::needs_drop::<P>() {
                    std::mem::forget(step.kind);
                }
                self.end_move((result, None, first), sign, || (pay, true));
            }
            Kind::Choice { player, options, ref knowledge } => {
                self.has_fault |= result.as_option || matches!(knowledge, Knowledge::View(_));
                self.note(false, Some(player), Role::Chooses, meaning);
                let chooser = meaning.player(player);
                for option in &options {
                    let Step { kind, pay: own, decided_by, .. } = option;
                    // Most options are plain moves, which this lists a tenth sooner.
                    if let (Kind::Sure([(_, next)]), Pay::None, None, Pay::None) =
                        (kind, own, decided_by, &pay)
                    {
                        let first = self.push_position(next, 1.0, meaning);
                        self.end_move((result, chooser, first), 1.0, || (Pay::None, true));
                        continue;
                    }
                    self.note(own.is_some(), *decided_by, Role::Decided, meaning);
                    let first = match kind {
                        Kind::Illegal => continue,
                        Kind::Sure([(_, next)]) => self.push_position(next, 1.0, meaning),
                        other => self.push_targets(other, meaning),
                    };
                    self.end_move((result, chooser, first), sign, || {
                        let (mixed, is_even) = kind.mixed_pay();
                        (mixed.plus(own).plus(&pay), is_even)
                    });
                }
            }
            other => {
                let first = self.push_targets(&other, meaning);
                self.end_move((result, None, first), sign, || {
                    let (mixed, is_even) = other.mixed_pay();
                    (mixed.plus(&pay), is_even)
                });
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note<P>(
        &mut self,
        pays: bool,
        named: Option<Player>,
        role: Role,
        meaning: impl Meaning<P, S, O>,
    ) {
        let Some(survey) = &mut self.survey else { return };
        if pays {
            survey.pays = true;
            self.has_fault |= meaning.sign_of_pays().is_none();
        }
        match named.map(|named| meaning.player(named)) {
            Some(Some(player)) => survey.note_role(player, role),
            Some(None) => self.has_fault = true,
            None => {}
        }
    }

    /// `pay` gives the mean, and whether it is the same on each branch.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end_move(
        &mut self,
        (result, player, first): (Use, Option<Player>, usize),
        sign: f64,
        pay: impl FnOnce() -> (Pay, bool),
    ) {
        if self.survey.is_none() {
            let (targets, (pay, is_even)) = (first as u32..self.targets.len() as u32, pay());
            let (pays_whole, pay) = (is_even && !matches!(pay, Pay::Other(_)), sign * pay.to_f64());
            self.list.push(Move { result: result.number, player, pay, pays_whole, targets });
        }
    }

    /// This and the next two give the place of the move's first target.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_position<P>(&mut self, next: &P, chance: f64, meaning: impl Meaning<P, S, O>) -> usize {
        let is_mirrored = meaning.is_mirrored(next);
        self.has_fault |= is_mirrored.is_none();
        // Built where it will lie, since a copy would wait for its narrow stores.
        self.positions.extend(std::iter::once_with(|| meaning.position(next)));
        self.targets.push((Target::Position { is_mirrored: is_mirrored == Some(true) }, chance));
        self.targets.len() - 1
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push_sure<P>(&mut self, next: &P, meaning: impl Meaning<P, S, O>) -> usize {
        let own =
            meaning.is_mirrored(next).map(|is_mirrored| (Target::Position { is_mirrored }, 1.0));
        if self.positions.last().is_some_and(|last| meaning.is_at(next, last))
            && own.as_ref() == self.targets.last()
        {
            return self.targets.len() - 1;
        }
        self.push_position(next, 1.0, meaning)
    }

    #[inline(never)]
    #[allow(clippy::cast_precision_loss, reason = "chances are rounded")]
    fn push_targets<P>(&mut self, kind: &Kind<P, O>, meaning: impl Meaning<P, S, O>) -> usize {
        let first = self.targets.len();
        match kind {
            Kind::Chance(branches) => {
                let total =
                    branches.iter().map(|&(weight, _)| u128::from(weight)).sum::<u128>() as f64;
                for (weight, next) in branches {
                    self.push_position(next, *weight as f64 / total, meaning);
                }
            }
            Kind::LongChance(branches) => {
                let total: Int = branches.iter().map(|(weight, _)| weight).sum();
                for (weight, next) in branches {
                    self.push_position(next, Scaled::from(weight).over(&total).to_f64(), meaning);
                }
            }
            Kind::End(outcome) => {
                let outcome = meaning.outcome(outcome);
                self.has_fault |= outcome.is_none();
                self.outcomes.extend(outcome);
                self.targets.push((Target::End, 1.0));
            }
            Kind::Draw => self.targets.push((Target::Draw, 1.0)),
            Kind::Mix(parts) => {
                for (chance, part) in parts {
                    self.push_part(chance, &part.kind, meaning);
                }
            }
            _ => self.has_fault = true,
        }
        first
    }

    /// The targets of a step that is taken with this chance. Each product is exact before it is rounded.
    #[cold]
    fn push_part<P>(
        &mut self,
        chance: &Fraction,
        kind: &Kind<P, O>,
        meaning: impl Meaning<P, S, O>,
    ) {
        if matches!(kind, Kind::End(_) | Kind::Draw) {
            let only = self.push_targets(kind, meaning);
            self.targets[only].1 = Scaled::from(chance).to_f64();
            return;
        }
        let each = chance / Fraction::whole(kind.branches().map(|(weight, _)| weight).sum());
        for (weight, next) in kind.branches() {
            let chance = Scaled::from(&(Fraction::whole(weight) * &each)).to_f64();
            self.push_position(next, chance, meaning);
        }
    }
}

impl<S, O> Kind<S, O> {
    /// The mean pay of a mix's parts, and whether each pays just that.
    #[inline]
    fn mixed_pay(&self) -> (Pay, bool) {
        if let Self::Mix(parts) = self { Self::mean_pay(parts) } else { (Pay::None, true) }
    }

    #[cold]
    fn mean_pay(parts: &[(Fraction, Step<S, O>)]) -> (Pay, bool) {
        let mean: Fraction =
            parts.iter().map(|(chance, part)| chance * part.pay.to_fraction()).sum();
        let is_even = parts.iter().all(|(_, part)| part.pay.to_fraction() == mean);
        (mean.into(), is_even)
    }
}
