-- The checks that one save makes of the game's data, which share one walk of the heap.

local code = require("reload.code")
local native = require("reload.native")
local state = require("reload.state")

---@class reload.Inspection
---@field words table<string, true> a holder that is concerned has one as a key, a value or the name of a variable
---@field checks fun(tables: table[], closures: function[])[]
local Inspection = {}
Inspection.__index = Inspection

---@return reload.Inspection
function Inspection.new() return setmetatable({ words = {}, checks = {} }, Inspection) end

---@param word string
---@param check fun(tables: table[], closures: function[])
function Inspection:add(word, check) self.words[word], self.checks[#self.checks + 1] = true, check end

---What a top level left under a key of a table, or in a variable of a closure.
function Inspection.first_value(holder, key)
  local runs = state.runs
  for i = 1, #runs do
    local run = runs[i]
    local copy = run.baseline[holder] or run.writes[holder] and run.writes[holder].after
    if copy and copy[key] ~= nil then return copy[key] end
  end
end

---Whether a table has all the fields of a shape, but for one.
---@param shape reload.Shape
---@param except string?
function Inspection.has_all(holder, shape, except)
  local keys = shape.list
  if not keys then
    keys = {}
    for key in native.next, shape.keys do keys[#keys + 1] = key end
    shape.list = keys
  end
  for i = 1, #keys do
    if rawget(holder, keys[i]) == nil and keys[i] ~= except then return false end
  end
  return true
end

---@param file reload.Code
function Inspection.is_of(closure, file) return code.file_of(native.tag_of(closure)) == file.id end

return Inspection
