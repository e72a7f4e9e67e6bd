local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s, trials = require("support"), require("trials")

local function rounded(x, digits) return math.floor(x * 10 ^ digits + 0.5) / 10 ^ digits end

for _, digits in ipairs{ 3, 4 } do
  sinew.test("discs whose corners are rounded to " .. digits .. " decimals stack and sleep", function(t)
    s.ground()
    local tilt, points = quat.axis_angle(vec3(1, 0, 0.3):normalized(), 0.5), {}
    for i = 1, 32 do
      local angle = i // 2 * math.pi / 8
      local point = tilt * vec3(0.5 * math.cos(angle), i % 2 * 0.3 - 0.15, 0.5 * math.sin(angle))
      points[i] = { rounded(point.x, digits), rounded(point.y, digits), rounded(point.z, digits) }
    end
    local disc, top = physics.hull(points), nil
    for i = 1, 3 do
      top = physics.body{ shape = disc, position = { 0.03 * i, 0.31 * i - 0.15, 0 }, rotation = tilt:inverse() }
    end
    t:step(120)
    t:near(top.position, { 0.09, 0.75, 0 }, 0.005)
    t:equal(top.awake, false)
  end)
end

sinew.test("a rod 600 times as long as it is thick lies flat and sleeps", function(t)
  s.ground()
  local rod = physics.body{ shape = physics.box(6, 0.01, 0.01), position = { 0, 0.055, 0 },
    rotation = quat.axis_angle({ 0, 1, 0 }, 0.3) }
  t:step(120)
  t:near(rod.position, { 0, 0.005, 0 }, 0.0005)
  t:equal(rod.awake, false)
end)

sinew.test("compounds created inside each other part and gain no speed", function(t)
  s.no_gravity()
  local shape = physics.compound{ { shape = physics.box(1, 1, 1) },
    { shape = physics.sphere(0.2), position = { 0, 0.5, 0 } } }
  local a, b = physics.body{ shape = shape }, physics.body{ shape = shape, position = { 0.2, 0.1, 0.07 } }
  s.at_most(t, s.peak(t, 90, function() return a.velocity:distance(b.velocity) end), 0.2)
  t:equal(a.position:distance(b.position) > 0.99, true)
end)

-- Friction sets a thin pole rolling at hundreds of radians a second, which has little energy only about its length.
for _, restitution in ipairs{ 0, 0.8 } do
  sinew.test(("thrown poles and planks gain no energy, at restitution %g"):format(restitution), function(t)
    physics.body{ type = "static", shape = s.flat_mesh(20, 10) }
    local shapes = { physics.capsule(0.03, 2.5), physics.box(3, 0.04, 0.2), physics.box(0.8, 0.04, 0.14) }
    trials.run(t, 60, 0.02, function(i)
      local body = physics.body{ shape = shapes[i % 3 + 1], position = { 0, 2, 0 }, rotation = trials.rotation(),
        velocity = trials.direction() * 6 - vec3(0, 8, 0), angular_velocity = trials.direction() * 50,
        restitution = restitution }
      local first = s.energy{ body }
      return s.peak(t, 40, function() return s.energy{ body } end) / first - 1, body.shape.type
    end)
  end)
end

sinew.test("of thin boards that fall hard on a spike, four in five tip off it without catching", function(t)
  physics.body{ type = "static", shape = physics.mesh({ { 0, 0, 0 }, { -1, -4, -1 }, { -1, -4, 1 }, { 1, -4, 1 },
    { 1, -4, -1 } }, { { 1, 2, 3 }, { 1, 3, 4 }, { 1, 4, 5 }, { 1, 5, 2 } }) }
  trials.run(t, 60, 6, function()
    local board = physics.body{ shape = physics.box(2.4, 0.03, 1.2), rotation = trials.rotation(),
      position = trials.direction() * 0.6 + vec3(0, 2, 0), velocity = { 0, -12, 0 },
      angular_velocity = trials.direction() * 8 }
    local stalls = 0
    for _ = 1, 40 do
      local from = board.position
      t:step()
      local speed = board.velocity:length()
      stalls = stalls + (speed > 2 and board.position:distance(from) < 0.4 * speed / 60 and 1 or 0)
    end
    return stalls, "ticks in which it hardly moved"
  end, 12)
end)

sinew.test("skittles that spin at 50 radians a second sink under 2 cm into the floor", function(t)
  math.randomseed(1)
  s.ground()
  local function direction()
    return sinew.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized()
  end
  local skittles = {}
  for i = 1, 60 do
    local height = 0.3 + 0.005 * i
    skittles[i] = { reach = height / 2 - 0.09, body = physics.body{ shape = physics.capsule(0.09, height), group = 1,
      position = { 0, 1, 0 }, rotation = sinew.quat.axis_angle(direction(), 6.28 * math.random()),
      velocity = direction() * 4, angular_velocity = direction() * 50 } }
  end
  s.at_most(t, s.peak(t, 150, function()
    local depth = 0
    for _, one in ipairs(skittles) do
      local axis = one.body.rotation * sinew.vec3(0, 1, 0)
      depth = math.max(depth, 0.09 + one.reach * math.abs(axis.y) - one.body.position.y)
    end
    return depth
  end), 0.02)
end)

sinew.test("the way out of a mesh's inside corner is the short diagonal", function(t)
  local room, die = trials.box_mesh(3, 3, 3), physics.box(0.1, 0.1, 0.1)
  -- Each wall is cleared by up to 0.04 mm, and the shallowest is left at a fifteenth of the speed.
  trials.run(t, 20, 1e-3, function()
    local depths = vec3(trials.between(0.002, 0.02), trials.between(0.002, 0.02), trials.between(0.002, 0.02))
    local turn = trials.rotation()
    local found = physics.collide(die, turn * (vec3(1.45, 1.45, 1.45) + depths), turn, room, { 0, 0, 0 }, turn)
    return (found.normal * found.depth):distance(turn * -depths), tostring(depths)
  end)
end)
