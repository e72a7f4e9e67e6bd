-- What a save says: one line of what it did, and a warning for each thing that it could not do.

---@class reload.Report
---@field files string[]
---@field notes table<string, string[]> by verb
---@field counts table<string, table<string, integer>> by verb, then by kind of object
---@field warnings string[]
---@field past string[] the functions whose earlier work the save leaves as it is
---@field said table<string, true>
local Report = {}
Report.__index = Report

local VERBS = {
  "changed", "added", "removed", "renamed", "moved", "restored", "reset", "emptied", "applied", "made", "ended",
}
local MAX_NAMES, MAX_WARNINGS = 4, 6

---@return reload.Report
function Report.new()
  return setmetatable({ files = {}, notes = {}, counts = {}, warnings = {}, past = {}, said = {} }, Report)
end

local function add_once(self, list, group, text)
  if not self.said[group .. text] then list[#list + 1], self.said[group .. text] = text, true end
end

function Report:add_file(name) add_once(self, self.files, "file", name) end

function Report:warn(format, ...) add_once(self, self.warnings, "warning", format:format(...)) end

function Report:note_past(title) add_once(self, self.past, "past", title) end

---Whether a warning has told what becomes of the work that was done with a function or value.
function Report:has_warned_of(title)
  local pattern = "[ ,]" .. title:gsub("%p", "%%%0") .. "[ ,:]"
  for _, warning in ipairs(self.warnings) do
    if (" " .. warning):find(pattern) then return true end
  end
  return false
end

function Report:note(verb, what)
  self.notes[verb] = self.notes[verb] or {}
  add_once(self, self.notes[verb], verb, what)
end

---For a value that the game had changed, and that the edit has overwritten.
---@param how string as in " from 1 to 2", or empty
function Report:reset(title, how)
  self:note("reset", title .. how)
  self:warn("%s is reset%s, as the edit changed its first value; to have the game play up to here from that, :rerun",
    title, how)
end

function Report:count(verb, kind)
  self.counts[verb] = self.counts[verb] or {}
  self.counts[verb][kind] = (self.counts[verb][kind] or 0) + 1
end

---@param names string[]
function Report.list(names)
  local shown = table.concat(names, ", ", 1, math.min(#names, MAX_NAMES))
  return #names > MAX_NAMES and ("%s and %d more"):format(shown, #names - MAX_NAMES) or shown
end

---A value as the report shows it, which calls none of the game's code.
function Report.show(value)
  local kind = type(value)
  if kind == "string" then return '"' .. (#value > 20 and value:sub(1, 20) .. "..." or value):gsub("%c", " ") .. '"' end
  if kind == "number" then return math.type(value) == "float" and ("%.4g"):format(value) or tostring(value) end
  if kind == "boolean" or kind == "nil" then return tostring(value) end
  return "a " .. (kind == "userdata" and type(getmetatable(value)) == "string" and getmetatable(value) or kind)
end

local function counted(kind, count)
  kind = kind:gsub("_", " ")
  return count .. " " .. (count == 1 and kind or kind:gsub("y$", "ie") .. "s")
end

-- An override that comes or goes also changes what is inherited, and a listener that moves both goes and comes.
local function is_told_as(self, verb, name)
  local is_added, is_removed = self.said["added" .. name], self.said["removed" .. name]
  if verb == "changed" then return is_added == is_removed end
  return not (is_added and is_removed and (verb == "added" or verb == "removed"))
end

---@return string text empty if there is nothing to say
function Report:text()
  if #self.files == 0 then
    return #self.warnings > 0 and "warning: " .. table.concat(self.warnings, "\nwarning: ") or ""
  end
  local parts = {}
  for _, name in ipairs(self.notes.added or {}) do
    if self.said["removed" .. name] then self:note("changed", name) end
  end
  for _, verb in ipairs(VERBS) do
    local names = {}
    for _, name in ipairs(self.notes[verb] or {}) do
      names[#names + 1] = is_told_as(self, verb, name) and name or nil
    end
    for kind, count in pairs(self.counts[verb] or {}) do names[#names + 1] = counted(kind, count) end
    if #names > 0 then parts[#parts + 1] = verb .. " " .. Report.list(names) end
  end
  if #self.past > 0 then
    parts[#parts + 1] = ("anything already done by %s keeps the old result until :rerun"):format(Report.list(self.past))
  end
  local lines = { "reloaded " .. Report.list(self.files) .. (#parts > 0 and ": " or "") .. table.concat(parts, "; ") }
  for i = 1, math.min(#self.warnings, MAX_WARNINGS) do lines[i + 1] = "warning: " .. self.warnings[i] end
  if #self.warnings > MAX_WARNINGS then
    lines[#lines + 1] = ("warning: and %d more"):format(#self.warnings - MAX_WARNINGS)
  end
  return table.concat(lines, "\n")
end

return Report
