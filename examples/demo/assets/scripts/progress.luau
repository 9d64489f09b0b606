-- The saved game. `found` has the ids of pages, so it still makes sense when a mod changes them.
local SLOT, VERSION = "progress", 1
local Progress = {}

function Progress.new()
    return { version = VERSION, is_open = false, found = {}, seconds = 0 }
end

function Progress.load()
    local saved = saves.read(SLOT)
    return if type(saved) == "table" and saved.version == VERSION then saved else nil
end

function Progress.save(progress, place)
    progress.place = place
    local is_written, why = saves.write(SLOT, progress)
    if not is_written then print("The game was not saved:", why) end
end

-- A damaged save is set aside by this too, which frees its slot.
function Progress.forget()
    saves.delete(SLOT)
end

return Progress
