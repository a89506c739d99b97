//! Handfuls in which order does not matter: sorted dice, and cards counted by kind.

use super::invalid;
use crate::answer::{Counts, Odds};
use crate::base::error::Error;
use crate::base::limits::Meter;
use crate::math::number::counting::{binomial, bits_of_power};
use crate::math::number::{Int, times};

pub(super) fn sorted(count: u32, sides: u32, meter: &Meter) -> Result<Odds<Vec<u32>>, Error> {
    if sides == 0 {
        return Err(invalid("a die must have at least one side"));
    }
    let advance = |faces: &mut [u32]| {
        let place = faces.iter().rposition(|&face| face < sides)?;
        let raised = faces[place] + 1;
        faces[place..].fill(raised);
        Some(())
    };
    let orders = |faces: &[u32]| {
        let mut left = count;
        faces.chunk_by(PartialEq::eq).try_fold(Int::ONE, |ways, alike| {
            let places = binomial(left.into(), alike.len() as u32, meter)?;
            left -= alike.len() as u32;
            times(&ways, &places, meter)
        })
    };
    let size = Size { items: count as usize, bits: bits_of_power(&sides.into(), count.into()) };
    every_handful(size, |faces| faces.fill(1), advance, orders, meter)
}

pub(super) fn drawn(deck: &[u32], draws: u32, meter: &Meter) -> Result<Odds<Vec<u32>>, Error> {
    let cards: u64 = deck.iter().copied().map(u64::from).sum();
    let Some(undrawn) = cards.checked_sub(draws.into()) else {
        return Err(invalid(format!("cannot draw {draws} from a deck of {cards}")));
    };
    // The first in order of the ways to draw from the last kinds of the deck.
    let deal = |hand: &mut [u32], mut draws: u32| {
        for (held, &stock) in hand.iter_mut().rev().zip(deck.iter().rev()) {
            *held = stock.min(draws);
            draws -= *held;
        }
    };
    let advance = |hand: &mut [u32]| {
        let last_held = hand.iter().rposition(|&held| held > 0)?;
        let kind = (0..last_held).rfind(|&kind| hand[kind] < deck[kind])?;
        hand[kind] += 1;
        let later = &mut hand[kind + 1..];
        deal(later, later.iter().sum::<u32>() - 1);
        Some(())
    };
    let by_picking = |hand: &[u32]| {
        hand.iter().zip(deck).try_fold(Int::ONE, |ways, (&held, &stock)| {
            times(&ways, &binomial(stock.into(), held, meter)?, meter)
        })
    };
    // Or the cards of each kind are placed in a shuffled deck, whose top is drawn.
    let by_placing = |hand: &[u32]| {
        let mut free = [u64::from(draws), undrawn];
        hand.iter().zip(deck).try_fold(Int::ONE, |mut ways, (&held, &stock)| {
            for (free, placed) in free.iter_mut().zip([held, stock - held]) {
                ways = times(&ways, &binomial(*free, placed, meter)?, meter)?;
                *free -= u64::from(placed);
            }
            Ok(ways)
        })
    };
    // That makes shorter counts if nearly all the cards are alike.
    let picked_bits = bits_of_power(&cards.into(), undrawn.min(draws.into())).min(cards);
    let placed_bits =
        bits_of_power(&cards.into(), cards - deck.iter().max().map_or(0, |&most| most.into()));
    let ways =
        |hand: &[u32]| if placed_bits < picked_bits { by_placing(hand) } else { by_picking(hand) };
    let size = Size { items: deck.len(), bits: picked_bits.min(placed_bits) };
    every_handful(size, |hand| deal(hand, draws), advance, ways, meter)
}

/// The numbers in one handful, and at least the length of its number of ways.
#[derive(Clone, Copy)]
struct Size {
    items: usize,
    bits: u64,
}

/// The odds of the handfuls from the `first` onward, until `advance` finds no next one.
fn every_handful(
    size: Size,
    first: impl Fn(&mut [u32]),
    advance: impl Fn(&mut [u32]) -> Option<()>,
    ways: impl Fn(&[u32]) -> Result<Int, Error>,
    meter: &Meter,
) -> Result<Odds<Vec<u32>>, Error> {
    let (items, words) = (size.items as u64, size.bits / 64 + 1);
    // A number takes about as much room again in the label.
    let each = Counts::<Vec<u32>>::bytes_per_outcome(words) + 2 * items * size_of::<u32>() as u64;
    let mut memory = meter.hold(each)?;
    let mut handful = vec![0; size.items];
    // Counting them first is quick, so too many are refused before any is stored.
    let mut count = 1;
    first(&mut handful);
    while advance(&mut handful).is_some() {
        meter.spend(items)?;
        memory.add(each)?;
        count += 1;
    }
    // The counts hold their own memory, so only that of the numbers inside the handfuls stays here.
    memory.resize(2 * items * size_of::<u32>() as u64 * count as u64)?;
    Counts::<Vec<u32>>::foresee(count as u64, size.bits, meter)?;

    let mut entries = Vec::with_capacity(count);
    first(&mut handful);
    for _ in 0..count {
        entries.push((handful.clone(), ways(&handful)?));
        advance(&mut handful);
    }
    Counts::of_all(entries, meter)?.into_odds(meter)
}
