-- A variable keeps its live value unless the edit changed the value that the file gives it.
--
-- Each run of a file leaves a baseline: a copy of every table and closure it built. After a save, what the
-- new run built is paired with what the last one did, and only the differences between the two baselines are
-- written into the live tables and variables.

local code = require("reload.code")
local native = require("reload.native")

local each = native.next
local values = {}

---@alias reload.Baseline table<table|function, table> a table's fields, or a closure's variables by name

---@class reload.Root a value that a run left outside itself
---@field was any what the last run gave
---@field now any
---@field set fun(value: any)? called if they differ

---@class reload.Merge
---@field old reload.Baseline
---@field new reload.Baseline
---@field old_of table from what the new run built to its counterpart
---@field new_of table the reverse
---@field pairs table[] the new run's side of each pair, in order
---@field cells table<lightuserdata, [function, integer]> from a fresh variable to the live one that it is

-- Keys of a baseline's copy that no script can have.
local METATABLE, NIL = {}, {}

local function is_index(key) return math.type(key) == "integer" and key > 0 end

local function is_lua_function(value)
  return native.tag_of(value) ~= 0 or debug.getinfo(value, "S").what ~= "C"
end

local function is_coroutine(value)
  if type(value) ~= "function" then return type(value) == "thread" end
  local name, wrapped = debug.getupvalue(value, 1)
  return name == "" and type(wrapped) == "thread"
end

local function copy_of(built)
  if type(built) == "table" then
    local copy = native.copy(built)
    copy[METATABLE] = debug.getmetatable(built)
    return copy
  end
  local copy = {}
  for i = 1, math.huge do
    local name, value = debug.getupvalue(built, i)
    if not name then break end
    if value == nil then value = NIL end
    copy[name] = value
  end
  return copy
end

local function put_back_originals(copy, stand_ins)
  for key, value in each, native.copy(copy) do
    copy[key] = nil
    copy[stand_ins[key] or key] = stand_ins[value] or value
  end
end

---Copies all that a run built and that its roots lead to.
---@param roots reload.Root[]
---@param is_fresh fun(value: any): boolean
---@param stand_ins table
---@return reload.Baseline
function values.baseline(roots, is_fresh, stand_ins)
  local baseline, pending = {}, {}
  local function reach(value)
    local kind = type(value)
    if kind ~= "table" and kind ~= "function" or baseline[value] or not is_fresh(value) then return end
    if kind == "table" or is_lua_function(value) then
      baseline[value] = copy_of(value)
      pending[#pending + 1] = baseline[value]
    end
  end

  for _, root in ipairs(roots) do reach(root.now) end
  while #pending > 0 do
    local copy = table.remove(pending)
    if each(stand_ins) then put_back_originals(copy, stand_ins) end
    for key, value in each, copy do
      reach(key)
      reach(value)
    end
  end
  return baseline
end

---@param merge reload.Merge
local function could_pair(merge, was, now)
  return merge.old[was] and merge.new[now] and not merge.new_of[was] and not merge.old_of[now]
    and type(was) == type(now) and (type(was) == "table" or code.are_kin(was, now))
end

---@param merge reload.Merge
local function is_same(merge, was, now)
  local kind = type(now)
  if kind ~= type(was) then return false end
  if kind == "number" then return math.type(was) == math.type(now) and (was == now or was ~= was and now ~= now) end
  if kind == "userdata" then return was == now end
  if rawequal(was, now) or merge.old_of[now] ~= nil then return rawequal(was, merge.old_of[now] or now) end
  return is_coroutine(was) and is_coroutine(now) -- there is nothing to compare, and it is live state
end

-- Whether the two runs built the same thing, down to what has been paired already.
---@param merge reload.Merge
local function is_alike(merge, was, now, assumed)
  if not could_pair(merge, was, now) then return is_same(merge, was, now) end
  if type(now) == "function" or assumed[now] then return true end
  assumed[now] = true
  local old, new = merge.old[was], merge.new[now]
  for key, value in each, new do
    if not is_alike(merge, old[key], value, assumed) then return false end
  end
  for key in each, old do
    if new[key] == nil then return false end
  end
  return true
end

---@param merge reload.Merge
local function has_same_list(merge, old, new)
  local assumed = {}
  for key, value in each, new do
    if is_index(key) and not is_alike(merge, old[key], value, assumed) then return false end
  end
  for key in each, old do
    if new[key] == nil and is_index(key) then return false end
  end
  return true
end

local function count_equal_fields(old, new)
  local count = 0
  for key, value in each, new do
    count = count + (rawequal(old[key], value) and 2 or old[key] ~= nil and 1 or -1)
  end
  return count
end

-- Enough for any honest alias, and it keeps two tangled graphs from being compared pair by pair.
local MAX_CANDIDATES = 4

-- Every pair that the same chain of names leads to in both runs.
---@param merge reload.Merge
local function find_candidates(merge, roots)
  local candidates, of = {}, {}
  local function propose(was, now)
    if not could_pair(merge, was, now) then return end
    of[was], of[now] = of[was] or {}, of[now] or {}
    for _, known in ipairs(of[now]) do
      if rawequal(known.was, was) then return end
    end
    if #of[was] < MAX_CANDIDATES and #of[now] < MAX_CANDIDATES then
      local candidate = { was = was, now = now }
      for _, list in ipairs { candidates, of[was], of[now] } do list[#list + 1] = candidate end
    end
  end

  for _, root in ipairs(roots) do propose(root.was, root.now) end
  for _, candidate in ipairs(candidates) do
    local old, new, keys = merge.old[candidate.was], merge.new[candidate.now], nil
    for key, value in each, new do
      if merge.new[value] and not is_index(key) then
        keys = keys or {}
        keys[key] = value
      end
    end
    if keys then
      for key, value in pairs(keys) do propose(old[key], value) end
    end
  end
  return candidates, of
end

-- Changing `current = levels.a` to `levels.b` proposes the old a for the new b. Such a pair has more rivals
-- than the true ones, or less in common.
---@param merge reload.Merge
local function pair_by_name(merge, roots)
  local candidates, of = find_candidates(merge, roots)
  local contested = {}
  local function accept(candidate)
    if merge.new_of[candidate.was] or merge.old_of[candidate.now] then return end
    merge.new_of[candidate.was], merge.old_of[candidate.now] = candidate.now, candidate.was
    merge.pairs[#merge.pairs + 1] = candidate.now
  end

  for _, candidate in ipairs(candidates) do
    candidate.rivals = #of[candidate.was] + #of[candidate.now] - 2
    if candidate.rivals == 0 then
      accept(candidate)
    else
      candidate.likeness = count_equal_fields(merge.old[candidate.was], merge.new[candidate.now])
      contested[#contested + 1] = candidate
    end
  end
  table.sort(contested, function(a, b)
    if a.rivals ~= b.rivals then return a.rivals < b.rivals end
    return a.likeness > b.likeness
  end)
  for _, candidate in ipairs(contested) do accept(candidate) end
end

local function set_field(live, key, value)
  if key == METATABLE then debug.setmetatable(live, value) else rawset(live, key, value) end
end

---@param merge reload.Merge
local function merge_list(merge, live, old, new)
  local items = {}
  if has_same_list(merge, old, new) then
    for key, value in each, new do
      if merge.new[value] and is_index(key) then items[#items + 1] = { key = key, was = old[key], now = value } end
    end
    table.sort(items, function(a, b) return a.key < b.key end)
    if #items > 0 then pair_by_name(merge, items) end
    return
  end
  for key in each, live do
    if is_index(key) then rawset(live, key, nil) end
  end
  for key, value in pairs(new) do
    if is_index(key) then rawset(live, key, value) end
  end
end

---@param merge reload.Merge
local function merge_fields(merge, live, old, new)
  for key in each, old do
    if new[merge.new_of[key] or key] == nil and not is_index(key) then set_field(live, key, nil) end
  end
  for key, value in each, new do
    local live_key = merge.old_of[key] or key
    if not is_index(key) and not is_same(merge, old[live_key], value) then set_field(live, live_key, value) end
  end
end

---@param merge reload.Merge
---@param settled table<lightuserdata, true> variables of either run that have been dealt with
local function merge_variables(merge, was, now, settled)
  local old, new, places = merge.old[was], merge.new[now], {}
  for i = 1, math.huge do
    local name = debug.getupvalue(was, i)
    if not name then break end
    places[name] = i
  end
  for i = 1, math.huge do
    local name, value = debug.getupvalue(now, i)
    if not name then break end
    local fresh, place = debug.upvalueid(now, i), places[name]
    local live = place and debug.upvalueid(was, place)
    if live and live ~= fresh and not settled[fresh] and not settled[live] then
      settled[live] = true
      merge.cells[fresh] = { was, place }
      if not is_same(merge, old[name], new[name]) then debug.setupvalue(was, place, value) end
    end
    settled[fresh] = true
  end
end

---Writes what the edit changed into the live state. The first root is the file's window.
---@param old reload.Baseline
---@param new reload.Baseline
---@param roots reload.Root[]
---@return reload.Merge
function values.merge(old, new, roots)
  local merge = { old = old, new = new, old_of = {}, new_of = {}, pairs = {}, cells = {} }
  pair_by_name(merge, roots)
  for _, now in ipairs(merge.pairs) do -- which grows, as the items of unchanged lists are paired
    local was = merge.old_of[now]
    if type(now) == "table" then merge_list(merge, was, old[was], new[now]) end
  end

  local settled = {}
  for _, now in ipairs(merge.pairs) do
    local was = merge.old_of[now]
    if type(now) == "table" then
      merge_fields(merge, was, old[was], new[now])
    else
      merge_variables(merge, was, now, settled)
    end
  end
  for _, root in ipairs(roots) do
    if root.set and not is_same(merge, root.was, root.now) then root.set(root.now) end
  end
  return merge
end

return values
