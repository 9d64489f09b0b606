//! `maquette mv`, and `check --fix` after a move by other means.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::json;

use crate::game::{Game, LEVEL};

const SHADER: &str =
    "fn surface(in: Streams) -> Surface { return default_surface(); }\nstruct Streams { position: vec3f }";
const FOXES: &str = r#"# Mind models/fox.gltf!
[nodes.fox]
name  =  "models/fox.gltf"
model =  'Models\FOX.gltf'   # the hero
animation = { clip = "models/fox.gltf#clip/Run" }
custom.drops = [{ what = "models/fox.gltf" }]

[nodes.eye]
mesh = "./models/fox.gltf#mesh/Eye"
"#;

impl Game {
    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Everything in the game's folder; a folder has no bytes.
    fn snapshot(&self) -> BTreeMap<std::path::PathBuf, Vec<u8>> {
        fn below(path: &Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
            let inside =
                fs::read_dir(path).into_iter().flatten().flat_map(|entry| below(&entry.unwrap().path()));
            inside.chain([(path.into(), fs::read(path).unwrap_or_default())]).collect()
        }
        below(self.root()).into_iter().collect()
    }

    #[track_caller]
    fn mv(&self, from: &str, to: &str) -> Vec<String> {
        let ran = self.run(&["mv", &format!("assets/{from}"), &format!("assets/{to}")]);
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        ran.problems()
    }
}

#[test]
fn only_the_references_change_in_any_encoding() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let encodings: [fn(&str) -> Vec<u8>; 3] =
        [|text| text.into(), |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(), utf16];
    for encode in encodings {
        let game = Game::new();
        game.write_model("models/fox", json!({}))
            .write(LEVEL, encode(FOXES))
            .write("a.construct.toml", encode(FOXES));
        game.write(
            "maquette.toml",
            "[import.'models/fox.gltf']\nscale = 2\n[import.'models/fox.gltf'.materials]\n",
        );
        assert_eq!(game.mv("models/fox.gltf", "zoo/red é/Vixen.gltf"), [""; 0]);

        let expected = FOXES
            .replace(r"Models\FOX.gltf", "zoo/red é/Vixen.gltf")
            .replace("what = \"models/fox.gltf", "what = \"zoo/red é/Vixen.gltf")
            .replace("./models", "models")
            .replace("models/fox.gltf#", "zoo/red é/Vixen.gltf#");
        assert!(
            [LEVEL, "a.construct.toml"]
                .iter()
                .all(|name| fs::read(game.path(name)).unwrap() == encode(&expected))
        );
        assert_eq!(game.text("maquette.toml").matches("'zoo/red é/Vixen.gltf'").count(), 2);
        assert!(game.text("zoo/red é/Vixen.gltf").contains("\"../../models/fox.bin\""));
        game.assert_clean();
    }
}

#[test]
fn a_folder_takes_its_settings_along_and_paths_inside_it_stay() {
    let game = Game::new();
    game.write_model("art/fox", json!({})).write_image("art/ui/a.png", 1);
    game.write(
        "art/main.level.toml",
        "nodes.a = { model = 'art/fox.gltf', textures.base_color_texture = 'art/ui/a.png' }",
    );
    game.write(
        "maquette.toml",
        "name = 'art/fox.gltf'\nstart = 'art/main.level.toml'\nimport.'art/ui/*'.filter = 'nearest'",
    );
    let model = game.text("art/fox.gltf");
    fs::create_dir(game.path("old")).unwrap();
    game.mv("art", "old");
    let settings =
        "name = 'art/fox.gltf'\nstart = 'old/art/main.level.toml'\nimport.'old/art/ui/*'.filter = 'nearest'";
    assert_eq!((game.text("maquette.toml"), game.text("old/art/fox.gltf")), (settings.into(), model));
    game.assert_clean();

    assert!(game.mv("old/art/ui/a.png", "it's \"new\"/")[0].contains("other import settings"));
    assert!(game.text("old/art/main.level.toml").contains(r#"= "it's \"new\"/a.png""#));
}

#[test]
fn imports_and_the_paths_in_artists_text_files_follow() {
    let game = Game::new();
    game.write("fx/a.wgsl", format!("#import \"noise.wgsl\"\n#import fx/more.wgsl // why\n{SHADER}"));
    game.write("fx/noise.wgsl", "const A = 1;").write("fx/more.wgsl", "const B = 1;");
    game.write("a.material.toml", "shader = 'fx/a.wgsl'").write_image("m/old skin.png", 1);
    game.write("m/a.obj", "mtllib a.mtl\r\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
    game.write("m/a.mtl", b"# caf\xe9\nnewmtl a\nmap_Kd -clamp on old skin.png\r\n");
    game.write("m/a.dae", "<init_from> old%20skin.png </init_from>").write("m/a.glb", "\0old skin.png\0");

    game.mv("fx/a.wgsl", "a.wgsl");
    game.mv("fx/more.wgsl", "lib/much more.wgsl");
    assert!(
        game.text("a.wgsl").starts_with("#import \"fx/noise.wgsl\"\n#import \"lib/much more.wgsl\" // why\n")
    );
    let warnings = game.mv("m/old skin.png", "skins/new skin.png");
    assert!(warnings.len() == 1 && warnings[0].contains("m/a.glb"), "{warnings:?}");
    assert_eq!(game.text("m/a.dae"), "<init_from> ../skins/new%20skin.png </init_from>");
    game.mv("m/a.mtl", "b.mtl");
    assert_eq!(
        fs::read(game.path("b.mtl")).unwrap(),
        b"# caf\xe9\nnewmtl a\nmap_Kd -clamp on skins/new skin.png\r\n"
    );
    assert!(game.text("m/a.obj").starts_with("mtllib ../b.mtl\r\n"));
    ["m/a.dae", "m/a.glb"].iter().for_each(|name| fs::remove_file(game.path(name)).unwrap());
    game.assert_clean();
}

#[test]
fn a_refused_move_changes_nothing() {
    let game = Game::new();
    game.write_image("a.png", 1).write_image("in/b.png", 2).write_image("c.png", 3).write_image("d.png", 4);
    game.write(LEVEL, "nodes.a.custom.all = ['a.png', 'c.png', 'd.png']");
    game.write("broken.level.toml", "x = = 'c.png'").write("z.level.toml", "nodes.a.custom.one = 'd.png'");
    let mut permissions = game.path("z.level.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(game.path("z.level.toml"), permissions).unwrap();
    let before = game.snapshot();
    let cases = [
        ("assets/none.png", "assets/e.png", "none.png"),
        ("assets/a.png", "assets/in/b.png", "has that name"),
        ("assets/a.png", "assets/IN/B.png", "name"),
        ("assets/a.png", "assets/a.png", "there already"),
        ("assets/a.png", "a.png", "not inside"),
        ("assets/a.png", "assets/new/../../a.png", "not inside"),
        ("maquette.toml", "assets/maquette.toml", "not inside"),
        ("assets/a.png", "assets/a.glb", "keep that ending"),
        ("assets/a.png", "assets/.old/a.png", "skips"),
        ("assets/a.png", "assets/d.png/a.png", "cannot move"),
        ("assets/in", "assets/in/side", "into itself"),
        ("assets/c.png", "assets/new/c.png", "broken.level.toml:1"),
        ("assets/d.png", "assets/new/d.png", "read-only"),
    ];
    for (from, to, word) in cases {
        let ran = game.run(&["mv", from, to]);
        assert!(ran.code == 1 && ran.stderr.contains(word), "{from} {to}: {}", ran.stderr);
        assert!(game.snapshot() == before, "{from} {to}");
    }
    game.mv("a.png", "A.png");
    assert!(game.text(LEVEL).contains("'A.png'"), "a change of case alone is a move");
}

#[test]
fn a_file_moved_by_other_means_is_known_by_its_content() {
    let game = Game::new();
    game.write_image("a.png", 1).write_image("b.png", 2).write_image("c.png", 3);
    let material = |[a, b, c]: [&str; 3]| {
        format!("[textures]\nbase_color_texture = '{a}'\nemissive_texture = '{b}'\nnormal_texture = '{c}'")
    };
    game.write("a.material.toml", material(["a.png", "b.png", "c.png"])).assert_clean();
    fs::create_dir(game.path("new")).unwrap();
    // The names mislead.
    fs::rename(game.path("a.png"), game.path("new/b.png")).unwrap();
    fs::rename(game.path("b.png"), game.path("new/a.png")).unwrap();
    game.write("a.material.toml", material(["a.png", "b.png", "C.PNG"]));
    let before = game.snapshot();
    let checked = game.run(&["check"]);
    assert!(checked.code == 1 && checked.stderr.contains("check --fix") && game.snapshot() == before);

    game.cook();
    assert_eq!(game.run(&["check", "--fix"]).code, 0);
    assert_eq!(game.text("a.material.toml"), material(["new/b.png", "new/a.png", "c.png"]));
    game.assert_clean();
}
