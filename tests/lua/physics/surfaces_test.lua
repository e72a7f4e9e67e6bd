local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local G = s.G
local ON_ITS_SIDE = quat.axis_angle({ 1, 0, 0 }, math.pi / 2)

-- The torque is c m g r, so a roller whose inertia is k m r^2 slows at c g / (1 + k).
for name, roller in pairs{
  ball = { shape = physics.sphere(0.25), radius = 0.25, k = 2 / 5 },
  marble = { shape = physics.sphere(0.01), radius = 0.01, k = 2 / 5 },
  barrel = { shape = physics.cylinder(0.4, 1), radius = 0.4, k = 1 / 2 },
  ["disc locked to a plane"] = { shape = physics.cylinder(0.4, 0.2), radius = 0.4, k = 1 / 2, lock = "2d" },
  ["compound wheel"] = { shape = physics.compound{ { shape = physics.cylinder(0.4, 0.3) } }, radius = 0.4, k = 1 / 2 },
} do
  sinew.test("rolling resistance stops a " .. name .. " where its torque says", function(t)
    s.ground{ rolling_resistance = 0.02 }
    local body = physics.body{ shape = roller.shape, position = { 0, roller.radius, 0 }, rotation = ON_ITS_SIDE,
      velocity = { 1, 0, 0 }, angular_velocity = { 0, 0, -1 / roller.radius }, rolling_resistance = 0.05,
      lock = roller.lock }
    local braking = 0.05 * G / (1 + roller.k)
    t:step(60)
    t:near(body.velocity, { 1 - braking, 0, 0 }, 0.005)
    t:step(240)
    t:near(body.position.x * 2 * braking, 1, 0.02)
    assert(not body.awake)
  end)
end

sinew.test("the ground's rolling resistance holds a ball on a slope whose tangent is smaller", function(t)
  local tilt, balls = quat.axis_angle({ 0, 0, 1 }, math.atan(0.1)), {}
  for i, resistance in ipairs{ 0.11, 0.06 } do
    physics.body{ type = "static", shape = physics.box(20, 1, 2), position = tilt * vec3(0, -0.5, 3 * i),
      rotation = tilt, rolling_resistance = resistance }
    balls[i] = s.ball(tilt * vec3(0, 0.25, 3 * i), { can_sleep = false })
  end
  t:step(120)
  t:near(balls[1].position, tilt * vec3(0, 0.25, 3), 1e-3)
  t:near(balls[2].velocity:length(), 2 * G * math.cos(math.atan(0.1)) * (0.1 - 0.06) / 1.4, 0.005)
end)

sinew.test("rolling resistance stops a spin on the spot, and can be set later", function(t)
  s.ground()
  local ball = s.ball({ 0, 0.25, 0 }, { angular_velocity = { 0, 10, 0 } })
  t:step(30)
  t:near(ball.angular_velocity.y, 10, 1e-3)
  ball.rolling_resistance = 0.05
  t:step(60)
  t:near(ball.angular_velocity.y, 10 - 0.05 * G / (0.4 * 0.25), 0.05)
end)

sinew.test("rolling resistance never adds energy, however a body is shaped and spun", function(t)
  math.randomseed(1)
  local function any() return math.random() * 2 - 1 end
  s.ground{ friction = 0 }
  local bodies = {}
  for i = 1, 24 do
    bodies[i] = physics.body{ shape = physics.capsule(0.05, 0.2 + math.random()), position = { 3 * i, 0.05, 0 },
      rotation = ON_ITS_SIDE, angular_velocity = { 0, 8 * any(), 30 * any() }, rolling_resistance = 10 ^ (2 * any()) }
  end
  local function energy(body)
    return (s.spin_momentum(body):dot(body.angular_velocity) / body.mass + body.velocity:dot(body.velocity)) / 2
      + G * body.position.y
  end
  local first = {}
  for i, body in ipairs(bodies) do first[i] = energy(body) end
  for _ = 1, 120 do
    t:step()
    for i, body in ipairs(bodies) do s.at_most(t, energy(body), first[i] + 1e-3) end
  end
end)

sinew.test("a conveyor speeds a crate up by Coulomb's friction, in the conveyor's own axes", function(t)
  local belt = s.ground{ surface_velocity = { 0, 7, 3 }, rotation = quat.axis_angle({ 0, 1, 0 }, math.pi / 2),
    friction = 0.2 }
  local crate, ball = s.cube({ 0, 0.5, 0 }, { friction = 0.2 }), s.ball({ 0, 0.25, 5 })
  t:step(60)
  t:near(crate.velocity, { 0.2 * G, 0, 0 }, 0.01)
  t:step(60)
  t:near(crate.velocity, { 3, 0, 0 }, 1e-3)
  t:near(ball.velocity, { 3 * 2 / 7, 0, 0 }, 0.01)
  t:near(belt.position, { 0, -0.5, 0 }, 0)
end)

sinew.test("a conveyor wakes its load, keeps it awake however slow, and lets it sleep when it stops", function(t)
  local belt, crate = s.ground(), s.cube({ 0, 0.5, 0 })
  t:step(60)
  assert(not crate.awake)
  belt.surface_velocity = { 0.01, 0, 0 }
  t:step(300)
  t:near(crate.position.x, 0.05, 1e-3)
  belt.surface_velocity = { 0, 0, 0 }
  t:step(60)
  assert(not crate.awake)
end)

sinew.test("a dynamic body drives itself by its surface, like a tank", function(t)
  s.ground()
  local tank = s.cube({ 0, 0.5, 0 }, { surface_velocity = { -2, 0, 0 } })
  t:step(60)
  t:near(tank.velocity, { 2, 0, 0 }, 1e-3)
end)

sinew.test("a bounce on a conveyor is one on still ground, seen from the moving surface", function(t)
  s.ground{ surface_velocity = { 2, 0, 0 } }
  local ball = s.ball({ 0, 1.25, 0 }, { restitution = 0.8 })
  s.ground{ position = { 0, -0.5, 300 } }
  local thrown = s.ball({ 0, 1.25, 300 }, { restitution = 0.8, velocity = { -2, 0, 0 } })
  t:step(35)
  t:near(ball.velocity, thrown.velocity + vec3(2, 0, 0), 1e-3)
end)

sinew.test("a mass offset moves the centre of mass, which a free body turns about", function(t)
  s.no_gravity()
  local plain = s.cube({ 9, 0, 0 })
  local body = s.cube({ 0, 0, 0 }, { mass_offset = { 0.3, 0, 0 }, angular_velocity = { 0, 0, math.pi / 2 } })
  t:near(body.inertia[3], plain.inertia[3], 1e-3)
  t:step(60)
  t:near(body.center_of_mass, { 0.3, 0, 0 }, 1e-5)
  t:near(body.position, { 0.3, -0.3, 0 }, 1e-4)
  body.mass_offset = { 0, 0, 0 }
  t:near(body.center_of_mass, { 0.3, -0.3, 0 }, 1e-4)
end)

sinew.test("a weighted ball rocks with the period of a roly-poly", function(t)
  s.ground()
  local r, d = 0.25, 0.1
  local ball = s.ball({ 0, r, 0 }, { mass_offset = { 0, -d, 0 }, rotation = quat.axis_angle({ 0, 0, 1 }, 0.1),
    can_sleep = false })
  local period = s.period(t, 400, function() return ball.center_of_mass.x - ball.position.x end)
  t:near(period, 2 * math.pi * math.sqrt((0.4 * r * r + (r - d) ^ 2) / (G * d)), 0.01)
end)

for name, options in pairs{
  ball = { shape = physics.sphere(0.25), mass_offset = { 0, -0.1, 0 }, radius = 0.25 },
  marble = { shape = physics.sphere(0.025), mass_offset = { 0, -0.01, 0 }, radius = 0.025 },
  barrel = { shape = physics.cylinder(0.25, 0.3), mass_offset = { 0, 0, 0.1 }, radius = 0.25, turn = ON_ITS_SIDE },
  compound = { radius = 0.25, shape = physics.compound{ { shape = physics.sphere(0.25) },
    { shape = physics.box(0.2, 0.2, 0.2), position = { 0, -0.1, 0 } } } },
} do
  sinew.test("a weighted " .. name .. " rocks no wider as time goes by", function(t)
    s.ground()
    local body = physics.body{ shape = options.shape, mass_offset = options.mass_offset, can_sleep = false,
      position = { 0, options.radius, 0 }, rotation = quat.axis_angle({ 0, 0, 1 }, 0.3) * (options.turn or quat()) }
    local function spin() return body.angular_velocity:length() end
    local first = s.peak(t, 180, spin)
    s.at_most(t, s.peak(t, 1200, spin), 1.02 * first)
  end)
end

sinew.test("a mass offset that is set later swings a hinged body, and leaves the hinge where it was", function(t)
  local body = s.cube({ 0, 0, 0 }, { can_sleep = false })
  physics.joint{ type = "hinge", a = body, anchor = { 0, 0, 0 }, axis = { 0, 0, 1 } }
  t:step(10)
  body.mass_offset = { 0.02, -0.4, 0 }
  local period = s.period(t, 400, function() return body.center_of_mass.x end)
  t:near(period, 2 * math.pi * math.sqrt((1 / 6 + 0.16) / (G * 0.4)), 0.01)
  t:near(body.position, { 0, 0, 0 }, 1e-3)
end)

sinew.test("bad surfaces and offsets are refused by name", function(t)
  local body = s.cube({ 0, 0, 0 })
  for name, bad in pairs{ rolling_resistance = -1, impact_speed = -1, surface_velocity = { 1e9, 0, 0 },
    mass_offset = { 0, 1e9, 0 } } do
    t:fails(function() s.cube({ 0, 0, 0 }, { [name] = bad }) end, name)
    t:fails(function() body[name] = bad end, name)
  end
end)
