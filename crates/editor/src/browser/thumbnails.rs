//! Thumbnails of the assets that are in view. A thread of their own makes them, one at a time, and keeps them in
//! `.maquette/thumbnails`; the interface only asks, and takes a few finished ones each frame.

use std::{
    fs, io,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
};

use egui::{ColorImage, Context, TextureHandle, TextureOptions};
use foldhash::HashMap;
use maquette_cook::Shelf;
use maquette_format::{AssetName, Kind};
use maquette_render::Backend;

use super::painter::{Inputs, Painter, Pixels, has_picture};

/// Pixels along a side.
pub const SIDE: u32 = 128;
/// Orders that wait for the thread. They are few, so that what has scrolled out of view is soon forgotten.
const MOST_ORDERED: usize = 8;
/// 64 MiB of textures.
const MOST_KEPT: usize = 1024;
/// The name of the text in a cached PNG that lists its inputs. Its number is the cache's version.
const INPUTS_KEYWORD: &str = "maquette inputs 1";

pub struct Order {
    pub name: AssetName,
    pub kind: Kind,
    /// Nothing for a part of a file.
    pub file: Option<PathBuf>,
}

#[derive(Default)]
struct Entry {
    texture: Option<TextureHandle>,
    inputs: Inputs,
    is_ordered: bool,
    /// The revision of the assets at which the inputs last held.
    checked: Option<u64>,
    last_shown: u64,
}

pub struct Thumbnails {
    shelf: Shelf,
    orders: Sender<Order>,
    finished: Receiver<(AssetName, Option<Pixels>, Inputs)>,
    entries: HashMap<AssetName, Entry>,
    ordered: usize,
    frame: u64,
    revision: u64,
    /// After the channels, whose dropping ends it.
    _thread: Joined,
}

/// A thread that is waited for, because a graphics driver must not be at work when the program exits.
struct Joined(Option<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

fn hold(inputs: &Inputs, shelf: &Shelf) -> bool {
    !inputs.is_empty() && inputs.iter().all(|(name, version)| shelf.version(name) == *version)
}

fn read_cached(path: &Path, shelf: &Shelf) -> Option<(Pixels, Inputs)> {
    let mut reader = png::Decoder::new(io::Cursor::new(fs::read(path).ok()?)).read_info().ok()?;
    let info = reader.info();
    let text = info.utf8_text.iter().find(|text| text.keyword == INPUTS_KEYWORD)?.get_text().ok()?;
    let inputs = serde_json::from_str(&text).ok().filter(|inputs| hold(inputs, shelf))?;
    let size = Some([info.width, info.height]).filter(|size| size.iter().all(|&side| side <= SIDE))?;
    let mut rgba = vec![0; (size[0] * size[1] * 4) as usize];
    reader.next_frame(&mut rgba).ok().filter(|frame| frame.buffer_size() == rgba.len())?;
    Some((Pixels { size, rgba }, inputs))
}

fn write_cached(path: &Path, pixels: &Pixels, inputs: &Inputs) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pixels.size[0], pixels.size[1]);
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_itxt_chunk(INPUTS_KEYWORD.into(), serde_json::to_string(inputs)?)?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels.rgba)?;
    writer.finish()?;
    // Not the folders above it: a game that has been removed must not come back.
    path.parent().into_iter().for_each(|folder| _ = fs::create_dir(folder));
    fs::write(path, bytes)
}

impl Thumbnails {
    pub fn start(shelf: Shelf, cache: PathBuf, backend: Backend, ctx: Context) -> Self {
        let ((orders, inbox), (outbox, finished)) = (mpsc::channel::<Order>(), mpsc::channel());
        let own_shelf = shelf.clone();
        let work = move || {
            let mut painter = Painter::new(shelf.clone(), backend);
            for order in inbox {
                let path = cache.join(order.name.cooked_file_name()).with_extension("png");
                let (pixels, inputs) = match read_cached(&path, &shelf) {
                    Some((pixels, inputs)) => (Some(pixels), inputs),
                    None => {
                        // No asset may take the others' pictures with it.
                        let made =
                            catch_unwind(AssertUnwindSafe(|| painter.paint(&order))).unwrap_or_else(|_| {
                                painter = Painter::new(shelf.clone(), backend);
                                (None, vec![(order.name.clone(), shelf.version(&order.name))])
                            });
                        // A cache that cannot be written only costs time.
                        made.0.iter().for_each(|pixels| _ = write_cached(&path, pixels, &made.1));
                        made
                    }
                };
                if outbox.send((order.name, pixels, inputs)).is_err() {
                    return;
                }
                ctx.request_repaint();
            }
        };
        // Without the thread, orders go nowhere and every asset keeps its icon.
        let thread =
            thread::Builder::new().name("thumbnails".into()).stack_size(crate::task::STACK_BYTES).spawn(work);
        Self {
            shelf: own_shelf,
            orders,
            finished,
            entries: HashMap::default(),
            ordered: 0,
            frame: 0,
            revision: 0,
            _thread: Joined(thread.ok()),
        }
    }

    /// Takes in what has been finished. `revision` differs whenever an asset may have changed.
    pub fn begin_frame(&mut self, ctx: &Context, revision: u64) {
        (self.frame, self.revision) = (self.frame + 1, revision);
        for (name, pixels, inputs) in self.finished.try_iter() {
            self.ordered -= 1;
            let texture = pixels.map(|Pixels { size, rgba }| {
                let image = ColorImage::from_rgba_unmultiplied(size.map(|side| side as usize), &rgba);
                // What is smaller than a thumbnail is pixel art.
                let is_small = size[0].max(size[1]) <= SIDE / 2;
                ctx.load_texture(
                    name.as_str(),
                    image,
                    if is_small { TextureOptions::NEAREST } else { TextureOptions::LINEAR },
                )
            });
            self.entries.insert(name, Entry { texture, inputs, last_shown: self.frame, ..Entry::default() });
        }
        if self.entries.len() > MOST_KEPT {
            let mut ages = Vec::from_iter(self.entries.values().map(|entry| entry.last_shown));
            let middle = (*ages.select_nth_unstable(MOST_KEPT / 2).1).min(self.frame - 1);
            self.entries.retain(|_, entry| entry.is_ordered || entry.last_shown >= middle);
        }
    }

    /// The asset's picture, if there is one yet. An outdated one stands in until the new one is made.
    pub fn get(&mut self, name: &AssetName, kind: Kind, file: Option<&Path>) -> Option<&TextureHandle> {
        if !self.entries.contains_key(name) && !has_picture(kind) {
            return None;
        }
        let entry = self.entries.entry(name.clone()).or_default();
        entry.last_shown = self.frame;
        if !entry.is_ordered && entry.checked != Some(self.revision) {
            if hold(&entry.inputs, &self.shelf) {
                entry.checked = Some(self.revision);
            } else if self.ordered < MOST_ORDERED {
                entry.is_ordered =
                    self.orders.send(Order { name: name.clone(), kind, file: file.map(Into::into) }).is_ok();
                self.ordered += usize::from(entry.is_ordered);
            }
        }
        entry.texture.as_ref()
    }
}
