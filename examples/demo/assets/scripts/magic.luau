-- Eases one parameter, `charge`, to where the game wants it. The shaders below this node do the rest.
local Magic = { wanted = 1, charge = 1, candela = 12 }

function Magic:update(dt)
    self.charge += math.clamp(self.wanted - self.charge, -dt * 4, dt / 4)
    self.node:set_param("charge", self.charge)
    self.node.light.intensity = self.candela * (0.15 + 0.85 * self.charge)
end

return Magic
