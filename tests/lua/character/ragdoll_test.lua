local stage = require("stage")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local at_most = stage.at_most

local BONES = { { "thigh_l", "shin_l" }, { "shin_r", "foot_r" }, { "upper_arm_l", "forearm_l" },
                { "forearm_r", "hand_r" }, { "hips", "spine" }, { "neck", "head" } }

local function bone_lengths(hero)
  local lengths = {}
  for i, bone in ipairs(BONES) do lengths[i] = hero:joint(bone[1]):distance((hero:joint(bone[2]))) end
  return lengths
end

local function is_asleep(hero)
  return not hero:limb("hips").awake
end

for _, scale in ipairs{ 0.25, 1, 3 } do
  sinew.test("going limp at scale " .. scale .. " moves no bone, and it sleeps within 10 s", function(t)
    stage.floor()
    local hero = stage.hero{ scale = scale, mass = 70 * scale ^ 3 }
    hero:play("idle")
    t:step(20)
    local before, lengths, mass = stage.positions(hero), bone_lengths(hero), 0
    hero:ragdoll{ gravity_delay = 0.05 }
    for _, limb in ipairs(hero:limbs()) do mass = mass + limb.mass end
    t:near(mass, hero.mass, 1e-4 * mass)
    t:equal(#hero:limbs(), 16)
    at_most(stage.farthest_move(before, stage.positions(hero)), 1e-6, "the move at the call")
    t:step()
    at_most(stage.farthest_move(before, stage.positions(hero)), 1e-3 * math.max(scale, 1), "the first tick's move")
    stage.wait(t, 10, "falling asleep", function() return is_asleep(hero) end)
    t:near(bone_lengths(hero), lengths, 1e-4 * scale)
    at_most(hero:joint("head").y, 0.6 * scale, "the head's height")
    assert(hero.settled)
  end)
end

for _, teleport in ipairs{ false, true } do
  sinew.test("limbs start at their bones' velocities on every tick of a run" .. (teleport and ", teleported" or ""),
    function(t)
      stage.floor()
      for ticks = 5, math.ceil(require("sinew.mannequin"):duration("run") * 60) + 5 do
        local hero = stage.hero()
        hero:play("run")
        stage.walk(t, hero, { 0, 0, 6 }, ticks)
        local before = stage.positions(hero, stage.LIMBS)
        stage.walk(t, hero, { 0, 0, 6 }, 1)
        local after = stage.positions(hero, stage.LIMBS)
        if teleport then hero.position = { 50, 0, -50 } end
        hero:ragdoll()
        for _, joint in ipairs(stage.LIMBS) do
          local expected = (after[joint] - before[joint]) * 60
          local velocity = hero:limb(joint):velocity_at((hero:joint(joint)))
          t:near(velocity, expected, 0.05 * math.max(expected:length(), 6), joint)
        end
        hero:destroy()
      end
    end)
end

for _, rig in ipairs{ {}, { upper_arm_r = { swing = 0 } } } do
  sinew.test("a hand in the chest and a knee past its limit ease out" .. (next(rig) and ", with no swing" or ""),
    function(t)
      stage.floor()
      local hero = stage.hero{ position = { 0, 1, 0 }, rig = rig }
      hero:ik{ type = "two_bone", tip = "hand_l", target = hero:joint("chest") + vec3(0, 0.1, 0.08) }
      hero:on("pose", function(_, pose) pose:rotate("shin_l", quat.axis_angle({ 1, 0, 0 }, -math.rad(20))) end)
      t:step(2)
      hero:ragdoll()
      stage.wait(t, 10, "falling asleep", function()
        at_most(stage.fastest_limb(hero), 10, "the fastest limb")
        return is_asleep(hero)
      end)
    end)
end

sinew.test("knees and elbows bend one way", function(t)
  physics.configure{ gravity = { 0, 0, 0 } }
  local hero = stage.hero{ controller = false }
  hero:ragdoll()
  local function bend(upper, lower)
    local _, a = hero:joint(upper)
    local _, b = hero:joint(lower)
    return ((a:inverse() * b) * vec3(0, -1, 0)).z
  end
  for _, way in ipairs{ 1, -1 } do
    for _ = 1, 60 do
      for _, pair in ipairs{ { "thigh_l", "shin_l", way }, { "upper_arm_r", "forearm_r", -way } } do
        local torque = select(2, hero:joint(pair[1])) * vec3(8 * pair[3], 0, 0)
        hero:limb(pair[2]):apply_torque(torque)
        hero:limb(pair[1]):apply_torque(-torque)
      end
      t:step()
    end
    t:near({ bend("thigh_l", "shin_l"), bend("upper_arm_r", "forearm_r") }, way == 1 and { -0.7, 0.7 } or { 0, 0 }, 0.2)
  end
end)

sinew.test("drawn bones do not stretch, however hard the hit, and momentum is kept", function(t)
  physics.configure{ gravity = { 0, 0, 0 } }
  local hero = stage.hero()
  local lengths = bone_lengths(hero)
  hero:ragdoll()
  hero:apply_impulse({ 1400, 0, 0 }, (hero:joint("hand_l")))
  t:step()
  t:near(hero.velocity, { 20, 0, 0 }, 0.1)
  hero:limb("foot_r"):apply_impulse({ 0, -300, 100 })
  stage.walk(t, hero, { 0, 0, 0 }, 60, function() t:near(bone_lengths(hero), lengths, 1e-4) end)
end)

sinew.test("an impulse waits for a ragdoll that starts in the same tick", function(t)
  stage.floor()
  local hero = stage.hero{ machine = stage.machine() }
  t:step(5)
  hero:apply_impulse({ 0, 0, -140 }, (hero:joint("head")))
  hero:trigger("knocked_out")
  t:step()
  t:near(hero.velocity.z, -2, 0.3)
  at_most(hero:limb("head").velocity.z, hero:limb("hips").velocity.z - 2, "the head's speed")
end)

sinew.test("hitboxes tell a ray which limb it struck", function(t)
  stage.floor()
  local boxed, plain = stage.hero{ hitboxes = true }, stage.hero{ position = { 3, 0, 0 } }
  boxed:play("walk")
  stage.walk(t, boxed, { 0, 0, 1.4 }, 25)
  local function shoot(point) return physics.raycast(point + vec3(0, 0, 5), { 0, 0, -1 }, 10) end
  local head = shoot(boxed:joint("head") + vec3(0, 0.1, 0)).body
  t:equal({ head.bone, head.character, head }, { "head", boxed, boxed:limb("head") })
  t:equal(shoot(boxed:joint("shin_l"):lerp(boxed:joint("foot_l"), 0.3)).body.bone, "shin_l")
  t:equal(shoot(boxed.position + vec3(0.25, 1.7, 0)), nil)
  t:equal(shoot(plain.position + vec3(0.25, 1, 0)).body, plain)
  boxed:ragdoll()
  t:equal(boxed:limb("head"), head)
  t:equal(boxed:limb("toe_l"), boxed:limb("foot_l"))
end)

sinew.test("a script can add, remove, weigh and limit limbs", function(t)
  local hero = stage.hero{ rig = { hand_l = false, neck = true, head = { mass = 10, radius = 0.2 },
                                   shin_r = { hinge = { 0, 0 } } } }
  stage.floor()
  hero:ragdoll()
  t:equal({ hero:limb("hand_l").bone, hero:limb("neck").bone }, { "forearm_l", "neck" })
  t:near(hero:limb("head").mass, 10, 1e-4)
  t:step(180)
  t:near(select(2, hero:joint("shin_r")), select(2, hero:joint("thigh_r")), 0.05)
  t:equal(hero.rig.head, { mass = 10, radius = 0.2 })
  t:fails(function() hero.rig = { hed = false } end, 'did you mean "head"')
  t:fails(function() hero.rig = { head = { mass = 80 } } end, "more than the character's mass")
end)

sinew.test("a teleport takes a ragdoll along, and a destroyed limb breaks nothing", function(t)
  stage.floor()
  local hero = stage.hero()
  hero:ragdoll()
  t:step(180)
  local head = hero:joint("head") - hero.position
  hero.position = { 20, 0, 0 }
  t:step(2)
  t:near(hero:joint("head"), head + vec3(20, 0, 0), 0.02)
  hero:limb("forearm_l"):destroy()
  hero:limb("hips"):destroy()
  t:step(30)
  assert(hero:recover())
  t:step(30)
  hero:ragdoll()
  t:equal(#hero:limbs(), 16)
end)

sinew.test("characters of one group pass through each other, and their own limbs still collide", function(t)
  stage.floor()
  local alone = stage.hero{ position = { 5, 0, 0 } }
  local heroes = { alone, stage.hero{ group = "team" }, stage.hero{ group = "team" } }
  for _, hero in ipairs(heroes) do
    hero:ragdoll()
    hero:limb("hand_l"):apply_impulse({ -6, 0, 0 }) -- into its thigh
  end
  t:step(12)
  for i = 2, 3 do t:near(heroes[i]:joint("hand_l"), alone:joint("hand_l") - vec3(5, 0, 0), 0.005) end
end)

sinew.test("a body that has gone to sleep takes a blow as a fresh one does, and can be dragged", function(t)
  stage.floor()
  local hero = stage.hero()
  hero:ragdoll()
  stage.wait(t, 10, "falling asleep", function() return is_asleep(hero) end)
  t:step()
  hero:apply_impulse({ 0, 350, 0 })
  t:step(6)
  t:near(hero.velocity.y, 5 - 9.81 * 0.1, 0.05)
  t:step(120)
  local start = hero.position
  for _ = 1, 240 do
    hero:limb("chest"):apply_force({ 1.1 * 0.65 * 70 * 9.81, 0, 0 }) -- a tenth more than friction takes
    t:step()
  end
  stage.at_least(hero.position.x - start.x, 2, "how far it was dragged")
end)
