//! Equations, drawings and the DRN format.

use whowins::model::Model;
use whowins::pattern_race::{PatternRace, Source};
use whowins::{Chain, Fraction, Game, Solver, Step, from_fn, solve};

use crate::explored;

/// Has an outcome, a draw and a trap, and describes its states with the given words.
struct Awkward([&'static str; 4]);

impl Game for Awkward {
    type State = usize;
    type Outcome = ();

    fn start(&self) -> usize {
        0
    }

    fn step(&self, &state: &usize) -> Step<usize, ()> {
        match state {
            0 => Step::weighted([(2, 0), (2, 1), (4, 2), (4, 3)]),
            1 => Step::end(()),
            2 => Step::draw(),
            _ => Step::uniform([3]),
        }
    }

    fn describe(&self, &state: &usize) -> String {
        self.0[state].into()
    }

    fn label(&self, (): &()) -> String {
        "won\nstate 9".into()
    }
}

fn awkward() -> Chain<Awkward> {
    Solver::new()
        .explore(Awkward(["a) + P(b", "say \"hi\"\\", "two\r\nlines &lt;\u{0}", "(1, 2)"]))
        .unwrap()
}

#[test]
fn equations_keep_each_state_on_its_line() {
    let expected = r#"P("a) + P(b") = 1/6 P("a) + P(b") + 1/6 P(say "hi"\) + 1/3 P("two\r\nlines &lt;\0") + 1/3 P((1, 2))
P(say "hi"\) = 1 for "won\nstate 9", else 0
P("two\r\nlines &lt;\0") = 0 (a draw)
P((1, 2)) = 0 (play never ends)
"#;
    assert_eq!(awkward().equations().to_string(), expected);
    let alike =
        Solver::new().explore(Awkward(["x", "x", "x #1", ""])).unwrap().equations().to_string();
    assert!(
        alike.starts_with(r#"P(x #0) = 1/6 P(x #0) + 1/6 P(x #1) + 1/3 P("x #1") + 1/3 P("")"#),
        "{alike}"
    );
}

#[test]
fn a_drawing_shows_text_as_text() {
    let drawing = awkward().dot().to_string();
    let expected = r#"  start -> 0;
  0 [label="a) + P(b"];
  0 -> 0 [label="1/6"];
  0 -> 1 [label="1/6"];
  0 -> 2 [label="1/3"];
  0 -> 3 [label="1/3"];
  1 [label="say \"hi\"\\\n→ won\nstate 9", shape=box, peripheries=2];
  2 [label="two\nlines &amp;lt;\\u{0}\n→ draw", shape=box, peripheries=2];
  3 [label="(1, 2)", style=dashed];
  3 -> 3 [label="1"];
}
"#;
    assert!(drawing.ends_with(expected), "{drawing}");
    let long = Solver::new()
        .explore(Awkward(["é".repeat(20_000).leak(), "", "", ""]))
        .unwrap()
        .dot()
        .to_string();
    assert!(long.split('"').all(|string| string.len() < 16_000));
}

#[test]
fn drn_keeps_text_in_comments() {
    let expected = "// o0: won\\nstate 9\n@type: DTMC\n@parameters\n\n@reward_models\nsteps\n@nr_states\n4\n@nr_choices\n4\n@model\n\
        // 0: a) + P(b\nstate 0 [1] init\n\taction 0\n\t\t0 : 1/6\n\t\t1 : 1/6\n\t\t2 : 1/3\n\t\t3 : 1/3\n\
        // 1: say \"hi\"\\\nstate 1 [0] end o0\n\taction 0\n\t\t1 : 1\n\
        // 2: two\\r\\nlines &lt;\\u{0}\nstate 2 [0] end draw\n\taction 0\n\t\t2 : 1\n\
        // 3: (1, 2)\nstate 3 [1]\n\taction 0\n\t\t3 : 1\n";
    assert_eq!(awkward().drn().to_string(), expected);
}

#[test]
fn the_readmes_drawing_is_current() {
    let chain =
        Solver::new().explore(PatternRace::new(Source::coin(), &["HTT", "HHT"]).unwrap()).unwrap();
    assert_eq!(
        chain.dot().to_string(),
        include_str!("../../docs/htt-hht.dot").replace("\r\n", "\n")
    );
}

#[test]
fn drn_has_the_labels_of_endings_that_cannot_happen() {
    let race = explored(PatternRace::new(Source::coin(), &["HH", "HHT"]).unwrap());
    let model = Model::from_drn(&race.drn().to_string()).unwrap();
    let odds = solve(&model.until(&["o0", "o1", "draw"]).unwrap()).unwrap();
    assert_eq!(odds.probabilities(), [1, 0, 0].map(Fraction::from));
    let endless = explored(from_fn((), |()| Step::<_, ()>::to(())));
    assert!(
        Model::from_drn(&endless.drn().to_string()).unwrap().labels().eq(["draw", "end", "init"])
    );
}
