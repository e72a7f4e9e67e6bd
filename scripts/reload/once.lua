-- `sinew.once` and `sinew.watch`: functions whose effects are the game's own, and not the top level's.
--
-- What follows such a call may rely on what it set. So its writes are noted, each by the path of names that leads to
-- it, and are made again in every later run. Both runs then have them, and they are no difference.

local code = require("reload.code")
local native = require("reload.native")
local run = require("reload.run")
local shared = require("reload.shared")
local slots = require("reload.slots")
local state = require("reload.state")
local words = require("reload.words")

local each = native.next
local once = {}

local globals, loaded = _G, _G.package.loaded

---@class reload.Path from the function itself, or from a table that every run has
---@field root table?
---@field [integer] any

---@class reload.Step one write
---@field holder reload.Path
---@field key any
---@field value any
---@field key_path reload.Path? if the key was there before, and so has a counterpart in each run
---@field value_path reload.Path?
---@field is_appended boolean?
---@field increase integer? of a counter

---@class reload.Once
---@field action function
---@field file string? the data file, for a watch
---@field steps reload.Step[]
---@field span integer[] of what it made
---@field random integer? the state that it left math.random in, if it drew any
---@field watch reload.Watch?
---@field is_claimed boolean?

---@class reload.Watch
---@field name string
---@field path string
---@field text string
---@field action fun(text: string)
---@field ran reload.Ran

---@param observed reload.Observed
---@return reload.Path?
local function path_to(observed, holder, action)
  if not slots.is_holder(holder) or not observed.copies[holder] then return nil end
  local path = {}
  while observed.paths[holder] do
    table.insert(path, 1, observed.paths[holder][2])
    holder = observed.paths[holder][1]
  end
  path.root = not rawequal(holder, action) and holder or nil
  return path
end

-- What a closure's variable is called after the edit under way.
local function new_name(holder, key)
  local file = type(holder) == "function" and code.find(state.codes, code.file_of(native.tag_of(holder)))
  for name, old_name in each, file and file.edit and file.edit.renames or {} do
    if old_name == key then return name end
  end
  return key
end

---@param path reload.Path
local function follow(path, action)
  local value = path.root or action
  for i, key in ipairs(path) do
    if not slots.is_holder(value) then return nil end
    path[i] = new_name(value, key)
    value = slots.get(value, path[i])
  end
  return value
end

---@param self reload.Run
---@param record reload.Once
local function call_and_note(self, record, ran, ...)
  local observed, action, random = shared.new_observation(), record.action, native.random_state()
  shared.observe(observed, { globals, loaded, action })
  record.span = { native.next_serial() }
  run.call(nil, ran, action, ...)
  record.span[2] = native.next_serial() - 1
  record.random = native.random_state() ~= random and native.random_state() or nil
  for holder, write in pairs(shared.find_writes(observed)) do
    for key in pairs(slots.differences(write.before, write.after) or {}) do
      local before, value = write.before[key], write.after[key]
      local is_count = math.type(before) == "integer" and math.type(value) == "integer" and words.is_counter(key, "+")
      record.steps[#record.steps + 1] = {
        holder = assert(path_to(observed, holder, action)), key = key, value = value,
        key_path = path_to(observed, key, action), value_path = path_to(observed, value, action),
        is_appended = slots.is_index(key) and before == nil and (key == 1 or write.after[key - 1] ~= nil),
        increase = is_count and value - before or nil,
      }
    end
  end
  self.onces[#self.onces + 1] = record
end

---@param self reload.Run
---@param step reload.Step
local function leave_as_it_is(self, step)
  self.left_by_once = self.left_by_once or {}
  if type(step.key) == "string" then self.left_by_once[step.key] = step.value end
end

---@param self reload.Run
---@param record reload.Once
local function write_again(self, record)
  local action, writes = record.action, {}
  for i, step in ipairs(record.steps) do -- all paths are from before the first write
    local holder = follow(step.holder, action)
    step.key = new_name(holder, step.key)
    writes[i] = {
      holder = holder, key = step.key_path and follow(step.key_path, action) or step.key,
      value = step.value_path and follow(step.value_path, action) or step.value,
    }
  end
  for i, step in ipairs(record.steps) do
    local holder, key, value = writes[i].holder, writes[i].key, writes[i].value
    if type(holder) == "table" or type(holder) == "function" and slots.place_of(holder, key) then
      local count = step.increase and slots.get(holder, key)
      if math.type(count) then value = count + step.increase end
      slots.set(holder, step.is_appended and type(holder) == "table" and rawlen(holder) + 1 or key, value)
    else
      leave_as_it_is(self, step)
    end
  end
  if record.random then native.random_state(record.random) end
end

-- The rest of the top level may write in what the function made.
---@param self reload.Run
---@param record reload.Once
local function observe_what_it_made(self, record)
  local roots, is_its_own = {}, run.made_within(record.span)
  for _, step in ipairs(record.steps) do
    if slots.is_holder(step.value) and is_its_own(step.value) then roots[#roots + 1] = step.value end
  end
  shared.observe(self.observed, roots, is_its_own)
end

-- An edit may have left the function with no lineage. Then it is the next one of its file that has none either.
---@param self reload.Run
---@return reload.Once?
local function find_earlier(self, action, file)
  local orphan
  for _, earlier in ipairs(self.last and self.last.onces or {}) do
    if not earlier.is_claimed and earlier.file == file then
      if code.are_kin(earlier.action, action) then return earlier end
      orphan = orphan or (file or code.has_replaced(action, earlier.action, state.codes)) and earlier
    end
  end
  return orphan or nil
end

---@param self reload.Run
---@param earlier reload.Once
local function repeat_from(self, earlier, action)
  local record = native.copy(earlier)
  record.action, earlier.is_claimed = action, true
  write_again(self, record)
  self.onces[#self.onces + 1] = record
  return record
end

---@param self reload.Run
local function is_in_new_file(self, action)
  local file = code.file_of(native.tag_of(action))
  for _, chunk in ipairs(self.last and self.last.chunks or {}) do
    if chunk.code.id == file then return false end
  end
  return not self.last or file ~= 0
end

---`sinew.once`, at a top level.
---@param self reload.Run
function once.call(self, original, action)
  if not slots.is_holder(action) or type(action) ~= "function" then return original(action) end
  local earlier = find_earlier(self, action)
  local record = earlier and repeat_from(self, earlier, action) or { action = action, steps = {}, span = {} }
  if not earlier and is_in_new_file(self, action) then
    call_and_note(self, record, self.last and state.ran_in_save or state.ran_at_start["sinew.once"])
  elseif not earlier then
    self.report:warn("%s: a new sinew.once does not run at a save: :rerun", code.place_of(action))
    self.onces[#self.onces + 1] = record
  end
  self.links[#self.links + 1] = { was = earlier and earlier.action, now = action }
  observe_what_it_made(self, record)
end

---`sinew.watch`, anywhere.
---@param self reload.Run?
function once.watch(self, original, name, action)
  original(name, type(action) == "function" and function() end or action) -- for its errors
  local text = native.read_bytes(native.path_of(name))
  local earlier = self and find_earlier(self, action, name)
  local record
  if self and earlier then
    record = repeat_from(self, earlier, action)
    if not code.are_kin(earlier.action, action) then record.watch.action, record.watch.text = action, nil end
  else
    local watch = { name = name, path = native.path_of(name), text = text, action = action, ran = {} }
    state.watches[#state.watches + 1] = watch
    if not self then return run.call(nil, watch.ran, action, text) and nil end
    record = { action = action, file = name, steps = {}, watch = watch }
    call_and_note(self, record, watch.ran, text)
  end
  self.links[#self.links + 1] = { was = earlier and earlier.action, now = action }
  observe_what_it_made(self, record)
end

---Ends the watches that a run no longer starts.
---@param self reload.Run
function once.finish(self)
  for _, earlier in ipairs(self.last.onces) do
    if not earlier.is_claimed and earlier.watch then
      self.report:note("removed", "the watch on " .. earlier.file)
      for i, watch in each, state.watches do
        if watch == earlier.watch then table.remove(state.watches, i) break end
      end
    elseif not earlier.is_claimed and #earlier.span > 0 then
      for _, step in ipairs(earlier.steps) do leave_as_it_is(self, step) end
      self.report:warn("a sinew.once is gone from the file, but what it set and created stays: :rerun")
    end
  end
end

return once
