-- Shows the node's own text to those with keys and a mouse, and `pad_text` to those with a gamepad.
local Help = { pad_text = "" }

function Help:start()
    self.key_text = self.node.text.value
    if input.pad_count() > 0 then self.node.text = self.pad_text end
end

function Help:update()
    local control = input.any_pressed()
    if control then self.node.text = if control:sub(1, 4) == "pad:" then self.pad_text else self.key_text end
end

return Help
