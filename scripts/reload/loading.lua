-- How a game's code comes in: by `require`, or by a searcher of its own with `load` or `loadfile`. Each file is
-- compiled so that its functions can be replaced, and noted as a source of the run under way.

local code = require("reload.code")
local native = require("reload.native")
local run = require("reload.run")
local shared = require("reload.shared")
local state = require("reload.state")

local loading = {}

local globals, loaded = _G, _G.package.loaded

-- For each module that is being required, whether Sinew's own searcher found it.
---@type { is_plain: boolean? }[]
local requiring = {}

---Whether a script of several lines has been saved with none. That is a slip, or an editor half way through a save.
---@param source reload.Source
function loading.is_emptied(source)
  local file = not source.is_data and state.codes[source.name]
  if not (file and file.text) then return false end
  local text = native.read_text(source.name, source.path)
  return text and not text:find("%S") and file.text:find("%S[ \t\r]*\n%s*%S") ~= nil or false
end

---@param source reload.Source
---@return string?
function loading.read(source)
  if state.pinned and state.pinned[source.path] then return state.pinned[source.path] end
  if source.is_data and state.written[source.path] then return source.text end
  if source.is_data then return native.read_bytes(source.path) end
  local text = native.read_text(source.name, source.path)
  return text and not text:find("%S") and loading.is_emptied(source) and state.codes[source.name].text or text
end

---@param self reload.Run
local function add_source(self, name, path, is_data)
  for _, source in ipairs(self.sources) do
    if source.path == path then return source end
  end
  local source = { name = name, path = path, is_data = is_data }
  source.text = loading.read(source)
  self.sources[#self.sources + 1] = source
  return source
end

local function share_of_lines(text, other)
  local lines, count, found = {}, 0, 0
  for line in other:gmatch("%S[^\r\n]*") do lines[line] = true end
  for line in text:gmatch("%S[^\r\n]*") do count, found = count + 1, found + (lines[line] and 1 or 0) end
  return count > 0 and found / count or 0
end

-- A new file that is much like one that has gone from the disk is that file, renamed.
---@param self reload.Run
---@return reload.Code?
local function find_renamed(self, name, text)
  local best, best_share = nil, 0.5
  for _, source in ipairs(self.last and self.last.sources or {}) do
    if source.code and source.code.name == source.name and not loading.read(source) then
      local share = share_of_lines(text, source.code.text)
      if share >= best_share then best, best_share = source.code, share end
    end
  end
  if best then
    self.report:note("renamed", best.name .. " to " .. name)
    state.codes[best.name], best.name, best.top_level = nil, name, nil
  end
  return best
end

---@param self reload.Run
---@return reload.Code
local function code_for(self, key, name, text)
  if not state.codes[key] then
    state.code_count = state.code_count + 1
    state.codes[key] = find_renamed(self, name, text) or code.new(state.code_count, name)
  end
  return state.codes[key]
end

---@param self reload.Run
---@param file reload.Code
local function execute(self, file, top_level, ...)
  local chunk = { code = file }
  self.chunks[#self.chunks + 1] = chunk
  local results = table.pack(top_level(...))
  local has_window = code.is_window(file, results[1])
  chunk.window, chunk.value = has_window and results[1] or nil, results[has_window and 2 or 1]
  return table.unpack(results, has_window and 2 or 1, results.n)
end

---@param self reload.Run
function loading.run_source(self, module, name, path)
  local source = add_source(self, name, path)
  source.text = source.text or self.last.sources[1].text -- the main file is in the middle of being saved
  source.code = code_for(self, name, name, source.text)
  return (execute(self, source.code, code.compile(source.code, source.text), module, name))
end

-- Sinew's own modules keep no state that an edit could change.
local function run_built_in(module, name, text)
  if state.built_ins[module] == nil then
    state.built_in_texts[module] = text
    state.built_ins[module] = run.call(nil, nil, assert(load(text, "@" .. name, "t", globals)), module, name)
  end
  if state.current then shared.observe(state.current.observed, { state.built_ins[module] }) end
  return state.built_ins[module]
end

---@param self reload.Run
local function start(self, action, ...)
  local results = table.pack(run.execute(self, action, ...))
  run.close(self)
  for i = #state.runs, 1, -1 do -- the game has cleared its entry in package.loaded, and required it afresh
    if self.module and state.runs[i].module == self.module then table.remove(state.runs, i) end
  end
  table.insert(state.runs, self.module and #state.runs + 1 or 1, self)
  return table.unpack(results, 1, results.n)
end

---The arguments are those of MODULES_RUNNER in bindings/host/lua/modules.h.
function loading.run_file(module, name, path, text)
  if not path then return run_built_in(module, name, text) end
  if requiring[1] then requiring[#requiring].is_plain = true end
  if state.current then return loading.run_source(state.current, module, name, path) end
  local self = run.new(module)
  return start(self, loading.run_source, self, module, name, path)
end

-- A top level may go on without a module that is not there yet.
---@param self reload.Run
local function await_module(self, name)
  for pattern in tostring(globals.package.path):gmatch("[^;]+") do
    local file = pattern:gsub("%?", { ["?"] = name:gsub("%.", "/") })
    add_source(self, file, native.path_of(file))
  end
end

local function require_within_run(original, name)
  local self = state.current --[[@as reload.Run]]
  for _, other in ipairs(self.last and native.copy(state.runs) or {}) do
    if other ~= self.last and other.module and other.modules[name] and not self.module then run.absorb(self, other) end
  end
  self.modules[name], requiring[#requiring + 1] = true, {}
  local _ <close> = setmetatable({}, { __close = function(_, problem)
    requiring[#requiring] = nil
    if problem then await_module(self, name) end
  end })
  return original(name)
end

local stock_require = _G.require

---Loads the module of a run that is not the main file's.
function loading.require(name) return require_within_run(stock_require, name) end

---`require`, anywhere.
function loading.on_require(original, ...)
  local name = ...
  if type(name) ~= "string" or loaded[name] or name:find("^sinew%.") then return original(...) end
  if state.current then return require_within_run(original, name) end
  return start(run.new(name), require_within_run, original, name)
end

-- Two chunks of one name in a run are different code, unless they are the same text.
---@param self reload.Run
local function compile_chunk(self, name, text, ...)
  local key, count = name, 1
  self.chunk_texts = self.chunk_texts or {}
  while (self.chunk_texts[key] or text) ~= text do key, count = name .. "\0" .. count, count + 1 end
  self.chunk_texts[key] = text
  local file = code_for(self, key, name, text)
  code.compile(file, text)
  local top_level = file.chunk:load(0, "@" .. name, file.tags)
  if select("#", ...) > 0 then debug.setupvalue(top_level, 1, (...)) end
  return function(...)
    if state.current == self then return execute(self, file, top_level, ...) end
    return code.without_window(file, top_level(...))
  end
end

local function is_in_searcher() return requiring[1] and not requiring[#requiring].is_plain end

---`load`, at a top level.
function loading.on_load(original, ...)
  local text, name = ...
  local compiled, problem = original(...)
  if not compiled then return compiled, problem end
  if type(text) ~= "string" or text:byte() == 27 then return compiled end
  if type(name) ~= "string" or name == text then name = nil end
  if not (name and name:find("^@")) and not is_in_searcher() then return compiled end
  return compile_chunk(state.current, name and name:gsub("^[@=]", "") or "a searcher's chunk", text, select(4, ...))
end

local function note_unwatched(name, reader)
  local path = native.path_of(name)
  state.unwatched[path] = { name = name, reader = reader, bytes = native.read_bytes(path) }
end

---`loadfile`, anywhere.
function loading.on_loadfile(original, ...)
  local name = ...
  local compiled, problem = original(...)
  if type(name) ~= "string" then return compiled, problem end
  local path = native.path_of(name)
  local source = state.current and add_source(state.current, name, path)
  if not compiled then return compiled, problem end
  if not source then note_unwatched(name, "dofile or loadfile") end
  if not source or not source.text or source.text:byte() == 27 then return compiled end
  return compile_chunk(state.current, name, source.text, select(3, ...))
end

local stock_loadfile = _G.loadfile

---`dofile`, anywhere.
function loading.on_dofile(original, name)
  if type(name) ~= "string" then return original(name) end
  local compiled, problem = loading.on_loadfile(stock_loadfile, name)
  if not compiled then error(problem, 0) end
  return compiled()
end

---For a file that the game opens. One that a top level reads is a source of its run.
function loading.on_open(name, mode)
  if type(name) ~= "string" then return end
  if type(mode) == "string" and mode:find("[wa+]") then
    state.unwatched[native.path_of(name)], state.written[native.path_of(name)] = nil, true
  elseif state.current and is_in_searcher() then
    add_source(state.current, name, native.path_of(name))
  elseif state.current and mode ~= "rb" then
    add_source(state.current, name, native.path_of(name), true)
  elseif state.is_loading and mode ~= "rb" then
    note_unwatched(name, "sinew.load")
  end
end

return loading
