-- Counts the crates that are still on the table.
local Score = {}

function Score:update()
    local left = 0
    for _, crate in scene.tagged("crate") do
        if crate.world_position.y > 1 then left += 1 end
    end
    self.node.text = if left > 0 then `Crates to knock down: {left}` else "All down!"
end

return Score
