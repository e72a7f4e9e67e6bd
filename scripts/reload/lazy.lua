-- Values that a function makes on first use, as in `cfg = cfg or { ... }` or `if not cfg then ... end`. Once the game
-- has made one, no edit to how it is made would run.

local code = require("reload.code")
local native = require("reload.native")
local Report = require("reload.report")
local slots = require("reload.slots")
local state = require("reload.state")

local each = native.next
local lazy = {}

local globals, PLACE = _G, "([%a_][%w_.%[%]]*)"

local function expression_at(text, at)
  return text:match("^true%f[^%w_]", at) or text:match("^%b{}", at)
    or text:match("^[%w_.:]+%s*%b()", at) or text:match("^[%w_.:]+%s*%b{}", at)
    or text:match("^[^\n;]*", at):gsub("%s+end%f[^%w_].*", ""):gsub("%s+return%f[^%w_].*", "")
end

local DEPTH = { ["if"] = 1, ["do"] = 1, ["function"] = 1, ["end"] = -1 }

-- The rest of the `if` that is open at a place, without its `end`.
local function block_at(text, at)
  local depth = 1
  for start, word in text:gmatch("()([%a_][%w_]*)", at) do
    depth = depth + (DEPTH[word] or 0)
    if depth == 0 or depth == 1 and (word == "else" or word == "elseif") then return text:sub(at, start - 1) end
  end
  return ""
end

-- A flag that is cleared again guards ordinary code.
local function is_set_once(text, place)
  local count, pattern = 0, "%f[%w_.]" .. place:gsub("%p", "%%%0") .. "%s*=[^=]"
  for at in text:gmatch("()" .. pattern) do
    local line = text:sub(math.max(at - 100, 1), at - 1):match("[^\n]*$")
    if line ~= "" and not line:find("^%s*local [%w_, ]*$") then count = count + 1 end
  end
  return count <= 1
end

-- By the place that each is kept in, the expressions that make such values.
---@return table<string, string>
local function initializers_of(text)
  local found = {}
  local function add(place, at) found[place] = found[place] or expression_at(text, at) end
  local function scan(mark, action)
    local at = text:find(mark, 1, true)
    while at do
      action(text:sub(math.max(at - 100, 1), at - 1), at + #mark)
      at = text:find(mark, at + 1, true)
    end
  end
  local function add_guarded(place, after, is_block)
    local at = place and text:sub(after, after + 400):match("%f[%w_.]" .. place:gsub("%p", "%%%0") .. "%s*=%s*()[^=]")
    if not at then return end
    local block = is_block and block_at(text, after) or ""
    local rest = block:gsub("^[^=]-then", ""):gsub(place:gsub("%p", "%%%0"), "")
    local is_one_statement = #rest:gsub("[%s;=]", "") <= #expression_at(text, after + at - 1):gsub("[%s;=]", "")
    if is_one_statement then
      add(place, after + at - 1)
    elseif not found[place] and is_set_once(text, place) then
      found[place] = block
    end
  end
  scan(" or ", function(before, after)
    local place = before:match("%f[%w_]" .. PLACE .. "%s*=%s*%1$")
    if place then add(place, after) end
  end)
  scan("if not ", function(_, after) add_guarded(text:match("^" .. PLACE .. "%s+then", after), after, true) end)
  scan(" == nil then", function(before, after) add_guarded(before:match("if%s+" .. PLACE .. "$"), after, true) end)
  scan(" then return ", function(before, after)
    local place = text:match("^" .. PLACE .. "%s+end", after)
    if place and before:sub(-#place - 3) == "if " .. place then add_guarded(place, after) end
  end)
  return found
end

-- The holder and key of a place that outlasts a call, if the game and not the top level has filled it.
---@param run reload.Run
---@param file reload.Code
local function find_filled(run, file, place)
  local path, is_indexed = place:match("^[^%[]*"), place:find("[", 1, true)
  local root, key = path:match("^[%w_]+"), nil
  local holder = globals ---@type any
  for closure in each, run.baseline do
    local is_own = type(closure) == "function" and code.file_of(native.tag_of(closure)) == file.id
    if is_own and slots.place_of(closure --[[@as function]], root) then
      holder = (holder == globals or slots.get(closure, root)) and closure or holder
    end
  end
  for name in path:gmatch("[%w_]+") do
    if key then holder = slots.get(holder, key) end
    if key and type(holder) ~= "table" then return nil end
    key = name
  end
  local value, first = slots.get(holder, key), run.baseline[holder] or run.writes[holder] and run.writes[holder].after
  if is_indexed then return type(value) == "table" and each(value) ~= nil and value end
  if value and not (first and first[key]) then return holder, key end
end

-- The value of an expression that names nothing.
local function constant_of(expression)
  local names = setmetatable({}, { __index = function() error("a name") end })
  local make = not expression:find("%f[%w_]function%f[^%w_]") and load("return " .. expression, "=", "t", names)
  local is_made, value = pcall(make or error)
  return is_made and value or nil
end

---@param report reload.Report
local function merge_constant(holder, key, was, now, title, report)
  local live = slots.get(holder, key)
  if type(live) == "table" and type(was) == "table" and type(now) == "table" then
    for field in pairs(slots.differences(was, now) or {}) do
      merge_constant(live, field, was[field], now[field], title .. "." .. tostring(field), report)
    end
  elseif slots.are_identical(live, was) then
    slots.set(holder, key, now)
    report:note("changed", title)
  elseif type(now) ~= "table" or live ~= nil then
    report:warn("the game has changed %s, so it stays %s: set it in the console, or :rerun", title, Report.show(live))
  end
end

---@param effect reload.Effect
local function changed_names(effect)
  local names = {}
  for _, edited in ipairs(effect.edits) do
    for lineage, entry in each, edited.edit.changed do
      if entry.is_named and lineage <= edited.edit.last_lineage then names[entry.title:match("[%w_]*$")] = true end
    end
  end
  for _, change in ipairs(effect.merge and effect.merge.changes or {}) do
    if type(change.key) == "string" and change.was ~= nil then names[change.key] = true end
  end
  return names
end

local function names_any(expression, names)
  for word, after in expression:gmatch("([%a_][%w_]*)%s*(=?=?)") do
    if names[word] and after ~= "=" then return true end
  end
end

---Applies an edit to such a value if it is written as a constant, and otherwise warns.
---@param run reload.Run
---@param effect reload.Effect
---@param report reload.Report
function lazy.update(run, effect, report)
  local names = changed_names(effect)
  for _, file in pairs(state.codes) do
    if file.lazy_version ~= file.version and file.text then
      file.lazy, file.lazy_version = initializers_of(file.text), file.version
    end
    local earlier = file.edit and each(file.lazy) and initializers_of(file.edit.text) or file.lazy
    for place, now in pairs(file.lazy or {}) do
      local was = earlier and earlier[place]
      local is_edited = was and was:gsub("%s", "") ~= now:gsub("%s", "")
      if is_edited or was and names_any(now, names) then
        local holder, key = find_filled(run, file, place)
        local old, new = key and constant_of(was), key and constant_of(now)
        if old and new then
          merge_constant(holder, key, old, new, place, report)
        elseif holder or place:find("^self%.") and file.edit then
          report:warn("%s: %s was made on first use, by the old code, and stays: set it to nil, or :rerun",
            file.name, place)
        end
      end
    end
  end
end

return lazy
