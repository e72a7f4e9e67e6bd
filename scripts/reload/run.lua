-- One run of a top level, with all the modules that it is the first to require. The main file has one, and so has
-- each module that is first required while the game plays.
--
-- A run after a save is a rehearsal: it finds the globals, the clock and the random numbers as the first run did,
-- and builds its own copy of every module. Only the difference between the two runs reaches the game.

local calls = require("reload.calls")
local creations = require("reload.creations")
local members = require("reload.members")
local native = require("reload.native")
local shared = require("reload.shared")
local slots = require("reload.slots")
local state = require("reload.state")

local each = native.next
local run = {}

local globals, loaded = _G, _G.package.loaded

---@alias reload.Ran table<integer, true> the functions that were called, by their tags without a version
---@alias reload.Baseline table<table|function, table> a copy of each table and closure, as a run left it

---@class reload.Start what the first run found
---@field tick integer
---@field time number
---@field random integer
---@field tables table<table, table> copies of those that the main file finds empty of the game

---@class reload.Execution one execution of a compiled file
---@field code reload.Code
---@field window function? captures its locals
---@field value any what it returned

---@class reload.Source a file that a run depends on
---@field name string
---@field path string
---@field text string?
---@field is_data boolean? whether the top level opened it itself
---@field code reload.Code? if the text is Lua that `require` found

---@class reload.Link two values that are the same thing in the last run and in this one
---@field was any
---@field now any
---@field title string?
---@field set fun(value: any)? called if they cannot be paired

---@class reload.Run
---@field module string? nil for the main file
---@field start reload.Start
---@field sources reload.Source[]
---@field chunks reload.Execution[]
---@field modules table<string, true> those that it loaded
---@field tuned table<string, true> the names that it gave to sinew.tune
---@field calls reload.Calls
---@field creations reload.Creations
---@field onces reload.Once[]
---@field ran reload.Ran
---@field writes reload.Writes
---@field baseline reload.Baseline
---@field random integer the state that it left math.random in
---@field spans integer[] first and last serials of what it made, in pairs
---@field absorbed table<any, true>? what it has taken over from other runs' baselines
---@field last reload.Run? this and the rest exist only until it has been merged
---@field report reload.Report?
---@field left_by_once table<string, any>? by name: what a `sinew.once` wrote that this run has no way to write
---@field observed reload.Observed?
---@field links reload.Link[]
---@field stand_ins table from a temporary engine object to the earlier one that it is taken for
---@field chunk_texts table<string, string>? of what it has given to `load`, by name
---@field objects table? for the engine to add its new objects to

---Whether a table or function was made within any of the spans.
---@param spans integer[]
---@return fun(value: any): boolean
function run.made_within(spans)
  return function(value)
    local serial = native.serial(value)
    for i = #spans - 1, 1, -2 do
      if serial >= spans[i] then return serial <= spans[i + 1] end
    end
    return false
  end
end

---@param self reload.Run?
---@return reload.Run? previous
local function switch_to(self)
  local previous = state.current
  if previous then previous.spans[#previous.spans + 1] = native.next_serial() - 1 end
  state.current = self
  native.collect_objects(self and self.objects)
  calls.switch_to(self)
  members.switch(self ~= nil)
  if self then self.spans[#self.spans + 1] = native.next_serial() end
  return previous
end

---Calls a function as part of a run, or with nil, as the game's own doing.
---@param self reload.Run?
---@param ran reload.Ran? gains the functions that are called
function run.call(self, ran, action, ...)
  local outer, outer_ran = switch_to(self), native.note_calls(ran)
  local _ <close> = setmetatable({}, { __close = function()
    native.note_calls(outer_ran)
    switch_to(outer)
  end })
  return action(...)
end

---@param module string?
---@param last reload.Run?
---@param report reload.Report?
---@return reload.Run
function run.new(module, last, report)
  local self = {
    module = module, last = last, report = report, sources = {}, chunks = {}, modules = {}, onces = {}, ran = {},
    tuned = {}, spans = {}, links = {}, stand_ins = {}, objects = {}, observed = shared.new_observation(),
    calls = calls.new(), creations = creations.new(),
    start = last and last.start or {
      tick = sinew.tick(), time = sinew.time(), random = native.random_state(),
      tables = module and {} or { [globals] = slots.copy(globals), [loaded] = slots.copy(loaded) },
    },
  }
  if last then
    calls.inherit(self.calls, last.calls)
    creations.inherit(self.creations, last.creations)
  end
  return self --[[@as reload.Run]]
end

---For a module that was first required while the game played, and that this run now loads itself.
---@param self reload.Run
---@param other reload.Run
function run.absorb(self, other)
  local last = self.last --[[@as reload.Run]]
  calls.inherit(self.calls, other.calls)
  creations.inherit(self.creations, other.creations)
  last.absorbed = last.absorbed or {}
  for holder, copy in each, other.baseline do last.baseline[holder], last.absorbed[holder] = copy, true end
  for _, list in ipairs { "chunks", "onces", "sources" } do
    table.move(other[list], 1, #other[list], #last[list] + 1, last[list])
  end
  for holder, write in each, other.writes do
    local own, copy = last.writes[holder], last.baseline[holder]
    for key, value in pairs(write.after) do
      if copy and slots.is_index(key) then
        copy[#copy + 1] = write.before[key] == nil and value or nil
      elseif copy then
        copy[key] = value
      elseif own and not slots.is_index(key) then
        own.keys[key], own.after[key] = true, value
      end
    end
  end
  for i = #state.runs, 1, -1 do
    if state.runs[i] == other then table.remove(state.runs, i) end
  end
end

local function put_back_originals(holder, copy, stand_ins)
  for key, value in each, native.copy(copy) do
    if stand_ins[key] or stand_ins[value] then
      local original_key, original = stand_ins[key] or key, stand_ins[value] or value
      copy[key] = nil
      copy[original_key] = original
      if holder then
        slots.set(holder, key, nil)
        slots.set(holder, original_key, original)
      end
    end
  end
end

---Copies all that the run built and left within reach.
---@param self reload.Run
local function take_baseline(self)
  local baseline, pending, is_fresh, is_holder = {}, {}, run.made_within(self.spans), slots.is_holder
  local has_stand_ins = each(self.stand_ins) ~= nil
  local function reach(value)
    if baseline[value] or not is_holder(value) or not is_fresh(value) then return end
    local copy = slots.copy(value)
    if has_stand_ins then put_back_originals(value, copy, self.stand_ins) end
    baseline[value], pending[#pending + 1] = copy, copy
  end

  for _, chunk in ipairs(self.chunks) do
    reach(chunk.window)
    reach(chunk.value)
  end
  for _, link in ipairs(self.links) do reach(link.now) end
  for _, write in each, self.writes do
    put_back_originals(nil, write.after, self.stand_ins)
    pending[#pending + 1] = write.after
  end
  while #pending > 0 do
    for key, value in each, table.remove(pending) do
      if type(key) ~= "string" then reach(key) end
      local kind = type(value)
      if kind == "table" or kind == "function" then reach(value) end
    end
  end
  self.baseline = baseline
end

-- Sinew's own modules are loaded once, so only the first run sees those that they require.
---@param write reload.Write?
local function forget_built_ins(write)
  for name in each, write and write.keys or {} do
    if write and state.built_ins[name] ~= nil then write.keys[name], write.after[name] = nil, nil end
  end
end

---Runs the top level. After a save, the game's values are as they were when this returns.
---@param self reload.Run
---@return any ... what the top level returned
function run.execute(self, top_level, ...)
  local live = self.last and shared.undo(self.last.writes, self.start.tables)
  local live_random = native.random_state(self.start.random)
  shared.observe_globals(self.observed)
  for holder in each, self.last and self.last.writes or {} do
    self.observed.copies[holder] = self.observed.copies[holder] or slots.copy(holder)
  end
  local results = table.pack(run.call(self, self.ran, top_level, ...))

  self.random, self.writes = native.random_state(), shared.find_writes(self.observed)
  forget_built_ins(self.writes[loaded])
  creations.link_data(self)
  self.spans[#self.spans] = native.next_serial() - 1
  take_baseline(self)
  calls.finish(self)
  creations.finish(self)
  calls.close(self)
  self.observed, self.objects = nil, nil
  if live then
    shared.redo(self.writes, live)
    native.random_state(live_random)
  end
  return table.unpack(results, 1, results.n)
end

---Lets go of what only the merge needed.
---@param self reload.Run
function run.close(self)
  self.last, self.report, self.left_by_once, self.chunk_texts, self.links, self.stand_ins = nil, nil, nil, nil, {}, {}
end

return run
