-- Places in a list whose items an edit has moved. A suspended loop keeps to its item. Any other number that may be such
-- a place stays, with a warning.

local code = require("reload.code")
local Inspection = require("reload.inspection")
local slots = require("reload.slots")
local state = require("reload.state")

local cursors = {}

local globals, NEXT_ITEM = _G, _G.ipairs {}

---@class reload.Shift a live list that a save has rewritten
---@field names table<any, true> that the top level holds it by
---@field list table
---@field before any[]
---@field after any[]
---@field title string

-- The new place of each item that stays. Equal items are matched from both ends first.
---@param shift reload.Shift
---@return table<integer, integer>
local function places_of(shift)
  local before, after, places, first, last, free = shift.before, shift.after, {}, 1, 0, {}
  local shorter = math.min(#before, #after)
  while first <= shorter and rawequal(before[first], after[first]) do places[first], first = first, first + 1 end
  while first + last <= shorter and rawequal(before[#before - last], after[#after - last]) do
    places[#before - last], last = #after - last, last + 1
  end
  local is_in_place = #before == #after and not slots.is_holder(before[first]) -- plain values that were edited
  for i = #after - last, first, -1 do
    if after[i] == after[i] then free[after[i]] = i end
  end
  for i = first, #before - last do
    places[i] = is_in_place and i or free[before[i]]
    if places[i] and not is_in_place then free[before[i]] = nil end
  end
  return places
end

-- Where a loop that has reached a place is to go on from, and whether that skips an item or repeats one.
local function resume_at(shift, places, reached)
  local place, is_crossed = 0, false
  for i = 1, reached do place = math.max(place, places[i] or 0) end
  for i = reached + 1, #shift.before do is_crossed = is_crossed or (places[i] or math.huge) < place end
  return place, is_crossed
end

-- Returns whether the loop is over the list.
---@param frame reload.Frame
---@param loop reload.Loop
---@param shift reload.Shift
---@param report reload.Report
local function move_loop(frame, loop, shift, places, report)
  local limit, expression = frame:limit_of(loop)
  local is_counted = limit == #shift.before and expression:sub(1, 1) == "#"
    and rawequal(frame:value_of(expression:sub(2), loop.variable), shift.list)
  if not is_counted and not rawequal(loop.state[2].value, shift.list) then return false end
  local index = is_counted and loop.state[1] or loop.state[1].value == NEXT_ITEM and loop.state[3]
  local is_lost = not index
  if index then
    local own = places[index.value]
    local place, is_crossed = resume_at(shift, places, index.value)
    is_lost = is_crossed or not own
    if not is_crossed then
      frame:set(index, place)
      if own then frame:set(loop.variable, own) end
      if is_counted then frame:set(loop.state[2], #shift.after - place) end
    end
  end
  if is_lost then
    report:warn("%s: a suspended loop is part of the way through the old %s: :restart() the task, or :rerun",
      code.place_of(frame.action), shift.title)
  end
  return true
end

-- Calls `action` with the name of each variable or field that a text uses to read an item under one of the names.
local function for_each_index(text, names, action)
  for name in pairs(names) do
    local may_have = type(name) == "string" and name:find("^[%w_]+$") and text:find(name .. "[", 1, true)
    if may_have then
      for path, after in text:gmatch("%f[%w_]" .. name .. "%[%s*([%a_][%w_.]*)[%s%d+-]*%] *(=?=?)") do
        if after ~= "=" then action(path:match("[%w_]*$"), path:find(".", 1, true) ~= nil) end
      end
    end
  end
end

---@param merge reload.Merge
---@param shift reload.Shift
---@param frames reload.Frame[]
---@param inspection reload.Inspection
local function follow(merge, shift, frames, inspection)
  local places, names, seen = places_of(shift), shift.names, {}
  local function check(name, value)
    if slots.is_index(value) and value <= #shift.before and places[value] ~= value then
      merge.report:warn("the edit moves items of %s, but %s still has the old place %d: set it, or :rerun",
        shift.title, name, value)
      return true
    end
  end
  for _, frame in ipairs(frames) do
    local is_moved = {}
    for _, loop in ipairs(frame.loops) do
      is_moved[loop.variable] = move_loop(frame, loop, shift, places, merge.report)
    end
    for_each_index(frame.whole_text, names, function(name)
      for _, variable in ipairs(frame.locals) do
        if variable.name == name and not is_moved[variable] then check(name, variable.value) end
      end
    end)
  end
  if places[#shift.before] == #shift.before and #shift.after > #shift.before or #shift.before == 0 then return end
  for _, file in pairs(state.codes) do
    for_each_index(file.text or "", names, function(name, is_field)
      local key = (is_field and "." or file.id .. " ") .. name
      if seen[key] then return end
      seen[key] = true
      inspection:add(name, function(tables, closures)
        if check(name, rawget(globals, name)) then return end
        for _, holder in ipairs(is_field and tables or closures) do
          if (is_field or Inspection.is_of(holder, file)) and check(name, slots.get(holder, name)) then return end
        end
      end)
    end)
  end
end

---@param merge reload.Merge
---@param frames reload.Frame[]
---@param inspection reload.Inspection
function cursors.update(merge, frames, inspection)
  for _, shift in ipairs(merge.shifts) do follow(merge, shift, frames, inspection) end
end

return cursors
