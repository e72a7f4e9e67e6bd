-- Follows what an edit has moved and left its name: from a local to a global, into a table, or to another file.

local code = require("reload.code")
local native = require("reload.native")
local pairing = require("reload.pairing")
local Report = require("reload.report")
local slots = require("reload.slots")
local state = require("reload.state")

local each = native.next
local moves = {}

-- A variable that is cut may be pasted back within this many saves that change a top level.
local SAVES_REMEMBERED = 3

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
---@field holder (table|function)? of a field
---@field saves_left integer? for which it is remembered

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
  for name, loss in pairs(state.cut_values) do
    local heir = find_heir(merge, loss, settled)
    loss.saves_left = loss.saves_left - 1
    if type(heir) == "function" and loss.is_variable or heir and rawequal(heir, loss.holder) then
      slots.set(heir, name, loss.live)
      merge.report:note("restored", name)
      loss.saves_left = 0
    end
    if loss.saves_left == 0 then state.cut_values[name] = nil end
  end
  find_lost_variables(merge, settled)
  table.sort(merge.losses, function(a, b) return a.name < b.name end)
  for i, loss in ipairs(merge.losses) do
    local before, after = merge.losses[i - 1], merge.losses[i + 1]
    local is_alone = not (before and before.name == loss.name or after and after.name == loss.name)
    local heir = is_alone and find_heir(merge, loss, settled)
    if is_alone and not heir then state.cut_values[loss.name], loss.saves_left = loss, SAVES_REMEMBERED end
    if heir then
      slots.set(heir, loss.name, loss.live)
      merge.report:note("moved", loss.name)
    elseif loss.is_variable then
      merge.report:note("removed", loss.name .. (is_alone and " (" .. Report.show(loss.live) .. ")" or ""))
    end
  end
end

---@class reload.Cut a table that a save has taken out of a file's variables
---@field value table
---@field copies reload.Baseline of it and the tables in it
---@field saves_left integer

---Remembers the tables whose variables are gone from files that are still in use.
---@param merge reload.Merge
---@param last reload.Run
function moves.remember_tables(merge, last)
  local function gather(copies, value)
    if type(value) ~= "table" or copies[value] or not merge.old[value] or merge.new_of[value] then return end
    copies[value] = merge.old[value]
    for _, inner in each, copies[value] do gather(copies, inner) end
  end
  local function remember(variables, remaining)
    for name, value in each, variables do
      if type(value) == "table" and merge.old[value] and not merge.new_of[value] and remaining[name] == nil then
        state.cut_tables[name] = { value = value, copies = {}, saves_left = SAVES_REMEMBERED }
        gather(state.cut_tables[name].copies, value)
      end
    end
  end
  for _, chunk in ipairs(last.chunks) do
    for _, now in ipairs(merge.chunks) do
      if now.code == chunk.code and chunk.code.edit and merge.old[chunk.window] and merge.new[now.window] then
        remember(merge.old[chunk.window], merge.new[now.window])
      end
    end
  end
  if merge.old[_G] then remember(merge.old[_G], merge.new[_G]) end
end

---Pairs the remembered tables with those that are back under their names.
---@param merge reload.Merge
function moves.recall_tables(merge)
  for name, cut in pairs(state.cut_tables) do
    local now = merge.new[_G] and merge.new[_G][name]
    for _, chunk in ipairs(merge.chunks) do
      now = chunk.code.edit and merge.new[chunk.window] and merge.new[chunk.window][name] or now
    end
    cut.saves_left = cut.saves_left - 1
    if type(now) == "table" and merge.new[now] and not merge.old_of[now] then
      for value, copy in each, cut.copies do merge.old[value] = copy end
      if pairing.likeness(merge, cut.value, now) > 0.5 then
        pairing.extend(merge, { { was = cut.value, now = now, title = name } })
        merge.report:note("restored", name)
      end
      cut.saves_left = 0
    end
    if cut.saves_left == 0 then state.cut_tables[name] = nil end
  end
end

return moves
