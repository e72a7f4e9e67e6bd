-- Compiles a file so that its functions can be recognised and replaced later, and its locals reached.

local matching = require("reload.matching")
local native = require("reload.native")

---@class reload.Code what is known of a file's functions, across its versions
---@field id integer
---@field name string
---@field version integer
---@field last_lineage integer
---@field functions reload.Function[] of the latest version
---@field deleted reload.Function[] of earlier versions, which an edit may bring back
---@field index_of table<integer, integer> from lineage to place in `functions`
---@field window_index integer? the place of the function that captures every file-level local
---@field chunk reload.Chunk
---@field tags table<integer, integer>
---@field warned table<integer, true> the tags last warned about

local code = {}

-- The layout of a tag, as in bindings/host/reload/native.h.
local FILE_SHIFT, VERSION_SHIFT, FIELD_MASK = 48, 24, 0xffffff

function code.file_of(tag) return tag >> FILE_SHIFT end
function code.version_of(tag) return tag >> VERSION_SHIFT & FIELD_MASK end
function code.lineage_of(tag) return tag & FIELD_MASK end

---Whether two Lua functions are the same piece of a script, whatever its version.
function code.are_kin(a, b)
  local tag, other = native.tag_of(a), native.tag_of(b)
  if tag ~= 0 or other ~= 0 then return (tag ~ other) & ~(FIELD_MASK << VERSION_SHIFT) == 0 end
  local first, second = debug.getinfo(a, "S"), debug.getinfo(b, "S")
  return first.source == second.source and first.linedefined == second.linedefined
end

---@return reload.Code
function code.new(id, name)
  local new = { id = id, name = name, version = 0, last_lineage = 0, functions = {}, deleted = {}, warned = {} }
  return new --[[@as reload.Code]]
end

-- Makes the file return, before its own values, a "window": a function that captures all its locals. No line
-- changes its number.
---@param ending reload.Return?
local function add_window(text, locals, ending)
  local uses = {}
  for name in pairs(locals) do uses[#uses + 1] = "if " .. name .. " then end " end
  local window = " function() " .. table.concat(uses) .. "end"
  if not ending then return text .. "\n;return" .. window end
  return text:sub(1, ending.after) .. window .. (ending.has_values and "," or " ") .. text:sub(ending.after + 1)
end

local function window_entry()
  return { label = 0, loose_label = 0, body = 0, is_named = true, title = "", line = 0 }
end

---@param self reload.Code
---@param previous reload.Function[]
local function note_deleted(self, previous)
  local deleted = {}
  for _, list in ipairs { self.deleted, previous } do
    for _, entry in ipairs(list) do
      if not self.index_of[entry.lineage] then deleted[#deleted + 1] = entry end
    end
  end
  self.deleted = deleted
end

---Makes `text` the latest version, and returns its top level.
---@param self reload.Code
---@param plain function? the text, if it has been compiled already
---@return function
function code.compile(self, text, plain)
  local chunk_name, problem = "@" .. self.name, nil
  if not plain then plain, problem = load(text, chunk_name, "t") end
  if not plain then error(problem, 0) end

  local functions, locals, ending = native.outline(text)
  -- A `goto` past the last locals, or too many of them, leaves no room for a window.
  local with_window = load(add_window(text, locals, ending), chunk_name, "t")
  self.window_index = with_window and (ending and ending.functions_before or #functions) + 1
  if self.window_index then table.insert(functions, self.window_index, window_entry()) end
  self.chunk = native.read_chunk(string.dump(with_window or plain), #functions + 1)
  for index, entry in ipairs(functions) do entry.parent = self.chunk:parent(index) end

  self.version = self.version % FIELD_MASK + 1
  matching.assign_lineages(self, functions, self.version)
  local base = self.id << FILE_SHIFT | self.version << VERSION_SHIFT
  self.tags, self.index_of = { [0] = base }, {}
  for index, entry in ipairs(functions) do
    self.tags[index] = base | entry.lineage
    self.index_of[entry.lineage] = index
  end
  note_deleted(self, self.functions)
  self.functions = functions
  return self.chunk:load(0, chunk_name, self.tags)
end

---Parts what a top level returned into its window, unless it returned early, and the module's value.
---@param self reload.Code
---@return function? window
---@return any value
function code.split_results(self, first, second)
  if self.window_index and native.tag_of(first) == self.tags[self.window_index] then return first, second end
  return nil, first
end

---The bytecode format is private to Lua, so this lifts a function out of a chunk and runs it.
function code.works_with_this_lua()
  local ran, result = pcall(function()
    local probe = code.new(1, "probe")
    local window = code.compile(probe, "local n = 40 local function add(x) return n + x end")()
    local add = probe.chunk:load(1, "@probe", probe.tags)()
    debug.upvaluejoin(add, 1, window, 2)
    return native.tag_of(add) == probe.tags[1] and probe.chunk:variable(1, 1) == "n" and add(2)
  end)
  return ran and result == 42
end

return code
