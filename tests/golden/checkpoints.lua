-- What the golden scenes share. A scene prints a line of "TICK HASH NOTES" at each checkpoint, and then quits.
local checkpoints = {}

local EVERY = 20
local digest = 0xcbf29ce484222325
local seen = {}

-- Folds values that sinew.hash() cannot see into the scene's own digest (FNV-1a), floats by their bits.
function checkpoints.note(...)
  for index = 1, select("#", ...) do
    local value = select(index, ...)
    local bytes = math.type(value) == "float" and string.pack("<d", value) or tostring(value)
    for at = 1, #bytes do digest = (digest ~ bytes:byte(at)) * 0x100000001b3 end
  end
end

-- Notes that something happened on this tick.
function checkpoints.saw(what, ...)
  seen[what] = true
  checkpoints.note(what, sinew.tick(), ...)
end

-- Runs a scene. It fails unless all of `expected` happened, so that it cannot quietly stop covering something.
function checkpoints.run(ticks, expected, update)
  function sinew.update()
    local tick = sinew.tick()
    if tick == 1 or tick % EVERY == 0 then print(("%d %s %016x"):format(tick, sinew.hash(), digest)) end
    if tick < ticks then return update(tick) end
    for _, what in ipairs(expected) do assert(seen[what], "the scene does not show: " .. what) end
    sinew.quit()
  end
end

return checkpoints
