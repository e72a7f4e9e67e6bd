local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most, at_least = stage.at_most, stage.at_least

---A standing character, which fails the test if it falls.
local function bearer(t, options)
  options = options or {}
  options.balance, options.feet = true, true
  local hero = stage.hero(options)
  hero:play("idle")
  hero:on("fall", function() error("it fell") end)
  t:step(10)
  return hero
end

local function box(hero, size, offset, mass)
  return physics.body{ shape = physics.box(table.unpack(size)), mass = mass, position = hero.position + offset }
end

local function child(hero)
  return stage.hero{ position = hero.position + vec3(0, 0.5, -0.5), scale = 0.7, mass = 25 }
end

---Each gives a character a load, and returns that.
local LOADS = {}

function LOADS.pack(hero)
  return hero:grab("chest", box(hero, { 0.35, 0.45, 0.2 }, vec3(0, 1.25, -0.42), 35)).target
end

function LOADS.sack(hero)
  return hero:grab("upper_arm_r", box(hero, { 0.25, 0.2, 0.6 }, vec3(-0.25, 1.65, 0), 25)).target
end

function LOADS.jar(hero)
  return hero:grab("head", box(hero, { 0.35, 0.25, 0.35 }, vec3(0, 1.95, 0), 20)).target
end

function LOADS.crate(hero)
  local crate = box(hero, { 0.4, 0.3, 0.3 }, vec3(0, 0.95, 0.35), 30)
  hero:grab("hand_l", crate)
  return hero:grab("hand_r", crate).target
end

function LOADS.rider(hero)
  local rider = child(hero)
  return hero:grab("chest", rider, { point = rider:joint("chest") }).target
end

function LOADS.sleeper(hero)
  local sleeper = child(hero)
  sleeper:ragdoll()
  return hero:grab("chest", sleeper, { point = sleeper:joint("chest") }).target
end

local function flat(vector) return vec3(vector.x, 0, vector.z) end

---Walks, and returns its mean velocity over two seconds once it is under way.
local function pace(t, hero, velocity, each)
  hero:play("walk")
  stage.walk(t, hero, velocity, 90, each)
  local start = hero.center_of_mass
  stage.walk(t, hero, velocity, 120, each)
  return flat(hero.center_of_mass - start) / 2
end

for _, name in ipairs{ "pack", "sack", "jar", "rider", "sleeper" } do
  sinew.test(("with a %s it stands over its feet, walks as fast as it is told, and stops"):format(name), function(t)
    stage.floor()
    local hero = bearer(t)
    local load = LOADS[name](hero)
    t:step(150)
    t:equal(hero.stance, "steady")
    at_most(flat(hero.position):length(), 0.3, "how far it has wandered")
    local center = (70 * hero.center_of_mass + load.mass * load.center_of_mass) / (70 + load.mass)
    local soles = (hero:joint("foot_l") + hero:joint("foot_r")) / 2 + vec3(0, 0, 0.04)
    t:near(flat(center), flat(soles), 0.05)
    t:near(pace(t, hero, vec3(0, 0, 0.8)), { 0, 0, 0.8 }, 0.1)
    local place = hero.center_of_mass
    hero:play("idle")
    t:step(120)
    at_most(hero.center_of_mass:distance(place), 0.45, "how far it runs on")
    t:equal(hero.stance, "steady")
    at_least(load.center_of_mass.y, name == "jar" and 1.75 or 1, "the load's height")
  end)
end

for _, name in ipairs{ "pack", "crate" } do
  sinew.test("it climbs stairs with a " .. name, function(t)
    stage.floor()
    stage.stairs(5, 0.17, 0.3)
    local hero = bearer(t, { position = { 0, 0, -0.8 } })
    LOADS[name](hero)
    t:step(60)
    hero:play("walk")
    stage.walk(t, hero, { 0, 0, 0.7 }, 300)
    t:near(hero.position.y, 5 * 0.17, 0.1)
  end)
end

sinew.test("it carries a crate up a slope of 25 degrees", function(t)
  stage.slope(25)
  local hero = bearer(t, { position = { 0, 0.03, 0 } })
  LOADS.crate(hero)
  t:step(90)
  t:near(pace(t, hero, vec3(0, 0, 0.7)), { 0, 0, 0.7 }, 0.1)
end)

sinew.test("it jumps with a load, and walks on when it drops it", function(t)
  stage.floor()
  local hero = bearer(t)
  local crate = LOADS.crate(hero)
  t:step(90)
  hero:jump(3.5)
  t:step(2)
  t:near(crate.velocity.y, 3.5 * 70 / 100 - 2 * 9.81 / 60, 0.4)
  t:step(120)
  crate:destroy()
  t:near(pace(t, hero, vec3(0, 0, 1)), { 0, 0, 1 }, 0.05)
end)

sinew.test("it holds its course in a steady wind", function(t)
  stage.floor()
  local hero = bearer(t)
  local function blow() hero:apply_impulse(vec3(30, 0, 30) / 60) end
  stage.walk(t, hero, { 0, 0, 0 }, 60, blow)
  t:near(pace(t, hero, vec3(0, 0, 0.8), blow), { 0, 0, 0.8 }, 0.12)
end)

sinew.test("two carry a stretcher", function(t)
  stage.floor()
  local front, back = bearer(t), bearer(t, { position = { 0, 0, -2.3 } })
  local stretcher = box(front, { 0.5, 0.08, 1.9 }, vec3(0, 0.85, -1.15), 70)
  for i, hand in ipairs{ "hand_l", "hand_r" } do
    local x = i == 1 and 0.25 or -0.25
    front:grab(hand, stretcher, { point = { x, 0.85, -0.2 } })
    back:grab(hand, stretcher, { point = { x, 0.85, -2.1 } })
  end
  t:step(90)
  back:play("walk")
  t:near(pace(t, front, vec3(0, 0, 0.9), function() back:move{ 0, 0, 0.9 } end), { 0, 0, 0.9 }, 0.12)
  at_least(stretcher.position.y, 0.7, "the stretcher's height")
end)

sinew.test("it pushes a cart, which it does not take for a step", function(t)
  stage.floor()
  local hero = bearer(t)
  local cart = box(hero, { 0.6, 0.5, 1 }, vec3(0, 0.65, 0.95), 60)
  for i = 0, 3 do
    local place = vec3(i % 2 * 0.8 - 0.4, 0.2, i // 2 * 0.7 + 0.7)
    physics.joint{ type = "hinge", a = physics.body{ shape = physics.sphere(0.2), mass = 3, position = place },
                   b = cart, anchor = place, axis = { 1, 0, 0 } }
  end
  hero:grab("hand_l", cart, { point = { 0.22, 0.9, 0.45 } })
  hero:grab("hand_r", cart, { point = { -0.22, 0.9, 0.45 } })
  t:step(120)
  t:near(pace(t, hero, vec3(0, 0, 1)), { 0, 0, 1 }, 0.15)
end)

sinew.test("it walks up to what it grips and cannot move", function(t)
  stage.floor()
  local hero = bearer(t)
  local grip = hero:grab("hand_r", box(hero, { 0.5, 0.5, 0.5 }, vec3(-0.2, 0.25, 2.25), 300))
  t:step(240)
  t:near(hero:joint("hand_r"), grip.point, 0.02)
  t:near(grip.target.position.z, 2.25, 0.02)
end)

sinew.test("it draws up a friend from under a ledge", function(t)
  stage.block({ 6, 6, 6 }, { 0, -3, -2.6 })
  local hero = bearer(t)
  local friend = stage.hero{ position = { -0.2, -1.2, 0.8 }, mass = 45, yaw = math.pi, balance = true }
  hero:grab("hand_l", stage.block({ 0.1, 2, 0.1 }, { 0.4, 1, -0.1 }))
  hero:grab("hand_r", friend, { point = friend:joint("hand_l") })
  t:step(180)
  t:near(hero:joint("hand_r"), (friend:joint("hand_l")), 0.02)
end)

sinew.test("it drops from a bar with a pack, and lands on its feet", function(t)
  stage.floor()
  local hero = bearer(t, { position = { 0, 0.8, 0 } })
  hero:grab("chest", box(hero, { 0.35, 0.45, 0.2 }, vec3(0, 1.25, -0.3), 20))
  local grips = { hero:grab("hand_l", vec3(0.2, 2.85, 0)), hero:grab("hand_r", vec3(-0.2, 2.85, 0)) }
  t:step(180)
  for _, grip in ipairs(grips) do grip:destroy() end
  t:step(180)
  t:equal(hero.stance, "steady")
end)
