local stage = require("stage")
local physics, vec3 = sinew.physics, sinew.vec3

local HOLDS = { { "hand_l", "hand_r" }, { "hand_r" }, { "hand_l", "hand_r" }, { "chest" } }

---The height of a cube's lowest corner.
---@param crate Body
---@param size number
---@return number
local function bottom(crate, size)
  local up = crate.rotation:inverse() * vec3(0, 1, 0)
  return crate.position.y - size / 2 * (math.abs(up.x) + math.abs(up.y) + math.abs(up.z))
end

for seed = 1, 12 do
  sinew.test(("it gets up where it fell, and what it holds stays out of the floor: seed %d"):format(seed), function(t)
    math.randomseed(seed)
    local joints, size, mass = HOLDS[seed % 4 + 1], 0.2 + 0.3 * math.random(), 2 + 60 * math.random() ^ 2
    local angle = 2 * math.pi * math.random()
    stage.floor()
    local hero = stage.hero{ balance = seed // 4 % 2 == 0, feet = true }
    hero:play("idle")
    local place = vec3(0, 1, 0.2 + size / 2 + seed % 3 * 0.07)
    if joints[1] == "chest" then place = vec3(0, 1.25, -0.15 - size / 2) end
    local crate = physics.body{ shape = physics.box(size, size, size), mass = mass, position = place }
    for _, joint in ipairs(joints) do hero:grab(joint, crate) end
    t:step(60)
    hero:ragdoll()
    hero:apply_impulse(vec3(math.sin(angle), 0, math.cos(angle)) * 200, hero:joint("chest"))
    stage.wait(t, 10, "rest", function() return hero.settled end)
    local start = hero:joint("hips")
    t:equal(hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" }, true)
    local hips, fastest, farthest, deepest = start, 0, 0, 0
    for _ = 1, 270 do
      t:step(1)
      local now = hero:joint("hips")
      fastest = math.max(fastest, (now - hips):length() * 60)
      farthest = math.max(farthest, vec3(now.x - start.x, 0, now.z - start.z):length())
      hips, deepest = now, math.max(deepest, -bottom(crate, size))
    end
    stage.at_most(fastest, 4, "the speed of its hips")
    stage.at_most(farthest, 1, "its way from where it lay")
    stage.at_most(deepest, 0.05, "the crate's depth in the floor")
    t:equal(hero.stance, "steady")
    t:near(hero.position.y, 0, 0.05)
  end)
end

sinew.test("one with balance takes no orders until it is up", function(t)
  stage.floor()
  local hero = stage.hero{ balance = true, feet = true }
  hero:play("idle")
  hero:ragdoll()
  stage.wait(t, 10, "rest", function() return hero.settled end)
  local start = hero:joint("hips")
  hero:recover{ clip = hero.face_up and "get_up_back" or "get_up_front" }
  stage.walk(t, hero, { 0, 0, 4 }, 60)
  t:near(hero:joint("hips"), start, 0.7)
  stage.walk(t, hero, { 0, 0, 4 }, 120)
  stage.at_least(hero.position.z - start.z, 2, "its way once it is up")
end)
