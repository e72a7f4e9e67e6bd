-- Compiles a file so that its functions can be recognised and replaced later, and its locals reached.

local matching = require("reload.matching")
local native = require("reload.native")
local renames = require("reload.renames")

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
---@field text string
---@field top_level function?
---@field top reload.Function the top level, described like a function
---@field declarations reload.Declarations
---@field lazy table<string, string>? see lazy.lua
---@field lazy_version integer?
---@field edit reload.Edit? from when a new version is compiled until it has been applied

---@class reload.Edit how a version differs from the one before
---@field text string the one before
---@field lines string[]? see words.changed_lines
---@field last_lineage integer greater ones are of new functions
---@field changed table<integer, reload.Function> by lineage: those whose own statements differ, or that are gone
---@field renames table<string, string> of locals, from the new name to the old
---@field captures_more table<integer, true> the lineages of functions with a local that is newly captured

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
  return string.dump(a) == string.dump(b)
end

---The tag that a function has in reload.Ran.
---@param self reload.Code
function code.unversioned_tag(self, lineage) return self.id << FILE_SHIFT | lineage end

---@param self reload.Code
---@return reload.Function?
function code.entry_of(self, lineage)
  if lineage == 0 then return self.top end
  return self.functions[self.index_of[lineage]]
end

---Also finds a function that has been deleted, while that is remembered.
---@param self reload.Code
---@return reload.Function?
function code.known_entry_of(self, tag)
  local lineage = code.lineage_of(tag)
  if self.index_of[lineage] then return self.functions[self.index_of[lineage]] end
  for _, entry in ipairs(self.deleted) do
    if entry.lineage == lineage then return entry end
  end
end

---@param codes table<string, reload.Code>
---@return reload.Code?
function code.find(codes, id)
  for _, file in native.next, codes do
    if file.id == id then return file end
  end
end

---The version in which a function's text last changed, or 0.
---@param codes table<string, reload.Code>
function code.changed_in(closure, codes)
  local tag = native.tag_of(closure)
  local file = tag ~= 0 and code.find(codes, code.file_of(tag))
  local entry = file and code.entry_of(file, code.lineage_of(tag))
  return entry and entry.changed_in or 0
end

---Whether a closure's text has been edited or deleted since it was compiled.
---@param codes table<string, reload.Code>
function code.is_outdated(closure, codes)
  local tag = native.tag_of(closure)
  local file = tag ~= 0 and code.find(codes, code.file_of(tag))
  if not file then return false end
  local entry = code.entry_of(file, code.lineage_of(tag))
  return not entry or entry.changed_in > code.version_of(tag)
end

---Whether a closure's upvalue is a local of its file's top level.
---@param codes table<string, reload.Code>
function code.is_file_level(closure, place, codes)
  local tag = native.tag_of(closure)
  local file = tag ~= 0 and code.find(codes, code.file_of(tag))
  local index = file and file.index_of[code.lineage_of(tag)]
  return file and index and select(2, file.chunk:variable(index, place)) == 0
end

---The tag that a closure has in reload.Ran.
function code.unversioned_tag_of(closure) return native.tag_of(closure) & ~(FIELD_MASK << VERSION_SHIFT) end

---Whether a closure is new to a file, and the other is gone from it.
---@param codes table<string, reload.Code>
function code.has_replaced(closure, other, codes)
  local tag, other_tag = native.tag_of(closure), native.tag_of(other)
  local file = code.file_of(tag) == code.file_of(other_tag) and code.find(codes, code.file_of(tag))
  return file and not file.index_of[code.lineage_of(other_tag)]
end

---As in "main.lua:12".
function code.place_of(closure)
  local info = debug.getinfo(closure, "S")
  return info.short_src .. ":" .. info.linedefined
end

---As in "function Enemy:hit", or 'the function in ball:on("contact")'.
---@param entry reload.Function
function code.describe(entry)
  if entry.title == "" then return "a function" end
  return (entry.is_named and "function " or "the function in ") .. entry.title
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
  return { label = 0, loose_label = 0, body = 0, own = 0, is_named = true, title = "", line = 0 }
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

-- A function's own statements include which functions are written in it, and in what order.
---@param top reload.Function
---@param functions reload.Function[]
local function note_children(top, functions)
  for _, entry in ipairs(functions) do
    local parent = functions[entry.parent] or top
    if entry.line > 0 then parent.children = (parent.children or 0) * 31 + entry.lineage end
  end
end

local function captured_names(chunk, index)
  local names = {}
  for i = 1, math.huge do
    local name, owner = chunk:variable(index, i)
    if not name then return names end
    names[name] = owner
  end
end

-- The window has the file-level locals. To capture any other, the call that declares it must be made again.
---@param self reload.Code
---@param previous reload.Code
---@param edit reload.Edit
local function note_new_captures(self, previous, index, locals, edit)
  local before = captured_names(previous.chunk, previous.index_of[self.functions[index].lineage])
  for name, owner in native.next, captured_names(self.chunk, index) do
    if not before[name] and owner >= 0 and not (owner == 0 and locals[name] and self.window_index) then
      edit.captures_more[owner > 0 and self.functions[owner].lineage or 0] = true
    end
  end
end

---Compares the latest version with the one before it, and dates each function.
---@param self reload.Code
---@param previous reload.Code a copy from before
---@param locals table<string, true>
---@return reload.Edit
local function find_edit(self, previous, locals, renamed)
  local edit = {
    text = previous.text, last_lineage = previous.last_lineage,
    changed = {}, renames = renamed or {}, captures_more = {},
  }
  for index = #self.functions, 0, -1 do -- children first
    local entry = self.functions[index] or self.top
    local earlier = code.entry_of(previous, entry.lineage)
    local is_same = earlier and (earlier.own == entry.own or earlier.own == entry.own_by_old_names)
      and earlier.children == entry.children
    if not is_same then edit.changed[entry.lineage] = entry end
    if not (earlier and is_same) or entry.changed_in == self.version then
      entry.changed_in = self.version
      if index > 0 then (self.functions[entry.parent] or self.top).changed_in = self.version end
      if index > 0 and earlier then note_new_captures(self, previous, index, locals, edit) end
    else
      entry.changed_in = earlier.changed_in
    end
  end
  for _, entry in ipairs(previous.functions) do
    if not self.index_of[entry.lineage] then edit.changed[entry.lineage] = entry end
  end
  return edit
end

-- Under their old names, renamed locals leave the functions that use them as they were.
---@param functions reload.Function[]
---@param top reload.Function
local function hash_by_old_names(text, functions, top, renamed)
  local as_before, _, _, top_as_before = native.outline(text, renamed)
  top.own_by_old_names = top_as_before.own
  for i, entry in ipairs(functions) do entry.as_before, entry.own_by_old_names = as_before[i], as_before[i].own end
end

---Makes `text` the latest version, and returns its top level.
---@param self reload.Code
---@return function
function code.compile(self, text)
  if self.top_level and text == self.text then return self.top_level end
  local chunk_name, previous = "@" .. self.name, self.text and native.copy(self)
  local plain, problem = load(text, chunk_name, "t")
  if not plain then error(problem, 0) end

  local functions, locals, ending, top, declarations = native.outline(text)
  declarations.text = text
  local renamed = previous and renames.find(previous.declarations, declarations)
  if renamed then hash_by_old_names(text, functions, top, renamed) end
  -- A `goto` past the last locals, or too many of them, leaves no room for a window.
  local with_window = load(add_window(text, locals, ending), chunk_name, "t")
  self.window_index = with_window and (ending and ending.functions_before or #functions) + 1
  if self.window_index then table.insert(functions, self.window_index, window_entry()) end
  self.chunk = native.read_chunk(string.dump(with_window or plain), #functions + 1)
  for index, entry in ipairs(functions) do entry.parent = self.chunk:parent(index) end

  self.version = self.version % FIELD_MASK + 1
  matching.assign_lineages(self, functions)
  local base = self.id << FILE_SHIFT | self.version << VERSION_SHIFT
  self.tags, self.index_of, top.lineage = { [0] = base }, {}, 0
  for index, entry in ipairs(functions) do
    self.tags[index] = base | entry.lineage
    self.index_of[entry.lineage] = index
    entry.changed_in = previous and 0 or self.version
  end
  note_children(top, functions)
  note_deleted(self, self.functions)
  self.functions, self.top, self.declarations, self.text = functions, top, declarations, text
  top.changed_in = previous and 0 or self.version
  self.edit = previous and find_edit(self, previous, locals, renamed)
  self.top_level = self.chunk:load(0, chunk_name, self.tags)
  return self.top_level
end

---Whether the first thing that a top level returned is its window, as it is unless it returned early.
---@param self reload.Code
function code.is_window(self, first)
  local tag = native.tag_of(first)
  return self.window_index ~= nil and tag ~= 0 and code.file_of(tag) == self.id
    and code.lineage_of(tag) == self.functions[self.window_index].lineage
end

---@param self reload.Code
function code.without_window(self, ...) return select(code.is_window(self, (...)) and 2 or 1, ...) end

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
