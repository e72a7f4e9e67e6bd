local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3

local WEIGHT = 70 * 9.81

---A character over a floor, which fails the test if it falls.
local function hanger(position)
  stage.floor()
  local hero = stage.hero{ balance = true, feet = true, position = position }
  hero:play("idle")
  hero:on("fall", function() error("it fell") end)
  return hero
end

local function hook_at(position)
  return physics.body{ type = "kinematic", shape = physics.box(0.1, 0.1, 0.1), position = position }
end

sinew.test("one who hangs against a wall calms down", function(t)
  local wall, hero = stage.block({ 4, 3, 2 }, { 0, 1.5, 1.35 }), hanger{ 0, 1, 0 }
  hero:grab("hand_l", wall, { point = { 0.25, 3, 0.36 } })
  hero:grab("hand_r", wall, { point = { -0.25, 3, 0.36 } })
  t:step(240)
  t:equal(hero.stance, "steady")
  stage.at_least(hero.position.y, 0.5, "its height")
end)

sinew.test("two hands bear about its weight against a rough wall", function(t)
  stage.block({ 4, 4, 1 }, { 0, 2, 0.85 })
  local hero, borne = hanger{ 0, 2, 0 }, 0
  local right, left = hero:grab("hand_r", vec3(-0.2, 4, 0.35)), hero:grab("hand_l", vec3(0.2, 4, 0.35))
  t:step(180)
  stage.walk(t, hero, { 0, 0, 0 }, 120, function() borne = borne + (right.force + left.force).y / 120 end)
  t:near(borne, WEIGHT, 0.15 * WEIGHT)
end)

sinew.test("it does not fall while it swings from a hook that keeps turning back", function(t)
  local hero, hook = hanger{ 0, 5, 0 }, hook_at{ -0.2, 7.05, 0 }
  hero:grab("hand_r", hook)
  t:step(60)
  for turn = 1, 6 do
    hook.velocity = vec3(1.5, 2, 0) * (-1) ^ turn
    t:step(50)
  end
end)

sinew.test("a hook lifts it, and sets it down on its feet", function(t)
  local hero, hook = hanger{ 0, 0, 0 }, hook_at{ -0.25, 1.8, 0.2 }
  local grip = hero:grab("hand_r", hook)
  for _, leg in ipairs{ { 0, 60 }, { 1, 120 }, { -1, 120 }, { 0, 60 } } do
    hook.velocity = { 0, leg[1], 0 }
    t:step(leg[2])
  end
  grip:destroy()
  t:step(120)
  t:equal(hero.stance, "steady")
  t:near(hero.position.y, 0, 0.02)
end)

sinew.test("it lands on its feet from a zip line", function(t)
  local hero, trolley = hanger{ 0, 1, 0 }, hook_at{ -0.2, 3.05, 0 }
  local grip = hero:grab("hand_r", trolley)
  t:step(59)
  for tick = 1, 180 do
    trolley.velocity = { 0, -0.15, math.min(tick / 40, 2) }
    t:step()
  end
  grip:destroy()
  t:step(180)
  t:equal(hero.stance, "steady")
end)

sinew.test("a swing by one hand dies down, and leaves it facing as it did", function(t)
  local hero = hanger{ 0, 1, 0 }
  hero:grab("hand_r", vec3(-0.2, 3.05, 0))
  t:step(90)
  hero:apply_impulse{ 70, 0, 0 }
  t:step(330)
  stage.walk(t, hero, { 0, 0, 0 }, 60, function() stage.at_most(hero.velocity:length(), 0.25, "its speed") end)
  t:equal(hero.stance, "steady")
  stage.at_least((hero:joint("thigh_l") - hero:joint("thigh_r")):normalized().x, 0.9, "how square its hips are")
end)

for _, ticks in ipairs{ 18, 48 } do
  sinew.test(("it lands on its feet when one hand leaves a ledge %d ticks after the other"):format(ticks), function(t)
    local wall, hero = stage.block({ 3, 3.6, 2 }, { 0, 1.8, 1.35 }), hanger{ 0, 1.55, 0 }
    local left = hero:grab("hand_l", wall, { point = { 0.2, 3.6, 0.36 } })
    local right = hero:grab("hand_r", wall, { point = { -0.2, 3.6, 0.36 } })
    t:step(120)
    left:destroy()
    t:step(ticks)
    right:destroy()
    t:step(180)
    t:equal(hero.stance, "steady")
  end)
end

sinew.test("hung by an ankle, it does not fall when its other foot brushes something", function(t)
  local hero, hook = hanger{ 0, 5, 0 }, hook_at{ 0.1, 5.1, 0 }
  hero:grab("foot_l", hook)
  hero:apply_impulse({ 0, 0, 60 }, hero:joint("chest"))
  t:step(150)
  stage.at_most(hero:joint("head").y, 5, "its head's height")
  local foot = hero:limb("foot_r")
  local shelf = physics.body{ type = "kinematic", shape = physics.box(0.1, 0.02, 0.1) }
  for _ = 1, 20 do
    shelf.position = foot.position - vec3(0, 0.04, 0)
    t:step()
  end
end)

local function is_in_physics(hero)
  for _, limb in ipairs(hero:limbs()) do
    if limb.type ~= "dynamic" then return false end
  end
  return true
end

for _, mass in ipairs{ 2, 5, 12, 25 } do
  sinew.test(("it dangles from a balloon of %d kg, and stands again once it is set down"):format(mass), function(t)
    local hero = hanger{ 0, 0, 0 }
    local balloon = physics.body{ shape = physics.sphere(0.2), mass = mass, position = { -0.2, 2.1, 0.1 } }
    hero:grab("hand_r", balloon)
    local function fly(ticks, lift, climb)
      for _ = 1, ticks do
        balloon:apply_force{ 0, mass * 9.81 + lift + 20 * math.min(mass, 12) * (climb - balloon.velocity.y), 0 }
        t:step()
      end
    end
    fly(40, 0, 0)
    fly(180, WEIGHT, 1)
    assert(is_in_physics(hero), "it is still animated")
    stage.at_least(hero:joint("foot_l").y, 0.5, "the height of a foot")
    stage.at_least(hero:joint("hand_r").y - hero:joint("head").y, 0.2, "the hand's height over the head")
    for _ = 1, 600 do
      if math.min(hero:joint("foot_l").y, hero:joint("foot_r").y) > 0.2 then fly(1, WEIGHT, -0.7) end
    end
    fly(240, 0, 0)
    t:equal(hero.stance, "steady")
    t:equal(is_in_physics(hero), mass > 70 / 4)
  end)
end

sinew.test("a light pack leaves it animated, however it runs and jumps", function(t)
  local hero = hanger{ 0, 0, 0 }
  hero:grab("chest", physics.body{ shape = physics.box(0.3, 0.4, 0.2), mass = 16, position = { 0, 1.3, -0.25 } })
  t:step(30)
  hero:play("run")
  for tick = 1, 240 do
    hero:move{ 0, 0, tick < 150 and 4 or -4 }
    if tick == 70 then hero:jump(5) end
    t:step()
    assert(not is_in_physics(hero), "it went to physics")
  end
end)

for _, share in ipairs{ 0.15, 0.3 } do
  sinew.test(("a kite that pulls with %g of its weight hands it to physics if over 0.25"):format(share), function(t)
    local hero = hanger{ 0, 0, 0 }
    local kite = physics.body{ shape = physics.sphere(0.1), mass = 4, position = { -0.2, 1.5, 0.5 },
                               linear_damping = 3 }
    hero:grab("hand_r", kite)
    for tick = 1, 180 do
      kite:apply_force(vec3(0, 0.6, 0.8) * share * WEIGHT * math.min(tick / 60, 1) + vec3(0, 4 * 9.81, 0))
      t:step()
    end
    t:equal(is_in_physics(hero), share > 0.25)
    t:step(240)
    assert(not is_in_physics(hero), "it is still in physics")
  end)
end
