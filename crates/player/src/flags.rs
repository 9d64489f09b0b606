//! The flags of `maquette run` and of a packed game.

use std::path::PathBuf;

use maquette::glam::UVec2;

/// The longest side of a picture; a GPU may allow less.
const LONGEST_SIDE: u32 = 16384;

#[derive(clap::Args, Default)]
pub struct Flags {
    /// Run without a window, as fast as possible
    #[arg(long)]
    pub headless: bool,
    /// Stop after N ticks; 0 shows the level as loaded
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Play this level, a path from assets/, and not the game's `start`
    #[arg(long, value_name = "PATH")]
    pub level: Option<String>,
    /// The picture's size in pixels
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    pub size: Option<UVec2>,
    /// Write the last frame as a PNG
    #[arg(long, value_name = "F.png")]
    pub screenshot: Option<PathBuf>,
    /// Say what is at this pixel of the last frame, from the top left; repeatable
    #[arg(long = "pick", value_name = "X,Y", value_parser = parse_pixel)]
    pub picks: Vec<UVec2>,
    /// Play with this mod or patch; repeatable, and the last one wins
    #[arg(long = "mod", value_name = "F.bundle")]
    pub mods: Vec<PathBuf>,
    /// Write counts, picks and the state's hash as JSON
    #[arg(long, value_name = "F.json")]
    pub report: Option<PathBuf>,
}

fn parse_pair(text: &str, separators: &[char]) -> Option<UVec2> {
    let (x, y) = text.split_once(separators)?;
    Some(UVec2::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
}

fn parse_size(text: &str) -> Result<UVec2, String> {
    let size = parse_pair(text, &['x', 'X', '×'])
        .filter(|size| size.min_element() > 0 && size.max_element() <= LONGEST_SIDE);
    size.ok_or_else(|| format!("expected a width and a height from 1 to {LONGEST_SIDE}, like 1280x720"))
}

fn parse_pixel(text: &str) -> Result<UVec2, String> {
    parse_pair(text, &[',']).ok_or_else(|| "expected a column and a row, like 640,360".into())
}
