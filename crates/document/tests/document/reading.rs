//! What a document makes of a text.

use maquette_document::Document;
use maquette_format::{Level, ProblemKind, Severity};

use crate::{
    author::Authored,
    edits::edit,
    for_seeds,
    game::{Game, LEVEL},
    pick, plain,
};

#[test]
fn any_spelling_reads_as_the_cooker_reads_it_and_keeps_its_text() {
    for_seeds(300, |rng| {
        let authored = Authored::new(rng);
        let (text, document) = (authored.text(), authored.document());
        assert_eq!(plain::held(&document), plain::read(&text), "{text}");
        assert_eq!(document.bytes(), text.as_bytes());
    });
}

#[test]
fn a_damaged_text_opens_exactly_if_the_cooker_reads_it() {
    let typos =
        ["", "", "[", "]", "{", "}", "\"", "'", ".", ",", "=", "#", "\n", "\r", "\\", "0", "\u{7}", " "];
    for_seeds(60, |rng| {
        let whole = Authored::new(rng).text();
        for _ in 0..25 {
            let (mut text, lines) = (whole.clone(), Vec::from_iter(whole.split_inclusive('\n')));
            let start = whole.floor_char_boundary(rng.usize(..=whole.len()));
            if rng.u8(..3) == 0 && !lines.is_empty() {
                text.insert_str(whole[..start].rfind('\n').map_or(0, |end| end + 1), pick(rng, &lines));
            } else {
                text.replace_range(
                    start..whole.ceil_char_boundary(start + rng.usize(..3)),
                    pick(rng, &typos),
                );
            }
            let opened = Document::parse(&text);
            assert_eq!(
                opened.as_ref().err(),
                maquette_cook::check_toml(text.as_bytes()).err().as_ref(),
                "{text}"
            );
            assert!(opened.into_iter().all(|document| document.bytes() == text.as_bytes()), "{text}");
        }
    });
}

#[test]
fn a_saved_level_cooks_to_what_the_document_showed() {
    for_seeds(30, |rng| {
        let game = Game::with(Authored::new(rng).bytes);
        let mut document = game.open();
        (0..12).for_each(|_| _ = edit(rng, &mut document, true));
        document.save().unwrap();
        let (shown, problems) = document.level();
        assert!(problems.iter().all(|problem| problem.kind() == ProblemKind::Unknown), "{problems:?}");
        assert_eq!(game.cooked::<Level>(LEVEL), shown, "{}", document.text());
        assert_eq!(game.open().level().0, shown);
    });
}

#[test]
fn a_node_is_where_the_file_first_names_it() {
    let game = Game::with("[nodes.a.light]\n[nodes.b]\n[nodes.a]\nscale = 2\n[nodes.c]\n");
    let cooked = game.cooked::<Level>(LEVEL);
    assert!(cooked.nodes.iter().map(|node| &node.id).eq(["a", "b", "c"]));
    assert_eq!(game.open().level().0, cooked);
}

#[test]
fn a_level_with_faults_shows_all_that_is_sound_and_keeps_the_rest() {
    let text = "[nodes.a]\nparent = 'b'\nscale = 'big'\nposition = [1, 2, 3]\nwhen = 1979-05-27\n\
                [nodes.b]\nparent = 'a'\nlight = { kind = 'moon', intensity = 7 }\n\
                [nodes.c]\nparent = 'gone'\nscript = 'broken.luau'\nprops = { id = 9_007_199_254_740_993 }\n";
    let mut document = Document::parse(text).unwrap();
    let (level, problems) = document.level();
    let node = |id| &level.nodes.iter().find(|node| node.id == id).unwrap().properties;
    assert_eq!((node("a").position.z, node("b").light.as_ref().unwrap().intensity), (3.0, 7.0));
    let told = |word| problems.iter().find(|problem| problem.cause().contains(word)).unwrap().severity();
    assert_eq!(["cycle", "scale", "moon", "gone"].map(told), [Severity::Error; 4]);
    assert_eq!((told("when"), problems.len()), (Severity::Warning, 5));
    assert_eq!(document.line_of(&["nodes", "b", "light", "kind"]), Some(8));

    document.set(&["nodes", "c", "props", "speed"], 2).unwrap();
    assert_eq!(document.text(), text.replace("993 }", "993, speed = 2 }"));
    document.delete(&["a"]).unwrap();
    assert!(document.ids().eq(["c"]));
}

#[test]
fn nesting_without_end_is_refused() {
    let deep = 100_000;
    for text in [
        "a = ".to_owned() + &"[".repeat(deep),
        "a = ".to_owned() + &"{a=".repeat(deep),
        "a.".repeat(deep) + "a = 1",
    ] {
        assert!(Document::parse(&text).is_err());
    }
}
