-- What a report calls a value: by the names that the game's author knows, and not by a module's private ones.

local code = require("reload.code")
local native = require("reload.native")
local slots = require("reload.slots")
local state = require("reload.state")
local words = require("reload.words")

local titles = {}

local globals, ENOUGH_STEPS = _G, 3

---The file of a closure, unless the save under way has edited it.
---@return reload.Code?
function titles.unedited_file_of(closure)
  local file = code.find(state.codes, code.file_of(native.tag_of(closure)))
  return file and not file.edit and file or nil
end

---As in 'the function in on("hit")', for a function that is in a file or has just been deleted from it.
---@return string?
function titles.of_function(value)
  local tag = native.tag_of(value)
  local file = tag ~= 0 and code.find(state.codes, code.file_of(tag))
  local entry = file and code.known_entry_of(file, tag)
  return entry and (entry.is_named and entry.title or code.describe(entry)) or nil
end

---Likewise for a member of a set, which may be a record with a function in it, as a timer is.
---@return string?
function titles.of_listener(member)
  if type(member) ~= "table" then return titles.of_function(member) end
  for _, value in pairs(slots.copy(member)) do
    local title = type(value) == "function" and not titles.unedited_file_of(value) and titles.of_function(value)
    if title then return title end
  end
end

local function is_private(key) return type(key) == "string" and key:find("^__") ~= nil end

---As in "enemies[2].speed".
---@param pair reload.Pair?
---@return string?
function titles.of(pair, key, depth)
  local step = type(key) == "string" and key or slots.is_index(key) and "[" .. key .. "]" or nil
  if not pair then return step end
  local now, is_name = pair.now, type(key) == "string" and not is_private(key)
  if step and type(now) == "function" then
    local file, place = titles.unedited_file_of(now), slots.place_of(now, key)
    local is_hidden = file and place and not code.is_file_level(now, place, state.codes)
    return file and is_hidden and "data inside " .. file.name or step
  end
  if step and rawequal(now, globals) or is_name and (depth or 1) >= ENOUGH_STEPS then return step end
  local owner = pair.parent and titles.of(pair.parent, pair.key, (depth or 1) + 1) or pair.title
  if not (owner and step) or is_private(key) or owner:find("^data inside ") then return owner or step end
  if is_private(pair.key) and not words.is_in_edit(key) then return owner end
  return owner .. (slots.is_index(key) and "" or ".") .. step
end

return titles
