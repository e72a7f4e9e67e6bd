local rig = require("rig")
local vec3 = sinew.vec3

local function block(width, height, depth, position)
  sinew.physics.body{ type = "static", shape = sinew.physics.box(width, height, depth), position = position }
end

---It waits for 0.2 s, rises 1 m, and then goes 0.8 m forwards. The hand reaches out.
local function mantle()
  return { tracks = {
    root = { times = { 0, 0.2, 0.6, 1 }, positions = { vec3(), vec3(), vec3(0, 1, 0), vec3(0, 1, 0.8) } },
    hand = { times = { 0, 1 }, positions = { vec3(0.2, 1, 0), vec3(0.2, 1.4, 0.6) } } } }
end

for _, rate in ipairs{ 20, 60, 140 } do
  sinew.test("the feet or a joint arrive at the place, heading and time at " .. rate .. " Hz", function(t)
    sinew.config{ tick_rate = rate }
    math.randomseed(rate)
    local function spread() return 4 * math.random() - 2 end
    for trial = 1, 16 do
      local hero = rig.character{ mantle = mantle(), bend = rig.travel(1, 2, 1), idle = rig.clip(1, 0) }
      hero.scale, hero.yaw = 0.5 + math.random(), spread()
      hero:play("idle")
      hero:play(trial % 2 == 0 and "mantle" or "bend",
                { loop = false, mirror = trial % 5 == 0, root_motion = trial % 7 > 0 })
      t:step(rate // 10)
      local goal = { position = vec3(spread(), spread(), spread()), yaw = spread(), by = 0.5 + trial % 6 / 10,
                     joint = trial % 3 == 0 and "hand" or nil }
      hero:warp(goal)
      t:step(math.floor((goal.by - 0.1) * rate + 0.5) - 1)
      t:equal(hero.warping, true)
      t:step()
      t:near(goal.joint and hero:joint("hand") or hero.position, goal.position, 1e-3)
      t:near(hero.yaw, goal.yaw, 1e-3)
      t:equal(hero.warping, false)
    end
  end)
end

sinew.test("a warp scales the clip's way, so the body moves only when the clip does", function(t)
  local hero = rig.character{ mantle = mantle() }
  hero:play("mantle", { loop = false, root_motion = { lift = true } })
  hero:warp{ position = { 0, 1.5, 1.6 }, by = 1 }
  for _, expected in ipairs{ { 0, 0, 0 }, { 0, 0.75, 0 }, { 0, 1.5, 0 }, { 0, 1.5, 0.8 }, { 0, 1.5, 1.6 } } do
    t:step(12)
    t:near(hero.position, expected, 1e-3)
  end
end)

sinew.test("a capsule mantles ledges of any height, and stands on them", function(t)
  block(40, 1, 20, { 0, -0.5, 0 })
  for i, height in ipairs{ 0.6, 1, 1.7 } do
    block(2, height, 2, { 3 * i, height / 2, 1.35 })
    local hero = sinew.character{ model = rig.model{ mantle = mantle() }, position = { 3 * i, 0, 0 },
                                  controller = { radius = 0.3, height = 1.8 } }
    t:step(2)
    hero:play("mantle", { loop = false, root_motion = { lift = i == 1 or "pose" } })
    hero:warp{ position = { 3 * i, height, 0.9 }, by = 1 }
    for _ = 1, 2 do
      t:step(60)
      t:near(hero.position, { 3 * i, height, 0.9 }, 0.005)
      t:near(hero:joint("root"), hero.position, 1e-3)
    end
    t:equal(hero.grounded, true)
  end
end)

sinew.test("a lunge stays on the ground, and a wall stops it", function(t)
  block(40, 1, 20, { 0, -0.5, 0 })
  block(4, 4, 0.1, { 0, 2, 2.05 })
  local hero = sinew.character{ model = rig.model{ lunge = rig.travel(0.5, 1) }, root_motion = true,
                                controller = { radius = 0.3, height = 1.8 } }
  t:step(2)
  hero:play("lunge", { loop = false })
  hero:warp{ position = { 0, 0.1, 3 }, by = 0.5 }
  for _ = 1, 40 do
    t:step()
    t:equal(hero.grounded, true)
  end
  t:near(hero.position, { 0, 0, 1.7 }, 0.02)
end)

sinew.test("a time between two ticks is met, and the clip goes on from there", function(t)
  local hero = rig.character({ walk = rig.travel(1, 2) }, { states = { walk = { clip = "walk" } } }, true)
  hero:warp{ position = { 1, 0, 3 }, by = 0.41 }
  t:step(60)
  t:near(hero.position, { 1, 0, 3 + 2 * 0.59 }, 1e-3)
end)

sinew.test("another clip ends a warp, and one that cannot arrive is refused", function(t)
  local hero = rig.character({ lunge = rig.travel(1, 1), idle = rig.clip(1, 0) }, nil, true)
  t:fails(function() hero:warp{ position = vec3(), by = 1 } end, "no clip is playing")
  hero:play("lunge", { loop = false })
  hero:warp{ position = { 0, 0, 4 }, by = 1 }
  t:step(30)
  t:fails(function() hero:warp{ position = vec3(), by = 0.2 } end, "already at 0.5 seconds")
  t:fails(function() hero:warp{ position = vec3(), by = 2 } end, "outside the clip")
  hero:play("idle", { fade = 0 })
  t:step(30)
  t:near(hero.position, { 0, 0, 2 }, 1e-3)
end)

sinew.test("on a train it arrives at a place in the world, or at one that the game moves with the train", function(t)
  for i, is_followed in ipairs{ false, true } do
    local deck = sinew.physics.body{ type = "kinematic", shape = sinew.physics.box(8, 1, 8), velocity = { 20, 0, 0 },
                                     position = { 0, -0.5, 20 * i } }
    local hero = sinew.character{ model = rig.model{ lunge = rig.travel(0.5, 1) }, root_motion = true,
                                  controller = { radius = 0.3, height = 1.8 }, position = { 0, 0, 20 * i } }
    hero.velocity = deck.velocity
    t:step(5)
    local start = deck:to_local(hero.position)
    local goal = start + vec3(0, 0, 2)
    hero:play("lunge", { loop = false })
    hero:warp{ position = deck:to_world(goal) + deck.velocity * (is_followed and 0 or 0.5), by = 0.5 }
    for tick = 1, 30 do
      if is_followed and tick > 1 then hero:warp{ position = deck:to_world(goal), by = 0.5 } end
      t:step()
      t:near(deck:to_local(hero.position).x, start.x, 0.4)
    end
    t:near(deck:to_local(hero.position), goal, 0.01)
  end
end)
