local stage = require("stage")
local vec3 = sinew.vec3

---A balancing character that fails the test if it falls.
local function balancer(clip, position, name)
  local hero = stage.hero{ balance = true, feet = true, position = position, group = "heroes" }
  hero:play(clip)
  hero:on("fall", function() error(name .. " fell") end)
  return hero
end

local function shove(hero, size, angle)
  hero:apply_impulse(vec3(math.sin(angle), 0, math.cos(angle)) * size, (hero:joint("chest")))
end

---Runners are disturbed, and three ticks later told to stop or to turn.
local function swerve(t, disturb)
  stage.floor()
  local heroes = {}
  for i = 1, 12 do heroes[i] = balancer("run", { 0, 0, 0 }, "runner " .. i) end
  for tick = 1, 150 do
    for i, hero in ipairs(heroes) do
      local since, turn = tick - 20 - 2 * i, i % 4 * math.pi / 3
      local way = since > 3 and vec3(math.sin(turn), 0, math.cos(turn)) or vec3(0, 0, 1)
      if since == 0 then disturb(hero, i) end
      if since == 4 and turn == 0 then hero:play("idle") end
      hero:face(way, 10)
      hero:move(way * (since > 3 and turn == 0 and 0 or 4.5))
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do t:equal(hero.stance, "steady") end
end

for _, size in ipairs{ 5, 30, 50, 80 } do
  sinew.test(("a runner can stop or turn at once after %d N s"):format(size), function(t)
    swerve(t, function(hero, i) shove(hero, size, i) end)
  end)
end

sinew.test("a runner can stop or turn at once after a touch on a limb", function(t)
  swerve(t, function(hero) hero:limb("chest"):apply_force({ 300, 0, 0 }) end)
end)

sinew.test("a runner can stop or turn at once after a twist of a limb", function(t)
  swerve(t, function(hero) hero:limb("chest"):apply_torque({ 0, 0, 30 }) end)
end)

sinew.test("a runner takes a small force on a limb as it does a tap, and a large one staggers it", function(t)
  stage.floor()
  local heroes, staggers = {}, { 0, 0, 0 }
  for i = 1, 3 do
    heroes[i] = balancer("run", { 0, 0, 0 }, "runner " .. i)
    heroes[i]:on("stagger", function() staggers[i] = staggers[i] + 1 end)
  end
  for tick = 1, 60 do
    for _, hero in ipairs(heroes) do hero:move(vec3(0, 0, 4.5)) end
    if tick > 20 and tick <= 22 then
      shove(heroes[1], 15, math.pi / 2)
      heroes[2]:limb("chest"):apply_force({ 900, 0, 0 })
      heroes[3]:limb("chest"):apply_force({ 2000, 0, 0 })
    end
    t:step()
  end
  t:equal(staggers, { 0, 0, 1 })
  stage.at_least(heroes[2].position.x, 0.002, "how far the force took it")
  t:near(heroes[2].position.x, heroes[1].position.x, 1e-4)
end)

sinew.test("30 N s does not fell one who runs upstairs or downstairs", function(t)
  stage.floor()
  local height, heroes = stage.stairs(20, 0.17, 0.3), {}
  for i = 1, 12 do
    local z = i % 2 == 0 and 0.15 or 5.85
    heroes[i] = balancer("run", { 0, height(z), z }, "runner " .. i)
    heroes[i].yaw = i % 2 * math.pi
  end
  for tick = 1, 70 do
    for i, hero in ipairs(heroes) do
      hero:move(hero.rotation * vec3(0, 0, 2 + 0.2 * i))
      if tick == 15 + i then shove(hero, 30, i) end
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do t:equal(hero.stance, "steady") end
end)

sinew.test("60 N s does not fell one who strafes or backs at a run, to a forward clip", function(t)
  stage.floor()
  local heroes = {}
  for i = 1, 16 do heroes[i] = balancer("run", { 0, 0, 0 }, "runner " .. i) end
  for tick = 1, 200 do
    for i, hero in ipairs(heroes) do
      hero:move(i % 2 == 0 and vec3(3, 0, 0) or vec3(0, 0, -3))
      if tick >= 15 + 3 * i and tick < 21 + 3 * i then shove(hero, 10, i) end
    end
    t:step()
  end
  for _, hero in ipairs(heroes) do t:equal(hero.stance, "steady") end
end)

sinew.test("30 N s does not fell it at any moment of a kick", function(t)
  stage.floor()
  local heroes = {}
  for i = 1, 24 do heroes[i] = balancer("idle", { 0, 0, 0 }, "kicker " .. i) end
  t:step(5)
  for tick = 1, 150 do
    for i, hero in ipairs(heroes) do
      if tick == 1 or tick == 54 then hero:play(tick == 1 and "kick" or "idle") end
      if tick >= 2 * i and tick < 2 * i + 6 then shove(hero, 5, i * math.pi / 2) end
    end
    t:step()
  end
end)

sinew.test("a runner's trunk gives way to a tap and springs back, and taps add up to a stagger", function(t)
  stage.floor()
  local tapped, twin, most = balancer("run", { 0, 0, 0 }, "one"), balancer("run", { 0, 0, 0 }, "its twin"), 0
  local function lean(hero) return (hero:joint("head") - hero:joint("hips")).x end
  local function run()
    for _, hero in ipairs{ tapped, twin } do hero:move(vec3(0, 0, 4.5)) end
    t:step()
  end
  for tick = 1, 120 do
    if tick == 20 then shove(tapped, 30, math.pi / 2) end
    run()
    t:equal(tapped.stance, "steady")
    most = math.max(most, lean(tapped) - lean(twin))
  end
  stage.at_least(most, 0.02, "the sway of the head")
  t:near(lean(tapped), lean(twin), 0.002)
  for _ = 1, 2 do
    shove(tapped, 30, math.pi / 2)
    run()
  end
  t:equal(tapped.stance, "staggering")
end)

sinew.test("a running jumper keeps the momentum of taps that add up to a stagger", function(t)
  stage.floor()
  local sizes, heroes = { 45, 60, 100 }, {}
  for i = 1, #sizes do
    heroes[i] = stage.hero{ balance = true, feet = true, position = { 5 * i, 0, 0 } }
    heroes[i]:play("run")
  end
  for tick = 1, 42 do
    for i, hero in ipairs(heroes) do
      hero:move(vec3(0, 0, 4.5))
      if tick == 20 then hero:jump(5) end
      if tick > 32 and tick <= 38 then shove(hero, sizes[i] / 6, math.pi / 2) end
    end
    t:step()
  end
  for i, hero in ipairs(heroes) do
    t:equal(hero.stance, "staggering")
    t:near(70 * hero.velocity.x, sizes[i], 0.1 * sizes[i])
  end
end)

sinew.test("a push takes it as far on a conveyor as on fixed ground", function(t)
  stage.block({ 20, 1, 40 }, { 0, -0.5, 0 })
  stage.block({ 20, 1, 40 }, { 30, -0.5, 0 }).surface_velocity = { 0, 0, -1.4 }
  local heroes = { balancer("walk", { 0, 0, 0 }, "one"), balancer("walk", { 30, 0, 0 }, "one on a conveyor") }
  for tick = 1, 200 do
    for _, hero in ipairs(heroes) do
      hero:move(vec3(0, 0, 1.4))
      if tick > 60 and tick <= 66 then shove(hero, 20, -math.pi / 2) end
    end
    t:step()
  end
  t:near(heroes[2].position.x - 30, heroes[1].position.x, 0.25)
end)

for _, speed in ipairs{ 5, 6 } do
  sinew.test("a crate that hits it at " .. speed .. " m/s and lies at its heels starts one stagger", function(t)
    stage.floor()
    local hero, staggers = balancer("idle", { 0, 0, 0 }, "the hero"), 0
    hero:on("stagger", function() staggers = staggers + 1 end)
    t:step(20)
    sinew.physics.body{ shape = sinew.physics.box(0.4, 0.4, 0.4), mass = 14, position = { 0, 1.2, -1.2 },
                        velocity = { 0, 0.7, speed } }
    t:step(240)
    t:equal(staggers, 1)
  end)
end
