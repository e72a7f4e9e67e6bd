local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local s = require("support")

local ELL = { { shape = physics.box(0.5, 0.1, 0.1), position = { 0, 0, 0 } },
  { shape = physics.box(0.1, 0.25, 0.1), position = { 0.2, 0.175, 0 } } }
local SHAPES = { physics.box(0.25, 0.25, 0.25), physics.sphere(0.15), physics.capsule(0.08, 0.5),
  physics.cylinder(0.15, 0.4), physics.box(1, 0.05, 0.2), physics.cylinder(0.18, 0.03), physics.compound(ELL) }

local function random_rotation()
  return quat.axis_angle(vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized(),
    6.28 * math.random())
end

-- Of the first `kinds` shapes, at one point.
local function crowd(count, kinds, position, restitution)
  local bodies = {}
  for i = 1, count do
    bodies[i] = physics.body{ shape = SHAPES[i % kinds + 1], position = position, rotation = random_rotation(),
      restitution = restitution }
  end
  return bodies
end

local function fastest(bodies)
  local most = 0
  for _, body in ipairs(bodies) do most = math.max(most, body.velocity:length()) end
  return most
end

-- Of any two convex parts of different bodies.
local function deepest(bodies)
  local parts, most = {}, 0
  for _, body in ipairs(bodies) do
    local own = body.shape == SHAPES[#SHAPES] and ELL or { { shape = body.shape, position = { 0, 0, 0 } } }
    for _, part in ipairs(own) do
      local position = body.position + body.rotation * vec3(table.unpack(part.position))
      for _, other in ipairs(parts) do
        local overlap = other.body ~= body
          and physics.collide(part.shape, position, body.rotation, other.shape, other.position, other.body.rotation)
        most = math.max(most, overlap and overlap.depth or 0)
      end
      parts[#parts + 1] = { body = body, shape = part.shape, position = position }
    end
  end
  return most
end

for _, case in ipairs{ { 3, 1, 0 }, { 10, 1, 0.9 }, { 60, 1, 0 }, { 30, #SHAPES, 0 }, { 30, #SHAPES, 0.9 } } do
  local name = "%d bodies of %d shapes and restitution %g, made at one point, part and gain no speed"
  sinew.test(name:format(table.unpack(case)), function(t)
    math.randomseed(1)
    s.no_gravity()
    local bodies = crowd(case[1], case[2], { 0, 0, 0 }, case[3])
    s.at_most(t, s.peak(t, 90, function() return fastest(bodies) end), 0.2)
    s.at_most(t, deepest(bodies), 0.006)
  end)
end

sinew.test("bodies that are moved to one point part, and keep the velocity that they share", function(t)
  math.randomseed(2)
  s.no_gravity()
  local bodies = {}
  for i = 1, 12 do bodies[i] = s.cube({ 3 * i, 0, 0 }, { rotation = random_rotation(), velocity = { 0, 0, 5 } }) end
  t:step(5)
  for _, body in ipairs(bodies) do body.position = { 0, 0, 0 } end
  t:step(90)
  for _, body in ipairs(bodies) do t:near(body.velocity, { 0, 0, 5 }, 0.2) end
  s.at_most(t, deepest(bodies), 0.006)
end)

sinew.test("loot that is made at one point on a mesh spreads over it, no faster than it falls", function(t)
  math.randomseed(3)
  physics.body{ type = "static", shape = s.flat_mesh(10, 2) }
  local bodies, top = crowd(30, #SHAPES, { 0, 0.2, 0 }, 0.3), 0
  local speed = s.peak(t, 120, function()
    for _, body in ipairs(bodies) do
      assert(body.center_of_mass.y > 0)
      top = math.max(top, body.center_of_mass.y)
    end
    return fastest(bodies)
  end)
  s.at_most(t, top, 1.5)
  s.at_most(t, speed, math.sqrt(2 * s.G * top))
  s.at_most(t, deepest(bodies), 0.006)
end)
