-- The keeper cannot pull, so a chest that strays towards a wall goes back to where it began.
local Chest = { lowest = vector.create(-4.5, 0, 1.9), highest = vector.create(4.5, 2, 12) }

function Chest:start()
    self.home = self.node.world_position
end

function Chest:update()
    local place = self.node.world_position
    if vector.clamp(place, self.lowest, self.highest) == place then return end

    self.node:emit_particles(120)
    self.node:teleport(self.home + vector.create(0, 1.5, 0))
    self.node.body.velocity = vector.zero
    self.node:play_sound("sounds/jump.wav")
end

return Chest
