local stage = require("stage")
local vec3 = sinew.vec3

local RAIL = -0.5

sinew.test("shoved into a thin rail, it regains its balance on its own side", function(t)
  stage.floor()
  stage.block({ 40, 0.08, 0.08 }, { 0, 1.1, RAIL })
  local heroes = {}
  for i = 1, 6 do
    heroes[i] = stage.hero{ balance = true, feet = true, mass = 70, position = { 3 * i - 10, 0, 0 } }
    heroes[i]:play("idle")
  end
  t:step(60)
  for _ = 1, 6 do
    for i, hero in ipairs(heroes) do hero:apply_impulse(vec3(0, 0, -(100 + 10 * i) / 6), (hero:joint("chest"))) end
    t:step(1)
  end
  local staggered, regained = {}, 0
  for _ = 1, 300 do
    for i, hero in ipairs(heroes) do
      staggered[i] = hero.stance == "staggering"
    end
    t:step(1)
    for i, hero in ipairs(heroes) do
      if staggered[i] and hero.stance == "steady" then
        regained = regained + 1
        stage.at_least(hero.position.z, RAIL, "the position of hero " .. i)
      end
    end
  end
  stage.at_least(regained, 3, "those that stayed up")
end)

sinew.test("it does not get up beyond the rails of a pen that is too narrow to stand in", function(t)
  stage.floor()
  local hero = stage.hero()
  hero:ragdoll()
  t:step(180)
  local hips, rails = hero:limbs()[1].position, {}
  for side = -1, 1, 2 do
    rails[#rails + 1] = stage.block({ 20, 0.02, 0.02 }, { hips.x, 1.1, hips.z + 0.15 * side })
  end
  assert(not hero:recover{ clip = "get_up_back" }, "it got up outside the pen")
  rails[1]:destroy()
  assert(hero:recover{ clip = "get_up_back" }, "it has room on the open side")
  stage.at_most(hero.position.z, hips.z + 0.15, "its position")
end)
