local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

---A character that will haul towards +Z, and fails the test if it falls.
local function hauler(is_backing, z)
  stage.floor()
  local hero = stage.hero{ balance = true, feet = true, position = { 0, 0, z }, yaw = is_backing and math.pi or 0 }
  hero:play("idle")
  hero:on("fall", function() error("it fell") end)
  return hero
end

local function haul(t, hero, is_backing, ticks)
  hero:play(is_backing and "walk_back" or "walk")
  stage.walk(t, hero, { 0, 0, 0.8 }, ticks)
end

for _, case in ipairs{
  { mass = 120, height = 0.45, hands = 1 },
  { mass = 400, height = 0.45, hands = 1 },
  { mass = 120, height = 0.45, hands = 2 },
  { mass = 400, height = 0.45, hands = 2, is_backing = true },
  { mass = 400, height = 1.4, hands = 2, is_backing = true },
} do
  local name = "a box of %d kg, held %g m up in %d hand(s), holds it back, and it walks on when it lets go"
  sinew.test(name:format(case.mass, case.height, case.hands), function(t)
    local hero = hauler(case.is_backing, 0)
    local box = physics.body{ shape = physics.box(0.9, case.height, 0.9), mass = case.mass,
                              position = { 0, case.height / 2, -0.95 } }
    t:step(12)
    local right = vec3(case.is_backing and 0.2 or -0.2, case.height, -0.5)
    local grips = { hero:grab("hand_r", box, { point = right }) }
    if case.hands == 2 then grips[2] = hero:grab("hand_l", box, { point = { -right.x, right.y, right.z } }) end
    t:step(90)
    haul(t, hero, case.is_backing, 300)
    if case.mass == 400 then t:near(box.position.z, -0.95, 0.02) end
    at_most(hero.position.z - box.position.z, 1.5, "how far it is from the box")
    local place = hero.position
    for _, grip in ipairs(grips) do grip:destroy() end
    haul(t, hero, case.is_backing, 120)
    at_least(hero.position.z - place.z, 1, "how far it walks on")
  end)
end

for _, is_backing in ipairs{ false, true } do
  sinew.test("it drags a body onto stairs " .. (is_backing and "backwards" or "forwards"), function(t)
    local hero = hauler(is_backing, -1.5)
    stage.stairs(5, 0.17, 0.3)
    local body = stage.hero{ position = { 0, 0, -3.2 }, mass = 55 }
    body:ragdoll()
    body:apply_impulse({ 0, 0, 50 }, body:joint("chest"))
    t:step(150)
    hero:grab("hand_r", body, { point = body:joint("hand_r") })
    if is_backing then hero:grab("hand_l", body, { point = body:joint("hand_l") }) end
    t:step(90)
    haul(t, hero, is_backing, 480)
    at_least(math.min(hero:joint("foot_l").y, hero:joint("foot_r").y), 0.17, "the height of its lower foot")
  end)
end
