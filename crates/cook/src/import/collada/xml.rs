//! The document: its text, its elements by id, problems that give their line, and a budget of work.

use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
    collections::{HashMap, HashSet},
    fmt::Display,
    str::FromStr,
};

use maquette_format::{Problem, ProblemKind, Result};
use roxmltree::{Document, Error, ParsingOptions};

use crate::{
    Job,
    model::{damaged, find::percent_decode},
    text::decode_text,
};

pub type Element<'a> = roxmltree::Node<'a, 'a>;

const MOST_XML_NODES: u32 = 1 << 25;
const MOST_WARNINGS: usize = 100;
/// One element can be used many times over. This many numbers may be made for each byte of a file, and a few more.
const BUDGET: (usize, usize) = (16, 1 << 25);

/// UTF-8, UTF-16, or else Latin-1, which older exporters write whatever they declare.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    Ok(match (bytes, str::from_utf8(bytes)) {
        ([0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [b'<', 0, ..] | [0, b'<', ..], _) => {
            decode_text(bytes)?.into()
        }
        (_, Ok(text)) => text.into(),
        (_, Err(_)) => bytes.iter().copied().map(char::from).collect(),
    })
}

pub fn parse(text: &str) -> Result<Document<'_>> {
    let text = text.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']).trim_end_matches('\0');
    let allow_dtd = !text.contains("<!ENTITY");
    let options = ParsingOptions { allow_dtd, nodes_limit: MOST_XML_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text, options).map_err(|error| match error {
        Error::DtdDetected => {
            let cause = "it declares XML entities, which can expand without limit";
            Problem::new(ProblemKind::Unsupported, cause, "remove its <!DOCTYPE>, or export it again")
                .at_offset(text, text.find("<!ENTITY").unwrap_or(0))
        }
        Error::NodesLimitReached => {
            Problem::new(ProblemKind::Limit, format!("it has over {MOST_XML_NODES} XML nodes"), "split it")
        }
        Error::UnexpectedEndOfStream | Error::UnclosedRootNode => {
            damaged("it is cut short").at_offset(text, text.len())
        }
        _ => damaged(format!("it is not well-formed XML: {error}")).at(error.pos().row, error.pos().col),
    })
}

/// Finds elements by their names, in whichever namespace.
pub trait Query<'a>: Sized {
    fn tag(self) -> &'a str;
    fn elements(self) -> impl DoubleEndedIterator<Item = Element<'a>> + Clone;
    /// Its text, trimmed.
    fn words(self) -> Cow<'a, str>;
    /// What the artist calls it.
    fn title(self) -> &'a str;

    fn all(self, tag: &'static str) -> impl DoubleEndedIterator<Item = Element<'a>> + Clone {
        self.elements().filter(move |child| child.tag() == tag)
    }

    fn child(self, tag: &'static str) -> Option<Element<'a>> {
        self.all(tag).next()
    }

    fn grandchildren(
        self,
        parent: &'static str,
        tag: &'static str,
    ) -> impl Iterator<Item = Element<'a>> + Clone {
        self.all(parent).flat_map(move |parent| parent.all(tag))
    }

    fn path<const N: usize>(self, tags: [&'static str; N]) -> Option<Element<'a>> {
        tags[1..].iter().try_fold(self.child(tags[0])?, |parent, tag| parent.child(tag))
    }

    fn input(self, semantic: &str) -> Option<Element<'a>> {
        self.all("input").find(|input| input.attribute("semantic") == Some(semantic))
    }
}

impl<'a> Query<'a> for Element<'a> {
    fn tag(self) -> &'a str {
        self.tag_name().name()
    }

    fn elements(self) -> impl DoubleEndedIterator<Item = Element<'a>> + Clone {
        self.children().filter(Element::is_element)
    }

    fn words(self) -> Cow<'a, str> {
        // A comment cuts the text around it in two.
        let pieces = self.children().filter(Element::is_text).filter_map(|piece| piece.text());
        let mut pieces = pieces.map(str::trim).filter(|piece| !piece.is_empty());
        let first = Cow::Borrowed(pieces.next().unwrap_or(""));
        pieces.fold(first, |all, piece| all + " " + piece)
    }

    fn title(self) -> &'a str {
        ["name", "id", "sid"]
            .into_iter()
            .filter_map(|key| self.attribute(key))
            .find(|it| !it.is_empty())
            .unwrap_or("")
    }
}

pub struct File<'a> {
    document: &'a Document<'a>,
    job: &'a Job<'a>,
    /// In the file's order. Ids should be unique, but exporters repeat them, at times on an empty element.
    ids: HashMap<(&'a str, &'a str), Vec<Element<'a>>>,
    budget: Cell<usize>,
    warned: RefCell<HashSet<String>>,
}

impl<'a> File<'a> {
    pub fn new(document: &'a Document<'a>, job: &'a Job<'a>) -> Self {
        let mut ids: HashMap<_, Vec<Element>> = HashMap::new();
        for element in document.descendants() {
            if let Some(id) = element.attribute("id") {
                let namesakes = ids.entry((element.tag(), id)).or_default();
                namesakes.pop_if(|earlier| !earlier.has_children());
                namesakes.push(element);
            }
        }
        let budget = Cell::new(document.input_text().len() * BUDGET.0 + BUDGET.1);
        Self { document, job, ids, budget, warned: RefCell::default() }
    }

    /// The program that wrote it.
    pub fn tool(&self) -> Cow<'a, str> {
        let tool = self.document.root_element().path(["asset", "contributor", "authoring_tool"]);
        tool.map(Query::words).unwrap_or_default()
    }

    /// The element of one of these kinds that `url` names; of several, the last before `user`.
    pub fn find(&self, user: Element<'a>, url: &str, tags: &[&str]) -> Option<Element<'a>> {
        let id = url.trim().trim_start_matches('#');
        let with_id = |id: &str| {
            let all = tags.iter().find_map(|tag| self.ids.get(&(*tag, id)))?;
            let before = all.partition_point(|element| element.id().get() < user.id().get());
            Some(self.document.get_node(all[before.saturating_sub(1)].id()))?
        };
        with_id(id).or_else(|| with_id(&String::from_utf8_lossy(&percent_decode(id))))
    }

    /// What `user`'s attribute `key` names, which the file cannot do without.
    pub fn require(&self, user: Element<'a>, key: &str, tags: &[&str]) -> Result<Element<'a>> {
        let url = user.attribute(key).unwrap_or("");
        self.find(user, url, tags).ok_or_else(|| {
            let problem = match url.split_once('#') {
                Some((other, _)) if !other.is_empty() => {
                    let cause = format!("<{}> refers to the file {other:?}, which is not read", user.tag());
                    Problem::new(
                        ProblemKind::Unsupported,
                        cause,
                        "export it with external references included",
                    )
                }
                _ => {
                    let cause =
                        format!("<{}> names the {} {url:?}, which is not in the file", user.tag(), tags[0]);
                    Problem::new(ProblemKind::NotFound, cause, "export the file again from its tool")
                }
            };
            self.locate(user, problem)
        })
    }

    /// The same for something that can be left out, with a warning.
    pub fn follow(&self, user: Element<'a>, key: &str, tags: &[&str]) -> Option<Element<'a>> {
        let found = self.find(user, user.attribute(key).unwrap_or(""), tags);
        if found.is_none() && self.is_news(format!("{:?}", user.attribute(key))) {
            self.job.warn(self.require(user, key, tags).err()?);
        }
        found
    }

    pub fn attribute<T: FromStr>(&self, element: Element<'a>, key: &str) -> Result<Option<T>> {
        let parse = |text: &str| {
            let number = text.trim().replace(',', ".").parse();
            number.map_err(|_| {
                self.damaged(element, format!("its {key} is {text:?}, which is no usable number"))
            })
        };
        element.attribute(key).map(parse).transpose()
    }

    /// Its text as finite numbers.
    pub fn floats(&self, element: Element<'a>) -> Result<Vec<f32>> {
        // Exporters under some languages' settings write decimal commas.
        let parse = |word: &str| {
            word.parse().ok().or_else(|| word.trim_end_matches(',').replace(',', ".").parse().ok())
        };
        self.numbers(element, "a finite number", |word| parse(word).filter(|number: &f32| number.is_finite()))
    }

    /// Its text as indices or counts, where −1, for "none", becomes `u32::MAX`.
    pub fn integers(&self, element: Element<'a>) -> Result<Vec<u32>> {
        self.numbers(element, "an index or a count", |word| {
            if word == "-1" { Some(u32::MAX) } else { word.parse().ok() }
        })
    }

    fn numbers<T>(
        &self,
        element: Element<'a>,
        kind: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Vec<T>> {
        let misfit = |word: &str| {
            self.damaged(
                element,
                format!("it holds {:?}, which is not {kind}", &word[..word.floor_char_boundary(40)]),
            )
        };
        let words = element.words();
        self.spend(element, words.len() / 4)?;
        words.split_ascii_whitespace().map(|word| parse(word).ok_or_else(|| misfit(word))).collect()
    }

    /// Must come before making `numbers` numbers, or doing as many steps, whose count the file's size does not bound.
    pub fn spend(&self, element: Element<'a>, numbers: usize) -> Result<()> {
        let left = self.budget.get().checked_sub(numbers).ok_or_else(|| {
            let cause = format!("it expands to more than {} numbers for each of its bytes", BUDGET.0);
            self.locate(element, Problem::new(ProblemKind::Limit, cause, "split it, or bake its animation"))
        })?;
        self.budget.set(left);
        Ok(())
    }

    pub fn locate(&self, element: Element<'a>, problem: Problem) -> Problem {
        problem.at_offset(self.document.input_text(), element.range().start)
    }

    pub fn damaged(&self, element: Element<'a>, cause: impl Display) -> Problem {
        let owner = element.ancestors().map(Query::title).find(|title| !title.is_empty());
        let owner = owner.map_or(String::new(), |title| format!(" of {title:?}"));
        self.locate(element, damaged(format!("<{}>{owner}: {cause}", element.tag())))
    }

    /// Warns once for each cause.
    pub fn warn(&self, element: Element<'a>, kind: ProblemKind, cause: String, fix: &str) {
        if self.is_news(cause.clone()) {
            self.job.warn(self.locate(element, Problem::new(kind, cause, fix)));
        }
    }

    pub fn unsupported(&self, element: Element<'a>, what: impl Display, fix: &str) {
        self.warn(element, ProblemKind::Unsupported, format!("{what} is not supported"), fix);
    }

    fn is_news(&self, subject: String) -> bool {
        let mut warned = self.warned.borrow_mut();
        let is_new = warned.len() <= MOST_WARNINGS && warned.insert(subject);
        if is_new && warned.len() > MOST_WARNINGS {
            let cause = format!("it has more than {MOST_WARNINGS} warnings, and the rest are not shown");
            self.job.warn(Problem::new(ProblemKind::Limit, cause, "deal with these first"));
        }
        is_new && warned.len() <= MOST_WARNINGS
    }
}
