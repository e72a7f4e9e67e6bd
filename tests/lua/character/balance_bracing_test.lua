-- Arms that break a fall take energy out of it, and never throw the body back.
local stage = require("stage")
local at_most, at_least = stage.at_most, stage.at_least

---Pushes it along Z at a block whose near side is `gap` away. Returns it once it has lain down, with the most that its
---centre of mass rose in the fall, and the fastest that it went back.
local function fall_on(t, height, depth, gap, impulse)
  local way = impulse > 0 and 1 or -1
  stage.floor()
  stage.block({ 3, height, depth }, { 0, height / 2, way * (gap + depth / 2) })
  local hero = stage.hero{ balance = true, feet = true }
  hero:play("idle")
  t:step(20)
  for _ = 1, 6 do
    hero:apply_impulse({ 0, 0, impulse / 6 }, (hero:joint("chest")))
    t:step()
  end
  stage.wait(t, 2, "falling", function() return hero.stance == "falling" end)
  local last, lowest, rise, back = hero.center_of_mass, math.huge, 0, 0
  for _ = 1, 120 do
    t:step()
    local center = hero.center_of_mass
    lowest = math.min(lowest, center.y)
    rise, back, last = math.max(rise, center.y - lowest), math.max(back, 60 * way * (last.z - center.z)), center
  end
  return hero, rise, back
end

for _, case in ipairs{ { 0.55, 2, 0.4, -250, name = "backwards on to a bed" },
                       { 0.75, 2, 0.4, -300, name = "backwards on to a table" },
                       { 0.9, 0.6, 0.6, 400, name = "forwards over a counter" } } do
  sinew.test("pushed " .. case.name .. ", it stays there", function(t)
    local hero, rise, back = fall_on(t, table.unpack(case))
    -- A trunk that rolls over an edge rises by up to its own thickness.
    at_most(rise, 0.2, "the rise of its centre of mass")
    at_most(back, 0.6, "its speed back")
    at_least(hero.center_of_mass.y, case[1] - 0.15, "the height at which it lies")
  end)
end
