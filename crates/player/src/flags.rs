//! The flags of `maquette run` and of a packed game.

use std::path::PathBuf;

use glam::UVec2;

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
    /// Write the input, the seed and the count of ticks to a file
    #[arg(long, value_name = "F")]
    pub record: Option<PathBuf>,
    /// Play a recording back to its end, and say at which tick it diverges, if it does
    #[arg(long, value_name = "F")]
    pub replay: Option<PathBuf>,
    /// The seed of the random numbers; otherwise 0 without a window, and new in each window
    #[arg(long, value_name = "N", conflicts_with = "replay")]
    pub seed: Option<u64>,
    /// Keep saves, settings and recent recordings here, and not in the user's data folder
    #[arg(long, value_name = "DIR")]
    pub data: Option<PathBuf>,
    /// Draw at most N frames a second; the game still ticks sixty times
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(5..))]
    pub fps: Option<u32>,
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
