-- Where a menu's parts are on the screen, and how they look.
local settings = require("sinew.menu.settings")
local gfx = sinew.gfx

local ROW, GAP, MARGIN = 52, 8, 16
local NARROW, WIDE = 320, 640 -- without settings, and with them
local READOUT = 76 -- the room beside a slider for its value

---@class sinew.MenuLayout
---@field left number
---@field width number
---@field title number How far down the title is.
---@field top number How far down the first row is.
---@field rows integer How many are shown at once.
---@field track_left number Of a slider.
---@field track_width number

local view = {}

---A menu with settings is wider, starts higher, and scrolls.
---@param menu sinew.Menu
---@return sinew.MenuLayout
function view.lay_out(menu)
  local screen_width, screen_height = gfx.size()
  local width, title, top, rows = NARROW, screen_height * 0.2, screen_height * 0.52, #menu
  if menu.has_settings then
    local heading = menu.text and 136 or 96
    width = math.min(WIDE, screen_width - 2 * MARGIN)
    rows = math.max(1, math.min(rows, math.floor((screen_height - heading - 3 * MARGIN) / ROW)))
    title = (screen_height - heading - rows * ROW - MARGIN) / 2
    top = title + heading
  end
  return { left = (screen_width - width) / 2, width = width, title = title, top = top, rows = rows,
           track_left = screen_width / 2, track_width = math.max(width / 2 - READOUT - MARGIN, 1) }
end

---@param menu sinew.Menu
---@param layout sinew.MenuLayout
---@param x number
---@param y number
---@return integer?
function view.item_at(menu, layout, x, y)
  local row = math.floor((y - layout.top) / ROW) + 1
  local is_inside = x >= layout.left and x <= layout.left + layout.width and row >= 1 and row <= layout.rows
  return is_inside and row + (menu.scrolled or 0) or nil
end

---@param menu sinew.Menu
---@param item sinew.MenuItem
---@param layout sinew.MenuLayout
---@param y number
local function draw_setting(menu, item, layout, y)
  local value = menu.values[item.name]
  local text = menu.waiting == item and "Press a key or a button" or settings.KINDS[item.type].describe(item, value)
  local room = layout.width - 3 * MARGIN - gfx.text_size(item[1], { size = 24 })
  local size = math.max(8, math.min(20, math.floor(20 * room / math.max(gfx.text_size(text, { size = 20 }), 1))))
  gfx.text(item[1], layout.left + MARGIN, y + 8, { size = 24, shadow = false })
  gfx.text(text, layout.left + layout.width - MARGIN, y + 22 - 0.6 * size,
           { size = size, align = "right", shadow = false })
  if item.type ~= "slider" then return end
  local filled = layout.track_width * (value - item.min) / (item.max - item.min)
  gfx.rect(layout.track_left, y + 19, layout.track_width, 6, { radius = 3, color = "#00000066" })
  gfx.rect(layout.track_left, y + 19, filled, 6, { radius = 3, color = "#fff" })
  gfx.circle(layout.track_left + filled, y + 22, 9, { color = "#fff" })
end

---@param menu sinew.Menu
function view.draw(menu)
  local width, height = gfx.size()
  local layout, scrolled = view.lay_out(menu), menu.scrolled or 0
  gfx.rect(0, 0, width, height, { color = menu.has_settings and "#10141ccc" or "#10141c99" })
  gfx.text(menu.title or "", width / 2, layout.title, { size = 64, align = "center" })
  gfx.text(menu.text or "", width / 2, layout.title + 90, { align = "center" })
  for index = scrolled + 1, math.min(scrolled + layout.rows, #menu) do
    local item, y = menu[index], layout.top + (index - scrolled - 1) * ROW
    gfx.rect(layout.left, y, layout.width, ROW - GAP,
             { radius = 8, color = index == menu.selected and "#d9713f" or "#ffffff22" })
    if settings.kind_of(item) then
      draw_setting(menu, item, layout, y)
    else
      gfx.text(item[1], width / 2, y + 8, { size = 24, align = "center", shadow = false })
    end
  end
  local length = layout.rows * ROW - GAP
  if layout.rows < #menu then
    gfx.rect(layout.left + layout.width + 6, layout.top + length * scrolled / #menu, 4, length * layout.rows / #menu,
             { radius = 2, color = "#ffffff88" })
  end
  if menu.save_error then
    gfx.text("The settings could not be saved", width / 2, layout.top + length + GAP,
             { align = "center", color = "#f98" })
  end
end

return view
