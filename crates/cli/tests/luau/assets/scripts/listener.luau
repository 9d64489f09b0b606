local Listener = { heard = {} }

function Listener:on_clip_event(event) table.insert(self.heard, `{event.name} of {event.clip}`) end

function Listener:on_clip_end(clip) table.insert(self.heard, `end of {clip}`) end

function Listener:on_click(node) table.insert(self.heard, `click {node.name}`) end

function Listener:on_focus(node) table.insert(self.heard, `focus {node.name}`) end

function Listener:on_change(node, value) table.insert(self.heard, `{node.name} {value}`) end

return Listener
