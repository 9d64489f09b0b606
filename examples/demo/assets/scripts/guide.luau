-- Tells the player what to do next, in the words of the device that they last touched.
local Guide = { hint_reach = 7 }

local KEYS = {
    controls = "WASD runs  ·  Space jumps  ·  The mouse looks  ·  Esc pauses",
    use = "Click the book, or press E",
}
local PAD = { controls = "The sticks run and look  ·  A jumps  ·  Start pauses", use = "Press X" }
local STAIRS = "The stairs behind the great book lead to the galleries"

function Guide:start()
    self.uses_pad = input.pad_count() > 0
end

function Guide:page_hint()
    local keeper = scene.find("keeper").position
    local nearest, least = nil, math.huge
    for _, page in scene.tagged("page") do
        local metres = vector.magnitude(page.world_position - keeper)
        if page:get_script().is_loose and metres < least then nearest, least = page, metres end
    end
    if not nearest then return "The pages are getting away!" end
    if least > self.hint_reach then return "Look about you: a blue ◆ marks each page" end
    return if nearest.world_position.y > keeper.y + 4 then STAIRS else nearest:get_script().hint
end

function Guide:update()
    local control = input.any_pressed()
    if control then self.uses_pad = control:sub(1, 4) == "pad:" end

    local story = self.node.parent:get_script()
    scene.find("book_marker").visible = story.phase == "play" and story:book_waits() and not story:can_use_book()
    if story.phase ~= "play" then return end

    local words = if self.uses_pad then PAD else KEYS
    local goal, hint = "Bring the pages back to the book", ""
    if not story.progress.is_open then
        goal, hint = "Open the great book", words.controls
    elseif story.missing > 0 then
        goal, hint = `Catch the lost pages: {story.pages - story.missing} of {story.pages}`, self:page_hint()
    end
    self.node:find("goal").text = goal
    self.node:find("hint").text = if story:can_use_book() then words.use else hint
    self.node:find("crosshair").visible = story:can_use_book() and not self.uses_pad
    self.node.parent:find("controls").text = words.controls:gsub("  ·  ", "\n")
end

return Guide
