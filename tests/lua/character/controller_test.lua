local stage = require("stage")
local physics, vec3, quat = sinew.physics, sinew.vec3, sinew.quat
local at_most, at_least = stage.at_most, stage.at_least

sinew.test("it is grounded from creation, and stands still", function(t)
  stage.floor()
  local hero, flier = stage.hero(), stage.hero{ position = { 3, 1, 0 } }
  t:equal({ hero.grounded, flier.grounded }, { true, false })
  t:step(120)
  t:near(hero.position, { 0, 0, 0 }, 1e-3)
  t:near(flier.position, { 3, 0, 0 }, 1e-3)
  t:near(hero.controller.radius, 0.3, 0.01)
end)

sinew.test("it walks at the speed it is given, for that tick only", function(t)
  stage.floor()
  local hero = stage.hero()
  stage.walk(t, hero, { 3, 7, 4 }, 60)
  t:near(hero.velocity, { 3, 0, 4 }, 1e-3)
  t:step(10)
  t:near(hero.position, { 3, 0, 4 }, 2e-3)
end)

sinew.test("a jump rises v^2 / 2g and lands once, at the speed it left with", function(t)
  stage.floor()
  local hero, landings, top = stage.hero(), {}, 0
  hero:on("land", function(_, speed) landings[#landings + 1] = speed end)
  hero:jump(5)
  stage.walk(t, hero, { 0, 0, 0 }, 90, function() top = math.max(top, hero.position.y) end)
  t:near(top, 25 / (2 * 9.81), 2e-3)
  t:near(landings, { 5 }, 0.2)
end)

sinew.test("face turns at its rate, the short way", function(t)
  stage.floor()
  local hero = stage.hero{ yaw = 3 }
  hero:face({ -1, 0, 0 }, 6)
  t:step()
  t:near(hero.yaw, 3.1, 1e-4)
  hero:face({ 1, 0, 0 })
  t:step()
  t:near(hero.yaw, math.pi / 2, 1e-4)
end)

sinew.test("it slides along a wall, and a ceiling stops a jump", function(t)
  stage.floor()
  stage.block({ 1, 4, 40 }, { 1.5, 2, 0 })
  stage.block({ 4, 1, 4 }, { 0, 2.7, 4 })
  local hero, top = stage.hero{ controller = { radius = 0.3, height = 1.8 } }, 0
  stage.walk(t, hero, { 2, 0, 2 }, 120)
  t:near(hero.position, { 0.7, 0, 4 }, 0.005)
  hero:jump(6)
  stage.walk(t, hero, { 0, 0, 0 }, 30, function() top = math.max(top, hero.position.y) end)
  t:near(top, 0.4, 0.005)
  assert(hero.grounded, "it should come straight down")
end)

sinew.test("it stays put on 30 degrees, and runs down without leaving the ground", function(t)
  stage.slope(30)
  local hero = stage.hero{ position = { 0, 0.05, 0 }, controller = { max_slope = math.rad(45) } }
  t:step(10)
  local start = hero.position
  t:step(600)
  t:near(hero.position, start, 1e-3)
  stage.walk(t, hero, { 0, 0, -8 }, 180, function() assert(hero.grounded) end)
  t:near(hero.position.z, start.z - 24, 0.01)
end)

sinew.test("jumping at a 60 degree face gains no height", function(t)
  stage.floor()
  stage.slope(60)
  local hero = stage.hero{ position = { 0, 0, -1 }, controller = { max_slope = math.rad(45) } }
  stage.walk(t, hero, { 0, 0, 4 }, 600, function()
    at_most(hero.position.y, 25 / (2 * 9.81) + 0.01, "its height")
    if hero.grounded then hero:jump(5) end
  end)
  t:step(120)
  t:near(hero.position.y, 0, 1e-3)
end)

local function grid_mesh(place)
  local points, triangles, size = {}, {}, 60
  for row = 0, size do
    for column = 0, size do points[#points + 1] = place(column * 0.1 - 3, row * 0.1 - 3) end
  end
  for row = 0, size - 1 do
    for column = 1, size do
      local corner = row * (size + 1) + column
      triangles[#triangles + 1] = { corner, corner + size + 1, corner + 1 }
      triangles[#triangles + 1] = { corner + 1, corner + size + 1, corner + size + 2 }
    end
  end
  return physics.body{ type = "static", shape = physics.mesh(points, triangles) }
end

sinew.test("the seams of a mesh floor and a tiled wall do not show", function(t)
  grid_mesh(function(x, z) return { x, 0, z } end)
  for i = -3, 3 do stage.block({ 1, 3, 1 }, { 1.5, 1.5, i }) end
  local hero = stage.hero{ position = { 0.69, 0, -2.7 } }
  stage.walk(t, hero, { 1, 0, 5 }, 2)
  stage.walk(t, hero, { 1, 0, 5 }, 60, function() t:near(hero.velocity, { 0, 0, 5 }, 0.01) end)
end)

sinew.test("a moving, turning platform carries and turns it", function(t)
  local deck = physics.body{ type = "kinematic", shape = physics.box(8, 0.4, 8), position = { 0, -0.2, 0 } }
  local hero = stage.hero{ position = { 2, 0, 0 } }
  for tick = 1, 300 do
    deck:move_to({ tick / 30, 2 * math.sin(tick / 40) - 0.2, 0 }, quat.axis_angle({ 0, 1, 0 }, tick / 100))
    t:step()
    assert(hero.grounded and hero.ground == deck)
    t:near(deck:to_local(hero.position), { 2, 0.2, 0 }, 2e-3)
  end
  t:near(hero.yaw, 3, 1e-3)
end)

sinew.test("a conveyor carries it, feet and all, as far as a wall", function(t)
  physics.body{ type = "static", shape = physics.box(40, 1, 40), position = { 0, -0.5, 0 },
    surface_velocity = { 3, 0, 0 } }
  stage.block({ 0.1, 3, 4 }, { 6.05, 1.5, 0 })
  local hero = stage.hero()
  t:step(30)
  local foot = hero:joint("foot_l") - hero.position
  for _ = 1, 30 do
    t:step()
    t:near(hero:joint("foot_l") - hero.position, foot, 0.01)
  end
  t:near(hero.position, { 3, 0, 0 }, 1e-3)
  t:step(120)
  t:near(hero.position.x, 5.7, 0.02)
end)

sinew.test("a moving wall pushes it", function(t)
  stage.floor()
  local hero = stage.hero()
  physics.body{ type = "kinematic", shape = physics.box(1, 2, 4), position = { -1.5, 1, 0 }, velocity = { 2, 0, 0 } }
  t:step(120)
  t:near(hero.position.x, 3.3, 0.02)
end)

sinew.test("it pushes a light crate, and not a heavy one", function(t)
  stage.floor()
  local moved = {}
  for i, mass in ipairs{ 10, 2000 } do
    local crate = physics.body{ shape = physics.box(1, 1, 1), mass = mass, position = { 5 * i, 0.5, 1.5 } }
    local hero = stage.hero{ position = { 5 * i, 0, 0 } }
    stage.walk(t, hero, { 0, 0, 1.5 }, 180)
    moved[i] = crate.position.z - 1.5
    at_least(crate.position.z - hero.position.z, 0.77, "the gap between their centres")
  end
  at_least(moved[1], 3.3, "the light crate's travel")
  at_most(moved[2], 0.01, "the heavy crate's travel")
end)

sinew.test("a body knocks it back as far as momentum says", function(t)
  stage.floor()
  for i, mass in ipairs{ 7, 70, 700 } do
    local hero, fastest = stage.hero{ position = { 5 * i, 0, 0 } }, 0
    physics.body{ shape = physics.sphere(0.3), mass = mass, position = { 5 * i, 0.9, -1 }, velocity = { 0, 0, 6 },
                  gravity_scale = 0 }
    stage.walk(t, hero, { 0, 0, 0 }, 30, function() fastest = math.max(fastest, hero.velocity.z) end)
    local expected = 6 * mass / (mass + 70)
    t:near(fastest, expected, 0.1 * expected, mass .. " kg")
  end
end)

sinew.test("an impulse knocks it back, and the ground stops it", function(t)
  stage.floor()
  local hero = stage.hero()
  hero:apply_impulse({ 210, 0, 0 })
  t:step()
  t:near(hero.velocity, { 3, 0, 0 }, 1e-3)
  t:step(60)
  t:near(hero.velocity, { 0, 0, 0 }, 1e-6)
end)

sinew.test("characters do not pass through each other", function(t)
  stage.floor()
  local a, b = stage.hero{ position = { 0, 0, -2 } }, stage.hero{ position = { 0, 0, 2 } }
  for _ = 1, 120 do
    a:move({ 0, 0, 6 })
    b:move({ 0, 0, -6 })
    t:step()
    at_least(a.position:distance(b.position), 0.56, "their distance")
  end
end)

sinew.test("two that are created in one place part", function(t)
  stage.floor()
  local a, b = stage.hero(), stage.hero()
  t:step(120)
  t:near(a.position:distance(b.position), 0.75, 0.2)
  t:near({ a.position.y, b.position.y }, { 0, 0 }, 1e-3)
end)

sinew.test("one created inside a wall or the floor is pushed out", function(t)
  stage.floor()
  stage.block({ 1, 4, 10 }, { 0, 2, 0 })
  local walled, sunk = stage.hero{ position = { 0.2, 0, 0 } }, stage.hero{ position = { 5, -0.4, 0 } }
  t:step()
  t:near(walled.position, { 0.85, 0, 0 }, 0.1)
  t:near(sunk.position, { 5, 0, 0 }, 1e-3)
end)

sinew.test("root motion proposes and a wall disposes", function(t)
  stage.floor()
  stage.block({ 10, 4, 1 }, { 0, 2, 4.5 })
  local hero = stage.hero{ root_motion = true, controller = { radius = 0.3 } }
  hero:play("walk")
  t:step(60)
  t:near(hero.position.z, 1.4, 0.03)
  t:step(180)
  t:near(hero.position.z, 3.7, 0.005)
end)

sinew.test("without a controller it neither falls nor collides", function(t)
  stage.block({ 10, 10, 1 }, { 0, 2, 1 })
  local ghost = stage.hero{ controller = false, position = { 0, 2, 0 } }
  stage.walk(t, ghost, { 0, 0, 3 }, 60)
  t:near(ghost.position, { 0, 2, 3 }, 1e-4)
end)

sinew.test("a filter makes a one-way platform", function(t)
  stage.floor()
  stage.block({ 4, 0.2, 4 }, { 0, 2.1, 0 }):on("filter", function(_, _, normal) return normal.y < -0.5 end)
  local hero = stage.hero()
  hero:jump(7.5)
  t:step(120)
  t:near(hero.position.y, 2.2, 1e-3)
end)

sinew.test("a bot roams a real level for ten minutes without sinking or sticking", function(t)
  physics.body{ type = "static", shape = physics.mesh(stage.shared_model(t, "level_zdm2.glb")) }
  local function find_floor()
    while true do
      local hit = physics.raycast({ math.random() * 60 - 30, math.random() * 8 - 4, math.random() * 60 - 30 },
                                  { 0, -1, 0 }, 4)
      local roof = hit and physics.raycast(hit.point + vec3(0, 0.1, 0), { 0, 1, 0 }, 30)
      if hit and hit.normal.y > 0.99 and roof and roof.distance > 2.5 and
          #physics.overlap(physics.capsule(0.4, 2), hit.point + vec3(0, 1.05, 0)) == 0 then
        return hit.point
      end
    end
  end
  local bot = stage.hero{ position = find_floor(), controller = { radius = 0.3, height = 1.8 } }
  local core, filter, travel = physics.capsule(0.29, 1.78), { except = { bot } }, 0
  for _ = 1, 60 do
    local start, farthest = bot.position, 0
    for _ = 1, 10 do
      local heading = math.random() * 2 * math.pi
      if bot.grounded and math.random() < 0.3 then bot:jump(5) end
      local last = bot.position
      stage.walk(t, bot, vec3(math.sin(heading), 0, math.cos(heading)) * 5, 60, function()
        local position = bot.position
        if physics.overlap(core, position + vec3(0, 0.9, 0), nil, filter)[1] then
          error("it sank at " .. tostring(position))
        end
        travel, last = travel + position:distance(last), position
        farthest = math.max(farthest, position:distance(start))
      end)
    end
    at_least(farthest, 1, "its travel in ten seconds from " .. tostring(start))
    at_least(bot.position.y, -40, "its height")
  end
  at_least(travel, 1500, "its whole path")
end)

sinew.test("setting the position on every tick does not stop it climbing stairs", function(t)
  stage.floor()
  stage.stairs(10, 0.18, 0.28)
  local hero = stage.hero{ position = { 0, 0, -1 } }
  stage.walk(t, hero, { 0.5, 0, 2 }, 150, function()
    hero.position = { 0, hero.position.y, hero.position.z }
    assert(hero.grounded)
  end)
  t:near(hero.position, { 0, 1.8, 4 }, 0.01)
end)

sinew.test("setting the velocity launches it, or stops a fall", function(t)
  stage.floor()
  local hero, landings = stage.hero(), {}
  hero:on("land", function(_, speed) landings[#landings + 1] = speed end)
  hero.velocity = { 2, 9.81, 0 }
  t:step(60)
  t:near(hero.position, { 2, 9.81 / 2, 0 }, 1e-3)
  t:step(50)
  hero.position, hero.velocity = { 0, 0.2, 0 }, { 0, 0, 0 }
  t:step(30)
  t:near(landings, { math.sqrt(2 * 9.81 * 0.2) }, 0.2)
end)

for _, case in ipairs{ { 0.25, 0 }, { 3, 0 }, { 1, 4000 } } do
  local scale, x = case[1], case[2]
  sinew.test(("stairs at scale %g, %g m from the origin"):format(scale, x), function(t)
    for i = 0, 5 do
      stage.block({ 9, 0.2 * scale, 30 }, { x, (i - 0.5) * 0.2 * scale, i == 0 and 0 or 15 + i * 0.3 * scale })
    end
    local hero = stage.hero{ scale = scale, position = { x, 0, 0 }, feet = true }
    stage.walk(t, hero, vec3(0.3, 0, 2) * scale, 90, function() assert(hero.grounded) end)
    t:near(hero.position, vec3(x, 0, 0) + vec3(0.45, 1, 3) * scale, 0.02)
  end)
end

sinew.test("it crosses a height field as it does the same ground turned half round, cliff and all", function(t)
  local function height_at(x, z) return 0.25 * math.sin(1.3 * x + z) + (z > 7 and 3 or 0) end
  local heroes = {}
  for i, way in ipairs{ 1, -1 } do
    local rows = {}
    for z = -10, 10 do
      rows[z + 11] = {}
      for x = -10, 10 do rows[z + 11][x + 11] = height_at(way * x, way * z) end
    end
    physics.body{ type = "static", shape = physics.heightfield{ heights = rows, cell = 1 }, position = { 0, 9 * i, 0 },
                  rotation = { 0, i - 1, 0, 2 - i } }
    heroes[i] = stage.hero{ position = { -5, 9 * i + 0.5, -8 } }
  end
  for tick = 1, 400 do
    for _, hero in ipairs(heroes) do hero:move({ 1.3, 0, 3 }) end
    t:step()
    t:near(heroes[2].position - heroes[1].position, { 0, 9, 0 }, 0.005)
    assert(tick < 30 or heroes[1].grounded)
  end
  t:near(heroes[1].position.z, 6.8, 0.15)
end)

sinew.test("it stays on the ground along the foot of a cliff, uphill and down", function(t)
  local rows = {}
  for z = -10, 10 do
    rows[z + 11] = {}
    for x = -30, 30 do rows[z + 11][x + 31] = 0.25 * math.sin(1.3 * x + z) + 1.8 * math.max(z - 2, 0) end
  end
  physics.body{ type = "static", shape = physics.heightfield{ heights = rows, cell = 1 } }
  for _, speed in ipairs{ 1.3, -5, 5 } do
    local hero = stage.hero{ position = { 0, 0.4, 0 } }
    t:step(30)
    stage.walk(t, hero, { speed, 0, 3 }, 240, function() assert(hero.grounded) end)
    t:near(hero.position.x, 4 * speed, 0.6)
    hero:destroy()
  end
end)
