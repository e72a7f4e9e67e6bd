-- What a file's top level creates belongs to that file. When it runs again, a constructor that is given the
-- same options as before returns the same object, so that the rest of the level is left alone.

local native = require("reload.native")

local creations = {}

---@class reload.Creation one call of a constructor
---@field constructor function
---@field key integer a fingerprint of all its arguments
---@field object any
---@field options table<any, integer>? a fingerprint of each, for an object with a name
---@field name string?
---@field data table?
---@field is_claimed boolean?

---@class reload.Creations those of one run
---@field calls reload.Creation[]
---@field objects sinew.Object[] every engine object it made, subscriptions and tasks included
---@field earlier reload.Creation[] the last run's calls, until this one ends
---@field by_key table<integer, { [integer]: reload.Creation, first: integer }>
---@field by_name table<string, reload.Creation[]>
---@field stand_ins table from a temporary object to the destroyed one that the file made before
---@field roots reload.Root[] the `data` of each object

local function add_to(groups, key, call)
  local group = groups[key] or { first = 1 }
  groups[key], group[#group + 1] = group, call
end

---Begins a run, and ends whatever the last one made that cannot be kept: subscriptions, tasks and the like.
---@param last reload.Creations?
---@return reload.Creations
function creations.begin(last)
  local self = {
    calls = {}, objects = {}, earlier = last and last.calls or {},
    by_key = {}, by_name = {}, stand_ins = {}, roots = {},
  }
  local may_stay = {}
  for _, call in ipairs(self.earlier) do
    may_stay[call.object] = true
    add_to(self.by_key, call.key, call)
    if call.name then add_to(self.by_name, call.name, call) end
  end
  for _, object in ipairs(last and last.objects or {}) do
    if not may_stay[object] then native.destroy(object) end
  end
  return self
end

---@param self reload.Creations
---@param call reload.Creation
---@return reload.Creation?
local function claim_identical(self, call)
  local group = self.by_key[call.key]
  while group and group[group.first] do
    local earlier = group[group.first]
    group.first = group.first + 1
    if not earlier.is_claimed then
      earlier.is_claimed = true
      return earlier
    end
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

---@param self reload.Creations
---@param earlier reload.Creation?
---@param call reload.Creation
local function add_data_root(self, earlier, call)
  local was, object = earlier and earlier.data, call.object
  if not (was or call.data) then return end
  local function set(data)
    if not earlier or not object.alive then return end
    if was then
      object.data = data or {}
    else -- the game's own fields stay
      for key, value in native.next, data do object.data[key] = value end
      call.data = object.data
    end
  end
  self.roots[#self.roots + 1] = { was = was, now = call.data, set = set }
end

---For a body, joint, character or scope.
---@param self reload.Creations
---@return sinew.Object
---@return boolean was_moved whether it is an earlier object, given another place
function creations.make_object(self, constructor, ...)
  local options = ...
  if type(options) ~= "table" then options = {} end
  local prints = fingerprint_options(options, self.stand_ins)
  local key = native.fingerprint({ constructor, select("#", ...), prints }, self.stand_ins)
  local call = { constructor = constructor, key = key, name = rawget(options, "name"), data = rawget(options, "data") }
  call.options = call.name and prints

  local earlier = claim_identical(self, call)
  local returned = earlier and earlier.object.alive and earlier.object or constructor(...)
  if earlier and returned ~= earlier.object then
    self.stand_ins[returned] = earlier.object -- a coin stays collected, but the file needs something to call
  elseif not earlier and call.name then
    earlier = find_namesake(self, call)
    if earlier and pcall(update, earlier, call, options, returned) then
      native.destroy(returned)
      earlier.is_claimed, returned = true, earlier.object
    else
      earlier = nil
    end
  end
  call.object = earlier and earlier.object or returned
  self.calls[#self.calls + 1] = call
  add_data_root(self, earlier, call)
  local before = earlier and earlier.options or prints
  return returned, before.position ~= prints.position or before.rotation ~= prints.rotation or before.yaw ~= prints.yaw
end

---For a shape, which is then the same option as before.
---@param self reload.Creations
function creations.make_value(self, constructor, ...)
  local key = native.fingerprint({ constructor, ... }, self.stand_ins)
  local call = { constructor = constructor, key = key }
  local earlier = claim_identical(self, call)
  call.object = earlier and earlier.object or constructor(...)
  self.calls[#self.calls + 1] = call
  return call.object
end

---Ends a run: destroys what the file no longer makes.
---@param self reload.Creations
function creations.finish(self)
  for _, call in ipairs(self.earlier) do
    if not call.is_claimed then native.destroy(call.object) end
  end
  for stand_in in pairs(self.stand_ins) do native.destroy(stand_in) end
  self.earlier, self.by_key, self.by_name = {}, {}, {}
end

---Call once the file's fresh tables have been swapped for the live ones, which new bodies may have as a group.
---@param self reload.Creations
function creations.rejoin_groups(self)
  for _, call in ipairs(self.calls) do
    local object = call.object
    if object.kind == "body" and object.alive and type(object.group) == "table" then object.group = object.group end
  end
end

return creations
