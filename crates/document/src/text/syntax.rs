//! Finds the statements of a TOML text, and where each part of them is written.

use std::{borrow::Cow, ops::Range};

use maquette_format::Value;
use toml_parser::{
    ParseError, Raw, Source,
    decoder::ScalarKind,
    lexer::{Token, TokenKind},
    parser::{Event, EventKind, RecursionGuard, ValidateWhitespace, parse_document, parse_value},
};

/// How deep keys and values nest, as in the cooker's reader.
const DEPTH: usize = 80;
/// Tokens are parsed some statements at a time, so that a large file needs little memory.
const BATCH: usize = 2048;

/// The offset at which a text stops being TOML.
pub(super) struct Fault(pub usize);

/// A key, or the number of an element.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Step<'a> {
    pub name: Cow<'a, str>,
    pub is_index: bool,
}

impl<'a> Step<'a> {
    pub(super) fn key(name: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), is_index: false }
    }

    pub(super) fn index(index: usize) -> Self {
        Self { name: index.to_string().into(), is_index: true }
    }
}

/// A heading, a `key = value`, or an element of a list.
pub(super) struct Statement<'a> {
    /// From the root of the file, or from the inline table that it is in.
    pub path: Vec<Step<'a>>,
    /// How many steps of `path` the heading above it gives.
    pub depth: usize,
    pub body: Body<'a>,
    /// The heading, or from the key to the end of the value.
    pub span: Range<usize>,
    pub comma: Option<usize>,
    /// Past the comma, and past the end of the line if only a comment follows.
    pub end: usize,
}

pub(super) enum Body<'a> {
    Heading,
    /// `[[heading]]`
    ListHeading,
    Value(Literal<'a>),
}

pub(super) struct Literal<'a> {
    pub span: Range<usize>,
    pub shape: Shape<'a>,
}

pub(super) enum Shape<'a> {
    Scalar(Value),
    List(Vec<Statement<'a>>),
    Table(Vec<Statement<'a>>),
}

impl<'a> Statement<'a> {
    pub fn literal(&self) -> Option<&Literal<'a>> {
        if let Body::Value(literal) = &self.body { Some(literal) } else { None }
    }
}

/// Hands over each statement of `text`, which begins under the heading `table`, and notes where its comments are.
pub(super) fn scan<'a>(
    text: &'a str,
    mut table: Vec<Step<'a>>,
    comments: &mut Vec<Range<usize>>,
    mut each: impl FnMut(Statement<'a>) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let lexed = without_lone_returns(text);
    let source = Source::new(&lexed);
    let (mut tokens, mut events, mut nesting) = (Vec::new(), Vec::new(), 0_isize);
    for token in source.lex() {
        tokens.push(token);
        match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => nesting += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => nesting -= 1,
            kind if kind == TokenKind::Eof
                || (kind == TokenKind::Newline && nesting <= 0 && tokens.len() >= BATCH) =>
            {
                parse(source, &tokens, false, &mut events, comments)?;
                let mut reader = Reader { text, events: &events };
                while let Some(statement) = reader.statement(&mut table)? {
                    each(statement)?;
                }
                tokens.clear();
            }
            _ => {}
        }
    }
    Ok(())
}

/// The same for a text that is one value.
pub(super) fn scan_literal<'a>(
    text: &'a str,
    comments: &mut Vec<Range<usize>>,
) -> Result<Literal<'a>, Fault> {
    let lexed = without_lone_returns(text);
    let (source, mut events) = (Source::new(&lexed), Vec::new());
    parse(source, &source.lex().into_vec(), true, &mut events, comments)?;
    Reader { text, events: &events }.literal()
}

/// The cooker lets a carriage return alone end a line. Offsets stay as they are.
fn without_lone_returns(text: &str) -> Cow<'_, str> {
    if text.match_indices('\r').all(|(at, _)| text[at + 1..].starts_with('\n')) {
        return text.into();
    }
    let parts: Vec<_> = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect();
    parts.join("\r\n").into()
}

fn parse(
    source: Source,
    tokens: &[Token],
    is_value: bool,
    events: &mut Vec<Event>,
    comments: &mut Vec<Range<usize>>,
) -> Result<(), Fault> {
    events.clear();
    let mut keep = |event: Event| match event.kind() {
        EventKind::Whitespace | EventKind::KeySep | EventKind::KeyValSep => {}
        EventKind::Comment => comments.push(span_of(&event)),
        _ => events.push(event),
    };
    let mut checked = ValidateWhitespace::new(&mut keep, source);
    let (mut guarded, mut error) = (RecursionGuard::new(&mut checked, DEPTH as u32), None::<ParseError>);
    if is_value {
        parse_value(tokens, &mut guarded, &mut error);
    } else {
        parse_document(tokens, &mut guarded, &mut error);
    }
    error.map_or(Ok(()), |error| Err(Fault(error.unexpected().map_or(0, |span| span.start()))))
}

fn span_of(event: &Event) -> Range<usize> {
    event.span().start()..event.span().end()
}

struct Reader<'a, 'e> {
    text: &'a str,
    events: &'e [Event],
}

impl<'a> Reader<'a, '_> {
    fn take(&mut self, kind: EventKind) -> Option<Event> {
        let event = *self.events.first().filter(|event| event.kind() == kind)?;
        self.events = &self.events[1..];
        Some(event)
    }

    fn here(&self) -> usize {
        self.events.first().map_or(self.text.len(), |event| event.span().start())
    }

    fn skip_lines(&mut self) {
        while self.take(EventKind::Newline).is_some() {}
    }

    fn statement(&mut self, table: &mut Vec<Step<'a>>) -> Result<Option<Statement<'a>>, Fault> {
        self.skip_lines();
        let Some(first) = self.events.first() else { return Ok(None) };
        let (start, kind) = (self.here(), first.kind());
        let (body, closing) = match kind {
            EventKind::StdTableOpen => (Body::Heading, EventKind::StdTableClose),
            EventKind::ArrayTableOpen => (Body::ListHeading, EventKind::ArrayTableClose),
            _ => {
                let mut pair = self.pair(table)?;
                pair.end = self.line_end();
                return Ok(Some(pair));
            }
        };
        self.take(kind);
        *table = self.keys(&[])?;
        let span = start..self.take(closing).ok_or(Fault(start))?.span().end();
        let end = self.line_end();
        Ok(Some(Statement { path: table.clone(), depth: table.len(), body, span, comma: None, end }))
    }

    fn line_end(&mut self) -> usize {
        self.take(EventKind::Newline).map_or(self.text.len(), |newline| newline.span().end())
    }

    fn keys(&mut self, table: &[Step<'a>]) -> Result<Vec<Step<'a>>, Fault> {
        let mut path = Vec::with_capacity(if table.is_empty() { 0 } else { table.len() + 1 });
        path.extend_from_slice(table);
        while let Some(key) = self.take(EventKind::SimpleKey) {
            let (mut name, mut error) = (Cow::Borrowed(""), None::<ParseError>);
            Raw::new_unchecked(&self.text[span_of(&key)], key.encoding(), key.span())
                .decode_key(&mut name, &mut error);
            if error.is_some() || path.len() >= table.len() + DEPTH {
                return Err(Fault(key.span().start()));
            }
            path.push(Step::key(name));
        }
        Ok(path)
    }

    fn pair(&mut self, table: &[Step<'a>]) -> Result<Statement<'a>, Fault> {
        let (start, path) = (self.here(), self.keys(table)?);
        // The parser lets an inline table break a line around the `=`.
        self.skip_lines();
        let literal = self.literal()?;
        let end = literal.span.end;
        Ok(Statement {
            path,
            depth: table.len(),
            body: Body::Value(literal),
            span: start..end,
            comma: None,
            end,
        })
    }

    fn literal(&mut self) -> Result<Literal<'a>, Fault> {
        let start = self.here();
        if let Some(scalar) = self.take(EventKind::Scalar) {
            let value = self.scalar(&scalar).ok_or(Fault(start))?;
            return Ok(Literal { span: span_of(&scalar), shape: Shape::Scalar(value) });
        }
        let is_list = self.take(EventKind::ArrayOpen).is_some();
        if !is_list {
            self.take(EventKind::InlineTableOpen).ok_or(Fault(start))?;
        }
        let mut items = Vec::new();
        loop {
            self.skip_lines();
            if let Some(close) =
                self.take(if is_list { EventKind::ArrayClose } else { EventKind::InlineTableClose })
            {
                let shape = if is_list { Shape::List(items) } else { Shape::Table(items) };
                return Ok(Literal { span: start..close.span().end(), shape });
            }
            let mut item = self.pair(&[])?;
            let line_end = self.take(EventKind::Newline);
            self.skip_lines();
            item.comma = self.take(EventKind::ValueSep).map(|comma| comma.span().start());
            let line_end = if item.comma.is_some() { self.take(EventKind::Newline) } else { line_end };
            item.end =
                line_end.map_or(item.comma.map_or(item.end, |comma| comma + 1), |end| end.span().end());
            items.push(item);
        }
    }

    fn scalar(&self, event: &Event) -> Option<Value> {
        let mut written = Cow::Borrowed(&self.text[span_of(event)]);
        if written.contains('\r') {
            written = super::with_newlines(&written, "\n").into();
        }
        let (mut decoded, mut error) = (Cow::Borrowed(""), None::<ParseError>);
        let raw = Raw::new_unchecked(&written, event.encoding(), event.span());
        let value = match raw.decode_scalar(&mut decoded, &mut error) {
            ScalarKind::String => Value::Text(decoded.into()),
            ScalarKind::Boolean(truth) => truth.into(),
            ScalarKind::DateTime => decoded.parse::<toml_edit::Datetime>().ok()?.to_string().into(),
            ScalarKind::Integer(radix) => (i64::from_str_radix(&decoded, radix.value()).ok()? as f64).into(),
            ScalarKind::Float => decoded
                .parse::<f64>()
                .ok()
                .filter(|number| !number.is_infinite() || decoded.ends_with("inf"))?
                .into(),
        };
        error.is_none().then_some(value)
    }
}
