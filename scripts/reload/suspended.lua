-- Copies of a changed value in suspended calls: in their locals, and in the limits of their loops.

local code = require("reload.code")
local influence = require("reload.influence")
local slots = require("reload.slots")
local state = require("reload.state")

local suspended = {}

local function names(expression, key)
  return type(key) == "string" and expression:find("%f[%w_]" .. key:gsub("%p", "%%%0") .. "%f[^%w_]")
end

-- Whether some line hands the changed value to the function, as `sinew.task(patrol, SPEED)` does.
---@param frame reload.Frame
local function is_passed(frame, change)
  local name = frame.title:match("[%w_]+$")
  for _, file in pairs(name and state.codes or {}) do
    for arguments in (file.text or ""):gmatch("%f[%w_]" .. name .. "%s*[,(]([^\n]*)") do
      if names(arguments, change.key) then return true end
    end
  end
end

---@param merge reload.Merge
---@param frame reload.Frame
---@param change reload.Change
local function warn_if_named(merge, frame, change)
  local only = setmetatable({ changes = { change }, names = merge.names }, { __index = merge })
  local _, named = influence.find({ [code.unversioned_tag_of(frame.action)] = true }, { edits = {}, merge = only })
  if named[1] or is_passed(frame, change) then
    merge.report:warn("%s: a suspended call has a copy of the old %s: :restart() the task, or :rerun",
      code.place_of(frame.action), change.title)
  end
end

-- A loop whose limit is the changed value runs to the new one.
---@param frame reload.Frame
---@param loop reload.Loop
---@param change reload.Change
local function update_limit(merge, frame, loop, change)
  local limit, expression = frame:limit_of(loop)
  if not (limit and names(expression, change.key)) then return end
  local now = frame:value_of(expression, loop.variable)
  if limit == change.was and now == change.now and math.type(now) == "integer" then
    frame:set(loop.state[2], math.max(now - loop.state[1].value, 0))
  elseif now == nil or limit == change.was and now ~= limit then
    warn_if_named(merge, frame, change)
  end
end

-- What is computed inside a loop is computed again on its next turn.
---@param frame reload.Frame
---@param variable reload.Local
---@param change reload.Change
local function is_outdated(frame, variable, change)
  local is_given = false
  for at, expression in frame.text:gmatch("()%f[%w_.]" .. variable.name .. "%f[^%w_][%w_, <>]-=([^=][^\n]*)") do
    is_given = true
    if names(expression, change.key) or type(change.key) ~= "string" and variable.value == change.was then
      local now, before = frame:value_of(expression, variable), frame.text:sub(1, at --[[@as integer]])
      if variable.value == change.was then return now ~= variable.value end
      local is_in_loop = names(before, "while") or names(before, "for") or names(before, "repeat")
      if now == nil and not is_in_loop and type(variable.value) == type(change.was) then
        return names(expression:match("^(.-)%f[%w_]do%f[^%w_]") or expression, change.key)
      end
    end
  end
  return not is_given and variable.value == change.was
end

---@param merge reload.Merge
---@param frames reload.Frame[]
function suspended.update(merge, frames)
  for _, frame in ipairs(frames) do
    local is_counter = {}
    for _, loop in ipairs(frame.loops) do is_counter[loop.variable] = true end
    for _, change in ipairs(merge.changes) do
      if change.was ~= nil and not slots.is_holder(change.was) then
        for _, loop in ipairs(frame.loops) do update_limit(merge, frame, loop, change) end
        for _, variable in ipairs(frame.locals) do
          local may_be = not is_counter[variable] and type(variable.value) == type(change.was)
          if may_be and is_outdated(frame, variable, change) then warn_if_named(merge, frame, change) end
        end
      end
    end
  end
end

return suspended
