//! `maquette mv`, and `check --fix` after a move by other means.

use std::{collections::BTreeMap, fs, path::Path};

use maquette_format::{Material, Model};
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

    fn rename(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Writes `STEM.glb`, whose first slot shows `uri` and whose second asks for `blue.material.toml`.
    fn write_glb(&self, stem: &str, uri: &str) {
        self.write_model("parts", json!({ "material": "blue.material.toml" }))
            .write("blue.material.toml", "");
        let mut model: serde_json::Value = serde_json::from_str(&self.text("parts.gltf")).unwrap();
        model["materials"][0]["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
        (model["textures"], model["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": uri }]));
        model["buffers"] = json!([{ "byteLength": 48 }]);
        let (mut json, data) = (model.to_string().into_bytes(), fs::read(self.path("parts.bin")).unwrap());
        json.resize(json.len().next_multiple_of(4), b' ');
        let [version, whole, first, second] =
            [2, json.len() + 76, json.len(), 48].map(|it| (it as u32).to_le_bytes());
        let pieces: [&[u8]; 9] =
            [b"glTF", &version, &whole, &first, b"JSON", &json, &second, b"BIN\0", &data];
        self.write(&format!("{stem}.glb"), pieces.concat());
    }

    /// The image that the cooker finds for a model's first slot.
    #[track_caller]
    fn image_of(&self, model: &str) -> String {
        assert_eq!(self.cook().code, 0);
        let material: Material = self.cooked(self.cooked::<Model>(model).slots[0].material.as_str());
        material.textures.get("base_color_texture").unwrap().image.as_str().into()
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
fn play_tests_follow_a_level_and_a_module() {
    let game = Game::new();
    game.write("cave.level.toml", "").write("score.luau", "return {}");
    let test = "local score = require('score')\ntest.case('a', function() test.load('cave.level.toml') end)";
    game.write("../tests/a.luau", test);
    game.mv("cave.level.toml", "levels/");
    game.mv("score.luau", "lib/");
    assert_eq!(
        game.text("../tests/a.luau"),
        test.replace("'cave", "'levels/cave").replace("'score", "'lib/score")
    );
    assert_eq!(game.run(&["test"]).code, 0);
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
    game.write("m/a.dae", "<init_from> old%20skin.png </init_from>");

    game.mv("fx/a.wgsl", "a.wgsl");
    game.mv("fx/more.wgsl", "lib/much more.wgsl");
    assert!(
        game.text("a.wgsl").starts_with("#import \"fx/noise.wgsl\"\n#import \"lib/much more.wgsl\" // why\n")
    );
    assert_eq!(game.mv("m/old skin.png", "skins/new skin.png"), [""; 0]);
    assert_eq!(game.text("m/a.dae"), "<init_from> ../skins/new%20skin.png </init_from>");
    game.mv("m/a.mtl", "b.mtl");
    assert_eq!(
        fs::read(game.path("b.mtl")).unwrap(),
        b"# caf\xe9\nnewmtl a\nmap_Kd -clamp on skins/new skin.png\r\n"
    );
    assert!(game.text("m/a.obj").starts_with("mtllib ../b.mtl\r\n"));
    fs::remove_file(game.path("m/a.dae")).unwrap();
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

const OBJ: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n";
const FBX: &str = r#"; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
Objects: {
Model: 1, "Model::thing", "Mesh" {
}
Geometry: 2, "Geometry::", "Mesh" {
Vertices: *9 {
a: 0,0,0,1,0,0,0,1,0
}
PolygonVertexIndex: *3 {
a: 0,1,-3
}
}
Material: 3, "Material::paint", "" {
}
Texture: 4, "Texture::grain", "" {
RelativeFilename: "Textures\wood.png"
}
}
Connections: {
C: "OO",1,0
C: "OO",2,1
C: "OO",3,1
C: "OP",4,3, "DiffuseColor"
}
"#;

#[test]
fn a_model_keeps_a_texture_that_it_finds_by_any_repair() {
    for written in ["C:/Users/bob/My Files/wood.png", r"textures\WOOD.png", "maps/wood.tga"] {
        let game = Game::new();
        game.write_image("art/wood.png", 1).write_image("far/a/way/wood.png", 2).write_glb("b", written);
        game.write("a.obj", OBJ).write("a.mtl", format!("newmtl a\nmap_Kd -s 2 2 1 {written}"));
        let images = || ["a.obj", "b.glb"].map(|model| game.image_of(model));
        assert_eq!(images(), ["art/wood.png"; 2]);
        let before = game.text("a.mtl");
        game.mv("far/a/way", "far/a/long way");
        assert_eq!(game.text("a.mtl"), before, "what is still found needs no change");

        // A namesake comes nearer.
        assert_eq!(game.mv("far/a/long way/wood.png", "wood.png"), [""; 0]);
        assert_eq!(images(), ["art/wood.png"; 2], "{written}");
        game.write("a.mtl", before).write_glb("b", written);
        assert_eq!(game.mv("wood.png", "oak.png"), [""; 0]);
        assert_eq!(images(), ["oak.png"; 2], "{written}");
        assert_eq!(game.text("a.mtl"), "newmtl a\nmap_Kd -s 2 2 1 oak.png");
    }
}

#[test]
fn a_binary_model_that_moves_does_not_take_another_packs_texture_in_silence() {
    let game = Game::new();
    game.write_image("plat/Textures/wood.png", 1).write_image("city/Textures/wood.png", 2);
    game.write("plat/coin.fbx", FBX).write_glb("plat/coin", "Textures/wood.png");
    assert_eq!(game.mv("plat/coin.glb", "city/coin.glb"), [""; 0]);
    assert_eq!(game.mv("plat/coin.fbx", "plat/old/coin.fbx"), [""; 0]);
    assert_eq!(
        ["city/coin.glb", "plat/old/coin.fbx"].map(|it| game.image_of(it)),
        ["plat/Textures/wood.png"; 2]
    );
    for (from, to) in [("plat/old/coin.fbx", "city/coin.fbx"), ("city/Textures/wood.png", "oak.png")] {
        let warnings = game.mv(from, to);
        assert!(warnings.len() == 1 && warnings[0].contains("city/coin.fbx: its texture"), "{warnings:?}");
    }
}

#[test]
fn a_material_that_a_custom_property_names_follows() {
    let game = Game::new();
    game.write_glb("a", "a.png");
    game.write_image("a.png", 1).write("a.dae", "<material> blue.material.toml </material>");
    assert_eq!(game.mv("blue.material.toml", "R&D/é.material.toml"), [""; 0]);
    assert_eq!(game.text("a.dae"), "<material> R&amp;D/é.material.toml </material>");
    fs::remove_file(game.path("a.dae")).unwrap();
    game.assert_clean();
    game.rename("R&D", "mats");
    assert_eq!(game.run(&["check", "--fix"]).code, 0);
    game.assert_clean();
    for model in ["a.glb", "parts.gltf"] {
        assert_eq!(game.cooked::<Model>(model).slots[1].replacement, Some("mats/é.material.toml".into()));
    }
}

#[test]
fn buffers_and_material_files_are_known_by_their_content_move_after_move() {
    let game = Game::new();
    game.write_model("fox", json!({})).write("a.obj", OBJ).write("a.mtl", "newmtl a").write_image("a.png", 1);
    game.write("a.material.toml", "textures.base_color_texture = 'a.png'").assert_clean();
    let folders = ["", "one/", "two/", "three/"];
    for (step, pair) in folders.windows(2).enumerate() {
        for file in ["fox.bin", "a.mtl", "a.png"] {
            game.rename(&format!("{}{file}", pair[0]), &format!("{}{file}", pair[1]));
        }
        // The last time, a cook comes between.
        let before = if step == 2 { (game.cook(), game.run(&["check"])).1 } else { game.run(&["check"]) };
        assert!(before.stderr.contains("references in 3 files"), "{step}: {}", before.stderr);
        let fixed = game.run(&["check", "--fix"]);
        assert_eq!((fixed.code, fixed.problems()), (0, Vec::new()), "{step}");
        if step == 1 {
            game.assert_clean();
        }
    }
    assert!(game.text("a.obj").starts_with("mtllib three/a.mtl\n"));
}
