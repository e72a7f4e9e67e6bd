local ground = require("ground")
local physics, vec3 = sinew.physics, sinew.vec3

sinew.test("a path over open ground is a line, and one round a wall is as short as geometry allows", function(t)
  ground.floor(8)
  ground.block(-3, 5, 0, 2, -0.2, 0.2)
  local map = ground.bake()
  t:near(map:path({ -6, 0, -6 }, { 6, 0, -3 }), { vec3(-6, 0, -6), vec3(6, 0, -3) }, 0.03)
  t:near(ground.length(map:path({ 0, 0, -4 }, { 0, 0, 4 })), 2 * math.sqrt(3.3 ^ 2 + 3.7 ^ 2) + 0.6, 0.3)
  t:equal(#map:path({ 1, 0, 5 }, { 1, 0, 5 }), 2)
  t:equal(map:path({ 0, 0, 4 }, { 30, 0, 0 }), nil)
  t:near(map:nearest{ 1, 1.5, 5 }, vec3(1, 0, 5), 0.03)
end)

sinew.test("paths among random pillars leave room for the walker", function(t)
  math.randomseed(3)
  ground.floor(8)
  for _ = 1, 30 do
    table.insert(ground.bodies, physics.body{ type = "static", shape = physics.box(0.3 + math.random(), 3, 1),
      position = { math.random() * 14 - 7, 1, math.random() * 14 - 7 },
      rotation = sinew.quat.euler(math.random(6), 0, 0) })
  end
  local map, found = ground.bake(), 0
  local body = physics.capsule(map.radius - map.cell, 1.5)
  for _ = 1, 60 do
    local path = map:path({ -7.5, 0, math.random() * 14 - 7 }, { 7.5, 0, math.random() * 14 - 7 }) or {}
    found = found + (path[1] and 1 or 0)
    for i = 2, #path do
      local way = path[i] - path[i - 1]
      t:equal(physics.shapecast(body, path[i - 1] + { 0, 1, 0 }, nil, way, way:length()), nil)
    end
  end
  assert(found > 40, found)
end)

sinew.test("a path climbs a spiral stair that winds over itself", function(t)
  for start = 0, 5 do
    local bodies = { physics.body{ type = "static", shape = physics.box(12, 1, 12), position = { 0, -0.5, 0 } } }
    for step = 0, 23 do
      local angle = 0.35 * step + start
      bodies[step + 2] = physics.body{ type = "static", shape = physics.box(2, 0.17, 0.95),
        position = { 1.8 * math.cos(angle), 0.17 * (step + 0.5), -1.8 * math.sin(angle) },
        rotation = sinew.quat.euler(angle, 0, 0) }
    end
    local top = bodies[24].position + { 0, 0.085, 0 }
    local path = assert(sinew.navmesh{ from = bodies }:path({ 5, 0, 5 }, top), "no path")
    t:near(path[#path], top, 0.17)
    for _, body in ipairs(bodies) do body:destroy() end
  end
end)

sinew.test("a passage must be wide and high enough", function(t)
  ground.floor(4)
  ground.wall(4, 0)
  ground.block(-1, 1, 1.9, 3, -0.2, 0.2)
  for _, case in ipairs{ { {}, true }, { { radius = 0.65 }, false }, { { height = 2 }, false } } do
    t:equal(ground.bake(case[1]):path({ 0, 0, -2 }, { 0, 0, 2 }) ~= nil, case[2])
  end
end)

sinew.test("a listed door cuts paths while it is shut", function(t)
  ground.floor(6)
  ground.wall(6, -4, 0)
  local function door(x)
    return physics.body{ type = "kinematic", shape = physics.box(1.2, 2.2, 0.1), position = { x, 1.1, 0 } }
  end
  local near, far = door(0), door(-4)
  local map = ground.bake{ doors = { near, far } }
  local function length() return ground.length(map:path({ 0, 0, -2 }, { 0, 0, 2 }) or {}) end
  t:equal(length(), 0)
  far.position = far.position + { 0, 2.2, 0 }
  t:near(length(), 9, 0.7)
  near:destroy()
  t:near(length(), 4, 0.01)
end)

sinew.test("mistakes are named", function(t)
  local function bake(shape, options)
    options.from = { physics.body{ type = "static", shape = shape } }
    return function() sinew.navmesh(options) end
  end
  t:fails(function() sinew.navmesh{ from = {} } end, "nothing to walk on: `from` has no static body")
  t:fails(bake(physics.mesh({ { 0, 0, 0 }, { 9, 0, 0 }, { 0, 0, 9 } }, { { 1, 2, 3 } }), {}), "points down")
  t:fails(bake(physics.box(0.4, 1, 9), {}), "no level ground has room for a radius of 0.3 m")
  t:fails(bake(physics.box(900, 1, 900), { cell = 0.05 }), "too fine")
  t:fails(bake(physics.box(4, 1, 4), { links = { { from = { 0, 0.5, 0 }, to = { 9, 0, 0 } } } }), "not on ground")
  t:fails(bake(physics.box(4, 1, 4), { raduis = 1 }), 'did you mean "radius"')
end)
