//! Which panels there are, and where they are docked.

use egui_dock::{DockState, Node, NodeIndex, Tree};
use serde::{Deserialize, Serialize};

use crate::theme::Icon;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
pub enum Panel {
    Viewport,
    Hierarchy,
    Inspector,
    Assets,
    Console,
    Statistics,
    Settings,
}

impl Panel {
    pub const ALL: [Self; 7] = [
        Self::Viewport,
        Self::Hierarchy,
        Self::Inspector,
        Self::Assets,
        Self::Console,
        Self::Statistics,
        Self::Settings,
    ];

    pub fn title(self) -> &'static str {
        ["Viewport", "Hierarchy", "Inspector", "Assets", "Console", "Statistics", "Settings"][self as usize]
    }

    pub fn icon(self) -> Icon {
        use Icon::*;
        [Axis3d, ListTree, SlidersHorizontal, FolderOpen, Terminal, Activity, Settings][self as usize]
    }
}

/// The main surface as it is stored: ours, so that it outlives the docking library's own format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Tabs { panels: Vec<Panel>, front: usize },
    Beside(f32, Box<[Stored; 2]>),
    Above(f32, Box<[Stored; 2]>),
}

impl Stored {
    fn of(tree: &Tree<Panel>, at: NodeIndex) -> Option<Self> {
        let halves = || Some(Box::new([Self::of(tree, at.left())?, Self::of(tree, at.right())?]));
        match tree.iter().nth(at.0)? {
            Node::Leaf(leaf) => Some(Self::Tabs { panels: leaf.tabs.clone(), front: leaf.active.0 }),
            Node::Horizontal(split) => Some(Self::Beside(split.fraction, halves()?)),
            Node::Vertical(split) => Some(Self::Above(split.fraction, halves()?)),
            Node::Empty => None,
        }
    }

    /// Adds its panels to `seen`. Fails if one comes twice or a place has none.
    fn list(&self, seen: &mut Vec<Panel>) -> bool {
        match self {
            Self::Tabs { panels, front } => {
                *front < panels.len()
                    && panels.iter().all(|panel| !seen.contains(panel) && (seen.push(*panel), true).1)
            }
            Self::Beside(_, halves) | Self::Above(_, halves) => halves.iter().all(|half| half.list(seen)),
        }
    }

    /// `at` must be a leaf.
    fn build(self, tree: &mut Tree<Panel>, at: NodeIndex) {
        let room = || vec![Panel::Viewport];
        let (places, halves) = match self {
            Self::Tabs { panels, front } => {
                tree[at] = Node::leaf_with(panels);
                _ = tree.set_active_tab(at, front);
                return;
            }
            Self::Beside(share, halves) => (tree.split_right(at, share.clamp(0.05, 0.95), room()), halves),
            Self::Above(share, halves) => (tree.split_below(at, share.clamp(0.05, 0.95), room()), halves),
        };
        (*halves).into_iter().zip(places).for_each(|(half, place)| half.build(tree, place));
    }
}

pub(crate) struct Layout(pub DockState<Panel>);

impl Default for Layout {
    fn default() -> Self {
        use Panel::*;
        let tabs = |panels: &[Panel]| Stored::Tabs { panels: panels.into(), front: 0 };
        let top = Stored::Beside(0.215, [tabs(&[Hierarchy]), tabs(&[Viewport])].into());
        let left = Stored::Above(0.71, [top, tabs(&[Assets, Console, Statistics])].into());
        Self::of(Stored::Beside(0.765, [left, tabs(&[Inspector, Settings])].into()))
    }
}

impl Layout {
    fn of(stored: Stored) -> Self {
        let mut dock = DockState::new(vec![Panel::Viewport]);
        stored.build(dock.main_surface_mut(), NodeIndex::root());
        Self(dock)
    }

    /// Anything but a sound layout gives the default.
    pub fn from_json(json: serde_json::Value) -> Self {
        let mut seen = Vec::new();
        let stored = Stored::deserialize(json).ok().filter(|stored| stored.list(&mut seen));
        let mut layout = stored.map_or_else(Self::default, Self::of);
        if layout.0.find_tab(&Panel::Viewport).is_none() {
            layout.show(Panel::Viewport);
        }
        layout
    }

    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(Stored::of(self.0.main_surface(), NodeIndex::root())).unwrap_or_default()
    }

    /// A closed panel comes back beside one that it is docked with by default.
    pub fn show(&mut self, panel: Panel) {
        if self.0.find_tab(&panel).is_none() {
            let usual = Self::default().0;
            let mates = usual.iter_leaves().map(|(_, leaf)| &leaf.tabs).find(|tabs| tabs.contains(&panel));
            match mates.into_iter().flatten().find_map(|mate| self.0.find_main_surface_tab(mate)) {
                Some((place, _)) => self.0.main_surface_mut()[place].append_tab(panel),
                None => {
                    let (tree, root) = (self.0.main_surface_mut(), NodeIndex::root());
                    match panel {
                        Panel::Hierarchy => tree.split_left(root, 0.17, vec![panel]),
                        Panel::Inspector | Panel::Settings => tree.split_right(root, 0.765, vec![panel]),
                        _ => tree.split_below(root, 0.71, vec![panel]),
                    };
                }
            }
        }
        if let Some(path) = self.0.find_tab(&panel) {
            _ = self.0.set_active_tab(path);
        }
    }
}
