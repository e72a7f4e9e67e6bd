local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local G = s.G

sinew.test("forces, torques, damping and gravity scale follow their laws", function(t)
  local falling = s.ball({ 0, 0, 0 }, { gravity_scale = 0.5 })
  local pushed = s.cube({ 5, 0, 0 }, { gravity_scale = 0, mass = 6 })
  local damped = s.ball({ 10, 0, 0 }, { gravity_scale = 0, velocity = { 0, 0, 4 }, angular_velocity = { 2, 0, 0 },
    linear_damping = 1, angular_damping = 2 })
  for _ = 1, 60 do
    pushed:apply_force{ 0, 0, 12 }
    pushed:apply_torque{ 0, 3, 0 }
    t:step()
  end
  t:near(falling.velocity, { 0, -G / 2, 0 }, 1e-3)
  t:near(falling.position.y, -G / 4, 0.011)
  t:near(pushed.velocity, { 0, 0, 2 }, 1e-4)
  t:near(pushed.angular_velocity, { 0, 3, 0 }, 1e-4)
  t:near(damped.velocity.z, 4 * math.exp(-1), 0.005)
  t:near(damped.angular_velocity.x, 2 * math.exp(-2), 0.005)
end)

for _, e in ipairs{ 0.3, 0.8, 1 } do
  sinew.test("a ball rebounds to its height times the square of a restitution of " .. e, function(t)
    s.ground()
    local balls, heights = {}, {}
    for i = 1, 12 do balls[i] = s.ball({ 2 * i, 1.25 + 0.137 * i, 0 }, { restitution = e }) end
    for _ = 1, 110 do
      t:step()
      for i, ball in ipairs(balls) do
        if ball.velocity.y > 0 then heights[i] = math.max(heights[i] or 0, ball.position.y - 0.25) end
      end
    end
    for i = 1, #balls do t:near(heights[i] / (e * e * (1 + 0.137 * i)), 1, 0.01) end
  end)
end

sinew.test("a box that lands flat bounces straight up", function(t)
  s.ground()
  local box = s.cube({ 0, 2.5, 0 }, { restitution = 0.6 })
  t:step(45)
  t:near(s.peak(t, 40, function() return box.position.y - 0.5 end), 0.72, 0.01)
  t:near(box.angular_velocity, { 0, 0, 0 }, 0.01)
end)

sinew.test("a knock passes down a row of balls", function(t)
  s.no_gravity()
  local balls = {}
  for i = 1, 5 do balls[i] = s.ball({ i == 1 and 0 or 0.5 * i, 0, 0 }, { restitution = 1 }) end
  balls[1].velocity = { 2, 0, 0 }
  t:step(30)
  for i = 1, 5 do t:near(balls[i].velocity, { i == 5 and 2 or 0, 0, 0 }, 0.01) end
end)

for _, case in ipairs{ { offset = vec3(0, 0.3, 0.2) }, { offset = vec3(0, 0.3, 0), lock = "2d" } } do
  sinew.test("an off-centre impact has the textbook impulse, locked: " .. tostring(case.lock), function(t)
    s.no_gravity()
    local e, speed, n = 0.5, 3, vec3(1, 0, 0)
    local box = s.cube({ 0, 0, 0 }, { mass = 6, friction = 0, lock = case.lock })
    local ball = s.ball(case.offset - n, { mass = 2, restitution = e, velocity = n * speed, lock = case.lock })
    local lever, contact = case.offset:cross(n), nil
    ball:on("contact", function(_, _, seen) contact = seen end)
    t:step(8)
    local impulse = (1 + e) * speed / (1 / 2 + 1 / 6 + lever:dot(lever) / 1)
    t:near(box.velocity, n * (impulse / 6), 0.005)
    t:near(box.angular_velocity, lever * impulse, 0.01)
    t:near(ball.velocity, n * (speed - impulse / 2), 0.005)
    t:near(contact.impulse, impulse, 0.02)
    t:near(contact.speed, speed, 1e-3)
    t:near(contact.normal, -n, 1e-4)
    t:near(contact.point, case.offset - n * 0.5, 0.02)
  end)
end

sinew.test("bodies that collide in empty space keep their momentum", function(t)
  s.no_gravity()
  local shapes = { physics.box(1, 0.5, 0.3), physics.capsule(0.2, 1), physics.sphere(0.4), physics.cylinder(0.4, 0.5) }
  local bodies, touches = {}, 0
  for i = 1, 8 do
    local out = quat.euler(i * 0.8, i * 2.1, 0) * vec3(0, 0, 2.5)
    bodies[i] = physics.body{ shape = shapes[i % 4 + 1], position = out + vec3(0, 0, 0.1 * i),
      velocity = vec3(0.3, 0, 0) - out,
      rotation = quat.euler(i, 2 * i, 3 * i), angular_velocity = { 1, 2, 0 }, restitution = i % 2 * 0.5, mass = i }
    bodies[i]:on("contact", function() touches = touches + 1 end)
  end
  local linear, angular = s.momentum(bodies)
  t:step(120)
  local linear_after, angular_after = s.momentum(bodies)
  assert(touches >= 8)
  t:near(linear_after, linear, 1e-4 * linear:length())
  t:near(angular_after, angular, 0.02 * angular:length())
end)

sinew.test("a box spun about its middle axis flips over, and keeps its angular momentum", function(t)
  s.no_gravity()
  local box = physics.body{ shape = physics.box(0.2, 1, 2), angular_velocity = { 0.05, 6, 0.05 } }
  local momentum = s.spin_momentum(box)
  t:near(s.peak(t, 600, function() return -(box.rotation * vec3(0, 1, 0)).y end), 1, 0.01)
  t:near(s.spin_momentum(box), momentum, 0.01 * momentum:length())
end)

sinew.test("friction holds a box on a slope, or lets it slide as Coulomb says", function(t)
  local angle = math.rad(20)
  local tilt = quat.axis_angle({ 0, 0, 1 }, angle)
  s.ground{ rotation = tilt, position = tilt * vec3(0, -0.5, 0), friction = 1 }
  local held = s.cube(tilt * vec3(0, 0.5, 0), { rotation = tilt, friction = 0.36, can_sleep = false })
  local sliding = s.cube(tilt * vec3(0, 0.5, 3), { rotation = tilt, friction = 0.04 })
  t:step(120)
  t:near(sliding.position:distance(tilt * vec3(0, 0.5, 3)) / (2 * G * (math.sin(angle) - 0.2 * math.cos(angle))), 1,
    0.005)
  t:step(480)
  t:near(held.position, tilt * vec3(0, 0.5, 0), 0.0002)
end)

sinew.test("a sliding ball and cylinder end up rolling at 5/7 and 2/3 of their speed", function(t)
  s.ground()
  local ball = s.ball({ 0, 0.25, 0 }, { velocity = { 7, 0, 0 } })
  local drum = physics.body{ shape = physics.cylinder(0.5, 1), position = { 0, 0.5, 3 }, velocity = { 6, 0, 0 },
    rotation = quat.axis_angle({ 1, 0, 0 }, math.pi / 2) }
  t:step(120)
  t:near(ball.velocity, { 5, 0, 0 }, 0.02)
  t:near(drum.velocity, { 4, 0, 0 }, 0.02)
end)

sinew.test("every shape comes to rest and sleeps on a box, a mesh and a height field", function(t)
  local floors = { physics.box(12, 0.001, 12), s.flat_mesh(24, 0.5),
    physics.heightfield{ heights = { { 0, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 } }, cell = 6 } }
  local shapes = { physics.box(0.6, 0.4, 0.5), physics.cylinder(0.4, 0.3), physics.capsule(0.2, 1), physics.sphere(0.3),
    physics.hull{ { 0, 0, 0 }, { 0.7, 0, 0 }, { 0, 0.7, 0 }, { 0, 0, 0.7 } },
    physics.prism({ { 0, 0 }, { 0.8, 0 }, { 0.8, 0.2 }, { 0.2, 0.2 }, { 0.2, 0.8 }, { 0, 0.8 } }, 0.4) }
  local bodies = {}
  for i, floor in ipairs(floors) do
    physics.body{ type = "static", shape = floor, position = { 20 * i, 0, 0 } }
    for j, shape in ipairs(shapes) do
      bodies[#bodies + 1] = physics.body{ shape = shape, position = { 20 * i + j * 1.4 - 5, 2, 0 },
        rotation = quat.euler(i, 0.4, 0.3 * i), angular_damping = j <= 4 and j > 1 and 2 or 0 }
    end
  end
  t:step(480)
  for _, body in ipairs(bodies) do
    t:equal(body.awake, false, body.shape.type)
    local gap = physics.shapecast(body.shape, body.position + vec3(0, 0.1, 0), body.rotation, { 0, -1, 0 }, 1,
      { except = bodies })
    t:near(gap.distance, 0.1, 0.002, body.shape.type)
  end
end)

sinew.test("a stack of 30 stands", function(t)
  s.ground()
  local top
  for i = 1, 30 do top = s.cube({ 0, i - 0.5, 0 }, { can_sleep = false }) end
  t:step(600)
  s.at_most(t, top.position:horizontal():length(), 0.01)
  s.at_most(t, 29.5 - top.position.y, 0.12)
end)

sinew.test("a cube bears one 100 or 1000 times as heavy", function(t)
  s.ground()
  local tops = {}
  for i, ratio in ipairs{ 100, 1000 } do
    s.cube({ 5 * i, 0.5, 0 })
    tops[i] = s.cube({ 5 * i, 1.5, 0 }, { density = 1000 * ratio })
  end
  t:step(600)
  t:near(tops[1].position, { 5, 1.5, 0 }, 0.032)
  t:near(tops[2].position, { 10, 1.5, 0 }, 0.34)
end)

sinew.test("locks hold through a collision", function(t)
  s.ground()
  local flat = s.cube({ 0, 2, 0 }, { lock = "2d", rotation = quat.euler(0.3, 0.2, 0.5), velocity = { 1, 0, 1 } })
  local upright = s.cube({ 5, 2, 0 }, { lock = "rotation", rotation = quat.euler(0.3, 0.2, 0.5) })
  local level = s.cube({ 10, 2, 0 }, { lock = { "y", "rx" }, angular_velocity = { 1, 1, 0 } })
  t:step(120)
  t:near(flat.position.z, 0, 1e-6)
  t:near(flat.rotation * (quat.euler(0.3, 0.2, 0.5):inverse() * vec3(0, 0, 1)), { 0, 0, 1 }, 1e-4)
  t:near(upright.rotation, quat.euler(0.3, 0.2, 0.5), 1e-5)
  t:near(level.position.y, 2, 0)
  t:near(level.angular_velocity, { 0, 1, 0 }, 1e-5)
end)

sinew.test("a kinematic body arrives in one tick, stops, and carries a load that had gone to sleep", function(t)
  local lift = physics.body{ type = "kinematic", shape = physics.box(4, 0.2, 4) }
  local crate = s.cube({ 0, 0.6, 0 })
  t:step(90)
  t:equal(crate.awake, false)
  for tick = 1, 120 do
    local target = vec3(tick ^ 2 / 7200, tick / 120, 0)
    lift:move_to(target)
    t:step()
    t:equal(lift.position, target)
  end
  t:near(crate.position, { 2, 1.6, 0 }, 0.02)
  t:step(5)
  t:equal(lift.position, vec3(2, 1, 0))
end)

sinew.test("bodies created inside each other ease apart", function(t)
  s.no_gravity()
  local a, b = s.cube({ 0, 0, 0 }), s.cube({ 0.1, 0, 0 })
  s.at_most(t, s.peak(t, 120, function() return a.velocity:length() end), 0.5)
  assert(a.position:distance(b.position) > 0.99)
end)

sinew.test("a body that falls out of the world is stopped and reported", function(t)
  physics.configure{ extent = 20 }
  local ball, reports = s.ball({ 0, 0, 0 }), 0
  ball:on("lost", function() reports = reports + 1 end)
  t:step(300)
  t:equal(reports, 1)
  t:equal(ball.velocity, vec3())
  t:near(ball.position.y, -20, 0.4)
end)

sinew.test("bad bodies are refused by their cause", function(t)
  t:fails(function() physics.body{ shape = s.flat_mesh(1, 1) } end, "cannot be dynamic")
  t:fails(function() s.ball({ 0, 0 / 0, 0 }) end, "position")
  t:fails(function() s.ball({ 0, 0, 0 }, { restitution = 2 }) end, "restitution must be from 0 to 1")
  t:fails(function() s.ball({ 0, 0, 0 }, { frction = 1 }) end, 'did you mean "friction"')
  t:equal(physics.bodies(), {})
end)

sinew.test("a crate that slides along a moving lift falls off at its edge", function(t)
  local lift = physics.body{ type = "kinematic", shape = physics.box(2, 0.2, 2), velocity = { 3, 1, 0 }, friction = 0 }
  local crate = s.cube({ 0, 0.6, 0 }, { velocity = { 3, 1, 0.1 }, friction = 0, lock = "rotation" })
  t:step(60 * 14)
  t:near(crate.position - lift.position, { 0, 0.6, 1.4 }, 0.002)
  t:step(90)
  s.at_most(t, crate.position.y - lift.position.y, 0.5 * s.G * -0.45 ^ 2 + 0.6)
end)
