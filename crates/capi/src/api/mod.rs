//! Maquette's C API. Link with -lmaquette_c; docs/embedding.md has examples.
//!
//! Space is in metres and right-handed, with +Y up, +Z forward and -X to the right. Every node faces +Z, cameras and
//! lights too. Colours are linear. Pixels are counted from the top left.
//!
//! Errors    A function returns MAQ_OK, or a code with a message in maq_last_error(). Its results go to its last
//!           arguments; those that are not arrays are zeroed if it fails.
//! Pointers  Each points to as much as it says, and none is kept after the call. NULL is an error unless the
//!           argument is called optional. Texts are UTF-8 and end in a zero. Counts are of items, not of bytes.
//! Memory    There is nothing to free. A text, a struct or pixels that a function points you to stay valid until the
//!           same function is next called for that engine, or the engine is destroyed.
//! Options   `options` is always optional, and is a JSON object, such as "{\"fade\": 0.2}".
//! Threads   An engine, with its nodes and assets, works only on the thread that made it.
//! Growth    Later versions add functions, options, properties, values of enums and fields at the end of structs.
//!           They change nothing that is here.

mod assets;
mod basics;
mod frames;
mod input;
mod motion;
mod nodes;
mod properties;
mod rays;
mod windows;

pub use assets::*;
pub use basics::*;
pub use frames::*;
pub use input::*;
pub use motion::*;
pub use nodes::*;
pub use properties::*;
pub use rays::*;
pub use windows::*;
