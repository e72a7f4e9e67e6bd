-- A body that stays through a save has moved on since its file made it. If the top level saw that, `anchor =
-- door.position` would be a changed option and `ball:apply_impulse(...)` a second kick. So for as long as the top
-- level does to an object what it did last time, nothing is done, and it reads what it read then.

local native = require("reload.native")

local replay = {}

local KINDS = { body = true, joint = true, character = true }

---@alias reload.Answers table<integer, table> from a question, and all that was done before it, to its results

---@class reload.Replay
---@field earlier table<sinew.Object, reload.Answers>
---@field answers table<sinew.Object, reload.Answers>
---@field history table<sinew.Object, integer> a fingerprint of what has been done to each

---@type reload.Replay?
local current

---@param last reload.Replay?
---@return reload.Replay
function replay.new(last)
  return { earlier = last and last.answers or {}, answers = {}, history = {} }
end

---For an object that the edit has put somewhere else.
---@param self reload.Replay
function replay.forget(self, object) self.earlier[object] = nil end

-- Anything else, such as a subscription, has to be made again.
local function is_plain(results)
  for i = 1, results.n do
    local kind = type(results[i])
    local is_vector = kind == "userdata" and (getmetatable(results[i]) == "vec3" or getmetatable(results[i]) == "quat")
    if kind == "table" or kind == "function" or kind == "userdata" and not is_vector then return false end
  end
  return true
end

local NO_STAND_INS = {}

local function ask(action, name, object, ...)
  local self = current
  if not self or not KINDS[getmetatable(object)] then return action(object, ...) end
  local question = native.fingerprint({ self.history[object], name, select("#", ...), ... }, NO_STAND_INS)
  local results = self.earlier[object] and self.earlier[object][question] or table.pack(action(object, ...))
  if is_plain(results) then
    self.answers[object] = self.answers[object] or {}
    self.answers[object][question] = results
    if results.n == 0 then self.history[object] = question end -- what returns nothing is there to change things
  end
  return table.unpack(results, 1, results.n)
end

---@type { metatable: table, plain: table, replaying: table }[]
local kinds = {}

local function add_kind(metatable)
  local get, set, methods = metatable.__index, metatable.__newindex, {}
  for name, method in pairs(metatable.members) do
    if type(method) == "function" then
      methods[name] = function(...) return ask(method, name, ...) end
    end
  end
  local replaying = {
    __index = function(object, name)
      if name == "alive" then return get(object, name) end
      return methods[name] or ask(get, "get", object, name)
    end,
    __newindex = function(object, name, value) ask(set, "set", object, name, value) end,
  }
  kinds[#kinds + 1] = { metatable = metatable, plain = { __index = get, __newindex = set }, replaying = replaying }
end

for _, value in native.next, debug.getregistry() do
  if type(value) == "table" and KINDS[rawget(value, "__name")] then add_kind(value) end
end

---Starts or stops replaying. Objects cost nothing extra while it is stopped.
---@param self reload.Replay?
function replay.switch_to(self)
  current = self
  for _, kind in ipairs(kinds) do
    local chosen = self and kind.replaying or kind.plain
    kind.metatable.__index, kind.metatable.__newindex = chosen.__index, chosen.__newindex
  end
end

return replay
