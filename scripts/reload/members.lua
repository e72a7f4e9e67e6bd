-- Sends a top level's use of methods and properties through calls.lua. The engine's objects and modules have their
-- metamethods swapped only while a top level runs, so they cost nothing extra otherwise.

local calls = require("reload.calls")
local native = require("reload.native")
local shared = require("reload.shared")

local members = {}

---@type { metatable: table, plain: table, noting: table }[]
local kinds = {}

-- `data` is a table of the script's, which is merged like any other.
---@param run reload.Run
local function data_of(run, object, get)
  local made, original = run.creations, run.stand_ins[object] or object
  if not made.datas[original] then
    made.datas[original] = made.is_kept[original] and {} or get(object, "data")
    if not made.is_own[original] then shared.observe(run.observed, { made.datas[original] }) end
  end
  return made.datas[original]
end

local function noting_methods(metatable)
  local methods = {}
  for name, method in pairs(rawget(metatable, "members") or {}) do
    if type(method) == "function" then
      methods[name] = name == "run" and method or function(object, ...) -- `run` calls the script back
        local run = calls.running()
        if not run or type(object) ~= "userdata" then return method(object, ...) end
        return calls.ask_of(run, object, ":" .. name, method, object, ...)
      end
    end
  end
  return methods
end

---@param title string? a module's name
local function add_kind(metatable, title)
  local get, set, methods, noting = metatable.__index, metatable.__newindex, noting_methods(metatable), {}
  local function run_that_notes(name)
    return type(name) == "string" and (not title or metatable.properties[name]) and calls.running()
  end
  function noting.__index(object, name)
    local run = run_that_notes(name)
    if not run then return get(object, name) end
    if name == "data" and metatable.members and metatable.members.data then return data_of(run, object, get) end
    return methods[name] or calls.ask_of(run, object, "." .. name, get, object, name, title)
  end
  function noting.__newindex(object, name, value)
    local run = run_that_notes(name)
    if not run then return set(object, name, value) end
    local original = run.stand_ins[object] or object
    if name == "data" and type(value) == "table" and run.creations.is_own[original] then
      run.creations.datas[original] = value
      if not run.creations.is_kept[original] then set(object, name, value) end
    else
      calls.ask_of(run, object, "=" .. name, set, object, name, value, title)
    end
  end
  metatable.title = title
  kinds[#kinds + 1] = { metatable = metatable, plain = { __index = get, __newindex = set }, noting = noting }
end

---@param modules table<string, table> by name
function members.find_kinds(modules)
  for _, value in native.next, debug.getregistry() do
    local name = type(value) == "table" and rawget(value, "__name")
    if name and (rawget(value, "members") or name == "params") and name ~= "pose" then add_kind(value) end
  end
  for name, module in pairs(modules) do
    local metatable = debug.getmetatable(module)
    if metatable and metatable.properties and native.next(metatable.properties) then add_kind(metatable, name) end
  end
end

---@param is_noting boolean
function members.switch(is_noting)
  for _, kind in ipairs(kinds) do
    local chosen = is_noting and kind.noting or kind.plain
    kind.metatable.__index, kind.metatable.__newindex = chosen.__index, chosen.__newindex
  end
end

return members
