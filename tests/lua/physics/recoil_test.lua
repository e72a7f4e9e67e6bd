-- With no restitution nothing rebounds, however light the things are that it lands on.
local physics, vec3 = sinew.physics, sinew.vec3
local s, trials = require("support"), require("trials")

-- How far over its place of rest it rises, once it has come down that far.
local function hop(t, body, rest, ticks)
  local has_landed = false
  return s.peak(t, ticks, function()
    has_landed = has_landed or body.position.y < rest + 1e-3 or body.velocity.y > 0
    return has_landed and body.position.y - rest or 0
  end)
end

sinew.test("a load that is dropped on lighter slabs regains under 2% of its height", function(t)
  s.ground()
  trials.run(t, 30, 0.02, function()
    local size, count, ratio = 2 ^ trials.between(-2, 1), math.random(1, 4), 10 ^ trials.between(0, 3.5)
    local thickness, drop = size * 10 ^ trials.between(-2, -0.3), trials.between(0.05, 1)
    for i = 1, count do
      physics.body{ shape = physics.box(size, thickness, size), position = { 0, (i - 0.5) * thickness, 0 }, mass = 2 }
    end
    local rest = count * thickness + size / 2
    local load = physics.body{ shape = physics.box(size, size, size), mass = 2 * ratio,
      position = { trials.between(-0.1, 0.1) * size, rest + drop, trials.between(-0.1, 0.1) * size } }
    return hop(t, load, rest, 50) / drop,
      ("%g times heavier, from %g m, on %d slabs of %g by %g m"):format(ratio, drop, count, size, thickness)
  end)
end)

sinew.test("a book does not hop off ten cards", function(t)
  s.ground()
  for i = 1, 10 do
    physics.body{ shape = physics.box(0.063, 0.0003, 0.088), position = { 0, (i - 0.5) * 0.0003, 0 } }
  end
  local book = physics.body{ shape = physics.box(0.15, 0.03, 0.22), mass = 1, position = { 0, 0.068, 0 } }
  s.at_most(t, hop(t, book, 0.018, 30), 0.001)
end)

sinew.test("a safe that is dropped on a table stays down, and the plates beside it stay put", function(t)
  s.ground()
  local parts = { { shape = physics.box(1.5, 0.04, 1), position = { 0, 0.73, 0 } } }
  for i = 0, 3 do
    parts[i + 2] = { shape = physics.box(0.05, 0.71, 0.05),
      position = { i % 2 * 1.4 - 0.7, 0.355, i // 2 * 0.9 - 0.45 } }
  end
  physics.body{ shape = physics.compound(parts), mass = 20 }
  local plate
  for i = 1, 12 do
    plate = physics.body{ shape = physics.cylinder(0.12, 0.008), position = { 0.4, 0.746 + i * 0.008, 0 }, mass = 0.4 }
  end
  local safe = physics.body{ shape = physics.box(0.5, 0.5, 0.5), position = { -0.3, 1.05, 0 }, mass = 500 }
  s.at_most(t, hop(t, safe, 1, 90), 0.001)
  t:near(plate.position, { 0.4, 0.842, 0 }, 0.003)
end)

sinew.test("a truck that runs a crate into a wall comes back at under a tenth of its speed", function(t)
  s.no_gravity()
  s.cube({ 1, 0, 0 }, { type = "static" })
  s.cube({ 0, 0, 0 }, { mass = 20 })
  local truck = s.cube({ -1.2, 0, 0 }, { mass = 1000, velocity = { 2, 0, 0 } })
  t:step(60)
  t:near(truck.velocity, vec3(), 0.2)
end)
