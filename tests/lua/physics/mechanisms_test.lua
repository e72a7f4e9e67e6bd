-- Random mechanisms, with the laws of motion as the oracle.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local G = s.G

local function random_vec3(size)
  return vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5) * 2 * size
end

local function random_rotation() return quat.axis_angle(random_vec3(1):normalized(), 6 * math.random()) end

-- A tree of boxes 1 m long, each joined to the far end of an earlier one.
local function random_plan(count, types, ratio)
  local plan = {}
  for i = 1, count do
    local parent = i > 1 and math.random(i - 1) or nil
    local link = { parent = parent, type = types[math.random(#types)], rotation = random_rotation(),
      size = vec3(1, 0.1 + 0.2 * math.random(), 0.1 + 0.3 * math.random()), mass = ratio ^ math.random(),
      axis = random_vec3(1):normalized(), anchor_b = parent and plan[parent].tip or vec3() }
    link.anchor = link.anchor_b + (link.type == "distance" and link.axis * (0.1 + math.random()) or vec3())
    link.tip = link.anchor + link.rotation * vec3(1, 0, 0)
    plan[i] = link
  end
  return plan
end

local function build(plan, how)
  local scale, turn, bodies, joints = how.scale or 1, how.turn or quat(), {}, {}
  local function place(point) return turn * point * scale end
  local first, last, by = 1, #plan, 1
  if how.is_backwards then first, last, by = #plan, 1, -1 end
  for i = first, last, by do
    local link, size = plan[i], plan[i].size * scale
    bodies[i] = physics.body{ shape = physics.box(size.x, size.y, size.z), mass = link.mass * scale ^ 3, group = 1,
      position = place((link.anchor + link.tip) / 2), rotation = turn * link.rotation, can_sleep = false,
      gravity_scale = how.gravity_scale }
  end
  for i = first, last, by do
    local link = plan[i]
    if link.parent or not how.is_free then
      joints[#joints + 1] = physics.joint{ type = link.type, a = bodies[i], b = bodies[link.parent],
        anchor = place(link.anchor), axis = turn * link.axis,
        anchor_b = link.type == "distance" and place(link.anchor_b) or nil,
        limits = link.type == "slider" and { -0.3 * scale, 0.3 * scale } or nil,
        twist = link.type == "cone" and { -0.5, 0.5 } or nil }
    end
  end
  return bodies, joints
end

local function weight_of(bodies)
  local weight = 0
  for _, body in ipairs(bodies) do weight = weight + body.mass * G end
  return weight
end

local SMOOTH, ALL = { "fixed", "hinge", "ball" }, { "fixed", "hinge", "ball", "cone", "slider", "distance" }

for _, kind in ipairs{ { "one askew hinge", { "hinge" }, 1, 1 }, { "trees", SMOOTH, 8, 100 },
  { "trees of very unequal masses", SMOOTH, 8, 1e4 }, { "trees of every joint", ALL, 8, 100 },
  { "trees of rods", { "distance" }, 8, 100 } } do
  sinew.test(kind[1] .. ": no energy is gained, as a height of 2 cm measures it", function(t)
    local machines = {}
    for i = 1, 24 do
      local bodies = build(random_plan(math.random(math.min(3, kind[3]), kind[3]), kind[2], kind[4]), {})
      machines[i] = { bodies = bodies, energy = s.energy(bodies), weight = weight_of(bodies) }
    end
    for _ = 1, 100 do
      t:step(6)
      for i, it in ipairs(machines) do
        s.at_most(t, (s.energy(it.bodies) - it.energy) / it.weight, 0.02, "machine " .. i)
      end
    end
  end)
end

sinew.test("a body on a frictionless hinge keeps its speed, however askew", function(t)
  s.no_gravity()
  local joints, speeds = {}, {}
  for i = 1, 20 do
    joints[i] = select(2, build(random_plan(1, { "hinge" }, 10), {}))[1]
    speeds[i] = 3 * i
    local body, spin = joints[i].a, joints[i].axis * speeds[i]
    body.angular_velocity, body.velocity = spin, spin:cross(body.position)
  end
  t:step(600)
  for i, joint in ipairs(joints) do t:near(joint.speed, speeds[i], 0.02 * speeds[i]) end
end)

sinew.test("a free mechanism keeps its momentum", function(t)
  s.no_gravity()
  local machines = {}
  for i = 1, 24 do
    local bodies = build(random_plan(math.random(2, 8), ALL, 100), { is_free = true })
    for _, body in ipairs(bodies) do body.velocity, body.angular_velocity = random_vec3(1), random_vec3(2) end
    machines[i] = { bodies = bodies, s.momentum(bodies) }
  end
  t:step(180)
  for _, it in ipairs(machines) do
    local linear, angular = s.momentum(it.bodies)
    local mass = weight_of(it.bodies) / G
    t:near(linear / mass, it[1] / mass, 1e-3)
    t:near(angular / mass, it[2] / mass, 0.01)
  end
end)

sinew.test("a mechanism moves alike at any scale, facing any way, and built in any order", function(t)
  local trials = {}
  for i = 1, 12 do
    local plan = random_plan(math.random(3, 8), ALL, 100)
    for _, how in ipairs{ { scale = 0.02, gravity_scale = 0.02 }, { scale = 30, gravity_scale = 30 },
      { turn = quat.axis_angle({ 0, 1, 0 }, i) }, { is_backwards = true } } do
      trials[#trials + 1] = { how = how, expected = build(plan, {}), bodies = build(plan, how) }
    end
  end
  t:step(40)
  for _, it in ipairs(trials) do
    for i, body in ipairs(it.bodies) do
      t:near((it.how.turn or quat()):inverse() * body.position / (it.how.scale or 1), it.expected[i].position, 0.01)
    end
  end
end)

sinew.test("a mechanism that falls on the ground gains no energy, and stays whole and on top", function(t)
  s.ground{ position = { 0, -5.5, 0 } }
  local machines = {}
  for i = 1, 24 do
    local bodies, joints = build(random_plan(math.random(2, 6), SMOOTH, 1000), { is_free = true })
    machines[i] = { bodies = bodies, joints = joints, energy = s.energy(bodies), weight = weight_of(bodies) }
  end
  for _ = 1, 100 do
    t:step(3)
    for i, it in ipairs(machines) do
      local energy = s.energy(it.bodies)
      s.at_most(t, (energy - it.energy) / it.weight, 0.02, "machine " .. i)
      it.energy = math.min(it.energy, energy)
    end
  end
  for _, it in ipairs(machines) do
    for _, joint in ipairs(it.joints) do t:near(joint.anchor, joint.anchor_b, 0.001) end
    for _, body in ipairs(it.bodies) do s.at_most(t, -body.position.y, 4.96) end
  end
end)

sinew.test("a spinning machine whose parts press on each other keeps its angular momentum", function(t)
  s.no_gravity()
  local frame = physics.body{ shape = physics.box(2, 0.2, 0.6), mass = 500, friction = 1, can_sleep = false }
  local jaw = physics.body{ shape = physics.box(0.3, 0.3, 0.3), position = { 0.8, 0.25, 0 }, mass = 5, friction = 1 }
  local arm = physics.body{ shape = physics.box(0.3, 0.3, 0.3), position = { 0, 0.6, 0 }, mass = 200 }
  physics.joint{ type = "fixed", a = jaw, b = arm }
  physics.joint{ type = "hinge", a = arm, b = frame, axis = { 0, 0, 1 }, motor = { speed = -1, max_force = 5000 } }
  local bodies, spin = { frame, jaw, arm }, vec3(1, 2, 4)
  for _, body in ipairs(bodies) do body.angular_velocity, body.velocity = spin, spin:cross(body.position) end
  local _, before = s.momentum(bodies)
  t:step(180)
  t:near(select(2, s.momentum(bodies)), before, 0.01 * before:length())
end)
