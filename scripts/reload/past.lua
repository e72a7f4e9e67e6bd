-- The rule that is left when no other has spoken: a function that does not run on every tick, or a statement that makes
-- something, has had its effect. If an edit changes it, what it reads or what it calls, the report says so.

local Callers = require("reload.callers")
local code = require("reload.code")
local influence = require("reload.influence")
local native = require("reload.native")
local state = require("reload.state")
local values = require("reload.values")
local words = require("reload.words")

local each = native.next
local past = {}

---@class reload.Past
---@field callers reload.Callers
---@field report reload.Report
---@field seen table<reload.Caller, true>
---@field edits table<reload.Code, reload.Edit>

local LASTING_CALLS = {}
for word in ("insert add push body character joint light emitter task wait wait_ticks after tween"):gmatch("%S+") do
  LASTING_CALLS[word] = true
end

local function makes_something(text)
  for callee in text:gmatch("%f[%w_]([%a_][%w_]*)%s*[({]") do
    if LASTING_CALLS[callee] or words.sets_up(callee) or callee:find("^%u%l") then return true end
  end
  return text:find("%[%s*#[%w_.]+%s*%+%s*1%s*%]%s*=") ~= nil
end

-- Whether a line that `is_wanted` makes something, with the lines that it heads and the brackets that it is in.
---@param caller reload.Caller
---@param is_wanted fun(line: string): any
local function makes_something_at(caller, is_wanted)
  local lines, indents = {}, {}
  local body = Callers.text_of(caller):gsub("^%b()", "")
  for indent, line in body:gmatch("([ \t]*)([^\r\n]+)") do lines[#lines + 1], indents[#lines + 1] = line, #indent end
  for at, line in ipairs(lines) do
    if is_wanted(line) then
      local first, last = at, at
      while lines[last + 1] and at > 1 and indents[last + 1] > indents[at] do last = last + 1 end
      while first > 1 and lines[first - 1]:find("[{(,]%s*$") do first = first - 1 end
      if makes_something(table.concat(lines, "\n", first, last)) then return true end
    end
  end
  return false
end

local function has_word(word)
  local pattern = "%f[%w_]" .. word:gsub("%p", "%%%0") .. "%f[^%w_]"
  return function(line) return line:find(pattern) end
end

-- What only a top level calls is rehearsed, and what the edit has added has never run.
---@param self reload.Past
---@param caller reload.Caller
local function has_no_past(self, caller)
  local edit, tag = self.edits[caller.file], code.unversioned_tag(caller.file, caller.entry.lineage)
  if edit and caller.entry.lineage > edit.last_lineage then return true end
  if caller.name and #self.callers:using(caller.name) > 0 then return false end
  for _, run in ipairs(state.runs) do
    if run.ran[tag] then return true end
  end
  for _, watch in ipairs(state.watches) do
    if watch.ran[tag] then return true end
  end
  return false
end

-- Names a function that the edit reaches if its work lasts, and otherwise goes on to those that call it.
---@param self reload.Past
---@param caller reload.Caller
---@param is_wanted fun(line: string): any picks the lines that the edit reaches
---@param value string? the title of the changed value that it reads by name
local function follow(self, caller, is_wanted, value)
  if self.seen[caller] or has_no_past(self, caller) then return end
  local entry = caller.entry
  local title, sets_up = entry.is_named and entry.title or code.describe(entry), words.sets_up(entry.title)
  if sets_up or not (caller.recurs or caller.only_answers) or makes_something_at(caller, is_wanted) then
    self.seen[caller] = true
    if sets_up and value then
      self.report:warn("anything that %s has already set up may have come from the old %s, and stays: :rerun",
        title, value)
    else
      self.report:note_past(title)
    end
  elseif caller.name and not caller.is_called_by_loop then
    self.seen[caller] = true
    for _, user in ipairs(self.callers:using(caller.name)) do follow(self, user, has_word(caller.name)) end
  elseif not caller.recurs then
    local parent = self.callers.by_entry[caller.file.functions[entry.parent]]
    if not (parent and parent.recurs) then self.report:note_past(title) end
  end
end

---@param self reload.Past
---@param file reload.Code
---@param edit reload.Edit
local function follow_functions(self, file, edit)
  local function is_edited(line) return select(2, words.changed_lines(file, edit)):find(line, 1, true) end
  for lineage, entry in pairs(edit.changed) do
    local caller, tag = self.callers.by_entry[entry], code.unversioned_tag(file, lineage)
    local is_told = state.ran_at_start["sinew.load"][tag] or state.ran_at_start["sinew.once"][tag]
    if caller and not (is_told or words.sets_up(entry.title)) then follow(self, caller, is_edited) end
  end
end

-- The words under which a changed value, or a table around it, may be read.
---@param merge reload.Merge
---@param change reload.Change
local function words_of(merge, change)
  local found = { type(change.key) == "string" and change.key or nil }
  local pair = change.pair ---@type reload.Pair?
  while pair do
    for name in pairs(values.names_of(merge, pair.now)) do found[#found + 1] = name ~= 0 and name or nil end
    pair = pair.parent
  end
  return found
end

-- Whether all that a function does with a value is to make copies, which have followed the edit.
---@param merge reload.Merge
---@param caller reload.Caller
local function only_copies(merge, change, caller)
  local count = 0
  for _, store in ipairs(merge.followed) do
    local is_here = store.file == caller.file and store.function_offset == caller.entry.offset
    if is_here and store.change == change then count = count + 1 end
  end
  return count > 0 and count >= Callers.count_uses(caller, change.key)
end

---@param self reload.Past
---@param merge reload.Merge
---@param change reload.Change
local function follow_value(self, merge, change, anywhere)
  local holder = change.pair.now
  local names = values.names_of(merge, holder)
  local home = type(holder) == "function" and code.file_of(native.tag_of(holder))
  for _, word in ipairs(words_of(merge, change)) do
    for _, caller in ipairs(self.callers:using(word)) do
      local uses = caller.uses
      if not (self.seen[caller] or only_copies(merge, change, caller)) then
        local reads = influence.reads(merge, change, uses, home == caller.file.id and uses or nil)
        if reads or influence.may_be_handed(merge, change, uses, anywhere) then
          local is_named = reads and (uses[change.key] or type(change.key) ~= "string" and names[word])
          follow(self, caller, has_word(uses[change.key] and change.key or word), is_named and change.title or nil)
        end
      end
    end
  end
end

---@param effects reload.Effect[]
---@param report reload.Report with the warnings of all the other rules
function past.report(effects, report)
  if not each(effects) then return end
  local self = { callers = Callers.new(), report = report, seen = {}, edits = {} }
  local anywhere = self.callers:uses_anywhere()
  for _, effect in ipairs(effects) do
    for _, edited in ipairs(effect.edits) do self.edits[edited.code] = edited.edit end
  end
  for _, effect in ipairs(effects) do
    local merge = effect.merge --[[@as reload.Merge]]
    for _, change in ipairs(merge and merge.changes or {}) do
      local is_new_name = type(change.key) == "string" and change.is_code and (change.was == nil or change.now == nil)
      if not (is_new_name or merge.spellings[change.was] or report:has_warned_of(change.title)) then
        follow_value(self, merge, change, anywhere)
      end
    end
    for _, edited in ipairs(effect.edits) do
      if not edited.only_renames then follow_functions(self, edited.code, edited.edit) end
    end
  end
end

return past
