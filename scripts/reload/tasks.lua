-- The tasks and coroutines that a top level starts. One that is under way goes on through a save, unless it would
-- start differently.

local calls = require("reload.calls")
local code = require("reload.code")
local native = require("reload.native")
local state = require("reload.state")

local tasks = {}

---@return thread?
local function thread_of(task)
  for i = 1, math.huge do
    local value, exists = debug.getuservalue(task, i)
    if not exists or type(value) == "thread" then return value end
  end
end

---Iterates over the calls that are suspended in a thread, giving each one's level and function.
---@param thread thread?
function tasks.frames(thread)
  local level = -1
  return function()
    level = level + 1
    local frame = thread and coroutine.status(thread) == "suspended" and debug.getinfo(thread, level, "f")
    if frame then return level, frame.func end
  end
end

local function runs_old_code(task)
  for _, action in tasks.frames(thread_of(task)) do
    if code.is_outdated(action, state.codes) then return true end
  end
  return false
end

---Whether a task that a run started is in the middle of a function that has been edited.
---@param run reload.Run
function tasks.is_any_outdated(run)
  for _, call in ipairs(run.calls.list) do
    if call.name == "task" and runs_old_code(call.object) then return true end
  end
  return false
end

-- A table is merged where it is, and so does not count. A tween's goals are only read.
local function add_plain(list, name, value)
  list[#list + 1] = (type(value) ~= "table" or name == "goals") and type(value) ~= "thread" and value or false
end

-- A file's own locals are merged too.
local function add_function(list, action)
  list[#list + 1] = action
  for i = 1, native.is_lua_function(action) and math.huge or 0 do
    local name, value = debug.getupvalue(action, i)
    if not name then break end
    if not code.is_file_level(action, i, state.codes) then add_plain(list, name, value) end
  end
end

-- What its first steps have read: its locals, and how long it waits.
local function add_locals(list, thread)
  for level, action in tasks.frames(thread) do
    for i = 1, math.huge do
      local name, value = debug.getlocal(thread, level, i)
      if not name or name == "(temporary)" or i > 1 and not native.is_lua_function(action) then break end
      add_plain(list, name, value)
    end
  end
end

---`sinew.task`, at a top level. A task's first steps are part of the top level, so each run starts its own. That stands
---in for the one that is already under way.
function tasks.start(original, action, ...)
  local run, held, given = state.current --[[@as reload.Run]], table.pack(action, ...), {}
  for i = 1, held.n do
    if type(held[i]) == "function" then add_function(given, held[i]) else add_plain(given, nil, held[i]) end
  end
  given.version = code.changed_in(action, state.codes)
  local task = original(action, ...)
  add_locals(given, thread_of(task))
  local key = native.fingerprint(given, run.stand_ins)
  calls.note_object(run, "task", key, task, held, function(earlier) return not runs_old_code(earlier) end)
  return task
end

---`coroutine.create` and `coroutine.wrap`, at a top level.
function tasks.make_coroutine(original, action)
  local run, made, given = state.current --[[@as reload.Run]], original(action), {}
  add_function(given, action)
  local key = native.fingerprint(given, run.stand_ins)
  state.coroutines[made] = key
  calls.note_held(run, "coroutine", key, { action })
  return made
end

return tasks
