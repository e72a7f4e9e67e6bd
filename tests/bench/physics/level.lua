-- A level as one mesh: a square of rooms 8 m wide and 4 m high, joined by doorways. The first 3.5 m of each, along Z,
-- are open. The rest holds a pillar, and a platform with stairs up one side and a ramp down the other.
local SIDE, SIZE, HEIGHT = 6, 8, 4
local M = { ROOMS = SIDE * SIDE }

function M.corner(room) return { room % SIDE * SIZE, 0, room // SIDE % SIDE * SIZE } end

function M.mesh()
  local points, triangles, numbers = {}, {}, {}
  local origin = { 0, 0, 0 }

  local function point(p)
    local at = { origin[1] + p[1], p[2], origin[3] + p[3] }
    local key = ("%.4f %.4f %.4f"):format(table.unpack(at))
    if not numbers[key] then
      table.insert(points, at)
      numbers[key] = #points
    end
    return numbers[key]
  end

  local function face(...) -- convex, and counter-clockwise seen from its front
    local corners = { ... }
    for i = 3, #corners do table.insert(triangles, { point(corners[1]), point(corners[i - 1]), point(corners[i]) }) end
  end

  local function side(x0, z0, x1, z1, low, high)
    face({ x0, low, z0 }, { x1, low, z1 }, { x1, high, z1 }, { x0, high, z0 })
  end
  local function top(x0, z0, x1, z1, y) face({ x0, y, z0 }, { x0, y, z1 }, { x1, y, z1 }, { x1, y, z0 }) end
  local function underside(x0, z0, x1, z1, y) top(x1, z0, x0, z1, y) end

  local function block(x0, z0, x1, z1, low, high)
    side(x0, z0, x0, z1, low, high)
    side(x0, z1, x1, z1, low, high)
    side(x1, z1, x1, z0, low, high)
    side(x1, z0, x0, z0, low, high)
    if high < HEIGHT then top(x0, z0, x1, z1, high) end
    if low > 0 then underside(x0, z0, x1, z1, low) end
  end

  local function wall(is_along_x, offset, has_door)
    for _, span in ipairs(has_door and { { 0, 2, 0 }, { 2, 3.6, 2.4 }, { 3.6, SIZE, 0 } } or { { 0, SIZE, 0 } }) do
      if is_along_x then
        block(span[1], offset - 0.1, span[2], offset + 0.1, span[3], HEIGHT)
      else
        block(offset - 0.1, span[1], offset + 0.1, span[2], span[3], HEIGHT)
      end
    end
  end

  local function platform(x0, x1)
    local steps, rise, run, z = 6, 0.18, 0.3, 3.8
    for step = 1, steps do
      local low, high, near = (step - 1) * rise, step * rise, z + (step - 1) * run
      local far = step < steps and near + run or 7.9
      side(x1, near, x0, near, low, high)
      top(x0, near, x1, far, high)
      side(x0, near, x0, far, 0, high)
      side(x1, far, x1, near, 0, high)
    end
    local y, foot = steps * rise, x0 - 2.6
    face({ foot, 0, 6.2 }, { foot, 0, 7.9 }, { x0, y, 7.9 }, { x0, y, 6.2 })
    face({ foot, 0, 6.2 }, { x0, y, 6.2 }, { x0, 0, 6.2 })
  end

  local function pillar(x, z)
    local function rim(i) return x + 0.35 * math.sin(i * math.pi / 8), z + 0.35 * math.cos(i * math.pi / 8) end
    for i = 0, 15 do
      local x0, z0 = rim(i)
      local x1, z1 = rim((i + 1) % 16)
      side(x0, z0, x1, z1, 0, HEIGHT)
    end
  end

  -- The floor comes first, since the harness tests for fallen bodies against the first triangle over or under them.
  for x = 0, SIDE * SIZE - 1 do for z = 0, SIDE * SIZE - 1 do top(x, z, x + 1, z + 1, 0) end end
  for room = 0, M.ROOMS - 1 do
    origin = M.corner(room)
    underside(0, 0, SIZE, SIZE, HEIGHT)
    wall(true, 0, room >= SIDE)
    wall(false, 0, room % SIDE > 0)
    if room >= M.ROOMS - SIDE then wall(true, SIZE, false) end
    if room % SIDE == SIDE - 1 then wall(false, SIZE, false) end
    platform(4.6, 7.9)
    pillar(1.5, 4.8)
  end
  return { type = "mesh", points = points, triangles = triangles }
end

return M
