local stage = require("stage")
local vec3 = sinew.vec3

---A post with one arm that sticks out 0.5 m along +Z.
local function post(options)
  local model = sinew.model{ joints = {
    { name = "base" },
    { name = "arm", parent = "base", position = { 0, 1, 0 } },
    { name = "tip", parent = "arm", position = { 0, 0, 0.5 } },
  } }
  local hero = stage.hero{ model = model, controller = false }
  options.root, options.collide = "arm", false
  return hero, hero:spring(options)
end

sinew.test("under gravity it sags by g / omega^2", function(t)
  local hero = post{ hertz = 3, damping = 1, gravity = 1 }
  t:step(180)
  t:near(1 - hero:joint("tip").y, 9.81 / (6 * math.pi) ^ 2, 5e-4)
end)

sinew.test("it swings at its frequency, and comes back to the pose", function(t)
  local hero = post{ hertz = 1, damping = 0.05 }
  t:step()
  stage.walk(t, hero, { 1, 0, 0 }, 3)
  local crossings, last = {}, hero:joint("tip").x - hero.position.x
  stage.walk(t, hero, { 0, 0, 0 }, 900, function(tick)
    local offset = hero:joint("tip").x - hero.position.x
    if offset * last < 0 then crossings[#crossings + 1] = tick end
    last = offset
  end)
  t:near(crossings[5] - crossings[1], 120, 3)
  t:near(hero:joint("tip") - hero.position, { 0, 1, 0.5 }, 1e-3)
end)

sinew.test("it is stable at any stiffness, and keeps its length", function(t)
  for _, hertz in ipairs{ 0, 0.1, 30, 1000, 1e6 } do
    local hero = post{ hertz = hertz, damping = 0, gravity = 1 }
    for _ = 1, 120 do
      stage.walk(t, hero, { math.random(-20, 20), 0, math.random(-20, 20) }, 1)
      t:near(hero:joint("tip"):distance((hero:joint("arm"))), 0.5, 1e-4)
    end
    t:step(60)
    if hertz >= 30 then t:near(hero:joint("tip") - hero.position, { 0, 1, 0.5 }, 1e-3) end
  end
end)

sinew.test("a teleport does not whip it, and far from the camera it rests", function(t)
  local hero, spring = post{ hertz = 1 }
  t:step(5)
  hero.position = { 10, 0, 0 }
  t:step(3)
  t:near(hero:joint("tip"), { 10, 1, 0.5 }, 1e-4)
  spring.gravity = vec3(0, -20, 0)
  t:step(120)
  stage.at_most(hero:joint("tip").y, 0.7, "the tip's height")
  hero.position = { 100, 0, 0 }
  t:step(30)
  t:near(hero:joint("tip"), { 100, 1, 0.5 }, 1e-4)
end)

sinew.test("it is kept out of the body", function(t)
  local joints = {
    { name = "base", position = { 0, 0, 0 } },
    { name = "top", parent = "base", position = { 0, 2, 0 } },
    { name = "cord", parent = "top", position = { 0.5, 0, 0 } },
    { name = "end", parent = "cord", position = { 0, -1, 0 } },
  }
  local reach = {}
  for i, collide in ipairs{ true, false } do
    local hero = stage.hero{ model = sinew.model{ joints = joints }, controller = false,
                             rig = { base = { radius = 0.3, length = 4 } } }
    hero:spring{ root = "cord", hertz = 0, drag = 4, gravity = { -5, -10, 0 }, collide = collide, radius = 0.05 }
    t:step(240)
    reach[i] = hero:joint("end").x
  end
  t:near(reach, { 0.35, 0.5 - 1 / math.sqrt(5) }, 0.005)
end)

sinew.test("it ends with its character", function(t)
  local hero, spring = post{}
  t:fails(function() spring.hertz = -1 end, "hertz must be from 0")
  hero:destroy()
  t:equal(spring.alive, false)
end)
