-- Follows what an edit has moved and left its name: from a local to a global, into a table, or to another file.

local code = require("reload.code")
local native = require("reload.native")
local pairing = require("reload.pairing")
local Report = require("reload.report")
local slots = require("reload.slots")
local state = require("reload.state")

local each = native.next
local moves = {}

---Whether a closure's function is gone from its file.
function moves.is_gone(closure)
  local tag = native.tag_of(closure)
  local file = tag ~= 0 and code.find(state.codes, code.file_of(tag))
  return file and not file.index_of[code.lineage_of(tag)]
end

-- What has no counterpart, by the name that holds it, or false where several have one name.
local function unpaired_by_name(baseline, taken, wanted)
  local found = {}
  for _, copy in each, baseline do
    for key, value in each, copy do
      if baseline[value] and not taken[value] and type(key) == "string" and (not wanted or wanted[key]) then
        found[key] = (found[key] == nil or rawequal(found[key], value)) and value
      end
    end
  end
  return found
end

local function has_unpaired(baseline, taken)
  for holder in each, baseline do
    if not taken[holder] then return true end
  end
end

---Pairs the tables that have moved, and notes the functions that have.
---@param merge reload.Merge
function moves.pair_by_name_alone(merge)
  if not (has_unpaired(merge.old, merge.new_of) and has_unpaired(merge.new, merge.old_of)) then return end
  local olds, seeds = unpaired_by_name(merge.old, merge.new_of), {}
  for name, now in pairs(unpaired_by_name(merge.new, merge.old_of, olds)) do
    local was = olds[name]
    if type(now) == "table" and type(was) == "table" and pairing.likeness(merge, was, now) > 0.5 then
      seeds[#seeds + 1] = { was = was, now = now, title = name }
    elseif type(now) == "function" and type(was) == "function" and moves.is_gone(was) then
      merge.successors[was] = now
    end
  end
  pairing.extend(merge, seeds)
end

---@class reload.Loss a variable or field that the edit has taken out, and that the game had changed
---@field name string
---@field was any its first value
---@field live any
---@field is_variable boolean?

---@param merge reload.Merge
---@param settled table<lightuserdata, true> the variables that both runs have
local function find_lost_variables(merge, settled)
  local seen = {}
  for closure, copy in each, merge.old do
    for i = 1, type(closure) == "function" and math.huge or 0 do
      local cell = debug.upvalueid(closure --[[@as function]], i)
      if not cell then break end
      if not settled[cell] and not seen[cell] then
        local name, live = debug.getupvalue(closure --[[@as function]], i)
        seen[cell] = true
        if name ~= "_ENV" and not slots.are_identical(live, copy[name]) then
          merge.losses[#merge.losses + 1] = { name = name, was = copy[name], live = live, is_variable = true }
        end
      end
    end
  end
end

-- The one new variable or field with that name and first value.
---@param merge reload.Merge
---@param loss reload.Loss
local function find_heir(merge, loss, settled)
  local heir, identity
  for holder, copy in each, merge.new do
    local live = merge.old_of[holder]
    local candidate
    if type(holder) == "function" then
      local place = slots.place_of(holder, loss.name)
      candidate = place and not settled[debug.upvalueid(holder, place)] and debug.upvalueid(holder, place)
    else
      candidate = copy[loss.name] ~= nil and not (live and merge.old[live][loss.name] ~= nil) and (live or holder)
    end
    if candidate and pairing.is_same(merge, loss.was, copy[loss.name]) then
      if heir and not rawequal(identity, candidate) then return nil end
      heir, identity = type(holder) == "function" and holder or candidate, candidate
    end
  end
  return heir
end

---Gives each lost value to the variable or field that has taken its place, or else reports it.
---@param merge reload.Merge
function moves.carry_values(merge, settled)
  find_lost_variables(merge, settled)
  table.sort(merge.losses, function(a, b) return a.name < b.name end)
  for i, loss in ipairs(merge.losses) do
    local before, after = merge.losses[i - 1], merge.losses[i + 1]
    local is_alone = not (before and before.name == loss.name or after and after.name == loss.name)
    local heir = is_alone and find_heir(merge, loss, settled)
    if heir then
      slots.set(heir, loss.name, loss.live)
      merge.report:note("moved", loss.name)
    elseif loss.is_variable then
      merge.report:note("removed", loss.name .. (is_alone and " (" .. Report.show(loss.live) .. ")" or ""))
    end
  end
end

return moves
