-- Calls functions later. A timer is a task: `:cancel()` stops it, it pauses with the game, and it ends with its scope.
local timer = {}

---Calls a function once, after so many simulated seconds.
---@param seconds number
---@param action fun()
---@return sinew.Task
function timer.after(seconds, action)
  return sinew.task(function()
    sinew.wait(seconds)
    action()
  end)
end

---Calls a function at even intervals, at most once a tick, until it returns false. Rounding to ticks does not add up.
---@param seconds number
---@param action fun(): boolean?
---@return sinew.Task
function timer.every(seconds, action)
  if seconds <= 0 then error("a timer's interval must be more than 0 seconds", 2) end
  return sinew.task(function()
    local due = sinew.time()
    repeat
      due = due + seconds
      sinew.wait(math.max(due - sinew.time(), 1e-4))
    until action() == false
  end)
end

return timer
