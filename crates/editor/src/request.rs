//! What one part of the editor asks of the others.

use maquette_format::{AssetName, Kind};

use crate::Panel;

/// Every part is shown every request, after the frame's panels, and acts on those that are its own.
#[derive(Clone, PartialEq, Debug)]
pub enum Request {
    NewLevel,
    NewConstruct,
    /// Asks which file to open.
    ChooseFile,
    /// Brings a level or a construct into the viewport.
    Open(AssetName),
    Save,
    SaveAs,
    SaveAll,
    /// Asks first if it has unsaved edits.
    Close(AssetName),
    /// Asks first if anything has unsaved edits.
    Quit,
    Undo,
    Redo,

    Cut,
    Copy,
    /// With the clipboard's text.
    Paste(String),
    Duplicate,
    Delete,
    Rename,
    SelectAll,
    MakeConstruct,

    /// Adds a node for an asset, in the middle of the view.
    Place(DraggedAsset),
    /// Frames the selection.
    Focus,
    /// Lowers the selected nodes onto what is below them.
    DropToSurface,
    /// Puts the selected nodes where the view is, facing the same way.
    AlignToView,
    /// Puts the view where the selected camera is, or else the game's.
    ViewFromCamera,

    /// Brings a panel to the front, opening it if need be.
    Show(Panel),
    ResetLayout,
    /// Points at an asset in the browser.
    Reveal(AssetName),

    /// Starts the game, or goes on after a pause.
    Play,
    Pause,
    Step,
    Stop,
    /// Asks where to pack the game.
    Pack,
    ShowShortcuts,
}

/// The drag-and-drop payload for an asset, or a part of one.
#[derive(Clone, PartialEq, Debug)]
pub struct DraggedAsset {
    pub name: AssetName,
    pub kind: Kind,
}

/// The drag-and-drop payload for nodes of the level in view, by id.
#[derive(Clone, Debug)]
pub struct DraggedNodes(pub Vec<String>);
