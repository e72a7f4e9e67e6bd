local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")
local G = s.G

local function any() return math.random() * 2 - 1 end
local function yaw(angle) return quat.axis_angle({ 0, 1, 0 }, angle) end

local function energy(bodies)
  local sum = 0
  for _, body in ipairs(bodies) do
    sum = sum + body.mass * (G * body.position.y + body.velocity:dot(body.velocity) / 2)
      + s.spin_momentum(body):dot(body.angular_velocity) / 2
  end
  return sum
end

local function is_any_awake(bodies)
  for _, body in ipairs(bodies) do
    if body.awake then return true end
  end
  return false
end

-- Steps until all of them sleep, and requires that they never have more energy than they began with.
local function settle(t, bodies, seconds)
  local first = energy(bodies)
  for _ = 1, 60 * seconds do
    t:step()
    s.at_most(t, energy(bodies) / first, 1.001, "energy")
    if not is_any_awake(bodies) then return end
  end
  error(("still awake after %g s"):format(seconds))
end

local function create(options)
  local bodies = {}
  for i, each in ipairs(options) do bodies[i] = physics.body(each) end
  return bodies
end

-- The options of a pile that is stacked by hand: each piece a little off centre, and a little turned.
local function pile(shape, thickness, count, stray)
  local options = {}
  for i = 1, count do
    options[i] = { shape = shape, position = vec3(stray * any(), (i - 0.5) * thickness, stray * any()),
      rotation = yaw(0.1 * any()) }
  end
  return options
end

local function jenga(scale)
  local options, block = {}, physics.box(0.025 * scale, 0.015 * scale, 0.075 * scale)
  for layer = 0, 17 do
    for place = -1, 1 do
      local turn = yaw(layer % 2 * math.pi / 2)
      options[#options + 1] = { shape = block, position = turn * vec3(0.0255 * place, 0.015 * (layer + 0.5), 0) * scale,
        rotation = turn * yaw(0.005 * any()) }
    end
  end
  return options
end

local function cards(count, scale)
  return pile(physics.box(0.063 * scale, 0.0003 * scale, 0.088 * scale), 0.0003 * scale, count, 0.001 * scale)
end

local function heavy_on_light(ratio, scale, under)
  local options = pile(physics.box(scale, scale, scale), scale, under + 1, 0.05 * scale)
  options[under + 1].density = 1000 * ratio
  return options
end

for name, build in pairs{
  ["a deck of 52 cards"] = function() return cards(52, 1) end,
  ["a pile of 40 coins"] = function() return pile(physics.cylinder(0.012, 0.002), 0.002, 40, 0.0005) end,
  ["a pile of 30 plates"] = function() return pile(physics.cylinder(0.12, 0.008), 0.008, 30, 0.005) end,
  ["a pile of 25 books"] = function() return pile(physics.box(0.15, 0.03, 0.22), 0.03, 25, 0.01) end,
  ["a pile of 20 planks"] = function() return pile(physics.box(0.4, 0.02, 2), 0.02, 20, 0.005) end,
  ["a tower of 12 dice"] = function() return pile(physics.box(0.016, 0.016, 0.016), 0.016, 12, 0.001) end,
  ["a tower of 2 mm cubes"] = function() return pile(physics.box(0.002, 0.002, 0.002), 0.002, 10, 0.0001) end,
  ["a tower of 30 crates"] = function() return pile(physics.box(1, 1, 1), 1, 30, 0.03) end,
  ["a Jenga tower"] = function() return jenga(1) end,
  ["a cube on one 50 times lighter"] = function() return heavy_on_light(50, 1, 1) end,
  ["a cube on one 10,000 times lighter"] = function() return heavy_on_light(10000, 1, 1) end,
  ["a cube on four 200 times lighter"] = function() return heavy_on_light(200, 0.3, 4) end,
} do
  sinew.test(name .. " keeps its height and sleeps", function(t)
    math.randomseed(1)
    s.ground()
    local bodies = create(build())
    local top = bodies[#bodies]
    local start = top.position
    settle(t, bodies, 2)
    t:near(top.position, start, 0.03 * start.y)
  end)
end

for name, build in pairs{
  ["a Jenga tower"] = jenga,
  ["a pile of cards"] = function(scale) return cards(20, scale) end,
  ["a heavy cube on light ones"] = function(scale) return heavy_on_light(100, 0.1 * scale, 2) end,
} do
  for seed = 1, 5 do
    sinew.test(name .. " rests at any scale, any way up, and created in any order: seed " .. seed, function(t)
      math.randomseed(seed)
      local turn = quat.axis_angle(vec3(any(), any(), any()):normalized(), math.pi * any())
      physics.configure{ gravity = turn * vec3(0, -G, 0) }
      s.ground{ shape = physics.box(10, 1, 10), position = turn * vec3(0, -0.5, 0), rotation = turn }
      local options = build(3 ^ (seed - 2) * 1.1)
      local height = options[#options].position.y
      for i, each in ipairs(options) do
        each.position, each.rotation = turn * each.position, turn * each.rotation
        local other = math.random(i)
        options[i], options[other] = options[other], each
      end
      local bodies = create(options)
      t:step(90)
      assert(not is_any_awake(bodies))
      for i, body in ipairs(bodies) do t:near(body.position, options[i].position, 0.03 * height) end
    end)
  end
end

sinew.test("heavy boxes on light ones of any proportions stop rocking, without the help of sleep", function(t)
  math.randomseed(1)
  s.ground()
  local tops = {}
  for tower = 1, 40 do
    local count, height = math.random(2, 4), 0
    for i = 1, count do
      local size = vec3(2 ^ any(), 4 ^ any() / 2, 2 ^ any())
      tops[tower] = physics.body{ shape = physics.box(size.x, size.y, size.z), can_sleep = false,
        position = { 4 * tower - 80 + 0.05 * any(), height + size.y / 2, 0.05 * any() }, rotation = yaw(0.3 * any()),
        mass = i == count and 20 * 10 ^ any() or 2 ^ any() }
      height = height + size.y
    end
  end
  t:step(480)
  for _, top in ipairs(tops) do t:near(top.velocity, { 0, 0, 0 }, 0.002) end
end)

sinew.test("a Jenga tower stands on a jointed table, whose joint bears the weight of both", function(t)
  math.randomseed(1)
  local top = physics.body{ shape = physics.box(0.6, 0.1, 0.6), position = { 0, -0.05, 0 }, mass = 10,
    can_sleep = false }
  local joint = physics.joint{ type = "hinge", a = top, anchor = { 0, -0.05, 0 }, axis = { 0, 1, 0 },
    motor = { speed = 0.5, max_force = 1 } }
  local blocks = create(jenga(1))
  t:step(240)
  t:near(blocks[53].position, { 0, 17.5 * 0.015, 0 }, 0.002)
  t:near(blocks[53].angular_velocity.y, 0.5, 0.01)
  t:near(joint.force:length(), (10 + 54 * blocks[1].mass) * G, 0.5)
end)

sinew.test("a slab of half a tonne rests on four loose posts of 2 kg", function(t)
  s.ground()
  local bodies = { physics.body{ shape = physics.box(1.4, 0.2, 1.4), mass = 500, position = { 0.1, 0.8, 0.05 } } }
  for i = 0, 3 do
    bodies[i + 2] = physics.body{ shape = physics.box(0.1, 0.7, 0.1), mass = 2,
      position = { i % 2 - 0.5, 0.35, i // 2 - 0.5 } }
  end
  settle(t, bodies, 2)
  t:near(bodies[1].position, { 0.1, 0.8, 0.05 }, 0.005)
end)

sinew.test("cards that are dropped one after another make a pile of their full height", function(t)
  math.randomseed(1)
  s.ground()
  local options = cards(20, 1)
  for i, each in ipairs(options) do each.position = each.position + vec3(0, 0.01 * i, 0) end
  local bodies = create(options)
  settle(t, bodies, 2)
  t:near(bodies[20].position.y / (19.5 * 0.0003), 1, 0.03)
end)

sinew.test("a pile of coins that is dropped whole lands whole", function(t)
  math.randomseed(1)
  s.ground()
  local options = pile(physics.cylinder(0.012, 0.002), 0.002, 10, 0.0005)
  for _, each in ipairs(options) do each.position = each.position + vec3(0, 0.03, 0) end
  local bodies = create(options)
  settle(t, bodies, 2)
  t:near(bodies[10].position.y / 0.019, 1, 0.03)
end)

for name, drop in pairs{
  ["flat from 5 cm"] = { height = 0.05, tilt = 0 },
  ["askew from 30 cm"] = { height = 0.3, tilt = 0.03 },
} do
  sinew.test("ten sleeping cards keep their height and order under a 1 kg book that falls " .. name, function(t)
    math.randomseed(1)
    s.ground()
    local bodies = create(cards(10, 1))
    settle(t, bodies, 1)
    bodies[11] = physics.body{ shape = physics.box(0.15, 0.03, 0.22), mass = 1,
      position = { 0, 0.018 + drop.height, 0 }, rotation = quat.axis_angle({ 1, 0, 0 }, drop.tilt) }
    settle(t, bodies, 3)
    t:near((bodies[11].position.y - 0.015) / 0.003, 1, 0.03)
    for i = 1, 10 do t:near(bodies[i].position.y / 0.0003, i - 0.5, 0.3) end
  end)
end

for name, piece in pairs{
  coins = { shape = physics.cylinder(0.012, 0.002), reach = 0.012 },
  plates = { shape = physics.cylinder(0.12, 0.01), reach = 0.12 },
  cards = { shape = physics.box(0.063, 0.0005, 0.088), reach = 0.04 },
  dominoes = { shape = physics.box(0.024, 0.0075, 0.048), reach = 0.03 },
} do
  for pieces, count in pairs{ [4] = 30, [12] = 10 } do
    sinew.test(("%s that fall in untidy heaps of %d come to rest"):format(name, pieces), function(t)
      math.randomseed(1)
      s.ground()
      local bodies = {}
      for heap = 1, count do
        for i = 1, pieces do
          bodies[#bodies + 1] = physics.body{ shape = piece.shape, rotation = yaw(3 * any()),
            position = vec3(20 * heap + any(), 0.4 * i, any()) * piece.reach }
        end
      end
      t:step(600)
      -- Nothing stops a coin that has landed on its edge and rolled off.
      for _, body in ipairs(bodies) do
        assert(not body.awake or body.shape.type == "cylinder" and math.abs((body.rotation * vec3(0, 1, 0)).y) < 0.1)
      end
    end)
  end
end

for seed = 1, 4 do
  sinew.test("sticks that fall in a heap gain no energy: seed " .. seed, function(t)
    math.randomseed(seed)
    s.ground()
    local bodies, stick = {}, physics.box(0.003, 0.003, 0.2)
    for i = 1, 20 do
      bodies[i] = physics.body{ shape = stick, position = { 0.03 * any(), 0.015 * i, 0.03 * any() },
        rotation = yaw(3 * any()) }
    end
    settle(t, bodies, 10)
  end)
end

sinew.test("a rolling pin that spins and turns on ice keeps its energy", function(t)
  s.ground{ friction = 0 }
  local pin = physics.body{ shape = physics.capsule(0.05, 1), position = { 0, 0.05, 0 },
    rotation = quat.axis_angle({ 1, 0, 0 }, math.pi / 2), angular_velocity = { 0, 5, 30 } }
  local first = energy{ pin }
  for _ = 1, 300 do
    t:step()
    t:near(energy{ pin } / first, 1, 0.01)
  end
  t:near(pin.angular_velocity.y, 5, 0.05)
end)

sinew.test("a bead that rolls by many times its size each second does not sleep", function(t)
  s.ground()
  local bead = physics.body{ shape = physics.sphere(0.001), position = { 0, 0.001, 0 }, velocity = { 0.015, 0, 0 },
    angular_velocity = { 0, 0, -15 } }
  t:step(120)
  t:near(bead.position.x, 0.03, 0.002)
end)
