local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local G = s.G

for _, type in ipairs{ "ball", "hinge", "cone", "distance" } do
  sinew.test("a pendulum on a " .. type .. " joint has its period, and goes on swinging", function(t)
    local angle, length = 0.1, 2
    local start = vec3(math.sin(angle), -math.cos(angle), 0) * length
    local bob = s.ball(start, { can_sleep = false })
    local is_rod = type == "distance"
    physics.joint{ type = type, a = bob, anchor = is_rod and start or { 0, 0, 0 },
      anchor_b = is_rod and { 0, 0, 0 } or nil,
      axis = type == "cone" and start or { 0, 0, 1 } }
    local reach = length + (is_rod and 0 or 0.4 * 0.25 ^ 2 / length)
    local expected = 2 * math.pi * math.sqrt(reach / G) * (1 + angle ^ 2 / 16)
    t:near(s.period(t, 600, function() return bob.position.x end), expected, 0.002)
    t:near(s.peak(t, 180, function() return bob.position.x end), start.x, 0.02 * start.x)
  end)
end

sinew.test("a joint's force and torque are the load that it bears", function(t)
  local beam = physics.body{ shape = physics.box(2, 0.1, 0.1), position = { 1, 0, 0 }, mass = 10 }
  local joint = physics.joint{ type = "fixed", a = beam, anchor = { 0, 0, 0 } }
  t:step(25)
  t:near(joint.force, { 0, 10 * G, 0 }, 0.1)
  t:near(joint.torque, { 0, 0, 10 * G }, 0.1)
  t:near(beam.position, { 1, 0, 0 }, 0.001)
end)

sinew.test("limits stop a hinge, a slider, a rope and a cone", function(t)
  local function arm(z)
    return physics.body{ shape = physics.box(1, 0.1, 0.1), position = { 0.5, 0, z }, angular_damping = 1 }
  end
  local hinge = physics.joint{ type = "hinge", a = arm(0), anchor = { 0, 0, 0 }, axis = { 0, 0, 1 },
    limits = { -0.5, 0.2 } }
  local slider = physics.joint{ type = "slider", a = arm(2), anchor = { 0, 0, 2 }, axis = { 1, 1, 0 },
    limits = { -0.7, 1 } }
  local rope = physics.joint{ type = "distance", a = arm(4), anchor_b = { 0.5, 1, 4 }, limits = { -1, 0.5 } }
  local cone = physics.joint{ type = "cone", a = arm(6), anchor = { 0, 0, 6 }, axis = { 1, 0, 0 }, swing = 0.6,
    twist = { -0.1, 0.3 } }
  for _ = 1, 180 do
    cone.a:apply_torque(cone.a.rotation * vec3(0.05, 0, 0))
    t:step()
  end
  t:near(hinge.angle, -0.5, 0.002)
  t:near(slider.offset, -0.7, 0.002)
  t:near(slider.a.rotation, quat(), 0.002)
  t:near(rope.a.position.y, -0.5, 0.002)
  t:near(cone.swing_angle, 0.6, 0.003)
  t:near(cone.angle, 0.3, 0.003)
end)

sinew.test("a motor holds its speed, counts whole turns, and stalls at its force", function(t)
  local wheel = physics.joint{ type = "hinge", a = s.cube({ 0, 0, 0 }), axis = { 1, 0, 0 },
    motor = { speed = 5, max_force = 1e6 } }
  local strong = physics.joint{ type = "slider", a = s.cube({ 3, 0, 0 }, { mass = 10 }),
    motor = { speed = 1, max_force = 5000 } }
  local weak = physics.joint{ type = "slider", a = s.cube({ 6, 0, 0 }, { mass = 10 }),
    motor = { speed = 1, max_force = 50 } }
  t:step(120)
  t:near(wheel.angle, 10, 0.01)
  t:near(strong.offset, 2, 0.01)
  t:near(weak.speed, 2 * (5 - G), 0.01)
  wheel.motor.speed = -1
  t:step(2)
  t:near(wheel.a.angular_velocity, { -1, 0, 0 }, 1e-3)
end)

sinew.test("a spring has its frequency, whatever the mass and the lever", function(t)
  s.no_gravity()
  local spring = { hertz = 1.5, damping = 0, target = 0.2 }
  local door = physics.body{ shape = physics.box(1, 2, 0.05), position = { 0.5, 0, 0 } }
  for _, joint in ipairs{
    physics.joint{ type = "hinge", a = door, anchor = { 0, 0, 0 }, spring = spring },
    physics.joint{ type = "slider", a = s.cube({ 5, 0, 0 }, { mass = 3 }), anchor = { 6, 0, 1 }, spring = spring },
    physics.joint{ type = "distance", a = s.cube({ 10, 0, 0 }), anchor_b = { 10, 2, 0 }, spring = spring },
  } do
    joint.a.can_sleep = false
    local period = s.period(t, 150, function() return (joint.type == "hinge" and joint.angle or joint.offset) - 0.2 end)
    t:near(period, 1 / 1.5, 0.005, joint.type)
  end
end)

sinew.test("a joint breaks above its force, once, and not below", function(t)
  local weak = physics.joint{ a = s.ball({ 0, 0, 0 }, { mass = 10 }), break_force = 90 }
  local sound = physics.joint{ a = s.ball({ 2, 0, 0 }, { mass = 10 }), break_force = 110 }
  local breaks = 0
  weak:on("break", function() breaks = breaks + 1 end)
  t:step(60)
  t:equal({ breaks, weak.alive, sound.alive }, { 1, false, true })
  assert(weak.a.position.y < -4)
end)

sinew.test("a weak joint does not stop a heavy body", function(t)
  s.no_gravity()
  local joint = physics.joint{ type = "fixed", a = s.cube({ 0, 0, 0 }, { mass = 8 }), break_force = 3000 }
  local car = s.cube({ -2, 0, 0 }, { mass = 700, velocity = { 10, 0, 0 } })
  t:step(30)
  t:equal(joint.alive, false)
  t:near(car.velocity.x, 10 * 700 / 708, 0.3)
end)

sinew.test("a chain with a last link 100 times as heavy holds together", function(t)
  local joints, previous = {}, nil
  for i = 1, 20 do
    local link = physics.body{ shape = physics.capsule(0.05, 0.5), position = { i * 0.5 - 0.25, 0, 0 }, group = 1,
      rotation = quat.axis_angle({ 0, 0, 1 }, -math.pi / 2), density = i == 20 and 1e5 or 1e3 }
    joints[i], previous = physics.joint{ a = link, b = previous, anchor = { (i - 1) * 0.5, 0, 0 } }, link
  end
  s.at_most(t, s.peak(t, 600, function()
    local widest = 0
    for _, joint in ipairs(joints) do widest = math.max(widest, joint.anchor:distance(joint.anchor_b)) end
    return widest
  end), 0.057)
end)

for _, type in ipairs{ "ball", "hinge", "slider", "fixed", "distance", "cone" } do
  sinew.test("two bodies on a " .. type .. " joint keep their momentum, and the joint", function(t)
    s.no_gravity()
    local a = physics.body{ shape = physics.box(1, 0.3, 0.2), position = { 0.6, 0, 0 }, velocity = { 0, 1, 0.5 },
      mass = 2 }
    local b = physics.body{ shape = physics.capsule(0.2, 1), position = { -0.4, 0.2, 0 },
      angular_velocity = { 1, 2, 3 }, mass = 5 }
    local joint = physics.joint{ type = type, a = a, b = b, anchor = { 0, 0, 0 }, axis = { 1, 1, 0 },
      limits = type == "slider" and { -0.3, 0.3 } or nil }
    local linear, angular = s.momentum{ a, b }
    t:step(180)
    local linear_after, angular_after = s.momentum{ a, b }
    t:near(linear_after, linear, 1e-3)
    t:near(angular_after, angular, 0.02 * angular:length())
    t:near(joint.anchor:distance(joint.anchor_b), math.abs(joint.offset + (type == "distance" and joint.length or 0)),
      1e-3)
  end)
end

sinew.test("a hinge works between bodies locked to a plane", function(t)
  local arm = physics.body{ shape = physics.box(1, 0.1, 0.1), position = { 0.5, 0, 0 }, lock = "2d",
    angular_damping = 12 }
  physics.joint{ type = "hinge", a = arm, anchor = { 0, 0, 0 }, axis = { 0, 0, 1 } }
  t:step(300)
  t:near(arm.position, { 0, -0.5, 0 }, 0.01)
end)

sinew.test("jointed bodies collide only when asked to, or once the joint is gone", function(t)
  s.no_gravity()
  local a, b = s.ball({ 0, 0, 0 }), s.ball({ 0.3, 0, 0 })
  local joint = physics.joint{ type = "slider", a = a, b = b, axis = { 1, 0, 0 } }
  t:step(60)
  t:near(a.position:distance(b.position), 0.3, 1e-4)
  joint:destroy()
  t:step(60)
  assert(a.position:distance(b.position) > 0.495)
  t:fails(function() physics.joint{ a = a, b = a } end, "to itself")
end)
