-- Finds the locals that an edit has renamed: a name is gone, and a new one with the same first value is declared in
-- its place, or is used just as often.

local native = require("reload.native")

local renames = {}

---@class reload.Declarations every local and parameter of a file, in the order they are written
---@field names string[]
---@field text string
---@field values integer[] a hash of what each is first given

local MAX_ROUNDS, MAX_SEARCHED = 4, 12

local function count_names(names)
  local counts = {}
  for _, name in ipairs(names) do counts[name] = (counts[name] or 0) + 1 end
  return counts
end

---@param old reload.Declarations
---@param new reload.Declarations
---@param found table<string, string> from the new name to the old
---@return boolean whether it has added to `found`
local function find_more(old, new, values, found)
  local old_names, new_names, first, tail = old.names, new.names, 1, 0
  while old_names[first] and old_names[first] == new_names[first] do first = first + 1 end
  while #old_names - tail >= first and #new_names - tail >= first
    and old_names[#old_names - tail] == new_names[#new_names - tail] do
    tail = tail + 1
  end
  if #old_names - tail < first or #new_names - tail < first then return false end

  local old_counts, new_counts = count_names(old_names), count_names(new_names)
  local gone, is_taken, has_added = {}, {}, false
  for _, old_name in pairs(found) do is_taken[old_name] = true end
  for i = first, #old_names - tail do
    if (new_counts[old_names[i]] or 0) < old_counts[old_names[i]] then gone[#gone + 1] = i end
  end
  local function is_same(old_name, new_name) return old_name == (found[new_name] or new_name) end
  local old_uses, new_uses = {}, {}
  local function is_in_place(at, i)
    return is_same(old_names[at - 1], new_names[i - 1]) or is_same(old_names[at + 1], new_names[i + 1])
  end
  local function is_used_as_often(at, i)
    old_uses[at] = old_uses[at] or native.count_word(old.text, old_names[at])
    new_uses[i] = new_uses[i] or native.count_word(new.text, new_names[i])
    return old_uses[at] > 1 and old_uses[at] == new_uses[i]
  end
  for _, fits in ipairs { is_in_place, #gone <= MAX_SEARCHED and is_used_as_often or nil } do
    for i = first, #new_names - tail do
      local name = new_names[i]
      for _, at in ipairs((old_counts[name] or 0) < new_counts[name] and not found[name] and gone or {}) do
        local old_name = old_names[at]
        if old.values[at] == values[i] and not is_taken[old_name] and fits(at, i) then
          found[name], is_taken[old_name], has_added = old_name, true, true
          break
        end
      end
    end
  end
  return has_added
end

---@param old reload.Declarations
---@param new reload.Declarations
---@return table<string, string>? from the new name to the old
function renames.find(old, new)
  local found, values = {}, new.values
  for _ = 1, MAX_ROUNDS do -- one renamed local may be in the first value of another
    if not find_more(old, new, values, found) then break end
    values = select(5, native.outline(new.text, found)).values
  end
  return next(found) and found or nil
end

return renames
