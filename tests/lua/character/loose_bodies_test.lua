local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

for _, mass in ipairs{ 3, 20, 200 } do
  sinew.test("it stands still on a crate of " .. mass .. " kg", function(t)
    stage.floor()
    local crate = physics.body{ shape = physics.box(0.8, 0.8, 0.8), mass = mass, position = { 0, 0.4, 0 } }
    local hero = stage.hero{ position = { 0.1, 1.3, 0.1 }, feet = true }
    t:step(40)
    stage.walk(t, hero, { 0, 0, 0 }, 200, function() assert(hero.ground == crate) end)
    t:near(hero.position, { 0.1, 0.8, 0.1 }, 0.02)
    t:near(crate.position, { 0, 0.4, 0 }, 0.01)
    assert(not crate.awake, "the crate sleeps")
  end)
end

sinew.test("it walks onto a heavy pallet and off it, and leaves it where it was", function(t)
  stage.floor()
  local pallet = physics.body{ shape = physics.box(2, 0.2, 2), mass = 60, position = { 0, 0.1, 2 } }
  local hero = stage.hero()
  stage.walk(t, hero, { 0, 0, 2 }, 120, function() assert(hero.grounded) end)
  t:near(hero.position, { 0, 0, 4 }, 0.05)
  t:near(pallet.position, { 0, 0.1, 2 }, 0.03)
end)

sinew.test("a seesaw tips under it", function(t)
  stage.floor()
  local plank = physics.body{ shape = physics.box(1, 0.1, 6), mass = 40, position = { 0, 0.5, 0 } }
  physics.joint{ type = "hinge", a = plank, anchor = plank.position, axis = { 1, 0, 0 } }
  local hero = stage.hero{ position = { 0, 0.56, 2 } }
  t:step(120)
  t:near(plank:to_world({ 0, -0.05, 3 }).y, 0, 0.02)
  stage.walk(t, hero, { 0, 0, -1.5 }, 160)
  t:step(90)
  t:near(plank:to_world({ 0, -0.05, -3 }).y, 0, 0.02)
  t:equal(hero.ground, plank)
end)

sinew.test("it wades through light debris at nearly full speed", function(t)
  stage.floor()
  local pieces = {}
  for i = 1, 60 do
    pieces[i] = physics.body{ shape = i % 2 == 0 and physics.sphere(0.1) or physics.box(0.2, 0.2, 0.2), mass = 0.5,
                              position = { i % 5 * 0.25 - 0.5, 0.1, 1 + i // 5 * 0.3 } }
  end
  local hero = stage.hero()
  stage.walk(t, hero, { 0, 0, 3 }, 120, function()
    t:near(hero.position.y, 0, 1e-3)
    at_most(hero.velocity:length(), 3.1, "its speed")
    for _, piece in ipairs(pieces) do at_most(piece.velocity:length(), 8, "a piece's speed") end
  end)
  at_least(hero.position.z, 5.3, "its travel")
end)

sinew.test("a slab that lands on its head stays there", function(t)
  stage.floor()
  local hero = stage.hero{ controller = { height = 1.8 } }
  local slab = physics.body{ shape = physics.box(2, 0.2, 2), mass = 500, position = { 0, 3, 0 }, lock = "rotation" }
  stage.walk(t, hero, { 0, 0, 0 }, 180, function() at_least(slab.position.y, 1.75, "the slab's height") end)
  t:near(slab.position.y, 1.9, 0.02)
  t:near(hero.position, { 0, 0, 0 }, 0.01)
end)

sinew.test("a boulder cannot push it through a wall", function(t)
  stage.floor()
  stage.block({ 10, 4, 0.1 }, { 0, 2, -1.05 })
  local hero = stage.hero{ controller = { radius = 0.3 } }
  local boulder = physics.body{ shape = physics.box(3, 2, 1), mass = 3000, position = { 0, 1, 2 }, friction = 0.1,
                                velocity = { 0, 0, -5 } }
  stage.walk(t, hero, { 0, 0, 0 }, 180, function() at_least(hero.position.z, -0.701, "its place") end)
  at_least(boulder.position.z, 0.05, "the boulder's place")
end)

sinew.test("it walks through a body that lies in its way, without throwing it", function(t)
  stage.floor()
  local fallen, hero = stage.hero{ position = { 0, 0, 3 } }, stage.hero()
  fallen:ragdoll()
  t:step(200)
  stage.walk(t, hero, vec3(0, 0, 2), 240, function() at_most(stage.fastest_limb(fallen), 8, "the fastest limb") end)
  at_least(hero.position.z, 5, "its travel")
end)
