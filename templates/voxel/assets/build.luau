-- Digs and builds where the camera looks. A block must be in the world already, or have a row in a *.blocks.toml.
local Build = { reach = 6, blocks = { "bricks", "oak_planks", "cobblestone", "glass", "torch" }, chosen = 1 }

local function is_free(place)
    return not table.find(physics.overlap({ shape = "box", size = 0.98 }, place), scene.find("player"))
end

function Build:update()
    if input.pressed("next_block") then self.chosen = self.chosen % #self.blocks + 1 end
    if input.pressed("previous_block") then self.chosen = (self.chosen - 2) % #self.blocks + 1 end
    scene.find("hand").text = self.blocks[self.chosen]:gsub("_", " ")

    -- Hidden first, or the ray would meet it.
    local cursor = scene.find("cursor")
    cursor.visible = false
    local hit = scene.raycast(self.node.world_position, self.node.forward, self.reach)
    if not (hit and hit.block) then return end

    local world = hit.node
    cursor.visible = true
    cursor.position = world:block_center(hit.block)
    if input.pressed("dig") then
        world:set_block(hit.block, nil)
        audio.play({ audio = "sounds/block.wav", pitch = 0.8 })
    elseif input.pressed("build") and is_free(world:block_center(hit.block + hit.face)) then
        world:set_block(hit.block + hit.face, self.blocks[self.chosen])
        audio.play({ audio = "sounds/block.wav", pitch = 1.2 })
    end
end

return Build
