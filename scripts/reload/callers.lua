-- Which of a game's functions use which words, and which of them run on every tick. It goes by names.

local native = require("reload.native")
local state = require("reload.state")
local words = require("reload.words")

local each = native.next

---@class reload.Caller: reload.Summary
---@field file reload.Code
---@field entry reload.Function
---@field name string? the last word of its name
---@field is_called_by_loop boolean? whether the engine or a library calls it on every tick
---@field recurs boolean? whether it runs on every tick

---@class reload.Callers
---@field all reload.Caller[]
---@field by_entry table<reload.Function, reload.Caller>
---@field by_name table<string, reload.Caller[]>
---@field by_owner table<string, reload.Caller[]> by the word before the last in their names
---@field by_word table<string, reload.Caller[]>
local Callers = {}
Callers.__index = Callers

-- As in bindings/host/reload/mentions.c.
local AS_FIELD, ALWAYS, ONE_USE = 2, 8, 16

-- The last is a state machine's condition.
local LOOP_NAMES = {}
for word in ("update draw render process preProcess postProcess when"):gmatch("%S+") do LOOP_NAMES[word] = true end

---From its parameters to its end.
---@param caller reload.Caller
function Callers.text_of(caller) return caller.file.text:sub(caller.entry.offset + 1, caller.stop):match("%(.*") end

---Whether a word, wherever a function uses it, is a parameter or local of its own.
---@param caller reload.Caller
function Callers.is_own_variable(caller, word)
  if caller.uses[word] & AS_FIELD ~= 0 or not word:find("^[%w_]+$") then return false end
  local text, name = Callers.text_of(caller), "%f[%w_]" .. word .. "%f[^%w_]"
  return text:match("%b()"):find(name) or text:find("local%s+" .. name) and not text:find(name .. "%s*=%s*" .. name)
end

---@param self reload.Callers
---@param caller reload.Caller
local function mark_recurring(self, caller)
  if caller.recurs or words.sets_up(caller.entry.title) then return end
  caller.recurs = true
  for word, use in each, caller.uses do
    local callees = use & ALWAYS ~= 0 and self.by_name[word]
    for i = 1, callees and #callees or 0 do mark_recurring(self, callees[i]) end
  end
  for owner in Callers.text_of(caller):gmatch("%f[%w_]([%w_]+)%b[]%(") do -- as in `states[self.state](self)`
    for _, callee in ipairs((caller.uses[owner] or 0) & ALWAYS ~= 0 and self.by_owner[owner] or {}) do
      mark_recurring(self, callee)
    end
  end
end

local function add(index, word, caller)
  if not word then return end
  index[word] = index[word] or {}
  table.insert(index[word], caller)
end

---@return reload.Callers
function Callers.new()
  local self = setmetatable({ all = {}, by_entry = {}, by_name = {}, by_owner = {}, by_word = {} }, Callers)
  for _, file in pairs(state.codes) do
    local summaries = file.text and native.summarize(file.text) or {}
    for _, entry in ipairs(file.functions) do
      local caller = summaries[entry.offset] --[[@as reload.Caller?]]
      if caller then
        local name = entry.is_named and entry.title:match("[%w_]+$") or nil
        caller.file, caller.entry, caller.name = file, entry, name
        caller.is_called_by_loop = LOOP_NAMES[name or entry.title:match("[\"'](%w+)[\"']") or entry.title]
        self.all[#self.all + 1], self.by_entry[entry] = caller, caller
        add(self.by_name, name, caller)
        add(self.by_owner, name and entry.title:match("([%w_]+)[.:][%w_]+$"), caller)
      end
    end
  end
  for _, caller in ipairs(self.all) do
    if caller.is_called_by_loop then mark_recurring(self, caller) end
  end
  return self
end

---The functions that may mean by a word something that is not their own.
---@return reload.Caller[]
function Callers:using(word)
  if not self.by_word[word] then
    local users, all = {}, self.all
    for i = 1, #all do
      if all[i].uses[word] and not Callers.is_own_variable(all[i], word) then users[#users + 1] = all[i] end
    end
    self.by_word[word] = users
  end
  return self.by_word[word]
end

---The uses of all the functions together.
---@return table<string, integer>
function Callers:uses_anywhere()
  return setmetatable({}, { __index = function(known, word)
    local uses = 0
    for _, caller in ipairs(self:using(word)) do uses = uses | caller.uses[word] end
    known[word] = uses
    return uses
  end })
end

---@param caller reload.Caller
function Callers.count_uses(caller, word) return (caller.uses[word] or 0) // ONE_USE end

return Callers
