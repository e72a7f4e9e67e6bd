local function states()
  local counts = {}
  for _, walker in ipairs(sinew.characters()) do counts[walker.state] = (counts[walker.state] or 0) + 1 end
  return counts
end

local function tap(t, key)
  sinew.input.press(key)
  t:step()
  sinew.input.release(key)
end

sinew.test("a poke leaves the walkers on their feet; after a shove they fall and walk on", function(t)
  t:load("../../../demos/ragdoll")
  t:step(90)
  tap(t, "1")
  t:step(120)
  t:equal(states(), { walk = 5 })
  tap(t, "2")
  local fallen = 0
  for _, walker in ipairs(sinew.characters()) do walker:on("fall", function() fallen = fallen + 1 end) end
  t:step(110)
  t:equal(fallen, 5)
  t:step(480)
  t:equal(states(), { walk = 5 })
  for _, walker in ipairs(sinew.characters()) do t:near(walker:joint("head").y - walker.position.y, 1.5, 0.25) end
  t:draw()
end)
