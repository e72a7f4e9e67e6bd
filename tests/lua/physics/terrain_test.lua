-- Things on ground whose triangles are smaller than they are.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s, trials = require("support"), require("trials")
local between = trials.between

local function terrain(kind, height)
  local cells, cell, heights, points, triangles = 48, 0.2, {}, {}, {}
  for row = 0, cells do
    heights[row + 1] = {}
    for column = 0, cells do
      local x, z = (column - cells / 2) * cell, (row - cells / 2) * cell
      heights[row + 1][column + 1] = height(x, z)
      points[#points + 1] = { x, height(x, z), z }
      if row < cells and column < cells then
        local a, b = #points, #points + cells + 1
        table.move({ { a, b, a + 1 }, { a + 1, b, b + 1 } }, 1, 2, #triangles + 1, triangles)
      end
    end
  end
  return physics.body{ type = "static", friction = 1, shape = kind == "mesh" and physics.mesh(points, triangles)
    or physics.heightfield{ heights = heights, cell = cell } }
end

local shapes = { physics.box(1.6, 0.2, 0.5), trials.box_hull(0.8, 0.2, 0.8), physics.cylinder(0.5, 0.2) }

local function lay(i, options)
  options.shape, options.rotation = shapes[i % 3 + 1], quat.axis_angle({ 0, 1, 0 }, between(0, 3))
  options.position = { between(-1, 1), options.height, between(-1, 1) }
  options.height = nil
  return physics.body(options)
end

-- The least height of its underside over the ground, by rays.
local function clearance(body, ground)
  local least = math.huge
  for x = -0.8, 0.801, 0.025 do
    for z = -0.5, 0.501, 0.025 do
      local from = body.position + body.rotation * vec3(x, 0, z) - vec3(0, 2, 0)
      local under = physics.raycast(from, { 0, 1, 0 }, 3, { except = { ground } })
      if under then
        local over = physics.raycast(from, { 0, 1, 0 }, 3, { except = { body } })
        least = math.min(least, under.distance - over.distance)
      end
    end
  end
  return least
end

for _, kind in ipairs{ "mesh", "height field" } do
  for _, bump in ipairs{ 0.02, 0.15 } do
    local function height(x, z) return bump * math.sin(2.1 * x) * math.cos(1.7 * z) end

    sinew.test(("flat things sleep on a %s with bumps of %g m, neither sunk nor afloat"):format(kind, bump), function(t)
      local ground = terrain(kind, height)
      trials.run(t, 9, 0.001, function(i)
        -- Between two steep bumps, nothing else would stop it rocking.
        local body = lay(i, { height = 0.12 + bump, friction = 1, rolling_resistance = bump > 0.1 and 0.05 or 0 })
        t:step(300)
        -- The rays can miss the lowest point by their spacing times the steepest slope.
        local gap = clearance(body, ground)
        return body.awake and math.huge or math.max(-gap, gap - 0.025 * 2.1 * bump),
          ("a %s, turning at %.3f rad/s"):format(body.shape.type, body.angular_velocity:length())
      end)
    end)
  end

  sinew.test("what slides over a gentle " .. kind .. " without friction is not snagged", function(t)
    terrain(kind, function(x, z) return 0.02 * math.sin(1.3 * x) * math.cos(1.1 * z) end)
    trials.run(t, 18, 0.1, function(i)
      local body = lay(i, { height = 0.125, friction = 0 })
      t:step(15)
      body.velocity = quat.axis_angle({ 0, 1, 0 }, between(0, 6)) * vec3(3, 0, 0)
      local first = s.energy{ body }
      t:step(45)
      s.at_most(t, s.energy{ body }, first)
      return (first - s.energy{ body }) / (body.mass * 3 ^ 2 / 2), body.shape.type
    end)
  end)
end

sinew.test("what skims a mesh is held out of it in the step in which something strikes it", function(t)
  s.no_gravity()
  physics.body{ type = "static", shape = s.flat_mesh(20, 1) }
  local skimmer = physics.body{ shape = physics.box(1, 1, 1), position = { 0, 0.505, 0 }, velocity = { 3, 0, 0 },
    friction = 0 }
  physics.body{ shape = physics.sphere(0.5), position = { 0, 1.8, 0 }, velocity = { 3, -8, 0 }, mass = skimmer.mass }
  local depth = s.peak(t, 6, function() return 0.5 - skimmer.position.y end)
  t:near(depth, 0, 0.004)
end)
