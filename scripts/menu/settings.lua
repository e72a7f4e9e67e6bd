-- The kinds of item that hold a setting: what each accepts, how it steps, and how it reads.
local bindings = require("sinew.menu.bindings")

---@class sinew.SettingKind
---@field keys string Its own, between spaces.
---@field prepare fun(item: sinew.MenuItem): string? Fills in the defaults, and returns what is wrong.
---@field describe fun(item: sinew.MenuItem, value: any): string
---@field accepts? fun(item: sinew.MenuItem, value: any): boolean
---@field step? fun(item: sinew.MenuItem, value: any, by: integer): any

local VALUE_KEYS = " name value on_change "

---@param item sinew.MenuItem
---@param value any
---@return integer?
local function place_of(item, value)
  for index, choice in ipairs(item.choices) do
    if choice == value then return index end
  end
end

---@param value any
---@return boolean
local function is_finite(value) return type(value) == "number" and math.abs(value) < math.huge end

local settings = {}

---The slider's nearest step. Going through text makes three steps of 0.1 equal to 0.3.
---@param item sinew.MenuItem
---@param value number
---@return number
function settings.snap(item, value)
  if value >= item.max then return item.max end
  local stepped = item.min + math.floor((value - item.min) / item.step + 0.5) * item.step
  local digits = ("%.9f"):format(stepped):gsub("%.0+$", "")
  return math.max(item.min, math.min(tonumber(digits) or stepped, item.max)) --[[@as number]]
end

---@type table<string, sinew.SettingKind>
settings.KINDS = {
  slider = {
    keys = VALUE_KEYS .. "min max step ",
    prepare = function(item)
      item.min, item.max = item.min or 0, item.max or 1
      if not (is_finite(item.min) and is_finite(item.max) and item.min < item.max) then
        return "needs numbers for min and max, with min the smaller"
      end
      item.step, item.value = item.step or (item.max - item.min) / 10, item.value or item.max
      if not (is_finite(item.step) and item.step > 0) then return "needs a step above 0" end
    end,
    accepts = function(item, value) return is_finite(value) and value >= item.min and value <= item.max end,
    step = function(item, value, by) return settings.snap(item, value + by * item.step) end,
    describe = function(item, value)
      return item.min == 0 and item.max == 1 and ("%.0f%%"):format(100 * value) or ("%g"):format(value)
    end,
  },
  toggle = {
    keys = VALUE_KEYS,
    prepare = function(item) item.value = item.value or false end,
    accepts = function(_, value) return type(value) == "boolean" end,
    step = function(_, value) return not value end,
    describe = function(_, value) return value and "On" or "Off" end,
  },
  choice = {
    keys = VALUE_KEYS .. "choices ",
    prepare = function(item)
      if type(item.choices) ~= "table" or #item.choices == 0 then return "needs a list of choices" end
      for _, choice in ipairs(item.choices) do
        if type(choice) ~= "string" and not is_finite(choice) then return "needs strings or numbers as choices" end
      end
      item.value = item.value or item.choices[1]
    end,
    accepts = function(item, value) return place_of(item, value) ~= nil end,
    step = function(item, value, by)
      return item.choices[((place_of(item, value) or 1) + by - 1) % #item.choices + 1]
    end,
    describe = function(_, value) return ("‹  %s  ›"):format(value) end,
  },
  binding = { keys = " action direction ", prepare = bindings.check, describe = bindings.describe },
}

---@param item sinew.MenuItem
---@return sinew.SettingKind? # nil for a button
function settings.kind_of(item) return item[2] == nil and settings.KINDS[item.type] or nil end

---@param item any
---@return string? problem
function settings.prepare(item)
  local has_label = type(item) == "table" and type(item[1]) == "string"
  if has_label and type(item[2]) == "function" then return nil end
  local kind = has_label and settings.kind_of(item)
  if not kind then
    return 'must be { label, function }, or a label with a type of "slider", "toggle", "choice" or "binding"'
  end
  for key in pairs(item) do
    if key ~= 1 and key ~= "type" and not kind.keys:find(" " .. tostring(key) .. " ", 1, true) then
      return ('has the key "%s", and a %s takes: %s'):format(key, item.type, kind.keys:sub(2, -2):gsub(" ", ", "))
    end
  end
  local problem = kind.prepare(item)
  if problem or not kind.accepts then return problem end
  item.name = item.name or item[1]
  if type(item.name) ~= "string" then return "needs a string for its name" end
  if item.on_change ~= nil and type(item.on_change) ~= "function" then return "needs a function for on_change" end
  if not kind.accepts(item, item.value) then return ("cannot have the value %s"):format(item.value) end
end

return settings
