-- A string that an edit renames throughout one file, while another file has a use of its own for it. It is renamed in
-- the fields and variables that the edited file gives it to or compares it with.

local fields = require("reload.fields")
local Inspection = require("reload.inspection")
local native = require("reload.native")
local slots = require("reload.slots")
local state = require("reload.state")
local words = require("reload.words")

local each = native.next
local labels = {}

---@class reload.Label
---@field file reload.Code
---@field old string
---@field new string

local STRING = "[\"']([%a_][%w_]*)[\"']"

local function has_string(text, word)
  return text:find('"' .. word .. '"', 1, true) or text:find("'" .. word .. "'", 1, true)
end

---@param renamed table<string, string> words that are renamed everywhere
---@return reload.Label[]
function labels.find(renamed)
  local found = {}
  for _, file in pairs(state.codes) do
    local old_lines, new_lines = "", ""
    if file.edit then old_lines, new_lines = words.changed_lines(file) end
    local seen, next_new = {}, new_lines:gmatch(STRING)
    for old in old_lines:gmatch(STRING) do
      local new = next_new()
      if new and new ~= old and not (seen[old] or renamed[old]) then
        seen[old] = true
        if not has_string(file.text, old) and not has_string(file.edit.text, new) and words.is_renamed(old, new) then
          found[#found + 1] = { file = file, old = old, new = new }
        end
      end
    end
  end
  return found
end

local function add_names(names, text, word)
  for line in (has_string(text, word) and text or ""):gmatch("[^\n]+") do
    for name in (line:find(word, 1, true) and line or ""):gmatch("([%w_]+)%s*[=~]=?%s*[\"']" .. word .. "[\"']") do
      names[name] = true
    end
  end
  return names
end

---@param label reload.Label
---@param inspection reload.Inspection
---@param report reload.Report
function labels.inspect(label, inspection, report)
  local file, old, shapes, foreign = label.file, label.old, {}, {}
  for name in each, add_names({}, file.edit.text, old) do shapes[name] = native.shapes(file.text, name) end
  for _, other in each, state.codes do add_names(foreign, other.text or "", old) end
  inspection:add(old, function(tables, closures)
    local function settle(holder, key, is_own)
      if is_own then
        slots.set(holder, key, label.new)
        report:note("renamed", ('"%s" to "%s" in the game\'s data'):format(old, label.new))
      elseif Inspection.first_value(holder, key) ~= old and (shapes[key] or not foreign[key]) then
        report:warn('%s renames "%s", but the game\'s data still has it, as another file uses it too: :rerun',
          file.name, old)
      end
    end
    for _, holder in ipairs(tables) do
      for key, value in each, holder do
        if value == old then
          settle(holder, key, shapes[key] and not foreign[key] and fields.best_fit(holder, shapes[key]) > 0)
        end
      end
    end
    for _, closure in ipairs(closures) do
      for name, value in each, Inspection.is_of(closure, file) and slots.copy(closure) or {} do
        if value == old then settle(closure, name, shapes[name]) end
      end
    end
  end)
end

return labels
