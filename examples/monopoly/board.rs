//! A token's way round the Monopoly board, by the rules of Project Euler's problem 84: jail is left
//! on the next roll, and cards are drawn with replacement.

use whowins::{Game, Step};

const SQUARES: u8 = 40;
const JAIL: u8 = 10;
const GO_TO_JAIL: u8 = 30;
const CARDS: u64 = 16;

pub struct Monopoly {
    /// Of each of the two dice.
    pub sides: u8,
    /// Whether a square or a card that sends the token to jail ends its run of doubles.
    pub jail_ends_doubles: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Token {
    pub square: u8,
    doubles: u8,
}

impl Game for Monopoly {
    type State = Token;
    type Outcome = ();

    fn start(&self) -> Token {
        Token { square: 0, doubles: 0 }
    }

    /// One roll, with all the cards that it leads to.
    fn step(&self, token: &Token) -> Step<Token, ()> {
        let mut branches = Vec::new();
        for (a, b) in (1..=self.sides).flat_map(|a| (1..=self.sides).map(move |b| (a, b))) {
            let doubles = if a == b { token.doubles + 1 } else { 0 };
            let landed = match doubles {
                3 => Token { square: JAIL, doubles: 0 },
                _ => Token { square: (token.square + a + b) % SQUARES, doubles },
            };
            // A roll leads to two cards at most.
            self.settle(landed, CARDS * CARDS, &mut branches);
        }
        Step::weighted(branches)
    }
}

impl Monopoly {
    /// Shares out a weight among the squares where a token that has just landed comes to rest.
    fn settle(&self, token: Token, weight: u64, branches: &mut Vec<(u64, Token)>) {
        if token.square == GO_TO_JAIL {
            let doubles = if self.jail_ends_doubles { 0 } else { token.doubles };
            return branches.push((weight, Token { square: JAIL, doubles }));
        }
        let moves = moving_cards(token.square);
        branches.push((weight - weight / CARDS * moves.len() as u64, token));
        for square in moves {
            self.settle(Token { square, ..token }, weight / CARDS, branches);
        }
    }
}

/// Where the cards that are drawn on this square send a token. The other cards leave it there.
fn moving_cards(square: u8) -> Vec<u8> {
    let next = |stops: &[u8]| *stops.iter().find(|&&stop| stop > square).unwrap_or(&stops[0]);
    let (railway, utility) = (next(&[5, 15, 25, 35]), next(&[12, 28]));
    match square {
        2 | 17 | 33 => vec![0, GO_TO_JAIL],
        7 | 22 | 36 => vec![0, GO_TO_JAIL, 11, 24, 39, 5, railway, railway, utility, square - 3],
        _ => Vec::new(),
    }
}
