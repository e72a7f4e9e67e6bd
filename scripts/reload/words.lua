-- What the texts of a game say about a name, where its values alone leave an edit in doubt.

local native = require("reload.native")
local state = require("reload.state")

local words = {}

local function is_name(word) return type(word) == "string" and word:find("^[%a_][%w_]*$") ~= nil end

---Whether the edits under way have put one name wherever the other was.
function words.is_renamed(old_name, new_name)
  if not (is_name(old_name) and is_name(new_name)) then return false end
  local lost, gained = 0, 0
  for _, file in native.next, state.codes do
    if file.edit then
      lost = lost + native.count_word(file.edit.text, old_name) - native.count_word(file.text, old_name)
      gained = gained + native.count_word(file.text, new_name) - native.count_word(file.edit.text, new_name)
    end
  end
  return lost > 1 and lost == gained
end

---Whether a name is of a count that a file keeps, as in `next_id = next_id + 1`, and that an edit can have moved only
---by calling that file more or less often.
---@param sign "+"|"-" the way that it must count
function words.is_counter(name, sign)
  if not is_name(name) then return false end
  local pattern = "%f[%w_]" .. name .. "%s*=%s*[%w_.]*" .. name .. "%s*%" .. sign .. "%s*1%f[^%w.]"
  for _, file in native.next, state.codes do
    local text = not (file.edit and file.edit.changed[0]) and file.text
    if text and text:find(name, 1, true) and text:find(pattern) then return true end
  end
  return false
end

local function lines_of(text)
  local lines = {}
  for line in text:gmatch("[^\r\n]+") do lines[line] = true end
  return lines
end

---Whether an edit has changed a line that assigns to a name.
function words.is_given_by_edit(name)
  for _, file in native.next, state.codes do
    if file.edit and file.text:find(name, 1, true) then
      local known = lines_of(file.edit.text)
      for line in file.text:gmatch("[^\r\n]+") do
        if line:find(name, 1, true) and line:find("%f[%w_]" .. name .. "%s*=[^=]") and not known[line] then
          return true
        end
      end
    end
  end
  return false
end

return words
