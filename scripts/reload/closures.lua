-- Gives the closures that a game already holds their new code, over the variables they captured.

local code = require("reload.code")
local native = require("reload.native")
local slots = require("reload.slots")
local tasks = require("reload.tasks")

local closures = {}

---@class reload.Variable
---@field name string
---@field owner integer the function that declares it
---@field id integer

---@class reload.Upgrade
---@field code reload.Code
---@field window function?
---@field window_places table<integer, integer> from a variable's id to its upvalue in the window
---@field old_file_cells table<lightuserdata, true>
---@field closures function[] the file's, of any version
---@field variables table<integer, reload.Variable[]> by function
---@field holders table<integer, table> by variable: see find_holders

---Points each fresh variable that has a live counterpart at that one.
---@param list function[]
---@param cells table<lightuserdata, [function, integer]>
function closures.join_cells(list, cells)
  for _, closure in ipairs(list) do
    for i = 1, math.huge do
      local id = debug.upvalueid(closure, i)
      if not id then break end
      local live = cells[id]
      if live then debug.upvaluejoin(closure, i, live[1], live[2]) end
    end
  end
end

---@param self reload.Upgrade
---@return reload.Variable[]
local function variables_of(self, index)
  local list = self.variables[index]
  if list then return list end
  list = {}
  for i = 1, math.huge do
    local name, owner, id = self.code.chunk:variable(index, i)
    if not name then break end
    list[i] = { name = name, owner = owner, id = id }
  end
  self.variables[index] = list
  return list
end

---@param self reload.Upgrade
local function index_of(self, closure)
  return self.code.index_of[code.lineage_of(native.tag_of(closure))]
end

-- A closure's own cell for a variable. One of the same name will not do if the edit has moved the variable
-- from the top level into a function.
---@param self reload.Upgrade
---@param variable reload.Variable
local function own_place(self, closure, variable)
  local old_name = self.code.edit.renames[variable.name]
  local place = slots.place_of(closure, variable.name) or old_name and slots.place_of(closure, old_name)
  if place and (variable.owner == 0 or not self.old_file_cells[debug.upvalueid(closure, place)]) then return place end
end

-- Finds the closures that hold a variable. Each is filed under the other cells it has from the same call, and
-- under `only` if they all have the same cell.
---@param self reload.Upgrade
---@param wanted reload.Variable
local function find_holders(self, wanted)
  local holders, only_cell = {}, nil
  for _, closure in ipairs(self.closures) do
    local index = index_of(self, closure)
    local variables, place = index and variables_of(self, index) or {}, nil
    for _, variable in ipairs(variables) do
      if variable.id == wanted.id then place = own_place(self, closure, variable) end
    end
    if place then
      local holder, cell = { closure, place }, debug.upvalueid(closure, place)
      holders.only = (only_cell == nil or only_cell == cell and holders.only) and holder
      only_cell = cell
      for _, variable in ipairs(variables) do
        local shared = variable.owner >= wanted.owner and own_place(self, closure, variable)
        if shared then holders[debug.upvalueid(closure, shared)] = holder end
      end
    end
  end
  return holders
end

-- A variable that a closure never captured may live on in another closure of the same call.
---@param self reload.Upgrade
---@param variable reload.Variable
local function borrow(self, closure, variable)
  local owner = self.code.functions[variable.owner]
  if owner and not (owner.locals and owner.locals[variable.name]) then return end -- one for each turn of a loop
  self.holders[variable.id] = self.holders[variable.id] or find_holders(self, variable)
  local holders = self.holders[variable.id]
  local holder = (not owner or owner.title == "sinew.load") and holders.only -- these run once
  for i = 1, owner and math.huge or 0 do
    local id = debug.upvalueid(closure, i)
    if holder or not id then break end
    holder = holders[id]
  end
  if holder then return holder[1], holder[2] end
end

---@param self reload.Upgrade
---@return function? new
---@return string? missing the variable that could not be found
local function remake(self, closure, index, factory)
  local new = factory()
  for i, variable in ipairs(variables_of(self, index)) do
    ---@type function?, integer?
    local source, place = self.window, self.window_places[variable.id]
    if not place then source, place = closure, own_place(self, closure, variable) end
    if variable.owner >= 0 then
      if not place then source, place = borrow(self, closure, variable) end
      if not place then return nil, variable.name end
    end
    if place then debug.upvaluejoin(new, i, source --[[@as function]], place) end
  end
  return new
end

---@param file reload.Code
---@param stale table<integer, string> from a tag to the reason that it still runs
local function note_suspended_calls(file, threads, stale)
  for _, thread in ipairs(threads) do
    for _, action in tasks.frames(thread) do
      local tag = native.tag_of(action)
      local entry = code.file_of(tag) == file.id and code.known_entry_of(file, tag)
      if entry and (entry.changed_in > code.version_of(tag) or not file.index_of[entry.lineage]) then
        stale[tag] = "a call of it is suspended in a task or coroutine; start that again (task:restart()), or :rerun"
      end
    end
  end
end

-- A deleted function is remembered while it is in use, and through the next save, which may bring it back.
---@param file reload.Code
local function forget_unused(file, stale)
  local in_use, deleted = {}, {}
  for tag in pairs(stale) do in_use[code.lineage_of(tag)] = true end
  for _, entry in ipairs(file.deleted) do
    if in_use[entry.lineage] or not entry.is_unused then deleted[#deleted + 1] = entry end
    entry.is_unused = not in_use[entry.lineage]
  end
  file.deleted = deleted
end

---@param file reload.Code
---@param report reload.Report
local function warn_of(file, stale, report)
  local warned = {}
  for tag, reason in pairs(stale) do
    local entry = code.known_entry_of(file, tag)
    if entry and not file.warned[tag] then
      report:warn("%s:%d: %s keeps its old code: %s", file.name, entry.line, code.describe(entry), reason)
    end
    warned[tag] = true
  end
  file.warned = warned
end

---The file-level variables of a run.
---@param run reload.Run
---@return table<lightuserdata, true>
function closures.cells_of(run)
  local cells = {}
  for _, chunk in ipairs(run.chunks) do
    local window = chunk.window --[[@as function]]
    for i = 1, window and debug.getinfo(window, "u").nups or 0 do cells[debug.upvalueid(window, i)] = true end
  end
  return cells
end

---@class reload.Found what a survey found, and the variables of the file before the save
---@field closures function[]
---@field in_game integer how many of the closures the game holds; only the reloader holds the rest
---@field threads thread[]
---@field old_file_cells table<lightuserdata, true>

---Adds a replacement for each of the file's old closures that can have one, and a warning for the rest.
---@param file reload.Code
---@param window function?
---@param found reload.Found
---@param report reload.Report
function closures.upgrade(file, window, found, replacements, report)
  local self = {
    code = file, window = window, old_file_cells = found.old_file_cells,
    window_places = {}, closures = {}, variables = {}, holders = {},
  }
  for _, variable in ipairs(window and file.window_index and variables_of(self, file.window_index) or {}) do
    self.window_places[variable.id] = slots.place_of(window --[[@as function]], variable.name)
  end
  local in_game = 0
  for i, closure in ipairs(found.closures) do
    if code.file_of(native.tag_of(closure)) == file.id then
      self.closures[#self.closures + 1] = closure
      if i <= found.in_game then in_game = #self.closures end
    end
  end

  local factories, stale = {}, {}
  for i, closure in ipairs(self.closures) do
    local tag, index = native.tag_of(closure), index_of(self, closure)
    if not index and i <= in_game then
      stale[tag] = "it is still in use, but is gone from the file or cannot be told from its neighbours; try :rerun"
    elseif index and tag ~= file.tags[index] then
      factories[index] = factories[index] or file.chunk:load(index, "@" .. file.name, file.tags)
      local new, missing = remake(self, closure, index, factories[index])
      if new then
        native.take_serial(new, closure)
        replacements[closure] = new
      elseif i <= in_game then
        stale[tag] = ("it now uses '%s', a local of a call that has finished; try :rerun"):format(missing)
      end
    end
  end
  note_suspended_calls(file, found.threads, stale)
  warn_of(file, stale, report)
  forget_unused(file, stale)
end

return closures
