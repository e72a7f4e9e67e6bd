-- Chains of spring bones on a character that moves.
local stage = require("stage")
local vec3, quat = sinew.vec3, sinew.quat

---A mast with a chain of bones, 0.5 m in all, that hangs behind it.
local function mast(options, links)
  links = links or 4
  local joints = { { name = "base" }, { name = "1", parent = "base", position = { 0, 1.5, -0.3 } } }
  for i = 2, links + 1 do
    joints[i + 1] = { name = i > links and "tip" or tostring(i), parent = tostring(i - 1),
                      position = { 0, -0.5 / links, 0 } }
  end
  local hero = stage.hero{ model = sinew.model{ joints = joints }, controller = false }
  options.root, options.collide, options.max_distance = "1", false, 1e4
  hero:spring(options)
  return hero
end

local function local_tip(hero) return hero.rotation:inverse() * (hero:joint("tip") - hero.position) / hero.scale end

sinew.test("a chain swings along the same path at any tick rate", function(t)
  local paths = {}
  for _, rate in ipairs{ 240, 30, 60, 144 } do
    sinew.config{ tick_rate = rate }
    local hero, path = mast{ gravity = 0.5, drag = 1 }, {}
    t:step()
    for tick = 1, 2 * rate do
      local time = math.min(tick / rate, 1)
      hero:move{ (0.4 * (1 - math.cos(2 * math.pi * time)) - hero.position.x) * rate, 0, 0 }
      t:step()
      if tick % (rate // 6) == 0 then path[#path + 1] = local_tip(hero) end
    end
    paths[rate] = path
    t:near(path, paths[240], 0.01, rate .. " Hz")
  end
  local widest = 0
  for _, point in ipairs(paths[240]) do widest = math.max(widest, math.abs(point.x)) end
  stage.at_least(widest, 0.1, "the swing")
end)

sinew.test("a chain comes to rest after a sprint, however long or lightly damped it is", function(t)
  for _, case in ipairs{ { 1, {} }, { 4, {} }, { 10, {} }, { 30, { gravity = 1 } }, { 4, { hertz = 8, damping = 0.1 } },
                         { 10, { hertz = 8, damping = 0.1 } }, { 10, { hertz = 20, damping = 0 } } } do
    local links, hero = case[1], mast(case[2], case[1])
    t:step()
    stage.walk(t, hero, { 5, 0, 0 }, 30)
    t:step(240)
    t:near(local_tip(hero), { 0, 1, -0.3 }, 1e-3, links .. " links")
  end
end)

for name, jump in pairs{
  teleport = function(hero) hero.position = { 40, 3, -7 } end,
  ["short teleport"] = function(hero) hero.position = hero.position + vec3(0.03, 0, 0) end,
  turn = function(hero) hero.yaw = 2 end,
  ["slight turn"] = function(hero) hero.yaw = 0.2 end,
  ["about-face"] = function(hero) hero:face{ 0, 0, -1 } end,
  respawn = function(hero) hero.yaw, hero.position = -3, vec3(5, 0, 5) end,
  ["change of scale"] = function(hero) hero.scale = 3 end,
} do
  sinew.test("a swing goes on undisturbed through one " .. name, function(t)
    local hero, twin = mast{}, mast{}
    for tick = 1, 40 do
      if tick > 1 and tick < 6 then
        hero:move{ 1, 0, 0 }
        twin:move{ 1, 0, 0 }
      end
      if tick == 10 then jump(hero) end
      t:step()
      t:near(local_tip(hero), local_tip(twin), 1e-3, "tick " .. tick)
    end
  end)
end

sinew.test("a yaw that is set on every tick swings it as a turn does", function(t)
  local steered, turned = mast{}, mast{}
  t:step()
  for _ = 1, 90 do
    steered.yaw = steered.yaw + 0.05
    turned:face(turned.rotation * vec3(1, 0, 0), 3)
    t:step()
  end
  t:near(local_tip(steered), local_tip(turned), 1e-3)
  stage.at_most(local_tip(steered).z, -0.32, "the tip's place behind")
end)

sinew.test("no bone turns further than max_angle from the one above", function(t)
  local hero, widest = mast{ max_angle = 0.3, hertz = 0.5 }, 0
  stage.walk(t, hero, vec3(), 120, function()
    local above = vec3(0, -1, 0)
    for i = 1, 4 do
      local way = (hero:joint(i == 4 and "tip" or tostring(i + 1)) - hero:joint(tostring(i))):normalized()
      widest, above = math.max(widest, math.acos(math.min(way:dot(above), 1))), way
    end
    stage.walk(t, hero, { math.random(-9, 9), 0, math.random(-9, 9) }, 1)
  end)
  t:near(widest, 0.3, 1e-3)
  t:fails(function() mast{ max_angle = 4 } end, "max_angle must be from 0 to pi")
end)

for _, rate in ipairs{ 30, 60, 144 } do
  sinew.test("a skirt stays out of a sprinting leg, and on its own side, at " .. rate .. " Hz", function(t)
    sinew.config{ tick_rate = rate }
    local joints = { { name = "hips", position = { 0, 1, 0 } }, { name = "leg", parent = "hips" },
                     { name = "foot", parent = "leg", position = { 0, -0.9, 0 } },
                     { name = "0", parent = "hips", position = { 0, 0, 0.16 } } }
    for i = 1, 4 do
      joints[#joints + 1] = { name = tostring(i), parent = tostring(i - 1), position = { 0, -0.15, 0 } }
    end
    local kick = { times = {}, rotations = {} }
    for key = 0, 30 do
      kick.times[key + 1] = key / 60
      kick.rotations[key + 1] = quat.axis_angle({ 1, 0, 0 }, -math.sin(key * math.pi / 15))
    end
    local hero = stage.hero{ model = sinew.model{ joints = joints, clips = { run = { tracks = { leg = kick } } } },
                             controller = false,
                             rig = { leg = { radius = 0.08, length = 0.9 }, hips = { radius = 0.02, length = 0.04 } } }
    hero:play("run")
    hero:spring{ root = "0", gravity = 1, drag = 1 }
    stage.walk(t, hero, { 0, 0, 4 }, 2 * rate, function(tick)
      local hip, turn = hero:joint("leg")
      for i = 1, 4 do
        local point = turn:inverse() * (hero:joint(tostring(i)) - hip)
        if point.y < -0.08 then stage.at_least(point.z, 0.095, ("joint %d's lead at tick %d"):format(i, tick)) end
      end
    end)
  end)
end
