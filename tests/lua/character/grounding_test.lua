-- Bodies whose legs cannot be planted still rest their skin on the ground, and none stands on its cape.
local figures, fit, stage = require("figures"), require("skin_fit"), require("stage")

sinew.test("a humanoid with no ankles walks on slopes", function(t)
  local model = fit.prepare(figures.humanoid{ ankles = false })
  for _, down in ipairs{ false, true } do
    local range = fit.walk(t, model, "borrowed_walk", "slope", { down = down, speed = 1.3 })
    t:near({ range.low, range.high }, { 0, 0 }, 0.03)
  end
end)

for _, legs in ipairs{ "none", "pegs", "sprawled" } do
  sinew.test("legs " .. legs .. ": it hops on a slope as high as its clip does", function(t)
    fit.build("slope")
    local hero = stage.hero{ model = sinew.model(figures.critter(legs)), feet = true, position = { 0, 0.1, 0 } }
    hero:play("hop")
    local highest = 0
    stage.walk(t, hero, sinew.vec3(0, 0, 1), 150, function(tick)
      if tick < 40 then return end
      local lowest = math.huge
      for _, point in ipairs(hero:skin_points()) do lowest = math.min(lowest, fit.CLEARANCES.slope(point)) end
      t:near(lowest, figures.hop_height(hero:playing()[1].time), 0.03)
      highest = math.max(highest, lowest)
    end)
    stage.at_least(highest, 0.17, "its hop")
  end)
end

sinew.test("a body on pegs goes down stairs without a jolt", function(t)
  local last
  local function check(hero, tick)
    local height = hero:joint("body").y - figures.hop_height(hero:playing()[1].time)
    if tick > 30 then stage.at_most(math.abs(height - last), 0.03, "its move in a tick") end
    last = height
  end
  local model = sinew.model(figures.critter("pegs"))
  local range = fit.walk(t, model, "hop", "stairs", { down = true, speed = 1, each = check })
  stage.at_least(range.low, -0.03, "its lowest skin")
end)

sinew.test("a stiff cape does not prop up a limp body", function(t)
  stage.floor()
  local hero = stage.hero{ model = sinew.model(figures.humanoid{ legs = 0.3, head = 0.3, boot = 1.4, cape = true }) }
  t:step(5)
  local standing = hero:joint("head").y
  hero:ragdoll()
  t:step(300)
  stage.at_most(hero:joint("head").y, 0.6 * standing, "its head's height")
end)

sinew.test("a plump body whose hips lie higher than they stand gets up on the ground", function(t)
  stage.floor()
  local corners = {}
  for i = 0, 7 do corners[i + 1] = { (i & 1) - 0.5, 1.8 * (i >> 1 & 1), (i >> 2) - 0.5 } end
  local faces = { { 1, 3, 4 }, { 1, 4, 2 }, { 5, 6, 8 }, { 5, 8, 7 },
                  { 1, 2, 6 }, { 1, 6, 5 }, { 3, 7, 8 }, { 3, 8, 4 } }
  local model = sinew.model{ joints = { { name = "body", position = { 0, 0.2, 0 } } },
                             meshes = { { positions = corners, triangles = faces, joint = "body" } } }
  local hero = stage.hero{ model = model, position = { 0, 0.5, 0 } }
  hero:ragdoll()
  hero:apply_impulse({ 0, 0, 200 }, { 0, 2.2, 0 })
  stage.wait(t, 10, "settling", function() return hero.settled end)
  stage.at_least(hero:joint("body").y, 0.4, "its hips' height")
  assert(hero:recover())
  for _ = 1, 40 do
    t:step()
    local lowest = math.huge
    for _, point in ipairs(hero:skin_points()) do lowest = math.min(lowest, point.y) end
    t:near({ lowest, hero.position.y }, { 0, 0 }, 0.05)
  end
end)
