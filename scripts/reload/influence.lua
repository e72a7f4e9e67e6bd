-- Whether code that has run, such as `sinew.load`, would do something else if it ran after an edit: because a function
-- that it called has changed, or one names a value that has.

local code = require("reload.code")
local native = require("reload.native")
local state = require("reload.state")
local values = require("reload.values")

local each = native.next
local influence = {}

local globals, loaded, api = _G, _G.package.loaded, _G.sinew

-- How a name is used, as in bindings/host/reload/mentions.c.
local AS_VARIABLE, AS_FIELD, AS_A_WHOLE, ANYHOW = 1, 2, 4, 7

---@class reload.Effect what one run of a save has changed
---@field edits { code: reload.Code, edit: reload.Edit, only_renames: boolean? }[]
---@field merge reload.Merge?

---@param ran reload.Ran
---@return table<integer, table<string, integer>> by_file
---@return table<string, integer> anywhere
local function mentions_of(ran)
  local offsets, by_file, anywhere = {}, {}, {}
  for tag in each, ran do
    local file = code.find(state.codes, code.file_of(tag))
    local entry = file and code.entry_of(file, code.lineage_of(tag))
    if file and entry and entry.offset then
      offsets[file] = offsets[file] or {}
      offsets[file][entry.offset] = true
    end
  end
  for file, wanted in each, offsets do
    by_file[file.id] = native.mentions(file.text, wanted)
    for name, uses in each, by_file[file.id] do anywhere[name] = (anywhere[name] or 0) | uses end
  end
  return by_file, anywhere
end

local function has(mentions, name, use) return mentions and (mentions[name] or 0) & use ~= 0 end

-- Whether a table is used in the given way under any of its names, or else one that holds it is used whole: a table
-- that is passed on or looped over may have any of its fields read, and those of its items.
---@param merge reload.Merge
---@param pair reload.Pair
local function is_used(merge, pair, anywhere, use)
  for name in each, values.names_of(merge, pair.now) do
    if name ~= "__index" and name ~= "self" and has(anywhere, name, use) then return true end
  end
  local parent = pair.parent
  if not parent or rawequal(parent.now, globals) or rawequal(parent.now, loaded) then return false end
  return type(parent.now) == "table" and is_used(merge, parent, anywhere, AS_A_WHOLE)
end

-- A class is read through its instances, under no name of its own.
---@param merge reload.Merge
---@param pair reload.Pair
local function may_be_read_unnamed(merge, pair)
  local names = values.names_of(merge, pair.now)
  return rawget(pair.now --[[@as table]], "__index") ~= nil or names.__index or not each(names)
end

---Whether a function names the table that holds a changed value.
---@param merge reload.Merge
---@param change reload.Change
---@param uses table<string, integer>
function influence.names_holder(merge, change, uses) return is_used(merge, change.pair, uses, ANYHOW) end

---Whether code with these uses of words may read a changed value.
---@param merge reload.Merge
---@param change reload.Change
---@param uses table<string, integer>
---@param in_its_file table<string, integer>? those in the file whose local it is
---@param copies_code boolean? whether to count a function that a table it uses has gained
function influence.reads(merge, change, uses, in_its_file, copies_code)
  local holder = change.pair.now
  if type(holder) == "function" then return has(in_its_file, change.key, AS_VARIABLE) end
  if rawequal(holder, globals) then return has(uses, change.key, AS_VARIABLE) end
  if rawequal(holder, loaded) then return has(uses, change.key, AS_A_WHOLE) end
  if rawequal(holder, api) then return false end
  return type(change.key) == "string" and has(uses, change.key, AS_FIELD)
    and (may_be_read_unnamed(merge, change.pair) or is_used(merge, change.pair, uses, ANYHOW))
    or (copies_code or not change.is_code) and is_used(merge, change.pair, uses, AS_A_WHOLE)
end

---Whether a function reads a field of that name from a table that the game passes around, as the changed one is.
---@param merge reload.Merge
---@param change reload.Change
---@param uses table<string, integer> of the function
---@param anywhere table<string, integer> of all functions
function influence.may_be_handed(merge, change, uses, anywhere)
  return type(change.key) == "string" and type(change.pair.now) == "table" and has(uses, change.key, AS_FIELD)
    and is_used(merge, change.pair, anywhere, AS_A_WHOLE)
end

---The functions that it called and that have changed, and the changed values that they name.
---@param ran reload.Ran
---@param effect reload.Effect
---@param copies_code boolean? whether to count a function that a table it uses has gained
---@return string[] functions
---@return string[] values
function influence.find(ran, effect, copies_code)
  local functions, named, seen = {}, {}, {}
  for _, edited in ipairs(effect.edits) do
    for lineage, entry in pairs(edited.edit.changed) do
      if ran[code.unversioned_tag(edited.code, lineage)] then
        functions[#functions + 1] = entry.is_named and entry.title
          or ("function at %s:%d"):format(edited.code.name, entry.line)
      end
    end
  end
  local merge = effect.merge
  if not merge or #merge.changes == 0 or not each(ran) then return functions, named end

  local by_file, anywhere = mentions_of(ran)
  for _, change in ipairs(merge.changes) do
    local holder = change.pair.now
    local in_its_file = type(holder) == "function" and by_file[code.file_of(native.tag_of(holder))] or nil
    -- Code that neither names a field nor loops over fields has most likely only kept a reference to their table.
    local is_likely = copies_code or type(change.key) ~= "string" or anywhere[change.key] or anywhere.pairs
    local is_named = is_likely and influence.reads(merge, change, anywhere, in_its_file, copies_code)
    if is_named and not seen[change.title] then named[#named + 1], seen[change.title] = change.title, true end
  end
  return functions, named
end

---Entity libraries ask a filter once for each entity, and keep the answer.
---@param effect reload.Effect
---@return string? title of a filter that has changed
function influence.find_filter(effect)
  for _, change in ipairs(effect.merge and effect.merge.changes or {}) do
    local pair = change.pair
    if change.key == "filter" and change.is_code then return change.title end
    while pair do
      if pair.key == "__filters" or pair.key == "filter" and type(pair.now) == "function" then
        return "the filter of " .. change.title
      end
      pair = pair.parent
    end
  end
  for _, edited in ipairs(effect.edits) do
    for lineage, entry in pairs(edited.edit.changed) do
      local is_edited = lineage ~= 0 and lineage <= edited.edit.last_lineage
      if is_edited and entry.title:find("[.:]filter$") then return entry.title end
    end
  end
end

return influence
