-- Shows a value by its contents, laid out as Lua. It calls none of the game's code, not even a metamethod.

local members = require("console.members")

local WIDTH, MAX_DEPTH, MAX_FIELDS, MAX_LINES, MAX_INNER_STRING = 78, 4, 100, 1000, 200
local ESCAPES = { ["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ['"'] = '\\"', ["\\"] = "\\\\" }

---@class console.Inspection
---@field paths table<any, string> where each table was first shown
---@field budget integer how many more fields may be shown

local function quote(text)
  local unprintable = utf8.len(text) and '[%c"\\]' or '[%c"\\\128-\255]'
  return '"' .. text:gsub(unprintable, function(byte) return ESCAPES[byte] or ("\\%03d"):format(byte:byte()) end) .. '"'
end

local function show_briefly(value)
  local kind = type(value)
  if kind == "string" then
    if #value <= MAX_INNER_STRING then return quote(value) end
    return ("%s... (%d bytes)"):format(quote(value:sub(1, MAX_INNER_STRING)), #value)
  elseif kind == "function" then
    local info = debug.getinfo(value, "S")
    return info.what == "C" and "function" or ("function at %s:%d"):format(info.short_src, info.linedefined)
  elseif kind == "thread" then
    return coroutine.status(value) .. " coroutine"
  end
  return kind == "table" and "{...}" or tostring(value)
end

---@return string step as in ".speed" or "[3]"
local function step_to(key)
  local is_name = type(key) == "string" and key:find("^[%a_][%w_]*$") and load("local " .. key)
  return is_name and "." .. key or "[" .. show_briefly(key) .. "]"
end

-- The list comes first, and then the other keys: numbers, names, and the rest in the order of `pairs`.
---@return any[] keys
---@return integer length of the list
local function keys_of(source)
  local keys, groups, length = {}, { number = {}, string = {}, other = {} }, 0
  while rawget(source, length + 1) ~= nil do length, keys[length + 1] = length + 1, length + 1 end
  for key in next, source do
    local is_in_list = math.type(key) == "integer" and key >= 1 and key <= length
    if not is_in_list then table.insert(groups[type(key)] or groups.other, key) end
  end
  table.sort(groups.number)
  table.sort(groups.string)
  for _, group in ipairs { groups.number, groups.string, groups.other } do
    table.move(group, 1, #group, #keys + 1, keys)
  end
  return keys, length
end

-- What to list for a value: a table's own fields, and the properties that the engine gives it.
---@return table
local function fields_of(value)
  local fields = {}
  for key, field in next, type(value) == "table" and value or fields do fields[key] = field end
  for name, member in pairs(members.of(value)) do
    if type(member) ~= "function" then fields[name] = members.read(value, name) end
  end
  return fields
end

-- Short things share a line, and a long list of them fills its lines.
---@param items string[]
local function lay_out(items, indent, is_list)
  local flat = table.concat(items, ", ")
  if #items == 0 then return "{}" end
  if not flat:find("\n") and #indent + #flat + 4 <= WIDTH then return "{ " .. flat .. " }" end
  local lines, fills = {}, is_list and not flat:find("{")
  for _, item in ipairs(items) do
    if fills and #lines > 0 and #lines[#lines] + #item + 2 <= WIDTH then
      lines[#lines] = lines[#lines] .. " " .. item .. ","
    else
      lines[#lines + 1] = indent .. "  " .. item .. ","
    end
  end
  return "{\n" .. table.concat(lines, "\n") .. "\n" .. indent .. "}"
end

local function title_of(value)
  if type(value) == "userdata" then return tostring(value) .. " " end
  local name = rawget(debug.getmetatable(value) or {}, "__name")
  return type(name) == "string" and name .. " " or ""
end

-- Only the outermost engine object is opened: each leads to the rest of the world. A vector says all in its name.
local function has_contents(value, depth)
  if type(value) ~= "userdata" then return type(value) == "table" end
  return depth == 0 and members.of(value).kind ~= nil
end

---@param self console.Inspection
local function show(self, value, path, depth)
  if not has_contents(value, depth) then return show_briefly(value) end
  if self.paths[value] then return self.paths[value] == "" and "<itself>" or "<same as " .. self.paths[value] .. ">" end
  local fields = fields_of(value)
  if depth == MAX_DEPTH or self.budget <= 0 then return next(fields) == nil and "{}" or "{...}" end
  self.paths[value] = path

  local keys, length = keys_of(fields)
  local items, shown = {}, math.min(#keys, MAX_FIELDS)
  self.budget = self.budget - shown
  for i = 1, shown do
    local step = step_to(keys[i])
    local label = i <= length and "" or step:gsub("^%.", "") .. " = "
    items[i] = label .. show(self, fields[keys[i]], path .. step, depth + 1)
  end
  if shown < #keys then items[shown + 1] = ("... %d more"):format(#keys - shown) end
  return title_of(value) .. lay_out(items, ("  "):rep(depth), length == #keys)
end

---@param value any
---@return string
return function(value)
  if type(value) == "string" then return quote(value) end
  return show({ paths = {}, budget = MAX_LINES }, value, "", 0)
end
