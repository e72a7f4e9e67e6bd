local stage = require("stage")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local at_most, at_least = stage.at_most, stage.at_least

local function rest_height(joint)
  return require("sinew.mannequin"):sample("idle", 0)[joint].position.y
end

local MANNEQUIN = { clips = { "idle", "walk", "run" }, feet = { { "foot_l", "toe_l" }, { "foot_r", "toe_r" } } }

local function apart(a, b) return vec3(a.x - b.x, 0, a.z - b.z):length() end

---Returns a function to call after each tick, and a table of the steps seen and the worst slide in one. A step is
---counted when ankle and toe are both within 5 mm of their standing heights. A foot that rolls has one end that
---moves, so what slides is the stiller of the two, for as long as either is within 1 cm of the ground. `ankle_slide`
---is the ankle's own travel while it is that low.
local function watch_feet(hero, to_ground, rig)
  rig = rig or MANNEQUIN
  local standing, states = hero.model:sample(rig.clips[1], 0), { {}, {} }
  local seen = { steps = 0, slide = 0, ankle_slide = 0 }
  return function()
    for i, joints in ipairs(rig.feet) do
      local last, ankle, toe = states[i], to_ground((hero:joint(joints[1]))), to_ground((hero:joint(joints[2])))
      local heel_up, toe_up = ankle.y - standing[joints[1]].position.y, toe.y - standing[joints[2]].position.y
      local now = { ankle = ankle, toe = toe, is_flat = math.max(math.abs(heel_up), math.abs(toe_up)) < 0.005 }
      if math.min(heel_up, toe_up) < 0.01 then
        now.slide = last.slide and last.slide + math.min(apart(ankle, last.ankle), apart(toe, last.toe)) or 0
        seen.slide = math.max(seen.slide, now.slide)
      end
      if heel_up < 0.01 then
        now.landed_at = last.landed_at or ankle
        seen.ankle_slide = math.max(seen.ankle_slide, apart(ankle, now.landed_at))
      end
      if now.is_flat and not last.is_flat then seen.steps = seen.steps + 1 end
      states[i] = now
    end
  end, seen
end

local function same(point) return point end

for _, speed in ipairs{ 0.4, 0.7, 1.4, 2, 3, 4.5, 6 } do
  sinew.test(("a planted foot slides under 1 cm at %g m/s"):format(speed), function(t)
    stage.floor()
    local hero = stage.hero{ machine = stage.machine(), feet = true }
    hero.params.speed = speed
    stage.walk(t, hero, { 0, 0, speed }, 30)
    local watch, seen = watch_feet(hero, same)
    stage.walk(t, hero, { 0, 0, speed }, 300, watch)
    at_least(seen.steps, 5, "the number of steps")
    at_most(math.max(seen.slide, seen.ankle_slide), 0.01, "the slide")
  end)
end

for _, rig in ipairs{
  { file = "kaykit_knight.glb", clips = { "Idle", "Walking_A", "Running_A" },
    feet = { { "foot.l", "toes.l" }, { "foot.r", "toes.r" } } },
  { file = "quaternius_mannequin.gltf", clips = { "Idle_Loop", "Walk_Loop", "Jog_Fwd_Loop" },
    feet = { { "DEF-foot.L", "DEF-toe.L" }, { "DEF-foot.R", "DEF-toe.R" } } },
} do
  sinew.test(rig.file .. " slides under 1 cm a step at any speed", function(t)
    stage.floor()
    local idle, walk, run = table.unpack(rig.clips)
    local machine = sinew.state_machine("rig", {
      params = { speed = 0 },
      start = "move",
      states = { move = { blend = { by = "speed", { 0, idle }, { 1.4, walk }, { 4.5, run } } } },
    })
    local hero = stage.hero{ model = stage.shared_model(t, rig.file), machine = machine, feet = true }
    local watch, seen = watch_feet(hero, same, rig)
    for _, speed in ipairs{ 0.4, 0.7, 1.4, 2, 3, 4.5, 2, 0 } do
      hero.params.speed = speed
      stage.walk(t, hero, { 0, 0, speed }, 150, watch)
      at_most(seen.slide, 0.01, "the slide at " .. speed .. " m/s")
    end
    at_least(seen.steps, 15, "the number of steps")
  end)
end

sinew.test("feet hold while it speeds up, curves and stops", function(t)
  stage.floor()
  local hero = stage.hero{ machine = stage.machine(), feet = true }
  local watch, seen = watch_feet(hero, same)
  for tick = 1, 600 do
    local speed = 4.5 * math.sin(math.min(tick / 480, 1) * math.pi)
    local way = vec3(math.sin(tick / 100), 0, math.cos(tick / 100))
    hero.params.speed = speed
    if tick < 480 then hero:face(way, 10) end
    stage.walk(t, hero, way * speed, 1, watch)
  end
  at_least(seen.steps, 12, "the number of steps")
  at_most(math.max(seen.slide, seen.ankle_slide), 0.01, "the slide")
end)

sinew.test("one clip is played at the rate that suits the real speed", function(t)
  stage.floor()
  local heroes, steps = { stage.hero{ feet = true }, stage.hero{ feet = true, position = { 3, 0, 0 } } }, { 0, 0 }
  require("sinew.mannequin"):add_event("walk", 0.1, "lap")
  for i, hero in ipairs(heroes) do
    hero:play("walk")
    hero:on("event", function(_, name) steps[i] = steps[i] + (name == "lap" and 1 or 0) end)
  end
  for _ = 1, 1200 do
    heroes[1]:move({ 0, 0, 1 })
    heroes[2]:move({ 0, 0, 2 })
    t:step()
  end
  local stride = 1.4 * require("sinew.mannequin"):duration("walk")
  t:near(steps, { 20 / stride, 40 / stride }, 1)
end)

sinew.test("feet are locked to a platform that moves and turns", function(t)
  local deck = physics.body{ type = "kinematic", shape = physics.box(30, 1, 30), position = { 0, -0.5, 0 },
                             velocity = { 2, 0.5, 0 }, angular_velocity = { 0, 0.6, 0 } }
  local hero = stage.hero{ machine = stage.machine(), feet = true, position = { 2, 0, 0 } }
  local watch, seen = watch_feet(hero, function(point) return deck:to_local(point) - vec3(0, 0.5, 0) end)
  hero.params.speed = 1.4
  for tick = 1, 300 do stage.walk(t, hero, hero.rotation * vec3(0, 0, 1.4), 1, tick > 20 and watch or nil) end
  at_least(seen.steps, 5, "the number of steps")
  at_most(math.max(seen.slide, seen.ankle_slide), 0.01, "the slide")
end)

sinew.test("astride a step the hips come down and each foot is on its tread", function(t)
  stage.floor()
  stage.stairs(1, 0.25, 1)
  local hero = stage.hero{ feet = true, position = { 0, 0.25, 0 }, yaw = math.pi / 2 }
  hero:play("idle")
  t:step(60)
  t:near(hero:joint("foot_l").y, rest_height("foot_l"), 0.005)
  t:near(hero:joint("foot_r").y, rest_height("foot_r") + 0.25, 0.005)
  t:near(hero:joint("hips").y, rest_height("hips"), 0.03)
end)

sinew.test("on a slope the soles lie on the ground, whichever way it faces", function(t)
  local normal = stage.slope(25)
  for i = 0, 3 do
    local hero = stage.hero{ feet = true, position = { 3 * i, 0.04, 0 }, yaw = i * math.pi / 2 }
    hero:play("idle")
    t:step(60)
    for _, side in ipairs{ "_l", "_r" } do
      t:near(hero:joint("foot" .. side):dot(normal), rest_height("foot" .. side), 0.005)
      t:near(hero:joint("toe" .. side):dot(normal), rest_height("toe" .. side), 0.005)
    end
  end
end)

for _, way in ipairs{ 1, -1 } do
  sinew.test((way > 0 and "up" or "down") .. " stairs, no foot is in a step and the hips glide", function(t)
    stage.floor()
    local ground = stage.stairs(10, 0.18, 0.28)
    local hero = stage.hero{ machine = stage.machine(), feet = true, yaw = way > 0 and 0 or math.pi,
                             position = way > 0 and { 0, 0, -1.5 } or { 0, 1.8, 4 } }
    hero.params.speed = 1.2
    stage.walk(t, hero, { 0, 0, 1.2 * way }, 20)
    local last = stage.positions(hero, { "hips", "foot_l", "foot_r" })
    stage.walk(t, hero, { 0, 0, 1.2 * way }, 240, function()
      for _, joint in ipairs{ "foot_l", "foot_r", "toe_l", "toe_r" } do
        local position = hero:joint(joint)
        at_least(position.y - ground(position.z), -0.01, joint .. "'s height")
      end
      local now = stage.positions(hero, { "hips", "foot_l", "foot_r" })
      at_most(math.abs(now.hips.y - last.hips.y), 0.04, "the hips' rise in a tick")
      at_most(stage.farthest_move(last, now), 0.13, "a foot's move in a tick")
      last = now
    end)
  end)
end

sinew.test("turning on the spot takes steps and ends square", function(t)
  stage.floor()
  local hero = stage.hero{ feet = true }
  hero:play("idle")
  local watch, seen = watch_feet(hero, same)
  for _ = 1, 180 do
    hero:face({ 0.01, 0, -1 }, 2)
    stage.walk(t, hero, { 0, 0, 0 }, 1, watch)
  end
  at_least(seen.steps, 6, "the number of steps")
  at_most(math.max(seen.slide, seen.ankle_slide), 0.01, "the slide")
  local standing = require("sinew.mannequin"):sample("idle", 0).foot_l.position
  t:near(hero:joint("foot_l"), quat.axis_angle({ 0, 1, 0 }, hero.yaw) * standing, 0.07)
end)

sinew.test("a fox on a slope leans with it and has four feet on it", function(t)
  local fox, normal = stage.shared_model(t, "khronos_fox_armature_0.01.glb"), stage.slope(20)
  local hero = stage.hero{ model = fox, feet = true, position = { 0, 0.05, 0 } }
  hero:play("Survey")
  t:step(60)
  local flat = fox:sample("Survey", 1)
  for _, joint in ipairs{ "b_LeftHand_011", "b_RightHand_08", "b_LeftFoot01_017", "b_RightFoot01_021" } do
    t:near(hero:joint(joint):dot(normal), flat[joint].position.y, 0.01, joint)
  end
  t:near(hero:joint("b_Head_05"):dot(normal), flat.b_Head_05.position.y, 0.05)
end)

sinew.test("legs can be listed by hand", function(t)
  local hero = stage.hero{ feet = { legs = { { "thigh_l", "shin_l", "foot_l" } }, lock = false } }
  t:equal(hero.feet, { legs = { { "thigh_l", "shin_l", "foot_l" } }, lock = false, match_speed = true })
  t:fails(function() hero.feet = { legs = { { "shin_l", "thigh_l", "foot_l" } } } end, "in that order")
end)

sinew.test("however fast the body turns, its feet neither twist past an ankle's range nor cross", function(t)
  stage.floor()
  for i, step in ipairs{ 0.03, -0.1, 0.4, 1.5, -3 } do
    local hero = stage.hero{ feet = true, position = { 3 * i, 0, 0 } }
    hero:play("idle")
    t:step(30)
    for _ = 1, 60 do
      hero:face(hero.rotation * vec3(math.sin(step), 0, math.cos(step)))
      t:step()
      local across = {}
      for side, foot in ipairs{ "foot_l", "foot_r" } do
        local position, rotation = hero:joint(foot)
        local toes = hero.rotation:inverse() * rotation * vec3(0, 0, 1)
        at_most(math.abs(math.deg(math.atan(toes.x, toes.z))), 55, "the foot's angle")
        across[side] = (hero.rotation:inverse() * (position - hero.position)).x
      end
      at_least(across[1] - across[2], 0, "how far the left foot is left of the right")
      at_least(hero:joint("foot_l"):distance((hero:joint("foot_r"))), 0.1, "the gap between the ankles")
    end
    hero:destroy()
  end
end)
