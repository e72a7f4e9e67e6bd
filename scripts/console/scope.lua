-- Compiles console lines as if they stood at the end of a file, with its locals in scope.

local native = require("reload.native")
local state = require("reload.state")

local scope = {}

local globals = _G

---@class console.Local
---@field value any
---@field window function? captures it, unless it is a constant that the compiler has folded away
---@field index integer? among the window's upvalues

---@return table<string, reload.Execution> by the file's name
local function executions()
  local found = {}
  for _, run in ipairs(state.runs) do
    for _, chunk in ipairs(run.chunks) do found[chunk.code.name] = chunk end
  end
  return found
end

---@return string[] names of the scripts that have run
function scope.files()
  local names = {}
  for name in pairs(executions()) do names[#names + 1] = name end
  return names
end

---@param wanted string a file or a module
---@return string? file
---@return string? problem
function scope.find_file(wanted)
  local known, stem = executions(), wanted:gsub("%.", "/")
  for _, name in ipairs { wanted:gsub("^%./", ""), stem .. ".lua", stem .. "/init.lua" } do
    if known[name] and known[name].window then return name end
    if known[name] then return nil, "the locals of " .. name .. " cannot be reached: it did not run to its end" end
  end
  return nil, ("the game has not run a file %s; it has run %s"):format(wanted, table.concat(scope.files(), ", "))
end

-- Compiles the file with one more function, which returns the constants, and lifts that out without running the file.
---@param text string
---@param names string[]
local function read_constants(text, names)
  local functions, _, ending = native.outline(text)
  local reader = " function() return " .. table.concat(names, ", ") .. " end"
  if ending then
    text = text:sub(1, ending.after) .. reader .. (ending.has_values and "," or " ") .. text:sub(ending.after + 1)
  else
    text = text .. "\n;return" .. reader
  end
  local chunk = native.read_chunk(string.dump(assert(load(text, "=console", "t"))), #functions + 2)
  return chunk:load((ending and ending.functions_before or #functions) + 1, "=console", {})()()
end

---@param file string
---@return table<string, console.Local>
function scope.locals_of(file)
  local execution, locals = executions()[file], {}
  local window = execution and execution.window
  if not window then return locals end
  for index = 1, math.huge do
    local name, value = debug.getupvalue(window, index)
    if not name then break end
    if name ~= "_ENV" then locals[name] = { value = value, window = window, index = index } end
  end

  local text, folded = execution.code.text, {}
  for name in pairs(text:find("<%s*const%s*>") and select(2, native.outline(text)) or {}) do
    if not locals[name] and name ~= "_ENV" then folded[#folded + 1] = name end
  end
  local values = #folded > 0 and { read_constants(text, folded) } or {}
  for i, name in ipairs(folded) do locals[name] = { value = values[i] } end
  return locals
end

---A line is an expression if it can be one, as in Lua's own interpreter.
---@param file string
---@param line string
---@return function? compiled
---@return string? problem
function scope.compile(file, line)
  if load("return " .. line, "=console", "t") then line = "return " .. line end
  local plain, problem = load(line, "=console", "t", globals)
  if not plain then return nil, problem end

  local locals, declarations, values, used = scope.locals_of(file), {}, {}, {}
  for name in line:gmatch("[%a_][%w_]*") do
    if locals[name] and not used[name] then
      used[name] = true
      declarations[#declarations + 1] = name .. (locals[name].window and "" or " <const>")
      values[#declarations] = locals[name].value
    end
  end
  if #declarations == 0 then return plain end

  local text = ("local %s = ...; return function(...) "):format(table.concat(declarations, ", ")) .. line .. "\nend"
  local maker, refusal = load(text, "=console", "t", globals)
  if not maker then return nil, refusal end
  local compiled = maker(table.unpack(values, 1, #declarations))
  for index = 1, math.huge do
    local name = debug.getupvalue(compiled, index)
    if not name then return compiled end
    local found = locals[name]
    if found and found.window then debug.upvaluejoin(compiled, index, found.window, found.index) end
  end
end

return scope
