-- Tables and closures alike, as holders of values: a table's fields and metatable, or a closure's variables by name.

local native = require("reload.native")

local slots = {}

local globals, getupvalue = _G, debug.getupvalue

---The key of a table's metatable, which no script can have.
slots.METATABLE = {}
local METATABLE = slots.METATABLE

function slots.is_index(key) return math.type(key) == "integer" and key > 0 end

---Whether a value is a table or a Lua function.
function slots.is_holder(value)
  local kind = type(value)
  return kind == "table" and not rawequal(value, METATABLE) or kind == "function" and native.is_lua_function(value)
end

---Like rawequal, but NaN is itself, and 1 is not 1.0.
function slots.are_identical(a, b)
  if rawequal(a, b) then return type(a) ~= "number" or math.type(a) == math.type(b) end
  return type(a) == "number" and type(b) == "number" and a ~= a and b ~= b
end

---@param closure function
---@return integer? place of the upvalue with that name
function slots.place_of(closure, name)
  for i = 1, math.huge do
    local found = getupvalue(closure, i)
    if found == name or not found then return found and i end
  end
end

---@param limit integer? a table with more keys gives nil
---@return table
function slots.copy(holder, limit)
  if type(holder) == "table" then
    local copy = native.copy(holder, limit)
    if copy then copy[METATABLE] = debug.getmetatable(holder) end
    return copy
  end
  local copy = {}
  for i = 1, math.huge do
    local name, value = getupvalue(holder, i)
    if not name then break end
    if name ~= "_ENV" or not rawequal(value, globals) then copy[name] = value end
  end
  return copy
end

function slots.get(holder, key)
  if type(holder) == "function" then
    local place = slots.place_of(holder, key)
    return place and select(2, getupvalue(holder, place))
  end
  if rawequal(key, METATABLE) then return debug.getmetatable(holder) end
  return rawget(holder, key)
end

function slots.set(holder, key, value)
  if type(holder) == "function" then
    local place = slots.place_of(holder, key)
    if place then debug.setupvalue(holder, place, value) end
  elseif rawequal(key, METATABLE) then
    debug.setmetatable(holder, value)
  else
    rawset(holder, key, value)
  end
end

---The keys whose values differ between two copies, or nil if none does.
---@return table<any, true>?
function slots.differences(before, after)
  local keys
  for key, value in native.next, after do
    if not slots.are_identical(before[key], value) then
      keys = keys or {}
      keys[key] = true
    end
  end
  for key in native.next, before do
    if after[key] == nil then
      keys = keys or {}
      keys[key] = true
    end
  end
  return keys
end

return slots
