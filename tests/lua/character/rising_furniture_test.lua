-- Where a character ends up that gets up on or beside narrow things.
local figures = require("figures")
local fit = require("skin_fit")
local rising = require("rising")
local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

local function check_standing(hero)
  local middle = (hero:joint("foot_l") + hero:joint("foot_r")) / 2 - hero.position
  assert(hero.grounded)
  at_most((middle * vec3(1, 0, 1)):length(), 0.15, "the feet's distance from the capsule")
  at_least(hero:joint("head").y - hero.position.y, 1.4, "the head's height")
  for _, foot in ipairs{ "foot_l", "foot_r" } do
    local ground = physics.raycast(hero:joint(foot), { 0, -1, 0 }, 0.25, { except = { hero } })
    assert(ground, foot .. " is in the air")
    at_most(math.abs(ground.point.y - hero.position.y), 0.1, "the step between a foot's ground and the capsule's")
  end
end

for seed = 1, 16 do
  sinew.test("once it is steady it stands on its feet at its position, by random furniture " .. seed, function(t)
    math.randomseed(seed)
    local hero = rising.lay(t, { place = "furniture", yaw = 2 * math.pi * math.random(),
                                 roll = 2 * math.pi * math.random(),
                                 offset = vec3(math.random() - 0.5, 0, math.random() - 0.5) * 0.8 })
    assert(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" })
    stage.wait(t, 8, "standing", function() return hero.stance == "steady" end)
    check_standing(hero)
    t:step(30)
    check_standing(hero)
  end)
end

sinew.test("an arm that is caught under a rung does not hold it down", function(t)
  local hero = rising.lay(t, { place = "flat", yaw = 0, roll = math.pi })
  local elbow, wrist = hero:joint("forearm_l"), hero:joint("hand_l")
  local across = (wrist - elbow):cross({ 0, 1, 0 }):normalized() * 0.08
  for _, side in ipairs{ across, -across } do stage.block({ 0.04, 0.3, 0.04 }, elbow:lerp(wrist, 0.5) + side) end
  stage.block({ 0.2, 0.04, 0.2 }, elbow:lerp(wrist, 0.5) + vec3(0, 0.1, 0))
  assert(hero:recover{ clip = "get_up_back" })
  stage.wait(t, 8, "standing", function() return hero.stance == "steady" end)
  check_standing(hero)
end)

sinew.test("slumped on a sofa, it stands up without lying down first", function(t)
  stage.floor()
  stage.block({ 2, 0.42, 0.9 }, { 0, 0.21, 0 })
  stage.block({ 2, 0.9, 0.2 }, { 0, 0.87, -0.2 })
  local hero = stage.hero{ feet = true, position = { 0, 0.42, 0.22 } }
  hero:play("idle")
  hero:play("get_up_back", { time = 0.7, speed = 0, fade = 0 })
  t:step(2)
  hero:ragdoll()
  hero:play("idle")
  stage.wait(t, 5, "settling", function() return hero.settled end)
  assert(hero.face_up and hero:joint("head").y > 0.8 and hero:joint("hips").y > 0.42, "it is not seated")
  assert(hero:recover{ clip = "get_up_back" })
  stage.wait(t, 3, "standing", function()
    at_least(hero:joint("hips").y, 0.4, "the hips' height")
    return hero.stance == "steady"
  end)
  check_standing(hero)
end)

sinew.test("a cartoon leaves room for a head that is wider than its capsule", function(t)
  local model = fit.prepare(figures.humanoid{ head = 0.6, legs = 0.6 })
  for seed = 1, 3 do
    local fall = rising.seeded_fall("flat", seed)
    fall.model = model
    local hero, blocks = rising.lay(t, fall)
    local headwards = ((hero:joint("head") - hero:joint("hips")) * vec3(1, 0, 1)):normalized()
    local side, middle = headwards:cross({ 0, 1, 0 }), hero.position
    local wall = stage.block({ 0.2, 2, 9 }, middle + side * 0.42 + vec3(0, 2, 0), sinew.quat.between({ 1, 0, 0 }, side))
    assert(hero:recover{ clip = hero.face_up and "borrowed_back" or "borrowed_front" })
    stage.wait(t, 8, "standing", function() return hero.stance == "steady" end)
    t:step(30)
    for _, point in ipairs(hero:skin_points()) do
      if point.y > 1.05 then at_most((point - middle):dot(side) - 0.32, 0.05, "the skin's depth") end
    end
    for _, object in ipairs{ hero, wall, blocks[1].body } do object:destroy() end
  end
end)

for seed = 1, 4 do
  sinew.test("it gets up where it lies on a broad seesaw that is lighter than itself " .. seed, function(t)
    local fall = rising.seeded_fall("seesaw", seed)
    fall.offset = fall.offset + vec3(0, 0, 1)
    local hero, blocks = rising.lay(t, fall)
    assert(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" })
    t:step(300)
    check_standing(hero)
    t:equal(physics.raycast(hero:joint("foot_l"), { 0, -1, 0 }, 0.25, { except = { hero } }).body, blocks[2].body)
  end)
end

for _, push in ipairs{ 350, 450 } do
  sinew.test("it gets up in one rise where a conveyor holds it against a wall " .. push, function(t)
    physics.body{ type = "static", shape = physics.box(4, 1, 12), position = { 0, -0.5, 0 },
                  surface_velocity = { 0, 0, -1 } }
    stage.block({ 4, 3, 0.4 }, { 0, 1.5, -3.5 })
    local hero = stage.hero{ balance = true, feet = true }
    hero:play("idle")
    t:step(60)
    for _ = 1, 6 do
      hero:apply_impulse({ 0, 0, -push / 6 }, (hero:joint("chest")))
      t:step()
    end
    t:step(240)
    assert(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" })
    local highest = 0
    for _ = 1, 240 do
      t:step()
      highest = math.max(highest, hero:joint("hips").y)
      at_most(highest - hero:joint("hips").y, 0.2, "how far the hips sank back")
    end
    t:equal(hero.stance, "steady")
    at_least(hero:joint("head").y, 1.4, "the head's height")
  end)
end
