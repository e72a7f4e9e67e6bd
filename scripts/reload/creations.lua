-- The bodies, characters and other objects that a top level creates belong to it. When it runs again, a constructor
-- that is given the same options as before returns the same object, so that the rest of the level is left alone.

local calls = require("reload.calls")
local native = require("reload.native")

local creations = {}

---@class reload.Creation one call of a constructor
---@field constructor function
---@field key integer a fingerprint of all its arguments
---@field object any
---@field options table<any, integer>? a fingerprint of each, for an object with a name
---@field name string?
---@field place integer? a fingerprint of its position
---@field data table?
---@field is_claimed boolean?

---@class reload.Creations those of one run
---@field list reload.Creation[]
---@field earlier reload.Creation[] the last run's; this and the rest last until the run ends
---@field by_key table<integer, { [integer]: reload.Creation, first: integer }>
---@field by_name table<string, reload.Creation[]>
---@field by_place table<integer, reload.Creation[]>
---@field is_own table<sinew.Object, true>
---@field is_kept table<sinew.Object, reload.Creation> those of its own that are the last run's
---@field datas table<sinew.Object, table> the `data` of each, as this run sees it

local function add_to(groups, key, call)
  local group = groups[key] or { first = 1 }
  groups[key], group[#group + 1] = group, call
end

---@return reload.Creations
function creations.new()
  return { list = {}, earlier = {}, by_key = {}, by_name = {}, by_place = {}, is_own = {}, is_kept = {}, datas = {} }
end

---@param self reload.Creations
---@param last reload.Creations
function creations.inherit(self, last)
  for _, call in ipairs(last.list) do
    self.earlier[#self.earlier + 1] = call
    add_to(self.by_key, call.key, call)
    if call.name then add_to(self.by_name, call.name, call) end
    if call.place then add_to(self.by_place, call.place, call) end
  end
end

-- Of several with one name, only that in the same place can be taken for the same one.
---@param self reload.Creations
---@param call reload.Creation
---@return reload.Creation?
local function find_namesake(self, call)
  local group = self.by_name[call.name] or {}
  for _, earlier in ipairs(group) do
    if not earlier.is_claimed and earlier.constructor == call.constructor and earlier.object.alive
      and (#group == 1 or earlier.options.position == call.options.position) then
      return earlier
    end
  end
end

-- Sets the options that changed, and no others, so that a new colour does not move a body back to its start.
-- `model` was made with the new options: it has checked them, and knows the defaults of those now left out.
---@param earlier reload.Creation
---@param call reload.Creation
local function update(earlier, call, options, model)
  local object, changed = earlier.object, {}
  for _, listed in ipairs { earlier.options, call.options } do
    for key in pairs(listed) do changed[key] = earlier.options[key] ~= call.options[key] or nil end
  end
  if changed.shape or changed.mass or changed.density then -- each of these changes what the others come to
    object.shape = model.shape
    if options.mass then object.mass = options.mass else object.density = model.density end
    changed.shape, changed.mass, changed.density = nil, nil, nil
  end
  for key in pairs(changed) do
    if options[key] == nil then object[key] = model[key] else object[key] = options[key] end
  end
end

local function fingerprint_options(options, stand_ins)
  local prints = {}
  for key, value in native.next, options do
    -- What is in `data` is merged like any table of the file's, and a group is no more than its identity.
    if key ~= "data" then
      prints[key] = key == "group" and type(value) == "table" and 0 or native.fingerprint(value, stand_ins)
    end
  end
  return prints
end

-- A coin that has been collected does not come back for being given a new colour.
---@param self reload.Creations
---@param call reload.Creation
---@return reload.Creation?
local function claim_destroyed(self, call)
  local namesakes = self.by_name[call.name] or {}
  for _, earlier in ipairs(#namesakes == 1 and namesakes or self.by_place[call.place] or {}) do
    if not earlier.is_claimed and earlier.constructor == call.constructor and earlier.name == call.name
      and not earlier.object.alive then
      earlier.is_claimed = true
      return earlier
    end
  end
end

---@param run reload.Run
---@return sinew.Object
function creations.make(run, constructor, ...)
  local self, options = run.creations, ...
  if type(options) ~= "table" then options = {} end
  local prints = fingerprint_options(options, run.stand_ins)
  local key = native.fingerprint({ constructor, select("#", ...), prints }, run.stand_ins)
  local call = { constructor = constructor, key = key, name = rawget(options, "name") }
  call.options, call.place = call.name and prints, prints.position

  local earlier = calls.claim(self.by_key, key)
    or claim_destroyed(self, call)
  local returned = earlier and earlier.object.alive and earlier.object or constructor(...)
  if earlier and returned ~= earlier.object then
    run.stand_ins[returned] = earlier.object -- a coin stays collected, but the file needs something to call
  elseif not earlier then
    run.calls.is_disturbed = true
    earlier = call.name and find_namesake(self, call)
    if earlier and pcall(update, earlier, call, options, returned) then
      native.destroy(returned)
      earlier.is_claimed, returned = true, earlier.object
      run.report:note("changed", ('%s "%s"'):format(getmetatable(returned), call.name))
    else
      earlier = nil
      if run.report then run.report:count("made", getmetatable(returned)) end
    end
  end
  call.object = earlier and earlier.object or returned
  self.list[#self.list + 1] = call
  self.is_own[call.object], self.is_kept[call.object] = true, earlier
  self.datas[call.object] = rawget(options, "data")
  calls.note_creation(run, call.object, key, prints)
  return returned
end

---Has the `data` of each object merged with what the last run gave it.
---@param run reload.Run
function creations.link_data(run)
  local self = run.creations
  for _, call in ipairs(self.list) do
    local object, earlier = call.object, self.is_kept[call.object]
    local was = earlier and earlier.data
    call.data = self.datas[object] or was and {}
    local function set(data) -- the game's own fields stay
      if not earlier or not object.alive then return end
      for key, value in native.next, data do object.data[key] = value end
      call.data = object.data
      run.baseline[call.data] = run.baseline[data]
    end
    if call.data then
      local title = (call.name or getmetatable(object)) .. ".data"
      run.links[#run.links + 1] = { was = was, now = call.data, title = title, set = set }
    end
  end
end

local function has_subscription(value, depth)
  if getmetatable(value) == "subscription" then return value.alive end
  for _, item in native.next, type(value) == "table" and depth < 3 and value or {} do
    if has_subscription(item, depth + 1) then return true end
  end
end

-- Call it once the top level's own subscriptions have ended.
---@param run reload.Run
local function report_end(run, object)
  local HANDLERS = 4 -- OBJECT_HANDLERS in bindings/support/object.h
  run.report:count("ended", getmetatable(object))
  if run.calls.is_disturbed and has_subscription(debug.getuservalue(object, HANDLERS), 0) then
    run.report:warn("a %s that the game had subscribed to is made anew, without that: give it a name, and :rerun",
      getmetatable(object))
  end
end

---Ends a run: destroys what it no longer makes.
---@param run reload.Run
function creations.finish(run)
  local self = run.creations
  for _, call in ipairs(self.earlier) do
    if not call.is_claimed then
      if call.object.alive then report_end(run, call.object) end
      native.destroy(call.object)
    end
  end
  for stand_in in pairs(run.stand_ins) do calls.destroy(stand_in) end
  run.creations = creations.new()
  run.creations.list = self.list
end

---Call once the run's fresh tables have been swapped for the live ones, which new bodies may have as a group.
---@param self reload.Creations
function creations.rejoin_groups(self)
  for _, call in ipairs(self.list) do
    local object = call.object
    if object.kind == "body" and object.alive and type(object.group) == "table" then object.group = object.group end
  end
end

return creations
