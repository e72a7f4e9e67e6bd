-- The calls that are suspended in tasks and coroutines: their text, their variables and their `for` loops.

local code = require("reload.code")
local native = require("reload.native")
local slots = require("reload.slots")
local state = require("reload.state")
local tasks = require("reload.tasks")

local globals, LOOP_STATE = _G, "(for state)"

---@class reload.Local
---@field name string
---@field value any
---@field place integer

---@class reload.Loop
---@field state reload.Local[] Lua's own: index, turns left and step; or iterator, table, key and what to close
---@field variable reload.Local the first that the script sees

---@class reload.Frame
---@field thread thread
---@field level integer
---@field action function
---@field title string
---@field text string of the function as it is now, from its first line to the one that the call has reached
---@field whole_text string
---@field locals reload.Local[]
---@field loops reload.Loop[]
local Frame = {}
Frame.__index = Frame

local function lines_from(text, offset, count)
  local stop = offset
  for _ = 1, count do stop = text:find("\n", stop + 1, true) or #text end
  return text:sub(offset + 1, stop)
end

---@param self reload.Frame
local function read_locals(self)
  local hidden = {}
  for place = 1, math.huge do
    local name, value = debug.getlocal(self.thread, self.level, place)
    if not name or name == "(temporary)" then break end
    local list = name == LOOP_STATE and hidden or self.locals
    list[#list + 1] = { name = name, value = value, place = place }
    if name ~= LOOP_STATE and hidden[1] then
      self.loops[#self.loops + 1], hidden = { state = hidden, variable = list[#list] }, {}
    end
  end
end

---@param threads thread[]
---@return reload.Frame[] those of the game's own functions
function Frame.all_in(threads)
  local frames = {}
  for _, thread in ipairs(threads) do
    for level, action in tasks.frames(thread) do
      local tag = native.tag_of(action)
      local file = tag ~= 0 and code.find(state.codes, code.file_of(tag))
      local entry = file and code.entry_of(file, code.lineage_of(tag))
      if file and entry and entry.offset and entry.offset >= 0 then
        local info = debug.getinfo(thread, level, "Sl")
        frames[#frames + 1] = setmetatable({
          thread = thread, level = level, action = action, title = entry.title, locals = {}, loops = {},
          text = lines_from(file.text, entry.offset, info.currentline - info.linedefined + 1),
          whole_text = lines_from(file.text, entry.offset, info.lastlinedefined - info.linedefined + 1),
        }, Frame)
        read_locals(frames[#frames])
      end
    end
  end
  return frames
end

---@param variable reload.Local
function Frame:set(variable, value)
  variable.value = value
  debug.setlocal(self.thread, self.level, variable.place, value)
end

---The value of an expression such as `level.waves`, where a local is declared. Any other kind gives nil.
---@param before reload.Local
function Frame:value_of(expression, before)
  local root, rest = expression:match("^%s*([%a_][%w_]*)([%w_.]*)%s*$")
  if not root then return nil end
  local value = slots.get(slots.place_of(self.action, root) and self.action or globals, root)
  for _, variable in ipairs(self.locals) do
    if variable.name == root and variable.place < before.place then value = variable.value end
  end
  for key in rest:gmatch("[%w_]+") do value = type(value) == "table" and rawget(value, key) or nil end
  return value
end

---For a loop that counts up by one: its limit, and the text of that.
---@param loop reload.Loop
---@return integer? limit
---@return string expression
function Frame:limit_of(loop)
  local index, turns, step = loop.state[1].value, loop.state[2].value, loop.state[3].value
  if #loop.state ~= 3 or math.type(step) ~= "integer" or step ~= 1 then return nil, "" end
  local inner, heads = 0, {}
  for _, other in ipairs(self.loops) do
    local is_namesake = #other.state == 3 and other.variable.name == loop.variable.name
    if is_namesake and other.variable.place > loop.variable.place then inner = inner + 1 end
  end
  for head in self.text:gmatch("%f[%w_]for%s+" .. loop.variable.name .. "%s*=[^,]+,%s*(.-)%s+do%f[^%w_]") do
    heads[#heads + 1] = head
  end
  return index + turns, heads[#heads - inner] or ""
end

return Frame
