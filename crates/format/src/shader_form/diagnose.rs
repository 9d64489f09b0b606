//! Turns naga's errors into problems at the user's own line, in the user's own words.

use std::{error::Error, ops::Range};

use naga::{
    Module, Span, Statement, WithSpan,
    front::wgsl::ParseError,
    keywords::wgsl::BUILTIN_IDENTIFIERS,
    valid::{CallError, ExpressionError, FunctionError, ValidationError},
};

use super::{calls::statements, outline::Outline, sources::Sources};
use crate::{Problem, nearest_name};

const GENERAL_FIX: &str = "correct the WGSL here";

/// Whether naga met a name that nothing declares.
pub(super) fn is_undeclared(error: &ParseError) -> bool {
    error.message().starts_with("no definition in scope")
}

/// The first of `spans` that lies in the user's text.
fn in_users_text(sources: &Sources, spans: impl Iterator<Item = Span>) -> Option<Range<usize>> {
    spans.filter_map(Span::to_range).find(|range| range.start < sources.text.len())
}

/// `whole` is what naga parsed: the user's text, then the engine's.
pub(super) fn parse_error(error: &ParseError, whole: &str, sources: &Sources) -> Problem {
    let place = in_users_text(sources, error.labels().map(|label| label.0)).unwrap_or_default();
    let word = whole.get(place.clone()).unwrap_or("");
    let outline = Outline::of(whole);
    let fix = if is_undeclared(error) {
        undeclared_fix(word, &outline)
    } else if error.message().starts_with("invalid field accessor") {
        field_fix(word, &outline)
    } else if error.message().ends_with("reserved keyword") {
        format!("rename it; a stream or custom property of this name is `{word}_`")
    } else if word == "?" {
        "WGSL has no `?:`; write `select(if_false, if_true, condition)`".into()
    } else {
        // Longer notes are lists of overloads.
        let notes = error.notes().filter(|_| error.notes().len() <= 2);
        let labels = error.labels().map(|label| label.1).filter(|label| !error.message().contains(label));
        let details: Vec<&str> = labels.chain(notes).collect();
        if details.is_empty() {
            GENERAL_FIX.into()
        } else {
            format!("{GENERAL_FIX} ({})", details.join("; "))
        }
    };
    sources.refuse(place.start, error.message(), fix)
}

/// naga does not say of which type the field was asked.
fn field_fix(word: &str, outline: &Outline) -> String {
    if ["xyzw", "rgba"].iter().any(|components| word.chars().all(|c| components.contains(c))) {
        return "use a component or field that the value has".into();
    }
    let structs = outline
        .declarations
        .iter()
        .filter(|found| found.keyword == "struct" && found.name.text != "MaqInputs");
    let fields = structs.flat_map(|found| &found.members).map(|field| field.name.text);
    if let Some(nearest) = nearest_name(word, fields.filter(|field| *field != word)) {
        return format!("did you mean `{nearest}`? Otherwise add `{word}` to its struct");
    }
    let of_surface = outline.find("struct", "Surface").into_iter().flat_map(|found| &found.members);
    let of_surface: Vec<&str> = of_surface.map(|field| field.name.text).collect();
    format!("add `{word}` to its struct; a `Surface` has only {}", of_surface.join(", "))
}

fn undeclared_fix(word: &str, outline: &Outline) -> String {
    match word {
        "Streams" => {
            return "declare `struct Streams { position: vec3f }`, with the streams that you read".into();
        }
        "Params" | "Varyings" => {
            return format!("declare `struct {word} {{ … }}`, or leave that argument out");
        }
        "params" => return "give this function the argument `params: Params`".into(),
        _ if word.starts_with("maq_scene_") && outline.find("fn", "post").is_none() => {
            return "only a post-process shader, which has `fn post`, can read the scene's picture".into();
        }
        _ => {}
    }
    let words = outline.tokens.iter().filter(|token| token.is_word()).map(|token| token.text);
    match nearest_name(word, words.chain(BUILTIN_IDENTIFIERS.iter().copied()).filter(|known| *known != word))
    {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "declare it, or import the file that does".into(),
    }
}

/// The statement that `error` is about. naga points at the value, which may have been declared far from there.
fn faulty_statement(error: &ValidationError, module: &Module) -> Option<Span> {
    let ValidationError::Function { handle, source, .. } = error else { return None };
    let at_fault =
        statements(&module.functions[*handle].body).into_iter().filter(|found| match (source, found.0) {
            (FunctionError::InvalidReturnType { expression, .. }, Statement::Return { value }) => {
                expression == value
            }
            (
                FunctionError::InvalidStoreTypes { pointer, value },
                Statement::Store { pointer: to, value: from },
            ) => (pointer, value) == (to, from),
            (FunctionError::InvalidStorePointer(pointer), Statement::Store { pointer: to, .. }) => {
                pointer == to
            }
            (FunctionError::InvalidIfType(value), Statement::If { condition, .. }) => value == condition,
            (
                FunctionError::InvalidCall {
                    function,
                    error: CallError::ArgumentType { index, seen_expression, .. },
                },
                Statement::Call { function: called, arguments, .. },
            ) => function == called && arguments.get(*index) == Some(seen_expression),
            _ => false,
        });
    at_fault.map(|found| found.1).min_by_key(|span| span.to_range().map_or(usize::MAX, |range| range.start))
}

pub(super) fn validation_error(
    error: &WithSpan<ValidationError>,
    module: &Module,
    sources: &Sources,
) -> Problem {
    // The spans run from the whole function to the expression at fault.
    let spans: Vec<Span> =
        error.spans().map(|context| context.0).chain(faulty_statement(error.as_inner(), module)).collect();
    let at = in_users_text(sources, spans.into_iter().rev()).map_or(0, |range| range.start);
    let convert = "WGSL converts nothing by itself: use f32(…), vec4f(…, 1.0), .rgb and the like";
    if let ValidationError::Function { name, source, .. } = error.as_inner() {
        let known = match source {
            FunctionError::InvalidReturnType { expression: None, .. } => Some((
                format!("`{name}` can end without returning its result"),
                "add a `return` to every way through it",
            )),
            FunctionError::InvalidReturnType { .. } => {
                Some((format!("this is not of the type that `{name}` returns"), convert))
            }
            FunctionError::InvalidStoreTypes { .. } => {
                Some(("the two sides of this assignment have different types".into(), convert))
            }
            FunctionError::InvalidIfType(_) => {
                Some(("this condition is not a bool".into(), "compare it, as in `x > 0.0`"))
            }
            FunctionError::Expression { source: ExpressionError::InvalidImageCoordinateType(..), .. } => {
                Some(("these are not a 2D texture's coordinates".into(), "give a vec2f, such as `in.uv`"))
            }
            FunctionError::InvalidStorePointer(_) => Some((
                "this cannot be assigned to".into(),
                "copy it into a `var` first, as in `var out = in;`",
            )),
            FunctionError::InvalidCall { error: CallError::ArgumentType { index, .. }, .. } => {
                Some((format!("argument {} of this call has the wrong type", index + 1), convert))
            }
            FunctionError::Expression {
                source: ExpressionError::InvalidBinaryOperandTypes { .. }, ..
            } => Some(("this operator cannot take these two types".into(), convert)),
            _ => None,
        };
        if let Some((cause, fix)) = known {
            return sources.refuse(at, cause, fix);
        }
    }
    let causes = std::iter::successors(Some(error.as_inner() as &dyn Error), |&cause| cause.source());
    let innermost = causes.last().map_or(String::new(), ToString::to_string);
    // Handles such as `[12]` mean nothing outside naga.
    let is_handle =
        |word: &&str| word.starts_with('[') && word[1..].starts_with(|c: char| c.is_ascii_digit());
    let words: Vec<&str> = innermost.split(' ').filter(|word| !is_handle(word)).collect();
    sources.refuse(at, words.join(" "), GENERAL_FIX)
}
