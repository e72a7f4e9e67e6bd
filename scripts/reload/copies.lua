-- Copies that the game has made of a value that an edit has changed, as in `self.range = def.range`. One that can only
-- be a copy follows the edit. Any other stays, with a warning.

local code = require("reload.code")
local fields = require("reload.fields")
local flows = require("reload.flows")
local influence = require("reload.influence")
local Inspection = require("reload.inspection")
local lists = require("reload.lists")
local native = require("reload.native")
local slots = require("reload.slots")
local state = require("reload.state")
local words = require("reload.words")

local each, first_value, has_all = native.next, Inspection.first_value, Inspection.has_all
local copies = {}

local globals = _G

local MAKES_OBJECT = { body = true, character = true, joint = true, light = true, emitter = true, material = true }
local RUNS_EVERY_TICK = { update = true, draw = true }

local function is_equal(a, b) return rawequal(a, b) or type(a) == "userdata" and type(b) == "userdata" and a == b end

---@param store { file: reload.Code, function_offset: integer? }
---@return reload.Function
local function function_of(store)
  for _, entry in ipairs(store.file.functions) do
    if entry.offset == store.function_offset then return entry end
  end
  return store.file.top
end

-- What `sinew.load` has run has a warning of its own, and a top level's work is merged.
---@param store reload.Store
local function warn(report, store, what)
  local tag = code.unversioned_tag(store.file, function_of(store).lineage)
  if store.is_direct and state.ran_at_start["sinew.load"][tag] then return end
  report:warn("%s:%d: %s from the old %s, and stays: read the setting where it is used, or :rerun", store.file.name,
    store.line, what, store.change.title)
end

-- Whether the tables under a field, such as `params`, all come from constructors that copy nothing into `name`.
local function is_apart(owner, name)
  for _, file in each, state.codes do
    local text = file.text and file.text:find(owner, 1, true) and file.text or ""
    for at in text:gmatch("%f[%w_]" .. owner .. "%s*=%s*()[^=%s]") do
      local constructor = text:match("^%b{}", at --[[@as integer]])
      if not constructor or constructor:find("%f[%w_]" .. name .. "%s*=%s*[%a_]") then return false end
    end
    if text:find("%." .. owner .. "%s*,[%w_., ]*=[^=]") then return false end
  end
  return true
end

-- How often each line gives the field to such a table, as `hero.params.speed = v` does.
local function writes_apart(text, name)
  local lines = {}
  for at, owner in text:gmatch("()%.([%a_][%w_]*)%." .. name .. "%s*=[^=]") do
    if is_apart(owner, name) then
      local line = select(2, text:sub(1, at --[[@as integer]]):gsub("\n", "")) + 1
      lines[line] = (lines[line] or 0) + 1
    end
  end
  return lines
end

-- The places where functions give a field, by file, and whether any of them changes a table that it did not set up.
local function writes_of(name)
  local writes = { shapes = {}, is_played = false }
  for _, file in pairs(state.codes) do
    local count = file.text and file.text:find(name, 1, true) and native.count_writes(file.text, name) or 0
    local apart = count > 0 and writes_apart(file.text, name) or {}
    for _, shape in ipairs(count > 0 and native.shapes(file.text, name) or {}) do
      shape.file, shape.sets_up = file, fields.is_in_constructor(file, shape)
      writes.shapes[#writes.shapes + 1] = shape.function_offset and shape or nil
      shape.is_apart = shape.function_offset and not shape.sets_up and (apart[shape.line] or 0) > 0
      if shape.is_apart then apart[shape.line] = apart[shape.line] - 1 end
      count = count - ((shape.sets_up or shape.is_apart) and 1 or 0)
    end
    writes.is_played = writes.is_played or count > 0
  end
  return writes
end

-- The tables of the top level that have the same field as the changed one, and whether one of them had the same value
-- and has not got the same new one.
---@param merge reload.Merge
---@param change reload.Change
local function rivals_of(merge, change)
  local rivals, has_twin = {}, false
  for _, pair in ipairs(type(change.pair.now) == "table" and type(change.key) == "string" and merge.pairs or {}) do
    local rival = pair.was --[[@as table]]
    local was = type(rival) == "table" and pair ~= change.pair and merge.old[rival][change.key]
    if was then
      rivals[rival] = true
      has_twin = has_twin or is_equal(was, change.was) and not is_equal(rawget(rival, change.key), change.now)
    end
  end
  return rivals, has_twin
end

-- True if a table refers to the changed one, false if it refers only to a rival, and otherwise nil.
---@param change reload.Change
local function is_made_from(holder, change, rivals)
  local verdict
  for _, value in each, holder do
    if rawequal(value, change.pair.was) then return true end
    if rivals[value] then verdict = false end
  end
  return verdict
end

---@param merge reload.Merge
---@param store reload.Store
---@param inspection reload.Inspection
local function inspect_field(merge, store, writes, inspection)
  local change, name, own, others = store.change, store.name, nil, {}
  for _, shape in ipairs(writes.shapes) do
    local is_own = not own and shape.file == store.file and shape.line == store.line
    if is_own then own = shape elseif not shape.is_apart then others[#others + 1] = shape end
  end
  local is_plain = store.is_plain and change.was ~= nil
  if not own or not (is_plain or own.sets_up) or writes.is_played and type(change.key) ~= "string" then return end
  local may_follow = is_plain and store.is_direct and not (writes.is_played or own.is_apart) and change.now ~= nil
    and not lists.has_identities { change.was }
  local job = function_of(store).title:match("[%w_]*$")
  if job == "draw" or not own.sets_up and RUNS_EVERY_TICK[job] then return end
  local word = name
  for key in pairs(change.was == nil and own.keys or {}) do word = key ~= name and key or word end
  inspection:add(word, function(tables)
    local rivals, has_twin = rivals_of(merge, change)
    local was, is_vector, has_rivals = change.was, type(change.was) == "userdata", each(rivals) ~= nil
    local is_any_changed, count, is_left = writes.is_played and own.sets_up and not slots.is_holder(was), 0, false
    for _, holder in ipairs(tables) do
      local value = rawget(holder, name)
      local is_copy = is_plain and (rawequal(value, was) or is_vector and is_equal(value, was))
      local may_be = is_copy or (is_any_changed or not is_plain) and rawget(holder, word) ~= nil
        and type(value) ~= "function" and not merge.old[value]
      if may_be and first_value(holder, word) == nil then
        local source, is_whole = nil, has_all(holder, own, name)
        if has_rivals then source = is_made_from(holder, change, rivals) end
        local is_sure = is_copy and may_follow and is_whole and (source or source == nil and not has_twin)
        for i = 1, is_sure and #others or 0 do is_sure = is_sure and not has_all(holder, others[i]) end
        if is_sure then
          rawset(holder, name, change.now)
          count = count + 1
        elseif source ~= false and (is_whole or is_copy and fields.best_fit(holder, { own }) > 0) then
          is_left = true
          if not may_follow then break end
        end
      end
    end
    if count > 0 then merge.report:note("changed", ("%s in %s"):format(name, fields.count_tables(count))) end
    if may_follow and not is_left then merge.followed[#merge.followed + 1] = store end
    if is_left then warn(merge.report, store, ("the %s of what the game has made came"):format(name)) end
  end)
end

---@param store reload.Store
---@param inspection reload.Inspection
local function inspect_variable(report, store, inspection)
  local name, was = store.name, store.change.was
  if not (store.is_plain or store.is_captured) or was == nil then return end
  if not store.is_captured and RUNS_EVERY_TICK[function_of(store).title:match("[%w_]*$")] then return end
  inspection:add(name, function(_, closures)
    local is_left = store.kind == "variable" and is_equal(rawget(globals, name), was)
    for _, closure in ipairs(closures) do
      local value = Inspection.is_of(closure, store.file) and slots.get(closure, name)
      is_left = is_left or value and (is_equal(value, was) or not store.is_plain)
        and not is_equal(first_value(closure, name), value) and (store.is_plain or not first_value(closure, name))
    end
    if is_left then warn(report, store, ("the variable %s was set"):format(name)) end
  end)
end

-- A loop that copies every field names none. Its work has the old value, among most of the other fields.
---@param merge reload.Merge
---@param change reload.Change
---@param inspection reload.Inspection
local function inspect_clones(merge, change, inspection)
  local key, was, original = change.key, change.was, merge.old[change.pair.was]
  inspection:add(key, function(tables)
    local rivals = rivals_of(merge, change)
    for _, holder in ipairs(tables) do
      if is_equal(rawget(holder, key), was) and first_value(holder, key) == nil then
        local is_clone = is_made_from(holder, change, rivals) ~= false
        for field in each, original do
          is_clone = is_clone and (type(field) ~= "string" or rawget(holder, field) ~= nil)
        end
        if is_clone then
          return merge.report:warn("a table has a copy of the old %s: set it in the console, or :rerun",
            change.title)
        end
      end
    end
  end)
end

---@param store reload.Store
local function is_lazy(store)
  for _, expression in each, store.file.lazy or {} do
    local pattern = "%f[%w_]" .. store.name .. "%s*=[^,}\n]*%f[%w_]" .. store.word .. "%f[^%w_]"
    if expression:find(pattern) then return true end
  end
end

-- A field is followed by its name, which other tables may have too. Where that leaves a doubt, past.lua speaks.
---@param merge reload.Merge
---@param store reload.Store
local function is_certain(merge, store)
  if store.is_a_guess then return false end
  if not (store.is_direct and not store.reads_variable and each((rivals_of(merge, store.change)))) then return true end
  local uses = native.mentions(store.file.text, { [store.function_offset] = true })
  return influence.names_holder(merge, store.change, uses)
end

---@param merge reload.Merge
---@param inspection reload.Inspection
function copies.inspect(merge, inspection)
  local writes, is_stored = {}, {}
  for _, store in ipairs(flows.find_stores(merge)) do
    if merge.spellings[store.change.was] or is_lazy(store) then goto continue end -- spellings.lua and lazy.lua have it
    if MAKES_OBJECT[store.callee] then
      if is_certain(merge, store) then
        warn(merge.report, store, ("any %s that was made here has its %s"):format(store.callee, store.name))
      end
    elseif store.kind == "limit" then
      local title = function_of(store).title
      if words.sets_up(title) then warn(merge.report, store, ("anything that %s has set up came"):format(title)) end
    elseif store.kind == "field" then
      writes[store.name] = writes[store.name] or writes_of(store.name)
      is_stored[store.change] = is_stored[store.change] or store.is_plain and store.name == store.change.key
      inspect_field(merge, store, writes[store.name], inspection)
    else
      inspect_variable(merge.report, store, inspection)
    end
    ::continue::
  end
  local copies_by_key = nil
  for _, change in ipairs(merge.changes) do
    local is_field = type(change.key) == "string" and type(change.pair.was) == "table"
      and not rawequal(change.pair.was, globals)
    if is_field and change.was ~= nil and not slots.is_holder(change.was) and not is_stored[change] then
      if copies_by_key == nil then copies_by_key = words.copies_by_key() end
      if copies_by_key then inspect_clones(merge, change, inspection) end
    end
  end
end

local LITERAL = "([%a_][%w_]*)%s*=%s*([%w_.#\"'-]+)%s*%f[,;}\r\n]"

-- Of a number or a short string.
local function value_of(literal) return tonumber(literal) or literal:match("^[\"'](.*)[\"']$") end

---Looks for the tables that have a literal from a constructor in which the edit has changed that literal. A function
---whose name says that it sets things up has a warning of its own.
---@param file reload.Code
---@param inspection reload.Inspection
---@param report reload.Report
function copies.inspect_literals(file, inspection, report)
  local old, new = words.changed_lines(file)
  local given = {}
  for name, literal in new:gmatch(LITERAL) do given[name], given[name .. "=" .. literal] = true, true end
  for name, literal in old:gmatch(LITERAL) do
    local was = given[name] and not given[name .. "=" .. literal] and value_of(literal)
    given[name .. "=" .. literal] = true
    for _, shape in ipairs(was and native.shapes(file.text, name) or {}) do
      local entry = shape.is_made and function_of { file = file, function_offset = shape.function_offset }
      local is_told = entry and (entry.lineage == 0 or words.sets_up(entry.title)
        or state.ran_at_start["sinew.load"][code.unversioned_tag(file, entry.lineage)])
      if entry and not is_told and file.edit.changed[entry.lineage] then
        inspection:add(name, function(tables)
          for _, holder in ipairs(tables) do
            if rawget(holder, name) == was and has_all(holder, shape) and first_value(holder, name) == nil then
              return report:warn("%s:%d: existing tables still have %s = %s: set it in the console, or :rerun",
                file.name, shape.line, name, literal)
            end
          end
        end)
      end
    end
  end
end

return copies
