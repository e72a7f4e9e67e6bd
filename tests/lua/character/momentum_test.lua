-- What a character's velocity does when it lands, is wedged, or is read and written.
local stage = require("stage")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat

local function train(speed, z)
  return physics.body{ type = "kinematic", shape = physics.box(200, 0.2, 4), position = { 0, -0.1, z or 0 },
                       velocity = { speed, 0, 0 } }
end

sinew.test("it lands with its speed in the world, and skids until it has the ground's", function(t)
  for i, speed in ipairs{ 10, 6, 0, -2 } do
    local deck = train(6, 10 * i)
    local hero = stage.hero{ position = { 0, 0.3, 10 * i } }
    hero.velocity = { speed, 0, 0 }
    stage.wait(t, 1, "landing", function() return hero.grounded end)
    local start, last = deck:to_local(hero.position).x, speed
    for _ = 1, 90 do
      t:step()
      t:near(hero.velocity.x, last, 8 / 60 + 1e-3)
      last = hero.velocity.x
    end
    t:near(deck:to_local(hero.position).x - start, (speed - 6) * math.abs(speed - 6) / (2 * 8), 0.08)
  end
end)

sinew.test("a jump on a train, or a teleport onto it at its speed, does not skid", function(t)
  local deck, hero = train(30), stage.hero{ position = { 0, 9, 0 } }
  t:step()
  hero.position, hero.velocity = deck.position + vec3(0, 0.1, 0), deck.velocity
  t:step(10)
  hero:jump(4)
  t:step(90)
  t:near(deck:to_local(hero.position), { 0, 0.1, 0 }, 0.01)
end)

sinew.test("writing back the velocity that was read changes nothing", function(t)
  stage.floor()
  stage.stairs(6, 0.18, 0.3)
  stage.block({ 60, 9, 1 }, { 0, 4, 5 })
  local heroes = { stage.hero{ position = { 0, 0, -2 }, group = 1 }, stage.hero{ position = { 0, 0, -2 }, group = 1 } }
  local walk = vec3()
  for tick = 1, 900 do
    if tick % 30 == 1 then walk = vec3(math.random(-2, 2), 0, math.random(-3, 5)) end
    local jumps, is_hit = math.random() < 0.01, math.random() < 0.01
    for _, hero in ipairs(heroes) do
      hero:move(walk)
      if jumps then hero:jump(4) end
      if is_hit then hero:apply_impulse({ 100, 0, -200 }) end
    end
    heroes[2].velocity = heroes[2].velocity
    heroes[2].vertical_speed = heroes[2].vertical_speed
    t:step()
    t:near(heroes[2].position, heroes[1].position, 1e-3)
  end
end)

sinew.test("a part of the velocity can be changed on every tick while it walks", function(t)
  stage.floor()
  local hero = stage.hero()
  stage.walk(t, hero, { 4, 0, 0 }, 30, function()
    t:near(hero.velocity.x, 4, 1e-3)
    hero.velocity = { hero.velocity.x, 2, 0 }
  end)
  stage.walk(t, hero, { 4, 0, 0 }, 20, function(tick)
    t:near(hero.velocity.x, 4 + 0.1 * (tick - 1), 1e-2)
    hero.velocity = hero.velocity + vec3(0.1, 0, 0)
  end)
  hero.velocity = { 0, 0, 0 }
  t:step()
  t:near(hero.velocity:horizontal(), { 0, 0, 0 }, 1e-4)
end)

sinew.test("gravity_scale and vertical_speed shape a jump", function(t)
  stage.floor()
  for i, scale in ipairs{ 0.5, 1, 3 } do
    local hero, top = stage.hero{ position = { i, 0, 0 }, gravity_scale = scale }, 0
    hero.vertical_speed = 4
    stage.walk(t, hero, { 0, 0, 0 }, 120, function() top = math.max(top, hero.position.y) end)
    t:near(top, 16 / (2 * 9.81 * scale), 2e-3)
  end
  local climber = stage.hero{ gravity_scale = 0 }
  climber.vertical_speed = 0.2
  t:step(60)
  t:near({ climber.position.y, climber.vertical_speed }, { 0.2, 0.2 }, 1e-4)
end)

---Two faces that meet along Z, and then are turned together.
local function trough(left, right, turn, type)
  for side, degrees in pairs{ [1] = left, [-1] = right } do
    local tilt = turn * quat.axis_angle({ 0, 0, 1 }, side * math.rad(degrees))
    physics.body{ type = type or "static", shape = physics.box(20, 1, 60), position = tilt * vec3(0, -0.5, 0),
                  rotation = tilt, velocity = type and { 1, 0.5, 0 } or nil }
  end
end

sinew.test("in any trough it stands still, walks along the crease and jumps", function(t)
  for round = 1, 40 do
    local turn = quat.axis_angle({ 0, 1, 0 }, 7 * math.random()) * quat.axis_angle({ 1, 0, 0 }, round % 3 * 0.25)
    trough(math.random(53, 84), math.random(53, 90), turn)
    local hero, landings = stage.hero{ position = turn * vec3(0.35, 5, 0) }, 0
    t:step(150)
    hero:on("land", function() landings = landings + 1 end)
    local start, along = hero.position, (turn * vec3(0, 0, round % 2 * 2 - 1)):horizontal():normalized()
    stage.walk(t, hero, { 0, 0, 0 }, 30, function() assert(hero.grounded and hero.ground) end)
    t:near(hero.position, start, 1e-5)
    stage.walk(t, hero, along * 2 + along:cross(vec3(0, 1, 0)), 60, function() assert(hero.grounded) end)
    t:near((hero.position - start):horizontal(), along * 2, 0.03)
    t:equal(landings, 0)
    hero:jump(5)
    t:step(5)
    t:equal(hero.grounded, false)
    hero:destroy()
    for _, body in ipairs(physics.bodies()) do body:destroy() end
  end
end)

sinew.test("it slides down a crease that is too steep to stand on", function(t)
  trough(60, 60, quat.axis_angle({ 1, 0, 0 }, math.rad(60)))
  local hero = stage.hero{ position = { 0, 2, 0 } }
  stage.walk(t, hero, { 0, 0, 0 }, 90, function() assert(not hero.grounded) end)
  stage.at_most(hero.position.y, -3, "its height")
end)

sinew.test("a moving trough carries it", function(t)
  trough(65, 65, quat(), "kinematic")
  local hero = stage.hero{ position = { 0, 1, 0 } }
  t:step(90)
  stage.walk(t, hero, { 0, 0, 0 }, 60, function()
    assert(hero.grounded)
    t:near(hero.velocity, { 1, 0.5, 0 }, 0.01)
  end)
end)

local function in_every_order(steps, try, count)
  count = count or #steps
  if count == 1 then return try(steps) end
  for i = 1, count do
    steps[i], steps[count] = steps[count], steps[i]
    in_every_order(steps, try, count - 1)
    steps[i], steps[count] = steps[count], steps[i]
  end
end

sinew.test("a rider keeps its place on a train, in whatever order the two are made and set going", function(t)
  for _, written in ipairs{ "nothing", "the train's", "its own" } do
    in_every_order({ "train", "rider", "train's speed", "rider's speed" }, function(steps)
      local deck, hero, is_possible = nil, nil, true
      for _, step in ipairs(steps) do
        if step == "train" then deck = train(0)
        elseif step == "rider" then hero = stage.hero()
        elseif step == "train's speed" and deck then deck.velocity = { 10, 0, 0 }
        elseif step == "rider's speed" and hero then
          if written ~= "nothing" then hero.velocity = written == "its own" and hero.velocity or { 10, 0, 0 } end
        else is_possible = false end
      end
      for _ = 1, is_possible and 20 or 0 do
        t:step()
        if written == "its own" then hero.velocity = hero.velocity end
        t:near(hero.position.x, deck.position.x, 1e-3, table.concat(steps, ", ") .. ", writing " .. written)
      end
      hero:destroy()
      deck:destroy()
    end)
  end
end)

sinew.test("writing back changes nothing from the tick of a teleport onto a turning lift", function(t)
  local heroes = {}
  stage.block({ 4, 1, 4 }, { 0, -0.5, 0 })
  for i = 1, 2 do heroes[i] = stage.hero{ position = { 2 * i - 3, 0, 0 } } end
  t:step(3)
  for i, hero in ipairs(heroes) do
    physics.body{ type = "kinematic", shape = physics.box(12, 0.4, 12), position = { 30 * i, -0.2, 0 },
                  velocity = { 3, 2, 0 }, angular_velocity = { 0, 1, 0 } }
    hero.position = { 30 * i + 2, 0, 0 }
    t:near(hero.velocity, { 3, 2, -2 }, 0.01)
  end
  for tick = 1, 90 do
    for _, hero in ipairs(heroes) do
      hero:move({ 0, 0, 1 })
      if tick == 30 then hero:jump(4) end
    end
    heroes[2].velocity = heroes[2].velocity
    t:step()
  end
  t:near(heroes[2].position - heroes[1].position, { 30, 0, 0 }, 0.005)
end)

sinew.test("writing back a standstill does not keep a player from setting off", function(t)
  stage.floor()
  local locomotion, heroes, players = require("sinew.locomotion"), {}, {}
  for i = 1, 2 do
    heroes[i] = stage.hero{ position = { 3 * i, 0, 0 }, machine = locomotion.machine("player") }
    players[i] = locomotion.new(heroes[i])
  end
  for _ = 1, 40 do
    for _, player in ipairs(players) do player:update(1 / 60, { velocity = vec3(0, 0, 3) }) end
    heroes[2].velocity = heroes[2].velocity
    t:step()
  end
  stage.at_least(heroes[1].position.z, 1, "its way")
  t:near(heroes[2].position.z, heroes[1].position.z, 1e-3)
end)

sinew.test("writing back changes nothing for one that keeps its place by walking against a belt", function(t)
  stage.floor().surface_velocity = { 0, 0, 4 }
  local plain, written = stage.hero(), stage.hero{ position = { 2, 0, 0 } }
  for tick = 1, 120 do
    for _, hero in ipairs{ plain, written } do
      if tick < 90 then hero:move({ 0, 0, -4 }) end
      if tick == 20 then hero:jump(3) end
    end
    written.velocity = written.velocity
    t:step()
    t:near(written.position.z, plain.position.z, 1e-3)
  end
end)
