-- Getting up on scenery that does not keep still, and from poses that are not flat.
local rising = require("rising")
local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

local function get_up(hero) assert(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" }) end

local function stands_up(t, hero)
  stage.wait(t, 7, "standing", function()
    assert(not hero.is_ragdoll, "it has fallen again")
    return hero.stance == "steady"
  end)
  t:step(20)
  at_least(hero:joint("head").y - hero.position.y, 1.45, "the head's height")
end

sinew.test("it settles on a conveyor, and rides along as it gets up beside a crate", function(t)
  local hero, blocks = rising.lay(t, { place = "conveyor", yaw = 1, roll = 0 })
  assert(hero.settled)
  blocks[1].body.surface_velocity = { 0, 0, 3 }
  physics.body{ shape = physics.box(0.5, 0.5, 0.5), mass = 100, position = hero.position + vec3(0, 0.25, -0.75),
                velocity = { 0, 0, 1 } }
  t:step(90)
  assert(hero.settled)
  get_up(hero)
  stands_up(t, hero)
  t:near(hero.velocity, { 0, 0, 3 }, 0.05)
end)

sinew.test("it settles where a wall holds it back on a conveyor", function(t)
  local hero, blocks = rising.lay(t, { place = "conveyor", yaw = math.pi / 2, roll = 0 })
  blocks[1].body.friction = 0.1
  stage.block({ 10, 2, 1 }, hero.position + vec3(0, 1, 1.5))
  t:step(240)
  t:near(hero.velocity, { 0, 0, 0 }, 0.1)
  assert(hero.settled)
end)

for _, has_capsule in ipairs{ true, false } do
  sinew.test("it falls when its floor goes, " .. (has_capsule and "with" or "without") .. " a capsule", function(t)
    stage.block({ 40, 1, 40 }, { 0, -3.5, 0 })
    local trapdoor, states = stage.block({ 10, 0.2, 10 }, { 0, -0.1, 0 }), {}
    local hero = stage.hero{ machine = stage.machine(), controller = has_capsule and {} }
    t:step()
    hero:on("state", function(_, state) states[#states + 1] = state end)
    hero:trigger("knocked_out")
    stage.wait(t, 8, "getting up", function() return hero.state == "get_up" end)
    t:step(40)
    trapdoor:destroy()
    stage.wait(t, 0.15, "going limp", function() return hero.is_ragdoll end)
    stage.wait(t, 12, "standing", function() return hero.state == "move" end)
    t:equal(states, { "down", "get_up", "down", "get_up", "move" })
    t:near(hero.position.y, -3, 0.02)
  end)
end

sinew.test("it falls off a deck that tips over", function(t)
  local hero, blocks = rising.lay(t, { place = "deck", yaw = 0, roll = 0 })
  get_up(hero)
  blocks[1].body.angular_velocity = { 0, 0, 1 }
  t:step(20)
  t:equal(hero.stance, "rising")
  stage.wait(t, 1, "going limp", function() return hero.is_ragdoll end)
end)

sinew.test("a slow press stops it from getting up", function(t)
  local hero = rising.lay(t, { place = "flat", yaw = 0, roll = 0 })
  get_up(hero)
  local press = physics.body{ type = "kinematic", shape = physics.box(10, 1, 10), position = { 0, 2.5, 0 },
                              velocity = { 0, -0.6, 0 } }
  stage.walk(t, hero, { 0, 0, 0 }, 130, function()
    at_most(hero:joint("head").y, press.position.y - 0.5, "the head's height")
  end)
  assert(hero.is_ragdoll)
end)

sinew.test("it does not sink into loose crates that it lies on, though they shift", function(t)
  for seed = 1, 2 do
    local fall = rising.seeded_fall("loose_crates", seed)
    function fall.each(_, tick, blocks)
      if tick ~= 10 then return end
      for i = 2, #blocks do blocks[i].body.velocity = { 1.2, 0, 0 } end
    end
    at_most(rising.measure(t, fall).depth, 0.05, "the skin's depth")
  end
end)

sinew.test("draped over a table it is face down, and stands up without lying down first", function(t)
  stage.floor()
  stage.block({ 1.8, 0.06, 1 }, { 0, 0.75, 1.2 })
  local hero = stage.hero{ feet = true, balance = true }
  hero:play("idle")
  t:step(30)
  for _ = 1, 6 do
    hero:apply_impulse({ 0, 0, 350 / 6 }, (hero:joint("chest")))
    t:step()
  end
  stage.wait(t, 5, "settling", function() return hero.settled end)
  local chest, turn = hero:joint("chest")
  assert(chest.y > 0.8 and (turn * vec3(0, 0, 1)).y < -0.8 and hero:joint("foot_l").y < 0.3, "it is not draped")
  t:equal(hero.face_up, false)
  get_up(hero)
  stage.walk(t, hero, { 0, 0, 0 }, 80, function() at_least(hero:joint("hips").y, 0.6, "the hips' height") end)
  t:equal(hero.stance, "steady")
  t:near(hero.position.y, 0, 0.01)
end)

sinew.test("a machine that gets up from an animated state does so as it would from a ragdoll state", function(t)
  stage.floor()
  local machine = sinew.state_machine("balancer", {
    start = "move",
    states = {
      move = { clip = "idle" },
      get_up = { get_up = { face_up = "get_up_back", face_down = "get_up_front" } },
    },
    transitions = {
      { from = "move", to = "get_up", when = function(self) return self.settled end, fade = 0.4 },
      { from = "get_up", to = "move", at_end = true },
    },
  })
  local hero = stage.hero{ machine = machine, balance = true }
  t:step(5)
  hero:apply_impulse({ 0, 0, 400 }, (hero:joint("chest")))
  stage.wait(t, 6, "getting up", function() return hero.stance == "rising" end)
  stage.walk(t, hero, { 0, 0, 0 }, 20, function() at_most(hero:joint("hips").y, 0.25, "the hips' height") end)
  stands_up(t, hero)
end)

sinew.test("sitting against a wall it is face up", function(t)
  stage.floor()
  stage.block({ 10, 3, 1 }, { 0, 1.5, -1.05 })
  local hero = stage.hero()
  hero:play("get_up_back", { time = 0.7, speed = 0 })
  t:step(2)
  hero:ragdoll()
  stage.wait(t, 5, "settling", function() return hero.settled end)
  at_least(hero:joint("head").y - hero:joint("hips").y, 0.25, "the head's height")
  t:equal(hero.face_up, true)
end)

for side, roll in ipairs{ 0, math.pi } do
  sinew.test("it stands once it is steady, with its feet off a table, on side " .. side, function(t)
    local offset = vec3(0, 0, roll == 0 and -0.35 or -0.12)
    local hero = rising.lay(t, { place = "table_top", yaw = 0, roll = roll, offset = offset })
    at_most(hero:joint("foot_l").y, 0.58, "the height of a dangling foot")
    get_up(hero)
    stage.wait(t, 7, "standing", function() return hero.stance == "steady" end)
    t:near(hero.position.y, 0.58, 0.02)
    at_least(hero:joint("head").y - hero.position.y, 1.4, "the head's height")
  end)
end
