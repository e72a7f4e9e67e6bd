-- A limp body is passive: only gravity, the ground and the friction of its joints act on it.
local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3
local at_most = stage.at_most

local function center_of(hero)
  local center = vec3(0, 0, 0)
  for _, limb in ipairs(hero:limbs()) do center = center + limb.center_of_mass * (limb.mass / hero.mass) end
  return center
end

local function angular_momentum_of(hero)
  local center, sum = center_of(hero), vec3(0, 0, 0)
  for _, limb in ipairs(hero:limbs()) do
    local spin, inertia = limb.angular_velocity, limb.inertia
    sum = sum + (limb.center_of_mass - center):cross(limb.velocity * limb.mass) +
          inertia[1] * spin.x + inertia[2] * spin.y + inertia[3] * spin.z
  end
  return sum
end

local function idler(t, options)
  local hero = stage.hero(options)
  hero:play("idle", { fade = 0 })
  t:step()
  return hero
end

---Steps until it sleeps, while its energy never rises by what would lift it a centimetre. Returns the fastest that its
---centre of mass rose, as a share of the fastest that it fell.
local function fall(t, hero)
  local limbs, down, up = hero:limbs(), 0, 0
  local least = stage.energy(limbs)
  stage.wait(t, 10, "falling asleep", function()
    local energy = stage.energy(limbs)
    at_most((energy - least) / (hero.mass * 9.81), 0.01, "the height that its gain of energy is worth")
    least, down, up = math.min(least, energy), math.max(down, -hero.velocity.y), math.max(up, hero.velocity.y)
    return not limbs[1].awake
  end)
  assert(hero.settled)
  return up / down
end

-- The muscles are too weak to turn a joint.
for _, case in ipairs{ { 2, 0.01 }, { 10, 0 }, { 10, 0.001 } } do
  local drop, strength = table.unpack(case)
  sinew.test(("dropped on its feet from %d m at strength %g, it crumples and stays down"):format(drop, strength),
    function(t)
      stage.floor()
      local hero = idler(t, { position = { 0, drop, 0 } })
      hero:ragdoll{ strength = strength }
      at_most(fall(t, hero), 0.1, "the rebound")
      at_most(center_of(hero).y, 0.35, "its height")
    end)
end

sinew.test("a body falls down stairs and comes to rest on them", function(t)
  stage.floor()
  local ground = stage.stairs(10, 0.18, 0.28)
  local hero = idler(t, { position = { 0, ground(2.7), 2.7 } })
  hero:ragdoll()
  hero:apply_impulse({ 0, 0, -130 }, (hero:joint("chest")))
  fall(t, hero)
  at_most(hero.position.z, 2, "where it lies")
end)

sinew.test("a body stays on a slope that is less steep than its friction allows", function(t)
  stage.slope(30)
  local hero = idler(t, { position = { 0, 0.1, 0 } })
  hero:ragdoll()
  fall(t, hero)
end)

-- Nothing forbids a tumble from lasting, so this counts them. With no elasticity in the joints, half go on.
sinew.test("most bodies that tumble down 45 degrees of rough ground come to rest on it", function(t)
  stage.slope(45)
  physics.bodies()[1].friction = 3
  local heroes = {}
  for i = 1, 8 do
    heroes[i] = stage.hero{ position = { 8 * i - 36, 0.3, 0 } }
    heroes[i]:play("run")
  end
  t:step(40)
  for _, hero in ipairs(heroes) do
    t:step(2)
    hero:ragdoll()
  end
  stage.wait(t, 10, "coming to rest", function()
    local resting = 0
    for _, hero in ipairs(heroes) do resting = resting + (hero.settled and 1 or 0) end
    return resting >= 6
  end)
end)

sinew.test("a heap of bodies goes to sleep", function(t)
  stage.floor()
  for i = 1, 3 do stage.hero{ position = { i % 2 * 0.4, 2 * i - 2, i % 3 * 0.3 }, yaw = i }:ragdoll() end
  stage.wait(t, 10, "falling asleep", function() return sinew.stats().awake == 0 end)
end)

sinew.test("in the air a body keeps its momentum and its spin, while its limbs stop flailing", function(t)
  physics.configure{ gravity = { 0, 0, 0 } }
  local hero = stage.hero()
  hero:ragdoll()
  hero:apply_impulse({ 60, 20, -30 }, (hero:joint("foot_l")))
  t:step()
  local spin, energy = angular_momentum_of(hero), stage.energy(hero:limbs()) - 9.81 * hero.mass * center_of(hero).y
  t:step(60)
  -- A hard blow between two limbs keeps its levers for the whole tick, which changes the spin a little.
  t:near(angular_momentum_of(hero), spin, 0.02 * spin:length())
  spin = angular_momentum_of(hero)
  t:step(120)
  t:near(angular_momentum_of(hero), spin, 1e-3 * spin:length())
  t:near(hero.velocity, vec3(60, 20, -30) / hero.mass, 1e-3)
  at_most(stage.energy(hero:limbs()) - 9.81 * hero.mass * center_of(hero).y, 0.8 * energy, "its kinetic energy")
end)

sinew.test("on ice a body keeps its speed as it falls and slides", function(t)
  stage.floor().friction = 0
  local hero = stage.hero()
  hero:ragdoll()
  hero:apply_impulse({ 21, 0, 0 })
  t:step(300)
  t:near(hero.velocity, { 0.3, 0, 0 }, 0.005)
end)

sinew.test("a body that lies on a moving floor is carried, and settles", function(t)
  physics.body{ type = "kinematic", shape = physics.box(60, 1, 60), position = { 0, -0.5, 0 }, velocity = { 2, 0, 0 } }
  local hero = stage.hero()
  hero:ragdoll()
  t:step(30)
  stage.wait(t, 10, "settling", function() return hero.settled end)
  t:near(hero.velocity, { 2, 0, 0 }, 0.1)
end)

sinew.test("a body that is thrown up just as it lands flies as a stone would", function(t)
  stage.floor()
  local hero = stage.hero{ position = { 0, 1, 0 } }
  hero:ragdoll()
  t:step(10)
  stage.wait(t, 2, "landing", function() return hero.velocity.y > -0.5 end)
  local height = center_of(hero).y
  for _, limb in ipairs(hero:limbs()) do limb.velocity, limb.angular_velocity = { 0, 5, 0 }, { 0, 0, 0 } end
  t:step(30)
  t:near(center_of(hero).y - height, 5 * 0.5 - 9.81 * 0.5 ^ 2 / 2, 0.02)
end)
