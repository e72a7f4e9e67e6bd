local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")

local function between(low, high) return low + (high - low) * math.random() end

-- Calls `visit` with the axis and the sign of each of a cube's faces.
local function for_faces(visit)
  for axis = 1, 3 do
    visit(axis, -1)
    visit(axis, 1)
  end
end

local function walls(half)
  local parts = {}
  for_faces(function(axis, sign)
    local size, place = { 2.4 * half, 2.4 * half, 2.4 * half }, { 0, 0, 0 }
    size[axis], place[axis] = 0.02 * half, 1.01 * half * sign
    parts[#parts + 1] = { shape = physics.box(table.unpack(size)), position = vec3(table.unpack(place)) }
  end)
  return parts
end

-- Each makes the pieces of a hollow cube.
local CUPS = {
  { "a mesh", function(half)
    local points, triangles = {}, {}
    for_faces(function(axis, sign)
      local first = #points
      for _, corner in ipairs{ { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } } do
        local point = { 0, 0, 0 }
        point[axis], point[axis % 3 + 1] = sign * half, corner[1] * half
        point[(axis + 1) % 3 + 1] = -sign * corner[2] * half
        points[#points + 1] = point
      end
      triangles[#triangles + 1] = { first + 1, first + 2, first + 3 }
      triangles[#triangles + 1] = { first + 1, first + 3, first + 4 }
    end)
    return { { shape = physics.mesh(points, triangles), position = vec3() } }
  end },
  { "a compound", function(half) return { { shape = physics.compound(walls(half)), position = vec3() } } end },
  { "six bodies", walls },
}

local function build(pieces)
  local bodies = {}
  for i, piece in ipairs(pieces) do
    bodies[i] = physics.body{ type = "kinematic", shape = piece.shape, position = piece.position }
  end
  return bodies
end

local function fill(size, restitution)
  local shapes = {
    physics.box(size, size, size), physics.box(size, size, size), physics.sphere(size / 2),
    physics.cylinder(size / 2, size / 3), physics.capsule(size / 4, size * 1.5), physics.box(size, size, size),
    physics.compound{ { shape = physics.box(size, size / 2, size / 2) },
      { shape = physics.box(size / 2, size / 2, size / 2), position = { size / 4, size / 2, 0 } } },
    physics.sphere(size / 2), physics.box(size, size, size),
  }
  local bodies = {}
  for i, shape in ipairs(shapes) do
    bodies[i] = physics.body{ shape = shape, position = vec3(i % 3 - 1, 0, (i - 1) // 3 - 1) * (1.6 * size),
      restitution = restitution }
  end
  physics.joint{ type = "distance", a = bodies[8], b = bodies[9], limits = { -size, size } }
  return bodies
end

-- The farthest that any centre is from the cup's middle along one of its axes.
local function farthest(bodies, position, rotation)
  local most = 0
  for _, body in ipairs(bodies) do
    local own = rotation:inverse() * (body.center_of_mass - position)
    most = math.max(most, math.abs(own.x), math.abs(own.y), math.abs(own.z))
  end
  return most
end

for _, cup in ipairs(CUPS) do
  for seed, restitution in ipairs{ 0, 0.3, 0.8 } do
    sinew.test(("nothing leaves a shaken cup of %s, at a restitution of %g"):format(cup[1], restitution), function(t)
      math.randomseed(seed)
      local pieces = cup[2](0.06)
      local shell, dice = build(pieces), fill(0.016, restitution)
      local rates = { between(15, 25), between(22, 30), between(10, 16) }
      local axis = vec3(between(-1, 1), 0.3, 1):normalized()
      for tick = 1, 240 do
        local time = tick / 60
        local position = vec3(0.08 * math.sin(rates[1] * time), 0.12 * math.sin(rates[2] * time), 0)
        local rotation = quat.axis_angle(axis, 0.7 * math.sin(rates[3] * time))
        for i, body in ipairs(shell) do body:move_to(position + rotation * pieces[i].position, rotation) end
        t:step()
        s.at_most(t, farthest(dice, position, rotation), 0.0606, "tick " .. tick)
      end
    end)
  end

  sinew.test("nothing that ricochets leaves a kinematic room of " .. cup[1] .. " that stands still", function(t)
    math.randomseed(4)
    build(cup[2](0.25))
    t:step(40)
    local bodies = fill(0.03, 0.9)
    for i = 1, 7 do bodies[i].velocity = vec3(between(-30, 30), between(-30, 30), between(-30, 30)) end
    s.at_most(t, s.peak(t, 90, function() return farthest(bodies, vec3(), quat()) end), 0.2525)
  end)
end

for i = 1, 2 do
  sinew.test("nothing leaves a drum of " .. CUPS[i][1] .. " that travels and turns by its velocity", function(t)
    local drum, bodies = build(CUPS[i][2](0.5))[1], fill(0.04, 0.5)
    drum.velocity, drum.angular_velocity = { 8, 0, 0 }, { 2, 0, 5 }
    s.at_most(t, s.peak(t, 240, function() return farthest(bodies, drum.position, drum.rotation) end), 0.5)
  end)
end

sinew.test("a kinematic platform's filter still lets a fast ball up through it", function(t)
  local platform = physics.body{ type = "kinematic", shape = physics.box(4, 0.1, 4), position = { 0, 2, 0 },
    velocity = { 1, 0, 0 } }
  platform:on("filter", function(_, _, normal) return normal.y < -0.5 end)
  local ball = physics.body{ shape = physics.sphere(0.05), velocity = { 0, 25, 0 }, gravity_scale = 0 }
  t:step(12)
  t:near(ball.position, { 0, 5, 0 }, 1e-3)
end)

-- The outermost rider needs 70% of its friction.
for _, case in ipairs{ { "a box", 0.8, 0 }, { "a mesh", 0.8, 2 }, { "a box", 3, 2 } } do
  local kind, rate, speed = table.unpack(case)
  sinew.test(("riders keep their places on %s that turns at %g rad/s and travels at %g m/s"):format(kind, rate, speed),
    function(t)
      local reach, riders, places = 0.7 * 0.6 * s.G / rate ^ 2, {}, {}
      local size = reach / 10
      local deck = physics.body{ type = "kinematic", friction = 0.6, velocity = { speed, 0, 0 },
        angular_velocity = { 0, rate, 0 }, position = { 0, kind == "a box" and -0.5 or 0, 0 },
        shape = kind == "a box" and physics.box(3 * reach, 1, 3 * reach) or s.flat_mesh(6, reach / 2) }
      for i = 1, 4 do
        local x = reach * i / 4
        riders[i] = physics.body{ position = { x, size / 4, 0 }, friction = 0.6,
          shape = i % 2 == 0 and physics.box(size, size / 2, size) or physics.cylinder(size / 2, size / 2),
          velocity = { speed, 0, -rate * x }, angular_velocity = { 0, rate, 0 } }
      end
      physics.joint{ type = "ball", a = riders[2], b = riders[3], anchor = { reach * 0.625, size / 4, 0 } }
      t:step(30)
      for i, rider in ipairs(riders) do places[i] = deck:to_local(rider.position) end
      t:step(300)
      for i, rider in ipairs(riders) do t:near(deck:to_local(rider.position), places[i], 0.005, "rider " .. i) end
    end)
end

-- A solid ball goes round at 2/7 of the turntable's rate, on a circle that does not grow.
sinew.test("a ball that rolls on a turntable keeps to its circle", function(t)
  local rate, speed = 3.5, 0.5
  physics.body{ type = "kinematic", shape = physics.box(6, 1, 6), position = { 0, -0.5, 0 },
    angular_velocity = { 0, rate, 0 } }
  local ball = s.ball({ 0, 0.25, 0 }, { velocity = { speed, 0, 0 }, angular_velocity = { 0, 0, -speed / 0.25 } })
  t:step(377)
  t:near(ball.velocity, { speed, 0, 0 }, 0.005)
  t:near(ball.position, { 0, 0.25, 0 }, 0.01)
end)

sinew.test("a crate that a centrifuge holds to its wall does not sink in", function(t)
  s.no_gravity()
  local drum = build(CUPS[2][2](1))[1]
  drum.angular_velocity = { 0, 0, 5 }
  local crate = physics.body{ shape = physics.box(0.2, 0.2, 0.2), position = { 0.9, 0, 0 }, velocity = { 0, 4.5, 0 },
    angular_velocity = { 0, 0, 5 } }
  t:step(120)
  t:near(drum:to_local(crate.position).x, 0.9, 0.001)
end)

sinew.test("a coin that a loose panel sets spinning does not go through it", function(t)
  local trials = require("trials")
  s.no_gravity()
  trials.run(t, 100, 0, function()
    local panel = physics.body{ shape = physics.box(6, 6, 0.05), mass = 200 }
    local coin = physics.body{ shape = physics.cylinder(0.04, 0.008), position = { 0, 0, -between(1, 2) },
      rotation = trials.rotation(), velocity = { 0, 0, between(20, 100) } }
    t:step(10)
    return panel:to_local(coin.position).z, "metres behind the panel"
  end)
end)

sinew.test("planks and coins that knock each other about stay in a violently shaken mesh", function(t)
  local shapes = { physics.box(0.27, 0.009, 0.045), physics.cylinder(0.045, 0.008), physics.cylinder(0.04, 0.1) }
  require("trials").run(t, 12, 0.5, function()
    local cup, bodies, most = build(CUPS[1][2](0.5))[1], {}, 0
    for i = 0, 17 do
      bodies[i + 1] = physics.body{ shape = shapes[math.random(3)], restitution = 0.3,
        position = vec3(i % 3 - 1, i // 3 % 3 - 1, i // 9 - 0.5) * 0.3 }
    end
    for tick = 1, 240 do
      local time = tick / 60
      cup:move_to(vec3(math.sin(18 * time), math.sin(23 * time), 0) / 2, quat.axis_angle({ 1, 0.3, 0.5 }, 10 * time))
      t:step()
      most = math.max(most, farthest(bodies, cup.position, cup.rotation))
    end
    return most, "metres from the middle"
  end)
end)
