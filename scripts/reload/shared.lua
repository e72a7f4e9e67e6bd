-- What a file's top level writes outside itself: globals, fields of global tables and of other modules, and
-- entries in other files' lists.

local native = require("reload.native")

local each = native.next
local shared = {}

local globals, loaded = _G, _G.package.loaded

-- A table with more keys than this is a game's data, and not a namespace.
local MAX_NAMESPACE_SIZE = 2000

---@alias reload.Writes table<table, table<string, { before: any, given: any }>>

---Copies every namespace that the running file did not build itself.
---@param is_fresh fun(value: any): boolean
---@return table<table, table>
function shared.observe(is_fresh)
  local copies = { [globals] = native.copy(globals) }
  for _, root in ipairs { globals, loaded } do
    for _, value in each, root do
      if type(value) == "table" and not copies[value] and not rawequal(value, loaded) and not is_fresh(value) then
        copies[value] = native.copy(value, MAX_NAMESPACE_SIZE)
      end
    end
  end
  return copies
end

---Adds to `writes` the named fields that have been set since `copies` were made.
---@param writes reload.Writes
function shared.note_writes(writes, copies)
  for namespace, copy in each, copies do
    for key, value in each, namespace do
      if type(key) == "string" and not rawequal(copy[key], value) and (value == value or copy[key] == copy[key]) then
        local fields = writes[namespace] or {}
        writes[namespace] = fields
        fields[key] = fields[key] or { before = copy[key] }
        fields[key].given = value
      end
    end
  end
end

---Takes back a run's writes, so that the next one finds what it found: `score = score or 0` gives 0 again.
---@param writes reload.Writes
---@return table<table, table> live the values that were there
function shared.undo(writes)
  local live = {}
  for namespace, fields in each, writes do
    live[namespace] = {}
    for key, write in each, fields do
      live[namespace][key] = rawget(namespace, key)
      rawset(namespace, key, write.before)
    end
  end
  return live
end

---Puts the live values back, and adds a root for each field that either run wrote.
---@param old reload.Writes
---@param new reload.Writes
---@param roots reload.Root[]
function shared.add_roots(old, new, live, roots, stand_ins)
  for _, fields in each, new do
    for _, write in each, fields do write.given = stand_ins[write.given] or write.given end
  end
  local function add(namespace, key, was, now)
    roots[#roots + 1] = { was = was, now = now, set = function(value) rawset(namespace, key, value) end }
  end
  for namespace, fields in pairs(old) do
    for key, write in pairs(fields) do
      local rewrite = new[namespace] and new[namespace][key]
      local now = write.before
      if rewrite then now = rewrite.given end
      rawset(namespace, key, live[namespace][key])
      add(namespace, key, write.given, now)
    end
  end
  for namespace, fields in pairs(new) do
    for key, write in pairs(fields) do
      if not (old[namespace] and old[namespace][key]) then add(namespace, key, write.before, write.given) end
    end
  end
end

---@class reload.Registrar
---@field is_fresh fun(value: any): boolean made by this run
---@field is_leftover fun(value: any): boolean made by an earlier run, and not under any name of the file's
---@field old_of table from what this run made to its counterpart
---@field registered table<any, true> gains what this run put in other files' tables

---@param registrar reload.Registrar
local function mend_list(list, registrar)
  local length, present, arrivals = rawlen(list), {}, {}
  for i = 1, length do
    local item = rawget(list, i)
    if item == nil then return end
    if not registrar.is_fresh(item) and item == item then present[item] = true end
  end
  local kept, has_fresh = {}, false
  for i = 1, length do
    local item = rawget(list, i)
    if not registrar.is_fresh(item) then
      kept[#kept + 1] = item
    else
      has_fresh, registrar.registered[item] = true, true
      if not present[registrar.old_of[item] or item] then arrivals[#arrivals + 1] = item end
    end
  end
  if not has_fresh then return end

  -- New entries take the places of those they replace, so that the order of listeners stays as it was.
  local count, next_arrival = 0, 1
  for _, item in ipairs(kept) do
    if registrar.is_leftover(item) then item, next_arrival = arrivals[next_arrival], next_arrival + 1 end
    if item ~= nil then count = count + 1; rawset(list, count, item) end
  end
  for i = next_arrival, #arrivals do count = count + 1; rawset(list, count, arrivals[i]) end
  for i = length, count + 1, -1 do rawset(list, i, nil) end
end

---@param registrar reload.Registrar
local function mend_set(set, registrar)
  local has_fresh = false
  for key in each, set do
    if registrar.is_fresh(key) then has_fresh, registrar.registered[key] = true, true end
  end
  if not has_fresh then return end
  for key in each, set do
    if registrar.is_leftover(key) then rawset(set, key, nil) end
  end
end

---A top level that adds a listener to another file's list has now added it twice. This leaves the new one.
---@param receiver table
---@param registrar reload.Registrar
function shared.remove_doubles(receiver, registrar)
  mend_list(receiver, registrar)
  mend_set(receiver, registrar)
end

return shared
