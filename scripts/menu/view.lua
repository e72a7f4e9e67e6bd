-- Where a menu's parts are on the screen, and how they look.
local settings = require("sinew.menu.settings")
local gfx = sinew.gfx

local ROW, GAP, MARGIN = 52, 8, 16
local NARROW, WIDE = 320, 640 -- without settings, and with them
local READOUT, LEAST_READOUT = 76, 52 -- the room beside a slider for its value; the least holds "100%"
local LABEL, VALUE, SMALLEST = 24, 20, 14 -- sizes of text
local KNOB = 9

---What a menu keeps for its view, which is no part of the API.
---@class sinew.Menu
---@field has_settings? boolean Whether any item is not a button.
---@field scrolled? integer How many items are above the first that is shown.

---@class sinew.MenuLayout
---@field left number
---@field width number
---@field title number How far down the title is.
---@field top number How far down the first row is.
---@field rows integer How many are shown at once.
---@field track_left number Of a slider.
---@field track_width number
---@field readout number The room beside the track.

local view = {}

local function width_of(text, size) return (gfx.text_size(text, { size = size })) end

---The width at which no label has to shrink. A setting's label has the left half of its row.
---@param menu sinew.Menu
local function wanted_width(menu)
  local width = menu.has_settings and WIDE or NARROW
  for _, item in ipairs(menu) do
    width = math.max(width, (math.ceil(width_of(item[1], LABEL)) + 2 * MARGIN) * (settings.kind_of(item) and 2 or 1))
  end
  return width
end

---Text that is too wide shrinks, and once it would be hard to read, loses its end.
---@return string text
---@return number size
local function fit(text, size, room)
  size = math.max(SMALLEST, math.min(size, math.floor(size * room / math.max(width_of(text, size), 1))))
  local kept = tostring(text)
  while kept ~= "" and width_of(text, size) > room + 1 do
    kept = kept:sub(1, utf8.offset(kept, -1) - 1)
    text = kept .. "…"
  end
  return text, size
end

---Returns how wide it came out.
local function draw_in_row(text, size, room, x, y, align)
  text, size = fit(text, size, room)
  gfx.text(text, x, y + (ROW - GAP) / 2 - math.floor(0.6 * size), { size = size, align = align, shadow = false })
  return width_of(text, size)
end

---A menu with settings is wider, starts higher, and scrolls.
---@param menu sinew.Menu
---@return sinew.MenuLayout
function view.lay_out(menu)
  local screen_width, screen_height = gfx.size()
  local width = math.min(wanted_width(menu), screen_width - 2 * MARGIN)
  local title, top, rows = screen_height * 0.2, screen_height * 0.52, #menu
  if menu.has_settings then
    local heading = menu.text and 136 or 96
    rows = math.max(1, math.min(rows, math.floor((screen_height - heading - 3 * MARGIN) / ROW)))
    title = (screen_height - heading - rows * ROW - MARGIN) / 2
    top = title + heading
  end
  local slider_width = width / 2 - MARGIN
  local readout = math.max(LEAST_READOUT, math.min(READOUT, slider_width / 2))
  return { left = (screen_width - width) / 2, width = width, title = title, top = top, rows = rows,
           track_left = screen_width / 2, track_width = math.max(slider_width - readout, 1), readout = readout }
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
  local is_slider, inside = item.type == "slider", layout.width - 3 * MARGIN
  local half = layout.width / 2 - 2 * MARGIN
  local room = is_slider and half or math.max(half, inside - width_of(text, VALUE))
  local taken = draw_in_row(item[1], LABEL, room, layout.left + MARGIN, y, "left")
  room = is_slider and layout.readout - KNOB or inside - taken
  draw_in_row(text, VALUE, room, layout.left + layout.width - MARGIN, y, "right")
  if not is_slider then return end
  local filled = layout.track_width * (value - item.min) / (item.max - item.min)
  gfx.rect(layout.track_left, y + 19, layout.track_width, 6, { radius = 3, color = "#00000066" })
  gfx.rect(layout.track_left, y + 19, filled, 6, { radius = 3, color = "#fff" })
  gfx.circle(layout.track_left + filled, y + 22, KNOB, { color = "#fff" })
end

---@param menu sinew.Menu
function view.draw(menu)
  local width, height = gfx.size()
  local layout, scrolled = view.lay_out(menu), menu.scrolled or 0
  gfx.rect(0, 0, width, height, { color = menu.has_settings and "#10141ccc" or "#10141c99" })
  local title, title_size = fit(menu.title or "", 64, width - 2 * MARGIN)
  gfx.text(title, width / 2, layout.title, { size = title_size, align = "center" })
  gfx.text(menu.text or "", width / 2, layout.title + 90, { align = "center" })
  for index = scrolled + 1, math.min(scrolled + layout.rows, #menu) do
    local item, y = menu[index], layout.top + (index - scrolled - 1) * ROW
    gfx.rect(layout.left, y, layout.width, ROW - GAP,
             { radius = 8, color = index == menu.selected and "#d9713f" or "#ffffff22" })
    if settings.kind_of(item) then
      draw_setting(menu, item, layout, y)
    else
      draw_in_row(item[1], LABEL, layout.width - 2 * MARGIN, width / 2, y, "center")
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
