-- A function that keeps its answers in a table called `cache`, or the like, would go on giving those of the old code.

local code = require("reload.code")
local influence = require("reload.influence")
local native = require("reload.native")
local slots = require("reload.slots")
local state = require("reload.state")
local titles = require("reload.titles")

local each = native.next
local caches = {}

local IS_CACHE = { cache = true, cached = true, memo = true, memoized = true, _cache = true }

---@param effect reload.Effect
local function is_edited(effect, value)
  local tag = native.tag_of(value)
  for _, edited in ipairs(tag ~= 0 and effect.edits or {}) do
    if edited.code.id == code.file_of(tag) and edited.edit.changed[code.lineage_of(tag)] then return true end
  end
end

---@param effect reload.Effect
local function has_changed_variable(effect, variables)
  for _, change in ipairs(effect.merge and effect.merge.changes or {}) do
    if variables[change.key] ~= nil and type(change.pair.now) == "function" then return true end
  end
end

-- Whether the edit reaches a function, a value that it names, or a function that it has captured.
---@param effect reload.Effect
local function is_reached(effect, action, seen)
  if seen[action] or native.tag_of(action) == 0 then return false end
  seen[action] = true
  local functions, named = influence.find({ [code.unversioned_tag_of(action)] = true }, effect)
  if #functions + #named > 0 then return true end
  for _, value in each, slots.copy(action) do
    if type(value) == "function" and is_reached(effect, value, seen) then return true end
  end
end

-- Only a wrapper's private table that began empty is sure to hold nothing but answers.
local function may_be_emptied(run, closure, place, cache)
  local first = run.baseline[closure] and run.baseline[cache]
  if not first or code.is_file_level(closure, place, state.codes) then return false end
  for key in each, first do
    if not rawequal(key, slots.METATABLE) then return false end
  end
  return true
end

---@param run reload.Run
---@param effect reload.Effect
---@param report reload.Report
local function refresh(run, effect, report, closure, place)
  local name, cache = debug.getupvalue(closure, place)
  local variables, wrapped = slots.copy(closure), nil
  for _, value in pairs(variables) do
    if type(value) == "function" and is_reached(effect, value, { [closure] = true }) then wrapped = wrapped or value end
  end
  if wrapped and may_be_emptied(run, closure, place, cache) then
    for key in each, cache do rawset(cache, key, nil) end
    report:note("emptied", ("the %s of %s"):format(name, titles.of_function(wrapped) or code.place_of(wrapped)))
  elseif wrapped or is_edited(effect, closure) or has_changed_variable(effect, variables) then
    report:warn("%s: its %s keeps the answers of the old code: empty it, or :rerun", code.place_of(wrapped or closure),
      name)
  end
end

local function is_window(closure)
  local file = code.find(state.codes, code.file_of(native.tag_of(closure)))
  return file and code.is_window(file, closure)
end

---Empties each cache that the edit has outdated, or else warns of it.
---@param run reload.Run
---@param holders any[] of functions, in the game
---@param effect reload.Effect
---@param report reload.Report
function caches.update(run, holders, effect, report)
  local seen, found = {}, {}
  local function look_at(closure)
    if type(closure) ~= "function" or seen[closure] then return end
    seen[closure] = true
    for place = 1, math.huge do
      local name, value = debug.getupvalue(closure, place)
      if not name then break end
      if IS_CACHE[name] and type(value) == "table" and each(value) ~= nil and not is_window(closure) then
        found[closure] = place
      end
    end
  end
  for closure in each, run.baseline do look_at(closure) end
  for _, closure in ipairs(holders) do look_at(closure) end
  for closure, place in pairs(found) do refresh(run, effect, report, closure, place) end
end

return caches
