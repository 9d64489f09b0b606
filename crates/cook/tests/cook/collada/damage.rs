//! Bad files are refused by name and line, and what is left out is said.

use fastrand::Rng;
use maquette_format::{Problem, ProblemKind};

use super::*;

/// Uses a geometry, both controllers and a channel.
fn rich() -> String {
    let bend = channel("arm/turn.ANGLE", "0 1", "0 90", "BEZIER BEZIER", &["0 0 0.7 90", "0.3 0 1 90"]);
    let nodes = r##"<node id="arm" sid="arm"><translate>1 0 0</translate><rotate sid="turn">0 0 1 0</rotate></node>
<node id="body"><instance_controller url="#rig"><skeleton>#arm</skeleton></instance_controller></node>"##;
    document(&(triangle() + &morph("NORMALIZED") + &skin("blend") + &bend), nodes)
}

#[track_caller]
fn refusal(text: &str) -> Problem {
    let problem = Import::of_bytes(text.as_bytes()).err().expect("it is refused");
    assert!(problem.file() == Some("made.dae") && !problem.fix().is_empty(), "{problem}");
    problem
}

#[test]
fn false_counts_indices_and_numbers_are_refused_at_their_line() {
    for (from, to, words) in [
        (r#"count="3" stride="3""#, r#"count="4000000000" stride="3""#, "counts 4000000000 values"),
        (r#"<triangles count="1""#, r#"<triangles count="999999999999""#, "corners"),
        ("<p>0 1 2</p>", "<p>0 1 3</p>", "index 3 is out of range"),
        ("<p>0 1 2</p>", "<p>0 1 -7</p>", "not an index"),
        ("<vcount>0 1 2", "<vcount>0 1 4000000000", "4000000001 weights"),
        ("<v>0 0", "<v>5 0", "joint 5"),
        ("<translate>1 0 0", "<translate>NaN 0 0", "not a finite number"),
        ("<translate>1 0 0", "<translate>1e99 0 0", "not a finite number"),
        ("<translate>1 0 0", "<translate>1 0", "needs 3 numbers"),
        (r##"<morph source="#shape""##, r##"<morph source="#rig""##, "built on itself"),
        (r##"source="#w" "##, r##"source="#gone" "##, "not in the file"),
        ("</triangles>", "</triangle>", "not well-formed"),
    ] {
        let text = rich().replacen(from, to, 1);
        let (problem, line) = (refusal(&text), text[..text.find(to).expect(to)].lines().count() as u32);
        assert!(problem.cause().contains(words), "{to}: {problem}");
        assert!(problem.position().unwrap().0.abs_diff(line) <= 1, "{to} is on line {line}: {problem}");
    }
}

#[test]
fn what_would_expand_without_end_is_refused_first() {
    let entities: String =
        (1..12).map(|n| format!(r#"<!ENTITY e{n} "{}">"#, format!("&e{};", n - 1).repeat(10))).collect();
    let laughs = format!(r#"<!DOCTYPE COLLADA [<!ENTITY e0 "ha">{entities}]><COLLADA>&e11;</COLLADA>"#);
    assert!(refusal(&laughs).cause().contains("entities"));

    let copy = |of: u32| format!(r##"<instance_node url="#n{of}"/>"##);
    let chain = |length: u32, copies: usize, last: &str| {
        let links: String = (0..length)
            .map(|n| format!(r#"<node id="n{n}">{}</node>"#, copy(n + 1).repeat(copies)))
            .collect();
        document(
            &format!(r#"<library_nodes>{links}<node id="n{length}">{last}</node></library_nodes>"#),
            &copy(0),
        )
    };
    assert_eq!(refusal(&chain(80, 2, "")).kind(), ProblemKind::Limit);
    assert_eq!(refusal(&chain(18, 2, &"<scale>1 1 1</scale>".repeat(999))).kind(), ProblemKind::Limit);
    assert_eq!(refusal(&chain(5, 1, &copy(2))).kind(), ProblemKind::Cycle);
    assert_eq!(
        refusal(&document("", &("<node>".repeat(20_000) + &"</node>".repeat(20_000)))).kind(),
        ProblemKind::Limit
    );
}

#[test]
fn what_is_left_out_is_named_in_a_warning() {
    let spline = r#"<library_geometries><geometry id="shape"><spline/></geometry></library_geometries>"#;
    let ambient = r#"<library_lights><light id="l"><technique_common><ambient/></technique_common></light></library_lights>"#;
    for (libraries, inside, words) in [
        (spline.into(), SHOW, "<spline>"),
        (String::new(), "<extra><technique><visibility>0</visibility></technique></extra>", "hiding"),
        (ambient.into(), r##"<instance_light url="#l"/>"##, "ambient light"),
        (String::new(), r#"<instance_node url="other.dae#tree"/>"#, "other.dae"),
        (triangle() + &skin("shape"), r##"<instance_controller url="#rig"/>"##, r#"joint "arm""#),
        (channel("n/nothing.X", "0 1", "0 1", "LINEAR", &[]), "", "n/nothing.X"),
        (
            channel("n/at.X", "0 1", "0 1", "BSPLINE", &[]),
            r#"<translate sid="at">0 0 0</translate>"#,
            "BSPLINE",
        ),
    ] {
        let text = document(&libraries, &format!(r#"<node id="n">{inside}</node>"#));
        let problems = Import::of_bytes(text.as_bytes()).unwrap().cooked.problems;
        assert!(problems.len() == 1 && problems[0].cause().contains(words), "{words}: {problems:?}");
    }
}

#[test]
fn cut_and_altered_files_cook_or_are_refused_but_never_panic() {
    let (whole, mut rng, mut cooked) = (rich(), Rng::with_seed(1), 0);
    for length in (0..whole.len()).step_by(97) {
        refusal(&whole[..length]);
    }
    // Changing single bytes would test little but the XML parser, so numbers, names and whole tags change instead.
    let pieces: Vec<&str> = whole.split_inclusive([' ', '"', '<', '>']).collect();
    for _ in 0..2500 {
        let mut altered: Vec<String> = pieces.iter().map(|piece| piece.to_string()).collect();
        for _ in 0..rng.usize(1..3) {
            let at = rng.usize(..pieces.len());
            let (word, end) = pieces[at].split_at(pieces[at].len() - 1);
            altered[at] = if word.parse::<f32>().is_ok() {
                ["0", "-1", "2", "17", "3e38", "1e-40", "4294967295", ""][rng.usize(..8)].to_owned() + end
            } else {
                let alike: Vec<_> = pieces
                    .iter()
                    .filter(|other| other.ends_with(end) && other.contains('=') == word.contains('='))
                    .collect();
                alike[rng.usize(..alike.len())].to_string()
            };
        }
        match Import::of_bytes(altered.concat().as_bytes()) {
            Ok(import) => {
                import.measure((!import.model.clips.is_empty()).then_some((0, 0.5)));
                cooked += 1;
            }
            Err(problem) => assert!(!problem.cause().contains("a bug"), "{problem}\n{}", altered.concat()),
        }
    }
    assert!(cooked > 100, "only {cooked} altered files got past the XML parser");
}
