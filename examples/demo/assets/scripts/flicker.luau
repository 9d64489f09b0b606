local Flicker = { depth = 0.3 }

function Flicker:start()
    self.steady = self.node.light.intensity
end

function Flicker:update()
    local gust = math.noise(game.time() * 7, self.node.world_position.x + 0.5)
    self.node.light.intensity = self.steady * (1 + self.depth * gust)
end

return Flicker
