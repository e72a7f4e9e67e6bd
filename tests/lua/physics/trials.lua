-- Seeded trials of collisions: what they vary, and how their worst result is kept.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local trials = {}

function trials.between(low, high) return low + (high - low) * math.random() end
function trials.one_of(list) return list[math.random(#list)] end

function trials.direction()
  local y, angle = trials.between(-1, 1), trials.between(0, 2 * math.pi)
  return vec3(math.sqrt(1 - y * y) * math.cos(angle), y, math.sqrt(1 - y * y) * math.sin(angle))
end

function trials.rotation() return quat.axis_angle(trials.direction(), trials.between(0, 2 * math.pi)) end

-- Sets a tick rate, and returns it.
function trials.any_rate()
  local rate = trials.one_of{ 30, 60, 60, 120, 240 }
  sinew.config{ tick_rate = rate }
  return rate
end

trials.SOLIDS = { "sphere", "capsule", "box", "cylinder", "hull", "compound" }

-- A shape that reaches about `size` from its origin.
function trials.solid(kind, size)
  if kind == "sphere" then return physics.sphere(size) end
  if kind == "capsule" then return physics.capsule(size / 2, 2 * size) end
  if kind == "box" then return physics.box(1.4 * size, size, 0.8 * size) end
  if kind == "cylinder" then return physics.cylinder(0.8 * size, size) end
  if kind == "compound" then
    return physics.compound{ { shape = physics.box(size, size, size), position = { -size / 2, 0, 0 } },
      { shape = physics.sphere(size / 2), position = { size / 2, 0, 0 } } }
  end
  local points = {}
  for i = 0, 11 do
    local y = (i + 0.5) / 6 - 1
    points[i + 1] = vec3(math.sqrt(1 - y * y) * math.cos(2.4 * i), y, math.sqrt(1 - y * y) * math.sin(2.4 * i)) * size
  end
  return physics.hull(points)
end

local function corners_of(x, y, z)
  local points = {}
  for i = 0, 7 do points[i + 1] = vec3((i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5) * vec3(x, y, z) end
  return points
end

function trials.box_hull(x, y, z) return physics.hull(corners_of(x, y, z)) end

function trials.box_mesh(x, y, z)
  return physics.mesh(corners_of(x, y, z), { { 1, 5, 7 }, { 1, 7, 3 }, { 2, 4, 8 }, { 2, 8, 6 }, { 1, 2, 6 },
    { 1, 6, 5 }, { 3, 7, 8 }, { 3, 8, 4 }, { 1, 3, 4 }, { 1, 4, 2 }, { 5, 6, 8 }, { 5, 8, 7 } })
end

-- Runs `trial` in a scope of its own `count` times. It returns an error and a description. No more than `outliers`
-- errors may pass `limit`.
function trials.run(t, count, limit, trial, outliers)
  math.randomseed(15)
  local failures = {}
  for i = 1, count do
    local scope = sinew.scope()
    scope:run(function()
      local miss, description = trial(i)
      if miss > limit or miss ~= miss then
        failures[#failures + 1] = ("trial %d: %g, %s"):format(i, miss, description)
      end
    end)
    scope:destroy()
  end
  t:equal(math.max(#failures - (outliers or 0), 0), 0, table.concat(failures, "\n"))
end

function trials.energy(bodies)
  local sum = 0
  for _, body in ipairs(bodies) do
    sum = sum + (body.mass * body.velocity:dot(body.velocity) + s.spin_momentum(body):dot(body.angular_velocity)) / 2
  end
  return sum
end

function trials.degrees_between(a, b) return math.deg(math.atan(a:cross(b):length(), a:dot(b))) end

return trials
