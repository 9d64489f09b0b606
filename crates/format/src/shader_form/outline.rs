//! A shader's top-level declarations, found without parsing it, and those that the shader form forbids.
//!
//! What the engine adds to a shader depends on these, and naga can parse it only once that has been added.

use naga::keywords::wgsl::BUILTIN_IDENTIFIERS;

use super::{
    sources::Sources,
    tokens::{Token, tokens},
};
use crate::{Result, limits};

pub(super) struct Outline<'a> {
    pub tokens: Vec<Token<'a>>,
    pub declarations: Vec<Declaration<'a>>,
}

pub(super) struct Declaration<'a> {
    pub keyword: &'a str,
    pub name: Token<'a>,
    /// The address space of a `var`, if it names one.
    pub space: Option<&'a str>,
    /// A struct's fields or a function's arguments.
    pub members: Vec<Member<'a>>,
    /// The type that a function returns, or that a `var` has.
    pub result: String,
}

pub(super) struct Member<'a> {
    pub name: Token<'a>,
    pub written_type: String,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let tokens: Vec<Token> = tokens(text, 0).collect();
        let starts: Vec<usize> = outermost(&tokens, "{", "}")
            .filter(|(_, token)| {
                matches!(token.text, "fn" | "struct" | "var" | "const" | "alias" | "override")
            })
            .map(|(index, _)| index)
            .chain([tokens.len()])
            .collect();
        let declarations =
            starts.windows(2).filter_map(|span| declaration(&tokens[span[0]..span[1]])).collect();
        Self { tokens, declarations }
    }

    pub fn find(&self, keyword: &str, name: &str) -> Option<&Declaration<'a>> {
        self.declarations.iter().find(|found| found.keyword == keyword && found.name.text == name)
    }

    /// Each `var` without an address space. Their types are checked once naga has resolved them.
    pub fn textures(&self) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.iter().filter(|found| found.keyword == "var" && found.space.is_none())
    }

    /// Refuses what would collide with the code that the engine generates.
    pub fn check(&self, sources: &Sources) -> Result<()> {
        if let Some(extra) = self.declarations.get(limits::SHADER_DECLARATIONS) {
            let cause = format!("the shader has more than {} declarations", limits::SHADER_DECLARATIONS);
            return Err(sources.past_limit(extra.name.at, cause, "import only what it needs"));
        }
        for (index, token) in self.tokens.iter().enumerate() {
            let text_at = |index: usize| self.tokens.get(index).map_or("", |token| token.text);
            let (cause, fix) = match (text_at(index.wrapping_sub(1)), token.text, text_at(index + 1)) {
                (_, "@", "vertex" | "fragment" | "compute") => (
                    "a shader has no entry points of its own",
                    "remove the attribute, and write `fn surface(in: Streams) -> Surface`, from which the engine makes them",
                ),
                (_, "@", "group" | "binding") => (
                    "the engine assigns all bindings",
                    "remove @group and @binding; numbers go in `struct Params`, and a texture is `var name: texture_2d<f32>;`",
                ),
                (_, "Surface", "(") | (":", "Surface", ";") => (
                    "a `Surface` cannot be built by hand, because it may gain fields",
                    "start from `var out = default_surface();` and set the fields that you need",
                ),
                (_, "maq_inputs" | "MaqInputs", _) => {
                    ("this name is private to the engine", "call a function such as `maq_time()`")
                }
                _ => continue,
            };
            return Err(sources.refuse(token.at, cause, fix));
        }
        self.declarations.iter().try_for_each(|declaration| self.check_declaration(declaration, sources))
    }

    fn check_declaration(&self, declaration: &Declaration, sources: &Sources) -> Result<()> {
        let name = declaration.name.text;
        let sampled = name
            .strip_suffix("_sampler")
            .filter(|texture| self.textures().any(|found| found.name.text == *texture));
        let (cause, fix) = if matches!(name, "Surface" | "default_surface") {
            (format!("the engine declares `{name}`"), "remove this declaration")
        } else if name.starts_with("maq_") || name.starts_with("Maq") {
            (format!("`{name}` starts as the engine's own names do"), "choose a name without `maq_` or `Maq`")
        } else if BUILTIN_IDENTIFIERS.contains(&name) {
            (
                format!("`{name}` would hide WGSL's own, which the engine relies on"),
                "rename it, or remove it and use WGSL's",
            )
        } else if let Some(texture) = sampled {
            (format!("`{name}` comes with the texture `{texture}`"), "remove this declaration")
        } else if declaration.keyword == "override" {
            (
                format!("nothing can set the override `{name}`"),
                "make it a `const`, or a field of `struct Params`",
            )
        } else if let Some(space) = declaration.space.filter(|space| *space != "private") {
            (
                format!("`{name}` is a {space} variable, which the engine does not bind"),
                "put numbers in `struct Params`, and larger data in a texture",
            )
        } else {
            return Ok(());
        };
        Err(sources.refuse(declaration.name.at, cause, fix))
    }
}

/// The tokens that lie outside every pair of `open` and `close`, counting the outermost of those themselves.
fn outermost<'t, 'a>(
    tokens: &'t [Token<'a>],
    open: &'t str,
    close: &'t str,
) -> impl Iterator<Item = (usize, &'t Token<'a>)> {
    let mut depth = 0_usize;
    tokens.iter().enumerate().filter(move |(_, token)| {
        let before = depth;
        depth = (depth + usize::from(open.contains(token.text)))
            .saturating_sub(close.contains(token.text).into());
        before == 0 || depth == 0
    })
}

/// What is inside the brackets that `tokens` start with, and what follows them.
fn bracketed<'t, 'a>(
    tokens: &'t [Token<'a>],
    open: &str,
    close: &str,
) -> Option<(&'t [Token<'a>], &'t [Token<'a>])> {
    let end = outermost(tokens, open, close).nth(1).filter(|_| tokens[0].text == open)?.0;
    Some((&tokens[1..end], &tokens[end + 1..]))
}

fn declaration<'a>(tokens: &[Token<'a>]) -> Option<Declaration<'a>> {
    let (keyword, rest) = tokens.split_first()?;
    let (space, rest) = bracketed(rest, "<", ">").unwrap_or((&[], rest));
    let (name, rest) = rest.split_first().filter(|(name, _)| name.is_word())?;
    let (inside, rest) =
        bracketed(rest, "(", ")").or_else(|| bracketed(rest, "{", "}")).unwrap_or((&[], rest));
    let result = rest
        .iter()
        .skip_while(|token| matches!(token.text, "-" | ">" | ":"))
        .take_while(|token| !matches!(token.text, "{" | ";" | "="));
    Some(Declaration {
        keyword: keyword.text,
        name: *name,
        space: space.first().map(|space| space.text),
        members: members(inside),
        result: written_type(result),
    })
}

fn members<'a>(list: &[Token<'a>]) -> Vec<Member<'a>> {
    let commas = outermost(list, "(<", ")>").filter(|(_, token)| token.text == ",").map(|(index, _)| index);
    let mut start = 0;
    commas
        .chain([list.len()])
        .filter_map(|end| {
            let member = &list[std::mem::replace(&mut start, end + 1)..end];
            let colon = member.iter().position(|token| token.text == ":")?;
            Some(Member { name: *member[..colon].last()?, written_type: written_type(&member[colon + 1..]) })
        })
        .collect()
}

/// A type without spaces, and with `vec2<f32>` written `vec2f`.
fn written_type<'t, 'a: 't>(tokens: impl IntoIterator<Item = &'t Token<'a>>) -> String {
    let text: String = tokens.into_iter().map(|token| token.text).collect();
    if text.starts_with("vec") { text.replace("<f32>", "f") } else { text }
}
