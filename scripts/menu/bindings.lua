-- The controls behind a menu's "binding" items, which are read from and written to `sinew.input`.
local input = sinew.input

local PLACES = { forward = 1, left = 2, back = 3, right = 4 }
local GROUPS = { wasd = "w a s d", arrows = "up left down right" }

---@param source string
---@return string[] # one control, or four directions
local function split(source)
  local controls = {}
  source = GROUPS[source] or source:gsub("^.*:dpad$", "%0_up %0_left %0_down %0_right")
  for control in source:gmatch("%S+") do controls[#controls + 1] = control end
  return controls
end

---@param control string
---@return string? # such as "pad2:", or nil for the keyboard and the mouse
local function pad_of(control) return control:match("^pad%d?:") end

---@param control string
---@return boolean
local function is_stick(control) return control:find("_stick$") ~= nil end

---@param item sinew.MenuItem
---@param source string
---@return string? # the part of the source that the item stands for
local function control_in(item, source)
  local controls = split(source)
  if item.direction then return controls[4] and controls[PLACES[item.direction]] end
  return #controls == 1 and not is_stick(source) and source or nil
end

local bindings = {}

---@param item sinew.MenuItem
---@return string[]
function bindings.controls(item)
  local controls = {}
  for _, source in ipairs(input.sources(item.action)) do controls[#controls + 1] = control_in(item, source) end
  return controls
end

---@param item sinew.MenuItem
---@return string? problem
function bindings.check(item)
  local is_action, sources = pcall(input.sources, item.action)
  if not is_action then return ("needs an action that input.bind has defined, not %s"):format(item.action) end
  if item.direction ~= nil and not PLACES[item.direction] then
    return 'needs a direction of "forward", "left", "back" or "right"'
  end
  if #bindings.controls(item) > 0 then return nil end
  if item.direction then return 'has a direction, so its action needs four directions, such as "wasd"' end
  return #sources > 0 and "needs a direction, as its action has no single key or button" or nil
end

---@param item sinew.MenuItem
---@param old string? nil adds the new one
---@param new string? nil removes the old one, unless it is one of four directions
local function replace(item, old, new)
  local sources = {}
  for _, source in ipairs(input.sources(item.action)) do
    if not old or control_in(item, source) ~= old then
      sources[#sources + 1] = source
    elseif item.direction then
      local controls = split(source)
      controls[PLACES[item.direction]] = new or old
      sources[#sources + 1] = table.concat(controls, " ")
    else
      sources[#sources + 1] = new
    end
  end
  if not old then sources[#sources + 1] = new end
  input.bind{ [item.action] = sources }
end

---@param item sinew.MenuItem
---@param control string
---@return boolean
local function uses(item, control)
  for _, used in ipairs(bindings.controls(item)) do
    if used == control then return true end
  end
  return false
end

---Puts a control in place of the item's first on the same kind of device. Another item that had it gets that one.
---@param items sinew.MenuItem[]
---@param item sinew.MenuItem
---@param control string
---@return boolean # false if the item cannot take such a control
function bindings.assign(items, item, control)
  local old
  for _, used in ipairs(bindings.controls(item)) do
    if not old and not pad_of(used) == not pad_of(control) then old = used end
  end
  if is_stick(control) or item.direction and not old then return false end
  if pad_of(control) then control = (old and pad_of(old) or "pad:") .. control:match(":(.*)") end
  if uses(item, control) then return true end
  for _, other in ipairs(items) do
    if other.type == "binding" and uses(other, control) then
      replace(other, control, old and not uses(other, old) and old or nil)
    end
  end
  replace(item, old, control)
  return true
end

---@param item sinew.MenuItem
---@return string # such as "Left shift, Pad A"
function bindings.describe(item)
  local names = bindings.controls(item)
  for index, name in ipairs(names) do
    names[index] = name:gsub("[_:]", " "):gsub("^%l", string.upper):gsub(" %l$", string.upper)
  end
  return table.concat(names, ", ")
end

return bindings
