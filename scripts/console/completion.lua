-- The names that could come next in a line of Lua. It calls none of the game's code.

local members = require("console.members")

local completion = {}

local globals = _G

local KEYWORDS = "and break do else elseif end false for function goto if in local nil not or repeat return then true "
  .. "until while"
local MAX_BASE_CLASSES = 20

-- The value itself if it is a table, and then the tables that `__index` leads to.
---@return table[]
local function tables_behind(value)
  local tables = { type(value) == "table" and value or nil }
  for _ = 1, MAX_BASE_CLASSES do
    value = rawget(debug.getmetatable(value) or {}, "__index")
    if type(value) ~= "table" then break end
    tables[#tables + 1] = value
  end
  return tables
end

local function field_of(value, key)
  for _, source in ipairs(tables_behind(value)) do
    if rawget(source, key) ~= nil then return rawget(source, key) end
  end
  if members.of(value)[key] then return members.read(value, key) end
end

---@param path string as in "enemies[2].body"
---@param locals table<string, console.Local>
local function value_at(path, locals)
  local first, rest = path:match("^([%a_][%w_]*)(.*)")
  if not first then return nil end
  local value = field_of(globals, first)
  if locals[first] then value = locals[first].value end
  for key in rest:gmatch("[%w_]+") do value = field_of(value, math.tointeger(tonumber(key)) or key) end
  return value
end

---@param names string[]
local function add_keys(names, value, only_methods)
  local sources = tables_behind(value)
  sources[#sources + 1] = members.of(value)
  for _, source in ipairs(sources) do
    for key, field in next, source do
      local is_name = type(key) == "string" and key:find("^[%a_][%w_]*$") and not key:find("^__")
      if is_name and (type(field) == "function" or not only_methods) then names[#names + 1] = key end
    end
  end
end

---@param text string
---@param locals table<string, console.Local>
---@return string[] names
---@return string typed the part of the name that the text ends with
function completion.names_after(text, locals)
  -- Matched backwards, so that the time does not grow with the square of the length.
  local typed, separator, path = text:reverse():gsub("%.%..*", ""):match("^([%w_]*)([.:]?)([%w_.%[%]]*)")
  local names = {}
  if separator ~= "" then
    path = path:reverse():gsub("^.*%[([^%]]*)$", "%1")
    add_keys(names, value_at(path, locals), separator == ":")
  else
    add_keys(names, globals, false)
    for name in pairs(locals) do names[#names + 1] = name end
    for word in KEYWORDS:gmatch("%S+") do names[#names + 1] = word end
  end
  return names, typed:reverse()
end

return completion
