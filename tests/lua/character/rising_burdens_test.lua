-- Getting up has a person's strength.
local rising = require("rising")
local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

local function get_up(hero) return hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" } end
local function lay(t, roll) return (rising.lay(t, { place = "flat", yaw = 0, roll = roll })) end

local function box(size, mass, over, height)
  return physics.body{ shape = physics.box(table.unpack(size)), mass = mass, position = { over.x, height, over.z } }
end

---Returns the greatest upward speed of `body` meanwhile.
local function stand_up(t, hero, body)
  local fastest = 0
  stage.wait(t, 10, "standing", function()
    fastest = math.max(fastest, body and body.velocity.y or 0)
    return hero.stance == "steady"
  end)
  at_least(hero:joint("head").y - hero.position.y, 1.4, "the head's height")
  return fastest
end

local BURDENS = {
  { "a slab", function(hero) return { box({ 2, 0.3, 1.2 }, 2000, hero:joint("hips"), 0.5) } end },
  { "a beam across its legs", function(hero) return { box({ 3, 0.2, 0.3 }, 300, hero:joint("shin_l"), 0.35) } end },
  { "a stack of boards that it could lift one by one", function(hero)
    local boards = {}
    for i = 1, 5 do boards[i] = box({ 1, 0.08, 1.2 }, 50, hero:joint("hips"), 0.3 + 0.09 * i) end
    return boards
  end },
}

for i, burden in ipairs(BURDENS) do
  sinew.test("it is pinned by " .. burden[1] .. ", and settles again when that is gone", function(t)
    local hero = lay(t, i % 2 * math.pi)
    local bodies = burden[2](hero)
    t:step(150)
    t:equal(get_up(hero), false)
    t:equal(hero:recover(), false)
    hero:on("settle", get_up)
    t:step(10)
    assert(hero.is_ragdoll)
    for _, body in ipairs(bodies) do body:destroy() end
    stand_up(t, hero)
  end)
end

sinew.test("a machine waits under a weight, and what is too much depends on the character's mass", function(t)
  stage.floor()
  local heroes, slabs = {}, {}
  for i, mass in ipairs{ 30, 200 } do
    heroes[i] = stage.hero{ machine = stage.machine(), mass = mass, position = { 6 * i, 0, 0 } }
    heroes[i]:trigger("knocked_out")
  end
  t:step(70)
  for i, hero in ipairs(heroes) do slabs[i] = box({ 1.2, 0.1, 1.2 }, 120, hero:joint("hips"), 0.55) end
  t:step(420)
  t:equal({ heroes[1].state, heroes[2].state }, { "down", "move" })
  slabs[1]:destroy()
  stand_up(t, heroes[1])
end)

sinew.test("it crawls out from under a car, and leaves that where it is", function(t)
  local hero = lay(t, 0)
  local hips = hero:joint("hips")
  for _, z in ipairs{ -1.7, 1.7 } do stage.block({ 1.6, 0.4, 0.3 }, { hips.x, 0.2, hips.z + z }) end
  local car = box({ 1.6, 1, 4 }, 1200, hips, 0.9)
  t:step(20)
  assert(get_up(hero))
  local place = car.position
  at_most(stand_up(t, hero, car), 0.05, "the car's upward speed")
  t:near(car.position, place, 0.01)
end)

sinew.test("it does not heave up a light table with a tonne on it", function(t)
  local hero = lay(t, 0)
  local hips = hero:joint("hips")
  for _, x in ipairs{ -0.8, 0.8 } do stage.block({ 0.1, 0.5, 1 }, { hips.x + x, 0.25, hips.z }) end
  box({ 1.8, 0.1, 1.2 }, 40, hips, 0.55)
  local safe = box({ 0.6, 0.6, 0.6 }, 1000, hips, 0.9)
  t:step(60)
  assert(get_up(hero))
  at_most(stand_up(t, hero, safe), 0.05, "the safe's upward speed")
end)

sinew.test("a light crate that is lashed to it does not pin it, however tightly", function(t)
  local hero = lay(t, math.pi)
  local chest = hero:limb("chest")
  local crate = box({ 0.3, 0.2, 0.3 }, 10, chest.position, 0.4)
  t:step(15)
  local lashing = physics.joint{ type = "distance", a = crate, b = chest, collide = true,
                                 motor = { speed = -1, max_force = 2000 } }
  t:step(20)
  at_least(-lashing.force.y, 1500, "the lashing's pull")
  assert(get_up(hero))
end)

sinew.test("a slab that is let down on it as it rises bears it down", function(t)
  local hero = lay(t, 0)
  assert(get_up(hero))
  t:step(20)
  local slab = box({ 2.5, 0.3, 2.5 }, 600, hero:joint("hips"), 0.9)
  stage.walk(t, hero, { 0, 0, 0 }, 120, function() at_most(slab.velocity.y, 0.5, "the slab's upward speed") end)
  assert(hero.is_ragdoll)
end)

for _, mass in ipairs{ 20, 600 } do
  sinew.test(("in a chest, with a hinged lid of %d kg"):format(mass), function(t)
    local hero = lay(t, 0)
    local middle = hero:joint("hips") * vec3(1, 0, 1)
    for _, side in ipairs{ -1, 1 } do
      stage.block({ 0.1, 0.6, 2.6 }, middle + vec3(0.8 * side, 0.3, 0))
      stage.block({ 1.7, 0.6, 0.1 }, middle + vec3(0, 0.3, 1.3 * side))
    end
    local lid = box({ 1.7, 0.06, 2.6 }, mass, middle, 0.63)
    physics.joint{ type = "hinge", a = lid, anchor = middle + vec3(0.85, 0.63, 0), axis = { 0, 0, 1 } }
    t:step(20)
    t:equal(get_up(hero), mass == 20)
    if mass == 20 then at_most(stand_up(t, hero, lid), 2, "the lid's upward speed") end
  end)
end
