//! The names of assets and modules in a script, and what they become. A name that the script puts together is not seen.

use maquette_format::{AssetName, Script};

use super::{
    Edit,
    moves::{Moves, relative},
};
use crate::authored::{Literal, literals};

pub(super) fn edits(text: &str, file: &AssetName, moves: &Moves) -> Vec<Edit> {
    let edit = |Literal { span, is_required, .. }| {
        let typed = &text[span.clone()];
        let new = if is_required { module(typed, file, moves) } else { asset(typed, moves) }?;
        let quote = &text[span.end..][..1];
        Some((span, new.replace(quote, &format!("\\{quote}")).into()))
    };
    literals(text).into_iter().filter_map(edit).collect()
}

fn asset(typed: &str, moves: &Moves) -> Option<String> {
    let typed = AssetName::new(typed);
    let file = typed.split().0;
    // A word without a dot or a slash is more likely a node's id than a save's folder.
    let new = moves.changed(&file.into()).filter(|_| file.contains(['.', '/']))?;
    Some(format!("{new}{}", &typed.as_str()[file.len()..]))
}

/// It changes only if it would no longer find the same file, and keeps its style.
fn module(typed: &str, file: &AssetName, moves: &Moves) -> Option<String> {
    let (old, new) = moves.both(file);
    let target = Script::candidates(old, typed).iter().find_map(|name| moves.after(name))?;
    if Script::candidates(new, typed).iter().find(|name| moves.is_taken(name)) == Some(target) {
        return None;
    }
    let path = match relative(new, target) {
        _ if !typed.starts_with('.') => target.to_string(),
        upwards if upwards.starts_with("../") => upwards,
        downwards => format!("./{downwards}"),
    };
    Some(path.strip_suffix(".luau").filter(|_| !typed.ends_with(".luau")).unwrap_or(&path).into())
}
