local physics = sinew.physics
local support = { G = 9.81 }

local function merged(options, overrides)
  for key, value in pairs(overrides or {}) do options[key] = value end
  return options
end

function support.ground(overrides)
  return physics.body(merged({ type = "static", shape = physics.box(200, 1, 200), position = { 0, -0.5, 0 } },
    overrides))
end

function support.cube(position, overrides)
  return physics.body(merged({ shape = physics.box(1, 1, 1), position = position }, overrides))
end

function support.ball(position, overrides)
  return physics.body(merged({ shape = physics.sphere(0.25), position = position }, overrides))
end

function support.no_gravity() physics.configure{ gravity = { 0, 0, 0 } } end

-- The largest value that `measure` takes over some ticks.
function support.peak(t, ticks, measure)
  local most = -math.huge
  for _ = 1, ticks do
    t:step()
    most = math.max(most, measure())
  end
  return most
end

-- The mean time between upward crossings of zero.
function support.period(t, ticks, measure)
  local crossings, last = {}, measure()
  for tick = 1, ticks do
    t:step()
    local now = measure()
    if last < 0 and now >= 0 then crossings[#crossings + 1] = (tick - now / (now - last)) / 60 end
    last = now
  end
  return (crossings[#crossings] - crossings[1]) / (#crossings - 1)
end

function support.at_most(t, value, limit, note) t:near(math.max(value, limit), limit, 0, note) end

function support.spin_momentum(body)
  local rows, w = body.inertia, body.angular_velocity
  return sinew.vec3(rows[1]:dot(w), rows[2]:dot(w), rows[3]:dot(w))
end

-- Kinetic, and potential under the usual gravity.
function support.energy(bodies)
  local energy = 0
  for _, body in ipairs(bodies) do
    energy = energy + body.mass * (body.velocity:dot(body.velocity) / 2 + support.G * body.center_of_mass.y)
      + support.spin_momentum(body):dot(body.angular_velocity) / 2
  end
  return energy
end

-- Linear, and angular about the origin.
function support.momentum(bodies)
  local linear, angular = sinew.vec3(), sinew.vec3()
  for _, body in ipairs(bodies) do
    linear = linear + body.velocity * body.mass
    angular = angular + support.spin_momentum(body) + body.center_of_mass:cross(body.velocity * body.mass)
  end
  return linear, angular
end

-- A level square of triangles, `cells` on a side.
function support.flat_mesh(cells, cell)
  local points, triangles = {}, {}
  for i = 0, cells do
    for j = 0, cells do
      points[#points + 1] = { (i - cells / 2) * cell, 0, (j - cells / 2) * cell }
      if i < cells and j < cells then
        local a, b = #points, #points + cells + 1
        triangles[#triangles + 1] = { a, a + 1, b }
        triangles[#triangles + 1] = { b, a + 1, b + 1 }
      end
    end
  end
  return physics.mesh(points, triangles)
end

return support
