//! Matrices as people and their programs save them.

use whowins::model::Model;

use super::{fractions, row};
use crate::assert_refused;

#[track_caller]
fn assert_reads(text: &str, labels: &str, rows: &[&str]) {
    for line_end in ["\n", "\r\n", "\r", "\n\n"] {
        let text = text.replace('\n', line_end);
        let model = Model::from_csv(&text).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        assert_eq!(model.state_count(), rows.len(), "{text:?}");
        for (state, (label, expected)) in labels.split('|').zip(rows).enumerate() {
            assert_eq!(row(&model, state), fractions(expected), "{text:?}");
            let start = model.starting_at(label).and_then(|model| model.until(&[]));
            assert_eq!(start.map(|game| whowins::Game::start(&game)), Ok(state), "{text:?}");
        }
    }
}

#[test]
fn one_matrix_saved_in_many_ways() {
    for (labels, text) in [
        // R
        ("sun|rain", "\"\",\"sun\",\"rain\"\n\"sun\",0.75,0.25\n\"rain\",0,1\n"),
        ("sun|rain", "\"\";\"sun\";\"rain\"\n\"sun\";0,75;0,25\n\"rain\";0;1\n"),
        ("sun|light rain", "\"sun\" \"light rain\"\n\"sun\" 0.75 0.25\n\"light rain\" 0 1\n"),
        ("1|2", "\"\",\"V1\",\"V2\"\n\"1\",0.75,0.25\n\"2\",0,1\n"),
        ("3|5", "\"3\" \"5\"\n\"3\" 0.75 0.25\n\"5\" 0 1\n"),
        ("3|light, rain", "\"\",\"X3\",\"light..rain\"\n\"3\",0.75,0.25\n\"light, rain\",0,1\n"),
        ("-1|1", "\"\",\"X.1\",\"X1\"\n\"-1\",0.75,0.25\n\"1\",0,1\n"),
        // pandas
        ("sun|rain", "today,sun,rain\nsun,0.75,0.25\nrain,,1.0\n"),
        ("sun|rain", "sun,rain\n0.75,0.25\n0.0,1.0\n"),
        ("0|1", ",0,1\n0,0.75,0.25\n1,0.0,1.0\n"),
        ("0|1", "0,1\n0.75,0.25\n0.0,1.0\n"),
        ("0|1", "0,0.75,0.25\n1,0.0,1.0\n"),
        ("a|b", ",0,1\na,0.75,0.25\nb,0.0,1.0\n"),
        ("10|20", "from,10,20\n10,0.75,0.25\n20,0.0,1.0\n"),
        ("EU|NA", ",EU,NA\nEU,0.75,0.25\nNA,0.0,1.0\n"),
        ("1|2+", ",1,2+\n1,0.75,0.25\n2+,0.0,1.0\n"),
        // NumPy
        ("0|1", "7.500000000000000000e-01 2.500000000000000000e-01\n0.0e+00 1.0e+00\n"),
        ("sun|rain", "# sun rain\n0.75 0.25\n0 1\n"),
        ("sun|rain", "# sun,rain\n0.75,0.25\n0,1\n"),
        ("0|1", "# my matrix\n0.75 0.25\n0 1\n"),
        // Spreadsheets
        ("sun|rain", "\u{feff};sun;rain\nsun;75,00 %;25,00 %\nrain;;100,00 %\n;;\n"),
        ("sun|rain", "Weather,,,\nYear,2024,,\n,,,\n,,sun,rain\n,sun,75%,25%\n,rain,,100%\n"),
        ("sun|rain", "sep=;\n;sun;rain;;\nsun;0,75;0,25;;\nrain;0;1;;\nSource: a diary;;;;\n"),
        ("sun|rain", "\tsun\train\nsun\t0,75\t0,25\nrain\t\t1"),
        ("0|1", "\"0,75\",\"0,25\"\n0,1"),
        ("0|1", ",0.75,0.25\n,,1"),
        ("0|1", "0,75;0,25\n0;1"),
        ("sun|rain", ",rain,sun\nunit,%,%\nsun,25%,75%\nrain,100%,0%"),
        // By hand
        ("0|1", "Table 1 of the weather\n  3/4   1/4\n  0\t  1  \n"),
        ("0|1", "Table 1\n0.75 0.25\n0 1"),
        ("0|1", "Weather, 2020\n0.75,0.25\n0,1"),
        ("0|1", "0,75 0,25\n0 1"),
        ("a b|c", "\"a b\", ¾, ¼\n\"c\", 0, 1"),
        ("sun|rain", ", \"Rain\", \"Sun\"\nsun, .25, .75\nrain, 1, 0"),
    ] {
        assert_reads(text, labels, &["3/4 1/4", "0 1"]);
    }
}

#[test]
fn zeros_and_blanks_that_look_like_names_or_margins() {
    assert_reads("1", "0", &["1"]);
    assert_reads("0,1\n1,0", "0|1", &["0 1", "1 0"]);
    assert_reads(",1\n1,", "0|1", &["0 1", "1 0"]);
    assert_reads(",1\n,1", "0|1", &["0 1", "0 1"]);
    assert_reads("1,\n1,", "0|1", &["1 0", "1 0"]);
    assert_reads(",.3,.7\n.3,,.7\n.7,.3,", "0|1|2", &["0 .3 .7", ".3 0 .7", ".7 .3 0"]);
}

#[test]
fn what_is_wrong_is_named_with_its_line() {
    let cases: [(&str, &[&str]); 22] = [
        ("", &["line 1", "numbers"]),
        ("a,b\nc,d", &["line 2", "numbers"]),
        ("0.5,0.3,0.2\n0.1,0.8,0.1", &["line 1", "2 by 3", "square"]),
        ("Title\n\n,a,b\na,1,0\nb,0,1\nc,0,1", &["line 4", "3 by 2"]),
        ("1,0,0\n0.5,0.5\n0,0,1", &["line 2", "2 cells", "line 1 has 3"]),
        ("0.5,0.5\n0.2,0.3,0.5\n0,0,1", &["line 2", "3 cells", "line 1 has 2"]),
        (",a,b\na,NA,NA\nb,0,1", &["line 2", "\"NA\" is not a number"]),
        (",a,b\r\n\r\na,1,0\r\nb,#DIV/0!,#DIV/0!", &["line 4", "#DIV/0!"]),
        (",a,b\na,03-Jan,0.5\nb,0,1", &["line 2", "03-Jan"]),
        (",a,b,c\na,x,1,\nb,1,,\nc,,1,", &["line 2", "\"x\""]),
        (",a,b,c\na,,,\nb,1,,\nc,,1,", &["line 2", "sum to 0"]),
        (",a,b\na,1,\nb,,", &["line 3", "sum to 0"]),
        (",A-,B\nA+,1,0\nB,0,1", &["line 1", "ambiguous", "\"A-\""]),
        ("1,0\nhalf,0.5", &["line 2", "half"]),
        ("\"two\nlines\"\n1,0\n0.5,0.4", &["line 4", "0.9 (9/10)"]),
        ("0.9,0.5\n0.1,0.5", &["line 1", "columns sum to 1", "transpose"]),
        (",a,a\na,1,0\na,0,1", &["line 3", "two states", "\"a\""]),
        (",a,b\na,1,0\n,0,1", &["line 3", "no name"]),
        (",b,c\na,1,0\nb,0,1", &["line 1", "ambiguous", "\"b\""]),
        (",.5,.5,\n,.5,.5,\n,.5,.5,", &["line 1", "3 by 2"]),
        ("1,0\n0,1\n\n1,0\n0,1", &["line 1", "4 by 2"]),
        (",a,b\na,1,0\nb,0,1\n\n,a,b\na,0,1\nb,1,0", &["line 5", "\"a\" is not a number"]),
    ];
    for (text, words) in cases {
        assert_refused(Model::from_csv(text), words);
    }
}

#[test]
fn scaling_does_not_guess() {
    assert_refused(Model::from_csv_scaled("0.9,0.5\n0.1,0.5"), &["columns sum to 1"]);
    assert_refused(Model::from_csv_scaled("0.66,0.1\n0.33,0.9"), &["columns sum to 1"]);
    assert_refused(Model::from_csv_scaled(",0,1\n0,5,3\n1,0,0"), &["line 3", "sum to 0"]);
    assert_refused(Model::from_csv_scaled(",0,1\n0,5,3\n1,2,8"), &["ambiguous", "names"]);
    assert_refused(Model::from_csv_scaled("1.200;300\n1;1"), &["line 1", "thousands"]);
    let pivot = "from,a,b,All\na,5,3,8\nb,2,8,10\nAll,7,11,18";
    assert_refused(Model::from_csv_scaled(pivot), &["line 4", "totals"]);
    let counts = Model::from_csv_scaled("from,0,1\n0,5,3\n1,2,8").unwrap();
    assert_eq!(row(&counts, 0), fractions("5/8 3/8"));
    let rounded = Model::from_csv_scaled("0,333;0,666\n0,000;1,000").unwrap();
    assert_eq!(row(&rounded, 0), fractions("1/3 2/3"));
}
