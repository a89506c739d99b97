//! Dice and cards.
