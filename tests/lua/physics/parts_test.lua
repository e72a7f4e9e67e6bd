-- Which part of a shape a query or a contact meets, and rays that go through everything.
local physics, vec3 = sinew.physics, sinew.vec3
local s, trials = require("support"), require("trials")

local DOWN = vec3(0, -1, 0)

-- Triangles 1, 3 and 4 lie at x = 0, 4 and 8. The second has no area.
local function strip()
  local points = {}
  for x = 0, 8, 4 do
    for _, corner in ipairs{ { -1, 0, -1 }, { 0, 0, 2 }, { 1, 0, -1 } } do
      points[#points + 1] = vec3(x, 0, 0) + corner
    end
  end
  return physics.mesh(points, { { 1, 2, 3 }, { 1, 1, 2 }, { 4, 5, 6 }, { 7, 8, 9 } }), { 1, 3, 4 }
end

-- Likewise children, of which the second is a compound itself.
local function blocks()
  local block = physics.box(2, 1, 2)
  local pair = physics.compound{ { shape = block, position = { 0, 0, 3 } }, { shape = block } }
  return physics.compound{ { shape = block, position = { 0, -0.5, 0 } }, { shape = pair, position = { 4, -0.5, 0 } },
    { shape = block, position = { 8, -0.5, 0 } } }, { 1, 2, 3 }
end

for name, make in pairs{ mesh = strip, compound = blocks } do
  sinew.test("hits count the parts of a " .. name .. " as they were given", function(t)
    local shape, numbers = make()
    physics.body{ type = "static", shape = shape }
    for i, number in ipairs(numbers) do
      local above = vec3(4 * i - 4, 2, 0)
      t:equal(physics.raycast(above, DOWN, 5).part, number)
      t:equal(physics.raycast_all(above, DOWN, 5)[1].part, number)
      t:equal(physics.shapecast(physics.sphere(0.2), above, nil, DOWN, 5).part, number)
      t:equal(physics.shapecast(physics.sphere(0.2), above + DOWN * 1.9, nil, DOWN, 5).part, number, "from inside")
    end
  end)

  sinew.test("contacts and impacts name the part of a " .. name .. " to both sides", function(t)
    local shape, numbers = make()
    local ground, heard = physics.body{ type = "static", shape = shape }, {}
    for _, event in ipairs{ "contact", "impact" } do
      ground:on(event, function(_, _, contact) heard["ground's " .. event] = { contact.own_part, contact.part } end)
    end
    for i, number in ipairs(numbers) do
      local ball = s.ball{ 4 * i - 4, 1, 0 }
      for _, event in ipairs{ "contact", "impact" } do
        ball:on(event, function(_, _, contact) heard[event] = { contact.part, contact.own_part } end)
      end
      t:step(40)
      for _, key in ipairs{ "contact", "impact", "ground's contact", "ground's impact" } do
        t:equal(heard[key], { number }, key)
      end
    end
  end)

  sinew.test("a character is told which part of a " .. name .. " it lands on", function(t)
    local shape, numbers = make()
    physics.body{ type = "static", shape = shape }
    local hero, part = sinew.character{ model = require("sinew.mannequin"), position = { 8, 0.5, 0 } }, nil
    hero:on("contact", function(_, _, contact) part = contact.part end)
    t:step(40)
    t:equal(part, numbers[3])
  end)
end

sinew.test("a height field has two parts to a cell, row by row, and a convex shape has none", function(t)
  local flat = { 0, 0, 0 }
  physics.body{ type = "static", shape = physics.heightfield{ heights = { flat, flat, flat }, cell = 1 } }
  t:equal(physics.raycast({ -0.9, 1, -0.9 }, DOWN, 5).part, 1)
  t:equal(physics.raycast({ -0.1, 1, -0.1 }, DOWN, 5).part, 2)
  t:equal(physics.raycast({ 0.9, 1, -0.1 }, DOWN, 5).part, 4)
  t:equal(physics.raycast({ -0.9, 1, 0.1 }, DOWN, 5).part, 5)
  s.cube{ 9, 0, 0 }
  t:equal(physics.raycast({ 9, 1, 0 }, DOWN, 5).part, nil)
end)

sinew.test("raycast_all finds what rays that leave out each hit in turn find", function(t)
  math.randomseed(15)
  for _ = 1, 150 do
    physics.body{ type = trials.one_of{ "static", "dynamic" }, shape = trials.solid(trials.one_of(trials.SOLIDS), 1),
      position = vec3(trials.between(0, 50), 0, 0) + trials.direction() * 0.3, rotation = trials.rotation() }
  end
  for _, distance in ipairs{ 1, 10, 100 } do
    local expected, seen = {}, {}
    for hit in function() return physics.raycast({ -3, 0, 0 }, { 1, 0, 0 }, distance, { except = seen }) end do
      expected[#expected + 1], seen[#seen + 1] = hit, hit.body
    end
    t:equal(physics.raycast_all({ -3, 0, 0 }, { 1, 0, 0 }, distance), expected)
    assert(distance < 100 or #expected > 100)
    t:equal(physics.raycast_all({ -3, 0, 0 }, { 1, 0, 0 }, distance, { except = seen }), {})
  end
end)

sinew.test("a shrunk hull has each face moved in by the margin", function(t)
  math.randomseed(7)
  for _ = 1, 10 do
    local points = {}
    for i = 1, 40 do points[i] = { math.random() * 2 + 3, math.random(), math.random() * 0.5 } end
    local whole = physics.body { type = "static", shape = physics.hull(points) }
    local small = physics.body { type = "static", shape = physics.hull(points, { shrink = 0.03 }) }
    local center = small.center_of_mass
    for _ = 1, 20 do
      local out = sinew.vec3(math.random() - 0.5, math.random() - 0.5, math.random() - 0.5):normalized()
      local inner = physics.raycast(center + out * 5, -out, 5, { except = { whole } })
      local outer = physics.raycast(inner.point + inner.normal, -inner.normal, 5, { except = { small } })
      t:near(outer.point:distance(inner.point), 0.03, 0.002)
    end
    whole:destroy()
    small:destroy()
  end
  t:fails(function() physics.hull({ { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 } }, { shrink = 0.3 }) end,
    "leaves nothing")
end)
