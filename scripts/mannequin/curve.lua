-- Smooth curves through keys. They never overshoot (Fritsch and Butland's slopes), so two equal keys hold
-- exactly still between them, as a planted foot must.
local curve = {}

---@param before number the slopes of the lines to the neighbouring keys
---@param after number
---@return number
local function slope_between(before, after)
  if before * after <= 0 then return 0 end
  return 2 * before * after / (before + after)
end

---A curve that is level at its ends and beyond them or, with `loops`, as steep at its end as at its start.
---@param times number[]
---@param values number[]
---@param loops boolean?
---@return fun(time: number): number
function curve.through(times, values, loops)
  local count, lines, slopes = #times, {}, {}
  for i = 1, count - 1 do lines[i] = (values[i + 1] - values[i]) / (times[i + 1] - times[i]) end
  for i = 2, count - 1 do slopes[i] = slope_between(lines[i - 1], lines[i]) end
  slopes[1] = loops and count > 1 and slope_between(lines[count - 1], lines[1]) or 0
  slopes[count] = slopes[1]

  return function(time)
    if time <= times[1] then return values[1] end
    if time >= times[count] then return values[count] end
    local i = 1
    while times[i + 1] < time do i = i + 1 end
    local elapsed = time - times[i]
    local t = elapsed / (times[i + 1] - times[i])
    local start, finish, line = slopes[i], slopes[i + 1], lines[i]
    return values[i] + elapsed * (start + t * (3 * line - 2 * start - finish + t * (start + finish - 2 * line)))
  end
end

---The same, from keys written as { time, value, time, value, ... }.
---@param keys number[]
---@param loops boolean?
---@return fun(time: number): number
function curve.of_keys(keys, loops)
  local times, values = {}, {}
  for i = 1, #keys // 2 do times[i], values[i] = keys[2 * i - 1], keys[2 * i] end
  return curve.through(times, values, loops)
end

return curve
