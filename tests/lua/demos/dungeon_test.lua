local DEMO = "../../../demos/dungeon"

local function named(name)
  for _, character in ipairs(sinew.characters()) do
    if character.name == name then return character end
  end
end

sinew.test("the guards hear the hero, open the door and knock him down, and he gets up", function(t)
  t:load(DEMO)
  local hero, stances = named("Start"), {}
  hero.position = { 0, 0, -1 }
  for _ = 1, 1500 do
    t:step()
    if stances[#stances] ~= hero.stance then stances[#stances + 1] = hero.stance end
    if stances[#stances - 1] == "rising" then break end
  end
  assert(table.concat(stances, " "):find("staggering.* down rising"), table.concat(stances, " "))
  t:draw()
end)

sinew.test("a guard jumps off the gallery, and comes back up by the stairs", function(t)
  t:load(DEMO)
  local hero, guard, jumps = named("Start"), named("Guard.002"), 0
  for _, name in ipairs{ "Guard", "Guard.001" } do named(name).position = { 6, 0, 4 - #name / 3 } end
  guard.data.agent:on("jump", function() jumps = jumps + 1 end)
  for _, place in ipairs{ { 1, 0, -8 }, { 0, 2, -15.5 } } do
    hero.position = place
    t:step(10)
    for _ = 1, 600 do
      t:step()
      if guard.data.agent.state == "arrived" then break end
    end
    t:near(guard.position, hero.position, 1.2)
  end
  t:equal(jumps, 1)
end)

sinew.test("a punch staggers a guard, and a second fells him", function(t)
  t:load(DEMO)
  local hero, guard, seen = named("Start"), named("Guard"), {}
  for _, event in ipairs{ "stagger", "fall" } do guard:on(event, function() seen[#seen + 1] = event end) end
  guard.data.next_blow = math.huge
  for blow = 1, 2 do
    guard.position = hero.position + hero.rotation * { 0, 0, 0.9 }
    sinew.input.press("j")
    t:step(130)
    sinew.input.release("j")
    t:step()
    t:equal(seen[#seen], blow == 1 and "stagger" or "fall")
  end
end)

sinew.test("the lift takes the hero up to the gold", function(t)
  t:load(DEMO)
  local hero = named("Start")
  for _, guard in ipairs(require("guards").all) do guard.data.agent.speed, guard.data.next_blow = 0, math.huge end
  hero.position = { 5.7, 0.1, -12.8 }
  t:step(290)
  t:near(hero.position.y, 2, 0.03)
  local walker = require("dungeon").map:agent(hero, { goal = { 0, 2, -16.4 } })
  local has_sparkled = false
  for _ = 1, 240 do
    t:step()
    has_sparkled = has_sparkled or require("dungeon").sparks.count > 0
  end
  t:equal({ walker.state, has_sparkled }, { "arrived", true })
end)
