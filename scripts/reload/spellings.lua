-- Follows a string or a field that an edit has renamed everywhere into the data that the game has made: an enemy whose
-- state is "run" goes on as "sprint".

local fields = require("reload.fields")
local native = require("reload.native")
local state = require("reload.state")
local words = require("reload.words")

local each = native.next
local spellings = {}

local globals = _G

-- More than this is a rewrite.
local MAX_RENAMES = 8

-- The strings and fields of a text that the other lacks, in order.
local function add_missing(list, text, other)
  local known = {}
  for word in other:gmatch("[%w_]+") do known[word] = true end
  for mark, word, after in text:gmatch("([\"'.])([%a_][%w_]*)([\"']?)") do
    if not (known[word] or list[word]) and (mark == "." or mark == after) then
      list[#list + 1], list[word] = word, true
    end
  end
end

local function is_used(word, before)
  for _, file in each, state.codes do
    local text = file.text ---@type string?
    if before then text = file.edit and file.edit.text end
    if text and text:find(word, 1, true) and native.count_word(text, word) > 0 then return true end
  end
end

-- A data file may still give the word, and one of Sinew's own modules may still look for it.
local function is_known_elsewhere(word)
  for _, text in each, state.built_in_texts do
    if text:find(word, 1, true) and native.count_word(text, word) > 0 then return true end
  end
  return words.is_in_data(word)
end

---@return table<string, string> from the old spelling to the new
function spellings.find()
  local gone, come, found, taken = {}, {}, {}, {}
  for _, file in pairs(state.codes) do
    if file.edit then
      local old, new = words.changed_lines(file)
      add_missing(gone, old, new)
      add_missing(come, new, old)
    end
  end
  for _, old in ipairs(#gone <= MAX_RENAMES and #come <= MAX_RENAMES and gone or {}) do
    for _, new in ipairs(come[1] and not is_used(old) and not is_known_elsewhere(old) and come or {}) do
      if not taken[new] and not is_used(new, true) and words.is_renamed(old, new) then
        found[old], taken[new] = new, true
        break
      end
    end
  end
  return found
end

local function is_alive(object) return object.alive end

-- Renames in the locals of suspended calls, and returns all that the game's data hangs from.
---@param threads thread[]
local function roots_of(threads, holders, respell)
  local roots = table.move(holders, 1, #holders, 2, { globals })
  for _, run in ipairs(state.runs) do
    for _, chunk in ipairs(run.chunks) do roots[#roots + 1] = chunk.window end
  end
  for _, thread in ipairs(threads) do
    for level = 0, coroutine.status(thread) == "suspended" and math.huge or -1 do
      if not debug.getinfo(thread, level, "l") then break end
      for i = 1, math.huge do
        local name, value = debug.getlocal(thread, level, i)
        if not name then break end
        roots[#roots + 1] = value
        if respell(value) then debug.setlocal(thread, level, i, respell(value)) end
      end
    end
  end
  return roots
end

-- The modules that no top level has built, such as `math`, and the globals.
local function find_libraries()
  local libraries = {}
  for _, module in each, globals.package.loaded do
    libraries[module] = true
    for _, run in ipairs(state.runs) do libraries[module] = libraries[module] and not run.baseline[module] end
  end
  return libraries
end

---@param renamed table<string, string>
---@param field_edits reload.FieldEdits
---@param threads thread[]
---@param holders any[] whatever holds one of the game's functions, which only the engine may lead to
---@param inspection reload.Inspection
---@param report reload.Report
function spellings.apply(renamed, field_edits, threads, holders, inspection, report)
  local sought = native.copy(field_edits.words)
  for old in each, renamed do sought[old] = true end
  for word in each, inspection.words do sought[word] = true end
  if not each(sought) then return end
  local used, tables, closures, is_library, is_renaming = {}, {}, {}, find_libraries(), each(renamed) ~= nil
  local function respell(value)
    if renamed[value] then used[value] = true end
    return renamed[value]
  end
  local function respell_table(holder)
    for key, value in each, holder do
      if renamed[value] then holder[key], used[value] = renamed[value], true end
    end
    for old, new in each, renamed do
      if rawget(holder, old) ~= nil and rawget(holder, new) == nil and not is_library[holder] then
        rawset(holder, new, rawget(holder, old))
        holder[old], used[old] = nil, true
      end
    end
  end

  for _, holder in ipairs(native.find_holders(sought, roots_of(threads, holders, respell), state)) do
    local kind = type(holder)
    if kind == "table" then
      if is_renaming then respell_table(holder) end
      if not is_library[holder] then tables[#tables + 1] = holder end
    elseif kind == "userdata" then
      for i = 1, math.huge do
        local value, exists = debug.getuservalue(holder, i)
        if not exists then break end
        if renamed[value] and select(2, pcall(is_alive, holder)) == true then
          report:warn('an object of the engine\'s still has "%s", which the edit renames: :rerun', value)
        end
      end
    else
      closures[#closures + 1] = holder
      for i = 1, is_renaming and math.huge or 0 do
        local name, value = debug.getupvalue(holder, i)
        if not name then break end
        if respell(value) then debug.setupvalue(holder, i, respell(value)) end
      end
    end
  end
  for old in pairs(used) do report:note("renamed", ('"%s" to "%s" in the game\'s data'):format(old, renamed[old])) end
  fields.apply(field_edits, tables, report)
  for _, check in ipairs(inspection.checks) do check(tables, closures) end
end

---Whether an edit does nothing but rename.
---@param file reload.Code
---@param renamed table<string, string>
---@param field_edits reload.FieldEdits
---@param labels reload.Label[]
function spellings.is_all(file, renamed, field_edits, labels)
  local all = native.copy(renamed)
  for _, label in ipairs(labels) do all[label.old] = label.file == file and label.new or all[label.old] end
  for _, rename in ipairs(field_edits.renames) do all[rename.old] = rename.new end
  if not each(all) then return false end
  local old, new = words.changed_lines(file)
  return old:gsub("[%w_]+", all) == new:gsub("[%w_]+", all)
end

return spellings
