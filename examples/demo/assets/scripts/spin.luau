-- Degrees a second about the node's own axes.
local Spin = { turn = vector.zero }

function Spin:update(dt)
    local step = self.turn * dt
    self.node.rotation *= quaternion.euler(step.x, step.y, step.z)
end

return Spin
