local Cart = { speed = 1.5 }

function Cart:update(dt)
    self.node.position += self.node.right * self.speed * dt
    if self.node.position.x < -12 then self.node:teleport(self.node.position + vector.create(24, 0, 0)) end
end

return Cart
