local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3

local WEIGHT = 70 * 9.81

---A character that tries to get up whenever it settles, and a list of what `:recover` answered.
local function captive(t, balance)
  stage.floor()
  local hero, answers = stage.hero{ balance = balance, feet = true, hitboxes = true }, {}
  hero:play("idle")
  hero:on("settle", function()
    answers[#answers + 1] = hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" }
  end)
  t:step(20)
  return hero, answers
end

local function fell(t, hero)
  t:step(60)
  hero:ragdoll()
  hero:apply_impulse({ 0, 0, 120 }, (hero:joint("chest")))
end

local function lowest_skin(hero)
  local lowest = math.huge
  for _, point in ipairs(hero:skin_points()) do lowest = math.min(lowest, point.y) end
  return lowest
end

---Each returns the tie, the joint that it holds, a point, and how far from that the joint can be.
local TIES = {
  ["a trapped foot"] = function(hero)
    local point = hero:joint("foot_l")
    return hero:grab("foot_l", point), "foot_l", point, 0
  end,
  ["a low cuff"] = function(hero)
    local point = vec3(-0.3, 0.5, 0.2)
    return hero:grab("hand_r", point), "hand_r", point, 0
  end,
  ["a jointed wrist"] = function(hero)
    local point = hero:joint("hand_r")
    return physics.joint{ a = hero:limb("hand_r"), anchor = point }, "hand_r", point, 0
  end,
  ["a chained ankle"] = function(hero)
    local point = vec3(0, 0, 0)
    return physics.joint{ type = "distance", a = hero:limb("foot_l"), anchor = hero:joint("foot_l"), anchor_b = point,
                          length = 0.5, limits = { -0.5, 0 } }, "foot_l", point, 0.5
  end,
}

for _, name in ipairs{ "a trapped foot", "a low cuff", "a jointed wrist", "a chained ankle" } do
  for _, balance in ipairs{ true, false } do
    sinew.test(("it gets up once with %s, %s balance"):format(name, balance and "with" or "without"), function(t)
      local hero, answers = captive(t, balance)
      local tie, joint, point, length = TIES[name](hero)
      fell(t, hero)
      stage.wait(t, 8, "settling", function() return hero.stance == "rising" end)
      for tick = 1, 360 do
        t:step()
        if hero.stance == "rising" and tick > 10 then
          stage.at_most(tie.force:length(), WEIGHT, "the force on the tie")
          stage.at_most(point:distance((hero:joint(joint))), length + 0.07, "the limb's distance")
          if tick % 10 == 0 then stage.at_least(lowest_skin(hero), -0.05, "the skin's height") end
        end
      end
      t:equal({ answers, hero.stance }, { { true }, "steady" })
      stage.at_least(hero:joint("head").y, 0.9, "the head's height")
    end)
  end
end

for _, case in ipairs{ { "hand_r", vec3(-0.3, 0.05, 0.2) }, { "foot_l", vec3(0.1, 0.8, 0.3) } } do
  sinew.test(("it stays down until %s is freed from where it cannot stand"):format(case[1]), function(t)
    local hero, answers = captive(t, true)
    local grip = hero:grab(case[1], case[2])
    fell(t, hero)
    stage.wait(t, 10, "settling", function() return #answers > 0 end)
    t:equal({ answers, hero.is_ragdoll }, { { false }, true })
    grip:destroy()
    stage.wait(t, 10, "getting up", function() return hero.stance == "steady" end)
  end)
end

sinew.test("it gets up with a rider that plays its clips", function(t)
  local hero, answers = captive(t, true)
  local rider = stage.hero{ position = { 0, 0.5, -0.3 }, mass = 25 }
  rider:play("idle")
  hero:grab("chest", rider)
  fell(t, hero)
  t:step(480)
  t:equal({ answers, hero.stance }, { { true }, "steady" })
end)

sinew.test("a tie that is hauled away pulls it down again", function(t)
  local hero = captive(t, false)
  local hook = physics.body{ type = "kinematic", shape = physics.sphere(0.03), position = (hero:joint("hand_r")) }
  hero:grab("hand_r", hook)
  fell(t, hero)
  stage.wait(t, 8, "settling", function() return hero.stance == "rising" end)
  t:step(30)
  hook.velocity = vec3(-5, 0, 0)
  stage.wait(t, 0.6, "falling", function() return hero.is_ragdoll end)
end)

sinew.test("a balancing character gets up once with both feet trapped", function(t)
  local hero, answers = captive(t, true)
  for _, foot in ipairs{ "foot_l", "foot_r" } do hero:grab(foot, (hero:joint(foot))) end
  fell(t, hero)
  t:step(540)
  t:equal({ answers, hero.stance }, { { true }, "steady" })
end)

sinew.test("it gets up once though it is told to run from a trap all along", function(t)
  local hero, answers = captive(t, true)
  hero:grab("foot_l", (hero:joint("foot_l")))
  fell(t, hero)
  hero:play("run")
  stage.walk(t, hero, { 0, 0, 4.5 }, 540)
  t:equal({ answers, hero.stance }, { { true }, "steady" })
end)
