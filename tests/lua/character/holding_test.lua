local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3

local function standing(t, balance)
  stage.floor()
  local hero = stage.hero{ balance = balance, feet = true }
  hero:play("idle")
  hero:on("fall", function() error("it fell") end)
  t:step(10)
  return hero
end

for _, balance in ipairs{ false, true } do
  sinew.test(("a light crate stays out of a walker, with balance = %s"):format(balance), function(t)
    local hero = standing(t, balance)
    local crate = physics.body{ shape = physics.box(0.3, 0.3, 0.3), mass = 8, position = { 0, 0.95, 0.35 } }
    hero:grab("hand_l", crate)
    hero:grab("hand_r", crate)
    t:step(90)
    hero:play("walk")
    stage.walk(t, hero, { 0, 0, 1.2 }, 90, function()
      local knee = (hero:joint("shin_l") + hero:joint("shin_r")) / 2
      stage.at_least(crate.position.z - hero:joint("hips").z, 0.22, "its lead on the hips")
      stage.at_least(crate.position.y - knee.y, 0.26 + 0.06, "its height over the knees") -- half a diagonal, and a knee
    end)
  end)
end

sinew.test("it pulls a door open", function(t)
  local hero = standing(t, true)
  local door = physics.body{ shape = physics.box(0.9, 2, 0.05), mass = 25, position = { 0.25, 1.05, 0.6 } }
  local hinge = physics.joint{ type = "hinge", a = door, anchor = { 0.7, 1, 0.6 }, axis = { 0, 1, 0 }, damping = 1 }
  hero:grab("hand_r", door, { point = { -0.12, 1, 0.57 } })
  t:step(60)
  hero:play("walk_back")
  stage.walk(t, hero, { 0, 0, -0.6 }, 120)
  stage.at_least(-math.deg(hinge.angle), 45, "the door's angle")
end)

sinew.test("it steers a trolley round a corner", function(t)
  local hero = standing(t, true)
  local cart = physics.body{ shape = physics.box(0.6, 0.5, 1), mass = 60, position = { 0, 0.65, 0.95 } }
  for i = 0, 3 do
    local place = vec3(i % 2 * 0.8 - 0.4, 0.2, i // 2 * 0.7 + 0.7)
    physics.joint{ type = i < 2 and "hinge" or "ball", b = cart, anchor = place, axis = i < 2 and { 1, 0, 0 } or nil,
                   a = physics.body{ shape = physics.sphere(0.2), mass = 3, position = place } }
  end
  hero:grab("hand_l", cart, { point = { 0.22, 0.9, 0.45 } })
  hero:grab("hand_r", cart, { point = { -0.22, 0.9, 0.45 } })
  t:step(90)
  hero:play("walk")
  for tick = 1, 420 do
    local angle = math.min(tick / 120, math.pi / 2)
    local way = vec3(math.sin(angle), 0, math.cos(angle))
    hero:face(way)
    hero:move(way * 0.8)
    t:step(1)
  end
  t:near(cart.rotation * vec3(0, 0, 1), { 1, 0, 0 }, 0.3)
end)

---Stands on ice with both hands on a bar ahead of it.
local function skater(t, friction, kind)
  stage.floor().friction = friction
  local hero = stage.hero{ balance = true, feet = true }
  hero:play("idle")
  hero:on("fall", function() error("it fell") end)
  local bar = physics.body{ type = kind, shape = physics.box(1, 0.05, 0.05), position = { 0, 1.05, 0.4 } }
  t:step(30)
  hero:grab("hand_l", bar)
  hero:grab("hand_r", bar)
  return hero, bar
end

sinew.test("it stands still at a rail on ice", function(t)
  local hero = skater(t, 0.05, "static")
  t:step(240)
  t:equal(hero.stance, "steady")
  stage.at_most(stage.fastest_limb(hero), 0.2, "its fastest limb")
end)

sinew.test("it glides upright behind a tow on ice", function(t)
  local hero, bar = skater(t, 0.03, "kinematic")
  t:step(60)
  for tick = 1, 240 do
    bar.velocity = vec3(0, 0, math.min(tick / 60, 3))
    t:step()
    stage.at_least(hero:joint("head").y, 1.45, "its head's height")
    stage.at_most(math.max(hero:joint("foot_l").y, hero:joint("foot_r").y), 0.13, "its higher ankle")
  end
  t:near(hero.velocity, { 0, 0, 3 }, 0.2)
end)

---Grips a level rod of 0.9 m by its end. Returns it, and a function for the degrees that it has turned in the hand.
local function wield(hero, mass)
  local hand, turn = hero:joint("hand_r")
  local rod = physics.body{ shape = physics.box(0.04, 0.04, 0.9), mass = mass, position = hand + vec3(0, 0, 0.4) }
  hero:grab("hand_r", rod, { point = hand })
  local along = turn:inverse() * vec3(0, 0, 1)
  return rod, function()
    local _, now = hero:joint("hand_r")
    return math.deg(math.acos(math.min((now * along):dot(rod.rotation * vec3(0, 0, 1)), 1)))
  end
end

for _, balance in ipairs{ false, true } do
  sinew.test(("a sword keeps its angle in the hand, with balance = %s"):format(balance), function(t)
    local hero = standing(t, balance)
    local sword, slip = wield(hero, 1.5)
    t:step(60)
    t:near(sword.rotation * vec3(0, 0, 1), { 0, 0, 1 }, 0.15)
    hero:play("run")
    stage.walk(t, hero, { 0, 0, 4.5 }, 90, function() stage.at_most(slip(), 15, "its turn in the hand") end)
    hero:play("idle")
    stage.walk(t, hero, { 0, 0, 0 }, 90)
    t:near(sword.rotation * vec3(0, 0, 1), { 0, 0, 1 }, 0.15)
  end)
end

sinew.test("a rod that is too much for a wrist pivots in the hand", function(t)
  local _, slip = wield(standing(t, true), 3.2) -- 12.6 N m
  t:step(30)
  stage.at_least(slip(), 45, "its turn in the hand")
end)

for _, case in ipairs{
  { mass = 5, speed = 4.5, hands = 2 }, { mass = 10, speed = 1.4, hands = 2 }, { mass = 18, speed = 1.4, hands = 2 },
  { mass = 5, speed = 1.4, hands = 1 }, { mass = 30, speed = 1.4, hands = 1 },
  { mass = 10, speed = 4.5, hands = 2, balance = true }, { mass = 5, speed = 1.4, hands = 1, balance = true },
} do
  local name = "a wall stops one who carries %d kg in %d hands at %.1f m/s, with balance = %s"
  sinew.test(name:format(case.mass, case.hands, case.speed, case.balance or false), function(t)
    local hero = standing(t, case.balance)
    local wall = 1 + 0.7 * case.speed
    stage.block({ 40, 3, 1 }, { 0, 1.5, wall + 0.5 })
    local crate = physics.body{ shape = physics.box(0.4, 0.3, 0.3), mass = case.mass, position = { 0, 1, 0.4 } }
    hero:grab("hand_r", crate)
    if case.hands == 2 then hero:grab("hand_l", crate) end
    t:step(60)
    hero:play(case.speed > 2 and "run" or "walk")
    stage.walk(t, hero, { 0, 0, case.speed }, 180, function()
      stage.at_most(-hero.velocity.z, 1, "its speed backwards")
      stage.at_most(hero.position.y, 0.1, "its height")
    end)
    stage.at_most(wall - hero.position.z, 0.7, "its distance from the wall") -- the crate, and its arms
  end)
end

for _, joint in ipairs{ "neck", "chest" } do
  sinew.test(("an adult and the child that it holds by the %s stay on the ground"):format(joint), function(t)
    stage.floor()
    local adult = stage.hero{ balance = true, feet = true, mass = 80 }
    local child = stage.hero{
      balance = true, feet = true, mass = 18, scale = 0.62, position = { -0.15, 0, 0.5 }, yaw = math.pi,
    }
    adult:play("idle")
    child:play("idle")
    t:step(29)
    adult:grab("hand_r", child, { point = (child:joint(joint)) })
    for _ = 1, 240 do
      t:step(1)
      for _, character in ipairs{ adult, child } do
        stage.at_most(character.velocity:length(), 3, "its speed")
        stage.at_most(character.center_of_mass.y, 1.2, "its height")
      end
    end
  end)
end
