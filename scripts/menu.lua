-- A list of choices over the game, for the keyboard, a controller or the mouse. It works while the game is paused.
local input, gfx = sinew.input, sinew.gfx

local WIDTH, ROW = 320, 52

---One choice, as `{ label, function }`.
---@class sinew.MenuItem
---@field [1] string Its label.
---@field [2] fun() What choosing it does.

---What `menu.new` returns.
---@class sinew.Menu
---@field title? string Above the items.
---@field text? string Under the title.
---@field selected? integer The highlighted item.
---@field [integer] sinew.MenuItem The items, from the top.
local Menu = {}
Menu.__index = Menu

---@param ... string
---@return boolean
local function any_pressed(...)
  for i = 1, select("#", ...) do
    if input.pressed((select(i, ...))) then return true end
  end
  return false
end

---@param index integer
---@return number x
---@return number y
local function corner_of(index)
  local width, height = gfx.size()
  return (width - WIDTH) / 2, height * 0.52 + (index - 1) * ROW
end

---Call it in `sinew.update`. It calls the function of an item that is chosen.
function Menu:update()
  if any_pressed("down", "s", "pad:dpad_down") then self.selected = self.selected % #self + 1 end
  if any_pressed("up", "w", "pad:dpad_up") then self.selected = (self.selected - 2) % #self + 1 end
  local chosen = any_pressed("return", "space", "pad:a")
  local x, y = input.mouse()
  local left, top = corner_of(1)
  local under = math.floor((y - top) / ROW) + 1
  if x >= left and x <= left + WIDTH and self[under] then
    local dx, dy = input.mouse_delta()
    local clicked = input.pressed("mouse:left")
    if clicked or dx ~= 0 or dy ~= 0 then self.selected = under end
    chosen = chosen or clicked
  end
  if chosen then self[self.selected][2]() end
end

---Call it last in `sinew.draw`.
function Menu:draw()
  local width, height = gfx.size()
  gfx.rect(0, 0, width, height, { color = "#10141c99" })
  gfx.text(self.title or "", width / 2, height * 0.2, { size = 64, align = "center" })
  gfx.text(self.text or "", width / 2, height * 0.2 + 90, { align = "center" })
  for index, item in ipairs(self) do
    local x, y = corner_of(index)
    gfx.rect(x, y, WIDTH, ROW - 8, { radius = 8, color = index == self.selected and "#d9713f" or "#ffffff22" })
    gfx.text(item[1], width / 2, y + 8, { size = 24, align = "center", shadow = false })
  end
end

local menu = {}

---Makes a menu from `{ title = "Paused", { "Resume", resume }, { "Quit", sinew.quit } }`.
---@param definition table
---@return sinew.Menu
function menu.new(definition)
  for index = 1, math.max(#definition, 1) do
    local item = definition[index]
    if type(item) ~= "table" or type(item[1]) ~= "string" or type(item[2]) ~= "function" then
      error(("item %d of a menu must be { label, function }"):format(index), 2)
    end
  end
  definition.selected = definition.selected or 1
  return setmetatable(definition, Menu)
end

return menu
