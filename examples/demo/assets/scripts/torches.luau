-- The world's signs arrive as nodes below it, named by their words.
local Torches = {}

function Torches:start()
    for _, marker in self.node:children() do
        if marker.name == "flame" then scene.spawn({ parent = marker, construct = "parts/flame.construct.toml" }) end
    end
end

return Torches
