-- The separating axis test: two convex shapes are apart if their shadows on some axis are.
-- If there is no such axis, the one with the least overlap is the shortest way out. The engine's answer is drawn
-- beside the working.
-- luacheck: globals Figures Axes WayOut
local physics, input, gfx = sinew.physics, sinew.input, sinew.gfx

sinew.config{ title = "Separating axes" }

local SIDES = 5 -- try 3 or 8, and save
local BLUE, AMBER, GREEN, RED, GREY = "#5cc8ff", "#ffc914", "#4ade80", "#ff5a5a", "#56616f"
local AXIS_DISTANCE = 270

---@class Figure
---@field x number
---@field y number
---@field radius number
---@field angle number

---Global, so that the console can move them.
Figures = { { x = 700, y = 350, radius = 60, angle = 0.3 }, { x = 590, y = 390, radius = 130, angle = 0.6 } }
local is_round = false
---@type Figure?
local held

---A polygon's corners, or a circle, as `physics.collide_2d` takes them.
---@param index integer
---@return table
local function outline(index)
  local figure, sides = Figures[index], index == 1 and SIDES or 4
  if index == 1 and is_round then return { center = { figure.x, figure.y }, radius = figure.radius } end
  local points = {}
  for i = 1, sides do
    local angle = figure.angle + i * 2 * math.pi / sides
    points[i] = { figure.x + figure.radius * math.cos(angle), figure.y + figure.radius * math.sin(angle) }
  end
  return points
end

---The stretch of an axis that a shape covers.
---@return number low, number high
local function project(shape, x, y)
  local low, high, radius = math.huge, -math.huge, shape.radius or 0
  for _, point in ipairs(shape.center and { shape.center } or shape) do
    local along = point[1] * x + point[2] * y
    low, high = math.min(low, along - radius), math.max(high, along + radius)
  end
  return low, high
end

---The axes worth trying: the normal of each edge and, for a circle, the line to the nearest corner.
---@return { x: number, y: number, overlap: number }[]
function Axes()
  local a, b, axes = outline(1), outline(2), {}
  local function try(x, y)
    local length = math.sqrt(x * x + y * y)
    if length == 0 then return end
    x, y = x / length, y / length
    for _, axis in ipairs(axes) do
      if math.abs(axis.x * y - axis.y * x) < 1e-6 then return end
    end
    local a_low, a_high = project(a, x, y)
    local b_low, b_high = project(b, x, y)
    -- The way out at either end, and not the shared stretch, which is too short when one holds the other.
    axes[#axes + 1] = { x = x, y = y, overlap = math.min(a_high - b_low, b_high - a_low) }
  end
  for _, shape in ipairs{ a, b } do
    for i, from in ipairs(shape) do
      local to = shape[i % #shape + 1]
      try(to[2] - from[2], from[1] - to[1])
    end
  end
  if a.center then
    local function distance(point) return (point[1] - a.center[1]) ^ 2 + (point[2] - a.center[2]) ^ 2 end
    local corners = outline(2)
    table.sort(corners, function(p, q) return distance(p) < distance(q) end)
    try(corners[1][1] - a.center[1], corners[1][2] - a.center[2])
  end
  table.sort(axes, function(p, q) return p.overlap < q.overlap end)
  return axes
end

---@return number? x, number? y, number? depth
function WayOut() return physics.collide_2d(outline(1), outline(2)) end

function sinew.update()
  local x, y = input.mouse()
  local under
  for index = #Figures, 1, -1 do
    if physics.collide_2d({ center = { x, y }, radius = 1 }, outline(index)) then under = Figures[index] end
  end
  if held and input.down("mouse:left") then
    local dx, dy = input.mouse_delta()
    held.x, held.y = held.x + dx, held.y + dy
  end
  if input.pressed("mouse:left") then held = under end
  if under then under.angle = under.angle + 0.1 * input.wheel() end
  if input.pressed("c") then is_round = not is_round end
  local nx, ny, depth = WayOut()
  if depth and input.pressed("space") then
    Figures[1].x, Figures[1].y = Figures[1].x + nx * depth, Figures[1].y + ny * depth
  end
  if input.pressed("escape") then sinew.quit() end
end

local function draw_shape(shape, color, dx, dy)
  local points = {}
  for i = 1, shape.center and 48 or #shape do
    local x, y = table.unpack(shape.center or shape[i])
    local radius, angle = shape.radius or 0, i * math.pi / 24
    points[i] = { x + dx + radius * math.cos(angle), y + dy + radius * math.sin(angle) }
  end
  gfx.polygon(points, { color = color .. "40" })
  for i, from in ipairs(points) do
    local to = points[i % #points + 1]
    gfx.line_2d(from[1], from[2], to[1], to[2], { color = color })
  end
end

---Draws an axis off to one side, with each shape's shadow on it.
local function draw_axis(axis, color)
  local middle = Figures[2]
  local centre, across = middle.x * axis.x + middle.y * axis.y, middle.y * axis.x - middle.x * axis.y
  local function stretch(low, high, offset, style)
    local side = across + AXIS_DISTANCE + offset
    local x, y = -axis.y * side, axis.x * side
    gfx.line_2d(x + axis.x * low, y + axis.y * low, x + axis.x * high, y + axis.y * high, style)
  end
  stretch(centre - 260, centre + 260, 0, { color = color, width = color == GREY and 1 or 2 })
  for index, shadow in ipairs{ BLUE, AMBER } do
    local low, high = project(outline(index), axis.x, axis.y)
    stretch(low, high, index * 10 - 15, { color = shadow .. (color == GREY and "50" or "ff"), width = 5 })
  end
end

function sinew.draw()
  local width, height = gfx.size()
  gfx.rect(0, 0, width, height, { color = "#161c25" })
  local axes = Axes()
  for i = #axes, 1, -1 do draw_axis(axes[i], axes[i].overlap < 0 and GREEN or i == 1 and RED or GREY) end
  draw_shape(outline(2), AMBER, 0, 0)
  local nx, ny, depth = WayOut()
  if depth then
    local figure = Figures[1]
    draw_shape(outline(1), GREY, nx * depth, ny * depth)
    gfx.line_2d(figure.x, figure.y, figure.x + nx * depth, figure.y + ny * depth, { color = RED, width = 3 })
    gfx.circle(figure.x + nx * depth, figure.y + ny * depth, 5, { color = RED })
  end
  draw_shape(outline(1), BLUE, 0, 0)
  gfx.text(depth and ("Overlapping: the way out is %.1f along the red axis"):format(depth)
    or "Apart: each green axis shows a gap", 16, 16, { size = 24 })
  gfx.text("Drag a shape, even right inside the other. The wheel turns it.\nC makes a circle, Space pushes it out.",
    16, 50, { size = 16 })
end
