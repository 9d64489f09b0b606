local Score = {}

function Score:update()
    local left = #scene.tagged("coin")
    self.node.text = if left > 0 then `Coins to find: {left}` else "All found!"
end

return Score
