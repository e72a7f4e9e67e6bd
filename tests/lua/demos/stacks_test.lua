local DEMO = "../../../demos/stacks"

local function count(name, matches)
  local found = 0
  for _, body in ipairs(sinew.physics.bodies()) do
    if body.name == name and body.type == "dynamic" and matches(body) then found = found + 1 end
  end
  return found
end

local function is_tilted(body) return (body.rotation * sinew.vec3(0, 1, 0)).y < 0.8 end

sinew.test("the pyramids stand until they are shot", function(t)
  t:load(DEMO)
  t:step(90)
  t:equal(count(nil, function(body) return body.position.y > 9 end), 3)
  sinew.input.press("space")
  t:step(120)
  t:equal(count(nil, is_tilted) > 10, true)
  t:draw()
end)

sinew.test("every domino falls", function(t)
  t:load(DEMO, { "2" })
  t:step(60 * 45)
  t:equal(count("domino", is_tilted), 220)
end)

sinew.test("the wrecking ball breaks the wall", function(t)
  t:load(DEMO)
  sinew.input.press("3")
  t:step(30)
  t:equal(count("brick", function(body) return body.position.x > 3 end), 0)
  t:step(180)
  t:equal(count("brick", function(body) return body.position.x > 3 end) > 20, true)
  t:draw()
end)

sinew.test("leaving the downpour stops it", function(t)
  t:load(DEMO, { "4" })
  t:step(60)
  t:equal(sinew.stats().bodies > 500, true)
  sinew.input.press("2")
  t:step(30)
  t:equal(sinew.stats().bodies, 221)
end)
