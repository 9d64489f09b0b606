//! `maquette inspect`.

use serde_json::{Value, json};

use crate::game::Game;

fn game() -> Game {
    let game = Game::new();
    game.write_model("pet", json!({ "wet": 0.5, "note": "\u{1b}[2J" }));
    game
}

#[test]
fn json_has_the_measurements_at_rest_or_in_a_pose() {
    let game = game();
    let inspect = |more: &[&str]| -> Value {
        serde_json::from_str(&game.run(&[&["inspect", "assets/pet.gltf", "--json"], more].concat()).stdout)
            .unwrap()
    };
    let expected = json!({
        "triangles": 2,
        "area": 1.0,
        "bounds": { "min": [0.0, 0.0, 0.0], "max": [1.0, 1.0, 0.0] },
        "centroid": [1.0 / 3.0, 1.0 / 3.0, 0.0],
        "clips": [{ "name": "Run", "duration": 1.0, "start": 0.0, "keys": [0.0, 1.0] }],
    });
    assert_eq!(inspect(&[]), expected);
    assert_eq!(inspect(&["--clip", "0", "--time", "0.25"])["bounds"]["max"], json!([1.5, 1.0, 0.0]));
    assert_eq!(inspect(&["--clip", "0", "--time", "1"])["bounds"]["max"], json!([1.0, 2.0, 0.0]));
}

#[test]
fn people_are_told_the_names_that_they_can_use() {
    let ran = game().run(&["inspect", "assets/pet.gltf"]);
    for words in ["2 triangles", "@0 Run: 1 s", "heat:1", "in slot fur", "wet = 0.5"] {
        assert!(ran.stdout.contains(words), "{words} is not in:\n{}", ran.stdout);
    }
    assert!(!ran.stdout.contains('\u{1b}'));
    assert!(game().write_image("a.png", 9).run(&["inspect", "assets/a.png"]).stdout.contains("2×2"));
}

#[test]
fn a_wrong_clip_or_file_is_the_inputs_fault_and_a_wrong_time_is_wrong_usage() {
    for (arguments, code, words) in [
        (&["assets/pet.gltf", "--clip", "1"][..], 1, "from 0 to 0"),
        (&["assets/gone.glb"], 1, "gone.glb"),
        (&["assets/pet.gltf", "--time", "1"], 2, "--clip"),
        (&["assets/pet.gltf", "--clip", "0", "--time", "nan"], 2, "seconds"),
    ] {
        let ran = game().run(&[&["inspect", "--json"], arguments].concat());
        assert!(ran.code == code && ran.stderr.contains(words), "{}", ran.stderr);
        let object = serde_json::from_str::<serde_json::Value>(&ran.stdout).ok();
        assert_eq!(
            object.map(|it| it["error"].as_str().unwrap().contains(words)),
            (code == 1).then_some(true)
        );
    }
}
