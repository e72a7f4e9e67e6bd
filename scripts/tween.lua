-- Moves fields to new values over time. A tween is a task: it pauses with the game and ends with its scope.
local tween = {}

---The eases by name: `linear`, `smooth`, `ease_in`, `ease_out` and `overshoot`. Each takes the share of the time that
---has passed, from 0 to 1, and returns the share of the way.
---@type table<string, fun(t: number): number>
tween.eases = {
  linear = function(t) return t end,
  smooth = function(t) return t * t * (3 - 2 * t) end,
  ease_in = function(t) return t * t end,
  ease_out = function(t) return t * (2 - t) end,
  overshoot = function(t) return 1 + (t - 1) * (t - 1) * (2.7 * (t - 1) + 1.7) end,
}

---The value a share `t` of the way between two.
---Numbers and vectors go in a straight line, and rotations by the shortest turn.
---@generic T
---@param from T
---@param to T
---@param t number
---@return T
function tween.mix(from, to, t)
  local start = from --[[@as any]]
  if type(start) == "number" then return start + (to - start) * t end
  local is_rotation = select("#", start:unpack()) == 4
  return is_rotation and start:slerp(to, t) or start:lerp(to, t)
end

---@param ease? string|fun(t: number): number
---@return fun(t: number): number
local function find_ease(ease)
  local found = type(ease) == "function" and ease or tween.eases[ease or "smooth"]
  if found then return found --[[@as fun(t: number): number]] end
  local names = {}
  for name in pairs(tween.eases) do names[#names + 1] = name end
  error(('"%s" is not an ease: give a function, or one of %s'):format(ease, table.concat(names, ", ")), 3)
end

---In a task: calls `apply` once a tick with the eased share of the way, which ends at exactly 1.
---@param seconds number
---@param apply fun(t: number): boolean? returning false ends it early
---@param ease? string|fun(t: number): number default "smooth"
function tween.over(seconds, apply, ease)
  local curve, start = find_ease(ease), sinew.time()
  while seconds > 0 do
    sinew.wait_ticks(1)
    local t = (sinew.time() - start) / seconds
    if t > 1 - 1e-6 then break end
    if apply(curve(t)) == false then return end
  end
  apply(1)
end

---A joint's motor has no `alive`, but it cannot be read once the joint is gone.
---@return boolean
local function is_usable(target, field)
  return type(target) ~= "userdata" or (pcall(function() return target[field] end))
end

---Starts moving fields of a table, or properties of an object. It stops if the object is destroyed.
---@param target any a table, an engine object or the camera
---@param goals table<string, any> the values to end at
---@param seconds number
---@param ease? string|fun(t: number): number default "smooth"
---@return sinew.Task
function tween.to(target, goals, seconds, ease)
  local curve, starts = find_ease(ease), {}
  for field in pairs(goals) do
    starts[field] = target[field] or error(('the target has no field "%s" to start from'):format(field), 2)
  end
  return sinew.task(tween.over, seconds, function(t)
    if not is_usable(target, next(goals)) then return false end
    for field, goal in pairs(goals) do target[field] = t == 1 and goal or tween.mix(starts[field], goal, t) end
  end, curve)
end

return tween
