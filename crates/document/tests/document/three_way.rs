//! What a merge must give, by brute force on JSON, and two random descendants of a file to try it on.

use fastrand::Rng;
use maquette_document::{Document, Side};

use crate::{
    edits::edit_some,
    plain::{self, Json},
};

/// The base, ours and theirs.
pub type Three<T> = [T; 3];

/// `null` is nothing. Where both changed something, `winner` has its way.
fn merged([base, ours, theirs]: Three<&Json>, winner: Side) -> Json {
    let scripts = |list: &Json| -> Option<Vec<Json>> {
        list.as_array()?.iter().map(|it| it.get("path").cloned()).collect()
    };
    if ours == theirs || base == theirs {
        ours.clone()
    } else if base == ours {
        theirs.clone()
    } else if let (Json::Object(a), Json::Object(b), Json::Object(_) | Json::Null) = (ours, theirs, base) {
        let field = |name: &String| (name.clone(), merged([base, ours, theirs].map(|it| &it[name]), winner));
        a.keys().chain(b.keys()).map(field).filter(|(_, field)| !field.is_null()).collect()
    } else if let Some(list) =
        scripts(base).filter(|list| [ours, theirs].iter().all(|it| scripts(it).as_ref() == Some(list)))
    {
        (0..list.len()).map(|at| merged([base, ours, theirs].map(|it| &it[at]), winner)).collect()
    } else {
        if winner == Side::Ours { ours } else { theirs }.clone()
    }
}

/// Checks the text that a merge gives with every conflict decided for `winner`.
pub fn check(texts: Three<&str>, winner: Side, outcome: &str, has_conflicts: bool) {
    let [base, ours, theirs] = texts;
    let story = format!(
        "{winner:?}\n--- base\n{base}\n--- ours\n{ours}\n--- theirs\n{theirs}\n--- outcome\n{outcome}"
    );
    let (levels, level) = (texts.map(plain::read), plain::try_read(outcome).expect(&story));
    let expected = [Side::Ours, Side::Theirs].map(|winner| merged(levels.each_ref(), winner));
    let is_sound = expected.iter().all(plain::is_tree);
    assert_eq!(has_conflicts, !is_sound || expected[0] != expected[1], "{story}");
    assert!(plain::is_tree(&level), "{story}");
    let side = usize::from(winner == Side::Theirs);
    if is_sound {
        assert_eq!(level, expected[side], "{story}");
    }
    let own = &levels[1 + side];
    for path in plain::paths(own).iter().filter(|path| plain::at(own, path) != plain::at(&levels[0], path)) {
        let is_leaf = plain::at(own, path).is_some_and(|it| !it.is_object() && !it.is_array());
        assert!(!is_leaf || plain::at(&level, path) == plain::at(own, path), "{path:?} {story}");
    }

    let ([old, ours, theirs], notes) = (texts.map(plain::notes), plain::notes(outcome));
    let wanted = &(&ours & &theirs) | &(&(&ours | &theirs) - &old);
    if has_conflicts {
        let lost = &(&wanted & [&ours, &theirs][side]) - &notes;
        assert!(lost.is_empty(), "{lost:?} {story}");
    } else {
        assert!(notes.is_superset(&wanted), "{:?} {story}", &wanted - &notes);
    }
}

/// The text after some edits, and after comments from number `first` on were written and others removed.
pub fn descendant(rng: &mut Rng, text: &str, first: usize) -> String {
    let mut document = Document::parse(text).unwrap();
    edit_some(rng, &mut document, 4);
    let (mut text, level) = (document.text(), plain::held(&document));
    for number in first..first + rng.usize(..4) {
        let ends = text.match_indices(['\r', '\n']).filter(|(at, _)| !text[..*at].ends_with('\r'));
        let Some(end) = rng.choice(ends.map(|(at, _)| at).collect::<Vec<_>>()) else { break };
        let (start, mut changed) = (text[..end].rfind(['\r', '\n']).map_or(0, |at| at + 1), text.clone());
        match (text[start..end].find("# note"), rng.bool()) {
            (Some(note), _) => changed.replace_range(start + note..end, ""),
            (None, true) => changed.insert_str(end, &format!(" # note {number};")),
            (None, false) => changed.insert_str(start, &format!("# note {number};\n")),
        }
        // The line may be inside a text.
        if plain::try_read(&changed).as_ref() == Ok(&level) {
            text = changed;
        }
    }
    text
}
