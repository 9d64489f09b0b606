-- These defaults show in the inspector, where each node can set its own.
local Script = { speed = 1 }

function Script:start()
end

-- Runs 60 times a second.
function Script:update(dt)
end

return Script
