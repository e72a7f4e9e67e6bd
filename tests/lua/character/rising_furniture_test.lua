-- Where a character ends up that gets up on or beside narrow things.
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
