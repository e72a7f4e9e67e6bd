-- A floor is one slab however it is cut up, and nothing is pressed through it.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s, trials = require("support"), require("trials")
local between, one_of = trials.between, trials.one_of

local LENGTH = 24

-- Each lays two rows of tiles along X, whose tops are at a height of 0 in the frame `turn`.
local function tiles_of(make, sunk)
  return function(side, turn)
    local shape = make(side)
    for x = -side, LENGTH, side do
      for z = -side / 2, side, side do
        physics.body{ type = "static", shape = shape, position = turn * vec3(x, -sunk, z), rotation = turn }
      end
    end
  end
end

local floors = {
  boxes = tiles_of(function(side) return physics.box(side, 1, side) end, 0.5),
  hulls = tiles_of(function(side) return trials.box_hull(side, 0.2, side) end, 0.1),
  ["closed meshes"] = tiles_of(function(side) return trials.box_mesh(side, 1, side) end, 0.5),
  ["open meshes"] = tiles_of(function(side) return s.flat_mesh(2, side / 2) end, 0),
  ["height fields"] = tiles_of(function(side)
    return physics.heightfield{ heights = { { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 } }, cell = side / 2 }
  end, 0),
  ["boxes, meshes and height fields side by side"] = function(side, turn)
    local pieces = { { physics.box(side, 1, side), 0.5 }, { s.flat_mesh(3, side / 3), 0 },
      { physics.heightfield{ heights = { { 0, 0 }, { 0, 0 } }, cell = side }, 0 } }
    for x = -side, LENGTH, side do
      for row = -0.5, 0.5 do
        local shape, sunk = table.unpack(one_of(pieces))
        physics.body{ type = one_of{ "static", "kinematic" }, shape = shape, rotation = turn,
          position = turn * vec3(x + 0.3 * row * side, -sunk, row * side) }
      end
    end
  end,
  ["a compound"] = function(side, turn)
    local tiles, shape = {}, physics.box(side, 0.2, side)
    for x = -side, LENGTH, side do
      for z = -side / 2, side, side do tiles[#tiles + 1] = { shape = shape, position = { x, -0.1, z } } end
    end
    physics.body{ type = "static", shape = physics.compound(tiles), rotation = turn }
  end,
}

local ON_SIDE = quat.axis_angle({ 1, 0, 0 }, math.pi / 2)

-- Each gives a shape, the height of its centre, its rotation and whether it rolls.
local movers = {
  ball = function() return physics.sphere(0.11), 0.11, quat(), true end,
  marble = function() return physics.sphere(0.02), 0.02, quat(), true end,
  wheel = function() return physics.cylinder(0.35, 0.25), 0.35, ON_SIDE, true end,
  log = function() return physics.capsule(0.25, 1.2), 0.25, ON_SIDE, true end,
  puck = function() return physics.cylinder(0.04, 0.025), 0.0125, quat() end,
  crate = function() return physics.box(0.5, 0.3, 0.5), 0.15, quat.axis_angle({ 0, 1, 0 }, one_of{ 0, 0.3 }) end,
  slab = function() return trials.box_hull(0.6, 0.1, 0.4), 0.05, quat.axis_angle({ 0, 1, 0 }, between(0, 3)) end,
  sledge = function()
    local runner = physics.capsule(0.04, 0.6)
    return physics.compound{ { shape = runner, position = { 0.2, 0, 0 }, rotation = ON_SIDE },
      { shape = runner, position = { -0.2, 0, 0 }, rotation = ON_SIDE } }, 0.04, quat.axis_angle({ 0, 1, 0 }, 1.5)
  end,
}
local MOVERS = { "ball", "marble", "wheel", "log", "puck", "crate", "slab", "sledge" }

local function launch(name, speed, turn, drop)
  local shape, height, rotation, rolls = movers[name]()
  return physics.body{ shape = shape, position = turn * vec3(between(0, 1), height + drop, one_of{ 0, 0.05, 0.3 }),
    rotation = turn * rotation, velocity = turn * vec3(speed, 0, 0), friction = rolls and 0.5 or 0,
    angular_velocity = turn * vec3(0, 0, rolls and -speed / height or 0) }
end

for floor_name, lay in pairs(floors) do
  sinew.test("nothing that slides or rolls over " .. floor_name .. " at up to 40 m/s is bumped", function(t)
    trials.run(t, 48, 0.02, function(i)
      local rate, speed, name = trials.any_rate(), one_of{ 0.2, 3, 15, 30, 40 }, MOVERS[i % #MOVERS + 1]
      local turn = one_of{ quat(), trials.rotation() }
      physics.configure{ gravity = turn * vec3(0, -s.G, 0) }
      lay(one_of{ 1, 2 }, turn)
      local body, up = launch(name, speed, turn, 0), turn * vec3(0, 1, 0)
      local bump = s.peak(t, math.floor(math.min(20 / speed, 3) * rate), function() return body.velocity:dot(up) end)
      return math.max(bump, body.velocity:distance(turn * vec3(speed, 0, 0)) / (speed + 1)),
        ("%s, %g m/s, %d Hz"):format(name, speed, rate)
    end)
  end)

  sinew.test("what lands on " .. floor_name .. " at speed goes on as on one slab", function(t)
    -- Across a seam the two halves land in turn, which leaves a few per cent of the 3 m/s of the fall.
    trials.run(t, 48, 0.12, function(i)
      local rate, speed, name = trials.any_rate(), between(1, 30), MOVERS[i % #MOVERS + 1]
      lay(1, quat())
      local body = launch(name, speed, quat(), between(0.05, 0.5))
      t:step(math.floor(0.6 * rate))
      return body.velocity:distance{ speed, 0, 0 }, ("%s, %g m/s, %d Hz"):format(name, speed, rate)
    end)
  end)
end

sinew.test("frictionless tiles take no speed along them from what tumbles and bounces over them", function(t)
  for x = -1, 52 do
    for z = -1.5, 2 do
      physics.body{ type = "static", shape = (x % 3 == 0 and trials.box_mesh or physics.box)(1, 1, 1),
        position = { x, -0.5, z } }
    end
  end
  trials.run(t, 150, 0.02, function()
    local rate, speed, kind = trials.any_rate(), between(1, 25), one_of(trials.SOLIDS)
    local body = physics.body{ shape = trials.solid(kind, one_of{ 0.05, 0.3 }), position = { 0, between(0.5, 2), 0 },
      rotation = trials.rotation(), velocity = { speed, 0, 0 }, angular_velocity = trials.direction() * 10,
      friction = 0, restitution = one_of{ 0, 0.4 } }
    t:step(2 * rate)
    return body.velocity:horizontal():distance{ speed, 0, 0 } / speed, ("%s, %g m/s, %d Hz"):format(kind, speed, rate)
  end)
end)

sinew.test("a kerb among flush tiles still stops what slides into it", function(t)
  trials.run(t, 20, 0.003, function()
    local rate, speed = trials.any_rate(), between(1, 3)
    floors.boxes(1, quat())
    physics.body{ type = "static", shape = physics.box(1, 1, 2), position = { 2.5, -0.49, 0 } }
    local box = physics.body{ shape = physics.box(1, 0.05, 1), position = { 0, 0.025, 0 }, velocity = { speed, 0, 0 },
      friction = 0 }
    return s.peak(t, 2 * rate, function() return box.position.x - 1.5 end), ("%.1f m/s, %d Hz"):format(speed, rate)
  end)
end)

sinew.test("a ball sinks into a real gap between flush tiles as far as geometry says", function(t)
  trials.run(t, 30, 0.001, function()
    local gap, make = between(0.07, 0.18), one_of{ physics.box, trials.box_hull, trials.box_mesh }
    for x = -1, 1, 2 do
      for z = -0.5, 0.5 do
        physics.body{ type = "static", shape = make(1, 1, 1), position = { x * (0.5 + gap / 2), -0.5, z } }
      end
    end
    local ball = physics.body{ shape = physics.sphere(0.11), position = { between(-0.3, 0.3) * gap, 0.12, 0 } }
    t:step(120)
    return math.abs(ball.position.y - math.sqrt(0.11 ^ 2 - gap ^ 2 / 4)), ("a gap of %.3f m"):format(gap)
  end)
end)

sinew.test("things go over the far edge of a tiled table as over that of one slab", function(t)
  trials.run(t, 32, 0.03, function(i)
    local name, speed, bodies = MOVERS[i % #MOVERS + 1], between(0.5, 2), {}
    local shape, height, rotation, rolls = movers[name]()
    for lane, width in ipairs{ 2, 1 } do
      for z = width / 2 - 1, 1, width do
        physics.body{ type = "static", shape = physics.box(2, 1, width), position = { -0.5, -0.5, 4 * lane + z } }
      end
      bodies[lane] = physics.body{ shape = shape, position = { 0, height, 4 * lane }, rotation = rotation,
        velocity = { speed, 0, 0 }, angular_velocity = { 0, 0, rolls and -speed / height or 0 }, friction = 0 }
    end
    t:step(math.ceil((0.5 / speed + 0.4) * 60))
    return bodies[1].position:distance(bodies[2].position - vec3(0, 0, 4)), ("%s at %.1f m/s"):format(name, speed)
  end)
end)

sinew.test("a log that rolls squarely off a table does not turn aside", function(t)
  trials.run(t, 20, 0.01, function()
    local rate, speed = trials.any_rate(), between(0.5, 2)
    physics.body{ type = "static", shape = one_of{ physics.box, trials.box_hull }(2, 1, 2),
      position = { -0.5, -0.5, 0 } }
    local log = physics.body{ shape = physics.capsule(0.25, 1.2), position = { 0, 0.25, 0 }, rotation = ON_SIDE,
      velocity = { speed, 0, 0 }, angular_velocity = { 0, 0, -speed / 0.25 } }
    t:step(math.ceil((0.5 / speed + 0.4) * rate))
    return log.angular_velocity:cross{ 0, 0, 1 }:length(), ("%.1f m/s, %d Hz"):format(speed, rate)
  end)
end)

local function hills(x, z) return 0.3 * math.sin(x) * math.cos(z) end

local surfaces = {
  ["a mesh"] = function() return s.flat_mesh(8, 10) end,
  ["a thin closed mesh"] = function() return trials.box_mesh(80, 0.002, 80) end,
  ["a height field"] = function()
    local rows = {}
    for i = 1, 161 do
      rows[i] = {}
      for j = 1, 161 do rows[i][j] = hills((j - 81) / 2, (i - 81) / 2) end
    end
    return physics.heightfield{ heights = rows, cell = 0.5 }
  end,
}

for name, make in pairs(surfaces) do
  sinew.test("nothing is pressed through " .. name, function(t)
    local ground = physics.body{ type = "static", shape = make() }
    local function is_over_ground(place)
      return place:horizontal():length() > 35
        or physics.raycast(place, { 0, -1, 0 }, 1e4, { categories = { "ground" } })
    end
    ground.category = "ground"
    trials.run(t, 100, 0, function()
      local rate, kind, is_press = trials.any_rate(), one_of(trials.SOLIDS), math.random() < 0.3
      local small = physics.body{ shape = trials.solid(kind, one_of{ 0.005, 0.02, 0.05 }), rotation = trials.rotation(),
        position = { between(-0.2, 0.2), 0.15, between(-0.2, 0.2) } }
      t:step(rate // 4)
      physics.body{ type = is_press and "kinematic" or "dynamic", shape = physics.box(1, 1, 1),
        mass = one_of{ 50, 5000 }, position = { 0, 1.3, 0 }, velocity = { 0, -between(1, 10), 0 },
        rotation = quat.euler(between(-3, 3), between(-0.3, 0.3), between(-0.3, 0.3)) }
      return s.peak(t, rate, function() return is_over_ground(small.center_of_mass) and 0 or 1 end),
        ("%s, %d Hz"):format(kind, rate)
    end)
  end)
end
