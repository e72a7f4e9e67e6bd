-- Bodies that cannot do what is asked of them. None may gain energy that nothing gave it.
local physics, vec3 = sinew.physics, sinew.vec3
local s = require("support")

local function energy(body)
  return body.mass * body.velocity:dot(body.velocity) / 2 + s.spin_momentum(body):dot(body.angular_velocity) / 2
end

local function random_vec3(size)
  return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 2 * size
end

local function random_rotation() return sinew.quat.axis_angle(random_vec3(1):normalized(), 6 * math.random()) end

sinew.test("a smooth ball on a fixed pivot is not spun by what presses on it", function(t)
  s.no_gravity()
  local rollers = {}
  for i = 1, 20 do
    local towards = random_vec3(1):normalized()
    rollers[i] = s.ball({ 5 * i, 0, 0 }, { lock = { "x", "y", "z" }, friction = 0, restitution = i % 2 * 0.6 })
    s.ball(vec3(5 * i, 0, 0) + towards * 0.55, { type = "kinematic", velocity = -towards, friction = 0 })
  end
  t:step(20)
  for _, roller in ipairs(rollers) do s.at_most(t, roller.angular_velocity:length(), 0.01) end
end)

sinew.test("a body that was locked inside the ground comes out no faster than any other", function(t)
  physics.body{ type = "static", shape = physics.box(20, 2, 20), position = { 0, -1, 0 } }
  local speeds = {}
  for i, lock in ipairs{ {}, { "y" } } do
    local box = s.cube({ 5 * i - 7, 0.3, 0 }, { lock = lock, rotation = sinew.quat.axis_angle({ 1, 0, 0 }, 0.1) })
    if i == 2 then
      t:step(20)
      box.lock, box.mass = {}, 10
    end
    speeds[i] = s.peak(t, 30, function() return box.velocity:length() end)
  end
  s.at_most(t, speeds[2], speeds[1] + 0.1)
end)

sinew.test("no bounce adds energy, whichever axes are locked", function(t)
  s.no_gravity()
  local axes, bodies, energies = { "x", "y", "z", "rx", "ry", "rz" }, {}, {}
  for i = 1, 200 do
    local lock, place, facing = {}, vec3(i % 15 * 20, i // 15 * 20, 0), random_rotation()
    for _, axis in ipairs(axes) do lock[#lock + 1] = math.random() < 0.3 and axis or nil end
    physics.body{ type = "static", shape = physics.box(8, 1, 8), position = place, rotation = facing }
    bodies[i] = s.cube(place + facing * vec3(0, 1.4, 0), { lock = lock, restitution = 0.9, friction = 1,
      rotation = i % 2 == 0 and facing or random_rotation(), velocity = facing * vec3(2, -4, 0) })
    energies[i] = energy(bodies[i])
  end
  t:step(30)
  for i, body in ipairs(bodies) do s.at_most(t, energy(body), 1.02 * energies[i] + 1e-3, "body " .. i) end
end)

sinew.test("a cone with twist limits may swing right round without being spun up", function(t)
  s.no_gravity()
  local bodies, energies = {}, {}
  for i = 1, 30 do
    bodies[i] = s.ball({ 2 * i, 0, 0 }, { angular_velocity = vec3(12, 0, 0) + random_vec3(2) })
    physics.joint{ type = "cone", a = bodies[i], anchor = bodies[i].position, axis = { 0, 0, 1 }, swing = math.pi,
      twist = { -0.5, 0.5 } }
    energies[i] = energy(bodies[i])
  end
  s.at_most(t, s.peak(t, 240, function()
    local most = 0
    for i, body in ipairs(bodies) do most = math.max(most, energy(body) / energies[i]) end
    return most
  end), 1.1)
end)
