-- Machines are rigid at any ratio of masses. Expected values are from statics and geometry.
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local G = s.G

local function bar(from, to, mass, overrides)
  local along = vec3(to) - vec3(from)
  local options = { shape = physics.box(along:length(), 0.1, 0.1), position = vec3(from) + along / 2, mass = mass,
    rotation = quat.between({ 1, 0, 0 }, along:normalized()), group = 1 }
  for key, value in pairs(overrides or {}) do options[key] = value end
  return physics.body(options)
end

local function hinge(a, b, anchor, options)
  options = options or {}
  options.type, options.a, options.b, options.anchor = "hinge", a, b, anchor
  options.axis = options.axis or { 0, 0, 1 }
  return physics.joint(options)
end

local function widest_gap(joints)
  local widest = 0
  for _, joint in ipairs(joints) do widest = math.max(widest, joint.anchor:distance(joint.anchor_b)) end
  return widest
end

local function is_asleep()
  for _, body in ipairs(physics.bodies()) do
    if body.awake then return false end
  end
  return true
end

local BEAMS = {
  welds = function() return { type = "fixed" } end,
  ["upright hinges"] = function() return { type = "hinge", axis = { 0, 1, 0 } } end,
  motors = function() return { type = "hinge", axis = { 0, 0, 1 }, motor = { speed = 0, max_force = 1e7 } } end,
  limits = function() return { type = "hinge", axis = { 0, 0, 1 }, limits = { 0, 1 } } end,
}
for name, make in pairs(BEAMS) do
  for _, fixing in ipairs{ "welded to", "laid on" } do
    sinew.test(("ten links on %s hold a load of 100 links %s the end, and sleep"):format(name, fixing), function(t)
      local last, root
      for i = 1, 10 do
        local options = make()
        options.a, options.b, options.anchor = s.cube({ i - 0.5, 0, 0 }, { shape = physics.box(1, 0.2, 0.6),
        mass = 10 }),
          last, { i - 1, 0, 0 }
        local joint = physics.joint(options)
        last, root = options.a, root or joint
      end
      local load = physics.body{ shape = physics.box(0.5, 0.5, 0.5), position = { 9.5, 0.35, 0 }, mass = 1000 }
      if fixing == "welded to" then physics.joint{ type = "fixed", a = load, b = last } end
      t:step(120)
      t:near(last.position, { 9.5, 0, 0 }, 0.001)
      t:near(load.position, { 9.5, 0.35, 0 }, 0.002)
      t:near(root.torque, { 0, 0, (100 * 5 + 1000 * 9.5) * G }, 500)
      t:equal(is_asleep(), true)
    end)
  end
end

sinew.test("of the motors in an arm, those that are too weak give way and the others hold", function(t)
  local last, joints = nil, {}
  for i = 1, 4 do
    local link = bar({ i - 1, 0, 0 }, { i, 0, 0 }, 10)
    local needed = 10 * G * (5 - i) ^ 2 / 2
    joints[i] = hinge(link, last, { i - 1, 0, 0 }, { motor = { speed = 0,
    max_force = needed * (i == 3 and 0.9 or 3) } })
    last = link
  end
  t:step(12)
  for _, i in ipairs{ 1, 2, 4 } do t:near(joints[i].angle, 0, 1e-4) end
  -- A tenth of the weight's torque turns a rod of 2 m about its end.
  t:near(joints[3].speed, -0.1 * 20 * G / (20 * 4 / 3) * 0.2, 0.003)
end)

sinew.test("a crane that stands on the ground holds its boom, and winches a load 200 times its hook", function(t)
  s.ground()
  local base = physics.body{ shape = physics.box(6, 1, 6), position = { 0, 0.5, 0 }, mass = 40000 }
  local table_ = physics.body{ shape = physics.cylinder(0.5, 0.2), position = { 0, 1.1, 0 }, mass = 20 }
  local boom = bar({ 0, 1.3, 0 }, { 8, 7.3, 0 }, 200)
  local hook = s.ball({ 8, 1.3, 0 }, { mass = 10 })
  local load = s.cube({ 8, 0.5, 0 }, { mass = 2000 })
  hinge(table_, base, { 0, 1, 0 }, { axis = { 0, 1, 0 }, motor = { speed = 0, max_force = 1e6 } })
  local luff = hinge(boom, table_, { 0, 1.3, 0 }, { motor = { speed = 0, max_force = 1e6 } })
  local winch = physics.joint{ type = "distance", a = hook, b = boom, anchor_b = { 8, 7.3, 0 },
    motor = { speed = -0.5, max_force = 30000 } }
  physics.joint{ a = load, b = hook, anchor = { 8, 1, 0 } }
  t:step(240)
  t:near(load.position, { 8, 2.5, 0 }, 0.03)
  t:near(winch.force.y, 2010 * G, 100)
  t:near(luff.angle, 0, 1e-3)
end)

sinew.test("a four-bar linkage follows its geometry under a motor", function(t)
  local crank, coupler, rocker = bar({ 0, 0, 0 }, { 0, 1, 0 }, 1), bar({ 0, 1, 0 }, { 3, 2, 0 }, 200),
    bar({ 3, 0, 0 }, { 3, 2, 0 }, 1)
  local joints = { hinge(crank, nil, { 0, 0, 0 }, { motor = { speed = 2 * math.pi, max_force = 1e6 } }),
    hinge(coupler, crank, { 0, 1, 0 }), hinge(rocker, coupler, { 3, 2, 0 }), hinge(rocker, nil, { 3, 0, 0 }) }
  s.at_most(t, s.peak(t, 300, function() return widest_gap(joints) end), 0.001)
  t:near(coupler.position, { 1.5, 1.5, 0 }, 0.01)
  joints[1].motor.speed = 0
  t:step(60)
  t:equal(is_asleep(), true)
end)

sinew.test("a scissor lift raises a tonne by its geometry, with the force that work demands", function(t)
  local width, rise, stages = 1.6, 1.2, 3
  local left, right, ram
  for i = 1, stages do
    local y = (i - 1) * rise
    local up, down = bar({ 0, y, 0 }, { width, y + rise, 0 }, 5), bar({ width, y, 0 }, { 0, y + rise, 0 }, 5)
    if i == 1 then
      right = s.ball({ width, 0, 0 }, { mass = 1, group = 1 })
      ram = physics.joint{ type = "slider", a = right, axis = { 1, 0, 0 }, motor = { speed = -0.1, max_force = 1e6 } }
    end
    hinge(up, left, { 0, y, 0 })
    hinge(down, right, { width, y, 0 })
    hinge(up, down, { width / 2, y + rise / 2, 0 })
    left, right = down, up
  end
  local top = stages * rise
  local deck = bar({ 0, top, 0 }, { width, top, 0 }, 1000)
  local shoe = s.ball({ width, top, 0 }, { mass = 1, group = 1 })
  hinge(deck, left, { 0, top, 0 })
  hinge(shoe, right, { width, top, 0 })
  physics.joint{ type = "slider", a = shoe, b = deck, axis = { 1, 0, 0 } }
  t:step(240)
  ram.motor.speed = 0
  t:step(90)
  t:near(deck.position, { width / 2, stages * 1.6, 0 }, 0.005)
  t:near(ram.force.x, -(1001 * stages + 10 * stages ^ 2 / 2) * G * 1.2 / 1.6, 200)
  t:equal(is_asleep(), true)
end)

sinew.test("a bridge of planks bears a crate of 100 planks, and settles", function(t)
  local joints, last, at = {}, nil, vec3()
  for i = 1, 21 do
    local slope = (i - 11) * 0.03
    local next_at = at + vec3(math.cos(slope), math.sin(slope), 0) * 0.5
    local plank = bar(at, next_at, 5, { shape = physics.box(0.5, 0.06, 1.5) })
    joints[i], last, at = hinge(plank, last, at), plank, next_at
  end
  joints[22] = hinge(last, nil, at)
  local deck = joints[11].a
  local crate = physics.body{ shape = physics.box(0.4, 0.4, 0.8), position = deck.position + vec3(0, 0.23, 0),
    mass = 500 }
  s.at_most(t, s.peak(t, 900, function() return widest_gap(joints) end), 0.001)
  t:near(deck:to_local(crate.position).y, 0.23, 0.002)
  t:near(joints[1].force.y + joints[22].force.y, 605 * G, 30)
  t:equal(is_asleep(), true)
end)

local function welded_wall(size, options)
  local bricks, joints = {}, {}
  for row = 1, size do
    for column = 1, size do
      local brick = physics.body{ shape = physics.box(0.4, 0.2, 0.2), position = { column * 0.4, row * 0.2 - 0.1, 0 },
        mass = 4, group = 1 }
      for _, other in pairs{ column > 1 and bricks[#bricks] or nil, bricks[#bricks - size + 1] } do
        joints[#joints + 1] = physics.joint{ type = "fixed", a = brick, b = other, break_force = options.break_force,
          anchor = (brick.position + other.position) / 2 }
      end
      if column == 1 and options.is_hung then physics.joint{ type = "fixed", a = brick } end
      bricks[#bricks + 1] = brick
    end
  end
  return bricks, joints
end

for size, sag in pairs{ [8] = 0.001, [30] = 0.15 } do
  sinew.test(("a welded wall of %d by %d that is held by one edge settles"):format(size, size), function(t)
    local bricks = welded_wall(size, { is_hung = true })
    local start = bricks[#bricks].position
    t:step(400)
    t:near(bricks[#bricks].position, start, sag)
    t:equal(is_asleep(), true)
  end)
end

sinew.test("a breakable wall stands under its own weight, and a ball makes a hole in it", function(t)
  s.ground()
  local bricks, joints = welded_wall(8, { break_force = 1000 })
  local function whole()
    local count = 0
    for _, joint in ipairs(joints) do count = count + (joint.alive and 1 or 0) end
    return count
  end
  t:step(60)
  t:equal({ whole(), is_asleep() }, { #joints, true })
  local ball = s.ball({ 1.8, 0.9, 1 }, { mass = 100, velocity = { 0, 0, -20 } })
  t:step(10)
  assert(whole() < #joints and ball.position.z < -1)
  s.at_most(t, s.energy(bricks) + s.energy{ ball }, 100 * 20 ^ 2 / 2 + (256 * 0.8 + 100 * 0.9) * G)
end)

sinew.test("a heavy body that lands on light feet stops dead, on top of the ground", function(t)
  s.ground()
  local body = physics.body{ shape = physics.box(2, 0.5, 2), position = { 0, 3.45, 0 }, mass = 2000 }
  for x = -1, 1, 2 do
    for z = -1, 1, 2 do
      physics.joint{ type = "fixed", b = body,
        a = physics.body{ shape = physics.box(0.2, 0.2, 0.2), position = { 0.9 * x, 3.1, 0.9 * z }, mass = 1 } }
    end
  end
  s.at_most(t, s.peak(t, 120, function() return math.max(body.velocity.y / 10, 0.45 - body.position.y) end), 0.003)
  t:equal(is_asleep(), true)
end)

sinew.test("a running motor keeps its bodies awake, unless it is stalled at a limit", function(t)
  local gate = physics.joint{ type = "slider", a = s.cube({ 0, 0, 0 }), limits = { 0, 0.05 },
    motor = { speed = 0.01, max_force = 1e6 } }
  t:step(240)
  t:near(gate.offset, 0.04, 1e-4)
  t:step(180)
  t:near(gate.offset, 0.05, 1e-4)
  t:equal(gate.a.awake, false)
end)

sinew.test("a motor with no force is still a motor", function(t)
  local winch = physics.joint{ type = "distance", a = s.ball({ 0, -1, 0 }), anchor_b = { 0, 0, 0 },
    motor = { speed = 0, max_force = 1e4 } }
  winch.motor.max_force = 0
  t:step(30)
  t:near(winch.speed, G / 2, 0.01)
  winch.motor.max_force = 1e6
  t:step(2)
  t:near(winch.speed, 0, 1e-3)
  winch.motor.max_force = 0
  winch.motor = { speed = 1 }
  t:equal({ winch.motor.speed, winch.motor.max_force }, { 1, 0 })
  winch.motor = nil
  t:equal(winch.motor, nil)
end)

sinew.test("a spring's stiffness gives Hooke's stretch on every joint", function(t)
  local spring = { stiffness = 2000, damping = 1 }
  local function weight(x) return s.cube({ x, 0, 0 }, { mass = 10, can_sleep = false }) end
  local joints = {
    physics.joint{ type = "slider", a = weight(0), spring = spring },
    physics.joint{ type = "distance", a = weight(2), anchor_b = { 2, 1, 0 }, spring = spring },
    physics.joint{ type = "wheel", a = weight(4), spring = spring },
    physics.joint{ type = "fixed", a = weight(6), spring = spring },
    physics.joint{ type = "hinge", a = weight(8), anchor = { 7, 0, 0 }, axis = { 0, 0, 1 }, spring = spring },
    physics.joint{ type = "ball", a = weight(10), anchor = { 9, 0, 0 }, spring = spring },
    physics.joint{ type = "cone", a = weight(12), anchor = { 11, 0, 0 }, spring = spring },
  }
  t:step(120)
  for _, joint in ipairs(joints) do t:near(joint.a.position.y, -10 * G / 2000, 5e-4, joint.type) end
  joints[1].spring.hertz = 2
  t:equal({ joints[1].spring.stiffness, joints[2].spring.hertz, joints[2].spring.stiffness }, { nil, nil, 2000 })
  t:fails(function() joints[1].spring = { hertz = 1, stiffness = 1 } end, "not both")
end)

sinew.test("a net of springs that are given by their stiffness hangs by Hooke's law", function(t)
  local size, knots = 36, {}
  for i = 0, size * size - 1 do
    local x, y = i % size, -(i // size)
    knots[i] = s.ball({ x, y - 1, 0 }, { mass = 1, group = 1, linear_damping = 3 })
    local spring = { stiffness = 20000, damping = 1 }
    physics.joint{ type = "distance", a = knots[i], b = knots[i - size], anchor_b = { x, y, 0 }, spring = spring }
    if x > 0 then physics.joint{ type = "distance", a = knots[i], b = knots[i - 1], spring = spring } end
  end
  t:step(240)
  t:near(knots[size * size - 1].position.y, -size - size * (size + 1) / 2 * G / 20000, 0.01)
end)

for _, type in ipairs{ "ball", "hinge" } do
  sinew.test(("a straight chain of %s joints goes slack when its load is thrown up"):format(type), function(t)
    local last
    for i = 1, 11 do
      local body = i <= 10 and bar({ 0, 0.3 - 0.3 * i, 0 }, { 0, -0.3 * i, 0 }, 0.5) or
        s.ball({ 0, -3.25, 0 }, { mass = 500, group = 1 })
      physics.joint{ type = type, a = body, b = last, anchor = { 0, 0.3 - 0.3 * i, 0 }, axis = { 0, 0, 1 } }
      last = body
    end
    t:step(20)
    last.velocity = { 0, 6, 0 }
    t:near(s.peak(t, 50, function() return last.position.y + 3.25 end), 6 ^ 2 / (2 * G), 0.1)
  end)
end

sinew.test("a string of light bodies that is towed fast over bumps stays whole, and above them", function(t)
  local heights = {}
  for row = 1, 9 do
    heights[row] = {}
    for column = 1, 160 do heights[row][column] = 0.06 * math.sin(1.5 * column) * math.cos(row) end
  end
  physics.body{ type = "static", shape = physics.heightfield{ heights = heights, cell = 0.5 } }
  local tug = physics.body{ type = "kinematic", shape = physics.sphere(0.1), position = { -30, 0.2, 0 }, group = 1 }
  local joints, last = {}, tug
  for i = 1, 6 do
    local from = vec3(-29.6 - 0.4 * i, 0.2, 0)
    local link = bar(from, from - vec3(0.4, 0, 0), i % 2 == 0 and 20 or 2)
    joints[i], last = physics.joint{ type = "cone", a = link, b = last, anchor = from, axis = { 1, 0, 0 } }, link
  end
  s.at_most(t, s.peak(t, 240, function()
    tug.velocity = { math.min(12, tug.velocity.x + 0.1), 0, 0 }
    for _, joint in ipairs(joints) do assert(joint.a.position.y > -0.06) end
    return widest_gap(joints)
  end), 0.01)
end)

for count = 1, 2 do
  sinew.test(("a gate of 1,500 kg that falls on a stack of %d light crates stops on top"):format(count), function(t)
    s.ground()
    for i = 1, count do
      physics.body{ shape = physics.box(0.5, 0.5, 0.5), position = { 0, i / 2 - 0.25, 0 }, mass = 5 }
    end
    local gate = physics.body{ shape = physics.box(3, 2, 0.2), position = { 0, 4, 0 }, mass = 1500 }
    physics.joint{ type = "slider", a = gate }
    s.at_most(t, s.peak(t, 150, function() return count / 2 + 1 - gate.position.y end), 0.01)
    t:near(gate.position.y, count / 2 + 1, 0.002)
    t:equal(is_asleep(), true)
  end)
end

sinew.test("a welded table of 8 kg bears a safe of 800", function(t)
  s.ground()
  local top = physics.body{ shape = physics.box(1.2, 0.05, 1.2), position = { 0, 0.725, 0 }, mass = 2 }
  for _, corner in ipairs{ { 0.5, 0.35, 0.5 }, { -0.5, 0.35, 0.5 }, { 0.5, 0.35, -0.5 }, { -0.5, 0.35, -0.5 } } do
    physics.joint{ type = "fixed", b = top, a = physics.body{ shape = physics.box(0.06, 0.7, 0.06),
      position = corner, mass = 1.5 } }
  end
  local safe = physics.body{ shape = physics.box(0.6, 0.6, 0.6), position = { 0.1, 1.1, 0 }, mass = 800 }
  t:step(90)
  t:near(safe.position, { 0.1, 1.05, 0 }, 0.002)
  t:equal(is_asleep(), true)
end)

sinew.test("a spring with no damping loses what the manual says", function(t)
  s.no_gravity()
  local hertz = 3
  local pad = s.cube({ 0, 0, 0 }, { can_sleep = false, velocity = { 0, 1, 0 } })
  physics.joint{ type = "slider", a = pad, spring = { hertz = hertz, damping = 0 } }
  t:step(60)
  t:near(pad.velocity.y, math.exp(-2 * math.pi * hertz * hertz / 76), 0.02)
end)
