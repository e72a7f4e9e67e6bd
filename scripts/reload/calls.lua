-- The calls that a top level makes to the engine, and to the world outside. A call that the last run made too is
-- not made again, and is given the answer that it had then: `anchor = door.position` is the same anchor although the
-- door has swung, the music does not start again, and a subscription stays the one it was.

local grips = require("reload.grips")
local native = require("reload.native")

local each = native.next
local calls = {}

---@class reload.Call
---@field key integer a fingerprint of the call, and of what came before it that matters
---@field subject any the object, for a method or property
---@field name string
---@field results table
---@field object sinew.Object? what it made, which ends when the call is taken out
---@field held table? its arguments, if the engine may hold on to any
---@field options table<any, true>? the keys of its first table
---@field detail string? its first argument, for a method
---@field grip reload.GripCall?
---@field is_claimed boolean?

---@class reload.Calls
---@field list reload.Call[]
---@field earlier reload.Call[] the last run's; this and the rest last until the run ends
---@field by_key table<integer, { [integer]: reload.Call, first: integer }>
---@field by_subject table<any, reload.Call[]> the earlier calls that made an object
---@field history table<any, table<string, integer>> by subject: fingerprints of what has been done to it
---@field made reload.Call[] those that were really made
---@field is_disturbed boolean? the world differs from the last run's, so a query must be made again
---@field actions table<string, true> bound to keys
---@field earlier_actions table<string, true>

local function set_of(names)
  local set = {}
  for name in names:gmatch("%S+") do set[name] = true end
  return set
end

-- Taking these out leaves nothing to undo.
local PASSING = set_of [[
  print warn io.write file:write os.remove os.rename os.execute input.bind storage.save storage.delete
]]
local PLACING = set_of "position rotation yaw"
-- These change by themselves as the game plays, so only a new place is a reason to read them again.
local MOVING = set_of "position rotation yaw velocity angular_velocity state alive"
-- What these tell changes when their files are saved.
local FROM_FILES = set_of "model scene navmesh"
local NO_SUBJECT, PLACE, SETTINGS = {}, "its place", "its settings"

---@type reload.Run?
local current

setmetatable(native.prints, { __mode = "k" })

---@return reload.Calls
function calls.new()
  return {
    list = {}, earlier = {}, by_key = {}, by_subject = {}, history = {}, made = {}, actions = {}, earlier_actions = {},
  }
end

local function add_to(groups, key, call)
  local group = groups[key] or { first = 1 }
  groups[key], group[#group + 1] = group, call
end

---@param self reload.Calls
---@param last reload.Calls
function calls.inherit(self, last)
  for _, call in ipairs(last.list) do
    self.earlier[#self.earlier + 1] = call
    add_to(self.by_key, call.key, call)
    if call.object and call.subject ~= NO_SUBJECT then add_to(self.by_subject, call.subject, call) end
  end
  for action in each, last.actions do self.earlier_actions[action] = true end
end

---Takes the next of the last run's calls that has this key.
---@param by_key table<integer, { [integer]: any, first: integer }>
---@return any
function calls.claim(by_key, key)
  local group = by_key[key]
  while group and group[group.first] do
    local earlier = group[group.first]
    group.first = group.first + 1
    if not earlier.is_claimed then
      earlier.is_claimed = true
      return earlier
    end
  end
end

---@param self reload.Calls
local function history_of(self, subject)
  self.history[subject] = self.history[subject] or {}
  return self.history[subject]
end

---Notes the options that an object was made with, since what is read from it depends on them.
---@param run reload.Run
function calls.note_creation(run, object, key, prints)
  local history = history_of(run.calls, object)
  history[SETTINGS] = key
  history[PLACE] = native.fingerprint({ prints.position, prints.rotation, prints.yaw }, run.stand_ins)
end

-- The script may change a table that it is given.
local function copy_plain(value, depth)
  if type(value) ~= "table" or depth > 4 or debug.getmetatable(value) then return value end
  local copy = {}
  for key, item in each, value do copy[key] = copy_plain(item, depth + 1) end
  return copy
end

local function holds_function(value, depth)
  if type(value) ~= "table" then return type(value) == "function" end
  for _, item in each, depth < 5 and value or {} do
    if type(item) ~= "number" and holds_function(item, depth + 1) then return true end
  end
  return false
end

local function keys_of(...)
  for i = 1, select("#", ...) do
    local options = select(i, ...)
    if type(options) == "table" then
      local keys = {}
      for key in each, options do keys[key] = type(key) == "string" or nil end
      return keys
    end
  end
end

---Calls the engine, with nothing that it does in turn being noted.
function calls.unnoted(action, ...)
  local run = current
  local _ <close> = setmetatable({}, { __close = function() current = run end })
  current = nil
  return action(...)
end

---Ends something that a top level made, and lets go of the functions that a task keeps for restarting.
function calls.destroy(object)
  native.destroy(object)
  if getmetatable(object) ~= "task" then return end
  for i = 1, math.huge do
    local value, exists = debug.getuservalue(object, i)
    if not exists then return end
    if type(value) == "table" and type(rawget(value, 1)) == "function" then
      for key in each, value do value[key] = nil end
      value[1] = os.clock
    end
  end
end

-- A limb takes one IK goal, so the one that is being replaced must go first.
---@param self reload.Calls
---@param call reload.Call
local function clear_the_way(self, call, detail)
  for _, earlier in ipairs(self.by_subject[call.subject] or {}) do
    if not earlier.is_claimed and earlier.name == call.name and earlier.detail == detail and call.name ~= ":on" then
      earlier.is_claimed = true
      calls.destroy(earlier.object)
    end
  end
end

-- Gives `call` the last run's grip on the same thing, if that can take the new options.
---@param run reload.Run
---@param call reload.Call
local function edit_grip(run, call, ...)
  for _, earlier in ipairs(run.calls.by_subject[call.subject] or {}) do
    if earlier.grip and not earlier.is_claimed
      and calls.unnoted(grips.edit, earlier.object, earlier.grip, call.grip, ...) then
      run.report:note("changed", "the grip of " .. earlier.detail)
      return earlier
    end
  end
end

---@param run reload.Run
---@param call reload.Call
local function perform(run, call, action, ...)
  local self, objects = run.calls, run.objects --[[@as table]]
  local detail = call.subject ~= NO_SUBJECT and select(2, ...)
  call.detail = type(detail) == "string" and detail or nil
  clear_the_way(self, call, call.detail)
  local first_serial = native.next_serial()
  local results = table.pack(calls.unnoted(action, ...))
  local first = results[1] ---@type any
  if type(first) == "userdata" and rawequal(objects[#objects], first) and native.serial(first) >= first_serial then
    call.object = objects[#objects]
  end
  if results.n == 0 or call.object then self.made[#self.made + 1] = call end
  if results.n == 0 and call.subject ~= NO_SUBJECT then self.is_disturbed = true end
  call.results = copy_plain(results, 0)
  return results
end

---@param run reload.Run
---@param name string ".x" reads a property, "=x" sets one, ":x" is a method, and anything else a function
local function ask(run, subject, name, action, ...)
  local self, form, member = run.calls, name:sub(1, 1), name:sub(2)
  subject = run.stand_ins[subject] or subject
  local history = history_of(self, subject)
  local cause = history[name] ---@type any
  if form == "." then
    cause = { history["=" .. member], history[MOVING[member] and PLACE or SETTINGS] }
  elseif form == ":" and name ~= ":on" then
    cause = { cause, history[PLACE] }
  end
  local arguments = table.pack(...)
  if type(subject) == "table" and subject ~= NO_SUBJECT then arguments[1] = nil end -- a module is known by its name
  local key = native.fingerprint({ name, cause, arguments }, run.stand_ins)

  local call = { key = key, subject = subject, name = name }
  local earlier = calls.claim(self.by_key, key)
  if not earlier and form == "." then earlier = self.by_key[key] and self.by_key[key][1] end
  if name == ":grab" then
    call.grip = grips.describe(run.stand_ins, select(2, ...))
    earlier = earlier or edit_grip(run, call, select(3, ...))
    if earlier then earlier.is_claimed = true end
  end
  local is_stale = earlier and earlier.results.n > 0 and not earlier.object and type(earlier.results[1]) ~= "userdata"
    and (self.is_disturbed and name:find("^physics%.") or FROM_FILES[getmetatable(subject)])
  local results
  if earlier and not is_stale then
    call.results, call.object, call.detail = earlier.results, earlier.object, earlier.detail
    results = copy_plain(earlier.results, 0)
  else
    results = perform(run, call, action, ...)
  end

  if getmetatable(results[1]) == "shape" and subject == NO_SUBJECT then native.prints[results[1]] = key end
  if holds_function(arguments, 0) or form == "=" and type(arguments[3]) == "table" then
    call.held = arguments
    run.links[#run.links + 1] = { was = earlier and earlier.held, now = arguments }
  end
  if results.n == 0 and not PASSING[name] then -- what returns nothing is there to change things
    call.options, history[name] = form ~= "=" and keys_of(select(subject == NO_SUBJECT and 1 or 2, ...)) or nil, key
    if form == "=" then history[SETTINGS] = (history[SETTINGS] or 0) + key end
    if form == "=" and PLACING[member] then history[PLACE] = key end
  end
  self.list[#self.list + 1] = call
  return table.unpack(results, 1, results.n)
end

calls.ask_of = ask

---For a function of a module.
function calls.ask(name, action, ...)
  if not current then return action(...) end
  return ask(current, NO_SUBJECT, name, action, ...)
end

---@return reload.Run? run the one whose calls are being noted
function calls.running() return current end

---Notes something that is made in every run, as a task is. It stands in for the last run's, if that is kept.
---@param run reload.Run
---@param keeps fun(earlier: sinew.Object): boolean
function calls.note_object(run, name, key, object, held, keeps)
  local self = run.calls
  local call = { key = key, subject = NO_SUBJECT, name = name, results = { n = 1 }, object = object, held = held }
  local earlier = calls.claim(self.by_key, key)
  if earlier and keeps(earlier.object) then
    call.object, run.stand_ins[object] = earlier.object, earlier.object
  else
    if earlier then earlier.is_claimed, earlier = false, nil end
    self.made[#self.made + 1] = call
  end
  run.links[#run.links + 1] = { was = earlier and earlier.held, now = held }
  self.list[#self.list + 1] = call
end

---Has the values that the engine holds for a call merged with those of the last run's call with the same key.
---@param run reload.Run
function calls.note_held(run, name, key, held)
  local earlier = calls.claim(run.calls.by_key, key)
  run.links[#run.links + 1] = { was = earlier and earlier.held, now = held }
  table.insert(run.calls.list, { key = key, subject = NO_SUBJECT, name = name, results = { n = 1 }, held = held })
end

---@param call reload.Call
local function title_of(call)
  if call.subject == NO_SUBJECT then return call.name end
  local owner = type(call.subject) == "table" and debug.getmetatable(call.subject).title or getmetatable(call.subject)
  return owner .. call.name:gsub("^=", ".")
end

local function is_gone(subject)
  return type(subject) == "userdata" and select(2, pcall(function() return subject.alive end)) == false
end

-- The engine has no way to take back a call. It need not, if a later one of the same kind covers it.
---@param run reload.Run
---@param dropped reload.Call
local function warn_if_it_stays(run, dropped)
  if dropped.results.n > 0 or PASSING[dropped.name] or is_gone(dropped.subject) then return end
  local missing, is_covered = native.copy(dropped.options or {}), false
  for _, call in ipairs(run.calls.made) do
    if call.name == dropped.name and rawequal(call.subject, dropped.subject) then
      is_covered = true
      for key in each, call.options or {} do missing[key] = nil end
    end
  end
  local what = title_of(dropped)
  if is_covered and next(missing) then what = ("the option %s of %s"):format(next(missing), what) end
  if not is_covered or next(missing) then
    run.report:warn("%s is gone from the top level, but its effect stays: :rerun", what)
  end
end

---Ends a run: ends what the calls that it no longer makes had made. Call it before destroying bodies.
---@param run reload.Run
function calls.finish(run)
  local self, report = run.calls, run.report
  for _, call in ipairs(self.earlier) do
    if not call.is_claimed and call.object then
      if report and not is_gone(call.object) then report:count("ended", getmetatable(call.object)) end
      calls.destroy(call.object)
    end
  end
  if not report then return end
  for _, call in ipairs(self.made) do
    if call.object then
      report:count("made", getmetatable(call.object))
    elseif not PASSING[call.name] or call.name == "input.bind" then
      report:note("applied", title_of(call))
    end
  end
  for action in pairs(self.earlier_actions) do
    if not self.actions[action] then sinew.input.bind { [action] = {} } end
  end
end

---Call it after destroying bodies, since what was done to those does not stay.
---@param run reload.Run
function calls.close(run)
  local self = run.calls
  for _, call in ipairs(self.earlier) do
    if not call.is_claimed then warn_if_it_stays(run, call) end
  end
  run.calls = calls.new()
  run.calls.list, run.calls.actions = self.list, self.actions
end

---@param run reload.Run?
function calls.switch_to(run) current = run end

return calls
