-- Applies saved files to the running game. docs/live-editing.md has the rules; the host makes it all or
-- nothing, with a snapshot.
--
--   code.lua       compiles a file; matching.lua and renames.lua say which function and local is which
--   run.lua        runs a top level again, with loading.lua for its modules, calls.lua and creations.lua for the
--                  engine, shared.lua for globals, tasks.lua and once.lua
--   values.lua     merges the values it gives into the live ones, with pairing.lua, lists.lua, moves.lua,
--                  counters.lua and conflicts.lua
--   settling.lua   walks the heap, where closures.lua gives the closures that the game holds their new code
--   lazy.lua, spellings.lua, labels.lua, fields.lua, caches.lua and copies.lua bring the edit into what the game has
--                  made, with flows.lua and inspection.lua
--   cursors.lua and suspended.lua bring it into calls that are under way, with frames.lua
--   influence.lua  finds what the save could not reach, for report.lua; past.lua names what is left, with callers.lua

local caches = require("reload.caches")
local closures = require("reload.closures")
local code = require("reload.code")
local copies = require("reload.copies")
local creations = require("reload.creations")
local cursors = require("reload.cursors")
local fields = require("reload.fields")
local Frame = require("reload.frames")
local influence = require("reload.influence")
local Inspection = require("reload.inspection")
local interception = require("reload.interception")
local labels = require("reload.labels")
local lazy = require("reload.lazy")
local loading = require("reload.loading")
local native = require("reload.native")
local once = require("reload.once")
local past = require("reload.past")
local Report = require("reload.report")
local run = require("reload.run")
local settling = require("reload.settling")
local spellings = require("reload.spellings")
local state = require("reload.state")
local suspended = require("reload.suspended")
local tasks = require("reload.tasks")
local values = require("reload.values")
local words = require("reload.words")

local each = native.next
local reloader = { run_file = loading.run_file }

local api, loaded = _G.sinew, _G.package.loaded

---@param path string
---@param loader fun(path: string)
function reloader.watch_asset(path, loader)
  state.assets[path] = state.assets[path] or { stamp = native.read_stamp(path), loaders = {} }
  table.insert(state.assets[path].loaders, loader)
end

---Calls `sinew.load`, and notes which functions it runs.
function reloader.run_load(load, arguments)
  state.is_loading = true
  run.call(nil, state.ran_at_start["sinew.load"], load, arguments)
  state.is_loading = false
end

---The function that captures a file's locals.
---@param name string
---@return function?
function reloader.window_of(name)
  for _, last in ipairs(state.runs) do
    for _, chunk in ipairs(last.chunks) do
      if chunk.code.name == name then return chunk.window end
    end
  end
end

-- The main file, or a data file, is missing only in the middle of a save.
---@param last reload.Run
---@return reload.Source[]
local function changed_sources(last)
  local changed = {}
  for i, source in ipairs(last.sources) do
    local text = loading.read(source)
    if text ~= source.text and (text or last.module or i > 1) then changed[#changed + 1] = source end
  end
  return changed
end

---@param watch reload.Watch
local function new_text_of(watch)
  local text = native.read_bytes(watch.path)
  return text ~= watch.text and text or nil
end

-- The warnings about files that the game goes on without, by path.
---@return table<string, string>
local function find_absent()
  local absent = {}
  for _, last in ipairs(state.runs) do
    for _, source in ipairs(last.sources) do
      if loading.is_emptied(source) then
        absent[source.path] = source.name .. " is empty, so the game keeps its code: save it with a comment to clear it"
      end
    end
  end
  for _, watch in ipairs(state.watches) do
    if not native.read_bytes(watch.path) then
      absent[watch.path] = watch.name .. " is gone, so the game keeps what it last read: put it back, or end its watch"
    end
  end
  return absent
end

function reloader.is_behind()
  local absent = find_absent()
  for path in each, absent do
    if not state.absent[path] then return true end
  end
  for path in each, state.absent do
    if not absent[path] then return true end
  end
  for _, last in ipairs(state.runs) do
    if #changed_sources(last) > 0 then return true end
  end
  for _, watch in ipairs(state.watches) do
    if new_text_of(watch) then return true end
  end
  for path, asset in each, state.assets do
    if asset.stamp ~= native.read_stamp(path) then return true end
  end
  return false
end

---@param report reload.Report
local function reload_assets(report)
  local folder = native.path_of(".") .. "/"
  for path, asset in pairs(state.assets) do
    if asset.stamp ~= native.read_stamp(path) then
      asset.stamp = native.read_stamp(path)
      for _, loader in ipairs(native.copy(asset.loaders)) do loader(path) end
      report:add_file(path:sub(1, #folder) == folder and path:sub(#folder + 1) or path)
    end
  end
end

-- Whether the top level would do just what it did: the edit is all in functions that it never called.
---@param last reload.Run
---@param changed reload.Source[]
local function leaves_top_level_alone(last, changed)
  for _, source in ipairs(changed) do
    local file, text = source.code, loading.read(source)
    if not (file and text) then return false end
    code.compile(file, text)
    local edit = file.edit --[[@as reload.Edit]]
    if each(edit.renames) then return false end
    for _, lineages in ipairs { edit.changed, edit.captures_more } do
      for lineage in each, lineages do
        if last.ran[code.unversioned_tag(file, lineage)] then return false end
      end
    end
  end
  return not tasks.is_any_outdated(last)
end

---@param last reload.Run
---@return reload.Run
local function run_again(last, report, module)
  local this = run.new(module or last.module, last, report)
  if not last.module then
    run.execute(this, loading.run_source, this, nil, last.sources[1].name, last.sources[1].path)
  elseif module == false then
    run.execute(this, function() end)
  else
    run.execute(this, loading.require, this.module)
  end
  once.finish(this)
  for i = #state.runs, 1, -1 do
    if state.runs[i] == last and module == false then table.remove(state.runs, i) end
    if state.runs[i] == last then state.runs[i] = this end
  end
  return this
end

---@param last reload.Run
---@param this reload.Run
---@param report reload.Report
local function carry_random_numbers(last, this, report)
  if this.random == last.random then return end
  if native.random_state() == last.random then
    native.random_state(this.random)
  else
    report:warn("the top level draws other random numbers, but the game goes on with the sequence it has: :rerun")
  end
end

---@param last reload.Run
---@param this reload.Run
local function dropped_files(last, this)
  local kept, dropped = {}, {}
  for _, chunk in ipairs(this.chunks) do kept[chunk.code] = true end
  for _, chunk in ipairs(last.chunks) do
    if not kept[chunk.code] then dropped[#dropped + 1], kept[chunk.code] = chunk.code, true end
  end
  return dropped
end

---@param file reload.Code
---@param only_renames boolean
---@param report reload.Report
local function report_functions(file, only_renames, report)
  local edit = file.edit --[[@as reload.Edit]]
  for lineage, entry in pairs(edit.changed) do
    if lineage ~= 0 and file.index_of[lineage] and lineage <= edit.last_lineage then
      local title, tag = entry.is_named and entry.title or code.describe(entry), code.unversioned_tag(file, lineage)
      local is_told = state.ran_at_start["sinew.load"][tag] or state.ran_at_start["sinew.once"][tag]
      report:note("changed", title)
      if words.sets_up(entry.title) and not (only_renames or is_told) and sinew.tick() > 0 then
        report:warn("%s:%d: anything that %s has already set up stays as it was: have it run again, or :rerun",
          file.name, entry.line, title)
      end
    end
  end
end

---@param last reload.Run
---@param changed reload.Source[]
---@param report reload.Report
---@param module (string|false)? to require in place of the run's own, or false to end the run
---@return reload.Effect
local function reload_run(last, changed, report, module)
  local job = { run = last, files = {}, dropped_files = {}, old_file_cells = closures.cells_of(last) }
  for _, source in ipairs(changed) do report:add_file(source.name) end
  if module == nil and #changed > 0 and leaves_top_level_alone(last, changed) then
    for _, source in ipairs(changed) do source.text = source.code.text end
  else
    job.run = run_again(last, report, module)
    job.dropped_files = dropped_files(last, job.run)
  end

  local effect, seen, renamed = { edits = {} }, {}, spellings.find()
  local field_edits, relabelled, inspection = fields.find(renamed), labels.find(renamed), Inspection.new()
  for _, label in ipairs(relabelled) do labels.inspect(label, inspection, report) end
  for _, chunk in ipairs(job.run.chunks) do
    local file = chunk.code
    if file.edit and not seen[file] then
      job.files[#job.files + 1], seen[file] = file, true
      local only_renames = spellings.is_all(file, renamed, field_edits, relabelled)
      effect.edits[#effect.edits + 1] = { code = file, edit = file.edit, only_renames = only_renames }
      report_functions(file, only_renames, report)
      copies.inspect_literals(file, inspection, report)
    end
  end
  if job.run ~= last then
    job.merge = values.merge(last, job.run, renamed)
    effect.merge = job.merge
    carry_random_numbers(last, job.run, report)
    run.close(job.run)
  end
  local threads, holders = settling.settle(job, report)
  lazy.update(job.run, effect, report)
  if job.merge and #job.merge.changes + #job.merge.shifts > 0 then
    local frames = Frame.all_in(threads)
    suspended.update(job.merge, frames)
    if sinew.tick() > 0 then
      cursors.update(job.merge, frames, inspection)
      copies.inspect(job.merge, inspection)
    end
  end
  spellings.apply(renamed, field_edits, threads, holders, inspection, report)
  caches.update(job.run, holders, effect, report)
  for _, file in ipairs(job.files) do file.edit = nil end
  if job.merge then creations.rejoin_groups(job.run.creations) end
  return effect
end

local function is_influenced(ran, effects)
  for _, effect in ipairs(effects) do
    local functions, named = influence.find(ran, effect, true)
    if #functions + #named > 0 then return true end
  end
  return false
end

local function names_module(text, module)
  return text and (text:find('"' .. module .. '"', 1, true) or text:find("'" .. module .. "'", 1, true))
end

-- For a module that was required while the game played: false if no file requires it any more, or the name that the
-- edit requires in its place.
---@param last reload.Run
---@param effects reload.Effect[]
---@return (string|false)?
local function fate_of(last, effects)
  local module, was_named, successors = last.module --[[@as string]], false, {}
  for _, effect in ipairs(effects) do
    for _, edited in ipairs(effect.edits) do
      if names_module(edited.edit.text, module) then
        was_named = true
        for name in edited.code.text:gmatch("require%s*%(?%s*[\"']([%w_./-]+)[\"']%s*[^%s.]?") do
          if not (names_module(edited.edit.text, name) or loaded[name]) then successors[#successors + 1] = name end
        end
      end
    end
  end
  local is_deleted = last.sources[1] and not loading.read(last.sources[1])
  if is_deleted then return #successors == 1 and successors[1] end
  for _, other in ipairs(was_named and state.runs or {}) do
    for _, source in ipairs(other ~= last and other.sources or {}) do
      if names_module(loading.read(source), module) then return nil end
    end
  end
  if was_named then return false end
end

-- Each comes after those whose modules its files name, so that a `require` finds today's values.
---@return reload.Run[]
local function runs_in_order()
  local order, seen = {}, {}
  local function visit(last)
    if seen[last] then return end
    seen[last] = true
    for _, source in ipairs(last.module and changed_sources(last) or {}) do
      local text = loading.read(source)
      for _, other in ipairs(state.runs) do
        for module in each, other.modules do
          if names_module(text, module) then visit(other) end
        end
      end
    end
    order[#order + 1] = last
  end
  for _, last in ipairs(state.runs) do visit(last) end
  return order
end

local function is_current(last)
  for _, other in ipairs(state.runs) do
    if other == last then return true end
  end
end

---@param report reload.Report
---@param tuned string? a name for which sinew.tune has a new value
---@return reload.Effect[]
local function reload_scripts(report, tuned)
  local effects = {}
  for _, last in ipairs(runs_in_order()) do
    if is_current(last) then
      local changed, module = changed_sources(last), nil
      if last.module then module = fate_of(last, effects) end
      if #changed > 0 or module ~= nil or last.tuned[tuned] or last.module and is_influenced(last.ran, effects) then
        effects[#effects + 1] = reload_run(last, changed, report, module)
      end
    end
  end
  return effects
end

---@param effects reload.Effect[]
---@param report reload.Report
local function reload_data(effects, report)
  for _, watch in ipairs(native.copy(state.watches)) do
    local text = new_text_of(watch)
    if text or is_influenced(watch.ran, effects) then
      if text and watch.text then report:add_file(watch.name) else report:note("applied", watch.name) end
      watch.text, watch.ran = text or watch.text, {}
      run.call(nil, watch.ran, watch.action, watch.text)
    end
  end
  for path, file in pairs(state.unwatched) do
    local bytes = native.read_bytes(path)
    if bytes and file.bytes and bytes ~= file.bytes then
      file.bytes = bytes
      report:add_file(file.name)
      report:warn("what %s made of %s stays: use require or sinew.watch, or :rerun", file.reader, file.name)
    end
  end
end

---@param effects reload.Effect[]
---@param report reload.Report
local function warn_of_the_past(effects, report)
  for _, effect in ipairs(sinew.tick() > 0 and effects or {}) do
    local filter = influence.find_filter(effect)
    if filter then report:warn("%s has changed, but what it has already sorted stays where it is: :rerun", filter) end
  end
  for name, ran in pairs(state.ran_at_start) do
    for _, effect in ipairs(effects) do
      local functions, named = influence.find(ran, effect)
      local is_itself = #functions == 1 and functions[1] == name
      table.move(named, 1, #named, #functions + 1, functions)
      if is_itself then
        report:warn("%s has changed, but does not run again: :rerun", name)
      elseif #functions > 0 then
        report:warn("%s ran with the old %s, and what it made then stays: :rerun", name, Report.list(functions))
      end
    end
  end
  if sinew.tick() > 0 then past.report(effects, report) end
end

---@param names string[] the model files that have just been loaded again
---@return string report
function reloader.apply(names)
  local report, had_load = Report.new(), rawget(api, "load") ~= nil
  for _, name in ipairs(names) do report:add_file(name) end
  reload_assets(report)
  local effects = reload_scripts(report)
  reload_data(effects, report)
  local absent = find_absent()
  for path, warning in pairs(absent) do
    if not state.absent[path] then report:warn("%s", warning) end
  end
  state.absent = absent
  warn_of_the_past(effects, report)
  for tag in each, state.ran_in_save do state.ran_at_start["sinew.once"][tag], state.ran_in_save[tag] = true, nil end
  if rawget(api, "load") and not had_load then report:warn("sinew.load is new, and does not run at a save: :rerun") end
  for _, name in ipairs(report.files) do
    local reloaded = rawget(api, "reloaded")
    if reloaded then reloaded(name) end
  end
  return report:text()
end

---Does for a tuned value what a save of its default would. History may come through here on code that is older than
---the files, so it reads none.
---@param name string
---@return string warnings
function reloader.retune(name)
  local report = Report.new()
  state.pinned = {}
  for _, last in ipairs(state.runs) do
    for _, source in ipairs(last.sources) do state.pinned[source.path] = source.text end
  end
  warn_of_the_past(reload_scripts(report, name), report)
  state.pinned = nil
  return (table.concat(report.warnings, "\n"):gsub(":rerun", ":restart")) -- which keeps what has been tuned
end

if not code.works_with_this_lua() then
  warn("this build of Lua has a bytecode format that Sinew cannot read, so saved scripts need :restart")
  return { is_behind = reloader.is_behind, apply = reloader.apply, watch_asset = reloader.watch_asset }
end
interception.install()
return reloader
