-- What a run writes in tables and variables that it did not make: globals, and for a module that is required while
-- the game plays, other modules' lists. To run again it must first find them as it did before.

local native = require("reload.native")
local slots = require("reload.slots")

local each = native.next
local shared = {}

local globals, loaded = _G, _G.package.loaded

-- Beyond these sizes lies a game's data, and not what a top level registers itself with.
local MAX_KEYS, MAX_KEYS_FOLLOWED, MAX_ITEMS_FOLLOWED, MAX_HOLDERS = 4000, 500, 32, 8000

---@class reload.Write what a run did to one table or closure
---@field keys table<any, true>
---@field before table
---@field after table

---@alias reload.Writes table<table|function, reload.Write>

---@class reload.Observed
---@field copies table<table|function, table>
---@field paths table<table|function, [table|function, any]> the holder and key by which each was first reached

---@return reload.Observed
function shared.new_observation() return { copies = {}, paths = {} } end

---Copies what the roots lead to, nearest first.
---@param self reload.Observed
---@param roots any[]
---@param accepts (fun(holder: any): boolean)?
function shared.observe(self, roots, accepts)
  local queue, copies, paths, is_holder = {}, self.copies, self.paths, slots.is_holder
  for _, root in ipairs(roots) do
    if is_holder(root) and not copies[root] then queue[#queue + 1], copies[root] = root, slots.copy(root) end
  end
  for _, holder in ipairs(queue) do
    local copy, count = copies[holder], 0
    local is_root = not paths[holder]
    for _ in each, copy do count = count + 1 end
    if is_root or count <= MAX_KEYS_FOLLOWED and #copy <= MAX_ITEMS_FOLLOWED then
      for key, value in each, copy do
        if not copies[value] and #queue < MAX_HOLDERS and is_holder(value) and (not accepts or accepts(value)) then
          copies[value] = slots.copy(value, MAX_KEYS)
          if copies[value] then queue[#queue + 1], paths[value] = value, { holder, key } end
        end
      end
    end
  end
end

---@param self reload.Observed
function shared.observe_globals(self) shared.observe(self, { globals, loaded, debug.getmetatable("") }) end

local function add_indexes(keys, source)
  for key in each, source do
    if slots.is_index(key) then keys[key] = true end
  end
end

local function has_index(keys)
  for key in each, keys do
    if slots.is_index(key) then return true end
  end
end

---What has been written since it was observed. A list counts as a whole.
---@param self reload.Observed
---@return reload.Writes
function shared.find_writes(self)
  local writes = {}
  for holder, before in each, self.copies do
    local after = slots.copy(holder)
    local keys = slots.differences(before, after)
    if keys then
      if has_index(keys) then
        add_indexes(keys, before)
        add_indexes(keys, after)
      end
      local write = { keys = keys, before = {}, after = {} }
      for key in each, keys do write.before[key], write.after[key] = before[key], after[key] end
      writes[holder] = write
    end
  end
  return writes
end

---Takes back a run's writes, so that the next one finds what it found: `score = score or 0` gives 0 again.
---@param writes reload.Writes
---@param first table<table, table> tables to be shown whole as they first were
---@return table<table|function, table> live copies for `redo`
function shared.undo(writes, first)
  local live = {}
  for _, holders in ipairs { writes, first } do
    for holder in each, holders do live[holder] = slots.copy(holder) end
  end
  for holder, write in each, writes do
    local keys = native.copy(write.keys)
    if has_index(keys) then add_indexes(keys, live[holder]) end
    for key in each, keys do slots.set(holder, key, write.before[key]) end
  end
  shared.redo({}, first)
  return live
end

---Takes back the writes of the run that followed `undo`, and puts the live values back.
---@param writes reload.Writes
function shared.redo(writes, live)
  for holder, write in each, writes do
    for key in each, write.keys do slots.set(holder, key, write.before[key]) end
  end
  for holder, copy in each, live do
    for key in each, slots.differences(copy, slots.copy(holder)) or {} do slots.set(holder, key, copy[key]) end
  end
end

---What each of two runs left in a holder, over all the keys that either wrote.
---@param write reload.Write?
---@param other reload.Write?
---@return table
function shared.outcome(write, other)
  local outcome = write and native.copy(write.after) or {}
  local has_own_list = write and has_index(write.keys)
  for key, value in each, other and other.before or {} do
    if not (write and write.keys[key]) and not (has_own_list and slots.is_index(key)) then outcome[key] = value end
  end
  return outcome
end

return shared
