-- Buttons and settings over the game, for the keyboard, a controller or the mouse. It works while the game is paused.
local bindings, settings = require("sinew.menu.bindings"), require("sinew.menu.settings")
local view = require("sinew.menu.view")
local input = sinew.input

local REPEAT_DELAY, REPEAT_PERIOD = 0.4, 0.08 -- seconds, for a direction that is held
local PATIENCE = 5 -- seconds that a binding waits, as a controller has no key to spare for cancelling
local DIRECTIONS = {
  { "down", "s", "pad:dpad_down", x = 0, y = -1 }, { "up", "w", "pad:dpad_up", x = 0, y = 1 },
  { "left", "a", "pad:dpad_left", x = -1, y = 0 }, { "right", "d", "pad:dpad_right", x = 1, y = 0 },
}
local CHOOSE, BACK = { "return", "space", "pad:a" }, { "escape", "pad:b" }

---A button, as `{ label, function }`, or a setting, as `{ label, type = ... }`.
---@class sinew.MenuItem
---@field [1] string Its label.
---@field [2]? fun() What choosing a button does.
---@field type? "slider"|"toggle"|"choice"|"binding" The kind of setting.
---@field name? string Its key in the menu's `values`, and in the save. Default: the label.
---@field value? any What it starts as. Default: a slider's `max`, false, or the first choice.
---@field on_change? fun(value: any) Called when the menu is made, and at each change.
---@field min? number Of a slider. Default 0.
---@field max? number Of a slider. Default 1.
---@field step? number Of a slider. Default: a tenth of its range.
---@field choices? (string|number)[] Of a choice.
---@field action? string What a binding changes the keys and buttons of.
---@field direction? "forward"|"left"|"back"|"right" For a binding: one of the action's four directions.

---What `menu.new` returns.
---@class sinew.Menu
---@field title? string Above the items.
---@field text? string Under the title.
---@field selected? integer The highlighted item.
---@field save? string The name under which `sinew.storage` keeps what the player changes.
---@field on_back? fun() Called for Escape and `pad:b`.
---@field values table<string, any> Each setting's value, by its name. Change one with `set`.
---@field waiting? sinew.MenuItem The binding that waits for a key. The game should leave the input alone meanwhile.
---@field save_error? string Why the last save failed.
---@field [integer] sinew.MenuItem The items, from the top.
---@field package first_sources table<string, string[]>
---@field package holding? { direction: integer, wait: number }
---@field package dragged? sinew.MenuItem
---@field package waited? number
---@field package is_unsaved? boolean
local Menu = {}
Menu.__index = Menu

---@param read fun(name: string): boolean
---@param names string[]
---@return boolean
local function any(read, names)
  for _, name in ipairs(names) do
    if read(name) then return true end
  end
  return false
end

---@param self sinew.Menu
---@param item sinew.MenuItem
---@param value any
local function change(self, item, value)
  if self.values[item.name] == value then return end
  self.values[item.name], self.is_unsaved = value, true
  if item.on_change then item.on_change(value) end
end

-- Only what differs from the defaults is kept, so that a new version of the game can change the rest.
---@param self sinew.Menu
local function save_changes(self)
  if not (self.is_unsaved and self.save) then return end
  local saved = { values = {}, bindings = {} }
  for _, item in ipairs(self) do
    if settings.kind_of(item) and item.name and self.values[item.name] ~= item.value then
      saved.values[item.name] = self.values[item.name]
    end
  end
  for action, first in pairs(self.first_sources) do
    local sources = input.sources(action)
    if table.concat(sources, ",") ~= table.concat(first, ",") then saved.bindings[action] = sources end
  end
  local is_saved, problem = pcall(sinew.storage.save, self.save, saved)
  self.is_unsaved, self.save_error = false, not is_saved and problem or nil
end

-- A save may be from another version of the game, so what no longer fits is passed over.
---@param self sinew.Menu
local function load_changes(self)
  local saved = self.save and sinew.storage.load(self.save) or {}
  for action in pairs(self.first_sources) do
    if type(saved.bindings) == "table" and saved.bindings[action] then
      pcall(input.bind, { [action] = saved.bindings[action] })
    end
  end
  local values = type(saved.values) == "table" and saved.values or {}
  for _, item in ipairs(self) do
    local kind = settings.kind_of(item)
    if kind and kind.accepts then
      if kind.accepts(item, values[item.name]) then self.values[item.name] = values[item.name] end
      if item.on_change then item.on_change(self.values[item.name]) end
    end
  end
end

---@param self sinew.Menu
---@return integer x steps to the right on this tick
---@return integer y steps up
local function read_steps(self)
  local stick_x, stick_y = input.vector("pad:left_stick")
  local x, y, held = 0, 0, self.holding
  self.holding = nil
  for index, direction in ipairs(DIRECTIONS) do
    local along = stick_x * direction.x + stick_y * direction.y
    local is_pointed = input.down("pad:left_stick") and along > math.abs(stick_x * direction.y + stick_y * direction.x)
    local steps = any(input.pressed, direction) or is_pointed and input.pressed("pad:left_stick")
    if steps then
      self.holding = { direction = index, wait = REPEAT_DELAY }
    elseif held and held.direction == index and not self.holding and (is_pointed or any(input.down, direction)) then
      self.holding, held.wait = held, held.wait - sinew.dt()
      steps = held.wait <= 0
      if steps then held.wait = REPEAT_PERIOD end
    end
    if steps then x, y = x + direction.x, y + direction.y end
  end
  return x, y
end

-- A menu of buttons alone takes one step for each press of a key.
---@param self sinew.Menu
---@return integer x
---@return integer y
local function read_directions(self)
  if self.has_settings then return read_steps(self) end
  return 0, (any(input.pressed, DIRECTIONS[2]) and 1 or 0) - (any(input.pressed, DIRECTIONS[1]) and 1 or 0)
end

---@param self sinew.Menu
---@param layout sinew.MenuLayout
---@return boolean # whether an item was clicked
local function follow_mouse(self, layout)
  local x, y = input.mouse()
  local dx, dy = input.mouse_delta()
  local under, clicked = view.item_at(self, layout, x, y), input.pressed("mouse:left")
  if not input.down("mouse:left") then self.dragged = nil end
  if under and not self.dragged and (clicked or dx ~= 0 or dy ~= 0) then self.selected = under end
  local item = under and self[under]
  if clicked and item and settings.kind_of(item) == settings.KINDS.slider and x > layout.track_left - 16 then
    self.dragged = item
  end
  local slider = self.dragged
  if slider then
    local fraction = (x - layout.track_left) / layout.track_width
    change(self, slider, settings.snap(slider, slider.min + fraction * (slider.max - slider.min)))
  end
  return clicked and under ~= nil
end

---@param self sinew.Menu
local function await_control(self)
  local control = input.any_pressed()
  self.waited = self.waited + sinew.dt()
  if control == "escape" or self.waited > PATIENCE then
    self.waiting = nil
  elseif control and bindings.assign(self, self.waiting, control) then
    self.waiting, self.is_unsaved = nil, true
    save_changes(self)
  end
end

---Call it in `sinew.update`. It changes settings, and calls the function of a button that is chosen.
function Menu:update()
  if self.has_settings and self.waiting then return await_control(self) end
  local layout, x, y = view.lay_out(self), read_directions(self)
  if y ~= 0 then self.selected = (self.selected - y - 1) % #self + 1 end
  local chosen = follow_mouse(self, layout) or any(input.pressed, CHOOSE)
  if self.has_settings then
    local scrolled = math.max(0, math.min((self.scrolled or 0) - math.floor((input.wheel())), #self - layout.rows))
    if input.wheel() ~= 0 then
      self.selected = math.max(scrolled + 1, math.min(self.selected, scrolled + layout.rows))
    end
    self.scrolled = math.max(self.selected - layout.rows, math.min(scrolled, self.selected - 1))
  end

  local item = self[self.selected]
  local kind = item and settings.kind_of(item)
  local action = chosen and not kind and item[2] or self.on_back and any(input.pressed, BACK) and self.on_back
  if kind == settings.KINDS.binding then
    if chosen then self.waiting, self.waited = item, 0 end
  elseif kind and (x ~= 0 or chosen and item.type ~= "slider") then
    change(self, item, kind.step(item, self.values[item.name], x ~= 0 and x or 1))
  end
  if action or not (self.holding or self.dragged) then save_changes(self) end
  if action then action() end
end

---Call it last in `sinew.draw`.
function Menu:draw() view.draw(self) end

---Changes a slider, a toggle or a choice, as the player would.
---@param name string
---@param value any
function Menu:set(name, value)
  for _, item in ipairs(self) do
    local kind = settings.kind_of(item)
    if kind and kind.accepts and item.name == name then
      if not kind.accepts(item, value) then error(('"%s" cannot have the value %s'):format(name, value), 2) end
      change(self, item, value)
      return save_changes(self)
    end
  end
  error(('the menu has no setting "%s"'):format(name), 2)
end

---Puts every setting back to its `value`, and every binding to what it was before the menu was made.
function Menu:reset()
  if not self.has_settings then return end
  for _, item in ipairs(self) do
    if settings.kind_of(item) and item.name then change(self, item, item.value) end
  end
  input.bind(self.first_sources)
  self.is_unsaved = true
  save_changes(self)
end

local menu = {}

---Makes a menu from `{ title = "Paused", { "Resume", resume }, { "Quit", sinew.quit } }`. One with `save` loads its
---settings and applies them.
---@param definition table
---@return sinew.Menu
function menu.new(definition)
  local values, first_sources, has_settings = {}, {}, false
  for index = 1, math.max(#definition, 1) do
    local item = definition[index]
    local problem = settings.prepare(item)
    local kind = not problem and settings.kind_of(item)
    if kind and item.name and values[item.name] ~= nil then problem = ('repeats the name "%s"'):format(item.name) end
    if problem then error(("item %d of a menu %s"):format(index, problem), 2) end
    if kind == settings.KINDS.binding then
      first_sources[item.action] = input.sources(item.action)
    elseif kind then
      values[item.name] = item.value
    end
    has_settings = has_settings or kind ~= nil
  end
  definition.selected = definition.selected or 1
  if has_settings then
    definition.has_settings, definition.values, definition.first_sources = true, values, first_sources
    load_changes(definition)
  end
  return setmetatable(definition, Menu)
end

return menu
