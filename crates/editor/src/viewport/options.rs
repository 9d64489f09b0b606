//! The viewport's tools and switches, which are remembered for each user.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Debug, Serialize, Deserialize)]
pub enum Tool {
    Select,
    Move,
    Rotate,
    Scale,
}

/// The steps of snapping.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Snap {
    pub metres: f32,
    pub degrees: f32,
    pub scale: f32,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub tool: Tool,
    /// Whether the gizmo has the node's axes, and not the world's.
    pub is_local: bool,
    pub snaps: bool,
    pub snap: Snap,
    pub shows_grid: bool,
    pub shows_icons: bool,
    pub shows_hud: bool,
    /// The full-screen materials of the game's camera.
    pub shows_effects: bool,
    pub shows_preview: bool,
    /// Metres a second.
    pub flying_speed: f32,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            tool: Tool::Move,
            is_local: false,
            snaps: false,
            snap: Snap { metres: 0.5, degrees: 15.0, scale: 0.1 },
            shows_grid: true,
            shows_icons: true,
            shows_hud: true,
            shows_effects: true,
            shows_preview: true,
            flying_speed: 6.0,
        }
    }
}

/// For the list of keys.
pub const CONTROLS: [(&str, &str); 18] = [
    ("Orbit", "Middle drag, or Alt+drag"),
    ("Pan", "The same with Shift"),
    ("Zoom", "Wheel, or pinch"),
    ("Look around", "Right drag"),
    ("Fly", "Right button with W A S D Q E"),
    ("Fly faster", "Shift; the wheel sets the speed"),
    ("Select", "Click, or drag a box"),
    ("Add to the selection", "Shift or Ctrl"),
    ("Select inside an instance", "Double click"),
    ("Add a node there, and more", "Right click"),
    ("Select, move, rotate, scale", "Q, W, E, R"),
    ("Local or world axes", "X"),
    ("Snap, or do not", "Hold Ctrl"),
    ("Slide over surfaces", "Drag the move gizmo's middle"),
    ("Cancel a drag", "Escape"),
    ("Front, side, top", "1, 3, 7"),
    ("Orthographic", "5"),
    ("Grid", "G"),
];
