local stage = require("stage")
local at_most, at_least = stage.at_most, stage.at_least

local function tracking_error(hero, twin)
  local worst = 0
  for i = 2, 10 do
    local joint = stage.LIMBS[i]
    worst = math.max(worst, select(2, hero:joint(joint)):angle_to((select(2, twin:joint(joint)))))
  end
  return math.deg(worst)
end

---A walker with a powered upper body, a twin without, and a function that walks both and returns the worst error.
local function walkers(t, scale)
  stage.floor()
  local hero, twin = stage.hero{ scale = scale }, stage.hero{ scale = scale, position = { 5, 0, 0 } }
  local function walk(ticks)
    local worst = 0
    twin:move({ 0, 0, 1.4 })
    stage.walk(t, hero, { 0, 0, 1.4 }, ticks, function()
      twin:move({ 0, 0, 1.4 })
      worst = math.max(worst, tracking_error(hero, twin))
    end)
    return worst
  end
  hero:play("walk")
  twin:play("walk")
  walk(10)
  hero:ragdoll{ strength = 1, root = "spine" }
  return hero, twin, walk
end

sinew.test("a powered upper body follows a walk, shows a hit, absorbs it, and fades to limp", function(t)
  local hero, twin, walk = walkers(t)
  at_most(walk(120), 5, "the error before the hit")
  hero:apply_impulse({ 0, 0, -40 }, (hero:joint("upper_arm_l")))
  at_least(walk(60), 12, "the error at the hit")
  at_most(walk(60), 5, "the error a second later")
  t:near(hero.position - twin.position, { -5, 0, 0 }, 0.01)
  assert(hero.grounded and hero.is_ragdoll)

  hero:ragdoll{ strength = 0, root = "spine", fade = 0.5 }
  at_most(walk(6), 6, "the error as the fade starts")
  at_least(walk(120), 25, "the error when limp")
  t:near(hero:joint("foot_l") - twin:joint("foot_l"), { -5, 0, 0 }, 0.01)
  assert(hero:recover{ fade = 0.3 })
  walk(20)
  at_most(walk(10), 0.1, "the error after recovering")
end)

sinew.test("a powered whole body keeps the shape of its clip as it falls", function(t)
  local hero, twin = stage.hero(), stage.hero{ controller = false }
  hero:play("run")
  twin:play("run")
  t:step(2)
  hero:ragdoll{ strength = 1 }
  stage.walk(t, hero, { 0, 0, 0 }, 60, function()
    t:near(hero:joint("foot_l"):distance((hero:joint("hand_r"))), twin:joint("foot_l"):distance((twin:joint("hand_r"))),
           0.08)
  end)
  at_most(hero.position.y, -4, "its height")
end)

for _, scale in ipairs{ 0.25, 3 } do
  sinew.test("motors follow a walk at scale " .. scale, function(t)
    local _, _, walk = walkers(t, scale)
    at_most(walk(300), 5, "the error")
  end)
end

sinew.test("a blow to a limb, or a ball on the capsule, shows and is absorbed", function(t)
  local hero, _, walk = walkers(t)
  walk(30)
  hero:limb("upper_arm_l"):apply_impulse({ 0, 0, -40 })
  at_least(walk(60), 12, "the error at the blow")
  at_most(walk(30), 5, "the error a second later")
  sinew.physics.body{ shape = sinew.physics.sphere(0.15), mass = 4, position = hero.position + sinew.vec3(1, 1.5, 0),
                      velocity = { -10, 0, 1.4 } }
  at_least(walk(66), 12, "the error at the ball")
  at_most(walk(30), 5, "the error a second later")
end)

for _, clip in ipairs{ "punch", "jab", "hit" } do
  sinew.test("motors keep up with a " .. clip .. " as closely as with a walk", function(t)
    stage.floor()
    local hero, twin = stage.hero(), stage.hero{ position = { 5, 0, 0 } }
    hero:ragdoll{ strength = 1, root = "spine" }
    for _, name in ipairs{ "idle", clip } do
      hero:play(name, { loop = false })
      twin:play(name, { loop = false })
      stage.walk(t, hero, { 0, 0, 0 }, 50, function()
        for i = 2, 10 do
          local joint = stage.LIMBS[i]
          -- 5 degrees at the length of a forearm
          t:near(hero:joint(joint) - hero.position, twin:joint(joint) - twin.position, 0.27 * math.rad(5), joint)
        end
      end)
    end
  end)
end

sinew.test("in free fall, motors neither move nor spin a whole body", function(t)
  sinew.physics.configure{ gravity = { 0, 0, 0 } }
  local hero = stage.hero()
  hero:ragdoll{ strength = 1 }
  hero:play("punch", { loop = false })
  stage.walk(t, hero, { 0, 0, 0 }, 90, function() at_most(hero.velocity:length(), 1e-3, "its speed") end)
  at_most(hero:limb("hips").angular_velocity:length(), 0.1, "its spin")
end)

local ARMS = { root = { "upper_arm_l", "upper_arm_r" }, strength = { 1, upper_arm_r = 0, hand_r = 1 } }

local function local_error(hero, twin, parent, joint)
  local function turn(character)
    return select(2, character:joint(parent)):inverse() * select(2, character:joint(joint))
  end
  return math.deg(turn(hero):angle_to(turn(twin)))
end

local function check_arms(t, hero)
  local twin = stage.hero{ position = { 5, 0, 0 } }
  local limp = 0
  twin:play("run", { fade = 0 })
  for tick = 1, 120 do
    if tick == 60 then hero.mass = 80 end -- which makes its limbs anew
    t:step()
    limp = math.max(limp, local_error(hero, twin, "upper_arm_r", "forearm_r"))
  end
  at_least(limp, 30, "the limp elbow's error")
  at_most(local_error(hero, twin, "upper_arm_l", "forearm_l"), 8, "the strong elbow's error")
  at_most(local_error(hero, twin, "forearm_r", "hand_r"), 8, "the strong wrist's error")
  for joint, type in pairs{ hand_l = "dynamic", hand_r = "dynamic", head = "kinematic" } do
    t:equal(hero:limb(joint).type, type)
  end
end

sinew.test("several roots go to physics, and each limb has the strength named nearest above it", function(t)
  stage.floor()
  local hero = stage.hero()
  hero:play("run", { fade = 0 })
  hero:ragdoll(ARMS)
  check_arms(t, hero)
  t:fails(function() hero:ragdoll{ strength = { 1, haed = 0 } } end, "head")
  t:fails(function() hero:ragdoll{ strength = { head = 2 } } end, "from 0 to 1")
  t:fails(function() hero:ragdoll{ root = {} } end, "at least one")
end)

sinew.test("a machine's state takes several roots and strengths, and its joints are checked", function(t)
  stage.floor()
  local function machine(name, ragdoll)
    return sinew.state_machine(name, { start = "hurt", states = { hurt = { clip = "run", ragdoll = ragdoll } } })
  end
  check_arms(t, stage.hero{ machine = machine("arms", ARMS) })
  t:fails(function() stage.hero{ machine = machine("typo", { strength = { haed = 1 } }) } end, "head")
end)
