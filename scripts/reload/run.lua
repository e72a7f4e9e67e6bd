-- One run of a file's top level: it notes what the file makes, and shows it the world as it first found it.

local code = require("reload.code")
local creations = require("reload.creations")
local native = require("reload.native")
local replay = require("reload.replay")
local shared = require("reload.shared")

local run = {}

---@class reload.Start what a file found when it first ran
---@field tick integer
---@field time number
---@field random integer
---@field globals_metatable table?
---@field random_after table<string, integer> once each module that it was the first to require had run

---@class reload.Run
---@field start reload.Start
---@field creations reload.Creations
---@field replay reload.Replay
---@field writes reload.Writes
---@field actions table<string, true> those it bound to keys
---@field required table<string, true>
---@field spans integer[] first and last serials of what it made, in pairs; other files run in between
---@field namespaces table? while it runs
---@field window function?
---@field value any what it returned
---@field baseline reload.Baseline

---@type reload.Run?
local current

---Whether a table or function was made by this run.
---@param spans integer[]
---@return fun(value: any): boolean
function run.made_within(spans)
  return function(value)
    local kind = type(value)
    if kind ~= "table" and kind ~= "function" then return false end
    local serial = native.serial(value)
    for i = #spans - 1, 1, -2 do
      if serial >= spans[i] then return serial <= spans[i + 1] end
    end
    return false
  end
end

---@param self reload.Run?
local function switch_to(self)
  local previous = current
  if previous then
    previous.spans[#previous.spans + 1] = native.next_serial() - 1
    shared.note_writes(previous.writes, previous.namespaces)
    previous.namespaces = nil
  end
  current = self
  native.collect_objects(self and self.creations.objects)
  replay.switch_to(self and self.replay)
  if self then
    self.namespaces = shared.observe(run.made_within(self.spans))
    self.spans[#self.spans + 1] = native.next_serial()
  end
  return previous
end

---Calls a top level. What it makes is noted in `self`, or with nil, is no file's.
---@param self reload.Run?
function run.call(self, top_level, ...)
  local outer
  local _ <close> = setmetatable({}, { __close = function() switch_to(outer) end })
  outer = switch_to(self)
  return top_level(...)
end

---@param last reload.Run?
---@return reload.Run
function run.new(last)
  local start = last and last.start or {
    tick = sinew.tick(), time = sinew.time(), random = native.random_state(), random_after = {},
    globals_metatable = debug.getmetatable(_G),
  }
  local new = {
    start = start, creations = creations.begin(last and last.creations), replay = replay.new(last and last.replay),
    writes = {}, actions = {}, spans = {}, required = {},
  }
  return new --[[@as reload.Run]]
end

---@param self reload.Run
---@param file reload.File
function run.execute(self, file, top_level)
  -- A game may forbid new globals once its files have declared theirs.
  local live_metatable, first_metatable = debug.getmetatable(_G), self.start.globals_metatable
  debug.setmetatable(_G, first_metatable)
  self.window, self.value = code.split_results(file.code, run.call(self, top_level, file.module, file.code.name))
  if rawequal(debug.getmetatable(_G), first_metatable) then debug.setmetatable(_G, live_metatable) end
  creations.finish(self.creations)
  self.replay.earlier = {}
end

---Unbinds the actions that `last` bound and `self` does not.
---@param self reload.Run
---@param last reload.Run
function run.unbind_dropped_actions(self, last)
  for action in pairs(last.actions) do
    if not self.actions[action] then sinew.input.bind { [action] = {} } end
  end
end

local function running() return current --[[@as reload.Run]] end

local function make_object(...)
  local self = running()
  local _ <close> = setmetatable({}, { __close = function() replay.switch_to(self.replay) end })
  replay.switch_to(nil)
  local object, was_moved = creations.make_object(self.creations, ...)
  if was_moved then replay.forget(self.replay, object) end
  return object
end

local function make_value(...) return creations.make_value(running().creations, ...) end

local function bind(original, actions)
  original(actions)
  for action in pairs(actions) do running().actions[action] = true end
end

-- A module draws its random numbers only the first time that it is required.
local function require_module(original, name)
  local after, before = running().start.random_after, native.random_state()
  local value, file = original(name)
  if native.random_state() ~= before then after[name] = native.random_state() end
  if after[name] and file == nil and not running().required[name] then native.random_state(after[name]) end
  running().required[name] = true
  if file == nil then return value end
  return value, file
end

local function intercept(module, names, handler)
  for name in names:gmatch("%S+") do
    local original = rawget(module or {}, name)
    if original then rawset(module, name, native.intercept(original, handler)) end
  end
end

function run.intercept_the_api()
  local api = _G.sinew
  local physics = rawget(api, "physics")
  intercept(physics, "sphere box capsule cylinder hull mesh heightfield compound prism", make_value)
  intercept(physics, "body joint", make_object)
  intercept(api, "character scope", make_object)
  intercept(api, "tick", function() return running().start.tick end)
  intercept(api, "time", function() return running().start.time end)
  intercept(rawget(api, "input"), "bind", bind)
  intercept(_G, "require", require_module)
end

return run
