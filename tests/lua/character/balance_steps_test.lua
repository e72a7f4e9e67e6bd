local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3

---A balancing character that fails the test if it falls.
local function balancer(clip, position, yaw, name)
  local hero = stage.hero{ balance = true, feet = true, position = position, yaw = yaw, group = "heroes" }
  hero:play(clip)
  hero:on("fall", function() error(name .. " fell") end)
  return hero
end

---Pushes eight with 120 N s, each from its own side and at its own point of the stride.
local function push_all_round(t, velocity, yaw, height)
  local heroes = {}
  for i = 1, 8 do
    heroes[i] = balancer(velocity:length() > 0 and "walk" or "idle", { 8 * i - 36, 0.05, 0 }, yaw, "hero " .. i)
  end
  for tick = 1, 240 do
    for i, hero in ipairs(heroes) do
      local since, way = tick - 15 - i * 23 % 60, vec3(math.sin(i * math.pi / 4), 0, math.cos(i * math.pi / 4))
      hero:move(velocity)
      if since >= 0 and since < 6 then hero:apply_impulse(way * 20, hero.center_of_mass + vec3(0, height, 0)) end
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do t:equal(hero.stance, "steady") end
end

for name, velocity in pairs{ backs = vec3(0, 0, -1), sidesteps = vec3(1, 0, 0) } do
  sinew.test(("it survives 120 N s above the chest while it %s to a forward clip"):format(name), function(t)
    stage.floor()
    push_all_round(t, velocity, 0, 0.3)
  end)
end

sinew.test("it survives 120 N s on a slope of 20 degrees", function(t)
  stage.slope(20)
  push_all_round(t, vec3(0, 0, 0), 0, 0.2)
end)

sinew.test("it survives 120 N s on its way down that slope", function(t)
  stage.slope(20)
  push_all_round(t, vec3(0, 0, -1.2), math.pi, 0.2)
end)

sinew.test("it goes down stairs in a stagger, from any point of its stride", function(t)
  stage.floor()
  local height, heroes = stage.stairs(16, 0.17, 0.3), {}
  for i = 1, 10 do heroes[i] = balancer("walk", { 3 * i - 16, height(4.35), 4.35 }, math.pi, "hero " .. i) end
  for tick = 1, 150 do
    for i, hero in ipairs(heroes) do
      hero:move(vec3(0, 0, -1.2))
      if tick == 20 + 3 * i then hero:apply_impulse({ 0, 0, -20 }, (hero:joint("chest"))) end
      if tick >= 20 + 3 * i then hero:limb("chest"):apply_torque({ 0, 0.01, 0 }) end -- keeps it in physics
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do stage.at_most(hero.position.z, 2.7, "how far up it still is") end
end)

sinew.test("it steps along ahead of a creeping car, with one foot planted", function(t)
  stage.floor()
  local trials = {}
  for i, speed in ipairs{ 0.3, 0.7, 1.3, 0.7, 1.3, 0.7 } do
    local hero = balancer("idle", { 6 * i, 0, 0 }, ({ 0, 0, 0, math.pi, math.pi, math.pi / 2 })[i], "hero " .. i)
    local car = physics.body{ type = "kinematic", shape = physics.box(1.8, 0.8, 4), position = { 6 * i, 0.6, -2.6 },
                              velocity = { 0, 0, speed } }
    trials[i] = { hero = hero, car = car, slide = 0, joints = {} }
  end
  t:step(90)
  for _ = 1, 120 do
    for _, trial in ipairs(trials) do trial.joints = stage.positions(trial.hero, { "foot_l", "foot_r" }) end
    t:step()
    for _, trial in ipairs(trials) do
      local least = math.huge
      for joint, before in pairs(trial.joints) do
        least = math.min(least, math.abs(trial.hero:joint(joint).z - before.z))
      end
      trial.slide = trial.slide + least
    end
  end
  for i, trial in ipairs(trials) do
    -- A planted foot's ankle still moves, as its heel rises.
    stage.at_most(trial.slide / (2 * trial.car.velocity.z), 0.15, "the share of the way that hero " .. i .. " slid")
    t:near(trial.hero.position.z - trial.car.position.z - 2, 0.55, 0.35, "hero " .. i)
    trial.car.velocity = vec3(0, 0, 0)
  end
  t:step(180)
  for _, trial in ipairs(trials) do t:equal(trial.hero.stance, "steady") end
end)

sinew.test("a slow wall that drives it into another still crushes it", function(t)
  stage.floor()
  stage.block({ 4, 3, 1 }, { 0, 1.5, 1.8 })
  physics.body{ type = "kinematic", shape = physics.box(4, 3, 1), position = { 0, 1.52, -0.9 },
                velocity = { 0, 0, 0.5 } }
  local hero, seen = balancer("idle", { 0, 0, 0 }, 0, "it"), {}
  for _, event in ipairs{ "stagger", "crush" } do hero:on(event, function() seen[#seen + 1] = event end) end
  stage.wait(t, 4, "the crush", function() return #seen > 1 end)
  t:equal(seen, { "stagger", "crush" })
end)

sinew.test("the walls of a carriage that starts at once do not disturb one who stands by them", function(t)
  local floor = physics.body{ type = "kinematic", shape = physics.box(4, 1, 4), position = { 0, -0.5, 0 } }
  local wall = physics.body{ type = "kinematic", shape = physics.box(4, 2, 0.2), position = { 0, 1, -0.45 } }
  local hero = balancer("idle", { 0, 0, 0 }, 0, "it")
  hero:on("stagger", function() error("it staggered") end)
  t:step(10)
  floor.velocity, wall.velocity = vec3(0, 0, 0.8), vec3(0, 0, 0.8)
  t:step(60)
  t:near(hero.position.z, 0.8, 0.05)
end)
