-- Applies saved files to the running game. docs/live-editing.md has the rules; the host makes it all or
-- nothing, with a snapshot.
--
--   code.lua       compiles a file, and matching.lua says which function is which
--   run.lua        runs its top level, with creations.lua and replay.lua for bodies, and shared.lua for globals
--   values.lua     merges the values it gives into the live ones
--   closures.lua   gives the closures that the game holds their new code

local closures = require("reload.closures")
local code = require("reload.code")
local creations = require("reload.creations")
local native = require("reload.native")
local run = require("reload.run")
local shared = require("reload.shared")
local values = require("reload.values")

---@class reload.File
---@field module string? nil for the main file
---@field path string
---@field text string
---@field code reload.Code
---@field run reload.Run the latest
---@field first_spans integer[]
---@field registered table<any, true> what later runs put in other files' tables

---@class reload.Asset
---@field stamp integer
---@field loaders fun(path: string)[]

local reloader = {}

local loaded, api = _G.package.loaded, _G.sinew

---@type reload.File[] in the order they finished loading, which puts each after those it requires
local files = {}
---@type table<string, reload.Code> by module
local codes = {}
local code_count = 0
---@type table<string, reload.Asset>
local assets = {}

---@param file reload.File
---@param this reload.Run
---@param last reload.Run?
---@return reload.Root[]
local function roots_of(file, this, last, live_fields)
  local function set_module(value)
    if file.module then loaded[file.module] = value == nil or value end
  end
  local roots = {
    { was = last and last.window, now = this.window },
    { was = last and last.value, now = this.value, set = set_module },
  }
  shared.add_roots(last and last.writes or {}, this.writes, live_fields, roots, this.creations.stand_ins)
  table.move(this.creations.roots, 1, #this.creations.roots, #roots + 1, roots)
  this.baseline = values.baseline(roots, run.made_within(this.spans), this.creations.stand_ins)
  this.creations.roots, this.creations.stand_ins = {}, {}
  return roots
end

---Runs a file for the first time. The arguments are those of MODULES_RUNNER in bindings/host/lua/modules.h.
function reloader.run_file(top_level, module, name, path, text)
  if not path then return (run.call(nil, top_level, module, name)) end
  local key = module or ""
  if not codes[key] then
    code_count = code_count + 1
    codes[key] = code.new(code_count, name)
  end
  local file = { module = module, path = path, text = text, code = codes[key], run = run.new() }
  file.first_spans, file.registered = file.run.spans, setmetatable({}, { __mode = "k" })
  run.execute(file.run, file, code.compile(file.code, text, top_level))
  if module and file.run.value == nil then file.run.value = loaded[module] end
  roots_of(file, file.run)

  for i = #files, 1, -1 do -- the game has cleared its entry in package.loaded, and required it afresh
    if files[i].module == module then table.remove(files, i) end
  end
  files[#files + 1] = file
  return file.run.value
end

---@param file reload.File
---@return reload.Root[]
local function run_again(file)
  local last = file.run
  local top_level = code.compile(file.code, file.text)
  local this, live_fields = run.new(last), shared.undo(last.writes)
  local live_module, live_random = loaded[file.module], native.random_state(this.start.random)
  run.execute(this, file, top_level)
  native.random_state(live_random)
  if file.module then -- some modules store themselves, and return nothing
    if this.value == nil and not rawequal(loaded[file.module], live_module) then this.value = loaded[file.module] end
    loaded[file.module] = live_module
  end
  run.unbind_dropped_actions(this, last)
  file.run = this
  return roots_of(file, this, last, live_fields)
end

-- Tables keep their identity, and so do other files' closures. The file's own take the new code.
---@param file reload.File
---@param merge reload.Merge
local function replacements_for(file, merge)
  local replacements = {}
  for _, now in ipairs(merge.pairs) do
    local was = merge.old_of[now]
    if code.file_of(native.tag_of(now)) == file.code.id then replacements[was] = now else replacements[now] = was end
  end
  return replacements
end

---@param file reload.File
---@param merge reload.Merge
local function remove_doubles(file, merge, receivers)
  local is_from_first_run = run.made_within(file.first_spans)
  local registrar = { is_fresh = run.made_within(file.run.spans), old_of = merge.old_of, registered = file.registered }
  function registrar.is_leftover(value)
    return not merge.new_of[value] and not registrar.is_fresh(value)
      and (file.registered[value] or is_from_first_run(value)) == true and not merge.old[value]
  end
  for _, receiver in ipairs(receivers) do
    if not merge.old[receiver] then shared.remove_doubles(receiver, registrar) end
  end
end

---@param file reload.File
---@param warnings string[]
local function reload_file(file, warnings)
  local last = file.run
  local old_file_cells = closures.cells_of(last.window)
  local roots = run_again(file)
  local this = file.run
  local merge = values.merge(last.baseline, this.baseline, roots)
  local replacements = replacements_for(file, merge)

  local found, threads, holders, receivers =
    native.survey(replacements, file.code.id, this.spans[1], this.spans[#this.spans])
  remove_doubles(file, merge, receivers)
  closures.join_cells(found, merge.cells)
  for was, now in native.next, merge.new_of do
    if replacements[was] then native.take_serial(now, was) end
  end
  local survey = { closures = found, threads = threads, old_file_cells = old_file_cells }
  closures.upgrade(file.code, this.window, survey, replacements, warnings)
  holders[#holders + 1] = file.registered
  native.swap(replacements, holders)
  creations.rejoin_groups(this.creations)
end

---The function that captures a file's locals.
---@param name string
---@return function?
function reloader.window_of(name)
  for _, file in ipairs(files) do
    if file.code.name == name then return file.run.window end
  end
end

---@param path string
---@param loader fun(path: string)
function reloader.watch_asset(path, loader)
  assets[path] = assets[path] or { stamp = native.read_stamp(path), loaders = {} }
  table.insert(assets[path].loaders, loader)
end

---@param file reload.File
---@return string?
local function changed_text(file)
  local text = native.read_text(file.code.name, file.path)
  return text ~= file.text and text or nil
end

function reloader.is_behind()
  for _, file in ipairs(files) do
    if changed_text(file) then return true end
  end
  for path, asset in native.next, assets do
    if asset.stamp ~= native.read_stamp(path) then return true end
  end
  return false
end

---@param names string[]
local function reload_assets(names)
  local folder = native.game_folder() .. "/"
  for path, asset in pairs(assets) do
    if asset.stamp ~= native.read_stamp(path) then
      asset.stamp = native.read_stamp(path)
      for _, loader in ipairs(native.copy(asset.loaders)) do loader(path) end
      names[#names + 1] = path:sub(1, #folder) == folder and path:sub(#folder + 1) or path
    end
  end
end

---@param names string[] the model files that have just been loaded again
function reloader.apply(names)
  local warnings = {}
  reload_assets(names)
  for _, file in ipairs(native.copy(files)) do
    local text = changed_text(file)
    if text then
      file.text = text
      reload_file(file, warnings)
      names[#names + 1] = file.code.name
    end
  end
  for _, name in ipairs(names) do
    local reloaded = rawget(api, "reloaded")
    if reloaded then reloaded(name) end
  end
  for _, warning in ipairs(warnings) do warn(warning) end
end

if not code.works_with_this_lua() then
  warn("this build of Lua has a bytecode format that Sinew cannot read, so saved scripts need :restart")
  return { is_behind = reloader.is_behind, apply = reloader.apply, watch_asset = reloader.watch_asset }
end
run.intercept_the_api()
return reloader
