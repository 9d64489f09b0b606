-- Writes down each call that it gets.
local log = require("./log")
local Diary = { log = log, beats = 0 }

function Diary:start()
    table.insert(log, "start")
    task.every(0.5, function() self.beats += 1 end)
    signal.named("bell"):connect(function(word) table.insert(log, word) end)
    task.wait(1)
    table.insert(log, "waited")
end

function Diary:update() self.updates = (self.updates or 0) + 1 end

function Diary:paused_update() self.pauses = (self.pauses or 0) + 1 end

function Diary:greet(name) table.insert(log, `hello {name}`) end

function Diary:on_destroy() table.insert(log, `destroyed at {self.node.position.y}`) end

return Diary
