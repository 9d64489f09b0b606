local Drift = { sway = vector.zero, phase = 0 }

function Drift:update()
    self.node.position = self.sway * math.sin(game.time() * 1.1 + self.phase)
end

return Drift
