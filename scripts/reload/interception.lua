-- Stands between a game and the functions whose calls the reloader must know of.

local calls = require("reload.calls")
local creations = require("reload.creations")
local loading = require("reload.loading")
local members = require("reload.members")
local native = require("reload.native")
local once = require("reload.once")
local run = require("reload.run")
local state = require("reload.state")
local tasks = require("reload.tasks")

local interception = {}

local api, io = _G.sinew, _G.io

local function running() return state.current --[[@as reload.Run]] end

local function make_object(original, ...)
  if not calls.running() then return original(...) end
  return calls.unnoted(creations.make, running(), original, ...)
end

-- A scene's nodes and bodies are its own to keep in step with its file, so they are made outside the run.
local function build_scene(call) return run.call(nil, nil, call.original, call.source, call.options) end

local function make_scene(original, source, options)
  if not calls.running() then return original(source, options) end
  return make_object(build_scene, { original = original, source = source, options = options })
end

local function bind(original, actions)
  calls.ask("input.bind", original, actions)
  for action in pairs(actions) do running().calls.actions[action] = true end
end

-- A log that is still open, or that is added to, must not be begun again.
local function open_file(original, name, mode, ...)
  loading.on_open(name, mode)
  if not state.current or type(mode) ~= "string" or not mode:find("^[wa]") then return original(name, mode, ...) end
  local file, problem, number = calls.ask("io.open", original, name, mode)
  if not file then return file, problem, number end
  local self = running()
  if native.serial(file) >= self.spans[1] then return file end
  local stand_in = io.type(file) == "closed file" and mode:find("^w") and original(name, mode) or io.tmpfile()
  self.stand_ins[stand_in] = file
  return stand_in
end

local function write_file(original, file, ...)
  if file ~= io.stdout and file ~= io.stderr then return original(file, ...) end
  return calls.ask("file:write", original, file, ...)
end

local function read_lines(original, ...)
  loading.on_open((...))
  return original(...)
end

-- Its answer may differ from the last run's, which is the point of it.
local function tune(original, name, ...)
  local value = original(name, ...)
  running().tuned[name] = true
  return value
end

local HANDLERS = {
  ["physics.body"] = make_object, ["physics.joint"] = make_object,
  ["sinew.character"] = make_object, ["sinew.scope"] = make_object,
  ["sinew.light"] = make_object, ["sinew.material"] = make_object, ["sinew.particles"] = make_object,
  ["sinew.scene"] = make_scene, ["sinew.navmesh"] = make_object, ["audio.bus"] = make_object,
  ["sinew.tick"] = function() return running().start.tick end,
  ["sinew.time"] = function() return running().start.time end,
  ["sinew.task"] = tasks.start,
  ["coroutine.create"] = tasks.make_coroutine, ["coroutine.wrap"] = tasks.make_coroutine,
  ["sinew.tune"] = tune,
  ["sinew.once"] = function(...) once.call(running(), ...) end,
  ["input.bind"] = bind,
  ["file:write"] = write_file,
  load = loading.on_load,
}

-- These are intercepted outside top levels too.
local CONSTANT_HANDLERS = {
  ["sinew.watch"] = function(...) once.watch(state.current, ...) end,
  ["io.open"] = open_file, ["io.lines"] = read_lines,
  require = loading.on_require, loadfile = loading.on_loadfile, dofile = loading.on_dofile,
}

local UNTOUCHED = {}
for name in ("wait wait_ticks dt vec3 hash stats validate"):gmatch("%S+") do UNTOUCHED["sinew." .. name] = true end

local function intercept(module, key, name)
  local original = rawget(module, key)
  if type(original) ~= "function" or native.is_lua_function(original) or UNTOUCHED[name] then return end
  local handler = CONSTANT_HANDLERS[name] or HANDLERS[name] or function(...) return calls.ask(name, ...) end
  rawset(module, key, native.intercept(original, handler, CONSTANT_HANDLERS[name] ~= nil))
end

function interception.install()
  local modules = { sinew = api }
  for name, module in pairs(api) do
    if type(module) == "table" and name ~= "quat" then modules[name] = module end
  end
  for prefix, module in pairs(modules) do
    for key in pairs(native.copy(module)) do intercept(module, key, prefix .. "." .. key) end
  end
  members.find_kinds(modules)

  for name in ("print warn require load loadfile dofile"):gmatch("%S+") do intercept(_G, name, name) end
  for key in ("open lines write"):gmatch("%S+") do intercept(io, key, "io." .. key) end
  for key in ("time date clock remove rename execute"):gmatch("%S+") do intercept(_G.os, key, "os." .. key) end
  for key in ("create wrap"):gmatch("%S+") do intercept(_G.coroutine, key, "coroutine." .. key) end
  intercept(debug.getmetatable(io.stdout).__index, "write", "file:write")
end

return interception
