-- What the texts of a game say about a name, where its values alone leave an edit in doubt.

local native = require("reload.native")
local state = require("reload.state")

local words = {}

local function is_name(word) return type(word) == "string" and word:find("^[%a_][%w_]*$") ~= nil end

local SETTING_UP = {}
for word in ("new init initialize constructor create make build spawn setup enter start reset"):gmatch("%S+") do
  SETTING_UP[word] = true
end

---Whether a function's work outlasts it, by the first word of its name.
function words.sets_up(title) return SETTING_UP[title:match("(%l*)[%w_]*$")] == true end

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

local function nth_value(names, given, name)
  local values = given:gsub("%b{}", "{}"):gsub("%b()", "()"):gmatch("[^,]+")
  for other in names:gmatch("[%w_]+") do
    local value = values()
    if other == name then return value or "" end
  end
end

-- What a text assigns to a name: the numbers, whether it adds to it, and whether it gives it anything else.
local function assignments_to(text, name, is_variable)
  local numbers, counts, is_computed = "", false, false
  local function add(value)
    local number = value:match("^%s*(%-?[%d.]+)%s*$") or value:match("^%s*(%-?[%d.]+)%s*[%a,;}]")
      or value:match("^%s*(%-?[%d.]+)%s*%-%-")
    if number then numbers = numbers .. " " .. number else is_computed = true end
  end
  for line in text:gmatch("[^\r\n]+") do
    if line:find(name, 1, true) then
      local names, given = line:match("^%s*local%s+([%w_]+%s*,[%w_, ]+)=(.*)")
      local declared = names and nth_value(names, given, name)
      if declared then add(declared) end
      for at, after in (declared and "" or line):gmatch("()%f[%w_]" .. name .. "%s*=%s*()[^=]") do
        local value = line:sub(after)
        if value:find("^[%w_.]*%f[%w_]" .. name .. "%s*[+-]") then
          counts = true
        elseif not (is_variable and line:sub(1, at - 1):find("[{,.]%s*$")) then
          add(value)
        end
      end
    end
  end
  return numbers, counts, is_computed
end

---Whether an edited file starts a name at the number that it did before, and otherwise only counts with it.
---@param is_variable boolean whether fields of that name are something else
function words.is_only_counted(name, is_variable)
  local is_counted = false
  for _, file in native.next, is_name(name) and state.codes or {} do
    if file.edit and file.text:find(name, 1, true) then
      local numbers, counts, is_computed = assignments_to(file.text, name, is_variable)
      local old_numbers, _, was_computed = assignments_to(file.edit.text, name, is_variable)
      if is_computed or was_computed or numbers ~= old_numbers then return false end
      is_counted = is_counted or counts and numbers ~= ""
    end
  end
  return is_counted
end

---Whether a count is handed out as soon as it is advanced, as an id is.
function words.is_returned(name)
  for _, file in native.next, state.codes do
    local text = file.text or ""
    if text:find(name .. "%s*%+%s*1[%s;]+return%s+[%w_.]*" .. name .. "%f[^%w_]") then return true end
  end
  return false
end

---Whether a list is emptied in place, as in `queue[head] = nil`, so that the other items keep their indexes.
function words.is_cleared_by_index(name)
  for _, file in native.next, is_name(name) and state.codes or {} do
    if file.text and file.text:find("%f[%w_]" .. name .. "%[[%a_][%w_.]*%]%s*=%s*nil") then return true end
  end
  return false
end

---Likewise, under its own name or that of a local which stands for it.
function words.is_drained(name)
  for _, file in native.next, is_name(name) and state.codes or {} do
    local text = file.text and file.text:find(name, 1, true) and file.text or ""
    for alias in text:gmatch("local%s+([%w_]+)%s*=%s*[%w_.]*%f[%w_]" .. name .. "%f[^%w_]") do
      if words.is_cleared_by_index(alias) then return true end
    end
  end
  return words.is_cleared_by_index(name)
end

---Whether any file gives a table a field under a key that `pairs` may have found, as a function that clones does.
function words.copies_by_key()
  for _, file in native.next, state.codes do
    for key in (file.text or ""):gmatch("for%s+([%w_]+)[%w_, ]- in ") do
      local index = "[" .. key .. "]"
      if file.text:find(index .. " =", 1, true) or file.text:find(index .. "=", 1, true) then return true end
    end
  end
  return false
end

function words.is_in_edited_file(name)
  for _, file in native.next, is_name(name) and state.codes or {} do
    local may_have = file.edit and file.text:find(name, 1, true)
    if may_have and file.text:find("%f[%w_]" .. name .. "%f[^%w_]") then return true end
  end
  return false
end

---Whether an edited file has a name, or had it.
function words.is_in_edit(name)
  for _, file in native.next, is_name(name) and state.codes or {} do
    if file.edit and file.edit.text:find("%f[%w_]" .. name .. "%f[^%w_]") then return true end
  end
  return words.is_in_edited_file(name)
end

---Whether a data file that the game reads has a word.
function words.is_in_data(word)
  local pattern = "%f[%w_]" .. word .. "%f[^%w_]"
  for _, watch in ipairs(state.watches) do
    if watch.text and watch.text:find(pattern) then return true end
  end
  for _, run in ipairs(state.runs) do
    for _, source in ipairs(run.sources) do
      if source.is_data and source.text and source.text:find(pattern) then return true end
    end
  end
  return false
end

---Whether the table that an edit gives to a name is one that the file gave it before, somewhere else.
function words.is_moved(name)
  local pattern = is_name(name) and "%f[%w_]" .. name .. "%s*=%s*([%w_.:]*%s*%b{})"
  if not pattern then return false end
  for _, file in native.next, state.codes do
    local now, was = file.edit and file.text:match(pattern), file.edit and file.edit.text:match(pattern)
    if now and was and now:gsub("%s", "") == was:gsub("%s", "") then
      return select(2, file.text:gsub(pattern, "")) == select(2, file.edit.text:gsub(pattern, ""))
    end
  end
  return false
end

-- By bisection, the greatest length for which `agree` holds.
local function longest(limit, agree)
  local low, high = 0, limit
  while low < high do
    local middle = (low + high + 1) // 2
    if agree(middle) then low = middle else high = middle - 1 end
  end
  return low
end

local function split(text)
  local lines, at = {}, 1
  while at <= #text do
    local stop = text:find("\n", at, true) or #text
    lines[#lines + 1], at = text:sub(at, stop), stop + 1
  end
  return lines
end

-- The lines of a list, beyond those of the other.
local function extra_lines(lines, others)
  local counts, extra = {}, {}
  for _, line in ipairs(others) do counts[line] = (counts[line] or 0) + 1 end
  for _, line in ipairs(lines) do
    counts[line] = (counts[line] or 0) - 1
    if counts[line] < 0 then extra[#extra + 1] = line end
  end
  return table.concat(extra)
end

local function without_shared_lines(old, new)
  local limit = math.min(#old, #new)
  local head = longest(limit, function(length) return old:sub(1, length) == new:sub(1, length) end)
  local tail = longest(limit - head, function(length) return old:sub(-length) == new:sub(-length) end)
  while head > 0 and old:sub(head, head) ~= "\n" do head = head - 1 end
  while tail > 0 and old:sub(-tail, -tail) ~= "\n" do tail = tail - 1 end
  local old_lines, new_lines = split(old:sub(head + 1, #old - tail)), split(new:sub(head + 1, #new - tail))
  return extra_lines(old_lines, new_lines), extra_lines(new_lines, old_lines)
end

---An edited file's two texts, without the lines that they share.
---@param file reload.Code
---@param edit reload.Edit? if it has been applied already
---@return string old
---@return string new
function words.changed_lines(file, edit)
  edit = edit or file.edit --[[@as reload.Edit]]
  edit.lines = edit.lines or { without_shared_lines(edit.text, file.text) }
  return edit.lines[1], edit.lines[2]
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
