-- Things that must not happen on the way: bumps at seams, and tunnelling.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")

local sliders = {
  sphere = { physics.sphere(0.1), 0.1 },
  box = { physics.box(0.5, 0.5, 0.5), 0.25 },
  capsule = { physics.capsule(0.15, 0.8), 0.15, quat.euler(0.4, math.pi / 2, 0) },
  cylinder = { physics.cylinder(0.3, 0.4), 0.2 },
}

local floors = {
  ["flush cubes"] = function()
    for x = -4, 4, 2 do
      for z = -4, 4, 2 do physics.body{ type = "static", shape = physics.box(2, 2, 2), position = { x, -1, z } } end
    end
  end,
  ["10 cm triangles"] = function() physics.body{ type = "static", shape = s.flat_mesh(100, 0.1) } end,
  ["meshes side by side"] = function()
    for x = -4, 4, 2 do physics.body{ type = "static", shape = s.flat_mesh(2, 1), position = { x, 0, 0 } } end
  end,
  ["a compound of tiles"] = function()
    local tiles = {}
    for i = 1, 10 do tiles[i] = { shape = physics.box(1, 0.2, 10), position = { i - 5.5, -0.1, 0 } } end
    physics.body{ type = "static", shape = physics.compound(tiles) }
  end,
}

for floor_name, build in pairs(floors) do
  for name, slider in pairs(sliders) do
    sinew.test("a " .. name .. " slides over " .. floor_name .. " with no bump", function(t)
      build()
      local velocity = vec3(5, 0, 0.4)
      local body = physics.body{ shape = slider[1], position = { -4.13, slider[2], -0.37 }, rotation = slider[3],
        velocity = velocity, friction = 0 }
      s.at_most(t, s.peak(t, 95, function() return math.abs(body.velocity.y) end), 0.01)
      t:near(body.velocity, velocity, 0.05)
    end)
  end
end

sinew.test("a box slides along a tiled wall", function(t)
  physics.configure{ gravity = { 0, 0, -5 } }
  for x = 0, 10 do s.cube({ x, 0, -0.5 }, { type = "static" }) end
  local box = physics.body{ shape = physics.box(0.5, 0.5, 0.5), position = { 0, 0, 0.25 }, velocity = { 5, 0, 0 },
    friction = 0 }
  s.at_most(t, s.peak(t, 100, function() return math.abs(box.velocity.z) end), 0.01)
  t:near(box.velocity.x, 5, 0.05)
end)

sinew.test("a low step in a mesh still stops a box", function(t)
  physics.body{ type = "static", shape = physics.mesh(
    { { -5, 0, -2 }, { -5, 0, 2 }, { 0, 0, -2 }, { 0, 0, 2 }, { 0, 0.03, -2 }, { 0, 0.03, 2 }, { 5, 0.03, -2 },
    { 5, 0.03, 2 } },
    { { 1, 2, 3 }, { 3, 2, 4 }, { 3, 4, 5 }, { 5, 4, 6 }, { 5, 6, 7 }, { 7, 6, 8 } }) }
  local box = physics.body{ shape = physics.box(1, 0.2, 1), position = { -2, 0.1, 0 }, velocity = { 1, 0, 0 },
    friction = 0 }
  t:step(150)
  t:near(box.position.x, -0.5, 0.06)
end)

for _, speed in ipairs{ 20, 300, 9000 } do
  sinew.test("nothing passes through a thin wall or a mesh at " .. speed .. " m/s", function(t)
    s.no_gravity()
    physics.body{ type = "static", shape = physics.box(4000, 0.02, 4000) }
    physics.body{ type = "static", shape = s.flat_mesh(20, 200), position = { 0, -100, 0 } }
    local shapes = { physics.sphere(0.05), physics.box(0.1, 0.1, 0.4), physics.capsule(0.02, 0.5),
      physics.cylinder(0.1, 0.05) }
    local shots = {}
    for i = 1, 48 do
      shots[i] = physics.body{ shape = shapes[i % 4 + 1],
        position = { 3 * i - 70, 3 + i / 17 - (i > 24 and 100 or 0), 0 },
        rotation = quat.euler(i, 2 * i, 0), velocity = { 0, -speed, 0 }, angular_velocity = { i % 3 * 10, 0, 0 },
          group = 1 }
    end
    for _ = 1, 30 do
      t:step()
      for i, shot in ipairs(shots) do
        local inside = shot.position:horizontal():length() < 1900
        assert(not inside or shot.position.y > (i > 24 and -100 or 0), shot.shape.type .. " went through")
      end
    end
  end)
end

sinew.test("a bullet hits a thin moving body, and gives it its momentum", function(t)
  s.no_gravity()
  local plate = physics.body{ shape = physics.box(0.02, 1, 1), mass = 9 }
  local bullet = physics.body{ shape = physics.sphere(0.02), position = { -12, 0, 0 }, velocity = { 300, 0, 0 },
    mass = 0.09, bullet = true }
  t:step(10)
  assert(bullet.position.x < plate.position.x)
  t:near(plate.velocity.x, 300 / 101, 0.03)
end)
