-- Follows a string or a field that an edit has renamed everywhere into the data that the game has made: an enemy whose
-- state is "run" goes on as "sprint".

local native = require("reload.native")
local state = require("reload.state")
local words = require("reload.words")

local each = native.next
local spellings = {}

local globals = _G

-- More than this is a rewrite.
local MAX_RENAMES = 8

local IS_PLAIN = { number = true, string = true, boolean = true }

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
  local pattern = "%f[%w_]" .. word .. "%f[^%w_]"
  for _, watch in ipairs(state.watches) do
    if watch.text and watch.text:find(pattern) then return true end
  end
  for _, run in ipairs(state.runs) do
    for _, source in ipairs(run.sources) do
      if source.is_data and source.text and source.text:find(pattern) then return true end
    end
  end
end

---@return table<string, string> from the old spelling to the new
function spellings.find()
  local gone, come, found, taken = {}, {}, {}, {}
  for _, file in pairs(state.codes) do
    if file.edit then
      local old, new = words.changed_lines(file.edit.text, file.text)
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

---@param renamed table<string, string>
---@param threads thread[]
---@param holders any[] whatever holds one of the game's functions, which only the engine may lead to
---@param report reload.Report
function spellings.apply(renamed, threads, holders, report)
  if not each(renamed) then return end
  local pending, seen, used, is_module = {}, {}, {}, {}
  for _, module in each, globals.package.loaded do is_module[module] = true end
  local count, type, user_value = 0, type, debug.getuservalue
  -- Returns the value's new spelling, if it has one.
  local function visit(value)
    local kind = type(value)
    if kind == "string" then
      if renamed[value] then used[value] = true end
      return renamed[value]
    end
    local holds = kind == "table" or kind == "function" and native.is_lua_function(value)
      or kind == "userdata" and select(2, user_value(value, 1))
    if holds and not seen[value] then seen[value], pending[count + 1], count = true, value, count + 1 end
  end
  local function visit_table(holder)
    for key, value in each, holder do
      if renamed[value] then
        rawset(holder, key, visit(value))
      elseif not IS_PLAIN[type(value)] then
        visit(value)
      end
      if not IS_PLAIN[type(key)] then visit(key) end
    end
    for old, new in each, renamed do
      if rawget(holder, old) ~= nil and rawget(holder, new) == nil and not is_module[holder] then
        rawset(holder, new, rawget(holder, old))
        rawset(holder, old, nil)
        used[old] = true
      end
    end
  end

  seen[state] = true
  visit(globals)
  for _, run in ipairs(state.runs) do
    for _, chunk in ipairs(run.chunks) do visit(chunk.window) end
  end
  for _, thread in ipairs(threads) do
    for level = 0, coroutine.status(thread) == "suspended" and math.huge or -1 do
      if not debug.getinfo(thread, level, "l") then break end
      for i = 1, math.huge do
        local name, value = debug.getlocal(thread, level, i)
        if not name then break end
        local new = visit(value)
        if new then debug.setlocal(thread, level, i, new) end
      end
    end
  end
  for _, holder in ipairs(holders) do visit(holder) end
  while count > 0 do
    local holder = pending[count]
    count = count - 1
    if type(holder) == "table" then
      visit_table(holder)
    else
      for i = 1, math.huge do
        if type(holder) == "userdata" then
          local value, exists = debug.getuservalue(holder, i)
          if not exists then break end
          if renamed[value] and select(2, pcall(is_alive, holder)) == true then
            report:warn('an object of the engine\'s still has "%s", which the edit renames: :rerun', value)
          elseif not renamed[value] then
            visit(value)
          end
        else
          local name, value = debug.getupvalue(holder, i)
          if not name then break end
          local new = visit(value)
          if new then debug.setupvalue(holder, i, new) end
        end
      end
    end
  end
  for old in pairs(used) do report:note("renamed", ('"%s" to "%s" in the game\'s data'):format(old, renamed[old])) end
end

return spellings
