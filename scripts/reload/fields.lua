-- Fields that an edit renames or adds in the code that makes tables, and the tables that the old code has made. A table
-- is taken to come from a place in the text if it has the fields that are given there.

local Inspection = require("reload.inspection")
local native = require("reload.native")
local state = require("reload.state")
local words = require("reload.words")

local each = native.next
local fields = {}

-- More than this is a rewrite.
local MAX_RENAMES = 8

---@class reload.FieldRename
---@field old string
---@field new string
---@field shapes reload.Shape[] where the old text gave the field, and the new does not
---@field kept reload.Shape[] where it is still given
---@field is_a_guess boolean whether other fields fit the new name as well
---@field is_in_data boolean whether a data file has the word
---@field is_in_string boolean whether a script has it as a string, which may serve as a key

---@class reload.FieldAddition
---@field name string
---@field place string
---@field keys string[] the other fields of such a table

---@class reload.FieldEdits
---@field renames reload.FieldRename[]
---@field additions reload.FieldAddition[]
---@field words table<string, true> a table that is concerned has one of these

local function shapes_in(text, name) return text and text:find(name, 1, true) and native.shapes(text, name) or {} end

---@param shape reload.Shape
local function signature_of(shape)
  local keys = {}
  for key in pairs(shape.keys) do keys[#keys + 1] = key end
  return table.concat(keys, " ")
end

-- The shapes with a field that one text has, beyond those of the other.
---@return reload.Shape[]
local function extra_shapes(text, other, name)
  local counts, extra = {}, {}
  for _, shape in ipairs(shapes_in(other, name)) do
    counts[signature_of(shape)] = (counts[signature_of(shape)] or 0) + 1
  end
  for _, shape in ipairs(shapes_in(text, name)) do
    local signature = signature_of(shape)
    counts[signature] = (counts[signature] or 0) - 1
    if counts[signature] < 0 then extra[#extra + 1] = shape end
  end
  return extra
end

local function append(list, more) return table.move(more, 1, #more, #list + 1, list) end

-- How many uses each field has gained; those that have lost and gained any; and for each, the one that stands in its
-- places, in files that use fields as often as they did.
---@param files reload.Code[]
local function count_changes(files)
  local gains, gone, come, successors = {}, {}, {}, {}
  for _, file in ipairs(files) do
    local old, new = native.list_fields(file.edit.text), native.list_fields(file.text)
    for i = 1, math.max(#old, #new) do
      local was, now = old[i], new[i]
      if was ~= now then
        if was then gains[was] = (gains[was] or 0) - 1 end
        if now then gains[now] = (gains[now] or 0) + 1 end
        if #old == #new then successors[was] = (successors[was] == nil or successors[was] == now) and now end
      end
    end
  end
  for name, gain in pairs(gains) do
    local list = gain < 0 and gone or gain > 0 and come
    if list then list[#list + 1], list[name] = name, true end
  end
  return gains, gone, come, successors
end

-- The name of a module does not count.
local function has_string(text, word)
  for at in text:gmatch("()[\"']" .. word .. "[\"']") do
    if not text:sub(math.max(at - 10, 1), at - 1):find("require%s*%(?%s*$") then return true end
  end
  return false
end

---@param files reload.Code[]
---@return reload.FieldRename?
local function rename_of(files, old, new)
  local rename, is_given = { old = old, new = new, shapes = {}, kept = {}, is_in_data = words.is_in_data(old) }, false
  for _, file in ipairs(files) do
    append(rename.shapes, extra_shapes(file.edit.text, file.text, old))
    is_given = is_given or #shapes_in(file.text, new) > #shapes_in(file.edit.text, new)
  end
  if not (is_given and rename.shapes[1]) then return nil end
  for _, file in each, state.codes do
    append(rename.kept, shapes_in(file.text, old))
    rename.is_in_string = rename.is_in_string or has_string(file.text or "", old)
  end
  for _, text in each, state.built_in_texts do append(rename.kept, shapes_in(text, old)) end
  return rename
end

local function is_read(name)
  for _, file in each, state.codes do
    local text = file.text or ""
    if text:find(name, 1, true) and native.count_word(text, name) > #native.shapes(text, name) then return true end
  end
end

---@param file reload.Code
---@param shape reload.Shape
function fields.is_in_constructor(file, shape)
  for _, entry in ipairs(shape.function_offset and file.functions or {}) do
    if entry.offset == shape.function_offset then return shape.is_made or words.sets_up(entry.title) end
  end
end

---@param edits reload.FieldEdits
---@param file reload.Code
---@param gone string[] stand for the other fields of a table that has none
local function find_additions(edits, file, name, is_new, gone)
  if #shapes_in(file.text, name) <= #shapes_in(file.edit.text, name) then return end
  for _, shape in ipairs(extra_shapes(file.text, file.edit.text, name)) do
    local keys = {}
    for key in pairs(shape.keys) do keys[#keys + 1] = not is_new[key] and key or nil end
    keys[1] = keys[1] or gone[1]
    if keys[1] and fields.is_in_constructor(file, shape) and is_read(name) then
      local was_made = false -- a new constructor has made nothing yet
      for _, old in ipairs(extra_shapes(file.edit.text, file.text, keys[1])) do
        was_made = was_made or not old.keys[name]
      end
      if was_made then
        edits.additions[#edits.additions + 1] = { name = name, keys = keys, place = file.name .. ":" .. shape.line }
        edits.words[keys[1]] = true
      end
    end
  end
end

---@param renamed table<string, string> words that are renamed everywhere, and need no more thought
---@return reload.FieldEdits
function fields.find(renamed)
  local edits, files, taken = { renames = {}, additions = {}, words = {} }, {}, {}
  for _, file in pairs(state.codes) do files[#files + 1] = file.edit and file or nil end
  for _, new in each, renamed do taken[new] = true end
  local gains, gone, come, successors = count_changes(files)
  local function count_alike(list, name)
    local count = 0
    for _, other in ipairs(list) do count = count + (gains[other] == gains[name] and 1 or 0) end
    return count
  end
  for _, old in ipairs(#gone <= MAX_RENAMES and gone or {}) do
    for _, new in ipairs(not renamed[old] and gains[old] < -1 and come or {}) do
      local may_be = not taken[new] and gains[new] == -gains[old] and (successors[old] or new) == new
      local rename = may_be and rename_of(files, old, new)
      if rename then
        rename.is_a_guess = not successors[old] and count_alike(gone, old) + count_alike(come, new) > 2
        edits.renames[#edits.renames + 1], edits.words[old], taken[new] = rename, true, true
        break
      end
    end
  end
  for _, name in ipairs(come) do
    for _, file in ipairs(taken[name] and {} or files) do
      local is_new = setmetatable({}, { __index = function(_, key)
        return key == name or come[key] and #shapes_in(file.text, key) > #shapes_in(file.edit.text, key)
      end })
      find_additions(edits, file, name, is_new, gone)
    end
  end
  return edits
end

---The most fields that a table has of any shape that it fits, or 0. It may lack half of the others, as nil is a value.
---@param shapes reload.Shape[]
function fields.best_fit(holder, shapes, is_kept)
  local best = 0
  for _, shape in ipairs(shapes) do
    local count, had = 0, 0
    for key in each, shape.keys do count, had = count + 1, had + (rawget(holder, key) ~= nil and 1 or 0) end
    local says_nothing = is_kept and not shape.function_offset and count == 1 -- the top level's own tables are known
    if 2 * (had - 1) >= count - 1 and not says_nothing then best = math.max(best, had) end
  end
  return best
end

local function is_given_by_top_level(holder, key) return Inspection.first_value(holder, key) ~= nil end

---@param rename reload.FieldRename
---@return "renamed"|"unsure"|nil
local function fate_of(holder, rename)
  if rawget(holder, rename.old) == nil or is_given_by_top_level(holder, rename.old) then return nil end
  local fit, kept_fit = fields.best_fit(holder, rename.shapes), fields.best_fit(holder, rename.kept, true)
  if kept_fit > fit then return nil end
  local has_other_source = kept_fit > 0 or rename.is_in_data or rename.is_in_string and fit < 2
  local is_unsure = fit == 0 or has_other_source or rename.is_a_guess or rawget(holder, rename.new) ~= nil
  return is_unsure and "unsure" or "renamed"
end

local MAX_CLASSES = 16

local function has_or_inherits(holder, key)
  for _ = 1, MAX_CLASSES do
    if type(holder) ~= "table" then return false end
    if rawget(holder, key) ~= nil then return true end
    local metatable = debug.getmetatable(holder)
    holder = metatable and rawget(metatable, "__index")
  end
end

---@param addition reload.FieldAddition
local function lacks(holder, addition)
  for _, key in ipairs(addition.keys) do
    if rawget(holder, key) == nil then return false end
  end
  return not has_or_inherits(holder, addition.name) and not is_given_by_top_level(holder, addition.keys[1])
end

function fields.count_tables(count) return count == 1 and "1 table" or count .. " tables" end

---@param edits reload.FieldEdits
---@param holders table[] the game's tables that may be concerned
---@param report reload.Report
function fields.apply(edits, holders, report)
  local moves = {}
  for _, rename in ipairs(edits.renames) do
    local found = { renamed = {}, unsure = {} }
    for _, holder in ipairs(holders) do
      local list = found[fate_of(holder, rename)]
      if list then list[#list + 1] = holder end
    end
    moves[rename] = found.renamed
    if found.unsure[1] then
      report:warn("the field %s seems to be renamed, but stays %s in %s for which the new name is in doubt: :rerun",
        rename.old, rename.old, fields.count_tables(#found.unsure))
    end
  end
  for rename, list in pairs(moves) do -- only now, as the shapes are of the old names
    for _, holder in ipairs(list) do
      rawset(holder, rename.new, rawget(holder, rename.old))
      rawset(holder, rename.old, nil)
    end
    if list[1] then
      report:note("renamed", ("%s to %s in %s"):format(rename.old, rename.new, fields.count_tables(#list)))
    end
  end
  for _, addition in ipairs(edits.additions) do
    local count = 0
    for _, holder in ipairs(holders) do count = count + (lacks(holder, addition) and 1 or 0) end
    if count > 0 then
      report:warn("%s: the new field %s is missing from %s that the old code made: set it in the console, or :rerun",
        addition.place, addition.name, fields.count_tables(count))
    end
  end
end

return fields
