local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3

local function armed_hero()
  stage.floor()
  local hero = stage.hero{ feet = true }
  local sword = physics.body{ shape = physics.box(0.05, 0.05, 0.8), mass = 1 }
  hero:play("run")
  return hero, sword, hero:attach(sword, "hand_r", { position = { 0, 0, 0.3 } })
end

sinew.test("a held body has no lag, running or as a ragdoll, and does not disturb its holder", function(t)
  local hero, sword = armed_hero()
  local function check()
    local position, rotation = hero:joint("hand_r")
    t:near(sword.position, position + rotation * vec3(0, 0, 0.3), 1e-4)
    t:near(sword.rotation, rotation, 1e-3)
  end
  check()
  stage.walk(t, hero, { 0, 0, 4.5 }, 60, check)
  t:near(hero.position, { 0, 0, 4.5 }, 1e-3)
  hero:ragdoll()
  stage.walk(t, hero, { 0, 0, 0 }, 300, check)
  assert(hero.settled)
end)

sinew.test("it is let go at the hand's speed, and does not hit its holder", function(t)
  local hero, sword, grip = armed_hero()
  stage.walk(t, hero, { 0, 0, 4.5 }, 20)
  local before = sword.position
  stage.walk(t, hero, { 0, 0, 4.5 }, 1)
  local expected = (sword.position - before) * 60
  grip:destroy()
  t:equal(sword.type, "dynamic")
  t:near(sword.velocity, expected, 0.01)
  stage.walk(t, hero, { 0, 0, 4.5 }, 1)
  t:near(sword.velocity, expected + vec3(0, -9.81 / 60, 0), 0.01)
end)

sinew.test("a held body strikes others", function(t)
  local hero, sword = armed_hero()
  t:step()
  local ball = physics.body{ shape = physics.sphere(0.3), mass = 1, gravity_scale = 0, position = { -0.62, 1.1, 3 } }
  hero:attach(sword, "chest", { position = { -0.7, -0.2, 0 } })
  stage.walk(t, hero, { 0, 0, 4.5 }, 60)
  stage.at_least(ball.velocity:length(), 2, "the ball's speed")
end)

sinew.test("it ends with its body, its character or a new grip", function(t)
  local hero, sword, first = armed_hero()
  local second = hero:attach(sword, "hand_l")
  t:equal({ first.alive, second.alive, second.joint, second.object }, { false, true, "hand_l", sword })
  local shield = physics.body{ shape = physics.sphere(0.2) }
  local third = hero:attach(shield, "chest")
  shield:destroy()
  t:equal(third.alive, false)
  t:step()
  hero:destroy()
  t:equal({ second.alive, sword.type }, { false, "dynamic" })
end)

sinew.test("only a body or a model can be attached", function(t)
  local hero = stage.hero{ hitboxes = true }
  t:fails(function() hero:attach(hero --[[@as any]], "head") end, "a body or a model")
  t:fails(function() hero:attach(hero:limb("hand_l") --[[@as any]], "head") end, "limb cannot be attached")
  t:fails(function() hero:attach(hero.model, "hed") end, 'did you mean "head"')
end)
